"""Hands at the discard pile: a card lands, is taken, or goes back."""

from dataclasses import dataclass, replace

from companion.cards import JOKER
from companion.gestures import Arm, Laid, Removed
from companion.readers.faces import Face, evidence_of
from companion.readers.reader import Reports
from companion.readers.reports import Dealt, PutRight
from companion.readers.slots.board import Board, Deed
from companion.readers.slots.pile import OPEN_SECONDS, Pile
from companion.readers.slots.throws import Throw
from companion.rules.events import Event

TAKE_SECONDS = 1.0  # a lifted discard waits this long to see whether it is put straight down again
UNCOVERED_SECONDS = 0.5  # a card that shows this soon after one is lifted lay beneath it
TAKE_RACE_SECONDS = 0.4  # a take is timed less exactly than a landing
LOW_DECK_CARDS = 4


@dataclass
class _Lift:
    removed: Removed
    seats: tuple[int, ...]
    noticed: float
    throw: Throw | None
    done: bool = False


class Discards:
    def __init__(self, board: Board, pile: Pile) -> None:
        self.board, self.reader, self.draws, self.pile = board, board.reader, pile.draws, pile
        self._lift: _Lift | None = None
        self._took: tuple[float, Face | None, int | None] | None = None  # the last take's time, card and id

    def laid(self, laid: Laid) -> Reports:
        face, seats = Face.of(laid), self.reader.seats(laid.arm, laid.card.pose.centre)
        self.draws.passed_by(laid.arm, laid.time)
        self.board.layout.pile = self.board.layout.pile or laid.card.pose
        if self._is_not_new(face, laid.arm):
            return
        yield from self._judge_lift()
        if self._returns_take(face, seats):
            yield from self._put_take_back(face)
            return
        if self.pile.throws and face.time < self.pile.throws[-1].face.time:
            face = replace(face, time=self.pile.throws[-1].face.time)
        seat = self._thrower(seats, face)
        throw = Throw(face, laid.arm, seats, seat, laid.slack, self.reader.now, laid.replay)
        if self._is_turned_up(throw):
            yield from self._turn_up(throw)
        elif face.card or seat in self.draws.holds or self._has_gap(seat, face) or self.draws.reached(seat):
            self._set_scene(throw)
            self.pile.throws.append(throw)
            yield from self.pile.on_time()

    def _is_not_new(self, face: Face, arm: Arm | None) -> bool:
        """The pile was squared up, or an old discard was uncovered."""
        lift, top = self._lift, self.pile.top
        old = next((t for t in reversed(self.pile.throws) if face.card and t.face.card == face.card), None)
        if lift and old and any(card.id == old.face.id for card in lift.removed.cards):
            self._lift = None
        elif not old or not old.lying or face.card == JOKER:
            return self._was_uncovered(face, arm)
        elif old is not top and any(
            seat in self.draws.holds for seat in self.reader.seats(arm, face.lying.pose.centre)[:1]
        ):
            return False
        old.face = replace(old.face, lying=replace(old.face.lying, id=face.id))
        return True

    def _was_uncovered(self, face: Face, arm: Arm | None) -> bool:
        """One face gave way to another: it lay beneath, unless this arm had a card to cover it with."""
        lift = self._lift
        if not lift or abs(face.time - lift.removed.time) > UNCOVERED_SECONDS:
            return False
        seat = self.reader.seats(arm, face.lying.pose.centre)[0]
        refused = lift.throw is not None and self.pile.went_back(lift.throw)
        same_arm = (arm and arm.id) == (lift.removed.arm and lift.removed.arm.id)
        if same_arm and not refused and (self._has_gap(seat, face) or seat in self.draws.holds):
            self._lift = None
            return False
        return same_arm

    def _returns_take(self, face: Face, seats: tuple[int, ...]) -> bool:
        """Only the rightful taker, seen for sure, can throw a card back: anything else undoes the take."""
        if not self._took or not self._took[1] or not face.card or self._took[1].card != face.card:
            return False
        taker = next((seat for seat, hold in self.draws.holds.items() if hold.at == self._took[2]), None)
        round_ = self.board.round
        return taker is not None and (taker != round_.holder or taker not in seats[:2] or round_.deck <= 0)

    def _put_take_back(self, face: Face) -> Reports:
        assert self._took
        at, self._took = self._took[2], None
        self.draws.holds = {seat: hold for seat, hold in self.draws.holds.items() if hold.at != at}
        old = next(throw for throw in reversed(self.pile.throws) if throw.face.card == face.card)
        old.face, old.lying = replace(old.face, lying=replace(old.face.lying, id=face.id)), True
        if foul := self.reader.foul_at(at):
            yield PutRight(foul)
        else:
            yield from self.reader.withdraw(at)

    def _has_gap(self, seat: int, face: Face) -> bool:
        """Whether this seat has lifted a slot card that has yet to turn up."""
        return any(
            touch.deed is Deed.LIFTED
            and touch.owner == seat
            and not touch.explained
            and face.time - touch.time < OPEN_SECONDS
            and not self.board.put_after(touch)
            for touch in self.board.touches
        )

    def _thrower(self, seats: tuple[int, ...], face: Face) -> int:
        """The arm, then the slot that emptied, and only then whose turn it is."""
        round_ = self.board.round
        top = round_.pile.top
        gaps = [seat for seat in seats if self._has_gap(seat, face)]
        movers = [seat for seat in seats if seat in self.draws.holds or seat == round_.holder]
        due = [] if top and top.matches(face.card) else [seat for seat in seats if seat == round_.turn]
        return next(iter([seat for seat in gaps if seat in movers] + gaps + movers + due), seats[0])

    def _is_turned_up(self, throw: Throw) -> bool:
        round_ = self.board.round
        if self.pile.throws or round_.drawn or round_.blind or round_.pile.cards:
            return False
        return throw.seat != round_.turn or not (
            self.draws.reached(throw.seat) or self._has_gap(throw.seat, throw.face)
        )

    def _turn_up(self, throw: Throw) -> Reports:
        seated = self.board.round.seated
        dealer = self.reader.deal.dealer(seated, hint=throw.seats[0] if len(throw.seats) == 1 else None)
        if dealer is not None and not self.reader.match.started:
            yield Dealt(throw.face.time, dealer)
        self.draws.forget_reaches()
        self.draws.last_discard, throw.found = throw.face.time, True
        event = Event("up", cards=(throw.face.reading,), time=throw.face.time)
        throw.at = yield from self.reader.say(event, evidence_of(throw.face))
        self.pile.throws.append(throw)

    def _set_scene(self, throw: Throw) -> None:
        """Note how things stood when it landed."""
        round_, seat, face, under = self.board.round, throw.seat, throw.face, self.pile.top
        hold = self.draws.holds.get(seat)
        refused = hold is not None and self.reader.foul_at(hold.at) is not None
        throw.held = round_.holder == seat or (refused and not round_.may_draw(seat, "draw"))
        due = round_.may_draw(seat, "draw") or (round_.holder is not None and seat == round_.next_seat)
        throw.drew_unseen = hold is not None and not hold.seen
        throw.could_draw = not throw.held and (due or not self.board.has_snaps)
        throw.taken = round_.taken.card if round_.holder == seat and round_.taken else None
        throw.fits = round_.pile.top is not None and round_.pile.top.matches(face.card)
        if under and under.seat != seat and face.time - under.face.time <= under.slack + throw.slack:
            throw.raced = True
        throw.raced |= bool(self._took and face.time - self._took[0] < TAKE_RACE_SECONDS)
        stale = bool(under and self.pile.went_back(under) and self.reader.now - under.noticed > OPEN_SECONDS)
        throw.veiled = stale or (round_.holder not in (None, seat) and self._discard_may_be_missed())

    def _discard_may_be_missed(self) -> bool:
        holder = self.board.round.holder
        hold = self.draws.holds.get(holder) if holder is not None else None
        return (
            holder is None or hold is None or self.board.at_pile.get(holder, 0.0) > hold.time + TAKE_SECONDS
        )

    def removed(self, removed: Removed) -> Reports:
        yield from self._judge_lift()
        self.draws.passed_by(removed.arm, removed.time)
        ids = {card.id for card in removed.cards}
        throws = [throw for throw in self.pile.throws if throw.lying and throw.face.id in ids]
        seats = self.reader.seats(removed.arm, removed.cards[0].pose.centre)
        self._lift = _Lift(removed, seats, self.reader.now, throws[-1] if throws else None)

    def withdrew(self, arm: Arm) -> None:
        if self._lift and self._lift.removed.arm and self._lift.removed.arm.id == arm.id:
            self._lift.done = True

    def on_time(self) -> Reports:
        if self._lift and (self._lift.done or self.reader.now - self._lift.noticed > TAKE_SECONDS):
            yield from self._judge_lift()
        yield from self.pile.on_time()

    def _judge_lift(self) -> Reports:
        lift, self._lift = self._lift, None
        if lift is None or self.board.round.showing:
            return
        throw, top, cards = lift.throw, self.pile.top, lift.removed.cards
        if len(cards) > 2 or (len(cards) > 1 and self.board.round.deck <= LOW_DECK_CARDS):
            yield from self._reshuffle(lift)
        elif throw and self._goes_back(throw, lift.seats):
            for each in (self.pile.find(card.id) for card in cards):
                if each and (each is throw or self.pile.went_back(each)):
                    yield from self._take_back(each, lift.seats)
        elif throw is top or throw is None:
            yield from self._take(lift)

    def _reshuffle(self, lift: _Lift) -> Reports:
        if self.board.round.deck <= LOW_DECK_CARDS:
            self.pile.throws = [throw for throw in self.pile.throws if throw is self.pile.top]
            self.draws.forget_reaches()
            yield from self.reader.say_in_order(Event("reshuffle", time=lift.removed.time))

    def _goes_back(self, throw: Throw, by: tuple[int, ...]) -> bool:
        event, round_ = self.reader.event_at(throw.at), self.board.round
        may_take = any(round_.may_draw(seat, "take") for seat in by[:1])
        if self.pile.went_back(throw) or self.reader.suspected_at(throw.at):
            return throw.seat in by[:2] or not (may_take or throw.held)
        own = event is not None and not throw.found and throw.seat == by[0]
        return own and (not may_take or throw.draw_at is not None or throw is not self.pile.top)

    def _take_back(self, throw: Throw, by: tuple[int, ...]) -> Reports:
        was, covers = self.reader.event_at(throw.at), self.pile.top
        throw.lying, throw.taken_back = False, throw.seat in by or len(throw.seats) > 1
        if was and was.verb == "snap" and throw.fits and covers and covers is not throw and covers.raced:
            # It lost the race after all.
            yield from self.reader.withdraw(throw.at)
            throw.face, throw.at = replace(throw.face, time=covers.face.time), None
        if len(by) == 1 and len(throw.seats) > 1 and not throw.held:
            throw.seat, throw.seats = by[0], by
        stood = not self.pile.went_back(throw) and not self.reader.suspected_at(throw.at)
        if was and stood and throw.held and not throw.taken:
            # A discard that is picked up again is still held.
            yield from self.reader.withdraw(throw.at)
            return
        yield from self.pile.settle(throw)
        if throw.taken != throw.face.card:
            self.board.owe_penalty(throw.seat)
        if foul := self.reader.foul_at(throw.at):
            yield PutRight(foul)
        elif not self.pile.went_back(throw):
            yield from self.reader.withdraw(throw.at)

    def _take(self, lift: _Lift) -> Reports:
        round_ = self.board.round
        seat = next((seat for seat in lift.seats if round_.may_draw(seat, "take")), lift.seats[0])
        yield from self.draws.drop_feint(seat)
        yield from self.pile.ignored(lift.removed.time, seconds=0.0)
        if not self.board.round.may_draw(seat, "take") and (len(lift.seats) > 1 or seat in self.draws.holds):
            return
        event = Event("take", seat, seat_sure=len(lift.seats) == 1, time=lift.removed.time)
        at = yield from self.draws.begin(event, seen=True)
        self._took = lift.removed.time, lift.throw.face if lift.throw else None, at
        if lift.throw:
            lift.throw.lying = False
