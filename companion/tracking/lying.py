"""The cards that lie on the table. Each stays until its place shows without it, and is played only once."""

from bisect import insort
from copy import copy
from dataclasses import replace

import numpy as np

from companion.tracking.arms import Arms, Visit
from companion.tracking.attention import Attention
from companion.tracking.candidates import LATELY_S, RESTED_S, Candidates
from companion.tracking.foreground import grown
from companion.tracking.plane import Plane
from companion.tracking.quads import Quad, covered, whole
from companion.tracking.reporter import Reporter
from companion.tracking.scene import SceneModel
from companion.tracking.sight import SQUARELY, Detection
from companion.tracking.tracks import COVERS, SHOWING, Portrait, Track

_NUDGE, _HEAP = 1.0, 2.5  # card lengths
_CARRIED_S = 5.0
_TAKEN_UNSEEN = 1  # cards that may have been lifted off one that now shows, before they were missed
_UNTOUCHED = 0.8  # the least likeness of a back to itself. A fine pattern shows a shift of half a pixel


class LyingCards:
    def __init__(
        self, scene: SceneModel, plane: Plane, arms: Arms, attention: Attention, candidates: Candidates
    ) -> None:
        self._scene, self._arms, self._attention, self._candidates = scene, arms, attention, candidates
        self.tracks: list[Track] = []  # lowest first
        self.reporter = Reporter(plane, arms, self.tracks, began=scene.time)
        self._carried: dict[Track, Visit | None] = {}  # those that have lately been lifted, and by whom

    @property
    def known(self) -> list[Track]:
        """With those that have lately been lifted, where they lay."""
        return [*self.tracks, *self._carried]

    def lay(self, track: Track, busy: np.ndarray, replay: tuple[bytes, ...] = ()) -> None:
        """It is a new card, or else one that lay somewhere else or the other way up."""
        alike = (old for old in self.tracks if old.face_up == track.face_up and old.may_be(track))
        if any(
            old.quad.overlap(track.quad) > 1 / 2 and old.portrait.is_clear(self._scene.texture)
            for old in alike
        ):
            return  # it was only seen badly
        was = self._earlier_self(track, busy)
        self._scene.settle(track.quad)
        lifted_at = self._lifted_at(was, track) if was else None
        if was and lifted_at is None and _is_a_nudge(was, track):
            track.continues(was)
            self._stir(was.quad)
            self.tracks[self.tracks.index(was)] = track
            if track.slack or track.face_up != was.face_up or self._arms.last_near(track.quad):
                self.reporter.moved(track, was)
            return
        if was:
            self._remove([was], lifted_at)
        for old, visit in self._carried.items():
            taken_home = (
                visit and visit.over and max(visit.steps[-1].time, old.time + _CARRIED_S / 3) < track.time
            )
            if old.is_named(track.reading) and not taken_home:
                track.id = old.id
        insort(self.tracks, track, key=lambda each: each.layer)
        self.reporter.laid(track, replay)

    def uncover(self, track: Track, detection: Detection) -> None:
        """Opposite corners show again, so whatever lay on either has gone, however like it that was."""
        detection = replace(detection, indices=[i for i in detection.indices if track.is_named(i.reading)])
        corners = [index.centre for index in detection.indices]
        uppers = (upper for upper in reversed(self._above(track)) if upper.seen.whole)
        over = (upper for upper in uppers if any(map(upper.quad.scaled(SQUARELY).holds, corners)))
        gone = [upper for upper in over if not upper.shows_an_index(self._scene, but=detection.indices)]
        if gone and detection.whole and not any(map(self._may_have_moved, gone)):
            self._remove(gone)

    def check(self, busy: np.ndarray) -> None:
        """Look for each card that something has passed over. One that has gone hides nothing beneath it."""
        self._carried = {
            t: visit for t, visit in self._carried.items() if self._scene.time - t.time < _CARRIED_S
        }
        scene, gone = self._scene, []
        cover = covered((track.quad for track in self._candidates.tracks), whole(busy))
        # The gap that a back leaves is as strange as a hand that the network missed, but it keeps still.
        over_faces = busy | scene.pixels(scene.held)
        over_backs = busy | scene.pixels(scene.held & grown(~scene.still(), 4))
        for track in reversed(self.tracks):
            window, area = track.portrait.window, track.portrait.area
            hidden = (over_faces if track.face_up else over_backs)[window]
            track.stirred |= bool(busy[window][area].any())
            if track.stirred and self._has_gone(track, area & ~cover[window], hidden):
                gone.append(track)
                self._stir(track.quad)
            else:
                cover[window] |= area
        while gone:
            heap = [track for track in gone if _is_one_heap(track, gone[0])]
            gone = [track for track in gone if track not in heap]
            self._remove([*self._swept_with(heap), *heap])

    def _earlier_self(self, track: Track, busy: np.ndarray) -> Track | None:
        """With two packs, a card of the same name may be its twin."""

        def stands(old: Track) -> bool | None:
            return old.is_there(self._scene, (each.quad for each in (*self._above(old), track)), busy)

        for old in sorted(self.tracks, key=lambda old: abs(old.quad.centre - track.quad.centre)):
            if not old.may_be(track) or (there := stands(old)):
                continue
            earlier = (each for each in self._above(old) if each.time < track.time - LATELY_S)
            covers = [stands(each) for each in earlier if each.quad.overlap(old.quad) > COVERS]
            if track.seen.whole and (any(covers) or covers.count(None) > _TAKEN_UNSEEN):
                continue  # nothing comes out from under cards that have not stirred
            hidden = there is None and old.is_named(track.reading) and old.quad.overlap(track.quad) < SQUARELY
            if not (hidden and self._arms.brought(track.time, track.quad)):
                return old
        return None

    def _lifted_at(self, old: Track, new: Track) -> float | None:
        """When it left, if it did not just move but went off in a hand. A back is then another one."""
        covered_up = not old.missing and any(
            each.quad.overlap(old.quad) > COVERS for each in self._above(old)
        )
        if old.face_up != new.face_up or (old.face_up and covered_up):
            return None
        time, bared = old.last_shown(self._scene, before=new.time), old.missing and not old.face_up
        return time if bared or self._arms.left_between(time, new.time, old.quad) else None

    def _has_gone(self, track: Track, uncovered: np.ndarray, busy: np.ndarray) -> bool:
        if self._attention.awaits(track.quad):
            return False
        portrait, showing, was_missing = track.portrait, uncovered & ~busy, track.missing
        if in_view := portrait.is_in_view(showing):
            faded = portrait.likeness(self._scene.texture, showing) < SHOWING
            track.missing = faded and not track.shows_an_index(self._scene)
        if track.missing and not was_missing:
            self._attention.doubt(track.quad)  # it may have been pushed a little way
        elif track.missing:
            return not self._may_have_moved(track) and not self._may_be_moving(track)
        elif not (
            busy[portrait.area].any() or any(c.quad.overlap(track.quad) for c in self._candidates.tracks)
        ):
            track.stirred = False
            if in_view and not track.face_up:
                self._check_shift(track)
        return False

    def _may_have_moved(self, track: Track) -> bool:
        return any(track.may_be(later) and _is_a_nudge(track, later) for later in self._candidates.tracks)

    def _may_be_moving(self, track: Track) -> bool:
        """Whether a hand is still at a face, or its place has yet to be looked at again."""
        scene, quad = self._scene, track.quad
        if track.face_up and any(abs(hand - quad.centre) < quad.length for hand in self._arms.hands()):
            return True
        return bool(scene.under(quad, scene.changed & ~grown(scene.person, 2)).mean() > 1 / 2)

    def _above(self, track: Track) -> list[Track]:
        return self.tracks[self.tracks.index(track) + 1 :]

    def _check_shift(self, track: Track) -> None:
        """One back is like another, so an exchange under the hand shows only as a shift."""
        scene, time = self._scene, self._arms.last_near(track.quad)
        altered = track.portrait.likeness(scene.texture) < _UNTOUCHED
        another = altered and not track.portrait.has_only_faded(scene.texture)
        if time and (another or track.portrait.has_shifted(scene.texture)):
            was = copy(track)
            track.portrait, track.time, track.path = Portrait(scene, track.quad), time, []
            self.reporter.moved(track, was)
        elif altered:
            track.portrait = Portrait(scene, track.quad)  # as it looks in a shadow, or after a bump

    def _swept_with(self, heap: list[Track]) -> list[Track]:
        """The last card of a trick may be gathered up before the fingers have left it."""
        known = [*self.known, *self._candidates.tracks]
        went, swept = self._last_shown(heap), []
        for track in self._candidates.dropped:
            on_heap = any(each.face_up and track.quad.overlap(each.quad) for each in heap)
            if not (track.sure and on_heap and self._scene.contains(track.quad)):
                continue
            rested = track.last_shown(self._scene) > max(track.time + RESTED_S, went - RESTED_S)
            if rested and track.time < went + RESTED_S and not any(map(track.may_be, known)):
                known.append(track)
                self.tracks.append(track)
                self.reporter.laid(track)
                swept.append(track)
        return swept[::-1]

    def _remove(self, heap: list[Track], time: float | None = None) -> None:
        time = self._last_shown(heap) if time is None else time
        self.reporter.removed(heap, time)
        for track in heap:
            self.tracks.remove(track)
            self._scene.settle(track.quad)
            track.time = time
        for track in self.tracks:
            if any(each.layer > track.layer and each.quad.overlap(track.quad) > COVERS for each in heap):
                track.uncovered_at = time
        self._carried |= dict.fromkeys(heap, self._arms.mover(time, heap[0].quad))

    def _last_shown(self, heap: list[Track]) -> float:
        return max(max(track.time, track.uncovered_at, track.last_shown(self._scene)) for track in heap)

    def _stir(self, quad: Quad) -> None:
        for track in self.tracks:
            track.stirred |= track.quad.overlap(quad) > 0


def _is_a_nudge(was: Track, now: Track) -> bool:
    return abs(was.quad.centre - now.quad.centre) < _NUDGE * now.quad.length


def _is_one_heap(one: Track, other: Track) -> bool:
    reach = (_HEAP if one.face_up else _NUDGE / 2) * one.quad.length
    return one.face_up == other.face_up and abs(one.quad.centre - other.quad.centre) < reach
