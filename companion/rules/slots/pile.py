"""The discard pile, and the card that was on top before."""

from typing import NamedTuple

from companion.cards import Card
from companion.rules.events import UNREAD, Reading
from companion.rules.round import State


class Discard(NamedTuple):
    reading: Reading
    at: int
    time: float | None = None
    snapped: bool = False

    def matches(self, card: Card | None) -> bool:
        return card is not None and self.reading.card is not None and self.reading.card.rank is card.rank


class Displaced(NamedTuple):
    """A top discard that was taken, or covered by another rank."""

    discard: Discard
    at: int
    time: float | None
    by: Reading | None  # None if it was taken


class Pile(State):
    def __init__(self, lost_at: int | None = None) -> None:
        """After `lost-track`, unread cards lie beneath whatever is seen."""
        self.cards: list[Discard] = []
        self.previous: Displaced | None = None
        self.gone_back: tuple[tuple[int, Discard], ...] = ()  # refused cards, with their seats
        self._bottom = None if lost_at is None else Discard(UNREAD, lost_at)
        self._veiled_depth = -1

    @property
    def top(self) -> Discard | None:
        return self.cards[-1] if self.cards else self._bottom

    @property
    def veiled(self) -> bool:
        """Whether a discard that was never seen may be lying on top."""
        return len(self.cards) <= self._veiled_depth

    def veil(self) -> None:
        self._veiled_depth = len(self.cards)

    def count(self, card: Card) -> int:
        return [discard.reading.card for discard in self.cards].count(card)

    def add(self, discard: Discard) -> None:
        top = self.top
        if top and not top.matches(discard.reading.card):
            self.previous = Displaced(top, discard.at, discard.time, discard.reading)
        elif discard.snapped and self.veiled:
            self._veiled_depth += 1
        self.cards.append(discard)

    def take(self, at: int, time: float | None) -> Discard:
        top = self.top or Discard(UNREAD, at)
        del self.cards[-1:]
        self._veiled_depth = min(self._veiled_depth, len(self.cards))
        self.previous = Displaced(top, at, time, None)
        return top

    def reshuffle(self) -> int:
        """All but the top card becomes the deck. Says how many that is."""
        buried = max(len(self.cards) - 1, 0)
        self._veiled_depth = 1 if self.veiled else -1
        del self.cards[:-1]
        return buried
