"""The cards on the discard pile, each reported as the move that it now seems to be."""

from dataclasses import replace

from companion.cards import JOKER
from companion.gestures import Reread
from companion.readers.faces import evidence_of
from companion.readers.reader import Reports
from companion.readers.reports import PlayedOn
from companion.readers.slots.board import Board
from companion.readers.slots.draws import Draws
from companion.readers.slots.throws import REFILL_AFTER_SECONDS, Source, Throw, source_of
from companion.rules.events import PENALTY_SLOT, UNSEEN_SLOT, Event

OPEN_SECONDS = 8.0  # for this long, what the slots show can change which move a throw was
IGNORED_SECONDS = 2.5  # a refused card that is covered sooner may still be fished out


class Pile:
    def __init__(self, board: Board, draws: Draws) -> None:
        self.board, self.reader, self.draws = board, board.reader, draws
        self.throws: list[Throw] = []

    @property
    def top(self) -> Throw | None:
        return next((throw for throw in reversed(self.throws) if throw.lying), None)

    def find(self, card: int) -> Throw | None:
        return next((throw for throw in reversed(self.throws) if throw.face.id == card), None)

    def went_back(self, throw: Throw) -> bool:
        """Whether the rules have refused it."""
        return throw.at is not None and all(discard.at != throw.at for discard in self.board.round.pile.cards)

    def on_time(self) -> Reports:
        """Report each recent throw as the move that it now seems to be."""
        for throw in self.throws[-4:]:
            if not throw.found and self.reader.now - throw.noticed < OPEN_SECONDS:
                yield from self.settle(throw)

    def report_found_card(self) -> Reports:
        """The first discard was turned up before the camera looked."""
        if len(self.throws) == 1 and (throw := self.throws[0]).found and throw.at is None:
            event = Event("up", cards=(throw.face.reading,), time=self.reader.now)
            throw.at = yield from self.reader.say(event, evidence_of(throw.face))

    def settle(self, throw: Throw) -> Reports:
        was = self.reader.event_at(throw.at)
        if throw.at is not None and (was is None or was.verb == "up"):
            return
        source = source_of(throw, self.throws[-6:], self.board)
        for touch in source.touches if source else ():
            touch.explained = True
        event = self._as_event(throw, source)
        if event.verb == "snap":
            yield from self.reader.withdraw(throw.draw_at)
            throw.draw_at = None
        elif was is None or was.verb == "snap":
            yield from self.ignored(throw.face.time, but=throw)
            if not throw.held:
                sure = event.seat_sure and (
                    self.draws.reached(throw.seat) or throw.seat == self.board.round.turn
                )
                throw.draw_at = yield from self.draws.infer(throw.seat, throw.face.time, sure=sure)
            self.draws.discarded(throw.seat, throw.face.time)
        other = next((seat for seat in throw.seats if seat != throw.seat), None)
        evidence = evidence_of(throw.face, other_seat=other, replay=throw.replay)
        if was:
            yield from self.reader.revise(throw.at, event, evidence)
        else:
            throw.at = yield from self.reader.say_in_order(event, evidence)
            if event.verb == "snap" and (self.reader.foul_at(throw.at) or self.reader.suspected_at(throw.at)):
                self.board.owe_penalty(throw.seat)

    def _as_event(self, throw: Throw, source: Source | None) -> Event:
        face, slot = throw.face, self.board.slot_name(source.spot if source else None)
        sure = len(throw.seats) == 1 or bool(source and source.emptied)
        if self._is_snap(throw, source):
            # The table's own taking back of a card settles what the camera could not.
            seen = bool(source and source.emptied) and not (throw.raced or throw.veiled)
            contested = throw.raced and bool(self.board.round.options.get("first-snap-only"))
            sure = (sure and (seen or (throw.fits and not contested))) or throw.taken_back
            slot = UNSEEN_SLOT if slot == PENALTY_SLOT and not throw.taken_back else slot
            return Event("snap", throw.seat, (face.reading,), slot, seat_sure=sure, time=face.time)
        thrown_back = (
            throw.taken is not None and throw.taken == face.card and not (source and face.card == JOKER)
        )
        if not thrown_back and (source or throw.taken):
            sure = sure and slot != PENALTY_SLOT
            return Event("replace", throw.seat, (face.reading,), slot, seat_sure=sure, time=face.time)
        return Event("discard", throw.seat, (face.reading,), seat_sure=sure, time=face.time)

    def _is_snap(self, throw: Throw, source: Source | None) -> bool:
        begins_pile = throw.could_draw and throw is self.throws[0] and not self.board.round.blind
        if begins_pile or not self.board.has_snaps:
            return False
        if not (throw.held or throw.could_draw):
            return True
        if throw.taken_back:
            return throw.taken != throw.face.card
        left_empty = source is not None and not source.refilled
        waited = self.reader.now - throw.noticed > REFILL_AFTER_SECONDS
        if throw.held:
            return throw.fits and left_empty and (throw.drew_unseen or self._threw_again(throw))
        if throw.fits:
            return left_empty or (
                source is None and throw.draw_at is None and not self.draws.reached(throw.seat)
            )
        return left_empty and (waited or (throw.draw_at is None and not self.draws.reached(throw.seat)))

    def _threw_again(self, throw: Throw) -> bool:
        """A second card with no second draw: the first was a snap, made while holding the drawn one."""
        later = self.throws[self.throws.index(throw) + 1 :]
        again = next((other for other in later if other.seat == throw.seat and not other.held), None)
        if again is None or again.fits or again.taken_back or self.board.round.holder is not None:
            return False
        again.held, again.taken = True, throw.taken
        return True

    def ignored(self, time: float, but: Throw | None = None, seconds: float = IGNORED_SECONDS) -> Reports:
        """The table has gone on, and left these refused cards on the pile."""
        for throw in self.throws[-8:]:
            foul = self.reader.foul_at(throw.at)
            if (
                foul
                and foul.refused
                and throw.lying
                and throw is not but
                and time - throw.face.time > seconds
            ):
                self.board.pay_penalty(throw.seat)
                yield PlayedOn(foul)

    def reread(self, gesture: Reread) -> Reports:
        if throw := self.find(gesture.card.id):
            throw.face = throw.face.reread(gesture)
            if event := self.reader.event_at(throw.at):
                event = replace(event, cards=(throw.face.reading,))
                yield from self.reader.revise(throw.at, event, evidence_of(throw.face, replay=throw.replay))
