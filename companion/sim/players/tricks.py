"""Bots for Kazhuta."""

from contextlib import suppress

from companion.cards import DECK, Card, Rank, Suit
from companion.sim.players.bots import Bots

_OPENER = Card(Rank.ACE, Suit.SPADES)


class _Caught(Exception):
    """The false strike is provable, which ends the round."""


def _height(card: Card) -> int:
    return (card.rank - Rank.TWO) % Rank.KING


class KazhutaBots(Bots):
    LATEST_CHEAT = 60

    def play(self) -> None:
        self.hands = self.deal_out(self.shuffled(DECK))
        self.seen: set[Card] = set()
        self.denied: dict[int, set[Suit | None]] = {seat: set() for seat in self.seats}
        self.lied_about: Suit | None = None
        leader = next(seat for seat in self.seats if _OPENER in self.hands[seat])
        opener: Card | None = _OPENER
        if self.plan.cheat == "wrong-opener":
            seat = self.chance.choice(self.seats)
            card = self.chance.choice([card for card in self.hands[seat] if card != _OPENER])
            if self.plan.ignored:
                leader, opener = seat, card
            else:
                self._offend(seat, card)
        with suppress(_Caught):
            while not self.losers:
                leader, opener = self._trick(leader, opener), None

    def _trick(self, leader: int, opener: Card | None) -> int:
        order = [seat for seat in [leader, *self.after(leader)[:-1]] if self.hands[seat]]
        free = opener is not None and bool(self.options["free-first-trick"])
        lead = opener or self._lead(leader)
        self._lay(leader, lead, lead.suit)
        if opener not in (None, _OPENER):
            self.cheated(leader)
        cards, jumper = {leader: lead}, None
        for place, seat in enumerate(order[1:], 1):
            if self.tempted("out-of-turn") and order[place + 1 :]:
                jumper = self._jump(self.chance.choice(order[place + 1 :]), lead.suit, cards)
            if seat in cards:
                continue
            cards[seat] = self._lie(seat, lead.suit) or self._follow(seat, lead.suit)
            self._lay(seat, cards[seat], lead.suit)
            if cards[seat].suit is not lead.suit and not free:
                break
        highest = max((s for s in cards if cards[s].suit is lead.suit), key=lambda s: _height(cards[s]))
        if free or all(card.suit is lead.suit for card in cards.values()):
            return self._resolve(order, cards, highest, None)
        return self._resolve(order, cards, highest, highest if jumper is None or jumper in cards else jumper)

    def _jump(self, seat: int, led: Suit | None, cards: dict[int, Card]) -> int | None:
        """Play out of turn. Gives the seat if its card is taken back."""
        card = self._follow(seat, led)
        if not self.plan.ignored:
            self._offend(seat, card)
            return seat
        if card.suit is led:
            cards[seat] = card
            self._lay(seat, card, led)
            self.cheated(seat)
        return None

    def _resolve(self, order: list[int], cards: dict[int, Card], highest: int, collector: int | None) -> int:
        deciding = sum(bool(self.hands[seat]) or seat == collector for seat in order) <= 1
        taker = collector
        if cheating := self.tempted("wrong-collector") and not deciding:
            taker = self.chance.choice([seat for seat in [None, *order] if seat != collector])
        self.say("clear" if taker is None else "collect", taker)
        if cheating:
            self.cheated(next(seat for seat in (taker, collector) if seat is not None))
            collector = taker if self.plan.ignored else collector
        if collector is not None:
            self.hands[collector] += cards.values()
        left = [seat for seat in order if self.hands[seat]]
        if len(left) <= 1:
            self.losers = left or [highest]
        self.out += [seat for seat in order if seat not in left + self.losers]
        if collector is not None:
            return collector
        return next((seat for seat in [highest, *self.after(highest)] if self.hands[seat]), highest)

    def _lead(self, seat: int) -> Card:
        """Mostly a suit that nobody has struck on, as people do. In a short round, the lie's suit."""
        hand = self.hands[seat]
        if self.plan.early and (telling := [card for card in hand if card.suit is self.lied_about]):
            return self.chance.choice(telling)
        risky = set().union(
            *(self.denied[other] for other in self.seats if other != seat and self.hands[other])
        )
        safe = [card for card in hand if card.suit not in risky]
        return self.chance.choice(safe if safe and self.sometimes(0.8) else hand)

    def _follow(self, seat: int, suit: Suit | None) -> Card:
        hand = self.hands[seat]
        return self.chance.choice([card for card in hand if card.suit is suit] or hand)

    def _lie(self, seat: int, suit: Suit | None) -> Card | None:
        others = [card for card in self.hands[seat] if card.suit is not suit]
        if self.tempted("false-strike") and 0 < len(others) < len(self.hands[seat]):
            self.lied_about = suit
            return self.chance.choice(others)
        return None

    def _offend(self, seat: int, card: Card) -> None:
        self.say("play", seat, card)
        self.cheated(seat)
        self.seen.add(card)

    def _lay(self, seat: int, card: Card, led: Suit | None) -> None:
        self.say("play", seat, card)
        self.hands[seat].remove(card)
        shows_a_lie = card not in self.seen and card.suit in self.denied[seat]
        self.seen.add(card)
        if card.suit is not led:
            self.denied[seat].add(led)
            shows_a_lie |= any(held.suit is led and held in self.seen for held in self.hands[seat])
        if self.lied_about and not self.cheat:
            self.cheated(seat, provable=False)
        if self.cheat and self.lied_about and (shows_a_lie or self._counted_out(self.cheat.seat)):
            self.given_away()
            if self.plan.ignored:
                self.lied_about = None
                return
            self.losers = [self.cheat.seat]
            self.out = [other for other in self.out if other != self.cheat.seat]
            raise _Caught

    def _counted_out(self, seat: int) -> bool:
        room = [card for card in DECK if card not in self.seen and card.suit not in self.denied[seat]]
        return sum(card not in self.seen for card in self.hands[seat]) > len(room)
