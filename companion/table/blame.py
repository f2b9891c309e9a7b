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
_SEEN_WAY = 6.0
_TRACED_WAY = 1.0
_BUSY = 1.2
_ONE_ARM = 1.5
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
    way: complex | None = None,
    trace: Callable[[], complex | None] = lambda: None,
    busy: Collection[complex] = (),
    back: bool = False,
) -> Blame | None:
    """`way` is that from which the card was seen to come, and outweighs the rest.

    `trace` guesses it, at some cost, and `busy` holds the entries of arms that laid another card.
    """
    costs = {visit: cost for visit in visits if (cost := _cost(visit, quad, when)) is not None}
    if not costs:
        return None
    weight = _SEEN_WAY if way else _TRACED_WAY
    way = way or (trace() if len(costs) > 1 else None)
    for visit in costs:
        costs[visit] += _BUSY * any(not are_two_arms(visit.entry, entry, quad) for entry in busy)
        costs[visit] += _BUSY * (back and _may_be_the_card(visit, quad))
        if way:
            costs[visit] += weight * min(1.0, 1 - alignment(way, visit.entry - quad.centre))
    best, *others = sorted(costs, key=costs.__getitem__)
    rivals = [visit for visit in others if are_two_arms(visit.entry, best.entry, quad)]
    sure = all(costs[rival] - costs[best] >= _CLEAR_LEAD for rival in rivals)
    sure &= not (back and _may_be_the_card(best, quad))
    return Blame(
        best, sure, min(time for time, away in _approaches(best, quad, when) if away < _WITHIN_REACH)
    )


def was_near(visit: Visit, quad: Quad, when: When) -> bool:
    return _cost(visit, quad, when) is not None


def are_two_arms(entry: complex, other: complex, quad: Quad) -> bool:
    """One arm can be lost for a moment and found again, at much the same place."""
    return abs(entry - other) > _ONE_ARM * quad.length


def _may_be_the_card(visit: Visit, quad: Quad) -> bool:
    """A back that is dealt across the picture's edge looks like a hand that reaches in there."""
    return quad.holds(visit.steps[-1].entry) and quad.holds(visit.entry, 2.0)


def _approaches(visit: Visit, quad: Quad, when: When) -> list[tuple[float, float]]:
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
            for time, away in _approaches(visit, quad, when)
            if away < _WITHIN_REACH
        ),
        default=None,
    )


def _legs(steps: Sequence[Step]) -> Iterable[tuple[Step, Step]]:
    return pairwise([*steps[:1], *steps])


def _distance(place: complex, start: complex, end: complex) -> float:
    along = ((place - start) / (end - start)).real if end != start else 0.0
    return abs(start + (end - start) * min(1.0, max(0.0, along)) - place)
