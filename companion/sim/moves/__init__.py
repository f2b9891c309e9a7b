"""Choreography: a script of events becomes the movements of arms and cards. No pixels, and no numpy."""

__all__: list[str] = []
