"""Which cards have left a settled patch. One that is not seen may only be covered."""

from collections.abc import Mapping, Sequence

from companion.table.found import PLAIN_OUTLINE, Found, same_pose
from companion.table.grip import Change
from companion.table.layout import Layout, Placed
from companion.table.matching import index_changed
from companion.table.patches import Patch
from companion.table.scene import Scene
from companion.table.shapes import Mask, Quad, box_of, count, differs, mask_of, share

# Distances are in card lengths, and shares are of a card's area.
TOUCHED = 0.05
_SQUARELY, _MOSTLY = 0.7, 0.5
_MARGIN = 0.1  # for the error in an outline, and for a card's shadow


class Departures:
    """`same` holds the cards that were found again, and `inked` the faint changes that an index makes."""

    def __init__(
        self, scene: Scene, layout: Layout, patch: Patch, same: Mapping[Found, Placed], inked: Mask
    ) -> None:
        self._scene, self._layout, self._patch = scene, layout, patch
        self._same, self._inked, self._changed = same, inked, scene.now.changed
        self.dragged: dict[Placed, Quad] = {}

    def gone(self, strangers: Sequence[Found], moved: Sequence[Change]) -> list[Placed]:
        """A card has gone when what lay beneath it shows."""
        # A hand can be much the colour of the table, so with an arm about the likeness must be close.
        limit, needed = (
            (2 * self._scene.threshold, 0.35) if self._patch.free else (self._scene.threshold, 0.75)
        )
        bare = ~differs(self._scene.now.picture, self._layout.bare, limit) & self._changed
        arrivals = [seen.quad for seen in strangers if seen.outlined or self._index_is_new(seen)]
        arrivals += [change.seen.quad for change in moved if change.seen]
        left, top, right, bottom = box_of(self._patch.area)
        middle, reach = complex(left + right, top + bottom) / 2, abs(complex(right - left, bottom - top)) / 2
        gone: list[Placed] = []
        for card in reversed(self._layout.cards):
            if card in self._same.values() or abs(card.quad.centre - middle) > reach + card.quad.length:
                continue
            face = self._mask(card.quad.grown(-0.03))
            if self._shows_through(card) or (self._patch.free and self.has_bared_another(card)):
                gone.append(card)
            if card in gone or share(self._changed & self._patch.area, face) < TOUCHED:
                continue
            covers = [other for other in self._layout.above(card) if other not in gone]
            carrier = next((change for change in moved if change.card in covers), None)
            if carrier and card.face_up:
                self._drag(card, carrier, bare)
                continue
            exposed = face & ~self._mask(*(other.quad for other in covers))
            if share(bare, face) > needed or self._is_lifted(card, exposed, arrivals, limit):
                gone.append(card)
        if len(gone) == 1 and self._is_under_a_twin(gone[0], strangers):
            return []
        gone += self._unseen_covers(gone) if self._patch.free and not arrivals else []
        return [card for card in reversed(self._layout.cards) if card in gone]

    def _unseen_covers(self, gone: Sequence[Placed]) -> list[Placed]:
        """A face that lay on one that has gone, and is nowhere to be seen, went with it."""
        return [
            upper
            for card in gone
            for upper in self._layout.above(card)
            if card.face_up and upper.face_up and upper not in self._same.values()
            if upper.quad.overlap(card.quad) > _MOSTLY
        ]

    def _is_under_a_twin(self, card: Placed, strangers: Sequence[Found]) -> bool:
        """A card laid squarely on a pile can look like the one beneath coming back, but it has a new name."""
        beneath = next(iter(self._layout.below(card)), None)
        on_a_pile = card.face_up and beneath is not None and beneath.face_up and not beneath.is_doubtful
        return on_a_pile and any(s.is_certain and s.quad.overlap(card.quad) > _SQUARELY for s in strangers)

    def has_bared_another(self, card: Placed) -> bool:
        """The card that it lay squarely on shows whole, so it has gone, whatever a hand is doing nearby."""
        whole = [
            old for seen, old in self._same.items() if seen.is_certain and seen.outlined >= PLAIN_OUTLINE
        ]
        return any(
            old in whole and old.quad.overlap(card.quad) > _SQUARELY for old in self._layout.below(card)
        )

    def _drag(self, card: Placed, carrier: Change, bare: Mask) -> None:
        """A buried card slides with the card on it, or is tucked under it when the pile is squared."""
        now, was = carrier.quads
        if share(bare, self._mask(card.quad)) > TOUCHED:
            slid = card.quad.shifted(now.centre - was.centre)
            still_bare = ~differs(self._scene.now.picture, self._layout.bare, 2 * self._scene.threshold)
            self.dragged[card] = slid if share(still_bare, self._mask(slid)) < 0.25 else now

    def _is_lifted(self, card: Placed, exposed: Mask, arrivals: Sequence[Quad], limit: int) -> bool:
        scene, area = self._scene, card.quad.area
        without = scene.table.copy()
        card.restore(without)
        telling = exposed & differs(scene.table, without, 2 * scene.threshold)
        restored = ~differs(scene.now.picture, without, limit) & self._changed
        if count(telling) > TOUCHED * area and share(restored, telling) > 0.7:
            return True
        exposed = exposed & ~self._mask(*arrivals)
        if count(exposed) < 0.6 * area:
            return False
        unlike = differs(scene.now.picture, scene.table, 2 * scene.threshold)
        spills = share(self._changed & ~self._layout.covered(_MARGIN), self._patch.area & self._changed) > 0.2
        return self._patch.free and not spills and share(unlike, exposed) > 0.7

    def _shows_through(self, card: Placed) -> bool:
        """Whether a card that it covered has come back into view, where it lay."""
        for seen, lower in self._same.items():
            own = [mark for mark in seen.marks if mark.reading.card == seen.name]
            hidden = [mark for mark in own if card.quad.holds(mark.centre, 0.95)]
            if hidden and same_pose(seen.quad, lower.quad) and lower in self._layout.below(card):
                bared = [mark for mark in hidden if index_changed(mark, self._inked)]
                well_inside = any(card.quad.holds(mark.centre, 0.8) for mark in bared)
                if well_inside or (seen.is_certain and (bared or len(hidden) > 1)):
                    return True
        return False

    def _index_is_new(self, seen: Found) -> bool:
        return any(index_changed(mark, self._inked) for mark in seen.marks)

    def _mask(self, *quads: Quad) -> Mask:
        return mask_of(quads, self._changed)
