"""Bots for Dutch and Kabloosh."""

from abc import ABC, abstractmethod

from companion.cards import DECK, JOKER, Card, Rank
from companion.rules.events import SLOTS, Slot, Target
from companion.sim.players.bots import Bots

_RACE_SECONDS = 0.5  # by which a late snap loses


class SlotBots(Bots, ABC):
    LATEST_CHEAT = 30

    @abstractmethod
    def take_turns(self, laps: int) -> None:
        """Play until the hands are to be shown."""

    @abstractmethod
    def use_power(self, seat: int, card: Card) -> None:
        """A card of this seat's has landed on the pile."""

    def worth(self, card: Card) -> int:
        return 20 if card == JOKER else min(card.rank.value, 10)

    def caught(self, seat: int) -> None:
        """The latest event was a foul that, in Dutch, costs a card."""
        self.cheated(seat)

    def play(self) -> None:
        cards = self.shuffled([*DECK, *[JOKER] * int(self.options["jokers"])])
        dealt = len(SLOTS) * len(self.seats)
        self.hands = {
            seat: dict(zip(SLOTS, hand, strict=True)) for seat, hand in self.deal_out(cards[:dealt]).items()
        }
        self.deck, self.caller = cards[dealt:], -1
        self.pile: list[Card] = []
        self.penalties = {
            seat: [self.deck.pop()] if seat in self.plan.penalties else [] for seat in self.seats
        }
        if self.plan.early or self.sometimes(0.7):
            self.pile.append(self.deck.pop())
            self.say("up", None, self.pile[-1])
        self.take_turns(2 if self.plan.early else self.chance.choice((2, 2, 3, 3, 4, 5, 8)))
        self._show()

    def _show(self) -> None:
        totals = {}
        for seat in self.seats:
            cards = [*self.hands[seat].values(), *self.penalties[seat]]
            self.say("show", seat, *cards)
            totals[seat] = sum(map(self.worth, cards))
        self.winners = [seat for seat in self.seats if totals[seat] == min(totals.values())]
        if self.options["caller-loses-ties"] and self.winners != [self.caller]:
            self.winners = [seat for seat in self.winners if seat != self.caller]

    def from_deck(self) -> Card:
        if not self.deck:
            self.say("reshuffle")
            self.deck, self.pile = self.shuffled(self.pile[:-1]), self.pile[-1:]
        return self.deck.pop()

    def place(self, *seats: int) -> Target | None:
        """Any card of any of these seats'."""
        places = [Target(seat, slot) for seat in seats for slot in self.hands[seat]]
        return self.chance.choice(places) if places else None

    def jump_the_queue(self, seat: int) -> None:
        if self.tempted("out-of-turn"):
            offender = self.other_than(seat, self.after(seat)[-2])
            self.say("draw", offender)
            self.cheated(offender)

    def pick_up(self, seat: int, may_take: bool = True) -> tuple[Card, bool]:
        """The card, and whether it came from the discards."""
        eager = self.tempted("thrown-back") or self.sometimes(0.25)
        taken = may_take and eager and bool(self.pile and self.hands[seat])
        card = self.pile.pop() if taken else self.from_deck()
        self.say("take" if taken else "draw", seat)
        self._meddle()
        if taken and self.tempted("thrown-back"):
            self.say("discard", seat, card)
            self.cheated(seat)
        return card, taken

    def put_down(self, seat: int, card: Card, taken: bool) -> Card:
        hand = self.hands[seat]
        if hand and (taken or self.sometimes(0.5)):
            slot = self.chance.choice(list(hand))
            card, hand[slot] = hand[slot], card
            self.say("replace", seat, card, slot=slot)
        else:
            self.say("discard", seat, card)
        self.pile.append(card)
        return card

    def _meddle(self) -> None:
        """Straight after a draw or a take nobody has a power, so any look or swap is a foul."""
        kind = self.plan.cheat
        if kind not in ("illegal-peek", "illegal-swap", "exposed-card") or not self.tempted(kind):
            return
        seat = self.chance.choice(self.seats)
        mine, theirs = self.place(seat), self.place(self.other_than(seat))
        if mine is None or mine.slot is None or theirs is None:
            return
        if kind == "illegal-swap":
            self.say("swap", seat, targets=(mine, theirs))
            self.cheated(seat)
            return
        if kind == "illegal-peek":
            self.say("peek", seat, targets=(theirs,))
        else:
            self.say("expose", seat, self.hands[seat][mine.slot], slot=mine.slot)
        self.caught(seat)

    def swap(self, seat: int) -> None:
        free = [other for other in self.seats if other != self.caller]
        first, second = self.place(*free), self.place(*free)
        if first and first.slot and second and second.slot and first != second:
            self.say("swap", seat, targets=(first, second))
            one, two = self.hands[first.seat], self.hands[second.seat]
            one[first.slot], two[second.slot] = two[second.slot], one[first.slot]

    def look(self, seat: int, *owners: int) -> None:
        if place := self.place(*owners):
            self.say("peek", seat, targets=(place,))

    def trade(self, seat: int) -> None:
        if seat != self.caller:
            partner = self.other_than(seat, self.caller)
            self.say("trade", seat, targets=(Target(partner),))
            self.hands[seat], self.hands[partner] = self.hands[partner], self.hands[seat]


class DutchBots(SlotBots):
    def worth(self, card: Card) -> int:
        if card.rank is Rank.KING and card.suit:
            return 0 if card.suit.is_red else 15
        return super().worth(card)

    def caught(self, seat: int) -> None:
        self.cheated(seat)
        self.penalties[seat].append(self.from_deck())

    def play(self) -> None:
        super().play()
        self.carried = [] if self.caller in self.winners else [self.caller]

    def take_turns(self, laps: int) -> None:
        for seat in () if self.plan.early else self.seats:
            for slot in self.chance.sample(SLOTS, self.chance.choice((0, 2, 2))):
                self.say("peek", seat, targets=(Target(seat, slot),))
        seat = self.plan.dealer
        for _ in range((laps - 1) * len(self.seats) + self.chance.choice(self.seats)):
            seat = self.after(seat)[0]
            self._turn(seat, None)
        caller = self.after(seat)[0]
        self._turn(caller, self.chance.choice(("instead", "instead", "first", "midway", "last")))
        for seat in self.after(caller)[:-1]:
            self._turn(seat, None)

    def _turn(self, seat: int, calls: str | None) -> None:
        self.jump_the_queue(seat)
        self._call(seat, calls in ("instead", "first"))
        if calls == "instead":
            return
        card, taken = self.pick_up(seat)
        self._call(seat, calls == "midway")
        card = self.put_down(seat, card, taken)
        self._snap_wrongly()
        self.use_power(seat, card)
        self._call(seat, calls == "last")
        for other in self.chance.sample(self.seats, len(self.seats)):
            slot = self._slot_of(other, card.rank)
            if slot and self.sometimes(0.6):
                self.pile.append(self.hands[other].pop(slot))
                self.say("snap", other, self.pile[-1], slot=slot)
                self.use_power(other, self.pile[-1])
                if self.options["first-snap-only"]:
                    break

    def _call(self, seat: int, now: bool) -> None:
        if now:
            self.say("call", seat)
            self.caller = seat

    def _slot_of(self, seat: int, rank: Rank) -> Slot | None:
        return next((slot for slot, card in self.hands[seat].items() if card.rank is rank), None)

    def _snap_wrongly(self) -> None:
        if len(self.pile) < 2 or self.pile[-1].rank is self.pile[-2].rank:
            return
        late = self.tempted("late-snap")
        if not (late or self.tempted("wrong-snap")):
            return
        options = [
            (seat, slot, card)
            for seat in self.seats
            for slot, card in self.hands[seat].items()
            if card.rank is not self.pile[-1].rank and (card.rank is self.pile[-2].rank) == late
            if seat != self.events[-1].seat or not self.plan.early
        ]
        if options:
            seat, slot, card = self.chance.choice(options)
            self.say("snap", seat, card, slot=slot, wait=_RACE_SECONDS + float(self.options["snap-grace"]))
            self.caught(seat)

    def use_power(self, seat: int, card: Card) -> None:
        if card == JOKER:
            self.trade(seat)
        elif card.rank is Rank.JACK and self.sometimes(0.8):
            self.swap(seat)
        elif card.rank is Rank.QUEEN and self.sometimes(0.8):
            self.look(seat, seat)


class KablooshBots(SlotBots):
    def take_turns(self, laps: int) -> None:
        seat = self.after(self.plan.dealer)[0]
        for turn in range(laps * len(self.seats) + self.chance.choice(self.seats)):
            self.jump_the_queue(seat)
            if self.tempted("early-call") and turn < 2 * len(self.seats):
                self.say("call", seat)
                self.cheated(seat)
            self._turn(seat)
            seat = self.after(seat)[0]
        self.say("call", seat)
        self.caller = seat

    def _turn(self, seat: int) -> None:
        if not self.plan.early and self.sometimes(0.1):
            self.look(seat, seat)
        draws, first = 1, True
        while draws and (first or self.sometimes(0.9)):
            card = self.put_down(seat, *self.pick_up(seat, may_take=first))
            self.use_power(seat, card)
            draws, first = draws - 1 + 2 * (card.rank is Rank.JACK), False

    def use_power(self, seat: int, card: Card) -> None:
        if card == JOKER:
            self.trade(seat)
        for _ in range(self.chance.choice((0, 1, 2, 2))):
            if card.rank is Rank.QUEEN:
                self.look(seat, *self.after(seat)[:-1])
            elif card.rank is Rank.KING:
                self.swap(seat)
