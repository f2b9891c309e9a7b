"""One view of a table: look at what has changed, and keep the cards up to date with it.

A card that is found is a candidate until the fingers have left it. Only then does it join the
lying cards, and only they are reported.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from companion.frames import Frame
from companion.observations import Lying, Observation
from companion.tracking.arms import Arms
from companion.tracking.attention import Attention, Glance
from companion.tracking.candidates import LATELY_S, RESTED_S, Candidates
from companion.tracking.evidence import RaceFilm, picture_of
from companion.tracking.fans import EDGE, GRIP, in_fans
from companion.tracking.foreground import grown
from companion.tracking.lying import LyingCards
from companion.tracking.plane import Plane
from companion.tracking.quads import Quad, bounds, covered
from companion.tracking.readings import merit
from companion.tracking.scene import MASK_S, STEADY_S, SceneModel
from companion.tracking.sight import SQUARELY, Detection, Expected, Sight
from companion.tracking.tracks import COVERS, SHOWING, Portrait, Track
from companion.tracking.visibility import MIRRORED_INDICES, Blindness, mirror_gain

if TYPE_CHECKING:
    from companion.vision.people import PeopleFinder
    from companion.vision.recogniser import Recogniser

_SAME_PLACE = 0.2  # card lengths
_NEW = 0.12  # of the part of a card that shows, which must have changed
_LIKELY = 0.7
_SECOND_LOOKS_S = (0.4, 1.5)


class Table:
    def __init__(self, frame: Frame, recogniser: "Recogniser", people: "PeopleFinder") -> None:
        self._recogniser = recogniser
        self.scene = scene = SceneModel(frame, people)
        self._plane = plane = Plane(scene.shape)
        self._arms = arms = Arms(scene, plane)
        self._attention = Attention(scene, plane, arms)
        self._sight = Sight(recogniser, scene, plane)
        self._candidates = Candidates(scene, plane, self._attention)
        self._lying = LyingCards(scene, plane, arms, self._attention, self._candidates)
        self._reporter = self._lying.reporter
        self._replay = RaceFilm()
        self._mirror_gain = 0

    @property
    def blindness(self) -> Blindness | None:
        if self.scene.hidden:
            return Blindness.BLOCKED
        return Blindness.MIRRORED if self._mirror_gain >= MIRRORED_INDICES else None

    @property
    def _tracks(self) -> list[Track]:
        return [*self._lying.tracks, *self._candidates.tracks]

    def cards(self) -> tuple[Lying, ...]:
        return tuple(map(self._reporter.lying, self._lying.tracks))

    def see(self, frame: Frame) -> list[Observation]:
        scene = self.scene
        lying = [track.quad for track in self._lying.tracks]
        scene.see(frame, lying, [track.quad for track in self._candidates.tracks])
        if scene.unlike:
            return []
        if scene.masked:
            self._arms.see()
        pile = next((track.quad for track in reversed(self._lying.tracks) if track.face_up), None)
        for glance in self._attention.glances(lying, pile):
            self._look(glance)
        if scene.masked:
            self._settle()
        return self._reporter.collect()

    def finish(self) -> list[Observation]:
        for track in self._candidates.let_go(self._lying.known, busy := self._busy(), last_look=True):
            self._lay(track, busy)
        self._arms.end_all()
        self._reporter.arms(math.inf, unsettled=())
        return self._reporter.collect()

    def _look(self, glance: Glance) -> None:
        scene, box = self.scene, glance.box
        box = bounds([box, *(t.quad.scaled(GRIP) for t in self._candidates.tracks if box.overlap(t.quad))])
        known = [track for track in self._tracks if track.face_up and box.overlap(track.quad)]
        older = [track.seen for track in known if track.id or track.time < scene.time - STEADY_S]
        if (found := self._sight.look(box, Expected([track.seen for track in known], older))) is None:
            self._attention.hurry(glance.cells)
            return
        changed, fingers = scene.pixels(glance.cells), scene.pixels(grown(scene.person))
        above: list[Quad] = []
        new = []
        for detection in self._out_of_hand(found, box):
            if track := self._track_of(detection, above, fingers):
                on_top = not any(
                    each.quad.overlap(detection.quad) > COVERS for each in found[: found.index(detection)]
                )
                self._see_again(track, detection, Portrait.of(detection, scene, above, fingers), on_top)
            elif _is_new(detection, above, changed, scene):
                new.append(self._candidate(detection, Portrait.of(detection, scene, above, fingers)))
            else:
                continue
            if not (track and track.id):
                self._candidates.glimpse(detection)
                above += [detection.quad] if detection.whole or detection.outlined else []
        for track in reversed(new):
            self._candidates.add(track)
        if glance.settled:
            scene.explain(glance.cells)
        else:
            self._replay.add(scene, glance.box, found)

    def _out_of_hand(self, found: list[Detection], box: Quad) -> list[Detection]:
        scene, lying = self.scene, [track.seen for track in self._lying.tracks]
        faces = [each for each in found if each.indices]
        faces = [face for face in faces if not any(old.shows(i) for old in lying for i in face.indices)]
        held = in_fans(faces, [track.seen for track in self._candidates.tracks], scene)
        scene.find_fans(box, [face.quad for face in held])
        self._candidates.forget(held)
        others = (each for each in found if each not in held)
        return [each for each in others if each.indices or not scene.is_in_fan(each.quad.centre)]

    def _track_of(self, detection: Detection, above: Sequence[Quad], fingers: np.ndarray) -> Track | None:
        """The one that has an index just there, or else whose print is what shows there."""
        quad, tracks = detection.quad, self._not_ruled_out(detection)
        for track in tracks:
            if any(map(track.seen.shows, detection.indices)):
                return track
        for track in tracks:
            near = abs(track.quad.centre - quad.centre) < _SAME_PLACE * quad.length
            if near or (detection.indices and self._sight.misfit(detection.indices[0], track.quad) < 1):
                corner_only = detection.sure and track.sure and not track.is_named(detection.reading)
                there = covered([detection.indices[0].quad if corner_only else quad], track.portrait.window)
                showing = track.portrait.showing(above, fingers) & there
                if track.portrait.likeness(self.scene.texture, showing) > SHOWING:
                    return track
        return None

    def _not_ruled_out(self, detection: Detection) -> list[Track]:
        """The tracks that it may be by their names alone, topmost first."""
        tracks, reading = self._tracks[::-1], detection.reading
        names = [index.reading.card for index in detection.indices if index.reading.confidence > _LIKELY]
        if not (detection.sure or (len(names) > 1 and len({*names}) == 1)):
            return tracks

        def is_another(track: Track) -> bool:
            settled = track.sure or (track.reading and track.seen_at == self.scene.time)
            misread = track.id and detection.may_be_misread(track.reading)
            return bool(settled) and not (track.is_named(reading) or misread)

        return [track for track in tracks if not is_another(track)]

    def _see_again(self, track: Track, detection: Detection, portrait: Portrait, on_top: bool) -> None:
        """A candidate is known by its clearest look. A card on the table can only be read better."""
        track.seen_at, was = self.scene.time, track.reading
        if track in self._lying.tracks and detection.sure and track.is_named(detection.reading):
            if on_top:  # or else a card that shows more of itself may be what hides those between
                self._lying.uncover(track, detection)
            if detection.whole and not track.portrait.is_clear(self.scene.texture):
                track.seen, track.portrait, track.missing = detection, portrait, False
        if not track.id and detection.clarity >= track.seen.clarity:
            track.seen, track.portrait = detection, portrait
            track.follow(self._candidates.path_of(detection), self.scene)
        if track.face_up and not (track.id and track.sure):
            self._read(track, detection)
            if track.id and track.reading and (track.sure or not track.is_named(was)):
                self._reporter.reread(track, self.scene.time)

    def _read(self, track: Track, detection: Detection) -> None:
        if track.read(detection) or track.face is None:
            track.face = picture_of(detection, self.scene)

    def _candidate(self, detection: Detection, portrait: Portrait) -> Track:
        scene, quad = self.scene, detection.quad
        landing = portrait.landing(scene)
        # On a heap, much of its print may be that of older cards. Its indices are its own, if not hidden.
        # Something that passes may match so small a print, so with two to go by, neither may have a gap.
        gaps = len(detection.indices) == 1
        corners = (Portrait(scene, index.quad).landing(scene, gaps=gaps) for index in detection.indices)
        corner = min(filter(None, corners), default=None)
        if corner and (landing is None or corner[0] > landing[0] + LATELY_S):
            landing = corner
        elif corner and landing and not (detection.outlined or detection.whole):
            landing = landing[0], max(landing[1], corner[1])
        # A card that lies just where a like one does seems to have landed when that one did.
        beneath = (old.time for old in self._lying.tracks if old.quad.overlap(quad) > SQUARELY)
        if landing is None or landing[0] < max(beneath, default=-math.inf):
            landing = (self._arms.last_near(quad) or scene.history[0].time,) * 2
        before, time = landing
        track = Track(detection, portrait, scene.time, time, time, time - before)
        if detection.face_up:
            self._read(track, detection)
        track.follow(self._candidates.path_of(detection), scene)
        return track

    def _busy(self) -> np.ndarray:
        scene = self.scene
        return scene.pixels(grown(scene.person | ~scene.still()) | scene.fans)

    def _settle(self) -> None:
        scene, busy = self.scene, self._busy()
        self._candidates.restack(self._lying.tracks)
        for track in self._candidates.let_go(self._lying.known, busy):
            self._lay(track, busy)
        self._lying.check(busy)
        for track in self._lying.tracks:
            waits = _SECOND_LOOKS_S[track.second_looks :]
            if track.face_up and waits and not track.sure and scene.time > track.seen_at + waits[0]:
                track.second_looks += 1
                self._attention.doubt(track.quad)
        self._reporter.arms(scene.time, unsettled=[t.quad for t in self._tracks if t.stirred or not t.id])

    def _lay(self, track: Track, busy: np.ndarray) -> None:
        scene = self.scene
        if track.face_up and track.seen.outlined and track.seen_at > scene.time - LATELY_S:
            self._read_closely(track)
        if not self._is_plausible(track):
            return
        self._sight.learn(track.seen)
        lying = [*self._lying.tracks, track]
        raced = any(old.face_up and abs(old.time - track.time) < LATELY_S for old in lying[:-1])
        if not track.seen.whole:  # it may have come first, and its corner have been under a hand till now
            gaps = (track.time - old.time for old in self._tracks if old.quad.overlap(track.quad) > COVERS)
            track.slack = max([track.slack, *(gap for gap in gaps if gap < 2 * LATELY_S)])
        played = {each.reading.card for each in lying if each.reading}
        self._lying.lay(track, busy, self._replay.around(track.time, played) if raced else ())
        self._reporter.correct_places(scene.time)

    def _is_plausible(self, track: Track) -> bool:
        """A card that shows only one corner must be under another, and a misread corner is that one's own."""
        seen = track.seen
        inside = self.scene.contains(seen.quad.scaled(EDGE))
        if not (seen.indices and inside) and not self._is_flat(track):
            return False
        lately = (old for old in self._lying.tracks if abs(old.time - track.time) < RESTED_S)
        own = [index for index in seen.indices if track.is_named(index.reading)]
        if any(old.is_named(track.reading) and old.seen.may_own(index) for old in lately for index in own):
            return False
        if not seen.indices:
            return not seen.face_up or self._is_unread_card(track)
        # An unsure corner by itself is mostly that of a known card, unless it came under another one.
        uppers = [each.quad for each in self._tracks if each.layer > track.layer - MASK_S]
        if not (track.sure or seen.whole):
            beside = not any(quad.holds(seen.indices[0].centre) for quad in uppers)
            return beside and merit(track.reading)[1] > _LIKELY and bool(seen.outlined or (inside and uppers))
        others = (each for each in self._tracks if inside or each.id or each.seen.whole)
        covered_up = self.scene.contains(seen.quad) and any(seen.quad.overlap(each.quad) for each in others)
        return bool(seen.outlined) or seen.whole or covered_up

    def _is_flat(self, track: Track) -> bool:
        """One that sticks out from under another may be outlined badly, and is as flat as that is."""
        seen = track.seen
        if track.sure and not seen.whole:
            tops = (each.seen for each in self._candidates.tracks if each.free and each.seen.whole)
            seen = next((top for top in tops if top.outlined and track.quad.overlap(top.quad) > 1 / 2), seen)
        return self._sight.is_flat(seen) or track.refills(self._lying.known)

    def _is_unread_card(self, track: Track) -> bool:
        """The edges of several faces can pass for one, so on a heap it must have been seen to come."""
        on_heap = any(old.face_up and track.quad.overlap(old.quad) > COVERS for old in self._lying.tracks)
        came = not on_heap or (track.slack > 0 and self._arms.brought(track.time, track.quad))
        return came and track.seen.whole and self._sight.practised

    def _read_closely(self, track: Track) -> None:
        scene = self.scene
        if not track.sure:
            self._sight.read_closely(track.seen)
            self._read(track, track.seen)
        if self._mirror_gain > -MIRRORED_INDICES:
            self._mirror_gain += mirror_gain(self._recogniser, scene.frame.full, scene.in_full(track.quad))


def _is_new(detection: Detection, above: Sequence[Quad], changed: np.ndarray, scene: SceneModel) -> bool:
    """Pips, and the edges of several cards, can pass for a card, but they were there before.

    `changed` is what is being looked at. A sure corner may have come beside that, under a hand.
    """
    (rows, columns), quad = changed.shape, detection.quad
    if not (0 < quad.centre.real < columns and 0 < quad.centre.imag < rows):
        return False
    if detection.sure and (detection.whole or any(quad.overlap(upper) > COVERS for upper in above)):
        return True
    corner = scene.under(detection.indices[0].quad, scene.changed) if detection.sure else ()
    if 2 * np.count_nonzero(corner) > len(corner):
        return True
    window = quad.window(changed.shape)
    showing = covered([quad], window) & ~covered((each.scaled(1.15) for each in above), window)
    return bool(changed[window][showing].sum() > _NEW * showing.sum())
