"""Whose arm did it: the one whose hand, or whose throw, was at that place at that time."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from companion.table.shapes import Quad, alignment
from companion.table.timing import When
from companion.table.visits import Step, Visit

# Costs are in card lengths.
_WITHIN_REACH = 1.3
_ON_THE_CARD = 0.5  # any nearer is no better
_CLEAR_LEAD = 0.4
_PER_SECOND = 2.0
_WRONG_WAY = 1.5
_BUSY = 0.7
_EARLY_S = 0.15


@dataclass(frozen=True, slots=True)
class Blame:
    visit: Visit
    sure: bool
    arrived: float


def blame(
    visits: Iterable[Visit],
    quad: Quad,
    when: When,
    *,
    came_from: Callable[[], complex | None] = lambda: None,
    busy: Collection[Visit] = (),
) -> Blame | None:
    """`came_from` is costly, and asked only to choose between arms. `busy` ones laid another card."""
    costs = {visit: cost for visit in visits if (cost := _cost(visit, quad, when)) is not None}
    if not costs:
        return None
    way = came_from() if len(costs) > 1 else None
    for visit in costs:
        costs[visit] += _BUSY * (visit in busy)
        if way:
            costs[visit] += _WRONG_WAY * min(1.0, 1 - alignment(way, visit.entry - quad.centre))
    best, *others = sorted(costs, key=costs.__getitem__)
    rivals = [visit for visit in others if abs(visit.entry - best.entry) > 1.5 * quad.length]
    sure = all(costs[rival] - costs[best] >= _CLEAR_LEAD for rival in rivals)
    times = [time for time, away in approaches(best, quad, when) if away < _WITHIN_REACH]
    return Blame(best, sure, min(times))


def approaches(visit: Visit, quad: Quad, when: When) -> list[tuple[float, float]]:
    """How near it was, at each time while this place was changing."""
    start, end = when.since - _EARLY_S, when.time + when.slack + _EARLY_S
    return [
        (step.time, _distance(quad.centre, last.tip, step.tip) / quad.length)
        for steps in (list(visit.steps), list(visit.flight))
        for last, step in _legs(steps)
        if start <= step.time <= end
    ]


def _cost(visit: Visit, quad: Quad, when: When) -> float | None:
    return min(
        (
            max(away, _ON_THE_CARD) + _PER_SECOND * abs(time - when.time)
            for time, away in approaches(visit, quad, when)
            if away < _WITHIN_REACH
        ),
        default=None,
    )


def _legs(steps: Sequence[Step]) -> Iterable[tuple[Step, Step]]:
    return pairwise([*steps[:1], *steps])


def _distance(place: complex, start: complex, end: complex) -> float:
    along = ((place - start) / (end - start)).real if end != start else 0.0
    return abs(start + (end - start) * min(1.0, max(0.0, along)) - place)
