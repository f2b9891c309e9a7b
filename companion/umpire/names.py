"""Players who gave no name are called after their seats, and are on no roster."""

import re
from collections.abc import Sequence

_NAMELESS = re.compile(r"P\d+")


def nameless(seat: int) -> str:
    return f"P{seat + 1}"


def is_nameless(name: str) -> bool:
    return bool(_NAMELESS.fullmatch(name))


def renumbered(players: Sequence[str]) -> tuple[str, ...]:
    """For a new match, in which they may have other seats."""
    return tuple(nameless(seat) if is_nameless(name) else name for seat, name in enumerate(players))
