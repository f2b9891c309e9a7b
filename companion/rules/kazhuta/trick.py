"""One trick, and every way in which it could have ended."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from companion.cards import Card, Rank, Suit
from companion.rules.events import UNREAD, Reading

_ACE_HIGH = Rank.KING + 1


class Play(NamedTuple):
    seat: int
    reading: Reading
    at: int
    seat_sure: bool = True

    @property
    def certain(self) -> bool:
        return self.seat_sure and self.reading.certain


class Fate(NamedTuple):
    """A struck trick is picked up by `seat`. A clean one is thrown away, and `seat` played highest."""

    struck: bool
    seat: int


@dataclass(frozen=True)
class Trick:
    """Where a method takes `trust`, True takes unsure readings as read, and False lets them be anything."""

    order: tuple[int, ...] = ()  # those still in, from the leader
    plays: tuple[Play, ...] = ()
    may_be_out: frozenset[int] = frozenset()
    jumpers: tuple[int, ...] = ()  # seats whose card was refused as out of turn, first offender first
    free: bool = False  # everyone plays to it, and it is thrown away
    joined_late: bool = False  # the camera may have missed its beginning

    @property
    def led(self) -> Suit | None:
        return self.plays[0].reading.card.suit if self.plays and self.plays[0].reading.card else None

    @cached_property
    def waiting(self) -> list[int]:
        played = [play.seat for play in self.plays]
        return [seat for seat in self.order if seat not in played]

    @property
    def due(self) -> list[int]:
        """Who must still play, if nobody strikes."""
        return [seat for seat in self.waiting if seat not in self.may_be_out or len(self.plays) < 2]

    @cached_property
    def passed(self) -> list[int]:
        """Who has not played, though a later seat has."""
        if not self.plays or self.order[: len(self.plays)] == tuple([play.seat for play in self.plays]):
            return []
        furthest = max(self._place(play.seat) for play in self.plays)
        return [seat for seat in self.waiting if self._place(seat) < furthest]

    @property
    def unsure(self) -> tuple[int, ...]:
        """The plays that were read, but not for sure."""
        return tuple([play.at for play in self.plays if not (play.seat_sure and play.reading.sure)])

    @property
    def went_on_after_strike(self) -> bool:
        return not self.free and len(_suits(self._cards(trust=True)[:-1])) > 1

    def first_after(self, seat: int) -> Play:
        """The card that passed a seat over."""
        return next(play for play in self.plays if self._place(play.seat) > self._place(seat))

    def skipped_by(self, seat: int) -> list[int]:
        """The seats that should play before one that is waiting."""
        passed, waiting = self.passed, self.waiting
        line = passed if seat in passed else waiting[len(passed) :]
        return line[: line.index(seat)]

    def may_go_on(self, trust: bool) -> bool:
        if not self.waiting:
            return False
        if self.free or self.joined_late or (not trust and not all(play.seat_sure for play in self.plays)):
            return True
        cards = self._cards(trust)
        return (
            len(_suits(cards)) <= 1 or len(_suits(cards[:-1])) > 1 or bool({*self.passed} - self.may_be_out)
        )

    def fates(self, trust: bool) -> set[Fate]:
        """How the trick may end if no more is played to it."""
        cards = self._cards(trust)
        suits_before_last = _suits(cards[:-1])
        played_on_after_strike = len(suits_before_last) > 1 and not self.free
        seats_in_doubt = not trust and not all(play.seat_sure for play in self.plays)
        if self.joined_late or played_on_after_strike or seats_in_doubt:
            return {Fate(struck, seat) for struck in (False, True) for seat in self.order}
        fates: set[Fate] = set()
        if (self.free or len(_suits(cards)) <= 1) and not self.due:
            fates.update(Fate(False, seat) for seat in self._highest(cards))
        last = cards[-1]
        if not self.free and len(cards) > 1 and (last is None or last.suit not in suits_before_last):
            striker = self._place(self.plays[-1].seat)
            jumpers = [seat for seat in self.jumpers if self._place(seat) > striker]
            fates.update(Fate(True, seat) for seat in jumpers[:1] or self._highest(cards[:-1]))
        return fates

    def with_play(self, play: Play) -> "Trick":
        return Trick(
            self.order, (*self.plays, play), self.may_be_out, self.jumpers, self.free, self.joined_late
        )

    def with_unsure_cards_unread(self) -> "Trick":
        return replace(
            self, plays=tuple(p if p.reading.sure else p._replace(reading=UNREAD) for p in self.plays)
        )

    def _place(self, seat: int) -> int:
        return self.order.index(seat) if seat in self.order else -1

    def _cards(self, trust: bool) -> list[Card | None]:
        return [play.reading.card if trust or play.reading.sure else None for play in self.plays]

    def _highest(self, cards: list[Card | None]) -> list[int]:
        """Who may have played the highest card of the led suit: an unread or unseen card may be it."""
        played = list(zip(cards, self.plays, strict=False))
        suit = next((card.suit for card in cards if card), None)
        read = [(height(card), play.seat) for card, play in played if card and card.suit is suit]
        unread = [play.seat for card, play in played if card is None]
        unseen = [seat for seat in self.passed if seat not in self.may_be_out]
        return ([max(read)[1]] if read else []) + unread + unseen


def _suits(cards: list[Card | None]) -> set[Suit | None]:
    return {card.suit for card in cards if card}


def height(card: Card) -> int:
    return _ACE_HIGH if card.rank is Rank.ACE else card.rank
