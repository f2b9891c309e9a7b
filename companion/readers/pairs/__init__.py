"""Gulam Chor: cards are laid down two at a time, by anyone at any moment, until one is left."""

__all__: list[str] = []
