"""Repeating patterns, which backs and tablecloths share."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synth import draw
from models.synth.draw import Colour, Mask, chance, log_uniform, resized
from models.synth.suits import suit_set


def pattern(width: int, height: int, period_px: float) -> Mask:
    """Checks, plaid, stripes, dots, a lattice or repeated signs."""
    side = max(2, round(period_px))
    tile = np.zeros((32, 32), np.uint8)
    kind, line = randint(0, 5), randint(4, 16)
    if kind == 0:
        tile[:16, :16] = tile[16:, 16:] = 255
    elif kind == 1:
        tile[:line] += 127
        tile[:, :line] += 127
    elif kind == 2:
        tile[:line] = 255
    elif kind == 3:
        cv2.circle(tile, (16, 16), line, (255,), random.choice([-1, -1, 3]))
    elif kind == 4:
        tile[: line // 2] = tile[:, : line // 2] = 255
    else:
        draw.stamp(tile, resized(random.choice(suit_set()), 22, 24), 16, 16)
    pose = cv2.getRotationMatrix2D((0, 0), random.choice([0, 0, 45, 45, uniform(0, 90)]), 1)
    pose[1] *= uniform(1, 1.9) if chance(0.3) else 1
    return cv2.warpAffine(resized(tile, side, side), pose, (width, height), borderMode=cv2.BORDER_WRAP)


def weave(cloth: np.ndarray, colours: list[Colour], period_px: float) -> None:
    """Tartan: bands of threads in each colour, crossing at any angle."""
    height, width = cloth.shape[:2]
    slope, threads = random.choice([0, 45, uniform(15, 45)]), randint(1, 5)
    band, share = 1 if threads == 1 else uniform(0.3, 0.8), uniform(0.15, 0.6)
    along = np.linspace(0, 1, max(4, round(period_px)), endpoint=False) / band
    stripe = ((along < 1) & (along * threads % 1 < share)) * 255 * log_uniform(0.45, 1)
    for number, colour in enumerate(colours):
        tile = np.roll(stripe, number * len(stripe) // len(colours)).astype(np.uint8)[None].repeat(2, axis=0)
        for degrees in (slope, -slope if slope else 90):
            pose = cv2.getRotationMatrix2D((0, 0), degrees, 1)
            draw.paint(cloth, cv2.warpAffine(tile, pose, (width, height), borderMode=cv2.BORDER_WRAP), colour)


def wallpaper(width: int, height: int, period_px: float) -> Mask:
    """Any motif of bars, rings and polygons, mirrored and repeated about the middle."""
    quarter = np.zeros((48, 48), np.uint8)
    while not 35 < quarter.mean() < 190:
        quarter *= quarter.mean() < 190
        points = np.random.choice([0, 48, randint(8, 40), randint(8, 40)], (3, 2)).astype(np.int32)
        if chance(0.3):
            cv2.circle(quarter, points[0].tolist(), randint(8, 36), (255,), random.choice([-1, 4, 8]))
        elif chance(0.5):
            cv2.fillPoly(quarter, [points], (255,))
        else:
            cv2.polylines(quarter, [points[:2]], False, (255,), randint(3, 9))
    tile = resized(draw.mirrored(quarter), period_px, period_px * random.choice([1, uniform(1, 1.7)]))
    pose = np.array([[1, 0, width / 2], [0, 1, height / 2]])
    return cv2.warpAffine(tile, pose, (width, height), borderMode=cv2.BORDER_WRAP)


def harlequin(cloth: np.ndarray, colours: list[Colour], period_px: float) -> None:
    """Lozenges in turns of colour, perhaps crossed by lines as on an argyle sock."""
    y, x = np.indices(cloth.shape[:2]) - np.reshape(cloth.shape[:2], (2, 1, 1)) / 2
    x, y = x / period_px, y / period_px / uniform(1, 1.9)
    rising, falling = x + y + 0.5, x - y + 0.5
    odd, other = rising % 2 < 1, falling % 2 < 1
    draw.paint(cloth, (odd & other) * np.uint8(255), colours[0])
    draw.paint(cloth, (~odd & ~other) * np.uint8(randint(80, 255)), random.choice(colours))
    if chance(0.5):
        offset, line = random.choice([0, 0.5]), uniform(0.05, 0.2)
        lines = ((rising + offset) % 1 < line) | ((falling + offset) % 1 < line)
        draw.paint(cloth, lines * np.uint8(255), random.choice(colours))
