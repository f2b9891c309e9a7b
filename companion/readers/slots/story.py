"""One account of the last few throws: which move each was, whose, and how its turn began."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from companion.readers.slots.pile import Throw
from companion.readers.slots.starts import Sign, Start
from companion.readers.slots.touches import Touch

Begun: TypeAlias = tuple[tuple[int, Start], ...]  # turns, each with its seat


class Role(Enum):
    UP = auto()  # it began the pile
    TURN = auto()  # a discard or a replacement
    SNAP = auto()
    RETURN = auto()  # a card that was taken from the pile, and is still its taker's to keep
    NOTHING = auto()


class Origin(Enum):
    """What was seen of the slot that a card came from."""

    UNTOUCHED = auto()
    LIFTED = auto()  # and it is too soon to say whether it will be refilled
    LEFT_EMPTY = auto()
    REFILLED = auto()


@dataclass(frozen=True)
class Landing:
    """What is known of a throw at this moment."""

    throw: Throw
    origins: Mapping[int, Origin]  # for each seat that may have thrown it
    taken_back: bool

    def origin(self, seat: int) -> Origin:
        return self.origins.get(seat, Origin.UNTOUCHED)

    @property
    def emptied(self) -> list[int]:
        return [seat for seat in self.origins if self.origin(seat) in (Origin.LIFTED, Origin.LEFT_EMPTY)]


class Move(NamedTuple):
    throw: Throw
    role: Role
    seat: int
    start: Start | None = None
    unfinished: Begun = ()  # turns before it, whose discards were not seen
    in_order: bool = True

    @property
    def source(self) -> Touch | None:
        """What shows the slot that the card came from. Nothing before the draw does."""
        touch = None if self.role in (Role.UP, Role.NOTHING) else self.throw.sources.get(self.seat)
        drew = self.start.time if self.start and self.start.sign is Sign.CLEAR else 0.0
        return touch if touch and touch.last >= drew else None


class Story(NamedTuple):
    last: int | None = None  # whose turn was the latest, or the dealer
    since: float = 0.0  # when that turn ended
    begun: bool = False  # the pile has had a card
    turns: bool = False  # someone has had one
    drew_unseen: bool = False  # and how the latest began was not seen, so the deck may be out of sight
    moves: tuple[Move, ...] = ()
    cost: float = 0.0
    used: frozenset[Start] = frozenset()
    waiting: Begun = ()  # turns that have begun since the last move

    def then(self, move: Move, cost: float) -> "Story":
        begun = self.begun or move.role is not Role.NOTHING
        return self._replace(moves=(*self.moves, move), cost=self.cost + cost, begun=begun)
