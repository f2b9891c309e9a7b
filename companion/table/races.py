"""Cards that land on one pile before the hands have left: which lies on top, and which lies unseen below."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2

from companion.frames import Box, Frame
from companion.table.layout import Layout
from companion.table.scene import Moment, Scene
from companion.table.shapes import Quad, box_of, count, cut, differs, mask_of, share
from companion.table.shots import Shot
from companion.table.sight import Found, Sight, same_pose
from companion.table.timing import When, when
from companion.table.visits import Visit

_RACE_S = 1.2
_AT_REST = 0.15  # card lengths from where it was last seen
_KEPT_S = 2.0
_MOST_SHOTS = 48
_CARD_PX = 220  # no finer than this is kept
_AROUND = 0.6  # card lengths round the pile's top card
_STIRRED = 0.02  # of the picture of the pile
_MOST_READS = 4
_SLIVER = 0.04  # of a card
_REPLAY_SHOTS = 6
_REPLAY_S = 0.15


@dataclass(frozen=True, slots=True, eq=False)
class Glimpse:
    moment: Moment
    shot: Shot


@dataclass(frozen=True, slots=True, eq=False)
class Landing:
    seen: Found
    when: When
    glimpse: Glimpse  # in which it was read


class Pile:
    """Recent pictures of the place where the last face-up card landed, taken while something moves there."""

    def __init__(self) -> None:
        self._box: Box | None = None
        self._largest_scale = 1.0
        self._last: tuple[Landing, Visit | None] | None = None
        self._glimpses: deque[Glimpse] = deque(maxlen=_MOST_SHOTS)

    def watch(self, quad: Quad, scene: Scene) -> None:
        self._box = box_of(mask_of([quad], scene.table), _AROUND * quad.length)
        self._largest_scale = _CARD_PX / quad.length

    def see(self, scene: Scene, frame: Frame) -> None:
        while self._glimpses and self._glimpses[0].moment.time < scene.now.time - _KEPT_S:
            self._glimpses.popleft()
        if self._box and count(moving := cut(scene.moving, self._box)) > _STIRRED * moving.size:
            shot = Shot.full(frame, scene.steadier.warp).cropped(self._box)
            self._glimpses.append(Glimpse(scene.now, shot.kept(self._largest_scale)))

    def between(self, start: float, end: float) -> list[Glimpse]:
        return [glimpse for glimpse in self._glimpses if start <= glimpse.moment.time <= end]

    def replay(self, landing: Landing, by: Visit | None) -> list[Shot]:
        """Pictures of this landing and the one before, if another arm made that one just now."""
        last, self._last = self._last, (landing, by)
        if not last or last[1] is by or landing.seen.quad.overlap(last[0].seen.quad) == 0:
            return []
        start, end = last[0].when.time, landing.when.time
        glimpses = self.between(start - _REPLAY_S / 2, end + _REPLAY_S) if end - start < _RACE_S else []
        return [glimpse.shot for glimpse in _spread(glimpses, _REPLAY_SHOTS)]


def with_covered_card(
    scene: Scene, sight: Sight, layout: Layout, glimpses: Sequence[Glimpse], landings: list[Landing]
) -> list[Landing]:
    """Add a card that these pictures show and the top one has since covered, or see one of those better."""
    *lower, top = landings
    known = {card.name for card in layout.cards} | {top.seen.name}
    for glimpse in _spread(_stillest(glimpses, top.seen.quad), _MOST_READS):
        for seen in sight.cards([], sight.marks(glimpse.shot)):
            twin = next((landing for landing in lower if landing.seen.name == seen.name), None)
            if seen.name in known or seen.quad.overlap(top.seen.quad) < 0.2:
                continue
            if twin and twin.glimpse is top.glimpse and seen.quad.away_from(twin.seen.quad) < _AT_REST:
                seen = replace(seen, marks=twin.seen.marks) if twin.seen.marks[0].reading.sure else seen
            elif twin or not _stayed(scene, seen, glimpse.moment, [one.seen.quad for one in landings]):
                continue
            timing = when(scene, mask_of([seen.quad], scene.table), glimpse.moment)
            unread = [one for one in lower if one.seen.name is None and same_pose(one.seen.quad, seen.quad)]
            return [Landing(seen, timing, glimpse), *(one for one in landings if one not in (twin, *unread))]
    return landings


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
    if lower.glimpse.moment.time < upper.glimpse.moment.time:
        return 4
    if upper.glimpse.moment.time < lower.glimpse.moment.time:
        return 0
    over, under = upper.seen, lower.seen
    showing = sum(under.quad.holds(mark.centre, 0.85) for mark in over.marks)
    far_corner_hidden = len(under.marks) == 1 and over.quad.holds(
        2 * under.quad.centre - under.marks[0].centre
    )
    return showing + far_corner_hidden


def _stayed(scene: Scene, seen: Found, then: Moment, tops: Sequence[Quad]) -> bool:
    """A card that was held over the pile and withdrawn leaves no edge showing."""
    quad = seen.quad
    face = mask_of([quad.grown(0.03)], scene.table)
    telling = face & differs(then.picture, scene.table, 2 * scene.threshold)
    if count(telling) < 0.1 * quad.area:
        return False
    sliver = telling & ~mask_of([top.grown(0.04) for top in tops], face)
    if count(sliver) < _SLIVER * quad.area:
        return seen.is_credible
    return (
        share(scene.now.changed & ~differs(then.picture, scene.now.picture, 2 * scene.threshold), sliver)
        > 0.3
    )


def _stillest(glimpses: Sequence[Glimpse], quad: Quad) -> list[Glimpse]:
    """The half in which the pile moved least, since a card is sharp once it has stopped."""
    if len(glimpses) <= _MOST_READS:
        return list(glimpses)
    box = box_of(mask_of([quad], glimpses[0].moment.picture))
    pictures = [cut(glimpse.moment.picture, box) for glimpse in glimpses]
    stir = [cv2.norm(a, b, cv2.NORM_L1) for a, b in zip(pictures, [pictures[1], *pictures], strict=False)]
    calmest = sorted(range(len(glimpses)), key=stir.__getitem__)[: max(_MOST_READS, len(glimpses) // 2)]
    return [glimpses[n] for n in sorted(calmest)]


def _spread(glimpses: Sequence[Glimpse], most: int) -> list[Glimpse]:
    if len(glimpses) <= most:
        return list(glimpses)
    return [glimpses[round(n * (len(glimpses) - 1) / (most - 1))] for n in range(most)]
