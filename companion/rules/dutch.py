"""Dutch: remember your cards, snap the ones that match, and call when yours add up to least."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from companion.cards import Card, Rank
from companion.rules.events import PENALTY_SLOT, UNREAD, Event, Reading
from companion.rules.game import FoulKind, Game
from companion.rules.options import Option
from companion.rules.round import Proof
from companion.rules.rulings import RoundResult
from companion.rules.slots.pile import Discard, Displaced
from companion.rules.slots.powers import Power
from companion.rules.slots.round import MOVES, SHARED_FOULS, SHARED_OPTIONS, SlotsRound
from companion.rules.slots.turns import Turn

OPENING_LOOKS = 2
_BLACK_KING_POINTS = 15
_TIME_PLACES = 6  # as in a record, so that 5.3 is exactly 0.3 s after 5.0


class DutchRound(SlotsRound):
    POWERS: ClassVar[Mapping[Rank, tuple[Power, int]]] = {
        Rank.JACK: ("swap", 1),
        Rank.QUEEN: ("look", 1),
        Rank.JOKER: ("trade", 1),
    }
    PENALISED = ("late-snap", "wrong-snap", "illegal-peek", "exposed-card")

    def begin(self) -> None:
        super().begin()
        for seat in self.seated:
            self.powers.grant(seat, "look", OPENING_LOOKS)

    @staticmethod
    def points(card: Card) -> int:
        if card.rank is Rank.KING and card.suit:
            return 0 if card.suit.is_red else _BLACK_KING_POINTS
        return SlotsRound.points(card)

    def beaten(self, result: RoundResult, caller: int) -> RoundResult:
        summary = f"{result.summary} {self.names[caller]} starts the next round with a penalty card."
        return replace(result, penalties=(caller,), summary=summary)

    def on_call(self, event: Event) -> None:
        seat, latest = self.mover(event), self.latest
        in_own_turn = latest is not None and latest.seat == seat and latest.at is not None
        if not (in_own_turn or self.may_draw(seat, "call")) and self.refuse_turn(event):
            return
        if self.caller is not None and not self.call_unsure:
            return  # only the first call counts
        self.caller, self.call_unsure = seat, self.unless(event.seat_sure)
        self.powers.drop(seat, "trade")
        if not in_own_turn:
            self.assume_discard()
            self.begin_turn(Turn(seat, self.at, drawn=False, unsure=self.call_unsure))

    def on_peek(self, event: Event) -> None:
        target = event.targets[0]
        if target.seat != event.seat:
            self.forbid("illegal-peek", event, f"looked at {self.names[target.seat]}'s card")
        elif target.slot == PENALTY_SLOT:
            self.forbid("illegal-peek", event, "looked at a penalty card")
        else:
            self.spend(event, "look", "illegal-peek", "looked at a card")

    def on_expose(self, event: Event) -> None:
        seat, name = self.mover(event), self.names[self.mover(event)]
        reading = self.identify(event.cards[0], seat)
        if event.seat_sure:
            self.remember(seat, reading)
        if reading.card:
            proof = Proof(unsure=self.unless(event.seat_sure), secret=True)
            reason = f"{name} turned {reading.label} face up"
            self.accuse("exposed-card", seat, reason, f"{name} turned a card face up", proof)

    def on_snap(self, event: Event) -> None:
        seat = self.mover(event)
        reading = self.identify(event.cards[0], seat)
        top = self.pile.top
        beaten = top is not None and top.snapped and bool(self.options["first-snap-only"])
        fits = top is not None and (top.reading.card is None or (top.matches(reading.card) and not beaten))
        if reading.card and (event.slot == PENALTY_SLOT or not fits):
            self.oddities.append((self.at, None))
            if self._goes_back(event, reading):
                self.pile.gone_back += ((seat, Discard(reading, self.at)),)
                self.remember(seat, reading if event.seat_sure else UNREAD)
                return
            if self.unconfirmed:
                # The table may yet take it back, so nothing more is to be proved from it.
                reading = Reading(reading.card, sure=False) if reading.sure else UNREAD
        self.leave_hand(seat, reading)
        if event.slot == PENALTY_SLOT and self.hands.penalties[seat]:
            self.hands.penalties[seat] -= 1
        else:
            self.hands.shorten(seat, event.slot)
        snapped = fits or (top is not None and top.matches(reading.card))
        self.land(seat, Discard(reading, self.at, event.time, snapped), event.seat_sure)

    def _goes_back(self, event: Event, reading: Reading) -> bool:
        """Rule on a snap that does not fit the top discard."""
        seat, name, pile = self.mover(event), self.names[self.mover(event)], self.pile
        if event.slot == PENALTY_SLOT:
            return self.forbid("wrong-snap", event, "snapped a penalty card")
        missed = self._missed_chance(reading)
        lost_to_first = missed is not None and missed.discard is pile.top
        if not lost_to_first and any(s != seat and card.matches(reading.card) for s, card in pile.gone_back):
            self.doubt("snap-race", f"{name} snapped onto a card that had to go back, so there is no penalty")
            return True
        if pile.veiled or (pile.top is None and missed is None):
            self.doubt("missed-event", f"{name} snapped onto a discard that was not seen")
            pile.add(Discard(UNREAD, self.at))
            return False
        behind = (pile.top, pile.previous.discard if pile.previous and not lost_to_first else None)
        events = [discard.at for discard in behind if discard]
        unsure = (*(d.at for d in behind if d and not d.reading.certain), *self.unless(event.certain))
        if missed:
            return self._late(event, missed, Proof((missed.discard.at, missed.at), events, unsure))
        assert pile.top
        cards = f"{reading.label} on {pile.top.reading.label}"
        reason = f"{name} snapped {cards}, which is not the same rank"
        return self.accuse(
            "wrong-snap", seat, reason, f"{name} snapped the wrong rank", Proof(events[:1], events, unsure)
        )

    def _missed_chance(self, reading: Reading) -> Displaced | None:
        """The discard that the card would have matched, and what came first."""
        top, previous = self.pile.top, self.pile.previous
        if top and top.matches(reading.card):
            return Displaced(top, top.at, top.time, top.reading)
        return previous if previous and previous.discard.matches(reading.card) else None

    def _late(self, event: Event, missed: Displaced, proof: Proof) -> bool:
        seat, name, card = self.mover(event), self.names[self.mover(event)], event.cards[0].label
        delay = (
            None
            if event.time is None or missed.time is None
            else round(event.time - missed.time, _TIME_PLACES)
        )
        if delay is not None and delay <= float(self.options["snap-grace"]):
            self.doubt("snap-race", f"{name}'s snap was too close to call, so it goes back with no penalty")
            return True
        target = missed.discard.reading.label
        if missed.discard is self.pile.top:
            first = f"{target} had been snapped first"
        else:
            first = f"{missed.by.label} covered the {target}" if missed.by else f"the {target} was taken"
        by = "" if delay is None else f" {max(delay, 0.01):.2f}".rstrip("0").rstrip(".") + " s"
        return self.accuse(
            "late-snap",
            seat,
            f"{name} snapped {card}{by} after {first}",
            f"{name} snapped{by or ' too'} late",
            proof,
        )


DUTCH = Game(
    name="dutch",
    title="Dutch",
    summary=(
        "Look at 2 of your 4 cards.",
        "Draw, then discard one.",
        "Snap a matching rank.",
        "J swaps, Q looks.",
        "Call Dutch: lowest wins.",
    ),
    guide=(
        "Everyone gets four cards, face down, and may look at two of them once.",
        "Ace is 1, jack and queen 10, a red king 0 and a black king 15. You want a low total.",
        "On your turn, draw from the deck, then discard that card or one of your own in its place.",
        "Or take the top discard, which you must keep.",
        "Discard a jack and you may swap any two cards. Discard a queen and you may look at one of yours.",
        "At any time, snap one of your cards onto a discard of the same rank. A miss costs a penalty card.",
        "Call Dutch on your turn. Everyone else has one more turn, then all show their cards.",
        "The lowest total scores 1. A beaten caller starts the next round with a penalty card.",
    ),
    layout="slots",
    round=DutchRound,
    moves=MOVES,
    fouls=(
        FoulKind("late-snap", "Late snap", "Take it back, with a penalty card"),
        FoulKind("wrong-snap", "Wrong snap", "Take it back, with a penalty card"),
        FoulKind("illegal-peek", "Illegal look", "Take a penalty card", refuses_move=False),
        FoulKind("exposed-card", "Exposed card", "Take a penalty card", refuses_move=False),
        *SHARED_FOULS,
    ),
    house_rules=(
        *SHARED_OPTIONS,
        Option("first-snap-only", "First snap only"),
        Option("snap-grace", "Snap grace, seconds", 0.0, (0.0, 0.2, 0.5, 1.0), most=3600),
    ),
)
