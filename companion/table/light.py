"""Undo swings of exposure and broad shadows, so that only things on the table count as change."""

import cv2
import numpy as np

from companion.table.shapes import Image, Mask

_STEP_PX = 8
_SHADOW_SPAN = 9  # samples; more than twice an arm's width, so that no arm passes for a shadow
_BLACK = 4.0  # keeps the ratio of two dark pixels steady
_TINT_LIMIT = 0.1  # light changes all three colours alike
_UNITY = 100  # a gain of one, as a byte
_NEGLIGIBLE = 0.015
_FAINTEST_SHADOW = 4  # per cent
_LARGEST_GAIN = 4.0
_LARGEST_CAST = 1.35  # of one colour against green
_DEEPEST_SHADOW = 0.6


def relit(picture: Image, reference: Image) -> Image:
    """The picture as it would look in the reference's light."""
    ratios = _samples(reference) / _samples(picture)
    flat = np.sort(ratios.reshape(-1, 3), axis=0)
    gains = flat[len(flat) // 2].clip(1 / _LARGEST_GAIN, _LARGEST_GAIN)
    gains = gains.clip(gains[1] / _LARGEST_CAST, gains[1] * _LARGEST_CAST)
    if np.abs(gains - 1).max() > _NEGLIGIBLE:
        picture = cv2.transform(picture, np.diag(gains))
    shade = _shade(ratios / gains)
    if max(_UNITY - int(shade.min()), int(shade.max()) - _UNITY) < _FAINTEST_SHADOW:
        return picture
    shade = cv2.resize(cv2.blur(shade, (3, 3)), picture.shape[1::-1])
    return cv2.multiply(picture, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / _UNITY)


def shadowed(picture: Image, reference: Image) -> Mask:
    """Where the two differ by no more than a shadow, on either, would make them."""
    ratios = (picture.astype(np.float32) + _BLACK) / (reference.astype(np.float32) + _BLACK)
    green = ratios[..., 1]
    return ((green > _DEEPEST_SHADOW) & (green < 1 / _DEEPEST_SHADOW) & ~_tinted(ratios)) * np.uint8(255)


def _tinted(ratios: Image) -> Image:
    blue, green, red = ratios[..., 0], ratios[..., 1], ratios[..., 2]
    tinted: Image = np.maximum(np.abs(blue - green), np.abs(red - green)) > _TINT_LIMIT * green
    return tinted


def _samples(picture: Image) -> Image:
    start = min(_STEP_PX // 2, min(picture.shape[:2]) - 1)
    return picture[start::_STEP_PX, start::_STEP_PX].astype(np.float32) + _BLACK


def _shade(ratios: Image) -> Image:
    shade = np.where(_tinted(ratios), _UNITY, ratios[..., 1] * _UNITY + 0.5)
    shade = shade.clip(_UNITY / 2, 255).astype(np.uint8)
    # Mirrored, since repeating the edge would make a hand that rests there look broad.
    pad = _SHADOW_SPAN // 2
    padded = cv2.copyMakeBorder(shade, pad, pad, pad, pad, cv2.BORDER_REFLECT_101)
    return cv2.medianBlur(padded, _SHADOW_SPAN)[pad:-pad, pad:-pad]
