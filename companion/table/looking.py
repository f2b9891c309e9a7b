"""Spend the recogniser's time well: outlines first, indices only where a face may be, and wider if unsure."""

from dataclasses import replace
from typing import TYPE_CHECKING

from companion.table.found import PLAIN_OUTLINE, Found, Mark, same_pose
from companion.table.layout import Layout, Placed
from companion.table.patches import Patch, card_shapes, crosses_the_edge, has_left, rough_shapes, solid
from companion.table.scene import Scene
from companion.table.shapes import (
    Mask,
    Quad,
    box_of,
    contours,
    count,
    differs,
    filled,
    mask_of,
    narrowed,
    share,
    widened,
)
from companion.table.shots import Shot
from companion.table.sides import Sides
from companion.table.sight import Sight

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

# Distances are in card lengths, and shares are of a card's area.
_OUTLINE_CONTEXT = 0.8
_INDEX_CONTEXT = 0.15
_UNDER_A_PAIR = 0.2  # on a heap, the lower card of two may change nothing but its index
_TOUCHED = 0.08
_UNOUTLINED = 0.4
_OTHER_ZOOMS = (1.25, 0.8)
_SHAPED = 0.45  # the confidence that a card's shape gives by itself
_LARGEST_CARD = 0.5  # of the picture's long side
_A_LAYOUT = 4  # fewer cards than this may all be the cloth's pattern, and teach nothing
_TRUSTED = 0.75
_SEARCH_AGAIN_S = 2.0  # a search of every scale is slow, so a fruitless one is not soon repeated


class Looker:
    """It outlives a fresh start, so that what it has learned of the deck is kept."""

    def __init__(self, recogniser: "Recogniser") -> None:
        self.sight = Sight(recogniser)
        self._sides = Sides()
        self._search_from = 0.0

    def learn(self, card: Found, scene: Scene) -> None:
        self.sight.learn(card)
        self._sides.learn(card, scene.now.picture)

    def survey(self, scene: Scene, small: Shot, full: Shot) -> list[Found]:
        """Every card in the picture, with those that show least first."""
        sight, (height, width) = self.sight, scene.table.shape[:2]
        outlines = sight.outlines(small, (0, 0, width, height))
        faces = mask_of([outline.quad.grown(0.5) for outline in outlines if outline.face_up], scene.table)
        marks: list[Mark] = []
        for heap in contours(faces):
            shot = full.cropped(box_of(filled([heap], faces)))
            marks = _merged(marks, sight.marks(shot, 1.0 if sight.knows_indices else None))
        plain = [
            o for o in sight.cards(outlines, marks) if o.quad.length < _LARGEST_CARD * max(width, height)
        ]
        found = [
            seen for seen in plain if seen.is_credible and (seen.marks or seen.outlined >= PLAIN_OUTLINE)
        ]
        for seen in found:
            if seen.marks or len(found) >= _A_LAYOUT:
                self.learn(seen, scene)
        return sorted(found, key=lambda seen: (len(seen.marks), seen.outlined))

    def look(self, scene: Scene, layout: Layout, patch: Patch, small: Shot, full: Shot) -> list[Found]:
        """A change that is shaped like a card of another size gets a second look, at that size."""
        sight, shapes, found = self.sight, card_shapes(scene, patch), list[Found]()
        with sight.expecting(self._length_at(layout, patch)):
            odd = [shape for shape in shapes if not sight.is_usual_size(shape)]
            if sight.sized or not odd:
                found = self._look(scene, layout, patch, [s for s in shapes if s not in odd], (small, full))
            if sight.sized and not shapes:
                odd = [blot for blot in rough_shapes(scene, patch) if not sight.is_usual_size(blot)]
        cards = [seen.quad for seen in found if seen.is_credible] + [card.quad for card in layout.cards]
        for shape in odd:
            if not any(shape.overlap(quad) > (0.8 if shapes else 0.3) for quad in cards):
                with sight.expecting(shape.length):
                    found = self._look(scene, layout, patch, [shape] if shapes else [], (small, full))
                break
        return [seen for seen in found if not self._may_be_the_cloth(seen)]

    def _length_at(self, layout: Layout, patch: Patch) -> float | None:
        """A back that is turned over keeps its own size, and any other card has its neighbours'."""
        left, top, right, bottom = box_of(patch.area)
        middle = complex(left + right, top + bottom) / 2
        card = layout.top_at(middle)
        return (
            card.quad.length if patch.free and card and not card.face_up else self.sight.length_near(middle)
        )

    def _may_be_the_cloth(self, seen: Found) -> bool:
        """Until an index has been read, any pale patch that a hand uncovers may pass for a face."""
        return seen.face_up and not (seen.marks or self.sight.knows_indices) and seen.outlined < PLAIN_OUTLINE

    def _look(
        self, scene: Scene, layout: Layout, patch: Patch, shapes: list[Quad], shots: tuple[Shot, Shot]
    ) -> list[Found]:
        sight, picture, (small, full) = self.sight, scene.now.picture, shots
        changed = patch.area & scene.now.changed
        outlines = sight.outlines(small, box_of(changed, _OUTLINE_CONTEXT * sight.card_px))
        outlines = [self._sides.checked(outline, picture) for outline in _with_shapes(outlines, shapes)]
        outlines = [o for o in outlines if patch.free or not self._may_be_a_hand(o, scene, layout)]
        touched = [o for o in outlines if share(changed, mask_of([o.quad], changed)) > _TOUCHED]
        # A new face that only borders this patch is left for its own, in which it will be read.
        known = [o for o in outlines if any(same_pose(o.quad, card.quad) for card in layout.cards)]
        outlines = [o for o in outlines if o in touched or o in known or not o.face_up]
        backs = [o for o in touched if self._sides.is_surely_a_back(o, picture)]
        faces = [o for o in touched if o not in backs]  # for all that is known
        area = mask_of([o.quad for o in faces], changed)
        if (count(area) and patch.free) or _may_hide_a_face(scene, layout, patch, outlines, sight.card_px):
            area |= widened(changed, _UNDER_A_PAIR * sight.card_px)
        area |= changed & widened(area, sight.card_px / 2)
        if not count(area):
            return outlines
        shot = full.cropped(box_of(area, _INDEX_CONTEXT * sight.card_px))
        marks = sight.marks(shot)
        likely = changed, changed | layout.covered(0.0)
        found = sight.cards(outlines, marks, *likely)
        for zoom in self._other_zooms(scene, patch, faces):
            if not _is_in_doubt(
                [f for f in found if f.face_up or f in backs or sight.knows_indices],
                layout,
                changed,
                sight.card_px,
            ):
                break
            marks = _merged(marks, sight.marks(shot, zoom))
            found = sight.cards(outlines, marks, *likely)
            if zoom is None and not marks:
                self._search_from = scene.now.time + _SEARCH_AGAIN_S
        return found

    def look_at(self, quad: Quad, scene: Scene, full: Shot) -> list[Found]:
        """Read a card that seems not to have changed."""
        face = mask_of([quad.grown(_INDEX_CONTEXT)], scene.table)
        return self.sight.cards([], self.sight.marks(full.cropped(box_of(face))), face)

    def look_again(self, card: Placed, layout: Layout, full: Shot, zoom: float | None) -> list[Found]:
        face = mask_of([card.quad.grown(_INDEX_CONTEXT)], layout.bare)
        shot = full.cropped(box_of(face))
        others = {other.reading.card for other in layout.cards if other.reading and other is not card}
        return [
            seen
            for seen in self.sight.cards([], self.sight.marks(shot, zoom), face)
            if seen.reading and seen.reading.card not in others and same_pose(seen.quad, card.quad)
        ]

    def _may_be_a_hand(self, outline: Found, scene: Scene, layout: Layout) -> bool:
        """A hand is about as big as a card, and is easily taken for a back."""
        if outline.face_up or self._sides.is_surely_a_back(outline, scene.now.picture):
            return False
        if any(same_pose(outline.quad, card.quad) and not card.face_up for card in layout.cards):
            return False
        odd_size = not self.sight.is_usual_size(outline.quad)
        if outline.outlined >= PLAIN_OUTLINE:  # hands are often dealt to the very edge
            return odd_size and self.sight.sized
        return odd_size or crosses_the_edge(scene, outline.quad)

    def _other_zooms(self, scene: Scene, patch: Patch, faces: list[Found]) -> tuple[float | None, ...]:
        rested = patch.free and scene.now.time >= self._search_from
        if self.sight.knows_indices:
            return _OTHER_ZOOMS if patch.free or patch.overdue else _OTHER_ZOOMS[:1]
        return (None,) if rested or (patch.free and faces) else ()


def _with_shapes(outlines: list[Found], shapes: list[Quad]) -> list[Found]:
    """An outline and a change that agree make a sure card. A change alone is a doubtful face."""
    for shape in shapes:
        twin = next((o for o in outlines if same_pose(o.quad, shape)), None)
        if twin:
            outlines = [replace(o, outlined=max(o.outlined, _TRUSTED)) if o is twin else o for o in outlines]
        elif not any(shape.overlap(outline.quad) > 0.5 for outline in outlines):
            outlines = [*outlines, Found(shape, True, (), _SHAPED)]
    return outlines


def _may_hide_a_face(
    scene: Scene, layout: Layout, patch: Patch, outlines: list[Found], card_px: float
) -> bool:
    """Faces that no outline was found for: those already here, or a new one."""
    changed = patch.area & scene.now.changed
    quads = [card.quad for card in layout.cards if card.face_up]
    if count(changed & mask_of(quads, changed)) > _TOUCHED * card_px**2 / (8 if patch.free else 2):
        return True  # a two laid squarely on a two changes little
    rest = solid(scene, patch.area) & ~mask_of([outline.quad.grown(0.1) for outline in outlines], changed)
    if patch.free and any(_is_turned(scene, layout, card, rest) for card in layout.cards if not card.face_up):
        return True
    large = count(rest) > _UNOUTLINED * card_px**2
    return large and (patch.free or count(rest & scene.rim) < card_px) and not has_left(scene, patch.area)


def _is_turned(scene: Scene, layout: Layout, back: Placed, unoutlined: Mask) -> bool:
    """Whether something that is neither this back nor the table lies in its place."""
    place = mask_of([back.quad], unoutlined)
    if share(unoutlined, place) < _UNOUTLINED:
        return False
    return (
        share(unoutlined & differs(scene.now.picture, layout.bare, 2 * scene.threshold), place) > _UNOUTLINED
    )


def _is_in_doubt(found: list[Found], layout: Layout, changed: Mask, card_px: float) -> bool:
    """Whether a face has changed that is not surely read, or a new thing lies there with no name at all."""
    unsure = [seen for seen in found if seen.face_up and not (seen.reading and seen.reading.sure)]
    rest = changed & ~mask_of([seen.quad.grown(0.1) for seen in found if seen not in unsure], changed)
    if count(rest & mask_of([seen.quad for seen in unsure], changed)) > _TOUCHED * card_px**2:
        return True
    return count(narrowed(rest, 1) & ~layout.covered(0.05)) > _TOUCHED * card_px**2 / 2


def _merged(marks: list[Mark], more: list[Mark]) -> list[Mark]:
    """The better reading of each index."""
    best: list[Mark] = []
    for mark in sorted(marks + more, key=lambda mark: mark.merit, reverse=True):
        if all(abs(mark.centre - other.centre) > other.length / 2 for other in best):
            best.append(mark)
    return best
