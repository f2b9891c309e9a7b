"""The small pictures that travel with a gesture, and reading one again before a foul rests on it."""

import math
from typing import TYPE_CHECKING

import cv2
import numpy as np

from companion.frames import Reading, Sighting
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
_USUAL_INDEX = 0.17  # of the picture's height
_INSET = 0.12  # the same, from the side to where an index usually lies


def picture_of(quad: Quad, shot: Shot) -> bytes:
    """One card, upright and alone."""
    return _jpeg(shot.squared(quad.grown(_MARGIN), _SIZE_PX))


def picture_of_pile(shot: Shot) -> bytes:
    shrink = min(1.0, _REPLAY_SIDE_PX / max(shot.picture.shape[:2]))
    return _jpeg(cv2.resize(shot.picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))


def read_again(recogniser: "Recogniser", jpeg: bytes) -> Reading | None:
    """A second opinion on a picture from `picture_of`. Every scale is searched if the usual one fails."""
    picture: Image | None = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if picture is None:
        return None
    usual = _own_reading(recogniser.indices(picture, index_px=_USUAL_INDEX * len(picture)), picture)
    if usual and usual.sure:
        return usual
    return _own_reading(indices_of_any_size(recogniser, picture), picture) or usual


def _own_reading(sightings: list[Sighting], picture: Image) -> Reading | None:
    """Other cards may show, so the card's own index is the upright one nearest to a corner."""
    height, width = picture.shape[:2]
    corners = []
    for sighting in sightings:
        (x, y), (_, down) = sighting.centre, sighting.up
        if abs(down) > _UPRIGHT:
            inset = _INSET * height
            across, along = min(x, width - x), y if down < 0 else height - y
            corners.append((math.hypot(across - inset, along - 1.4 * inset) / height, sighting.reading))
    nearest = min((away for away, _ in corners), default=0.0)
    readings = [reading for away, reading in corners if away < nearest + _MARGIN / 2]
    return max(readings, key=lambda reading: (reading.sure, reading.confidence), default=None)


def _jpeg(picture: Image) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
