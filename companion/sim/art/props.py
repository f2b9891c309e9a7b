"""Things that are not cards: a cup of tea, a phone, and someone leaning in."""

import numpy as np

from companion.sim.art.sprite import Sprite, cut_out, grid, inside_rounded
from companion.sim.setting import Person

SCALE = 2.0  # pixels a millimetre


def cup() -> Sprite:
    size = 130 + 92j
    x, y = grid(size, SCALE)
    radius = np.hypot(x, y)
    glaze = np.interp(radius, (31, 36, 38, 40, 41), (0.62, 0.86, 1.0, 0.97, 0.8))
    china = (glaze + (radius < 37) * (x + y) / 500)[..., None] * (232, 230, 222)
    tea = (np.interp(radius, (0, 27, 31), (1, 0.95, 0.7)))[..., None] * (168, 116, 70)
    tea += 70 * np.exp(-((x - 12) ** 2 + (y - 13) ** 2) / 22)[..., None]
    in_tea = np.clip((31 - radius) * SCALE, 0, 1)[..., None]
    inside = np.maximum(41 - radius, inside_rounded(x - 48, y, 26 + 11j, 5))
    return cut_out(china + in_tea * (tea - china), inside, size)


def cup_side() -> Sprite:
    """One slice through a cup's outside."""
    size = 92 + 92j
    x, y = grid(size, SCALE)
    radius = np.hypot(x, y) + 0.01
    return cut_out((0.78 - 0.14 * (x + y) / radius)[..., None] * (232, 230, 222), 41 - radius, size)


def phone() -> Sprite:
    size = 156 + 80j
    x, y = grid(size, SCALE)
    inside = inside_rounded(x, y, 147 + 71j, 10)
    glass = 22 + 26 * np.exp(-(((x + y * 0.8 - 25) / 30) ** 2))
    glass[np.hypot(x - 66, y) < 2] = 6
    colour = np.where(inside < 1.8, 104, glass)[..., None] * (0.95, 1.0, 1.12)
    return cut_out(colour, inside, size, contact_shadow=0.6)


def head(person: Person) -> Sprite:
    """A head, facing along x, and the back behind it."""
    size = 1000 + 460j
    x, y = grid(size, 0.6)
    skull = 1 - np.hypot(x / 100, y / 80)
    strands = np.sin(np.arctan2(y, x + 35) * 70 + np.hypot(x, y) / 14)
    hair = (0.55 + np.sqrt(np.clip(skull, 0, 1)) * 0.7 + strands * 0.12)[..., None] * (44, 34, 30)
    back = inside_rounded(x + 400, y, 700 + 430j, 120)
    shirt = (0.5 + 0.4 * np.sqrt(np.clip(back / 160, 0, 1)) + 0.04 * np.sin(y / 17 + x / 60))[
        ..., None
    ] * person.shirt
    return cut_out(np.where(skull[..., None] > 0, hair, shirt), np.maximum(skull * 85, back), size)
