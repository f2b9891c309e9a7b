"""The small pictures that travel with a gesture, and reading one again before a foul rests on it."""

from typing import TYPE_CHECKING

import cv2
import numpy as np

from companion.frames import Reading
from companion.table.shapes import Image, Quad
from companion.table.shots import Shot
from companion.table.sight import indices_of_any_size

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

_SIZE_PX = (200, 268)
_MARGIN = 0.06  # card lengths, for the error in an outline
_QUALITY = 88
_REPLAY_SIDE_PX = 240
_UPRIGHT = 0.9


def picture_of(quad: Quad, shot: Shot) -> bytes:
    """One card, upright and alone."""
    return _jpeg(shot.squared(quad.grown(_MARGIN), _SIZE_PX))


def picture_of_pile(shot: Shot) -> bytes:
    shrink = min(1.0, _REPLAY_SIDE_PX / max(shot.picture.shape[:2]))
    return _jpeg(cv2.resize(shot.picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))


def read_again(recogniser: "Recogniser", jpeg: bytes) -> Reading | None:
    """A second opinion, at every scale. Other cards may show, so the index nearest a corner is the card's."""
    picture: Image | None = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if picture is None:
        return None
    height, width = picture.shape[:2]
    corners = []
    for sighting in indices_of_any_size(recogniser, picture):
        x, y = sighting.centre
        if abs(sighting.up[1]) > _UPRIGHT:
            from_corner = (min(x, width - x) + (y if sighting.up[1] < 0 else height - y)) / height
            corners.append((from_corner, sighting.reading))
    nearest = min((away for away, _ in corners), default=0.0)
    readings = [reading for away, reading in corners if away < nearest + _MARGIN]
    return max(readings, key=lambda reading: (reading.sure, reading.confidence), default=None)


def _jpeg(picture: Image) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
