"""What the camera saw of a round of tricks, before anything is made of it."""

from dataclasses import dataclass, field
from typing import TypeAlias

from companion.cards import Card
from companion.readers.faces import Face
from companion.rules.events import Event, Reading


@dataclass(eq=False)
class Landing:
    """A card came down face up."""

    time: float
    reading: Reading
    seats: tuple[int, ...]  # likeliest first
    face: Face | None = None  # none if a person put the card in the record
    slack: float = 0.0  # seconds by which it may have landed earlier
    by_arm: bool = True
    lingering: bool = False  # that arm may only have been there still, from the move before
    by_spent_arm: bool = False  # it had already played or swept on this visit
    outlying: bool = False  # further out than this table plays
    reached: frozenset[int] = frozenset()  # seats whose hands stopped by the cards since the sighting before
    taken_back: bool = False  # the same seat carried it off, alone
    told: bool = False  # a person has said what it was, and whose
    allowed: bool = False  # and that it is no foul


@dataclass(eq=False)
class Lift:
    """Face-up cards left the table together."""

    time: float
    seats: tuple[int, ...]
    ids: set[int] = field(default_factory=set)
    cards: set[Card] = field(default_factory=set)
    reached: frozenset[int] = frozenset()
    lingering: bool = False  # that arm was in view before, and may only have been near the one that did it
    put_down: bool = False  # the arm went on to a face-down pile
    lingered: bool = False  # and did more there than pass over it
    to_waste: bool = False
    straight_home: bool = False  # the arm left too soon to have thrown the trick away
    towards: tuple[int, ...] = ()  # the seats before whom that pile lies
    met: frozenset[int] = frozenset()  # seats that the arm reached towards, or whose own arms came to it
    waste_in_view: bool | None = None  # none until a trick has been thrown away
    after_the_end: bool = False  # the round seemed to be over, so the cards may just be gathered up
    told: Event | None = None  # a person's `clear` or `collect`

    @property
    def thrown_away(self) -> bool:
        """Whether an arm was clearly followed from the cards to the waste."""
        return self.to_waste and self.lingered and len(self.seats) <= 2

    def took(self, landing: Landing) -> bool:
        by_id = landing.face is not None and landing.face.id in self.ids
        return by_id or self.told is not None or landing.reading.card in self.cards


@dataclass(eq=False)
class Gap:
    """The table could not be seen."""

    time: float


Sighting: TypeAlias = Landing | Lift | Gap
