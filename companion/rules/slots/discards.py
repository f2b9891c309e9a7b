"""The second half of a turn in Dutch and Kabloosh: a card lands on the pile."""

from abc import ABC

from companion.rules.events import PENALTY_SLOT, UNREAD, Event, Reading
from companion.rules.round import Hindsight, Proof
from companion.rules.slots.pile import Discard
from companion.rules.slots.turns import STILL_HELD, Held, Turn, TurnJudge


class DiscardJudge(TurnJudge, ABC):
    @property
    def taken(self) -> Reading | None:
        """The card in the holder's hand, if it came from the discards."""
        return self.held.taken.reading if self.held and self.held.taken else None

    def on_discard(self, event: Event) -> None:
        held = self._held_for(event)
        if held is None or self._refuse_discard(event, held):
            return
        seat, reading = held.seat, event.cards[0]
        if held.taken and held.taken.reading.card == reading.card:
            pass  # thrown back, and let stand
        elif held.taken or event.verb == "replace":
            reading = self.identify(reading, seat)
            self.leave_hand(seat, reading)
            self.remember(seat, held.taken.reading if held.taken else UNREAD)
        else:
            reading = self.identify(reading, None)
        self.held, self.cut_short, self.oddities, self.pile.gone_back = None, None, [], ()
        self.land(seat, Discard(reading, self.at, event.time), event.seat_sure)
        if not reading.certain:
            self.draws_unsure.append(self.at)

    on_replace = on_discard

    def _held_for(self, event: Event) -> Held | None:
        """The draw or take that this discard finishes. None if it belongs to a draw that was refused."""
        seat, held, latest = self.mover(event), self.held, self.latest
        if held and latest and (held.seat == seat or not event.seat_sure):
            if event.seat_sure:
                self.latest = latest._replace(unsure=())
            return held
        if held and latest and held.at in latest.unsure:
            self.rethink(held.at, Hindsight("drawn-by", (seat,)))
        if held and self.cut_short and self.cut_short.seat == seat:
            self.rethink(self.cut_short.at, STILL_HELD)
        in_turn = self.may_draw(seat, "draw")
        refused = [refusal for refusal in self.refusals if refusal.seat == seat and refusal.verb != "call"]
        if refused and not in_turn:
            self.refusals = [r._replace(followed_through=True) if r in refused else r for r in self.refusals]
            self.pile.gone_back += ((seat, Discard(event.cards[0], self.at)),)
            return None
        if not (refused or self.blind):
            self.doubt("missed-event", f"{self.names[seat]} discarded, but no draw was seen")
        self.assume_discard()
        self.begin_turn(
            Turn(seat, self.at, unsure=self.unless(in_turn and event.seat_sure), guessed=self.blind)
        )
        self.deal_one()
        self.held = Held(seat, self.at)
        return self.held

    def _refuse_discard(self, event: Event, held: Held) -> bool:
        seat, name, reading = held.seat, self.names[held.seat], event.cards[0]
        if event.slot == PENALTY_SLOT and self.hands.penalties[seat]:
            reason = f"{name} replaced a penalty card, but those cannot be swapped"
            proof = Proof(unsure=self.unless(event.seat_sure))
            refused = self.accuse("illegal-swap", seat, reason, f"{name} swapped a penalty card", proof)
        elif held.taken and self._is_thrown_back(event, held.taken.reading):
            reason = f"{name} took {reading.label} from the discards, and must keep it"
            unsure = (*self.unless(event.certain), *([] if held.taken.reading.certain else [held.taken.at]))
            proof = Proof(cites=(held.taken.at, held.at), unsure=unsure)
            refused = self.accuse("thrown-back", seat, reason, f"{name} must keep a taken card", proof)
        else:
            return False
        if refused:
            self.pile.gone_back += ((seat, Discard(reading, self.at)),)
        return refused

    def _is_thrown_back(self, event: Event, taken: Reading) -> bool:
        """A different card must have come out of a slot, though none was seen to empty."""
        reading = event.cards[0]
        if event.verb == "discard":
            return reading.card == taken.card or not (reading.certain and taken.certain)
        return reading.card == taken.card and reading.card is not None and reading.card.suit is not None
