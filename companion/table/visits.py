"""Follow each arm from when it enters until it withdraws: where it went, and where it stopped."""

from collections import deque
from dataclasses import dataclass, field, replace
from itertools import count

from companion.table.arms import Limb, Motion
from companion.table.scene import MEMORY_S
from companion.table.shapes import alignment

# Distances are in card lengths.
_SAME_ARM = 1.5  # between its entries in one frame and the next
_SWAY = 0.5  # of an entry, from one frame to the next
_UNSEEN_S = 0.15
_AT_THE_EDGE = 0.75  # a hand no further in than this is resting
_STEADY = 0.2  # a hand that stays within this has stopped
_SHORTEST_STOP_S = 0.09
_ONE_STOP = 0.6
_TURNED_BACK = 0.5
_THROW_S = 0.2  # a loose thing belongs to an arm that was near it this recently
_THROW = 3.0


@dataclass(frozen=True, slots=True)
class Step:
    time: float
    tip: complex
    entry: complex


@dataclass(slots=True, eq=False)
class Stop:
    start: float
    end: float
    place: complex


@dataclass(slots=True, eq=False)
class Visit:
    id: int
    steps: deque[Step]
    deepest: Step
    flight: deque[Step] = field(default_factory=deque)  # of what it threw
    stops: list[Stop] = field(default_factory=list)  # that are over and not yet reported
    told: Stop | None = None  # the last that was
    over: bool = False
    reported: bool = False
    _dwell: Stop | None = None
    _furthest: Step | None = None  # since it last stopped or began to advance

    @property
    def entry(self) -> complex:
        return self.deepest.entry

    def advance(self, step: Step, card_px: float) -> None:
        last = self.steps[-1]
        self.steps.append(step)
        while self.steps[0].time < step.time - MEMORY_S:
            self.steps.popleft()
        while self.flight and self.flight[0].time < step.time - MEMORY_S:
            self.flight.popleft()
        if _depth(step) > _depth(self.deepest):
            self.deepest = step
        if self._dwell and abs(step.tip - self._dwell.place) < _STEADY * card_px:
            self._dwell.end = step.time
        else:
            self._leave_dwell(card_px)
            self._dwell = Stop(step.time, step.time, step.tip)
        if self._furthest and _depth(step) < _depth(self._furthest) - _TURNED_BACK * card_px:
            self._turn_back(card_px)
        elif _depth(step) > _depth(self._furthest or last):
            self._furthest = step

    def end(self, card_px: float) -> None:
        self._leave_dwell(card_px)
        self._turn_back(card_px)
        self.over = True

    def _leave_dwell(self, card_px: float) -> None:
        if self._dwell and self._dwell.end - self._dwell.start >= _SHORTEST_STOP_S:
            if self._furthest and self._furthest.time < self._dwell.start:
                self._turn_back(card_px)
            self._add(self._dwell, card_px)
            self._furthest = None
        self._dwell = None

    def _turn_back(self, card_px: float) -> None:
        if self._furthest:
            self._add(Stop(self._furthest.time, self._furthest.time, self._furthest.tip), card_px)
        self._furthest = None

    def _add(self, stop: Stop, card_px: float) -> None:
        """The tip jumps when a card is picked up or let go, and that is no second stop."""
        last = self.stops[-1] if self.stops else None
        if last and stop.start - last.end < _UNSEEN_S and abs(stop.place - last.place) < _ONE_STOP * card_px:
            last.place = max(last, stop, key=lambda one: one.end - one.start).place
            last.end = stop.end
        else:
            self.stops.append(stop)


class Visits:
    def __init__(self) -> None:
        self.recent: list[Visit] = []
        self._ids = count(1)

    def see(self, time: float, motion: Motion, card_px: float) -> None:
        self.recent = [v for v in self.recent if v.steps[-1].time > time - MEMORY_S or v.reported or v.stops]
        waiting = [visit for visit in self.recent if not visit.over]
        for limb in sorted(motion.limbs, key=lambda limb: -abs(limb.tip - limb.entry)):
            self._follow(time, limb, waiting, card_px)
        for visit in waiting:
            if time - visit.steps[-1].time > _UNSEEN_S:
                visit.end(card_px)
        for place in motion.loose:
            self._follow_thrown(time, place, card_px)

    def add_traced(self, time: float, limb: Limb) -> Visit:
        """An arm that was lost among others as it moved, and found afterwards from what it did."""
        step = Step(time, limb.tip, limb.entry)
        self.recent.append(Visit(next(self._ids), deque([step]), step, over=True))
        return self.recent[-1]

    def end_all(self, card_px: float) -> None:
        for visit in self.recent:
            visit.end(card_px)

    def _follow(self, time: float, limb: Limb, waiting: list[Visit], card_px: float) -> None:
        step = Step(time, limb.tip, limb.entry)

        def cost(visit: Visit) -> float:
            last = visit.steps[-1]
            return abs(last.entry - step.entry) + 0.2 * abs(last.tip - step.tip)

        near = [visit for visit in waiting if abs(visit.steps[-1].entry - step.entry) < _SAME_ARM * card_px]
        if not near:
            step = Step(time, limb.short or limb.tip, limb.entry)
            self.recent.append(Visit(next(self._ids), deque([step]), step, _furthest=step))
            return
        visit = min(near, key=cost)
        waiting.remove(visit)
        last = visit.steps[-1].tip
        if limb.short and abs(limb.short - last) < _ONE_STOP * card_px < abs(limb.tip - last) / 2:
            step = Step(time, limb.short, limb.entry)
        if limb.guessed and abs(step.entry - visit.steps[-1].entry) > _SWAY * card_px:
            step = replace(step, entry=visit.steps[-1].entry)  # a heap that a hand has left can pass for one
        visit.advance(step, card_px)
        if _depth(step) < _AT_THE_EDGE * card_px < _depth(visit.deepest) / 1.5:
            visit.end(card_px)

    def _follow_thrown(self, time: float, place: complex, card_px: float) -> None:
        """A tossed card, or a hand whose sleeve cannot be told from the table, carries on from an arm."""
        choices = [
            (
                abs(place - step.tip) * (2 - alignment(place - step.entry, step.tip - step.entry)),
                visit.id,
                visit,
            )
            for visit in self.recent
            for step in (*list(visit.steps)[-3:], *list(visit.flight)[-1:])
            if time - step.time < _THROW_S and _depth(step) > 0.4 * card_px
        ]
        if choices:
            cost, _, visit = min(choices, key=lambda choice: choice[:2])
            if cost < _THROW * card_px:
                visit.flight.append(Step(time, place, visit.entry))


def _depth(step: Step) -> float:
    return abs(step.tip - step.entry)
