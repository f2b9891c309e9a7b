"""Notice that a back was handled. One looks like another, but none is put down just where one lay."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.frames import Box
from companion.table.handling import when_shifted
from companion.table.layout import Layout, Placed
from companion.table.portraits import Portrait
from companion.table.scene import Scene
from companion.table.shapes import Image, Mask, Quad, box_of, count, cut, mask_of, share
from companion.table.shots import Shot
from companion.table.timing import When

# Distances are in card lengths, and shares are of a card's area.
_STIRRED = 0.08
_NEGLIGIBLE = 0.02
_SETTLED_S = 0.05  # sooner than a patch, whose outline is less exact
_PORTRAITS_S = 0.2
_QUICKEST_HAND_S = 0.25
_AFTER_A_BUMP_S = 0.5
_RING = 0.07, 0.16  # round a card: whatever lies there may reach on to it
_LEAST_MOVE = 0.005  # of any corner
_LEAST_MOVE_BY_A_HAND = 0.022


@dataclass(slots=True, eq=False)
class _Watch:
    portrait: Portrait
    box: Box
    face: Mask  # cut to the box, like the other pictures
    ring: Mask
    stirred: tuple[float, Image] | None = None  # when something came over it, and how it looked until then
    compare_at: float | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Shift:
    card: Placed
    to: Quad
    when: When


class Backs:
    def __init__(self, scene: Scene, layout: Layout) -> None:
        self._scene, self._layout = scene, layout
        self._watches: dict[Placed, _Watch] = {}
        self._warp = scene.steadier.warp
        self._portraits_at = scene.now.time

    def shifts(self, small: Shot) -> Iterator[Shift]:
        """The backs that a hand has left somewhere else, however close. Call it once a frame."""
        scene, time = self._scene, self._scene.now.time
        if scene.steadier.warp is not self._warp:  # a bump is not followed as finely as a back is
            self._warp, self._watches, self._portraits_at = scene.steadier.warp, {}, time + _AFTER_A_BUMP_S
        if time >= self._portraits_at:
            self._portraits_at = time + _PORTRAITS_S
            self._take_portraits(small)
        if count(scene.moving):
            self._note_motion()
        for card, watch in list(self._watches.items()):
            if watch.compare_at is not None and time >= watch.compare_at and self._is_watched(card):
                watch.compare_at = None
                yield from self._compare(card, watch, small)

    def _is_watched(self, card: Placed) -> bool:
        watch = self._watches.get(card)
        return bool(watch and watch.portrait.quad is card.quad and card in self._layout.cards)

    def _take_portraits(self, small: Shot) -> None:
        self._watches = {card: watch for card, watch in self._watches.items() if self._is_watched(card)}
        if wanted := [card for card in self._layout.cards if not card.face_up and card not in self._watches]:
            scene = self._scene
            unclear = scene.now.changed | ~scene.still_for(_SETTLED_S)
            for card in wanted:
                around = mask_of([card.quad.grown(_RING[1])], unclear) & scene.in_view
                if count(around) > card.quad.area and share(unclear, around) < _NEGLIGIBLE:
                    self._watch(card, small)
                    card.read_at = scene.now.time

    def _watch(self, card: Placed, small: Shot) -> None:
        picture = self._scene.now.picture
        face, inner, outer = (mask_of([card.quad.grown(margin)], picture) for margin in (0.0, *_RING))
        box = box_of(outer)
        face, ring = (cut(whole, box).copy() for whole in (face, outer & ~inner))
        self._watches[card] = _Watch(Portrait.of(card.quad, small), box, face, ring)

    def _note_motion(self) -> None:
        scene = self._scene
        for watch in self._watches.values():
            if moving := count(cut(scene.moving, watch.box)):
                if not watch.stirred and self._changed(watch, watch.face) > _STIRRED:
                    watch.stirred = scene.now.time, cut(scene.table, watch.box).copy()
                restless = watch.compare_at is None or moving > _NEGLIGIBLE * watch.face.size
                if watch.stirred and restless:
                    watch.compare_at = scene.now.time + _SETTLED_S

    def _changed(self, watch: _Watch, part: Mask) -> float:
        return share(cut(self._scene.now.changed, watch.box), part)

    def _compare(self, card: Placed, watch: _Watch, small: Shot) -> Iterator[Shift]:
        quad, alone = watch.portrait.find(small), self._changed(watch, watch.ring) < 2 * _NEGLIGIBLE
        if quad is None:
            if alone and self._changed(watch, watch.face) < _NEGLIGIBLE:
                del self._watches[card]  # nothing is on it, so the portrait is out of date
        elif _has_moved(quad, card.quad, alone=alone):
            assert watch.stirred
            if self._scene.now.time - watch.stirred[0] < _QUICKEST_HAND_S:
                del self._watches[card]  # the camera shook
            else:
                yield Shift(card, quad, when_shifted(self._scene, watch.box, watch.face, *watch.stirred))
        elif alone:
            watch.stirred = watch.compare_at = None


def _has_moved(now: Quad, was: Quad, *, alone: bool) -> bool:
    """A fingertip or its shadow at the card's edge can feign a turn, and a slight shift."""
    if not alone:
        return now.away_from(was) > _LEAST_MOVE_BY_A_HAND
    return any(abs(a - b) > _LEAST_MOVE * was.length for a, b in zip(now.corners, was.corners, strict=True))
