"""The small pictures that travel with an observation, and reading one again before a foul rests on it."""

import math
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING

import cv2
import numpy as np

from companion.cards import Card
from companion.frames import Picture, Sighting
from companion.tracking.quads import Quad, cosine
from companion.tracking.scene import SceneModel
from companion.tracking.sight import Detection, indices_of_any_size

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

_SIZE_PX = (200, 268)
_MARGIN = 0.06  # of the picture's height, for the error in an outline
_QUALITY = 88
_UPRIGHT = 0.9
_USUAL_INDEX = 0.17  # of the picture's height
_INSET = 0.12  # the same, from the side to where an index usually lies
_BLANK = 128
_REPLAY_SIZE_PX, _REPLAY_FRAMES, _REPLAY_S = (240, 240), 60, 0.35


def picture_of(card: Detection, scene: SceneModel) -> Picture:
    """One card, upright and alone. Any card that someone holds over it is painted out."""
    quad = card.quad.facing(card.indices[0].up) if card.indices else card.quad
    if len(card.indices) == 2 and cosine(*(index.centre - quad.centre for index in card.indices)) < -_UPRIGHT:
        # On a pile an outline may take in a lower card's corner, but opposite indices give the true middle.
        quad = quad.mapped(1, sum(index.centre for index in card.indices) / 2 - quad.centre)
    quad = quad.scaled(1 + 2.5 * _MARGIN)
    picture = scene.in_full(quad).upright(scene.frame.full, _SIZE_PX)
    # A card that has only just stopped still passes for a held one, and so does the figure on a court card.
    own = scene.cells_of([card.quad]) & (len(card.indices) > 1)
    held = scene.pixels(scene.held & ~own | scene.fans).view(np.uint8)
    for index in card.indices:
        cv2.circle(held, (round(index.centre.real), round(index.centre.imag)), round(index.length), (0,), -1)
    picture[quad.upright(held, _SIZE_PX) > 0] = _BLANK
    return picture


class RaceFilm:
    """Small pictures of the pile while two hands race to it."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Picture, set[Card]]] = deque(maxlen=_REPLAY_FRAMES)

    def add(self, scene: SceneModel, box: Quad, found: Iterable[Detection]) -> None:
        cards = {detection.reading.card for detection in found if detection.reading}
        self._frames.append((scene.time, picture_of_pile(box, scene), cards))

    def around(self, time: float, played: set[Card]) -> tuple[bytes, ...]:
        """A picture that shows any other card is left out, since that one is still in someone's hand."""
        return tuple(
            jpeg_of(picture)
            for taken, picture, cards in self._frames
            if abs(taken - time) < _REPLAY_S and cards <= played
        )


def picture_of_pile(box: Quad, scene: SceneModel) -> Picture:
    return scene.in_full(box).upright(scene.frame.full, _REPLAY_SIZE_PX)


def jpeg_of(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()


def read_again(recogniser: "Recogniser", jpeg: bytes, card: Card) -> bool:
    """Whether a picture from `picture_of` surely shows the card. Every scale is tried if the usual fails."""
    decoded = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if decoded is None:
        return False
    picture = np.asarray(decoded, np.uint8)

    def shows(sightings: list[Sighting]) -> bool:
        own = (each.reading for each in sightings if _is_at_a_corner(each, picture))
        return any(reading.sure and reading.card == card for reading in own)

    usual = recogniser.indices(picture, index_px=_USUAL_INDEX * len(picture))
    return shows(usual) or shows(indices_of_any_size(recogniser, picture))


def _is_at_a_corner(sighting: Sighting, picture: Picture) -> bool:
    """And upright. The index of a card that overlaps may be nearer to one than the card's own."""
    (height, width), (x, y), (_, down) = picture.shape[:2], sighting.centre, sighting.up
    across, along = min(x, width - x), y if down < 0 else height - y
    away = math.hypot(across / height - _INSET, along / height - 1.4 * _INSET)
    return abs(down) > _UPRIGHT and away < 2 * _MARGIN
