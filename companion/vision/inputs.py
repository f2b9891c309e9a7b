"""What the networks are shown. Training uses these same functions."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.frames import Picture

FINDER_INDEX_PX = 20  # the finder is shown pictures scaled so that an index is about this long
OUTLINER_CARD_PX = 48
CELL_PX = 4  # the finder and the outliner answer once for each square of this side
CROP_WIDTH_PX, CROP_HEIGHT_PX = 40, 48
CROP_INDEX_PX = 34

# On a logarithmic scale a dim lamp only adds a constant, which a convolution can ignore.
_LOG_LEVELS = (1.5 * np.log((np.arange(256) + 12) / 100)).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Pose:
    """Where an index lies. The angle is that of the way from its suit to its rank, in radians."""

    x: float
    y: float
    angle: float
    length: float

    def nudged(self, right: float, up: float, turn: float, log_zoom: float) -> "Pose":
        """`right` and `up` are shares of the length, as seen in the upright crop."""
        cos, sin = self.length * np.cos(self.angle), self.length * np.sin(self.angle)
        x, y = self.x + up * cos - right * sin, self.y + up * sin + right * cos
        return Pose(float(x), float(y), float(self.angle + turn), float(self.length * np.exp(log_zoom)))

    def scaled(self, factor: float) -> "Pose":
        return Pose(self.x * factor, self.y * factor, self.angle, self.length * factor)

    def distance(self, other: "Pose") -> float:
        return float(np.hypot(self.x - other.x, self.y - other.y))


def log_levels(picture: Picture) -> np.ndarray:
    return cv2.LUT(picture, _LOG_LEVELS)


def upright_crop(picture: Picture, pose: Pose) -> np.ndarray:
    """The index with its rank at the top."""
    step = pose.length / CROP_INDEX_PX
    cos, sin = step * np.cos(pose.angle), step * np.sin(pose.angle)
    across, down = (CROP_WIDTH_PX - 1) / 2, (CROP_HEIGHT_PX - 1) / 2
    to_picture = np.array(
        [
            [-sin, -cos, pose.x - 0.5 + sin * across + cos * down],
            [cos, -sin, pose.y - 0.5 - cos * across + sin * down],
        ]
    )
    return cv2.warpAffine(
        picture,
        to_picture,
        (CROP_WIDTH_PX, CROP_HEIGHT_PX),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def standardised(crops: list[np.ndarray]) -> np.ndarray:
    """Each crop at the same brightness and contrast."""
    batch = np.array(crops, np.float32)
    flat = batch.reshape(len(crops), -1)
    flat -= flat.mean(axis=1, keepdims=True)
    flat /= np.sqrt(np.square(flat).mean(axis=1, keepdims=True)) + 2
    return batch
