"""Slot cards that are lifted and put down again: looks, swaps and trades. They are never seen for sure."""

from collections import Counter

from companion.readers.reader import Reports
from companion.readers.slots.board import Board, Deed, Touch
from companion.readers.slots.layout import Spot
from companion.rules.events import PENALTY_SLOT, Event, Target

QUIET_SECONDS = 2.0  # one bout of handling ends when the hands have been away this long
AWAY_SECONDS = 8.0  # a card that has not come back by now is not coming
LOOK_SECONDS = 0.5  # a card cannot be looked at in less
TRADE_SHARE = 0.6  # of the two hands' cards


class Handling:
    def __init__(self, board: Board) -> None:
        self.board, self.reader = board, board.reader

    def on_time(self) -> Reports:
        fresh = [touch for touch in self.board.touches if not touch.judged]
        for seat in {self._actor(touch, fresh) for touch in fresh}:
            bout = [touch for touch in fresh if self._actor(touch, fresh) == seat]
            away = any(
                t.deed is Deed.LIFTED and not t.explained and not self.board.put_after(t) for t in bout
            )
            if self.reader.now - bout[-1].time > (AWAY_SECONDS if away else QUIET_SECONDS):
                for touch in bout:
                    touch.judged = True
                if not self.board.round.showing:
                    yield from self._judge(seat, [touch for touch in bout if not touch.explained])

    def _actor(self, touch: Touch, fresh: list[Touch]) -> int:
        """Both players' hands are busy in a trade. Where an arm is in doubt, a power breaks the tie."""
        powers = self.board.round.powers
        if traders := powers.holders("trade"):
            return traders[0]
        if touch.arm is None or not touch.arm.sure:
            near = (o for o in fresh if o.arm and o.arm.sure and abs(o.time - touch.time) < QUIET_SECONDS)
            touch = next(near, touch)
        touch = next(
            other
            for other in fresh
            if other is touch or (touch.arm and other.arm and other.arm.id == touch.arm.id)
        )
        able = (
            seat
            for seat in touch.seats
            if powers.left(seat, "swap") or (powers.left(seat, "look") and self.board.round.drawn)
        )
        return next(able, touch.owner if touch.owner in touch.seats else touch.seats[0])

    def _judge(self, seat: int, bout: list[Touch]) -> Reports:
        round_ = self.board.round
        lifts = [
            t
            for t in bout
            if t.deed is Deed.LIFTED and t.spot and not t.spot.face and self.board.put_after(t)
        ]
        changed = list(dict.fromkeys(t.spot for t in bout if t.spot and t.deed in (Deed.LIFTED, Deed.PUT)))
        hands = Counter(spot.seat for spot in changed)
        if len(hands) == 2 and seat in hands and self._is_trade(seat, hands):
            partner = next(other for other in hands if other != seat)
            yield from self._report(Event("trade", seat, targets=(Target(partner),)), bout[0].time, sure=True)
            return
        for lift, other in self._exchanges(lifts, bout):
            lifts = [each for each in lifts if each.spot not in (lift.spot, other)]
            if lift.spot and (
                {lift.spot.seat, other.seat} != {seat} or PENALTY_SLOT in (lift.spot.name, other.name)
            ):
                targets = (_target(lift.spot), _target(other))
                yield from self._report(Event("swap", seat, targets=targets), lift.time)
        for lift in lifts:
            if self._is_look(seat, lift) and lift.spot and (round_.PENALISED or lift.spot.seat != seat):
                yield from self._report(Event("peek", seat, targets=(_target(lift.spot),)), lift.time)

    def _is_trade(self, seat: int, hands: Counter[int]) -> bool:
        cards = sum(len(self.board.round.hands.slots[each]) for each in hands)
        return (
            bool(self.board.round.options["jokers"])
            and hands.total() >= TRADE_SHARE * cards
            and (hands.total() > 2 or bool(self.board.round.powers.left(seat, "trade")))
        )

    def _exchanges(self, lifts: list[Touch], bout: list[Touch]) -> list[tuple[Touch, Spot]]:
        """Each lift during which another slot was changed too, with that slot."""
        found: list[tuple[Touch, Spot]] = []
        for lift in lifts:
            put, used = (
                self.board.put_after(lift),
                [spot for each, other in found for spot in (each.spot, other)],
            )
            during = (
                touch.spot
                for touch in bout
                if put and lift.time <= touch.time <= put.time and touch.deed in (Deed.LIFTED, Deed.PUT)
            )
            other = next(
                (spot for spot in during if spot and spot is not lift.spot and spot not in used), None
            )
            if other and lift.spot not in used:
                found.append((lift, other))
        return found

    def _is_look(self, seat: int, lift: Touch) -> bool:
        """A card that went towards the pile and came back was a snap thought better of."""
        put = self.board.put_after(lift)
        if put is None or put.explained or put.time - lift.time < LOOK_SECONDS:
            return False
        return not any(lift.time < time < put.time for time in self.board.middle_visits[seat])

    def _report(self, event: Event, time: float, *, sure: bool = False) -> Reports:
        assert event.seat is not None
        sure = sure and bool(self.board.round.powers.left(event.seat, "trade"))
        event = Event(event.verb, event.seat, targets=event.targets, seat_sure=sure, time=time)
        at = yield from self.reader.say_in_order(event)
        if (suspected := self.reader.suspected_at(at)) and suspected.kind in self.board.round.PENALISED:
            self.board.owe_penalty(suspected.seat)


def _target(spot: Spot) -> Target:
    return Target(spot.seat, spot.name)
