"""Chance, colours and masks: what every other drawing module is made from."""

import colorsys
import random
from typing import TypeAlias

import cv2
import numpy as np

Colour: TypeAlias = tuple[float, float, float]  # blue, green, red
Mask: TypeAlias = np.ndarray  # one channel; 255 is ink


def chance(probability: float) -> bool:
    return random.random() < probability


def log_uniform(low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return 255 * blue, 255 * green, 255 * red


def any_colour() -> Colour:
    return hsv(random.random(), random.random(), random.uniform(0.1, 1))


def paper_colour() -> Colour:
    if chance(0.15):
        return hsv(random.uniform(0.08, 0.15), random.uniform(0.05, 0.3), random.uniform(0.85, 0.98))
    return hsv(random.random(), random.uniform(0, 0.05), random.uniform(0.86, 1))


def filled(width: int, height: int, colour: Colour) -> np.ndarray:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1)


def resized(picture: np.ndarray, width: float, height: float) -> np.ndarray:
    size = max(1, round(width)), max(1, round(height))
    shrinking = size[0] < 0.55 * picture.shape[1] or size[1] < 0.55 * picture.shape[0]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def trimmed(mask: Mask) -> Mask:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width].copy()


def overlap(canvas: np.ndarray, patch: np.ndarray, x: float, y: float) -> tuple[np.ndarray, np.ndarray]:
    """Views of the parts that coincide when the patch is centred on x, y."""
    left, top = round(x - patch.shape[1] / 2), round(y - patch.shape[0] / 2)
    under = canvas[max(top, 0) : max(top + patch.shape[0], 0), max(left, 0) : max(left + patch.shape[1], 0)]
    return under, patch[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]]


def stamp(ink: Mask, mask: Mask, x: float, y: float) -> None:
    under, patch = overlap(ink, mask, x, y)
    np.maximum(under, patch, out=under)


def blend(under: np.ndarray, over: np.ndarray, alpha: Mask) -> None:
    if under.size:
        weight = alpha.astype(np.float32) * np.float32(1 / 255)
        under[:] = cv2.blendLinear(over, under, weight, 1 - weight)


def paint(canvas: np.ndarray, mask: Mask, colour: Colour, at: tuple[float, float] | None = None) -> None:
    under, patch = overlap(canvas, mask, *at) if at else (canvas, mask)
    if under.size:
        blend(under, filled(under.shape[1], under.shape[0], colour), patch)


def paste(canvas: np.ndarray, drawing: np.ndarray, x: float, y: float) -> None:
    """`drawing` has an alpha channel."""
    under, patch = overlap(canvas, drawing, x, y)
    if under.size:
        blend(under, cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), patch[..., 3])


def turned(picture: np.ndarray) -> np.ndarray:
    return cv2.flip(picture, -1)


def two_headed(picture: np.ndarray) -> np.ndarray:
    """The top half, and below it the same turned round."""
    top = picture[: max(1, picture.shape[0] // 2)]
    return np.vstack([top, turned(top)])


def mirrored(quarter: np.ndarray) -> np.ndarray:
    """Twice as wide and twice as high."""
    half = np.hstack([quarter, quarter[:, ::-1]])
    return np.vstack([half, half[::-1]])


def recoloured(picture: np.ndarray) -> np.ndarray:
    order = [*random.sample(range(3), 3), 3][: picture.shape[2]]
    return np.ascontiguousarray(picture[..., order])


def smooth_noise(width: int, height: int, cells: int) -> np.ndarray:
    """About -1 to 1."""
    coarse = np.random.uniform(-1, 1, (cells, cells)).astype(np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def rounded(width: int, height: int, radius: int) -> Mask:
    mask = np.zeros((height, width), np.uint8)
    inner = np.array([[1, 1], [width - 2, 1], [width - 2, height - 2], [1, height - 2]])
    inner += radius * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    cv2.fillConvexPoly(mask, inner, (255,))
    cv2.polylines(mask, [inner], True, (255,), max(1, 2 * radius), cv2.LINE_AA)
    return mask
