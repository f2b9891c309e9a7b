"""The root of every error that is shown to a person."""

__all__ = ["CompanionError"]


class CompanionError(Exception):
    """Bad input or a missing device. The message is one line that names the cause."""
