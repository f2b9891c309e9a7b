"""Turns a timeline into frames, repainting only what has changed."""

__all__: list[str] = []
