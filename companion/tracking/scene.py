"""The small stream, frame by frame: what is moving, what has changed, and where people are.

Pictures are compared by their texture, the fine detail of the logarithm of the light. Flicker, a lamp, a
drift of colour and the inside of a shadow all leave it as it was.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from companion.frames import Frame, Picture
from companion.tracking.foreground import Foreground, grown, median_of, opened
from companion.tracking.quads import Quad, covered, whole

if TYPE_CHECKING:
    from companion.vision.people import PeopleFinder

CELL_PX = 4
HISTORY_S = 3.0
FLAT = 128  # the texture of a plain surface; each step from it is about 1% of contrast
_LOG_LEVELS = (100 * np.log(np.arange(256) / 24 + 1)).astype(np.uint8)
_DETAIL_PX = 7
_MOVING, _CHANGED = 4.0, 7.0  # steps of texture, over a cell
_ABOVE_NOISE = 2.5
_STILL_S = 0.05
_ACTIVE = 0.004  # of the picture
MASK_S = 0.06  # between two masks, at the least
_LIVELY_S = 0.1
STEADY_S = 1.0  # no hand in the air keeps a card to within a pixel for so long
_CALM_S, _PART_OF_TABLE_S = 0.3, 1.5
_GRAIN = (np.arange(256) - FLAT).clip(-5, 5).astype(np.float32)  # so that the cloth counts, and not the cards
_SHAKEN, _UNLIKE = 0.8, 0.3  # of the usual likeness to the table
_FEATURES = 80
_LEAST_SHIFT_PX = 0.4
_FURTHEST_SHIFT = 0.2  # of the picture's long side
_HIDDEN = 0.6  # of the picture


class Moment(NamedTuple):
    time: float
    texture: np.ndarray
    person: np.ndarray  # the latest mask


class SceneModel:
    """Places are pixels of the first frame's small picture, and stay so when the camera is bumped.

    Masks have one entry for each square cell of `CELL_PX`.
    """

    def __init__(self, frame: Frame, people: "PeopleFinder") -> None:
        self.frame = frame
        self.shape = frame.small.shape[:2]
        self._cells = max(self.shape[1] // CELL_PX, 1), max(self.shape[0] // CELL_PX, 1)
        self._turn, self._shift = 1 + 0j, 0j  # from a place to where it is in the latest frame
        self.picture = frame.small
        self._foreground = Foreground(people, frame.small, self._cells[::-1])
        self.history = deque([Moment(frame.time, _texture(frame.small), self.person)])
        self._explained = np.full(self.shape, FLAT, np.uint8)  # as it was when last looked at
        self._grain = self.texture.copy()  # of the table
        self._moved_at = np.full(self._cells[::-1], frame.time)
        self.changed = np.zeros(self._cells[::-1], bool)
        self._anchor = self.texture.copy()  # each cell as it was when it last strayed
        self._strayed_at, self._bare_at = self._moved_at.copy(), self._moved_at.copy()
        self._adopted_at = self._moved_at.copy()  # when the table last came to look different there
        self._masked_at, self._refresh_at, self._usual_likeness = -math.inf, frame.time, 0.0
        self.stopped = self.changed.copy()  # under the cards that are not yet known to lie there
        self.resting = self.changed.copy()  # where someone has stayed: knees, idle hands and fans of cards
        self.fans = self.changed.copy()  # of cards, held at the picture's edge
        self._active_at, self._fidgets = frame.time, 0.0
        self.masked = False  # whether the masks are this frame's own
        self.unlike = False  # whether this seems to be another view

    @property
    def time(self) -> float:
        return self.frame.time

    @property
    def texture(self) -> np.ndarray:
        return self.history[-1].texture

    @property
    def person(self) -> np.ndarray:
        return self._foreground.person

    @property
    def held(self) -> np.ndarray:
        return self._foreground.held

    @property
    def carried(self) -> np.ndarray:
        return self._foreground.carried

    @property
    def grasping(self) -> np.ndarray:
        return self._foreground.grasping

    @property
    def steady(self) -> np.ndarray:
        """What has not so much as drifted. A hand that sways is too slow to count as moving."""
        return self._strayed_at < self.time - STEADY_S

    @property
    def swaying(self) -> np.ndarray:
        """Those who rest there, but are not steady. Only their edges and their print show it."""
        return np.asarray(grown(self.resting & ~self.steady, 2) & self.resting)

    @property
    def hidden(self) -> bool:
        return self.unlike or self.person.mean() > _HIDDEN

    def see(self, frame: Frame, lying: Sequence[Quad], stopped: Sequence[Quad]) -> None:
        """The cards that are `lying` are part of the table. Those that have only `stopped` may be held."""
        self.frame, before = frame, self.texture
        self.picture = self._steadied(frame.small)
        self.history.append(Moment(frame.time, _texture(self.picture), self.person))
        while self.history[0].time < frame.time - HISTORY_S:
            self.history.popleft()
        motion = self._difference(self.texture, before)
        noise = _ABOVE_NOISE * float(median_of(motion[::4, ::4]))
        moving = motion > max(_MOVING, noise)
        self._moved_at[moving] = frame.time
        self.masked = frame.time - self._masked_at >= self._mask_period(
            np.count_nonzero(moving) / moving.size
        )
        if self.masked:
            self._check_view()
            self.changed = self._difference(self.texture, self._explained) > max(_CHANGED, noise)
            strayed = self._difference(self.texture, self._anchor) > max(_CHANGED, noise)
            cv2.copyTo(self.texture, self.pixels(strayed).view(np.uint8), self._anchor)
            self._strayed_at[strayed] = frame.time
            self.stopped = self.cells_of(stopped)
            self._find_people(lying)

    def _mask_period(self, moving: float) -> float:
        """Masks are costly, so they come often only while more is moving than people's usual fidgets."""
        self._fidgets += (moving - self._fidgets) / (10 if moving < self._fidgets else 300)
        if moving > _ACTIVE + 1.5 * self._fidgets:
            self._active_at = self.time
        if self.time - self._active_at < _CALM_S:
            return MASK_S if self._fidgets < _ACTIVE else 1.5 * MASK_S
        return 2.5 * MASK_S if moving > _ACTIVE else _CALM_S

    def _check_view(self) -> None:
        likeness = self._likeness()
        if likeness < _SHAKEN * self._usual_likeness and self._follow_bump():
            self.picture = self._steadied(self.frame.small)
            self.history[-1] = Moment(self.time, _texture(self.picture), self.person)
            likeness = self._likeness()
        self.unlike = likeness < _UNLIKE * self._usual_likeness > _UNLIKE**2
        if not self.unlike and self._masked_at > -math.inf:
            self._usual_likeness += (likeness - self._usual_likeness) / 8

    def still(self, seconds: float = _STILL_S) -> np.ndarray:
        return self._moved_at < self.time - seconds

    def newcomers(self, since: float) -> np.ndarray:
        """Those who may be grasping something, less any knee or idle arm that looks as it did before then."""
        return opened(self.grasping & (self._foreground.altered | (self._adopted_at > since)))

    def explain(self, cells: np.ndarray) -> None:
        """They have been looked at, and are no longer a change."""
        cv2.copyTo(self.texture, self.pixels(cells).view(np.uint8), self._explained)
        self.changed = self.changed & ~cells

    def settle(self, quad: Quad) -> None:
        """A card has come to lie there, or has gone, and that is now how the table looks."""
        self._adopt(self.cells_of([quad]) & self.still() & ~grown(self.person))

    def find_fans(self, box: Quad, cards: Sequence[Quad]) -> None:
        """These are all the fanned cards in the box."""
        self.fans = self.fans & ~self.cells_of([box.scaled(0.8)]) | self.cells_of(cards)

    def is_in_fan(self, place: complex) -> bool:
        return bool(self.under(Quad(place, -1j * CELL_PX, CELL_PX), self.fans).any())

    def cells_of(self, cards: Sequence[Quad]) -> np.ndarray:
        return covered((quad.scaled(1.15).mapped(1 / CELL_PX) for quad in cards), whole(self.changed))

    def _adopt(self, cells: np.ndarray) -> None:
        pixels = self.pixels(cells).view(np.uint8)
        self._adopted_at[cells & self._foreground.altered] = self.time
        self._foreground.adopt(self.picture, pixels)
        cv2.copyTo(self.texture, pixels, self._grain)

    def doubt(self, quad: Quad) -> None:
        """Have it looked at again."""
        self._explained[quad.window(self.shape)] = 0

    def contains(self, quad: Quad) -> bool:
        return all(0 < c.real < self.shape[1] and 0 < c.imag < self.shape[0] for c in quad.corners)

    def nearest_edge(self, place: complex) -> complex:
        rows, columns = self.shape
        edges = (
            complex(place.real, 0),
            complex(place.real, rows),
            1j * place.imag,
            complex(columns, place.imag),
        )
        return min(edges, key=lambda edge: abs(edge - place))

    def pixels(self, cells: np.ndarray) -> np.ndarray:
        return cv2.resize(cells.view(np.uint8), self.shape[::-1], interpolation=cv2.INTER_NEAREST).view(bool)

    def under(self, quad: Quad, cells: np.ndarray) -> np.ndarray:
        """The entries of a mask that lie in the quad."""
        small = quad.mapped(1 / CELL_PX)
        window = small.window(cells.shape)
        return np.asarray(cells[window][covered([small], window)])

    def in_full(self, quad: Quad) -> Quad:
        """Where it is in the latest frame's full picture."""
        return quad.mapped(*self._to_full())

    def crop(self, box: Quad) -> tuple[Picture, complex, complex]:
        """That part of the full picture, with the factor and shift that take its pixels to places."""
        factor, shift = self._to_full()
        rows, columns = box.mapped(factor, shift).window(self.frame.full.shape)
        origin = complex(columns.start, rows.start)
        return self.frame.full[rows, columns], 1 / factor, (origin - shift) / factor

    def _to_full(self) -> tuple[complex, complex]:
        scale = max(self.frame.full.shape[:2]) / max(self.shape)
        return self._turn * scale, self._shift * scale

    def _difference(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return cv2.resize(cv2.absdiff(one, other), self._cells, interpolation=cv2.INTER_AREA)

    def _find_people(self, lying: Sequence[Quad]) -> None:
        self._foreground.see(self.picture, ~self.still(_LIVELY_S), self.stopped)
        occupied = self.person | self.held
        self._bare_at[~grown(occupied)] = self.time
        self.resting = occupied & (self._bare_at < self.time - STEADY_S)
        self._masked_at, parts = self.time, self._foreground.parts
        if not self.unlike and self.time >= self._refresh_at:
            # Whoever keeps quite still joins the table too, lest a ghost last for ever; but not over a card.
            hiding = (self.cells_of(lying) | self.stopped) & self.person & self.changed
            kept = (np.bincount(parts[hiding], minlength=parts.max() + 1) > 0)[parts] | grown(
                ~self.still(_PART_OF_TABLE_S), 3
            )
            self._adopt(~kept)
            self._refresh_at = self.time + _CALM_S

    def _likeness(self) -> float:
        """The correlation of the cloth's grain with what it was, where nobody is over it."""
        clear = ~self.person
        now, then = (
            cv2.LUT(cv2.resize(each, self._cells, interpolation=cv2.INTER_NEAREST), _GRAIN)[clear]
            for each in (self.texture, self._grain)
        )
        return float(now @ then / math.sqrt(max((now @ now) * (then @ then), 1)))

    def _steadied(self, picture: Picture) -> Picture:
        if not self._shift:
            return picture
        turn, shift = self._turn, self._shift
        warp = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(picture, warp, self.shape[::-1], None, flags, cv2.BORDER_REPLICATE))

    def _follow_bump(self) -> bool:
        """Whether most of the table has shifted as one."""
        then, now = (
            cv2.equalizeHist(cv2.extractChannel(each, 1)) for each in (self._foreground.table, self.picture)
        )
        features = cv2.goodFeaturesToTrack(
            then, _FEATURES, 0.01, 20, mask=self.pixels(~self.person).view(np.uint8)
        )
        if features is None or len(features) < _FEATURES / 8:
            return False
        found = cv2.calcOpticalFlowPyrLK(then, now, features, features.copy(), maxLevel=3)[0]
        warp, agreeing = cv2.estimateAffinePartial2D(features, found, ransacReprojThreshold=1)
        if warp is None or agreeing.mean() < 1 / 3:
            return False
        turn, shift = complex(*warp[:, 0]), complex(*warp[:, 2])
        middle = complex(*self.shape[::-1]) / 2
        moved = abs((turn - 1) * middle + shift) + abs((turn - 1) * middle)
        turn, shift = self._turn * turn, self._turn * shift + self._shift
        if moved < _LEAST_SHIFT_PX or abs(shift) > _FURTHEST_SHIFT * max(self.shape):
            return False
        self._turn, self._shift = turn, shift
        return True


def _texture(picture: Picture) -> np.ndarray:
    levels = cv2.LUT(cv2.extractChannel(picture, 1), _LOG_LEVELS)  # in green, red ink is as dark as black
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (_DETAIL_PX, _DETAIL_PX)), -1, FLAT)
