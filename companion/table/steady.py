"""Follow a bumped camera, so that a place on the table keeps its place in the working picture."""

import cv2
import numpy as np

from companion.table.shapes import Image, Mask, as_mask

_CELLS = 8  # landmarks are spread over a grid this many cells square
_FAINTEST_LANDMARK = 2e-5
_FEWEST_LANDMARKS = 6
_UNSETTLED = 0.45  # the part of the landmarks that must look different before a bump is suspected
_SHIFT_SHOWS = 0.3  # of a landmark's contrast, for a shift of about half a pixel
_NOISE = 2  # grey levels
_NARROWEST_SPREAD = 0.4  # of the picture's long side; anything less may be a pile being slid
_SMALLEST_BUMP_PX = 0.25
_LARGEST_BUMP = 0.2  # of the long side
_AGREEMENT_PX = 0.8
_FLOW_WINDOW_PX = (15, 15)
_TRUE_MATCH = 12.0  # mean grey levels between a landmark and where it is found


class Steadier:
    def __init__(self) -> None:
        self.warp: Image | None = None  # from the working picture to the camera's; none until a bump
        self._landmarks: Image = np.empty((0, 2), np.float32)
        self._grey: Image = np.empty((0, 0), np.uint8)
        self._around: Image = np.empty((0, 9), int)  # where the pixels round each landmark are

    def steadied(self, picture: Image) -> Image:
        if self.warp is None:
            return picture
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, self.warp, picture.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)

    def in_view(self, like: Image) -> Mask:
        """The part of the table that the camera still sees."""
        whole = np.full(like.shape[:2], 255, np.uint8)
        if self.warp is None:
            return whole
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return as_mask(cv2.warpAffine(whole, self.warp, whole.shape[::-1], flags=flags))

    def learn(self, table: Image) -> None:
        """Take the sharpest corner in each cell as a landmark."""
        self._grey = cv2.cvtColor(table, cv2.COLOR_BGR2GRAY)
        strength = cv2.cornerMinEigenVal(self._grey, 5)
        high, wide = (max(1, side // _CELLS) for side in strength.shape)
        found = []
        for top in range(0, strength.shape[0] - high + 1, high):
            for left in range(0, strength.shape[1] - wide + 1, wide):
                _, best, _, (x, y) = cv2.minMaxLoc(strength[top : top + high, left : left + wide])
                if best > _FAINTEST_LANDMARK:
                    found.append((left + x, top + y))
        self._landmarks = np.array(found, np.float32).reshape(-1, 2)
        width = table.shape[1]
        steps = np.add.outer([-width, 0, width], [-1, 0, 1]).ravel()
        self._around = np.add.outer((self._landmarks @ (1, width)).astype(int), steps)

    def suspects_bump(self, picture: Image, table: Image) -> bool:
        if len(self._landmarks) < _FEWEST_LANDMARKS:
            return False
        green = 3 * self._around + 1
        now, then = (image.take(green, mode="clip").astype(np.int16) for image in (picture, table))
        shifted = np.abs(now - then).max(axis=1) > _SHIFT_SHOWS * np.ptp(then, axis=1) + _NOISE
        return bool(shifted.mean() > _UNSETTLED)

    def follow(self, picture: Image) -> bool:
        """Line the table up with the camera's picture again. True if that moved it."""
        if len(self._landmarks) < _FEWEST_LANDMARKS:
            return False
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        grey = cv2.convertScaleAbs(grey, alpha=cv2.mean(self._grey)[0] / max(1.0, cv2.mean(grey)[0]))
        expected = self._landmarks if self.warp is None else _through(self.warp, self._landmarks)
        warp = self._fit(grey, expected, levels=3)
        if warp is None:
            warp = self._fit(grey, self._landmarks + self._slide(grey), levels=1)
        if warp is None:
            return False
        places = _through(warp, self._landmarks)
        if np.abs(places - self._landmarks).max() > _LARGEST_BUMP * max(grey.shape):
            return False
        if np.abs(places - expected).max() < _SMALLEST_BUMP_PX:
            return False
        self.warp = warp
        return True

    def _slide(self, grey: Image) -> Image:
        """The shift of the whole picture, which a patterned cloth does not mislead as it does a landmark."""
        window = cv2.createHanningWindow(grey.shape[::-1], cv2.CV_32F)
        shift, _ = cv2.phaseCorrelate(self._grey.astype(np.float32), grey.astype(np.float32), window)
        return np.array(shift, np.float32)

    def _fit(self, grey: Image, guess: Image, levels: int) -> Image | None:
        found, status, error = cv2.calcOpticalFlowPyrLK(
            self._grey,
            grey,
            self._landmarks,
            guess.copy(),
            winSize=_FLOW_WINDOW_PX,
            maxLevel=levels,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        good = (status.ravel() == 1) & (error.ravel() < _TRUE_MATCH)
        needed = max(_FEWEST_LANDMARKS, 0.4 * len(good))
        if good.sum() < needed:
            return None
        warp, agree = cv2.estimateAffine2D(
            self._landmarks[good], found[good], ransacReprojThreshold=_AGREEMENT_PX, maxIters=200
        )
        agreeing = self._landmarks[good][agree.ravel() == 1]
        if len(agreeing) < needed or np.ptp(agreeing, axis=0).max() < _NARROWEST_SPREAD * max(grey.shape):
            return None
        return np.asarray(warp)


def _through(warp: Image, points: Image) -> Image:
    moved: Image = (points @ warp[:, :2].T + warp[:, 2]).astype(np.float32)
    return moved
