"""The cards of a round of Dutch or Kabloosh: where each can be, and what it does when it lands."""

from abc import ABC
from collections.abc import Mapping
from typing import ClassVar

from companion.cards import DECK, JOKER, Card, Rank
from companion.rules.events import SLOTS, UNREAD, Event, Reading
from companion.rules.round import Proof, Round
from companion.rules.slots.hands import Hands
from companion.rules.slots.pile import Discard, Pile
from companion.rules.slots.powers import Power, Powers


class CardJudge(Round, ABC):
    POWERS: ClassVar[Mapping[Rank, tuple[Power, int]]]
    PENALISED: ClassVar[tuple[str, ...]] = ()  # the fouls that cost a penalty card

    def begin(self) -> None:
        self.pile, self.hands, self.powers = Pile(), Hands(self.seated), Powers()
        self.deck = len(DECK) + int(self.options["jokers"]) - len(SLOTS) * len(self.seated)
        self.caller: int | None = None
        self.call_unsure: tuple[int, ...] = ()
        self.shown: dict[int, tuple[Reading, ...]] = {}
        # Rulings since the last draw or discard that a missed discard would explain: anyone's, or one seat's.
        self.oddities: list[tuple[int, int | None]] = []
        for seat in self.setup.penalties:
            if seat in self.seated:
                self.give_penalty(seat)

    def on_up(self, event: Event) -> None:
        self.deck -= 1
        self.pile.add(Discard(self.identify(event.cards[0], None), self.at, event.time))

    def on_reshuffle(self, event: Event) -> None:
        self.deck = max(self.deck, 0) + self.pile.reshuffle()

    def deal_one(self) -> None:
        if self.deck <= 0:
            self.deck = self.pile.reshuffle()
        self.deck -= 1

    def give_penalty(self, seat: int) -> None:
        self.deal_one()
        self.hands.penalties[seat] += 1

    def punish(self, kind: str, seat: int) -> None:
        if kind in self.PENALISED:
            self.give_penalty(seat)

    def accuse(self, kind: str, seat: int, reason: str, short: str, proof: Proof) -> bool:
        """Raise a foul, with its penalty if it stands."""
        stands = self.foul(kind, seat, reason, short, proof)
        if stands:
            self.punish(kind, seat)
        return stands

    def identify(self, reading: Reading, hand: int | None) -> Reading:
        """A card from a hand, or else from the deck, as it counts: unread, if it cannot have been there."""
        card = reading.card
        if card is None or self.is_possible(card, hand):
            return reading
        self.doubt("impossible-card", f"{card.label} cannot have come from there", misread=True)
        return UNREAD

    def is_possible(self, card: Card, hand: int | None) -> bool:
        face_up = self.pile.count(card) + sum(r.card == card for cards in self.shown.values() for r in cards)
        copies = int(self.options["jokers"]) if card == JOKER else 1
        elsewhere = card in self.hands.known and (hand is None or not self.hands.may_hold(hand, card))
        return face_up + elsewhere < copies

    def remember(self, seat: int, reading: Reading) -> None:
        has_a_twin = reading.card == JOKER and int(self.options["jokers"]) > 1
        if reading.card and reading.sure and not has_a_twin:
            self.hands.known[reading.card] = frozenset([seat])

    def leave_hand(self, seat: int, reading: Reading) -> None:
        if not reading.certain:
            self.hands.forget(seat)
        elif reading.card and self.hands.may_hold(seat, reading.card):
            self.hands.known.pop(reading.card, None)

    def land(self, seat: int, discard: Discard, seat_sure: bool) -> None:
        """A discard or a snap stands, and gives its power."""
        self.pile.add(discard)
        card = discard.reading.card
        power = self.POWERS.get(card.rank) if card else None
        if power and not (power[0] == "trade" and seat == self.caller):
            self.powers.grant(seat, *power)
        if not discard.reading.certain:
            self.powers.suspect(seat, self.at)
        if not seat_sure and (power or not discard.reading.certain):
            for other in self.seated:
                self.powers.suspect(other, self.at)

    def check_trades(self) -> None:
        for seat in self.powers.holders("trade"):
            self.doubt(
                "missed-trade", f"{self.names[seat]}'s joker forces a trade of hands, but none was seen"
            )
            self.powers.drop(seat, "trade")
            partners = [other for other in self.seated if other != self.caller]
            self.hands.mix(partners)
            if len({len(self.hands.slots[other]) for other in partners}) > 1:
                self.hands.uncounted.update(partners)
