"""What the table is believed to look like, what differs from that now, and for how long it has been still."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from companion.frames import Frame
from companion.table.light import relit, shadowed
from companion.table.shapes import (
    Image,
    Mask,
    as_mask,
    box_of,
    count,
    cut,
    despeckled,
    differs,
    narrowed,
    widened,
)
from companion.table.steady import Steadier

MEMORY_S = 4.0
_TICK_S = 0.02  # stillness is counted in a byte for each pixel, so it stops at five seconds
_UPKEEP_S = 0.5
_LANDMARKS_S = 3.0
_FOLLOW_AGAIN_S = 0.15
_FAINTEST_CHANGE = 11  # grey levels
_NOISE_MARGIN = 6  # times the median difference between two frames
_EDGE_SLACK = 0.2  # of an edge's contrast, since edges shimmer
_ADAPTATION = 0.3
_LIGHT_VOTES = 6  # one is cast at each upkeep
_FURNITURE_VOTES = 40
_WARMING_UP_S = 5.0


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """One working picture: half the small stream's size, steadied, and in the table's own light."""

    time: float
    picture: Image
    changed: Mask


class Scene:
    def __init__(self, frame: Frame) -> None:
        picture = cv2.pyrDown(frame.small)
        self.table: Image = picture.copy()  # with its cards, and without the hands
        self.threshold = _FAINTEST_CHANGE
        self.steadier = Steadier()
        self.moving: Mask = np.zeros(picture.shape[:2], np.uint8)
        self._set_view(picture)
        self.now = Moment(frame.time, picture, self.moving)
        self.history = deque([self.now])
        self._stillness = self.moving.copy()
        self._votes = self.moving.copy()
        self._candidate: Image = picture.copy()
        self._anchor: Image = picture.copy()  # each pixel as it was when it last moved
        self.raw: Image = picture  # as the camera gave it, when it last changed
        self._upkeep_at = self._landmarks_at = self._follow_from = self._began = frame.time
        self._set_limits()
        self.steadier.learn(self.table)

    def see(self, frame: Frame) -> None:
        raw = cv2.pyrDown(frame.small)
        ticks = int(frame.time / _TICK_S) - int(self.now.time / _TICK_S)
        self._stillness = as_mask(cv2.add(self._stillness, np.array([float(ticks)])))
        if count(differs(raw, self.raw, self.threshold * 2 // 3)):
            self.raw = raw
            self._compare(frame.time, raw)
        else:
            self.moving = np.zeros_like(self.moving)
            self.now = Moment(frame.time, self.now.picture, self.now.changed)
        self.history.append(self.now)
        while self.history[0].time < frame.time - MEMORY_S:
            self.history.popleft()
        if frame.time - self._upkeep_at >= _UPKEEP_S:
            self._keep_up()

    def still_for(self, seconds: float) -> Mask:
        return as_mask(
            cv2.threshold(self._stillness, round(seconds / _TICK_S) - 1, 255, cv2.THRESH_BINARY)[1]
        )

    @property
    def stillness(self) -> Image:
        """For each pixel, in seconds."""
        return self._stillness * np.float32(_TICK_S)

    def adopt(self, area: Mask) -> None:
        """Take what lies in this area as part of the table."""
        if not count(area):
            return
        cv2.copyTo(self.now.picture, area, self.table)
        self._set_limits()
        self.now = Moment(self.now.time, self.now.picture, self.now.changed & ~area)

    def furniture(self) -> Mask:
        """What has looked the same for most of a good while, though hands may have passed over it.

        Light, shade and the first frame's mistakes are taken soon, but an arm may rest for long.
        """
        now, votes = self.now, self._votes
        elected: Mask = (votes > _LIGHT_VOTES) * np.uint8(255)
        if not count(elected):
            return elected
        if now.time - self._began > _WARMING_UP_S:
            box = box_of(elected)
            patient = (cut(votes, box) > _FURNITURE_VOTES) * np.uint8(255)
            cut(elected, box)[:] &= shadowed(cut(now.picture, box), cut(self.table, box)) | patient
        return elected & ~differs(now.picture, self._candidate, self.threshold)

    def _compare(self, time: float, raw: Image) -> None:
        picture = relit(self.steadier.steadied(raw), self.table)
        if time >= self._follow_from and self.steadier.suspects_bump(picture, self.table):
            if self.steadier.follow(raw):
                self._set_view(raw)
                picture = relit(self.steadier.steadied(raw), self.table)
            else:
                self._follow_from = time + _FOLLOW_AGAIN_S
        changed = despeckled(~as_mask(cv2.inRange(picture, self._darkest, self._lightest))) & self.in_view
        moving = differs(picture, self._anchor, self.threshold) & self.in_view
        cv2.copyTo(picture, moving, self._anchor)
        self.moving = despeckled(moving)
        self._stillness &= ~self.moving
        self.now = Moment(time, picture, changed)

    def _set_view(self, like: Image) -> None:
        self.in_view = self.steadier.in_view(like)
        self.rim = self.in_view & ~narrowed(self.in_view, 2)

    def _set_limits(self) -> None:
        edges = cv2.morphologyEx(self.table, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        slack = cv2.convertScaleAbs(edges, alpha=_EDGE_SLACK, beta=self.threshold)
        self._darkest, self._lightest = cv2.subtract(self.table, slack), cv2.add(self.table, slack)

    def _keep_up(self) -> None:
        """Follow slow drift where nothing is happening, and the camera's noise."""
        self._upkeep_at = self.now.time
        self._vote()
        quiet = self.still_for(_UPKEEP_S) & ~widened(self.now.changed, 2)
        # The whole must not drift, or it would part from what is remembered of the table under the cards.
        then, now = (np.array(cv2.mean(picture, quiet)[:3]) + 1 for picture in (self.table, self.now.picture))
        level = cv2.transform(self.now.picture.astype(np.float32), np.diag(then / now))
        drifted = cv2.addWeighted(self.table, 1 - _ADAPTATION, level, _ADAPTATION, 0, dtype=cv2.CV_8U)
        cv2.copyTo(drifted, quiet, self.table)
        before = self.history[max(0, len(self.history) - 2)].picture
        noise = float(np.median(cv2.absdiff(self.now.picture[::8, ::8], before[::8, ::8])))
        wanted = max(_FAINTEST_CHANGE, _NOISE_MARGIN * noise)
        self.threshold += int(np.sign(wanted - self.threshold))
        self._set_limits()
        if self.now.time - self._landmarks_at >= _LANDMARKS_S:
            self._landmarks_at = self.now.time
            self.steadier.learn(self.table)

    def _vote(self) -> None:
        """A running majority vote, at each pixel, on what has taken the table's place."""
        agrees = self.now.changed & ~differs(self.now.picture, self._candidate, self.threshold)
        self._votes = as_mask(cv2.subtract(cv2.add(self._votes, agrees & 1), ~agrees & 1))
        cv2.copyTo(self.now.picture, (self._votes == 0).view(np.uint8), self._candidate)
