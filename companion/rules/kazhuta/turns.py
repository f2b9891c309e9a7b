"""Whose card it is in Kazhuta, and the case against one that is not."""

from abc import ABC
from typing import NamedTuple

from companion.cards import Card, Rank, Suit
from companion.rules.events import Event
from companion.rules.kazhuta.endings import TrickJudge
from companion.rules.round import Proof

OPENER = Card(Rank.ACE, Suit.SPADES)


class Objection(NamedTuple):
    """The arguments of `Round.foul`."""

    kind: str
    seat: int
    reason: str
    short: str
    proof: Proof


class TurnJudge(TrickJudge, ABC):
    @property
    def complete(self) -> bool:
        """Whether the trick on the table is ready to be thrown away or picked up."""
        return bool(self.trick.plays) and not self.trick.may_go_on(trust=True)

    @property
    def collector(self) -> int | None:
        fates = self.trick.fates(trust=True) if self.complete else set()
        return min(fates).seat if len(fates) == 1 and min(fates).struck else None

    @property
    def turn(self) -> int | None:
        """Whose card is next, if that is known. Once a trick is complete, it is the next leader."""
        if self.trick.plays and not self.complete:
            out = self.trick.may_be_out.intersection(self.trick.passed)
            return min(self.trick.waiting, key=out.__contains__)
        fates = self.trick.fates(trust=True) if self.trick.plays else self.last.fates if self.last else ()
        return next(iter(self.leaders(fates)), None) if len(fates) == 1 else None

    def may_play(self, seat: int, trust: bool) -> bool:
        if self.trick.joined_late and seat in self.trick.waiting:
            return self.may_follow(seat, trust)
        if self.trick.plays:
            return self.may_follow(seat, trust) or seat in self.leaders(self.trick.fates(trust))
        return not self.last or seat in self.leaders(self.last.fates if trust else self.last.fates_if_misread)

    def may_follow(self, seat: int, trust: bool) -> bool:
        trick = self.trick
        in_order = seat in trick.waiting and trick.may_be_out.issuperset(trick.skipped_by(seat))
        return in_order and trick.may_go_on(trust)

    def object_to(self, event: Event) -> Objection | None:
        seat, reading = self.mover(event), event.cards[0]
        name = self.names[seat]
        if not self.opened:
            if reading.card in (OPENER, None):
                return None
            reason = f"{name} began with {reading.label}, but the round must begin with {OPENER.label}"
            proof = Proof(unsure=self.unless(event.certain))
            return Objection("wrong-opener", seat, reason, f"{name}: {OPENER.label} must begin", proof)
        # With count lost, anyone who is skipped may be out: that is allowed, but it is worth a doubt.
        if self.may_play(seat, trust=True) and (not self.counts.lost or self.turn in (None, seat)):
            return None
        turn = self.turn
        whose = "someone else" if turn is None else self.names[turn]
        due = f"the trick was over, and {whose} leads next" if self.complete else f"it was {whose}'s turn"
        reason, short = f"{name} played {reading.label}, but {due}", f"{name}: wait, it is {whose}'s turn"
        return Objection("out-of-turn", seat, reason, short, self._proof_of_turn(event, turn))

    def _proof_of_turn(self, event: Event, turn: int | None) -> Proof:
        seat, trick = self.mover(event), self.trick
        events = [play.at for play in trick.plays] or (self.last.events if self.last else ())
        unsure = [play.at for play in trick.plays if not play.seat_sure]
        if self.may_play(seat, trust=False):
            unsure += trick.unsure if trick.plays else self.last.unsure if self.last else ()
        counted = self._count_that_matters(seat, turn)
        miscounted = counted is not None and not self.counts.sure
        return Proof(
            cites=events[-1:],
            rests_on=events,
            unsure=(*unsure, *self.unless(event.seat_sure)),
            guessed=turn is None or miscounted or self.may_play(seat, trust=True),
            counted=counted,
        )

    def _count_that_matters(self, seat: int, turn: int | None) -> tuple[int, int] | None:
        """A deal that was one card out would clear a player counted out, or one who skipped a last card."""
        if self.counts.is_empty(seat):
            return seat, 0
        return (turn, 1) if turn is not None and self.counts.fewest(turn) == 1 else None
