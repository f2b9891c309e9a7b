"""How many cards each player holds, as far as that can be told."""

from dataclasses import dataclass, replace

from companion.rules.round import Setup

_MAX_WAYS = 64


@dataclass(frozen=True, slots=True)
class Counts:
    """`ways` has one row of hand sizes for each way that things could stand, and none once count is lost."""

    ways: tuple[tuple[int, ...], ...]
    sure: bool = True  # a foul may rest on them
    gone: frozenset[int] = frozenset()  # who is out, when count is lost

    @staticmethod
    def dealt(setup: Setup, cards: int) -> "Counts":
        seated = setup.seated
        each, spare = divmod(cards, len(seated))
        ways = []
        for dealer in seated if setup.dealer is None else [setup.dealer]:
            sizes = [0] * len(setup.names)
            for turn in range(len(seated)):
                sizes[seated[(seated.index(dealer) + 1 + turn) % len(seated)]] = each + (turn < spare)
            ways.append(tuple(sizes))
        return Counts(tuple(dict.fromkeys(ways)), sure=setup.dealer is not None)

    @property
    def lost(self) -> bool:
        return not self.ways

    def of(self, seat: int) -> int | None:
        sizes = {way[seat] for way in self.ways}
        return sizes.pop() if len(sizes) == 1 else None

    def fewest(self, seat: int) -> int:
        return min([way[seat] for way in self.ways], default=0)

    def may_hold(self, seat: int, cards: int) -> bool:
        return any(way[seat] == cards for way in self.ways)

    def is_empty(self, seat: int) -> bool:
        return not any(way[seat] for way in self.ways) if self.ways else seat in self.gone

    def add(self, seat: int, cards: int) -> "Counts":
        """Ways in which the hand would be overdrawn are ruled out."""
        ways = [(*w[:seat], w[seat] + cards, *w[seat + 1 :]) for w in self.ways if w[seat] + cards >= 0]
        if ways:
            return Counts(tuple(ways), self.sure)
        lost = self.forgotten()
        return replace(lost, gone=lost.gone - {seat})

    def emptied(self, seat: int) -> "Counts":
        """The table has passed over a seat that may have had no cards."""
        if self.lost:
            return replace(self, gone=self.gone | {seat})
        return replace(self, ways=tuple(way for way in self.ways if not way[seat]) or self.ways)

    def either(self, other: "Counts") -> "Counts":
        ways = tuple(dict.fromkeys(self.ways + other.ways))
        if self.lost or other.lost:
            return Counts((), False, self.forgotten().gone & other.forgotten().gone)
        return Counts(ways, sure=False) if len(ways) <= _MAX_WAYS else Counts(ways).forgotten()

    def doubted(self) -> "Counts":
        return replace(self, sure=False)

    def forgotten(self) -> "Counts":
        if self.lost:
            return self
        return Counts((), False, frozenset(filter(self.is_empty, range(len(self.ways[0])))))
