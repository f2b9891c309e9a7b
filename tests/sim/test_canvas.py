import cmath
from random import Random

import numpy as np

from companion.sim.art.sprite import Sprite
from companion.sim.render.canvas import Canvas, Decal


def speckles(seed, *shape):
    return np.random.default_rng(seed).integers(0, 128, shape, np.uint8)


def decal_at(sprite, place, angle, half=30 + 8j):
    corners = -half, half.conjugate(), half, -half.conjugate()
    return Decal(sprite, tuple(place + corner * cmath.rect(1, angle) for corner in corners))


def test_repainting_what_changed_gives_the_same_picture_as_painting_everything():
    random = Random(1)
    background = speckles(0, 120, 160, 3)
    sprites = [Sprite(speckles(seed, 16, 60, 4), 60 + 16j) for seed in range(4)]
    decals = [decal_at(sprite, 80 + 60j, 0) for sprite in sprites]
    canvas = Canvas(background)
    for _ in range(60):
        index = random.randrange(len(decals))
        place = complex(random.uniform(-40, 200), random.uniform(-40, 160))
        decals[index] = decal_at(
            sprites[index], place, random.uniform(0, 6), random.choice((30 + 8j, 90 + 20j))
        )
        canvas.update(decals)
        fresh = Canvas(background)
        fresh.update(decals)
        assert np.array_equal(canvas.picture, fresh.picture)


def test_nothing_is_repainted_when_nothing_moves():
    decals = [decal_at(Sprite(speckles(1, 16, 60, 4), 60 + 16j), 80 + 60j, 1)]
    canvas = Canvas(speckles(0, 120, 160, 3))
    assert canvas.update(decals)
    assert canvas.update(decals) == []
