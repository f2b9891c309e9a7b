"""Sort the touches at the slots into bouts of handling, and each bout into looks and exchanges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from companion.readers.slots.layout import APART, Spot, lengths_between
from companion.readers.slots.touches import Deed, Touch

SAME_VISIT_SECONDS = 1.8  # between two touches by one arm
SAME_SLOT_SECONDS = 0.3  # between two at one slot, as an arm can be lost and found again
BARE_SECONDS = 0.35  # a slot that is bare for less had its card exchanged in one movement
TIMING_SECONDS = 0.25  # how far out a touch's time may be
GRASP_SECONDS = 0.25  # a shorter stop says little
LOOK_SECONDS = 0.9  # to pick a card up, look at it and put it down


@dataclass(frozen=True)
class Handled:
    """One card that was looked at, or two that changed places."""

    spots: tuple[Spot, ...]
    start: float
    end: float
    clear: bool  # enough was seen to ask about it, though no power allows it


def bouts_of(touches: Sequence[Touch]) -> list[list[Touch]]:
    bouts: list[list[Touch]] = []
    for touch in touches:
        joined = [bout for bout in bouts if any(_belong_together(touch, other) for other in bout)]
        bouts = [bout for bout in bouts if bout not in joined]
        bouts.append(sorted([touch, *(other for bout in joined for other in bout)], key=lambda t: t.time))
    return sorted(bouts, key=lambda bout: bout[0].time)


def _belong_together(one: Touch, other: Touch) -> bool:
    gap = one.seconds_from(other)
    if one.by(other.arm):
        return gap < SAME_VISIT_SECONDS
    if _is_put_back(one, other):
        return True
    if gap > SAME_SLOT_SECONDS:
        return False
    same_player = one.seats[0] == other.seats[0] and bool(one.arm and other.arm)
    unsure = not (one.arm and one.arm.sure and other.arm and other.arm.sure)
    if one.spot is other.spot:
        return same_player or unsure
    return same_player and Deed.FINGERED not in (one.deed, other.deed)


def _is_put_back(one: Touch, other: Touch) -> bool:
    """A card that is only drawn towards its owner seems to shift, and to shift again when it goes back."""
    twice = one is not other and one.spot is other.spot and one.deed is other.deed is Deed.CHANGED
    return twice and one.seconds_from(other) < SAME_VISIT_SECONDS


def handled_in(bout: Sequence[Touch], seat: int, *, may_swap: bool, looks: int) -> Iterator[Handled]:
    """The powers that the player has only break ties."""
    changes = [touch for touch in bout if touch.deed is not Deed.FINGERED]
    stops = [touch for touch in bout if touch.deed is Deed.FINGERED]
    if not may_swap:
        changes = [t for t in changes if not (_is_jostled(t, changes) and (looks or t.owner != seat))]
    if stops and not changes:
        yield from _from_stops(stops, may_swap)
    while changes:
        first = changes.pop(0)
        second = _exchanged_with(first, changes, stops, may_swap)
        if second and not may_swap and looks > 1 and _is_bare(first) and _is_bare(second):
            second = None  # one in each hand
        if second:
            changes.remove(second)
            clear = _is_bare(first) or _is_bare(second) or _went_and_came_back(first, second, stops)
            yield _handled(first, second, clear=clear)
        elif stop := _stopped_meanwhile(first, stops, may_swap):
            yield _handled(first, stop, clear=_is_bare(first))
        elif may_swap and not looks and _is_bare(first):
            yield _handled(first, first, clear=False)  # with a card so near that the hand seemed not to move
        else:
            near = [s for s in stops if _is_near(s, first) and s.seconds_from(first) < SAME_VISIT_SECONDS]
            back = [change for change in changes if _is_put_back(first, change)][:1]
            look, second = _handled(first, *near, *back, clear=True, spots=1), next(iter(back), None)
            if _is_bare(first) or look.end - look.start > LOOK_SECONDS:
                yield look
            elif (looks and first.arm) or len(near) > 1 or look.end - look.start > 2 * GRASP_SECONDS:
                yield replace(look, clear=False)
        done = max(first.last, second.last if second else 0.0) + TIMING_SECONDS
        changes = [c for c in changes if c.time > done or c.spot not in (first.spot, second and second.spot)]


def _is_bare(touch: Touch) -> bool:
    return touch.deed is Deed.LIFTED and touch.seconds > BARE_SECONDS


def _is_jostled(touch: Touch, changes: Sequence[Touch]) -> bool:
    """A card that is picked up or put down knocks the next one in the same hand."""
    return touch.deed is Deed.CHANGED and any(
        _is_bare(other) and other.owner == touch.owner and other.seconds_from(touch) < LOOK_SECONDS
        for other in changes
    )


def _exchanged_with(
    first: Touch, changes: Sequence[Touch], stops: Sequence[Touch], may_swap: bool
) -> Touch | None:
    """While one slot is bare the other changes. If neither was seen bare, one soon follows the other."""
    for other in changes:
        went_there = any(stop.spot is other.spot and stop.seconds_from(first) < 0 for stop in stops)
        loosely = may_swap or not (_is_bare(first) or _is_bare(other)) or (went_there and not _is_bare(other))
        if other.spot is not first.spot and other.seconds_from(first) < (
            SAME_VISIT_SECONDS if loosely else TIMING_SECONDS
        ):
            return other
    return None


def _stopped_meanwhile(change: Touch, stops: Sequence[Touch], may_swap: bool) -> Touch | None:
    """A quick exchange may show only as a stop at the other slot, which a look can seem to be too."""
    within = -TIMING_SECONDS / 2 if _is_bare(change) else SAME_VISIT_SECONDS
    elsewhere = [
        stop
        for stop in stops
        if stop.spot is not change.spot and stop.seconds_from(change) < within
        if may_swap
        or (not _is_near(stop, change) and stop.owner != change.owner and stop.seconds > GRASP_SECONDS)
    ]
    return max(
        elsewhere, key=lambda stop: (not _is_near(stop, change), stop.took, stop.seconds), default=None
    )


def _went_and_came_back(first: Touch, second: Touch, stops: Sequence[Touch]) -> bool:
    """The hand had been at the second slot before it changed the first."""
    return any(stop.spot is second.spot and stop.last < first.time for stop in stops)


def _from_stops(stops: Sequence[Touch], may_swap: bool) -> Iterator[Handled]:
    """Where backs are too plain to show any change, the hand's path is all that there is."""
    longest = max(stops, key=lambda stop: stop.seconds)
    near = [stop for stop in stops if _is_near(stop, longest)]
    others = [stop for stop in stops if stop.spot is not longest.spot and (may_swap or stop not in near)]
    path = [one for one, other in pairwise(stops) if not _is_near(one, other)]
    if others and (may_swap or len(path) > 1):
        other = max(others, key=lambda stop: (stop not in near, stop.seconds))
        if longest.seconds > GRASP_SECONDS:
            yield _handled(other, longest, clear=len(path) > 1 and any(stop.took for stop in stops))
    else:
        look, took = _handled(longest, *near, clear=False, spots=1), any(stop.took for stop in near)
        lingered = len(near) > 1 and look.end - look.start > LOOK_SECONDS
        if lingered or took:
            yield replace(look, clear=lingered and took)


def _is_near(one: Touch, other: Touch) -> bool:
    assert one.spot and other.spot
    return lengths_between(one.spot.pose, other.spot.pose.centre) < APART


def _handled(*touches: Touch, clear: bool, spots: int = 2) -> Handled:
    return Handled(
        tuple(touch.spot for touch in touches[:spots] if touch.spot),
        min(touch.time for touch in touches),
        max(touch.last for touch in touches),
        clear,
    )
