"""Dutch and Kabloosh: a deck, a discard pile, and face-down slots before each player."""

__all__: list[str] = []
