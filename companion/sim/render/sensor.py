"""Exposure and noise."""

import cv2
import numpy as np

from companion.frames import Picture

BRIGHT_ROOM = 1.5, 1 / 400  # the noise's standard deviation in grey levels, and the shutter's seconds
DIM_ROOM = 3.5, 1 / 100
SPARE_NOISE = 100_003  # bytes: each frame takes its noise from a different place in one bank


class Sensor:
    def __init__(self, size: tuple[int, int], *, dim: bool, seed: int) -> None:
        deviation, self.shutter = DIM_ROOM if dim else BRIGHT_ROOM
        self._random = np.random.default_rng(seed)
        self._bias = round(3 * deviation)
        length = size[0] * size[1] * 3 + SPARE_NOISE
        noise = self._random.standard_normal(length, np.float32) * deviation + (self._bias + 0.5)
        self._bank = np.clip(noise, 0, None).astype(np.uint8)

    def expose(self, light: Picture, gain: float) -> Picture:
        """A new picture, which the caller may keep."""
        start = self._random.integers(SPARE_NOISE)
        noise = self._bank[start : start + light.size].reshape(light.shape)
        if gain == 1:  # several times quicker; the bias that stays in is the sensor's black level
            return np.asarray(cv2.add(light, noise), np.uint8)
        return np.asarray(cv2.addWeighted(light, gain, noise, 1, 0), np.uint8)
