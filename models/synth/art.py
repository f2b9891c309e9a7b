"""The pictures that cards, backs and tables borrow, loaded once."""

import random
from functools import cache

import cv2
import numpy as np

from models import material
from models.synth.draw import chance, log_uniform, recoloured, resized, two_headed

_pictures = cache(material.pictures)


def drawing(kind: str, width: float, height: float) -> np.ndarray:
    """One of that kind, with alpha, perhaps mirrored or in other colours."""
    picture = resized(random.choice(_pictures(kind)), width, height)
    if chance(0.5):
        picture = cv2.flip(picture, 1)
    return recoloured(picture) if chance(0.25) else picture


def figure(width: float, height: float, *, courtly: float) -> np.ndarray:
    """The middle of a court card or a joker. `courtly` is the chance of a real court figure."""
    if chance(courtly):
        return drawing("courts", width, height)
    if chance(0.5):
        person = drawing("figures", width, height)
        return two_headed(person) if chance(courtly) else person
    # A court's outline and ornament, in the colours of a painting.
    court = drawing("courts", width, height)
    paints = resized(texture(2 * court.shape[1], 2 * court.shape[0]), width, height)
    court[..., :3] = cv2.addWeighted(court[..., :3], 0.4, paints, 0.6, 0)
    body = np.zeros(court.shape[:2], np.uint8)
    axes = round(width * random.uniform(0.4, 0.6)), round(height * 0.52)
    cv2.ellipse(
        body, (round(width / 2), round(height / 2)), axes, random.uniform(-20, 20), 0, 360, (255,), -1
    )
    court[..., 3] = body if chance(0.5) else np.minimum(body, court[..., 3])
    return two_headed(court)


def texture(width: int, height: int) -> np.ndarray:
    source = random.choice(_pictures("courts" if chance(0.03) else "textures"))[..., :3]
    pose = cv2.getRotationMatrix2D(
        (random.uniform(0, source.shape[1]), random.uniform(0, source.shape[0])),
        random.uniform(0, 360),
        log_uniform(0.6, 2.2),
    )
    picture = cv2.warpAffine(source, pose, (width, height), borderMode=cv2.BORDER_REFLECT)
    return recoloured(picture) if chance(0.2) else picture
