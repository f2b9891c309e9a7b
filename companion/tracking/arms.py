"""Follow each arm's visits to the table: where its hand goes and stops, what it moved, and whose it is."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, dropwhile
from typing import TypeAlias

from companion.observations import CARD_LENGTH, Arm, Side
from companion.tracking.limbs import AT_REST_MM, HAND_MM, LimbPose, Limbs
from companion.tracking.plane import Plane
from companion.tracking.quads import Quad, cosine
from companion.tracking.scene import HISTORY_S, MASK_S, SceneModel

Path: TypeAlias = Sequence[tuple[float, complex]]  # times and places, the last being where it stopped

WITH_A_CARD = 0.2  # of a card's area
_AWAY = 1.5  # card lengths
_FIDGET_MM = 60.0
_APPROACH_MM = 250.0  # the last stretch of a reach, which points back at the chest
_BODY_MM = 480.0  # from the middle of the table
_SLOW_MM_S = 220.0
_REST_S = 0.7
_AT_ONCE_S = 0.05
# How far a card's stop usually is from its mover's path. Costs are in these gaps, squared.
_GAP_MM, _GAP_S = 45.0, 0.12
_UNLIKELY, _NOBODY = 6.0, 16.0
_SUSPECTS = 4
_SAME_BODY = 0.85  # a cosine
_PATH_TRUST = 0.55  # against the forearm
_SPREAD, _FOREARM_SPREAD = 0.035, 0.065  # turns


@dataclass
class Stop:
    start: float
    end: float
    place: complex


@dataclass(eq=False)
class Visit:
    """From when an arm comes in, or stirs from its rest, until it has gone or rests again."""

    id: int
    steps: list[LimbPose]
    stops: list[Stop] = field(default_factory=list)  # that have yet to be reported
    approach: list[LimbPose] = field(default_factory=list)  # up to its first stop
    began: bool = False
    over: bool = False
    reported: bool = False
    laid_at: float = -math.inf

    def between(self, start: float, end: float) -> list[LimbPose]:
        return [step for step in self.steps if start <= step.time <= end]

    def passed(self, quad: Quad) -> bool:
        return any(abs(step.tip - quad.centre) < quad.length for step in self.steps)

    def took(self, stop: Stop, seconds: float, card_px: float) -> bool | None:
        """Whether the hand came empty and went away with a card."""
        coming = [step.holding for step in self.between(stop.start - seconds, stop.start)[:-1]]
        leaving = self.between(stop.end, stop.end + seconds)[1:]
        going = [step.holding for step in leaving if abs(step.tip - stop.place) > card_px / 2]
        if not going or max(coming, default=0) > WITH_A_CARD:
            return None
        return True if max(going) > WITH_A_CARD else None if max(going) else False


class Arms:
    def __init__(self, scene: SceneModel, plane: Plane) -> None:
        self._scene, self._plane = scene, plane
        self._limbs = Limbs(scene, plane)
        self.visits: list[Visit] = []  # that have begun
        self._by_label: dict[int, Visit] = {}
        self._ids, self._time = count(1), scene.time

    def see(self) -> None:
        """Call whenever the scene has new masks."""
        now = self._scene.time
        for label, limb in self._limbs.latest.items():
            if now - limb.time > 3 * MASK_S and limb.time == self._time:  # no mask was made, as nothing moved
                self._advance(label, limb._replace(time=now - MASK_S))
        self._time = now
        self._limbs.see()
        for label in self._by_label.keys() - self._limbs.latest.keys():
            self._by_label.pop(label).over = True
        for label, limb in self._limbs.latest.items():
            if limb.time == now:
                self._advance(label, limb)
        self.visits = [
            visit for visit in self.visits if now - visit.steps[-1].time < HISTORY_S * 2 or visit.reported
        ]

    def end_all(self) -> None:
        for visit in self.visits:
            visit.over = True

    def hands(self) -> list[complex]:
        """Where the hands are that have reached in."""
        return [visit.steps[-1].tip for visit in self._by_label.values() if visit.began]

    def busy_hands(self, cards: Sequence[Quad]) -> Iterator[complex]:
        """Those that are moving, and not just fidgeting where they rest."""
        for visit in self._by_label.values():
            before, step = visit.steps[-2:][0], visit.steps[-1]
            if visit.began and not self._is_slow(before, step):
                at_a_card = any(abs(step.tip - card.centre) < card.length for card in cards)
                if visit.approach or at_a_card or not self.is_by_a_body(step.tip):
                    yield step.tip

    def last_near(self, quad: Quad) -> float | None:
        """When a hand was last on it, if that was lately."""
        near, since = quad.scaled(1.4), self._scene.time - HISTORY_S / 2
        steps = (step for visit in self.visits for step in visit.between(since, math.inf))
        return max((step.time for step in steps if near.holds(step.tip)), default=None)

    def brought(self, time: float, quad: Quad) -> bool:
        """Whether the arm that was there then had come with a card."""
        visit = self.mover(time, quad)
        steps = visit.between(time - _REST_S, time) if visit else []
        coming = [step.holding for step in steps if abs(step.tip - quad.centre) > quad.length]
        return sum(coming) > WITH_A_CARD * len(coming)

    def mover(self, time: float, quad: Quad) -> Visit | None:
        return next((visit for _, visit in self.suspects([(time, quad.centre)])), None)

    def left_between(self, start: float, end: float, quad: Quad) -> bool:
        """Whether a hand that was at it at the start went off with a card before the end."""
        for _, visit in self.suspects([(start, quad.centre)]):
            steps = visit.between(start - _GAP_S, end)
            gaps = (abs(step.tip - quad.centre) / quad.length for step in steps)
            furthest = max(dropwhile(lambda gap: gap >= 1, gaps), default=0.0)
            if furthest > _AWAY and any(step.holding for step in steps):
                return True
        return False

    def is_by_a_body(self, place: complex) -> bool:
        """Whether it is where hands rest."""
        at_edge = self._plane.apart(place, self._scene.nearest_edge(place)) < HAND_MM
        return at_edge or abs(self._plane.place(place)) > _BODY_MM - HAND_MM

    def suspects(self, path: Path) -> list[tuple[float, Visit]]:
        """The arms that may have moved a card along that path, each with its chance, the likeliest first."""
        costs = sorted(
            (
                (self._cost(visit, path), visit)
                for visit in self.visits
                if visit.between(path[0][0] - _REST_S, path[-1][0] + _REST_S)
            ),
            key=lambda each: each[0],
        )
        weights = [(_weight(cost), visit) for cost, visit in costs[:_SUSPECTS] if cost < 2 * _NOBODY]
        total = _weight(_NOBODY) + sum(weight for weight, _ in weights)
        return [(weight / total, visit) for weight, visit in weights]

    def arm(self, visit: Visit, chance: float = 1.0, rivals: Sequence[tuple[float, Visit]] = ()) -> Arm:
        by_forearm, by_path, length = self._bearings(visit)
        # An elbow may be well to one side of its owner, but a hand comes from before the chest.
        turn = cmath.phase(by_path / by_forearm)
        clarity = min(length / HAND_MM, 1) if abs(turn) < math.tau / 4 else 0.0
        body = cmath.rect(_BODY_MM, cmath.phase(by_forearm) + _PATH_TRUST * clarity * turn)
        spread = clarity * _SPREAD + (1 - clarity) * _FOREARM_SPREAD
        rival = self.arm(rivals[0][1], rivals[0][0], rivals[1:]) if rivals else None
        while rival and cosine(complex(*rival.body), body) > _SAME_BODY:  # another part of the same arm
            chance, rival = chance + rival.chance, rival.rival
        return Arm(visit.id, (round(body.real), round(body.imag)), self._side(visit), spread, chance, rival)

    def _cost(self, visit: Visit, path: Path) -> float:
        """A mover's hand has just come with the card, from the same side, and not just laid another."""
        (first, start), (last, end) = path[0], path[-1]
        gaps = (
            min(
                (max(self._plane.apart(step.tip, place) - CARD_LENGTH / 2, 0) / _GAP_MM) ** 2
                + ((step.time - time) / _GAP_S) ** 2
                for step in visit.between(time - _REST_S, time + _REST_S) or visit.steps[:1]
            )
            for time, place in path
        )
        step = min(visit.steps, key=lambda step: abs(step.time - first))
        astray = (1 - cosine(start - end, step.entry - step.tip)) * min(
            self._plane.apart(start, end) / _GAP_MM * 2, 1
        )
        coming = visit.between(last - _REST_S, last + _GAP_S) or [step]
        travel = max(self._plane.apart(each.tip, coming[-1].tip) for each in coming)
        idle, spent = 1 - min(travel / _FIDGET_MM, 1), _AT_ONCE_S < last - visit.laid_at < _REST_S
        adrift = not any(each.rooted for each in visit.steps)
        return sum(gaps) / len(path) + _UNLIKELY * (astray + idle + spent + adrift)

    def _bearings(self, visit: Visit) -> tuple[complex, complex, float]:
        """Towards the body, by the forearm and by the hand's path, and the length of that path."""
        place, steps = self._plane.place, visit.approach or visit.steps
        forearms = (
            _outwards(place(step.tip), place(step.elbow)) * abs(step.elbow - step.tip) ** 2
            for step in visit.steps[::3] + steps
        )
        tips = [place(step.tip) for step in reversed(steps)]
        start = next((tip for tip in tips if abs(tip - tips[0]) > _APPROACH_MM), tips[-1])
        return sum(forearms) or tips[0] or 1j, _outwards(tips[0], start), abs(start - tips[0])

    def _side(self, visit: Visit) -> Side:
        entry = max(visit.approach or visit.steps, key=lambda step: abs(step.tip - step.entry)).entry
        rows, columns = self._scene.shape
        gaps: dict[Side, float] = {
            "top": entry.imag,
            "bottom": rows - entry.imag,
            "left": entry.real,
            "right": columns - entry.real,
        }
        return min(gaps, key=gaps.__getitem__)

    def _advance(self, label: int, step: LimbPose) -> None:
        apart, is_new = self._plane.apart, label not in self._by_label
        visit = self._by_label.setdefault(label, Visit(0, []))
        visit.steps = [
            *visit.between(step.time - (2 * HISTORY_S if visit.began else _REST_S), step.time),
            step,
        ]
        came_in = is_new and apart(step.tip, step.entry) > _FIDGET_MM / 2
        if not visit.began and (came_in or apart(step.tip, visit.steps[0].tip) > _FIDGET_MM):
            visit.id, visit.began = next(self._ids), True
            self.visits.append(visit)
        if visit.began and len(visit.steps) > 2 and self._is_stop(*visit.steps[-3:]):
            stop = self._stop(visit)
            if stop.end - stop.start > _REST_S and self._is_resting(step):
                visit.over = True
                visit.stops.remove(stop)
                self._by_label[label] = Visit(0, [step])

    def _stop(self, visit: Visit) -> Stop:
        """The hand was slow, or turned back, at the step before the last."""
        before, step = visit.steps[-3:-1]
        if not (visit.stops and visit.stops[-1].end == before.time):
            back = step.elbow - step.tip
            card = back / (abs(back) or 1) * self._plane.card_px(step.tip) / 2 * min(step.holding, 1)
            visit.stops.append(Stop(step.time, step.time, step.tip + card))
        inwards = abs(self._plane.place(visit.steps[0].tip)) - abs(self._plane.place(step.tip))
        if not visit.approach and min(inwards, self._plane.apart(step.tip, step.entry)) > _FIDGET_MM:
            visit.approach = visit.steps[:-1]
        visit.stops[-1].end = step.time
        return visit.stops[-1]

    def _is_stop(self, before: LimbPose, step: LimbPose, after: LimbPose) -> bool:
        turns_back = cosine(step.tip - before.tip, after.tip - step.tip) < -0.5
        return self._is_slow(before, after) or (
            turns_back and abs(step.tip - step.entry) >= abs(after.tip - step.entry)
        )

    def _is_slow(self, before: LimbPose, after: LimbPose) -> bool:
        return self._plane.apart(before.tip, after.tip) < _SLOW_MM_S * (after.time - before.time)

    def _is_resting(self, step: LimbPose) -> bool:
        near_edge = self._plane.apart(step.tip, step.entry) < AT_REST_MM
        return near_edge and abs(self._plane.place(step.tip)) > 2 * CARD_LENGTH


def _weight(cost: float) -> float:
    """Like a normal distribution, but with room for surprises."""
    return (1 + cost / 8) ** -6


def _outwards(start: complex, through: complex) -> complex:
    """The direction from the middle to where a line from one place through another reaches the players."""
    way = (through - start) / (abs(through - start) or 1)
    along = start * way.conjugate()
    end = start + way * max(math.sqrt(max(_BODY_MM**2 - along.imag**2, 0)) - along.real, abs(through - start))
    return end / abs(end) if end else 1j
