"""A camera referee and scorekeeper for a real card table."""

__all__: list[str] = []
