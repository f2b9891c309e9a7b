"""A card is not played until the fingers have left it, since it may yet be withdrawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.table.found import Found, same_pose
from companion.table.layout import Layout, Placed
from companion.table.patches import Patch, solid
from companion.table.scene import Scene
from companion.table.shapes import (
    Mask,
    Quad,
    as_mask,
    contours,
    count,
    differs,
    filled,
    mask_of,
    narrowed,
    share,
    widened,
)

# Distances are in card lengths, and shares are of a card's area.
_MARGIN = 0.1  # for the error in an outline, and for a card's own shadow
_BESIDE = 0.3
_FINGERS = 0.04
_HAND = 0.08  # a resting fingertip beside a card does not hold it for ever
_OVERLAPS = 0.05
_STRANGE_THING = 0.4
_FACE_IN_VIEW = 0.85
_IN_VIEW = 0.6
_WRIST = 0.3
_OVER_BACKS = 0.3
_LYING_S = 0.6
_PAPER_S = 0.2
_PAPER = 90  # percentile of a face's pixels; much of it may be ink, or fingers


@dataclass(slots=True, eq=False)
class Change:
    """A card that came has only `seen`, and one that went has only `card`."""

    seen: Found | None
    card: Placed | None
    plain: bool = False  # it needs no waiting for the hand to leave

    @property
    def quads(self) -> list[Quad]:
        return [side.quad for side in (self.seen, self.card) if side]

    @property
    def can_wait(self) -> bool:
        """Only a card that is gone, or turned over where it lay, is taken as such with a hand still by it."""
        seen, card = self.seen, self.card
        if not seen or not card or (seen.face_up and not seen.marks):  # a hand over a back is a pale card
            return bool(seen)
        return seen.face_up == card.face_up or not same_pose(seen.quad, card.quad)


class Grip:
    """Sorts a patch's changes into those that are `done` and those that are still `held`."""

    def __init__(
        self, scene: Scene, layout: Layout, patch: Patch, changes: Sequence[Change], slid: Sequence[Quad]
    ) -> None:
        self._scene, self._patch, self._bare = scene, patch, layout.bare
        self._backs = [card.quad for card in layout.cards if not card.face_up]
        quads = [*slid, *(quad for change in changes for quad in change.quads)]
        around = (patch.area | self._mask(quads, _BESIDE + _MARGIN)) & ~self._mask(quads, _MARGIN)
        self._things = _thick(solid(scene, around))
        self._things_and_shadows = _thick(scene.now.changed & around)
        strange = count(self._things & patch.area & ~layout.covered(_MARGIN))
        self._in_doubt = not patch.overdue and strange > _STRANGE_THING * patch.card_area
        self.held = [c for c in changes if not c.plain and (self._in_doubt or self._is_in_hand(c))]
        for change in self.held:  # grows as it goes
            self.held += [other for other in changes if other not in self.held and _overlap(change, other)]
        self.done = [change for change in changes if change not in self.held]

    @property
    def waiting(self) -> Mask:
        return self._mask([quad for change in self.held for quad in change.quads], _MARGIN)

    @property
    def understood(self) -> Mask:
        """What can now be taken as part of the table."""
        cards = self._mask([quad for change in self.done for quad in change.quads], 1.5 * _MARGIN)
        if not self._patch.free:
            cards &= ~self._things
        elif not self.held and not self._in_doubt:
            cards |= self._patch.area
        return cards & self._scene.still_for(0.02) & ~self.waiting

    def _mask(self, quads: Sequence[Quad], margin: float = 0.0) -> Mask:
        return mask_of((quad.grown(margin) for quad in quads), self._scene.table)

    def _is_in_hand(self, change: Change) -> bool:
        scene, face = self._scene, self._mask(change.quads)
        if share(scene.now.changed & ~scene.still_for(0.04), face) > _FINGERS:
            return True
        lying = share(~scene.still_for(_LYING_S), face) <= _FINGERS  # a card in the air cannot keep still
        if change.seen and not change.card:
            needed = _FACE_IN_VIEW if change.seen.face_up and not lying else _IN_VIEW
            if count(face & scene.in_view) < needed * change.seen.quad.area:
                return True
            if change.seen.face_up and not self._patch.free and self._is_over_backs(change.seen.quad):
                return True
        if self._patch.overdue and not change.can_wait:
            return bool(change.seen) and not lying and not self._patch.free
        # A hand of the table's colour passes for a shadow, so shadows are suspect for a while.
        patient = self._patch.overdue and (lying or self._patch.free)
        skin = ~self._paper(change)
        hands = (self._things if patient else self._things_and_shadows) & skin
        return self._is_held_from_outside(change, face, skin) or self._is_joined_to_an_arm(
            change, face, hands
        )

    def _is_over_backs(self, face: Quad) -> bool:
        """Players hold a card over their own while they think, and seldom lay one there."""
        return sum(face.overlap(back) for back in self._backs) > _OVER_BACKS

    def _paper(self, change: Change) -> Mask:
        """What lies still and is as white as this face: a card under it whose outline is not known."""
        scene, seen = self._scene, change.seen
        if not seen or not seen.marks or not count(face := self._mask([seen.quad])):
            return self._mask([])
        white, limit = np.percentile(scene.now.picture[face > 0], _PAPER, axis=0), 2 * scene.threshold
        paper = as_mask(cv2.inRange(scene.now.picture, white - limit, white + limit))
        return widened(paper, 2) & scene.still_for(_PAPER_S)

    def _is_held_from_outside(self, change: Change, face: Mask, skin: Mask) -> bool:
        """By a hand of which little shows but the fingers, between the card and the picture's edge."""
        scene, wrist = self._scene, _WRIST * change.quads[0].length
        gap = scene.rim & self._mask(change.quads, _BESIDE) & ~self._mask(change.quads, _MARGIN / 2)
        gap &= differs(scene.now.picture, self._bare, scene.threshold)  # not the place that a thing has left
        if self._patch.free or count(fingers := solid(scene, gap & skin)) <= wrist:
            return False
        bodies = (filled([contour], face) for contour in contours(scene.now.changed))
        return any(share(body, face) > _OVERLAPS and count(body & fingers) > wrist for body in bodies)

    def _is_joined_to_an_arm(self, change: Change, face: Mask, hands: Mask) -> bool:
        scene, fingers = self._scene, (_HAND if self._patch.overdue else _FINGERS) * change.quads[0].area
        beside = hands & self._mask(change.quads, _BESIDE)
        if count(beside) < fingers:
            return False
        restless, wrist = scene.rim | ~scene.still_for(0.1), _WRIST * change.quads[0].length
        bodies = (
            filled([contour], face) & scene.now.changed for contour in contours(widened(scene.now.changed, 1))
        )
        return any(
            count(body & face)
            and count(body & beside) >= fingers
            and (count(body & restless) >= fingers / 2 or count(body & scene.rim) > 2 * wrist)
            for body in bodies
        )


def _thick(mask: Mask) -> Mask:
    return widened(narrowed(mask, 1), 1)


def _overlap(one: Change, other: Change) -> bool:
    return any(a.overlap(b) > _OVERLAPS for a in one.quads for b in other.quads)
