"""One card, followed from picture to picture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import cv2
import numpy as np

from companion.frames import Picture, Recognition
from companion.observations import CARD_LENGTH
from companion.tracking.quads import Quad, covered
from companion.tracking.readings import merit, pooled
from companion.tracking.scene import CELL_PX, FLAT, SceneModel
from companion.tracking.sight import SAME_SIZE, Detection, Index

SHOWING = 0.4  # the least likeness of a card that is there, with fingers on it
COVERS = 0.3  # of another card's area
_SHIFTED = 0.7 / CARD_LENGTH  # the least movement that is not noise
_SAME_PATTERN = 0.75  # a correlation
_INK = 6  # steps of texture
_TELLING = 0.25  # of a card's ink, which is enough to say whether it is there
_IN_VIEW = 0.55  # of its area, which is enough too
_BORDER = 0.07  # of a card's size, within which a pixel may be either its own or another's
_HIDDEN_S = 0.6  # by a hand that the mask missed
_READINGS_KEPT = 8
_SAME_SLOT = 0.45  # card lengths
_SAME_POSE = 0.8  # of each card's area


class Portrait:
    """A card's print, as it lay in the small stream. It says whether that card is there in another frame."""

    def __init__(self, scene: SceneModel, quad: Quad) -> None:
        self.window, self._length = quad.window(scene.shape), quad.length
        self._cells = quad.scaled(1 / 2).mapped(1 / CELL_PX).window(scene.person.shape)  # its middle
        self.area = covered([quad.scaled(1 - _BORDER)], self.window)
        self._texture = scene.texture[self.window].copy()
        depth = FLAT - self._texture.astype(np.int16)
        self._ink = np.where(self.area & (depth > _INK), depth, 0)

    @staticmethod
    def of(card: Detection, scene: SceneModel, above: Sequence[Quad], fingers: np.ndarray) -> "Portrait":
        """Without what lies over it. Its indices were read, so they are its own whatever seems to."""
        portrait = Portrait(scene, card.quad)
        own = portrait.showing(above, fingers) | covered((i.quad for i in card.indices), portrait.window)
        portrait._ink *= own if own.any() else portrait.area
        return portrait

    def showing(self, above: Iterable[Quad], busy: np.ndarray) -> np.ndarray:
        """Which of its pixels nothing lies over."""
        cards = covered((quad.scaled(1 + _BORDER) for quad in above), self.window)
        return np.asarray(self.area & ~cards & ~busy[self.window])

    def likeness(self, texture: np.ndarray, within: np.ndarray | None = None) -> float:
        """The share of its ink that shows. Any other print gives about 0."""
        ink = self._ink if within is None else self._ink * within
        shown = np.maximum(np.minimum(FLAT - texture[self.window].astype(np.int16), ink), -ink)
        return float(shown.sum() / max(ink.sum(), 1))

    def is_clear(self, texture: np.ndarray, within: np.ndarray | None = None) -> bool:
        return self.likeness(texture, within) > (1 + SHOWING) / 2

    def has_only_faded(self, texture: np.ndarray) -> bool:
        """A shadow or a blur weakens a print, but leaves its pattern as it was."""
        then, now = (each[self.area].astype(np.float32) for each in (self._texture, texture[self.window]))
        return bool(then.size and cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME_PATTERN)

    def is_in_view(self, part: np.ndarray) -> bool:
        return bool(part.sum() > _IN_VIEW * self.area.sum())

    def ink_in(self, part: np.ndarray) -> float:
        return float(self._ink[part].sum() / max(self._ink.sum(), 1))

    def landing(self, scene: SceneModel, *, gaps: bool = True) -> tuple[float, float] | None:
        """The frames between which it came to lie there, or None if it has for as long as is remembered."""
        first, missing = scene.time, None
        for moment in reversed(scene.history):
            if self.likeness(moment.texture) > SHOWING:
                first, missing = moment.time, None
            elif not gaps:
                return moment.time, first
            elif missing is None:
                missing = moment.time
            elif missing - moment.time > _HIDDEN_S and not moment.person[self._cells].any():
                break
        return None if missing is None else (missing, first)

    def has_shifted(self, texture: np.ndarray) -> bool:
        """Whether its ends have moved, by as little as a part of a pixel."""
        then, now = (each.astype(np.float32) for each in (self._texture, texture[self.window]))
        rows, columns = np.nonzero(self.area)
        if not len(rows):
            return False
        across, down = (
            cv2.Sobel((then + now) / 16, cv2.CV_32F, *way)[rows, columns] for way in ((1, 0), (0, 1))
        )
        radius = self._length / 2
        turning = (down * (columns - columns.mean()) - across * (rows - rows.mean())) / radius
        change = (then - now)[rows, columns]
        slopes = np.column_stack([across, down, turning])
        x, y, turn = motion = np.linalg.lstsq(slopes, change, rcond=None)[0]
        # The edge of a shadow changes it too, but not as any movement would.
        explained = np.var(slopes @ motion) > np.var(change) / 3
        return bool(explained and np.hypot(x, y) + abs(turn) > _SHIFTED * self._length)


@dataclass(eq=False)
class Track:
    seen: Detection  # the look that placed it
    portrait: Portrait
    seen_at: float
    time: float  # when it came to rest
    layer: float  # when it first did, which says what it lies on
    slack: float
    readings: list[Recognition] = field(default_factory=list)
    reading: Recognition | None = None  # what they add up to
    face: "Picture | None" = None  # as it was best read
    path: list[tuple[float, complex]] = field(default_factory=list)  # where it was seen on its way
    free: "tuple[float, Portrait] | None" = None  # when the fingers left it, and how it lay then
    id: int = 0  # none until it is known to lie on the table
    zone: int = 0
    place: complex = 0j  # in millimetres, as last reported
    stirred: bool = False  # something has passed over it since it was last known to be there
    missing: bool = False  # its place has shown without it
    uncovered_at: float = -math.inf  # it was out of sight till then, but cannot have gone sooner
    second_looks: int = 0

    @property
    def quad(self) -> Quad:
        return self.seen.quad

    @property
    def face_up(self) -> bool:
        return self.seen.face_up

    @property
    def sure(self) -> bool:
        return self.reading is not None and self.reading.sure

    def is_named(self, reading: Recognition | None) -> bool:
        return self.reading is not None and reading is not None and self.reading.card == reading.card

    def may_be(self, later: "Track") -> bool:
        """Whether it could have become that one, by being moved or turned over."""
        if self.reading and later.face_up:
            return self.is_named(later.reading)
        near = abs(self.quad.centre - later.quad.centre) < _SAME_SLOT * later.quad.length
        return near and (self.face_up == later.face_up or SAME_SIZE * self.quad.length > later.quad.length)

    def refills(self, others: Iterable["Track"]) -> bool:
        """Whether it is a back that lies just as one of those did, and so is as flat on the table."""
        backs = (old.quad for old in others if not old.face_up and self.seen.whole and not self.face_up)
        return any(min(quad.overlap(self.quad), self.quad.overlap(quad)) > _SAME_POSE for quad in backs)

    def read(self, detection: Detection) -> bool:
        """Whether it is the clearest look yet."""
        best = max(map(merit, self.readings), default=merit(None))
        readings = [*self.readings, *(index.reading for index in detection.indices)]
        self.readings = sorted(readings, key=merit)[-_READINGS_KEPT:]
        self.reading = pooled(self.readings)
        return merit(detection.reading) > best or (detection.sure and detection is self.seen)

    def follow(self, path: list[tuple[float, complex]], scene: SceneModel) -> None:
        """It was seen on its way here, so it stopped later than that."""
        textures = {moment.time: moment.texture for moment in scene.history}
        # If its print was already here, that was only a bad guess at where it lay.
        path = [(time, place) for time, place in path if not self.portrait.is_clear(textures[time])]
        if path and path[-1][0] > max((time for time, _ in self.path), default=-math.inf):
            self.path = [*(step for step in self.path if step[0] < path[0][0]), *path]
            stopped = next(moment.time for moment in scene.history if moment.time > path[-1][0])
            if stopped > self.time:
                self.time, self.slack = stopped, stopped - path[-1][0]
                self.layer = max(self.layer, stopped)

    def continues(self, earlier: "Track") -> None:
        self.id, self.zone, self.layer, self.path = earlier.id, earlier.zone, earlier.layer, []
        if self.face_up and merit(earlier.reading) > merit(self.reading):
            self.readings, self.reading, self.face = earlier.readings, earlier.reading, earlier.face

    def is_there(self, scene: SceneModel, above: Iterable[Quad], busy: np.ndarray) -> bool | None:
        """None if too little of it shows to say."""
        if self.sure and self.shows_an_index(scene):
            return True
        showing = self.portrait.showing(above, busy)
        if self.portrait.ink_in(showing) < _TELLING and not self.portrait.is_in_view(showing):
            return None
        return self.portrait.likeness(scene.texture, showing) > SHOWING

    def shows_an_index(self, scene: SceneModel, but: Sequence[Index] = ()) -> bool:
        """On a heap, the rest of its print may be under a card that was missed, or be another's."""
        own = (index for index in self.seen.indices if not any(o.quad.holds(index.centre) for o in but))
        corners = (covered([index.quad], self.portrait.window) for index in own)
        # A card that slides over so small a print may match it in one frame, but not in two.
        latest = [moment.texture for moment in islice(reversed(scene.history), 2)]
        return any(all(self.portrait.is_clear(each, corner) for each in latest) for corner in corners)

    def last_shown(self, scene: SceneModel, before: float = math.inf) -> float:
        shown = (
            m.time
            for m in reversed(scene.history)
            if m.time < before and self.portrait.likeness(m.texture) > SHOWING
        )
        return next(shown, scene.history[0].time)
