"""Slot cards that are lifted and put down again: looks, swaps and trades. They are never seen for sure."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from companion.readers.reader import Reports
from companion.readers.slots.board import Board, Deed, Touch
from companion.readers.slots.layout import APART, Spot, lengths_between
from companion.rules.events import PENALTY_SLOT, Event, Target

QUIET_SECONDS = 2.0  # one bout of handling ends when the hands have been away this long
AWAY_SECONDS = 8.0  # a card that has not come back by now is not coming
LOOK_SECONDS = 0.5  # a card cannot be looked at in less
TOWARDS_PILE_LENGTHS = 0.5
TRADE_SHARE = 0.6  # of a hand's cards


class Handling:
    def __init__(self, board: Board) -> None:
        self.board, self.reader = board, board.reader

    def on_time(self) -> Reports:
        fresh = [touch for touch in self.board.touches if not touch.judged]
        actors = [self._actor(touch, fresh) for touch in fresh]
        for seat in dict.fromkeys(actors):
            bout = [
                touch
                for touch, actor in zip(fresh, actors, strict=True)
                if actor == seat and not touch.judged
            ]
            traders = self._traders([touch for touch in fresh if not touch.judged and not touch.explained])
            if seat in traders:
                bout = [touch for touch in fresh if touch.owner in traders and not touch.judged]
            if not bout or not self._is_over(bout):
                continue
            for touch in bout:
                touch.judged = True
            bout = [touch for touch in bout if not touch.explained]
            if self.board.round.showing:
                continue
            if seat in traders:
                time = max(
                    touch.time
                    for touch in bout
                    if touch.deed is not Deed.FINGERED and touch.deed is not Deed.SHIFTED
                )
                yield from self._report(Event("trade", traders[0], targets=(Target(traders[1]),), time=time))
            else:
                yield from self._judge(seat, bout)

    def _is_over(self, bout: list[Touch]) -> bool:
        away = any(t.deed is Deed.LIFTED and not t.explained and not self.board.put_after(t) for t in bout)
        quiet = self.reader.now - bout[-1].time
        return quiet > AWAY_SECONDS or (quiet > QUIET_SECONDS and not away)

    def _actor(self, touch: Touch, fresh: list[Touch]) -> int:
        """Where an arm is in doubt, a power breaks the tie."""
        round_ = self.board.round
        if touch.arm is None or not touch.arm.sure:
            sure = (other for other in fresh if other.arm and other.arm.sure)
            touch = next((other for other in sure if other.spot is touch.spot), touch)
        if arm := touch.arm:
            touch = next(other for other in fresh if other.arm and other.arm.id == arm.id)
        able = (
            s
            for s in touch.seats[:2]
            if round_.powers.left(s, "swap") or (round_.powers.left(s, "look") and round_.drawn)
        )
        return next(able, touch.owner if touch.owner in touch.seats else touch.seats[0])

    def _traders(self, touches: list[Touch]) -> tuple[int, ...]:
        """Two seats whose whole hands are changing, the one who began it first."""
        round_ = self.board.round
        changed = dict.fromkeys(t.spot for t in touches if t.spot and t.deed in (Deed.LIFTED, Deed.PUT))
        hands = Counter(spot.seat for spot in changed)
        whole = [seat for seat in hands if hands[seat] >= TRADE_SHARE * len(round_.hands.slots[seat])]
        due = round_.powers.holders("trade")
        whole.sort(key=lambda seat: (seat not in due, -hands[seat] if due else 0))
        if len(whole) < 2 or not round_.options["jokers"]:
            return ()
        unmistakable = min(hands[seat] for seat in whole[:2]) > 2 and round_.drawn
        return tuple(whole[:2]) if whole[0] in due or unmistakable else ()

    def _judge(self, seat: int, bout: list[Touch]) -> Reports:
        lifts = [
            t
            for t in bout
            if t.deed is Deed.LIFTED and t.spot and not t.spot.face and self.board.put_after(t)
        ]
        exchanged: list[Touch] = []
        for first, second in self._exchanges(lifts, bout):
            exchanged += [first, second]
            assert first.spot and second.spot
            if {first.owner, second.owner} != {seat} or PENALTY_SLOT in (first.spot.name, second.spot.name):
                both = (self._target(first.spot), self._target(second.spot))
                yield from self._report(Event("swap", seat, targets=both, time=first.time))
        for lift in lifts:
            free = lift.owner == seat and not self.board.round.PENALISED
            if lift.spot and lift not in exchanged and not free and self._is_look(lift):
                targets = (self._target(lift.spot),)
                yield from self._report(Event("peek", seat, targets=targets, time=lift.time))

    def _exchanges(self, lifts: list[Touch], bout: list[Touch]) -> Iterator[tuple[Touch, Touch]]:
        """Each lift during which another slot was changed too, with that change."""
        used: list[Touch | None] = []
        for lift in lifts:
            put = self.board.put_after(lift)
            during = [
                touch
                for touch in bout
                if put and lift.time <= touch.time <= put.time and touch.spot and touch.spot is not lift.spot
                if touch not in used
                and (touch.deed in (Deed.LIFTED, Deed.PUT) or self._may_swap(lift, touch))
            ]
            during.sort(key=lambda touch: touch.deed not in (Deed.LIFTED, Deed.PUT))
            if during and lift not in used:
                used += [lift, put, *(touch for touch in during if touch.spot is during[0].spot)]
                used += [self.board.put_after(during[0])] if during[0].deed is Deed.LIFTED else []
                yield lift, during[0]

    def _may_swap(self, lift: Touch, touch: Touch) -> bool:
        """A quick exchange shows only as a stop at the other slot, which a look can seem to be too."""
        assert lift.spot and touch.spot
        far = lengths_between(lift.spot.pose, touch.spot.pose.centre) > APART
        able = self.board.round.powers.left(lift.seats[0], "swap") > 0
        return able or (far and touch.owner != lift.owner)

    def _is_look(self, lift: Touch) -> bool:
        """A card that went towards the pile and came back was a snap thought better of."""
        put, pile = self.board.put_after(lift), self.board.layout.pile
        if put is None or put.explained or put.time - lift.time < LOOK_SECONDS or lift.spot is None:
            return False
        if pile is None or lift.owner not in lift.seats:
            return True
        nearer = lengths_between(pile, lift.spot.pose.centre) - TOWARDS_PILE_LENGTHS
        stops = (
            p for p in self.board.pauses if lift.time < p.time < put.time and p.arm.id in _arms(lift, put)
        )
        return not any(lengths_between(pile, paused.place) < nearer for paused in stops)

    def _report(self, event: Event) -> Reports:
        """Only a trade that a joker forces is sure. Undoing a doubtful exchange is no move of its own."""
        assert event.seat is not None
        parties = {event.seat, *(target.seat for target in event.targets)}
        last_at, last = ([(None, None), *self.reader.match.events])[-1]
        undoes = (
            last
            and last.verb == event.verb != "peek"
            and parties == {last.seat, *(t.seat for t in last.targets)}
        )
        if undoes and self.reader.suspected_at(last_at):
            return
        sure = (
            event.verb == "trade"
            and bool(self.board.round.powers.left(event.seat, "trade"))
            and self.board.round.caller not in parties
        )
        at = yield from self.reader.say_in_order(replace(event, seat_sure=sure))
        if (suspected := self.reader.suspected_at(at)) and suspected.kind in self.board.round.PENALISED:
            self.board.owe_penalty(suspected.seat)

    def _target(self, spot: Spot) -> Target:
        return Target(spot.seat, self.board.slot_name(spot))


def _arms(*touches: Touch) -> set[int]:
    return {touch.arm.id for touch in touches if touch.arm}
