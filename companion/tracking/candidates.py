"""Cards that have stopped somewhere, and may yet be in someone's hand."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from companion.observations import CARD_LENGTH
from companion.tracking.attention import Attention
from companion.tracking.fans import EDGE, GRIP, is_steady, lies_by_a_hand
from companion.tracking.plane import Plane
from companion.tracking.quads import cosine, covered
from companion.tracking.scene import HISTORY_S, MASK_S, STEADY_S, SceneModel
from companion.tracking.sight import SQUARELY, Detection
from companion.tracking.tracks import COVERS, SHOWING, Portrait, Track

LATELY_S = 0.6
RESTED_S = 0.2
_SLIDING, _SAME_CORNER = 0.03, 0.3  # card lengths
_THUMB = 0.06  # of a card: a knee at its corner covers less


class Candidates:
    def __init__(self, scene: SceneModel, plane: Plane, attention: Attention) -> None:
        self._scene, self._plane, self._attention = scene, plane, attention
        self.tracks: list[Track] = []  # lowest first
        self._glimpses: list[tuple[float, Detection]] = []
        self._fanned: list[tuple[float, Detection]] = []
        self.dropped: dict[Track, float] = {}  # those that have lately gone, and when

    def glimpse(self, card: Detection) -> None:
        """Note where it was, as a card's path says who threw it and when it stopped."""
        now = self._scene.time
        self._glimpses = [*(each for each in self._glimpses if now - each[0] < LATELY_S), (now, card)]

    def path_of(self, card: Detection) -> list[tuple[float, complex]]:
        """Where its middle was, when it was seen on its way here."""
        ways = (
            (time, _way(then, card))
            for time, then in self._glimpses
            if 0 < self._scene.time - time < LATELY_S
        )
        return [
            (time, card.quad.centre + way) for time, way in ways if abs(way) > _SLIDING * card.quad.length
        ]

    def add(self, track: Track) -> None:
        """It takes the place of any that it may have been a moment ago, unless that is covered by now."""
        for old in [old for old in self.tracks if old.seen_at < track.seen_at and old.may_be(track)]:
            uppers = (upper for upper in self.tracks[self.tracks.index(old) :] if not old.may_be(upper))
            if (
                old.sure
                and not track.seen.whole
                and old.quad.overlap(track.quad) > 1 / 2
                and any(old.quad.overlap(upper.quad) > 1 / 2 for upper in uppers)
            ):
                return
            self._drop(old)
        if track.seen.whole:  # one corner of it, under a finger, may have been misread
            self.tracks = [old for old in self.tracks if not _was_part_of(old, track)]
        self.tracks.append(track)

    def restack(self, lying: Sequence[Track]) -> None:
        """Where two overlap, the one whose print shows there came last, whichever was read first."""
        scene = self._scene
        recent = [*(track for track in lying if scene.time - track.time < 2 * LATELY_S), *self.tracks]
        tops = [track for track in recent if track.reading and track.seen.whole]
        for track, top in product([each for each in self.tracks if not each.seen.whole], tops):
            if track not in self.tracks or track.quad.overlap(top.quad) <= 1 / 2:
                continue
            if not top.portrait.is_clear(scene.texture, covered([track.quad], top.portrait.window)):
                continue
            if top.is_named(track.reading):
                if track.time < top.time and not track.shows_an_index(scene):
                    self._drop(track)  # that was the same card, on its way
            elif track.free and top.layer <= track.layer:
                track.time = track.layer = top.layer - MASK_S / 2
                track.slack, track.path = RESTED_S, self._dropped_path(track)

    def _dropped_path(self, track: Track) -> list[tuple[float, complex]]:
        earlier = (
            old for old in self.dropped if old.is_named(track.reading) and old.seen_at < track.time + RESTED_S
        )
        return [(old.seen_at, old.quad.centre) for old in earlier]

    def forget(self, held: Sequence[Detection]) -> None:
        """They seem to be in a fan. Any that then keeps steady is looked at again."""
        fanned = {t for t in (*self.tracks, *self.dropped) if any(t.is_named(c.reading) for c in held)}
        self.tracks = [track for track in self.tracks if track not in fanned]
        self.dropped = {track: time for track, time in self.dropped.items() if track not in fanned}
        self._fanned += [(self._scene.time, card) for card in held if not is_steady(card, self._scene)]

    def _recall_fanned(self) -> None:
        waiting, self._fanned = self._fanned, []
        for time, card in waiting:
            if is_steady(card, self._scene):
                self._attention.doubt(card.quad)
            elif self._scene.time - time < 2 * STEADY_S:
                self._fanned.append((time, card))

    def let_go(self, lying: Sequence[Track], busy: np.ndarray, *, last_look: bool = False) -> Iterator[Track]:
        """Those that now lie on the table, lowest first. Any whose place shows without it is dropped."""
        now = self._scene.time
        self._recall_fanned()
        self.dropped = {track: time for track, time in self.dropped.items() if now - time < HISTORY_S}
        self.tracks.sort(key=lambda track: track.layer)
        for track in list(self.tracks):
            place = self.tracks.index(track)
            there = track.is_there(self._scene, (upper.quad for upper in self.tracks[place + 1 :]), busy)
            if there is False and now - track.seen_at > MASK_S:
                self._drop(track)
                if track.sure:
                    self._attention.doubt(track.quad)  # a finger that the mask missed may have been over it
            elif self._is_let_go(track, there, lying, last_look=last_look):
                under = [lower for lower in self.tracks[:place] if self._is_under(lower, track)]
                for each in [*self._buried_by(track), *under, track]:
                    if self.dropped.pop(each, None) is None:
                        self.tracks.remove(each)
                    yield each

    def _is_let_go(
        self, track: Track, there: bool | None, lying: Sequence[Track], *, last_look: bool
    ) -> bool:
        if (
            there
            and track.refills(lying)
            and self._scene.under(track.quad, self._scene.steady).mean() > 1 / 2
        ):
            return True  # even under a knee
        was_free, free_s = track.free, self._free_seconds(track, lying)
        if track.free is None or there is False:
            return False
        if track.sure:
            settled = last_look or (there and not self._attention.awaits(track.quad))
            return free_s >= (MASK_S if settled else RESTED_S if there else 2 * LATELY_S)
        # Fingers and the edges of other cards can pass for one, so it must be seen again without them.
        seen_free = track.seen_at > track.free[0] - MASK_S
        if track.free is not was_free and not seen_free:
            self._attention.doubt(track.quad)
        elif not seen_free and free_s > 2 * LATELY_S:
            self._drop(track)
        return seen_free and free_s >= MASK_S and bool(there)

    def _free_seconds(self, track: Track, lying: Sequence[Track]) -> float:
        """How long nobody has touched it. At the edge it must first keep stiller than a held card does."""
        scene, quad = self._scene, track.quad
        # Measured from its middle, as one that is tilted in a hand is outlined too small.
        inside_mm = self._plane.apart(quad.centre, scene.nearest_edge(quad.centre))
        at_edge = inside_mm < (EDGE if track.face_up else GRIP) * CARD_LENGTH / 2
        touched = bool(scene.under(grip := quad.scaled(GRIP), scene.grasping).any())
        if (touched or at_edge) and track.sure and self._lies_though_touched(track, lying):
            track.free = track.free or (scene.time, track.portrait)
            return math.inf
        if touched and track.slack and not scene.under(grip, scene.newcomers(track.time)).any():
            touched, at_edge = False, True  # whoever it lies against did not bring it
        if touched:
            track.free = None
        elif track.free is None or (at_edge and track.free[1].has_shifted(scene.texture)):
            track.free = scene.time, Portrait(scene, track.quad)
        return scene.time - track.free[0] - LATELY_S * at_edge if track.free else -math.inf

    def _lies_though_touched(self, track: Track, lying: Sequence[Track]) -> bool:
        """A face that keeps steady does, if it is in a back's place or nobody has a finger on it."""
        scene = self._scene
        if not is_steady(track.seen, scene):
            return False
        turned = any(not old.face_up and old.may_be(track) for old in lying)
        bare = track.seen.whole and scene.under(track.quad.scaled(SQUARELY), scene.grasping).mean() < _THUMB
        return bool(turned or bare) or lies_by_a_hand(track.seen, scene)

    def _is_under(self, lower: Track, upper: Track) -> bool:
        """A card that another lies on is on the table too, whatever fingers are still near it."""
        read = lower.sure or lower.seen.sure  # the upper one's corner may since have been taken for its own
        if lower.quad.overlap(upper.quad) < COVERS or not read or lower.is_named(upper.reading):
            return False
        if upper.seen.whole and lower.quad.overlap(upper.quad) > 1 / 2:
            return True
        shared = covered([upper.quad], lower.portrait.window)
        return lower.free is not None or lower.portrait.likeness(self._scene.texture, shared) < SHOWING

    def _buried_by(self, upper: Track) -> list[Track]:
        """In a race, the first card is last seen as the second comes down on it, perhaps still sliding."""
        last_seen = {t.reading.card: t for t in (*self.dropped, *self.tracks) if t.reading and t.sure}
        vanished = (track for track in last_seen.values() if track in self.dropped)
        return [
            track
            for track in vanished
            if track.time < upper.time < max(track.seen_at, track.last_shown(self._scene)) + RESTED_S
            if track.seen_at < upper.time + RESTED_S or not track.seen.whole
            if track.quad.overlap(upper.quad) > 1 / 2 and self._is_under(track, upper)
        ]

    def _drop(self, track: Track) -> None:
        self.tracks.remove(track)
        self.dropped[track] = self._scene.time


def _was_part_of(old: Track, whole: Track) -> bool:
    same_place = old.face_up == whole.face_up and old.quad.overlap(whole.quad) > SQUARELY
    return same_place and old.time == whole.time and not old.seen.whole


def _way(then: Detection, now: Detection) -> complex:
    """From where a card is to where it was, or 0 if that was another card or cannot be told."""
    ways = [
        old.centre - new.centre
        for old, new in product(then.indices, now.indices)
        if old.reading.card == new.reading.card and cosine(old.up, new.up) > 0
    ]
    nearest = min(ways, key=abs, default=0j)
    if abs(nearest) < _SAME_CORNER * now.quad.length:
        return nearest
    way = then.quad.centre - now.quad.centre  # some decks have an index in every corner
    return way if abs(way) > _SAME_CORNER * now.quad.length and (then.outlined or then.whole) else 0j
