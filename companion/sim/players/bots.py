"""What the bots of every game share: the deal, the script that they write, and when they cheat."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from companion.cards import Card
from companion.rules.events import Event, Reading, Slot, Target
from companion.rules.header import Header

SECONDS_A_MOVE = 2.0


@dataclass(frozen=True)
class Cheat:
    """Both moments are indexes into the script's events."""

    kind: str
    seat: int
    committed: int
    provable: int | None  # None if the table never saw enough


@dataclass(frozen=True)
class Script:
    """One round: what the table could see, and the truth behind it."""

    events: tuple[Event, ...]
    dealer: int
    deal: Mapping[int, tuple[Card, ...]]
    cheat: Cheat | None
    losers: tuple[int, ...]
    winners: tuple[int, ...]
    out: tuple[int, ...]
    penalties: tuple[int, ...]  # carried into the next round


@dataclass(frozen=True)
class Plan:
    dealer: int
    cheat: str | None = None
    early: bool = False  # a short round, with the cheat made and given away in the first few moves
    ignored: bool = False  # the table plays on from the foul, and follows the cards as they lie
    penalties: tuple[int, ...] = ()
    start: float = 0.0  # seconds


class Bots(ABC):
    LATEST_CHEAT: ClassVar[int]  # events into the round

    def __init__(self, header: Header, plan: Plan, chance: Random) -> None:
        self.options, self.plan, self.chance = header.all_options, plan, chance
        self.seats = range(len(header.players))
        self.events: list[Event] = []
        self.deal: dict[int, tuple[Card, ...]] = {}
        self.cheat: Cheat | None = None
        self.losers: list[int] = []
        self.winners: list[int] = []
        self.out: list[int] = []
        self.carried: list[int] = []
        self._clock = plan.start
        self._cheat_from = len(self.seats) if plan.early else chance.randrange(self.LATEST_CHEAT)

    @abstractmethod
    def play(self) -> None:
        """Deal, and play the round to its end."""

    def script(self) -> Script:
        self.play()
        ending = map(tuple, (self.losers, self.winners, self.out, self.carried))
        return Script(tuple(self.events), self.plan.dealer, self.deal, self.cheat, *ending)

    def shuffled(self, cards: Sequence[Card]) -> list[Card]:
        return self.chance.sample(cards, len(cards))

    def deal_out(self, cards: Sequence[Card]) -> dict[int, list[Card]]:
        order = self.after(self.plan.dealer)
        self.deal = {seat: tuple(cards[order.index(seat) :: len(order)]) for seat in self.seats}
        return {seat: list(hand) for seat, hand in self.deal.items()}

    def after(self, seat: int) -> list[int]:
        """Every seat, from the next one round to this one."""
        return [(seat + step + 1) % len(self.seats) for step in self.seats]

    def other_than(self, *seats: int | None) -> int:
        return self.chance.choice([seat for seat in self.seats if seat not in seats])

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def say(
        self,
        verb: str,
        seat: int | None = None,
        *cards: Card,
        slot: Slot | None = None,
        targets: tuple[Target, ...] = (),
        wait: float = SECONDS_A_MOVE,
    ) -> None:
        self._clock = round(self._clock + wait, 2)
        self.events.append(Event(verb, seat, tuple(map(Reading, cards)), slot, targets, time=self._clock))

    def tempted(self, kind: str) -> bool:
        """Whether to commit this foul now, if there is a way to."""
        return self.plan.cheat == kind and self.cheat is None and len(self.events) >= self._cheat_from

    def cheated(self, seat: int, *, provable: bool = True) -> None:
        """The latest event was the planned foul."""
        assert self.plan.cheat
        self.cheat = Cheat(self.plan.cheat, seat, len(self.events) - 1, None)
        if provable:
            self.given_away()

    def given_away(self) -> None:
        assert self.cheat
        self.cheat = replace(self.cheat, provable=len(self.events) - 1)
        if self.plan.ignored:
            self.say("play-on", wait=0)
