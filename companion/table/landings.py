"""A card's landing, and the order of those that landed together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.table.found import Found
from companion.table.pile import Glimpse
from companion.table.shapes import Quad
from companion.table.timing import When


@dataclass(frozen=True, slots=True, eq=False)
class Landing:
    seen: Found
    when: When
    glimpse: Glimpse  # its best picture
    pictured: Quad  # and where it is in that
    way: complex | None = None  # from which it was seen to come
    covered: bool = False  # so that it cannot be read any more


def in_landing_order(landings: Sequence[Landing]) -> list[Landing]:
    """By time, unless the way they lie says otherwise: then the times are in doubt, and say so."""
    ordered = sorted(landings, key=lambda landing: landing.when.time)
    for _ in ordered:
        for n in range(len(ordered) - 1):
            first, second = ordered[n : n + 2]
            if _lies_on(first, second) > _lies_on(second, first):
                slack = max(second.when.slack, second.when.time - first.when.time)
                ordered[n : n + 2] = replace(second, when=replace(first.when, slack=slack)), first
    return ordered


def _lies_on(upper: Landing, lower: Landing) -> int:
    """The weight of evidence: the upper card's indices show, and the lower one's are hidden by it."""
    if lower.covered or upper.covered:
        return lower.covered
    if (
        upper.way
        and lower.way
        and abs(upper.when.time - lower.when.time) > upper.when.slack + lower.when.slack
    ):
        return 0  # both were watched all the way in, which is surer than an outline under fingers
    over, under = upper.seen, lower.seen
    showing = sum(under.quad.holds(mark.centre, 0.85) for mark in over.marks)
    far_corner_hidden = len(under.marks) == 1 and over.quad.holds(
        2 * under.quad.centre - under.marks[0].centre
    )
    return showing + far_corner_hidden + (len(over.marks) > 1 and not under.marks)
