"""What a cheap, distant, tilted camera in a dim room makes of a scene."""

import random
from dataclasses import replace
from functools import cache
from random import uniform

import cv2
import numpy as np

from models.synth.draw import chance, log_uniform, resized
from models.synth.scene import Scene


def rescaled(scene: Scene, across: float, down: float) -> Scene:
    height, width = scene.picture.shape[:2]
    picture = resized(scene.picture, width * across, height * down)
    factors = np.array([picture.shape[1] / width, picture.shape[0] / height])
    return replace(scene, picture=picture, ends=scene.ends * factors, corners=scene.corners * factors)


def photograph(scene: Scene, *, scale: float, detail_px: float, flattest: float = 0.58) -> Scene:
    """`detail_px` is the length, after scaling, of the things that must stay legible; it limits the blur."""
    scene = _quarter_turned(scene) if chance(0.5) else scene
    squeeze = uniform(max(flattest, min(1, 10.5 / detail_px)), 1) if chance(0.45) else 1
    across, down = random.sample([scale, scale * squeeze], 2)
    scene = rescaled(scene, across, down)
    blur = random.choices(
        ["sharp", "soft", "defocused", "moving"], [24, 26, 23, 27] if squeeze > 0.7 else [40, 40, 10, 10]
    )[0]
    picture = _blurred(scene.picture, blur, detail_px * squeeze**0.7)
    # Every fault at once leaves nothing to read, so the worst light seldom meets the worst focus.
    dim = chance(0.42 if blur in ("sharp", "soft") and detail_px * squeeze > 16 else 0.1)
    return replace(
        scene, picture=_encoded(_exposed(picture, dim), rough=not dim and detail_px * squeeze > 20)
    )


def fair_photograph(scene: Scene, *, scale: float) -> Scene:
    """As the box should see it: in focus, lit, and at most 35° off vertical."""
    scene = rescaled(scene, scale, scale * uniform(0.82, 1))
    picture = _exposed(_blurred(scene.picture, "soft", 20), dim=False)
    return replace(scene, picture=_encoded(picture, rough=False))


def _quarter_turned(scene: Scene) -> Scene:
    def turn(points: np.ndarray) -> np.ndarray:
        return np.stack([scene.picture.shape[0] - points[..., 1], points[..., 0]], axis=-1)

    picture = cv2.rotate(scene.picture, cv2.ROTATE_90_CLOCKWISE)
    return replace(scene, picture=picture, ends=turn(scene.ends), corners=turn(scene.corners))


def _blurred(picture: np.ndarray, kind: str, detail_px: float) -> np.ndarray:
    if kind == "sharp":
        return picture
    if kind == "soft":
        return cv2.GaussianBlur(picture, (0, 0), uniform(0.3, min(1, 0.045 * detail_px) + 0.05))
    if kind == "defocused":
        return cv2.GaussianBlur(picture, (0, 0), detail_px * uniform(0.035, 0.07))
    length, angle = detail_px * uniform(0.1, 0.31), uniform(0, np.pi)
    reach = int(length / 2) + 1
    trail = np.zeros((8 * reach + 4, 8 * reach + 4), np.uint8)
    end = 2 * length * np.array([np.cos(angle), np.sin(angle)])
    ends = np.round(4 * reach + 1.5 + np.array([end, -end])).astype(np.int32)
    cv2.polylines(trail, [ends], False, (255,), random.randint(1, 6))
    kernel = resized(trail, 2 * reach + 1, 2 * reach + 1).astype(np.float32)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def _exposed(picture: np.ndarray, dim: bool) -> np.ndarray:
    gain = log_uniform(0.11, 0.5) if dim else uniform(1.1, 1.5) if chance(0.12) else uniform(0.5, 1.1)
    tint = np.exp(np.random.normal(0, 0.04, 3) + np.array([-1, 0, 0.6]) * random.gauss(0, 0.12))
    if chance(0.05):
        tint *= np.random.uniform(0.5, 1, 3)
    haze = uniform(0, 0.3) * random.random() ** 2
    levels = haze + (1 - haze) * np.linspace(0, 1, 256) ** log_uniform(0.7, 1.5)
    curves = np.clip(255 * gain * levels[:, None] * tint / tint.max(), 0, 255).astype(np.uint8)
    picture = cv2.LUT(picture, curves[:, None])
    if chance(0.25):
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        saturation = random.choice([0, uniform(0.3, 1), uniform(0.5, 1), uniform(1, 1.4)])
        picture = cv2.addWeighted(picture, saturation, grey, 1 - saturation, 0)
    sigma = uniform(0.5, min(8, 30 * gain)) if dim else log_uniform(0.5, 7)
    noise = _noise()[random.randint(0, 2), random.randint(0, 99) :, random.randint(0, 99) :]
    if picture.shape[0] > noise.shape[0] or picture.shape[1] > noise.shape[1]:
        noise = np.tile(
            noise, (picture.shape[0] // len(noise) + 1, picture.shape[1] // noise.shape[1] + 1, 1)
        )
    return cv2.addWeighted(picture, 1, noise[: picture.shape[0], : picture.shape[1]], sigma / 32, -4 * sigma)


def _encoded(picture: np.ndarray, rough: bool) -> np.ndarray:
    if chance(0.15):
        amount = uniform(0.3, 1.3)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 1.2), -amount, 0)
    if chance(0.25):
        return picture
    quality = random.randint(30, 78) if rough and chance(0.45) else random.randint(78, 96)
    return cv2.imdecode(
        cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR
    )


@cache
def _noise() -> np.ndarray:
    """Coloured, grey and blotchy noise, each about 128 ± 32."""
    coloured = np.random.normal(0, 1, (512, 512, 3))
    kinds = [coloured, np.repeat(coloured[..., :1], 3, axis=2), cv2.GaussianBlur(coloured, (0, 0), 0.8) * 2]
    return np.asarray(np.clip(128 + 32 * np.stack(kinds), 0, 255), np.uint8)
