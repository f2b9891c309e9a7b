"""A plain verdict on one frame, for aiming the camera at a face-up card."""

from enum import Enum
from typing import TYPE_CHECKING

import cv2
import numpy as np

from companion.frames import Frame, Outline
from companion.table.shapes import Image, Quad, mask_of
from companion.table.shots import Shot

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

_DARK = 50  # grey levels, of the brightest hundredth of the picture
_DARK_PAPER = 70
_BURNT_OUT = 250
_GLARE = 0.04  # of the table
_WASHED_OUT = 150  # the darkest ink on a card under glare
_SMALLEST_CARD_PX = 95  # an index is then about 18 pixels long
_CARD_PX = (120, 168)
_SOFTEST_EDGE = 0.17  # of a card's contrast, from one pixel to the next


class Aim(Enum):
    GOOD = "Good"
    TOO_DARK = "Too dark"
    GLARE = "Glare"
    OUT_OF_FOCUS = "Out of focus"
    TOO_FAR = "Too far"
    NO_CARD = "Lay a card face up"


def verdict(recogniser: "Recogniser", frame: Frame) -> Aim:
    brightness = frame.small.max(axis=2)
    if np.percentile(brightness, 99) < _DARK:
        return Aim.TOO_DARK
    outlines = recogniser.outlines(frame.small)
    table = mask_of((_quad(outline).grown(0.1) for outline in outlines), brightness) == 0
    if np.mean(table & (frame.small.min(axis=2) >= _BURNT_OUT)) > _GLARE:
        return Aim.GLARE
    faces = [outline for outline in outlines if outline.face_up]
    if not faces:
        return Aim.NO_CARD
    quad = _quad(max(faces, key=lambda outline: outline.confidence))
    full = Shot(frame.full, np.eye(2, 3) * frame.full.shape[1] / frame.small.shape[1])
    if quad.length * full.scale < _SMALLEST_CARD_PX:
        return Aim.TOO_FAR
    return _judge_face(full.squared(quad.grown(-0.04), _CARD_PX))


def _judge_face(face: Image) -> Aim:
    green = face[..., 1]  # in which red ink is as dark as black
    ink, paper = np.percentile(green, (0.5, 90))
    if paper < _DARK_PAPER:
        return Aim.TOO_DARK
    if ink > _WASHED_OUT and paper >= _BURNT_OUT:
        return Aim.GLARE
    slope = np.hypot(cv2.Sobel(green, cv2.CV_32F, 1, 0), cv2.Sobel(green, cv2.CV_32F, 0, 1)) / 8
    return Aim.OUT_OF_FOCUS if np.percentile(slope, 99.5) < _SOFTEST_EDGE * (paper - ink) else Aim.GOOD


def _quad(outline: Outline) -> Quad:
    return Quad.through([complex(*corner) for corner in outline.corners])
