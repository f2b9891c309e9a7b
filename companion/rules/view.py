"""What may be shown of a round. Cards are labels such as `10♥`, so `dataclasses.asdict` gives JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

__all__ = ["RoundView", "SeatView"]

Phase: TypeAlias = Literal["opening", "playing", "last-turns", "showing", "over"]


@dataclass(frozen=True)
class SeatView:
    seat: int
    name: str
    cards: int | None = None  # how many, where that is known
    safe: bool = False
    played: str | None = None  # their card in the trick
    claims: tuple[str, ...] = ()  # symbols of the suits that they have denied
    pairs: tuple[tuple[str, str], ...] = ()
    penalties: int = 0
    shown: tuple[str, ...] | None = None  # their hand, once they have turned it over


@dataclass(frozen=True)
class RoundView:
    """One shape for every game: each fills in what it has. It never holds a hidden card."""

    phase: Phase
    prompt: str  # what happens next, such as "Biju to play ♠"
    seats: tuple[SeatView, ...]  # in playing order
    lines: tuple[str, ...] = ()  # the rest as short lines, enough for a screen that knows no game
    turn: int | None = None
    dealer: int | None = None
    led: str | None = None  # the symbol of the led suit
    trick: tuple[tuple[int, str], ...] = ()  # seat and card, in the order played
    collector: int | None = None  # who must pick the trick up
    giver: int | None = None  # whose hand the next card is drawn from
    safe: tuple[int, ...] = ()  # in the order that they went out
    top_discard: str | None = None
    caller: int | None = None
