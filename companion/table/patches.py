"""Choose which changes are worth a look. Stillness is local: a hand elsewhere holds nothing up."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from companion.table.light import shadowed
from companion.table.scene import Scene
from companion.table.shapes import (
    Contour,
    Mask,
    box_of,
    contours,
    count,
    cut,
    despeckled,
    filled,
    narrowed,
    share,
    widened,
)

PATIENCE_S = 1.0  # after this long, what cannot be explained is taken as it is
_SETTLED_S = 0.06  # for a change that no arm touches
_SETTLED_BY_AN_ARM_S = 0.25
# Sizes are in card lengths, and areas in their squares.
_GAP = 0.1  # a card on a card changes only in spots, and those this close are one change
_SPECK = 0.03
_PART_OF_A_CARD = 0.2
_BY_THE_EDGE = 1.6
_MOSTLY_FREE = 0.3  # the most of its outline that a settled patch may share with what still moves


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    area: Mask
    free: bool  # of every arm
    overdue: bool


class Patches:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._unseen = np.full_like(scene.moving, 255)
        self._unjudged = self._unseen.copy()

    def due(self, card_px: float, *, last_chance: bool = False) -> Iterator[Patch]:
        """Each patch comes up once when it settles, and once more if it is still there when overdue."""
        scene = self._scene
        if cv2.hasNonZero(scene.moving):
            stirred = widened(scene.moving, 2 * _GAP * card_px)
            self._unseen |= stirred
            self._unjudged |= stirred
        patience = _SETTLED_S if last_chance else PATIENCE_S
        fresh: Mask = scene.now.changed & self._unseen & scene.still_for(_SETTLED_S)
        stale: Mask = scene.now.changed & self._unjudged & scene.still_for(patience)
        if count(fresh | stale) < _SPECK * card_px**2:
            return
        for contour in contours(widened(scene.now.changed, _GAP * card_px)):
            if cv2.contourArea(contour) >= _SPECK * card_px**2:
                for patch in self._within(filled([contour], fresh), fresh, stale, card_px):
                    self._unseen &= ~patch.area
                    if patch.overdue:
                        self._unjudged &= ~patch.area
                    yield patch

    def _within(self, body: Mask, fresh: Mask, stale: Mask, card_px: float) -> Iterator[Patch]:
        scene = self._scene
        changed = body & scene.now.changed
        if count(changed & (fresh | stale)) < _SPECK * card_px**2:
            return
        if not cv2.hasNonZero(changed & scene.rim) and share(scene.still_for(_SETTLED_S), changed) > 0.97:
            overdue = share(stale, changed) > 0.9
            if overdue or count(fresh & body) >= _SPECK * card_px**2:
                yield Patch(body, True, overdue)
            return
        settled = changed & scene.still_for(_SETTLED_BY_AN_ARM_S)
        for candidates, overdue in ((stale & body, True), (fresh & settled, False)):
            if count(candidates) < _PART_OF_A_CARD * card_px**2:
                continue
            for contour in contours(widened(candidates & (self._unseen | stale), _GAP * card_px)):
                area = filled([contour], body)
                large = count(area & candidates) >= _PART_OF_A_CARD * card_px**2
                if large and self._stands_alone(contour, changed & ~settled, card_px, overdue):
                    yield Patch(area, False, overdue)

    def _stands_alone(self, contour: Contour, restless: Mask, card_px: float, overdue: bool) -> bool:
        """Not the inside of a moving arm, nor an arm that has only paused."""
        xs, ys = contour.reshape(-1, 2).T
        if np.count_nonzero(restless[ys, xs]) > _MOSTLY_FREE * len(xs):
            return False
        height, width = restless.shape
        depth = np.minimum.reduce([xs, ys, width - 1 - xs, height - 1 - ys])
        return bool(overdue or not self._scene.rim[ys, xs].any() or depth.max() < _BY_THE_EDGE * card_px)


def solid(scene: Scene, area: Mask) -> Mask:
    """What has changed in this area, shadows aside."""
    changed = scene.now.changed & area
    if cv2.hasNonZero(changed):
        box = box_of(changed)
        cut(changed, box)[:] &= ~shadowed(cut(scene.now.picture, box), cut(scene.table, box))
    return changed


def leftovers(scene: Scene, card_px: float, spared: Mask) -> Mask:
    """Changes that are no cards: specks, things that have come to stay, and where a resting arm lay."""
    changed = scene.now.changed
    specks = [c for c in contours(widened(changed, 2)) if cv2.contourArea(c) < 3 * _SPECK * card_px**2]
    found: Mask = filled(specks, changed) & scene.still_for(PATIENCE_S / 2) | scene.furniture() & ~spared
    for contour in contours(changed & scene.still_for(_SETTLED_BY_AN_ARM_S)):
        if cv2.contourArea(contour) > _SPECK * card_px**2:
            area = filled([contour], changed)
            if count(area & scene.rim) and not count(area & spared) and has_left(scene, area):
                found |= area
    return found & changed


def has_left(scene: Scene, area: Mask) -> bool:
    """Whether something went away from here, such as a hand that was in the very first frame.

    The edge of a change is sharp in whichever picture holds the thing itself.
    """
    box = box_of(area, 3)
    body = despeckled(despeckled(cut(solid(scene, area), box)))
    edge = widened(body, 1) & ~narrowed(body, 1) & cut(scene.still_for(_SETTLED_S) & ~scene.rim, box)
    now, before = (
        sum(
            cv2.mean(cv2.morphologyEx(cut(picture, box), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), edge)
        )
        for picture in (scene.now.picture, scene.table)
    )
    return now < 0.6 * before
