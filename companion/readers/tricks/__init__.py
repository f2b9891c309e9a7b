"""Kazhuta: cards are played to the middle, and each trick is thrown away or picked up."""

__all__: list[str] = []
