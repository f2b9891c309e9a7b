"""Spend the recogniser's time well: outlines first, indices only where a face may be, and wider if unsure."""

import cv2

from companion.table.layout import Layout
from companion.table.patches import Patch, has_left, solid
from companion.table.scene import Scene
from companion.table.shapes import Mask, box_of, contours, count, filled, mask_of, share
from companion.table.shots import Shot
from companion.table.sight import Found, Mark, Sight

# Distances are in card lengths, and shares are of a card's area.
_OUTLINE_CONTEXT = 0.8
_INDEX_CONTEXT = 0.15
_TOUCHED = 0.08
_UNOUTLINED = 0.4
_OTHER_ZOOMS = (1.25, 0.8)


def look(scene: Scene, sight: Sight, layout: Layout, patch: Patch, shots: tuple[Shot, Shot]) -> list[Found]:
    small, full = shots
    changed = patch.area & scene.now.changed
    outlines = sight.outlines(small, box_of(changed, _OUTLINE_CONTEXT * sight.card_px))
    faces = [o for o in outlines if o.face_up and share(changed, mask_of([o.quad], changed)) > _TOUCHED]
    area = mask_of([face.quad for face in faces], changed)
    if _may_hold_a_face(scene, layout, patch, outlines, sight.card_px):
        area |= changed
    if not cv2.hasNonZero(area):
        return outlines
    shot = full.cropped(box_of(area, _INDEX_CONTEXT * sight.card_px))
    marks = sight.marks(shot)
    found = sight.cards(outlines, marks)
    for zoom in _OTHER_ZOOMS if sight.knows_indices else (None,):
        if not _is_in_doubt(found, layout, changed, sight.card_px):
            break
        marks = _merged(marks, sight.marks(shot, zoom))
        found = sight.cards(outlines, marks)
    return found


def _may_hold_a_face(
    scene: Scene, layout: Layout, patch: Patch, outlines: list[Found], card_px: float
) -> bool:
    """Faces that no outline was found for: those already here, or a new one."""
    changed = patch.area & scene.now.changed
    quads = [card.quad for card in layout.cards if card.face_up]
    if count(changed & mask_of(quads, changed)) > _TOUCHED * card_px**2 / 2:
        return True
    backs = [outline.quad for outline in outlines] + [card.quad for card in layout.cards]
    rest = solid(scene, patch.area) & ~mask_of([quad.grown(0.1) for quad in backs], changed)
    large = count(rest) > _UNOUTLINED * card_px**2
    return large and (patch.free or count(rest & scene.rim) < card_px) and not has_left(scene, patch.area)


def _is_in_doubt(found: list[Found], layout: Layout, changed: Mask, card_px: float) -> bool:
    """Whether a face has changed that is not surely read, or a new thing lies there with no name at all."""
    sure = [
        seen.quad.grown(0.1) for seen in found if not seen.face_up or (seen.reading and seen.reading.sure)
    ]
    unsure = [seen.quad for seen in found if seen.face_up and not (seen.reading and seen.reading.sure)]
    rest = changed & ~mask_of(sure, changed)
    if count(rest & mask_of(unsure, changed)) > _TOUCHED * card_px**2:
        return True
    return not found and count(rest & ~layout.covered(0.1)) > _UNOUTLINED * card_px**2


def _merged(marks: list[Mark], more: list[Mark]) -> list[Mark]:
    """The better reading of each index."""
    best: list[Mark] = []
    for mark in sorted(
        marks + more, key=lambda mark: (mark.reading.sure, mark.reading.confidence), reverse=True
    ):
        if all(abs(mark.centre - other.centre) > other.length / 2 for other in best):
            best.append(mark)
    return best


def survey(scene: Scene, sight: Sight, shots: tuple[Shot, Shot]) -> list[Found]:
    """Every card in the picture, for a start or a fresh start. Those that show least are taken as lowest."""
    small, full = shots
    height, width = scene.table.shape[:2]
    outlines = sight.outlines(small, (0, 0, width, height))
    marks: list[Mark] = []
    faces = mask_of([outline.quad.grown(0.5) for outline in outlines if outline.face_up], scene.table)
    for heap in contours(faces):
        shot = full.cropped(box_of(filled([heap], faces)))
        marks = _merged(marks, sight.marks(shot, 1.0 if sight.knows_indices else None))
    found = [seen for seen in sight.cards(outlines, marks) if seen.is_credible]
    for seen in found:
        sight.learn(seen)
    return sorted(found, key=lambda seen: (len(seen.marks), seen.outlined))
