"""Time the landing of a card that was followed in to the pile, to about a frame."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2

from companion.table.found import Found, Mark
from companion.table.pile import Glimpse, Pile
from companion.table.scene import Scene
from companion.table.shapes import Image, Quad
from companion.table.shots import Shot
from companion.table.timing import When

AT_REST = 0.12  # card lengths
LUNGE_S = 0.15
_INDEX_PX = (14, 24)
_SAME_INDEX = 0.8  # correlation


class Sighted(NamedTuple):
    glimpse: Glimpse
    seen: Found


class Stopwatch:
    """A path lists where one card was sighted, latest first."""

    def __init__(self, scene: Scene, pile: Pile) -> None:
        self._scene, self._pile = scene, pile

    def timed(self, seen: Found, glimpse: Glimpse, rough: When, path: Sequence[Sighted]) -> When:
        """Hands can hide most of a card long after it has landed, but one index is enough to time it."""
        stayed = [n + 1 for n, pair in enumerate(pairwise(path)) if _stayed(*pair, seen.quad)]
        settled = stayed + [n for n, step in enumerate(path) if step.seen.quad.away_from(seen.quad) < AT_REST]
        coming = path[max(settled, default=-1) + 1 :]
        start = coming[0].glimpse.time + 1e-3 if coming else rough.since
        found = [self._first_sight(mark, glimpse, start, rough.since) for mark in seen.marks]
        at_rest = min((time for time in found if time is not None), default=math.inf)
        if at_rest > rough.time + rough.slack + LUNGE_S / 2:
            at_rest = rough.time + rough.slack
        at_rest = min([at_rest, *(path[n].glimpse.time for n in stayed)])
        return self.between(coming, seen.quad, at_rest, rough.since)

    def _first_sight(self, mark: Mark, glimpse: Glimpse, start: float, since: float) -> float | None:
        """When this index was first just here. The card beneath may have much the same one in that place."""
        index, before = _index(glimpse.shot, mark), self._pile.between(since - LUNGE_S, since)[:1]
        needed = max([_SAME_INDEX, *((1 + _likeness(_index(one.shot, mark), index)) / 2 for one in before)])
        earlier = self._pile.between(start, glimpse.time)
        return next((one.time for one in earlier if _likeness(_index(one.shot, mark), index) >= needed), None)

    def between(self, coming: Sequence[Sighted], rest: Quad, at_rest: float, since: float) -> When:
        """When a card landed that was last seen on its way in these steps, and lay still by `at_rest`."""
        times = [moment.time for moment in self._scene.history]
        earliest = max((time for time in times if time < at_rest - 1e-3), default=at_rest)
        if coming:
            earliest, at_rest = coming[0].glimpse.time, max(at_rest, coming[0].glimpse.time)
            latest = earliest + LUNGE_S
            if len(coming) > 1:
                left, before = (step.seen.quad.away_from(rest) for step in coming[:2])
                if before > left:  # it may be slowing to a stop, which would take twice as long
                    latest = min(
                        latest, earliest + 2 * left * (earliest - coming[1].glimpse.time) / (before - left)
                    )
            at_rest = min(at_rest, min((time for time in times if time >= latest - 1e-3), default=at_rest))
        return When(min(since, earliest), (earliest + at_rest) / 2, (at_rest - earliest) / 2)


def _stayed(later: Sighted, earlier: Sighted, rest: Quad) -> bool:
    """From the side, one index misplaces its card a little, but it does so alike each time."""
    quad = earlier.seen.quad
    return quad.away_from(later.seen.quad) < AT_REST / 3 and quad.away_from(rest) < 2.5 * AT_REST


def _index(shot: Shot, mark: Mark) -> Image:
    patch = shot.squared(
        Quad(mark.centre, mark.up * mark.length * 0.6, mark.up * mark.length * 0.35j), _INDEX_PX
    )
    return cv2.blur(patch[..., 1], (3, 3))


def _likeness(one: Image, other: Image) -> float:
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])
