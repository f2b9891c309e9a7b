"""Bots for Kabloosh."""

from companion.cards import JOKER, Card, Rank
from companion.sim.players.slots import SlotBots


class KablooshBots(SlotBots):
    def take_turns(self, laps: int) -> None:
        seat = self.after(self.plan.dealer)[0]
        for turn in range(laps * len(self.seats) + self.chance.choice(self.seats)):
            seat = self.jump_the_queue(seat)
            if self.tempted("early-call") and turn < 2 * len(self.seats):
                self.say("call", seat)
                self.cheated(seat)
                if self.plan.ignored:
                    self.caller = seat
                    return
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
