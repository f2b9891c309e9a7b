"""The display, the four buttons and the buzzer: menus, and screens drawn from the umpire's view."""

__all__: list[str] = []
