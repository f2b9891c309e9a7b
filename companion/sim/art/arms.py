"""A right arm seen from above, modelled as a relief and lit from one side.

The fingers point along x. Lengths are millimetres, from the spot where a pinched card is held.
"""

from functools import lru_cache
from itertools import pairwise

import cv2
import numpy as np

from companion.sim.art.sprite import Field, Sprite, cut_out, grid
from companion.sim.setting import Person

SIZE = 520 + 170j
MIDDLE = -228 + 0j  # of the picture
SCALE = 1.5  # pixels a millimetre: skin has no finer detail

_Joint = tuple[float, float, float, float]  # x, y, height of the bone, radius
_Bone = tuple[_Joint, ...]

# Thumb, then four fingers, from the root to the tip.
_RELAXED: tuple[_Bone, ...] = (
    ((-140, -4, 6, 19), (-108, -30, 5, 13.5), (-82, -47, 3, 10.5), (-60, -54, 0, 8.8)),
    ((-76, -15, 18, 11), (-38, -19, 18, 9.4), (-16, -19, 10, 8.2), (2, -18, 2, 7.2)),
    ((-73, 5, 20, 11), (-31, 4, 20, 9.5), (-7, 3, 11, 8.3), (11, 2, 2, 7.3)),
    ((-77, 23, 18, 10.3), (-39, 25, 18, 9), (-16, 24, 10, 7.9), (1, 22, 2, 7)),
    ((-85, 39, 13, 9.5), (-56, 45, 13, 8), (-39, 46, 7, 7), (-24, 45, 1, 6.2)),
)
_PINCHED: tuple[_Bone, ...] = (
    ((-118, 0, 6, 19), (-80, -25, 7, 14), (-45, -26, 5, 11), (-15, -16, 1, 9)),
    ((-58, -8, 26, 11.5), (-24, -6, 26, 9.6), (-7, -3, 14, 8.3), (5, -1, 2, 7.3)),
    ((-56, 12, 27, 11.5), (-21, 13, 25, 9.7), (-7, 14, 11, 8.4), (0, 14, 0, 7.3)),
    ((-61, 30, 24, 10.7), (-31, 31, 19, 9.2), (-24, 31, 6, 8), (-27, 30, -6, 7)),
    ((-70, 45, 17, 9.7), (-47, 47, 12, 8.2), (-42, 46, 2, 7), (-45, 45, -6, 6.2)),
)
_FOREARM: _Bone = ((-150, 12, 2, 26), (-185, 11, 2, 26), (-330, 4, 0, 37), (-560, 0, 0, 40))
_LIGHT = np.array([0.2, -0.42, 0.885], np.float32)
_UNDERSIDE = -12.0  # the height given to empty space


def arm_sprite(person: Person, curl: float) -> Sprite:
    inside, shade, blush, nails = _relief(curl)
    skin = np.array(person.skin, np.float32)
    colour = skin * (1 + blush[..., None] * np.array([-0.04, -0.15, -0.16], np.float32))
    colour += nails[..., None] * (skin * 0.45 + np.array([128, 104, 100], np.float32) - colour)
    # Light that has passed through skin is red, so shade takes more from the blue.
    colour *= shade[..., None] ** np.array([0.85, 1.0, 1.08], np.float32)
    x, y = grid(SIZE, SCALE)
    cloth_inside, cloth_shade = _sleeve(x + MIDDLE.real, y, person.cuff)
    colour *= 1 - 0.4 * np.exp(np.minimum(cloth_inside, 0) / 5)[..., None]
    cover = np.clip(cloth_inside * SCALE + 0.5, 0, 1)[..., None]
    colour += cover * (np.array(person.shirt, np.float32) * cloth_shade[..., None] - colour)
    return cut_out(colour, np.maximum(inside, cloth_inside), SIZE)


@lru_cache(maxsize=8)
def _relief(curl: float) -> tuple[Field, Field, Field, Field]:
    """How far inside the arm each pixel is, how well lit, how flushed, and how much of it is fingernail."""
    x, y = grid(SIZE, SCALE)
    x = x + MIDDLE.real
    digits = (np.array(_RELAXED) * (1 - curl) + np.array(_PINCHED) * curl).tolist()
    wrist = -150 + 20 * curl
    palm = [((wrist, 12 + (digit[0][1] - 12) * 0.4, 10, 16), digit[0]) for digit in digits[1:]]
    web = digits[0][1], (digits[1][0][0] - 14, digits[1][0][1], 10, 13)
    inside, height = _flesh(x, y, [_FOREARM, *palm, web])
    soft = cv2.GaussianBlur(height, (0, 0), 4 * SCALE)
    digit_inside, digit_height = _flesh(x, y, digits)
    inside = np.maximum(inside, digit_inside)
    skin = cv2.GaussianBlur(np.maximum(0.8 * soft + 0.2 * height, digit_height), (0, 0), 1.3 * SCALE)
    down, along = np.gradient(skin, 1 / SCALE)
    lit = (_LIGHT[2] - along * _LIGHT[0] - down * _LIGHT[1]) / np.sqrt(1 + along**2 + down**2)
    pores = cv2.GaussianBlur(
        np.random.default_rng(0).normal(0, 0.06, height.shape).astype(np.float32), (0, 0), 1.2
    )
    shade = 0.56 + 0.47 * np.clip(lit, 0, 1) + pores
    blush = sum(_spot(x, y, joint, 7, 7) * 0.8 for digit in digits for joint in digit[1:])
    creases = sum(_spot(x, y, digit[1], 3.5, 5) for digit in digits) * (0.5 + 0.5 * np.sin(x * 2.4))
    shown = [digit[3] for digit in digits if digit[3][0] > digit[2][0] + 4]
    nails = np.clip(sum(_spot(x, y, tip, 6.2, 5.2) for tip in shown) * 6 - 2.2, 0, 1)
    return inside, shade - 0.12 * creases, np.asarray(blush), nails


def _flesh(x: Field, y: Field, bones: list[_Bone]) -> tuple[Field, Field]:
    inside = np.full((y.size, x.size), -50, np.float32)
    height = np.full_like(inside, _UNDERSIDE)
    for a, b in (pair for bone in bones for pair in pairwise(bone)):
        reach = max(a[3], b[3]) + 2
        near = slice(*np.searchsorted(x[0], (min(a[0], b[0]) - reach, max(a[0], b[0]) + reach)))
        dx, dy = b[0] - a[0], b[1] - a[1]
        share = np.clip(((x[:, near] - a[0]) * dx + (y - a[1]) * dy) / (dx**2 + dy**2), 0, 1)
        distance = np.hypot(x[:, near] - a[0] - share * dx, y - a[1] - share * dy)
        radius = a[3] + share * (b[3] - a[3])
        top = a[2] + share * (b[2] - a[2]) + np.sqrt(np.maximum(radius**2 - distance**2, 0))
        inside[:, near] = np.maximum(inside[:, near], radius - distance)
        height[:, near] = np.maximum(height[:, near], np.where(distance < radius, top, _UNDERSIDE))
    return inside, height


def _spot(x: Field, y: Field, joint: _Joint, length: float, width: float) -> Field:
    return np.asarray(np.exp(-(((x - joint[0]) / length) ** 2)) * np.exp(-(((y - joint[1]) / width) ** 2)))


def _sleeve(x: Field, y: Field, cuff: float) -> tuple[Field, Field]:
    """The sleeve's shape and shading. It is smooth at the far end, which is stretched to the shoulder."""
    back = -cuff - x
    folds = (
        np.sin(x / 9 + y / 15 + 2 * np.sin(x / 31)) * np.sin(x / 23 - y / 29) * np.clip((x + 480) / 90, 0, 1)
    )
    half_width = np.interp(-x, (170, 330, 480), (34, 46, 49)).astype(np.float32) + 1.8 * folds
    across = y - np.interp(-x, (170, 480), (11, 1)).astype(np.float32)
    inside = np.minimum(half_width - np.abs(across), back + 5 * (across / half_width) ** 2)
    roundness = np.sqrt(np.clip(1 - (across / half_width) ** 2, 0, 1))
    hem = np.exp(-(((back - 22) / 1.3) ** 2))
    return inside, 0.55 + 0.42 * roundness - 0.1 * across / half_width + 0.11 * folds - 0.18 * hem
