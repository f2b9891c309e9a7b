"""Bots for Dutch."""

from companion.cards import JOKER, Card, Rank
from companion.rules.events import SLOTS, Slot, Target
from companion.sim.players.slots import SlotBots

_RACE_SECONDS = 0.5  # by which a late snap loses


class DutchBots(SlotBots):
    def worth(self, card: Card) -> int:
        if card.rank is Rank.KING and card.suit:
            return 0 if card.suit.is_red else 15
        return super().worth(card)

    def caught(self, seat: int) -> None:
        self.cheated(seat)
        if not self.plan.ignored:
            self.penalties[seat].append(self.from_deck())

    def play(self) -> None:
        super().play()
        self.carried = [] if self.caller is None or self.caller in self.winners else [self.caller]

    def take_turns(self, laps: int) -> None:
        for seat in () if self.plan.early else self.seats:
            for slot in self.chance.sample(SLOTS, self.chance.choice((0, 2, 2))):
                self.say("peek", seat, targets=(Target(seat, slot),))
        seat = self.plan.dealer
        for _ in range((laps - 1) * len(self.seats) + self.chance.choice(self.seats)):
            seat = self.jump_the_queue(self.after(seat)[0])
            self._turn(seat, None)
        caller = self.after(seat)[0]
        self._turn(caller, self.chance.choice(("instead", "instead", "first", "midway", "last")))
        for seat in self.after(caller)[:-1]:
            self._turn(self.jump_the_queue(seat), None)

    def _turn(self, seat: int, calls: str | None) -> None:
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
            slot = self._slot_of(other, self.pile[-1].rank)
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
            if self.plan.ignored:
                self.pile.append(self.hands[seat].pop(slot))
                self.use_power(seat, card)

    def use_power(self, seat: int, card: Card) -> None:
        if card == JOKER:
            self.trade(seat)
        elif card.rank is Rank.JACK and self.sometimes(0.8):
            self.swap(seat)
        elif card.rank is Rank.QUEEN and self.sometimes(0.8):
            self.look(seat, seat)
