"""What a reader tells the umpire. `at` is the id that an event was given when it was applied to the match."""

from dataclasses import dataclass, field
from typing import TypeAlias

from companion.cards import Card
from companion.rules.events import Event
from companion.rules.rulings import Foul


@dataclass(frozen=True, slots=True)
class Evidence:
    pictures: tuple[bytes | None, ...] = field(default=(), repr=False)  # a JPEG for each card of the event
    confidence: float = 1.0  # of its least certain card
    runners_up: tuple[Card | None, ...] = ()  # for each card of the event
    other_seat: int | None = None  # whose move it could as well have been
    replay: tuple[bytes, ...] = field(default=(), repr=False)  # JPEGs of the pile during a race


@dataclass(frozen=True, slots=True)
class Seen:
    """A move. It goes last, unless it was understood late and belongs `before` another."""

    event: Event
    evidence: Evidence = Evidence()
    before: int | None = None


@dataclass(frozen=True, slots=True)
class Revised:
    """A better reading of an earlier move. It must not override what a person has said."""

    at: int
    event: Event
    evidence: Evidence | None = None  # none keeps what it had


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """An earlier move did not happen after all."""

    at: int


@dataclass(frozen=True, slots=True)
class Dealt:
    """Cards were dealt. If the round has had no move, this only says who dealt it."""

    time: float
    dealer: int | None  # none if it was not seen for sure


@dataclass(frozen=True, slots=True)
class PutRight:
    """The table was seen to undo the move."""

    foul: Foul


@dataclass(frozen=True, slots=True)
class PlayedOn:
    """The table went on, and left the move as it was."""

    foul: Foul


@dataclass(frozen=True, slots=True)
class Lost:
    """Moves may have been missed since this time."""

    time: float


Report: TypeAlias = Lost | Seen | Revised | Withdrawn | Dealt | PutRight | PlayedOn
