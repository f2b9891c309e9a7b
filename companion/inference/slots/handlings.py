"""Backs that leave their slots and are replaced: a trade of hands, a swap, or a look."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from companion.inference import costs
from companion.inference.clues import Clue, Way
from companion.inference.faces import (
    AT_ONCE_S,
    ONE_MOVEMENT_S,
    ClueFinder,
    SeatCosts,
    between,
    cheapest_first,
    same_visit,
)
from companion.inference.slots.layout import Spot
from companion.inference.slots.places import CARRYING_S, Places, Reach, Touch
from companion.observations import CARD_WIDTH
from companion.rules.events import PENALTY_SLOT, UNSEEN_SLOT, Target
from companion.rules.game import Transfer

FEINT = 0.65  # of the way from the pile to a slot: a card that comes nearer was nearly snapped
GLANCE_S = 0.5  # the least that a look takes

_LOOK, _SWAP = Transfer("their-slot", "their-slot"), Transfer("their-slot", "their-slot", cards=2)
_TRADE = Transfer("slot", "their-slot", cards=None), Transfer("their-slot", "slot", cards=None)


class Handlings:
    def __init__(self, finder: ClueFinder, places: Places) -> None:
        self._finder, self._places = finder, places

    def among(self, touches: list[Touch]) -> Iterator[Clue]:
        spent: set[Touch] = set()
        swaps: dict[frozenset[Target], int] = {}  # the clue that may have swapped each two slots
        for touch in touches:
            left = [each for each in touches if each not in spent]
            if touch in spent or not (during := _meanwhile(touch, left)):
                continue
            if self._finder.waits(touch.refilled, ONE_MOVEMENT_S):
                return
            if clue := self._trade(touch, during):
                spent.update(during)
                yield clue
                continue
            spent.update(each for each in during if _by_one_player(each, touch))
            if clue := self._swap_or_look(touch, [each for each in during if each.spot is not touch.spot]):
                yield _as_put_back(clue, swaps)

    def _trade(self, touch: Touch, during: list[Touch]) -> Clue | None:
        """A hand whose cards all leave at once."""
        owner, lifted = touch.spot.seat, [each for each in during if each.lifted]
        together = sum(abs(each.time - touch.time) < AT_ONCE_S and each.spot.seat == owner for each in lifted)
        slots = sum(
            spot.seat == owner and spot.name != PENALTY_SLOT and spot.bare_since >= touch.time
            for spot in self._places.spots
        )
        owners = {each.spot.seat for each in lifted} | {owner}
        whole = (
            together > 2 or together >= max(slots, 2) or (slots == 1 and len(lifted) > 2 and len(owners) > 1)
        )
        if not whole or not (verb := self._finder.verbs.get(_TRADE)):
            return None
        signs = {each.spot.seat: costs.HINT for each in during} | dict.fromkeys(owners, 0.0)
        ways = [
            Way(
                sum(signs.get(seat, costs.MISSED_LIFT) for seat in two), verb, two[0], None, (Target(two[1]),)
            )
            for two in permutations(self._finder.seated, 2)
            if owner in two
        ]
        return Clue(touch.key, touch.time, cheapest_first(ways), costs.FIDGET, slack=ONE_MOVEMENT_S)

    def _swap_or_look(self, touch: Touch, meanwhile: list[Touch]) -> Clue | None:
        """To rearrange one's own slots is neither."""
        seats, reaches = self._finder.seats(touch.arm), self._reaches_with(touch)
        own = seats[touch.spot.seat or 0] < costs.FIDGET
        others = [each for each in meanwhile if _by_one_player(each, touch)]
        second = self._second_slot(touch, others, reaches)
        apart = second is not None and second.seat != touch.spot.seat
        nothing = self._cost_of_nothing(touch, reaches, own=own)
        moves: list[tuple[float, Transfer, tuple[Target, ...]]] = []
        if second and (apart or (others and not own)):
            moves.append((0.0, _SWAP, (_target(touch.spot), _target(second))))
            nothing = costs.PHANTOM_LIFT if others and apart else max(nothing, costs.FIDGET)
        rearranged = any(each.lifted for each in others)
        if not (rearranged or (own and self._was_a_feint(touch, reaches)) or _was_brief(touch)):
            # Then the other slot was only knocked, or only stopped at.
            unexplained = costs.FIDGET * len(moves) if others else costs.HINT * apart
            moves.append((unexplained, _LOOK, (_target(touch.spot),)))
        # An arm that crosses the table is often lost on the way, and seems to be two.
        if not apart and (far := next((each for each in meanwhile if _is_within(each, touch)), None)):
            moves.append((costs.HINT, _SWAP, (_target(touch.spot), _target(far.spot))))
        elif not (apart or others or own):  # half of a swap, most likely for a card of their own
            mover = min(seats, key=seats.__getitem__)
            moves.append((costs.MISSED_EXCHANGE, _SWAP, (_target(touch.spot), Target(mover, UNSEEN_SLOT))))
        ways = [
            Way(cost + by_whom, verb, seat, None, targets)
            for cost, transfer, targets in moves
            if (verb := self._finder.verbs.get((transfer,)))
            for seat, by_whom in _movers(seats, targets).items()
        ]
        clue = Clue(touch.key, touch.time, cheapest_first(ways), nothing, slack=AT_ONCE_S, vague=True)
        return clue if ways else None

    def _second_slot(self, touch: Touch, others: list[Touch], reaches: list[Reach]) -> Spot | None:
        """One whose card moved, or else where the arm stayed longest. Another hand's comes first."""
        stops = [reach for reach in reaches if reach.pause.seconds > AT_ONCE_S or reach.pause.took]
        stops.sort(key=lambda reach: -reach.pause.seconds)
        spots: list[Spot | None] = [each.spot for each in others]
        spots = spots or [reach.slot for reach in stops]
        elsewhere = (spot for spot in spots if spot and spot.seat is not None and spot is not touch.spot)
        return min(elsewhere, key=lambda spot: spot.seat == touch.spot.seat, default=None)

    def _cost_of_nothing(self, touch: Touch, reaches: list[Reach], *, own: bool) -> float:
        stops = [r.pause for r in reaches if math.dist(r.pause.place, touch.spot.place) < CARD_WIDTH]
        looked = any(s.seconds > GLANCE_S or s.time - stops[0].time > GLANCE_S for s in stops)
        if own:
            return costs.FIDGET if touch.lifted or looked else costs.HINT
        return costs.PHANTOM_LIFT if touch.lifted else costs.IDLE_SHIFT if looked else costs.FIDGET

    def _was_a_feint(self, touch: Touch, reaches: list[Reach]) -> bool:
        pile = self._places.pile or self._places.middle
        near = FEINT * math.dist(touch.spot.place, pile)
        return any(math.dist(reach.pause.place, pile) < near for reach in reaches)

    def _reaches_with(self, touch: Touch) -> list[Reach]:
        """While its card was away. A shift is seen only when all that is over."""
        start = touch.time + AT_ONCE_S / 2 if touch.lifted else touch.time - CARRYING_S
        reaches = between(self._places.reaches, start, touch.refilled - AT_ONCE_S)
        return [reach for reach in reaches if same_visit(reach.pause.arm, touch.arm)]


def _meanwhile(touch: Touch, touches: list[Touch]) -> list[Touch]:
    """With the touch itself, unless its card never came back, or it is part of something seen better."""
    if not touch.came_back:
        return []
    if touch.lifted:
        near = between(touches, touch.time - AT_ONCE_S, touch.refilled + ONE_MOVEMENT_S)
        shifts = [each for each in near if not each.lifted and same_visit(each.arm, touch.arm)]
        return [each for each in near if each.time <= touch.refilled or each in shifts]
    near = between(touches, touch.time - CARRYING_S, touch.time + CARRYING_S)
    under_the_hand = [each for each in near if same_visit(each.arm, touch.arm)]
    return [] if any(each.lifted and each.came_back for each in under_the_hand) else under_the_hand


def _movers(by_arm: SeatCosts, targets: tuple[Target, ...]) -> SeatCosts:
    """A long reach is often lost on the way, and then seems to be the owner's. The reverse is rare."""
    owners = {target.seat for target in targets if by_arm[target.seat] < costs.FIDGET}
    most = costs.ANOTHERS_SLOT if owners else costs.WRONG_ARM
    return {seat: min(cost, costs.HINT if seat in owners else most) for seat, cost in by_arm.items()}


def _as_put_back(clue: Clue, swaps: dict[frozenset[Target], int]) -> Clue:
    """The same two slots are seldom swapped twice, unless the first swap was a foul."""
    slots = next((frozenset(way.targets) for way in clue.ways if len(way.targets) > 1), None)
    first = swaps.setdefault(slots, clue.key) if slots else clue.key
    return clue if first == clue.key else replace(clue, nothing=costs.FIDGET, reverses=frozenset([first]))


def _is_within(inner: Touch, outer: Touch) -> bool:
    """Whether a card of another hand was changed, too quickly for a look, while this one was away."""
    away = outer.lifted and outer.time + AT_ONCE_S < inner.time and inner.refilled < outer.refilled
    return away and inner.spot.seat != outer.spot.seat and inner.refilled - inner.time < ONE_MOVEMENT_S


def _by_one_player(one: Touch, other: Touch) -> bool:
    return one is other or same_visit(one.arm, other.arm) or (not one.arm and not one.lifted)


def _was_brief(touch: Touch) -> bool:
    return touch.lifted and touch.refilled - touch.time < GLANCE_S


def _target(spot: Spot) -> Target:
    assert spot.seat is not None
    return Target(spot.seat, spot.name)
