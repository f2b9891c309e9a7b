"""Table tops, under a lamp."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from companion.sim.art.decks import Ink
from companion.sim.art.sprite import Field, Sprite, grid

LAMP_REACH = 900.0  # mm from the middle at which the light has fallen by a third
MOST_PIXELS = 2_000_000

_Painter = Callable[[np.random.Generator, Field, Field], Field]


def surface_sprite(name: str, size: complex, scale: float, seed: int) -> Sprite:
    x, y = grid(size, min(scale, (MOST_PIXELS / size.real / size.imag) ** 0.5))
    colour = SURFACES[name](np.random.default_rng(seed), x, y)
    colour *= (1 / (1 + ((x + 60) ** 2 + (y + 40) ** 2) / (2 * LAMP_REACH**2)))[..., None]
    return Sprite(np.asarray(cv2.cvtColor(cv2.convertScaleAbs(colour), cv2.COLOR_RGB2BGR), np.uint8), size)


def _clouds(random: np.random.Generator, x: Field, y: Field, length: float, width: float) -> Field:
    """Smooth noise, whose blobs are about so many millimetres long and wide."""
    cells = min(int(np.ptp(y) / width) + 2, y.size), min(int(np.ptp(x) / length) + 2, x.size)
    noise = random.standard_normal(cells, np.float32)
    return np.asarray(cv2.resize(noise, (x.size, y.size), interpolation=cv2.INTER_CUBIC), np.float32)


def _mix(share: Field, dark: Ink, light: Ink) -> Field:
    return np.dstack([low + share * (high - low) for low, high in zip(dark, light, strict=True)])


def _wood(dark: Ink, light: Ink, random: np.random.Generator, x: Field, y: Field) -> Field:
    plank, across = np.divmod(y + 47, 150)
    rings = np.sin(
        y * 0.42 + plank * 2.1 + 4.5 * _clouds(random, x, y, 420, 48) + np.sin(x / 260 + plank * 2) * 4
    )
    fibres = _clouds(random, x, y, 22, 0.9) * 0.07 + _clouds(random, x, y, 260, 6) * 0.07
    joins = np.exp(-((np.minimum(across, 150 - across) / 0.7) ** 2))
    return _mix(0.66 - 0.2 * rings**4 + fibres + 0.08 * np.sin(plank * 2.4) - 0.6 * joins, dark, light)


def _felt(dark: Ink, light: Ink, random: np.random.Generator, x: Field, y: Field) -> Field:
    return _mix(0.5 + 0.13 * _clouds(random, x, y, 1, 1) + 0.06 * _clouds(random, x, y, 70, 70), dark, light)


def _checks(dark: Ink, light: Ink, random: np.random.Generator, x: Field, y: Field) -> Field:
    sag = 1.2 * _clouds(random, x, y, 180, 180)
    bands = sum(np.clip(np.sin((axis + sag) / 9) * 10, -1, 1) for axis in (x, y))
    return _mix(0.5 + 0.22 * bands + 0.04 * (_clouds(random, x, y, 4, 1) + sag / 2), dark, light)


def _print(dark: Ink, light: Ink, random: np.random.Generator, x: Field, y: Field) -> Field:
    across, down = x % 90 - 45, (y + 45 * (x // 90)) % 90 - 45
    flower = 15 + 7 * np.cos(8 * np.arctan2(down, across)) - np.hypot(across, down)
    motif = np.clip(flower, 0, 1) * np.clip(np.hypot(across, down) - 4, 0, 1)
    return _mix(0.15 + 0.7 * motif + 0.04 * _clouds(random, x, y, 1, 3), dark, light)


SURFACES: dict[str, _Painter] = {
    "teak": partial(_wood, (84, 48, 26), (170, 114, 66)),
    "pine": partial(_wood, (164, 120, 74), (224, 192, 142)),
    "felt": partial(_felt, (20, 78, 52), (42, 126, 84)),
    "gingham": partial(_checks, (58, 88, 138), (176, 190, 208)),
    "bedspread": partial(_print, (106, 26, 38), (206, 150, 84)),
    "linen": partial(_felt, (176, 170, 156), (212, 207, 194)),
}
