"""Explain a settled patch: which cards came, went, moved or were turned over."""

from collections.abc import Sequence

from companion.table.departures import TOUCHED, Departures
from companion.table.found import APART, PLAIN_OUTLINE, Found, same_pose
from companion.table.grip import Change, Grip
from companion.table.layout import Layout, Placed
from companion.table.matching import has_moved, index_changed, match
from companion.table.patches import Patch
from companion.table.scene import Scene
from companion.table.shapes import (
    Image,
    Mask,
    Quad,
    count,
    differs,
    mask_of,
    share,
)

# Distances are in card lengths, and shares are of a card's area.
_FAINT = 0.7  # of the usual threshold
_FAINTEST = 0.35
_CLEARLY_NEW = 0.15
_IN_PLACE = 0.5


class Explanation:
    def __init__(self, scene: Scene, layout: Layout, patch: Patch, found: Sequence[Found]) -> None:
        self._scene, self._layout, self._patch = scene, layout, patch
        self._changed = scene.now.changed
        self._found = found
        self._inked = self._faint_change(scene.table)
        self.same = match(found, layout.cards, self._changed, self._inked)
        self._departures = Departures(scene, layout, patch, self.same, self._inked)
        for seen, card in list(self.same.items()):  # a glimpse of a lower card may pass for the one that went
            if not any(mark.reading.sure for mark in seen.marks) and self._departures.has_bared_another(card):
                del self.same[seen]
                found = [other for other in found if other is not seen]
        self.buried: list[Found] = []
        self.dragged = self._departures.dragged
        moved = [
            Change(seen, card)
            for seen, card in self.same.items()
            if self._is_well_placed(seen, card) and has_moved(seen, card, self._changed)
        ]
        strangers = [seen for seen in found if seen not in self.same and self._is_credible(seen)]
        gone = self._departures.gone(strangers, moved)
        came = self._came(strangers, gone, moved)
        changes = moved + self._paired(came, gone)
        here = [change for change in changes if self._is_here(change)]
        changes = [change for change in changes if change in here or _came_with(change, here)]
        slid = [quad for card, now in self.dragged.items() for quad in (card.quad, now)]
        self.grip = Grip(scene, layout, patch, changes, slid)

    def _faint_change(self, before: Image) -> Mask:
        """An index is thin, and barely shows in the working picture when it lands on another card."""
        return differs(self._scene.now.picture, before, round(_FAINT * self._scene.threshold))

    def _mask(self, *quads: Quad) -> Mask:
        return mask_of(quads, self._changed)

    def _is_well_placed(self, seen: Found, card: Placed) -> bool:
        """An arm spoils the outline of a back. At the picture's edge, no change is free of arms."""
        if seen.face_up:  # one that was not read may be a near twin, laid squarely on it
            return bool(seen.marks) or not card.reading or not same_pose(seen.quad, card.quad)
        if self._patch.free:
            return True
        return seen.outlined >= PLAIN_OUTLINE and count(self._mask(card.quad) & self._scene.rim) > 0

    def _is_here(self, change: Change) -> bool:
        face = self._mask(*change.quads)
        return (
            share(self._patch.area & self._changed, face) > TOUCHED / 3 or share(self._patch.area, face) > 0.8
        )

    def _is_credible(self, seen: Found) -> bool:
        """A face-down stack counts as one card, however untidy."""
        stacks = [other for other in self._found if not (other is seen or other.face_up or seen.face_up)]
        rivals = [other for other in stacks if other in self.same or other.outlined > seen.outlined]
        return (seen.is_credible or bool(seen.marks)) and all(
            seen.quad.away_from(other.quad) > _IN_PLACE for other in rivals
        )

    def _came(
        self, strangers: Sequence[Found], gone: Sequence[Placed], moved: Sequence[Change]
    ) -> list[Found]:
        """A card that was only uncovered, or that lies under one that was here before, has not just come."""
        scene = self._scene
        without = scene.table.copy()
        for card in gone:
            card.restore(without)
        new = self._changed & differs(scene.now.picture, without, scene.threshold) if gone else self._changed
        inked = self._inked & self._faint_change(without)
        came = []
        for seen in strangers:
            is_new = self._has_replaced(seen, gone) or self._is_new(seen, strangers, moved, new, inked)
            if is_new and not self._is_under_old(seen):
                came.append(seen)
            elif seen.reading and seen.reading.sure and not self._is_a_double(seen):
                self.buried.append(seen)
        if came and not gone and not moved:
            partners = [seen for seen in self.buried if self._came_under(seen, came)]
            self.buried = [seen for seen in self.buried if seen not in partners]
            came += partners
        return came

    def _came_under(self, seen: Found, came: Sequence[Found]) -> bool:
        """The lower card of a pair on a heap may show only its index, and in dim light that is very faint."""
        faint = differs(self._scene.now.picture, self._scene.table, round(_FAINTEST * self._scene.threshold))
        under = any(other.marks and seen.quad.overlap(other.quad) > _IN_PLACE / 2 for other in came)
        return under and any(index_changed(mark, faint) for mark in seen.marks)

    def _is_new(
        self, seen: Found, strangers: Sequence[Found], moved: Sequence[Change], new: Mask, inked: Mask
    ) -> bool:
        """A clear index that was not there before is enough. Anything less must explain a change."""
        clear = bool(seen.marks) and seen.is_credible and not self._is_a_double(seen)
        fresh_index = any(index_changed(mark, inked) for mark in seen.marks)
        if clear and fresh_index and seen.reading and (seen.reading.sure or not moved):
            return True
        others = [
            other.quad for other in strangers if other is not seen and other.marks and other.is_credible
        ]
        if moved:
            others += [quad for change in moved for quad in change.quads] + list(self.dragged.values())
            others += [card.quad for card in self._layout.cards if card.face_up and not clear]
        own = self._mask(seen.quad) & ~self._mask(*(quad.grown(0.04) for quad in others))
        needed = _CLEARLY_NEW if clear or fresh_index else 2 * _CLEARLY_NEW if seen.face_up else 0.5
        return count(own) > 0.2 * seen.quad.area and share(new, own) > needed

    def _has_replaced(self, seen: Found, gone: Sequence[Placed]) -> bool:
        """A three laid squarely on a three changes little but the name."""
        top = self._layout.top_at(seen.quad.centre)
        hidden = top and top.face_up and top not in gone and top not in self.same.values()
        return bool(top and hidden and seen.is_certain and same_pose(seen.quad, top.quad))

    def _is_a_double(self, seen: Found) -> bool:
        """Of two cards in view with one name, the one that shows less is the likelier misread."""
        known = [other for other, card in self.same.items() if card.name == seen.name or not seen.is_certain]
        return any(_is_an_echo(seen, other) for other in self._found) or any(
            other.reading and seen.reading and other.reading.card == seen.reading.card
            for other in self._found
            if other is not seen and (other in known or len(other.marks) > len(seen.marks))
        )

    def _is_under_old(self, seen: Found) -> bool:
        inside = [mark for old in self.same for mark in old.marks if seen.quad.holds(mark.centre, 0.6)]
        return seen.face_up and len(seen.marks) < 2 and any(mark.reading.sure for mark in inside)

    def _paired(self, came: Sequence[Found], gone: Sequence[Placed]) -> list[Change]:
        """A card that came where one lay is that card turned over, or an unread one that slid."""
        changes, spare = [], list(gone)
        unseen_backs = [c for c in self._layout.cards if not c.face_up and c not in self.same.values()]
        for seen in came:
            near = [card for card in (*spare, *unseen_backs) if card.quad.away_from(seen.quad) < _IN_PLACE]
            turned = [
                card for card in near if card.face_up != seen.face_up and (seen.face_up or len(near) == 1)
            ]
            slid = [c for c in spare if c.face_up and seen.face_up and not (c.reading and seen.reading)]
            choices = turned or [card for card in slid if card.quad.away_from(seen.quad) < 2 * _IN_PLACE]
            card = min(choices, key=lambda card: card.quad.away_from(seen.quad), default=None)
            spare, unseen_backs = ([c for c in cards if c is not card] for cards in (spare, unseen_backs))
            changes.append(Change(seen, card))
        return changes + [
            Change(None, card, plain=self._departures.has_bared_another(card)) for card in spare
        ]


def _is_an_echo(seen: Found, other: Found) -> bool:
    """A doubtful card of the same rank, squarely where a certain one lies."""
    if not (seen.reading and other.name) or seen.reading.sure or not other.is_certain:
        return False
    return seen.reading.card.rank is other.name.rank and seen.quad.away_from(other.quad) < APART / 2


def _came_with(change: Change, others: Sequence[Change]) -> bool:
    """On a heap, two cards laid together can change spots that lie too far apart to be one patch."""
    new = [other.seen.quad for other in others if other.seen and not other.card]
    seen = change.seen
    return bool(seen and seen.marks and not change.card and any(seen.quad.overlap(q) > TOUCHED for q in new))
