"""A cartoon jester: his cap alone, his head, or the whole of him."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synth import draw
from models.synth.draw import Colour, chance, hsv

_SIDE_PX = 320
_NECK = np.array([160, 150])
_INK = (30, 30, 30, 255)


class _Sketch:
    def __init__(self) -> None:
        self.picture = np.zeros((_SIDE_PX + 100, _SIDE_PX, 4), np.uint8)
        self._line = random.choice([0, 1, 2, 3])
        self._colours = [hsv(random.random(), uniform(0.5, 1), uniform(0.3, 1)) for _ in range(randint(1, 4))]

    def shape(self, points: np.ndarray, colour: Colour | None = None) -> None:
        """The points are measured from the neck."""
        corners = [(points + _NECK).astype(np.int32)]
        cv2.fillPoly(self.picture, corners, (*(colour or random.choice(self._colours)), 255))
        if self._line:
            cv2.polylines(self.picture, corners, True, _INK, self._line)

    def ball(self, middle: np.ndarray, radius: float, colour: Colour | None = None) -> None:
        self.shape(middle + radius * _way(np.linspace(0, 2 * np.pi, 20)), colour)

    def horn(self, root: np.ndarray, angle: float, bend: float, length: float, girth: float) -> np.ndarray:
        """A point of the cap or the collar, or a limb. Returns its tip."""
        along = np.linspace(0, 1, 12)
        angles = angle + bend * along**2
        spine = root + np.cumsum(_way(angles), axis=0) * length / 12
        side = _way(angles + np.pi / 2) * (girth * (1.05 - along))[:, None]
        self.shape(np.vstack([spine + side, (spine - side)[::-1]]))
        return np.asarray(spine[-1])


def _way(angles: np.ndarray) -> np.ndarray:
    """Clockwise from straight up."""
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def jester(width: float, height: float) -> np.ndarray:
    """With alpha."""
    sketch, part = _Sketch(), random.choices(["cap", "head", "bust", "whole"], [12, 28, 30, 30])[0]
    skin = random.choice([hsv(uniform(0.04, 0.15), uniform(0.1, 0.7), uniform(0.75, 1)), (250, 250, 250)])
    radius = uniform(16, 24) if part == "whole" else uniform(30, 48)
    head = np.array([0, -0.8 * radius])
    if part == "whole":
        _limbs(sketch, skin)
    if part in ("bust", "whole"):
        shoulder, waist = uniform(0.4, 1.2) * radius, uniform(1, 2) * radius
        sketch.shape(np.array([[-shoulder, 0], [shoulder, 0], [waist, 90], [-waist, 90]]))
    if part != "cap":
        for angle in np.linspace(2, 2 * np.pi - 2, random.choice([0, 4, 5, 6])):
            sketch.horn(np.zeros(2), angle, 0, 1.4 * radius, 0.35 * radius)
        sketch.ball(head, radius, skin)
        if chance(0.75):
            for eye in (-0.38, 0.38):
                sketch.ball(head + np.array([eye, -0.1]) * radius, 0.1 * radius, _INK[:3])
            sketch.shape(head + radius * uniform(0.55, 0.75) * _way(np.linspace(2.1, 4.2, 8)))
    bell, spread = hsv(0.14, uniform(0, 1), 0.95), uniform(0.5, 1)
    for side in random.choice([(-1, 1, 0), (-1, 1, 0), (-1, 1)]):
        root = head + np.array([0.4 * side, -0.55]) * radius
        bend = side * uniform(0.6, 2.4) + uniform(-0.5, 0.5)
        tip = sketch.horn(root, side * spread, bend, radius * uniform(1.4, 2), radius * uniform(0.4, 0.6))
        sketch.ball(tip, radius * uniform(0.12, 0.25), bell)
    x, y, across, down = cv2.boundingRect(sketch.picture[..., 3].copy())
    drawn = sketch.picture[y : y + down, x : x + across]
    return draw.resized(drawn, width, min(height, 1.4 * width * down / across))


def _limbs(sketch: _Sketch, skin: Colour) -> None:
    for side in (-1, 1):
        hand = sketch.horn(np.array([15 * side, 12]), side * uniform(0.8, 2.6), uniform(-2, 2), 85, 14)
        sketch.ball(hand, 8, skin)
        foot = sketch.horn(np.array([14 * side, 75]), side * uniform(1.8, 3.1), uniform(-1.5, 1.5), 125, 19)
        sketch.horn(foot, side * 1.7, -side * 1.5, 34, 8)
