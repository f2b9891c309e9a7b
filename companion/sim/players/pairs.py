"""Bots for Gulam Chor."""

from itertools import combinations

from companion.cards import DECK, Card, Rank, Suit
from companion.rules.events import Target
from companion.sim.players.bots import Bots

_RED = (Suit.HEARTS, Suit.DIAMONDS)


class GulamChorBots(Bots):
    LATEST_CHEAT = 40

    def play(self) -> None:
        short = [card for card in DECK if card.rank <= Rank.FIVE or card.rank is Rank.JACK]
        pack = self.shuffled(short if self.options["short-pack"] else DECK)
        aside = next(card for card in pack if card.rank is Rank.JACK or self.options["any-card"])
        pack.remove(aside)
        self.odd_rank = aside.rank
        self.hands = self.deal_out(self.shuffled(pack))
        self.tracked = not self.options["pairs-only"]
        self.owed: set[int] = set()  # whose latest draw has made no pair
        self.kept: tuple[int, tuple[Card, Card]] | None = None
        self._opening_pairs()
        drawer = self.plan.dealer
        while len(self._still_in(drawer)) > 1 and not self._stuck():
            drawer = self._turn(self._still_in(drawer)[0])
        left = [(card, seat) for seat in self._still_in(drawer) for card in self.hands[seat]]
        odd, chor = next(entry for entry in left if entry[0].rank is self.odd_rank)
        self.losers = [chor]
        if not self.tracked or len(self._still_in(drawer)) > 1:
            self.say("show", chor, odd)
        if not self.tracked:
            self.out = []

    def _stuck(self) -> bool:
        """After a false pair is let lie, two cards besides the odd one can never go down."""
        cards = [card for hand in self.hands.values() for card in hand]
        return len(cards) == 3 and not any(self._matches(*pair) for pair in combinations(cards, 2))

    def _still_in(self, seat: int) -> list[int]:
        return [other for other in self.after(seat) if self.hands[other]]

    def _matches(self, first: Card, second: Card) -> bool:
        same_colour = (first.suit in _RED) == (second.suit in _RED)
        return first.rank is second.rank and (same_colour or not self.options["same-colour"])

    def _free_cards(self, seat: int) -> list[Card]:
        return [card for card in self.hands[seat] if not (self.kept and card in self.kept[1])]

    def _pair_in(self, seat: int) -> tuple[Card, Card] | None:
        return next((pair for pair in combinations(self._free_cards(seat), 2) if self._matches(*pair)), None)

    def _opening_pairs(self) -> None:
        while ready := [(seat, pair) for seat in self.seats if (pair := self._pair_in(seat))]:
            seat, pair = self.chance.choice(ready)
            if self.plan.cheat == "withheld-pair" and self.tracked and not self.kept:
                self.kept = seat, pair
            else:
                self._lay(seat, pair)

    def _lay(self, seat: int, pair: tuple[Card, Card]) -> None:
        if (
            self.tempted("false-pair")
            and len(self._still_in(seat)) > 1
            and (cards := self._misfits(seat, pair))
        ):
            self.say("pair", seat, *cards)
            self.cheated(seat)
            for card in cards if self.plan.ignored else ():
                self._lose(seat, card)
        self.say("pair", seat, *pair)
        self.owed.discard(seat)
        for card in pair:
            self._lose(seat, card)

    def _misfits(self, seat: int, pair: tuple[Card, Card]) -> tuple[Card, Card] | None:
        cards = self.hands[seat]
        if self.plan.ignored:  # they will stay down, and must be the only foul
            opening = not any(event.verb == "draw" for event in self.events)
            cards = [
                card for card in cards if opening and card not in pair and card.rank is not self.odd_rank
            ]
        return next((two for two in combinations(cards, 2) if not self._matches(*two)), None)

    def _lose(self, seat: int, card: Card) -> None:
        self.hands[seat].remove(card)
        if not self.hands[seat]:
            self.out.append(seat)

    def _turn(self, drawer: int) -> int:
        """Gives the seat that really drew."""
        giver, *others = self._still_in(drawer)
        wrong = self._draw_wrongly(drawer, giver, others[:-1])
        if wrong and self.plan.ignored:
            drawer, giver = wrong
        elif self.tracked:
            self.say("draw", drawer, targets=(Target(giver),))
        if not self._free_cards(giver):
            self.kept = None  # the pair is broken up, so this deal shows no cheat
        card = self.chance.choice(self._free_cards(giver))
        self._lose(giver, card)
        self.hands[drawer].append(card)
        self.owed.add(drawer)
        if pair := self._pair_in(drawer):
            self._lay(drawer, pair)
        if self.kept and self.tempted("withheld-pair") and len(self._still_in(drawer)) > 1:
            (seat, pair), self.kept = self.kept, None
            unexplained = seat not in self.owed
            self._lay(seat, pair)
            self.cheated(seat, provable=unexplained)
        return drawer

    def _draw_wrongly(self, drawer: int, giver: int, others: list[int]) -> tuple[int, int] | None:
        if self.tempted("out-of-turn"):
            drawer = self.chance.choice([giver, *others])
            giver = self._still_in(drawer)[0]
        elif self.tempted("wrong-neighbour") and others:
            giver = self.chance.choice(others)
        else:
            return None
        self.say("draw", drawer, targets=(Target(giver),))
        self.cheated(drawer)
        return drawer, giver
