"""What the decoder is given: something that was seen, with the cost of each move that it could be."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from companion import frames
from companion.cards import DECK, Card
from companion.inference import costs
from companion.rules.events import UNREAD, Event, Reading, Slot, Target


class Face(NamedTuple):
    """A card that was seen face up."""

    seen: frames.Recognition | None
    picture: bytes | None = None

    @property
    def card(self) -> Card | None:
        return self.seen.card if self.seen else None

    @property
    def reading(self) -> Reading:
        return Reading(self.seen.card, self.seen.sure) if self.seen else UNREAD

    @property
    def doubt(self) -> float:
        """The cost of its being some other card."""
        unsure = 1 - self.seen.confidence if self.seen and not self.seen.sure else 0.0
        return -math.log(unsure) if unsure > math.exp(-costs.MISREAD) else costs.MISREAD

    def chance_of(self, card: Card) -> float:
        """As the recogniser has it."""
        return dict(self.seen.chances).get(card, 0.0) if self.seen else 0.0

    def others(self) -> list[tuple[float, Card]]:
        """What else it may be, each with its cost, cheapest first."""
        if (seen := self.seen) is None:
            return []
        alike = [card for card in DECK if card != seen.card and card.resembles(seen.card)]
        unlisted = 0.0 if seen.sure else max(1 - seen.confidence, 0.0) / max(len(alike), 1)
        chances = dict.fromkeys(alike, math.exp(-costs.MISREAD_AS) + unlisted)
        for card, chance in seen.chances:
            if card != seen.card and (card in chances or not seen.sure):
                chances[card] = chances.get(card, 0.0) + chance
        found = [(-math.log(chance), card) for card, chance in chances.items() if chance]
        return sorted(found, key=lambda other: other[0])


class Way(NamedTuple):
    """A move that a clue could be, but for its cards."""

    cost: float
    verb: str
    seat: int | None = None
    slot: Slot | None = None
    targets: tuple[Target, ...] = ()
    unseen: int = 0  # how many more cards it shows than were seen


@dataclass(frozen=True, slots=True)
class Clue:
    """Its `key` stays the same when later observations change the rest."""

    key: int
    time: float
    ways: tuple[Way, ...] = ()  # cheapest first
    nothing: float = 0.0  # the cost of its being no move at all
    faces: tuple[Face, ...] = ()
    slack: float = 0.0  # seconds by which its time may be out
    lifts: frozenset[int] = frozenset()  # the clues whose faces it carried off
    reverses: frozenset[int] = frozenset()  # the clues whose moves it could put right
    seats: tuple[tuple[int, float], ...] = ()  # the cost of each seat's being the one who did so
    late: float = math.inf  # the cost of its being a card that was played unseen, and has now come to light
    alone: bool = False  # no other face lay on the table
    stacked: bool = False  # its face landed on a pile, where what lies on top shows which came last
    vague: bool = False  # it looks too much like fidgeting to prove anything
    faint: bool = False  # it is a move only where one is due, and no sign of play going on
    told: Event | None = None  # a line that is not the camera's to change, and so is certain
    allowed: bool = False  # the table has dismissed the foul in it
    deduced: tuple[Face, ...] = ()  # what any cards that a way shows besides `faces` must be
    replay: tuple[bytes, ...] = field(default=(), repr=False)

    def move(self, way: Way) -> Event:
        """Each card is taken as sure, since the decoder weighs its odds itself."""
        cards = tuple([Reading(face.card) for face in self.faces]) + (UNREAD,) * way.unseen
        return Event(way.verb, way.seat, cards, way.slot, way.targets, time=self.time, at=self.key)
