"""What card makers put in a joker's corner."""

import random
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np

from models.synth.draw import Mask, chance, resized, stamp
from models.synth.lettering import Typeface, word


class Mark(NamedTuple):
    mask: Mask
    length: float  # of the part that serves as an index: all of an emblem, or three letters of the word
    lying: bool = False  # along the top edge, not down the side


def marks(letters: Typeface) -> list[Mark]:
    kind = random.choices(["word", "star", "both", "monogram"], [48, 27, 9, 16])[0]
    if kind == "word":
        return [_word(letters)]
    if kind == "monogram":
        return [_monogram(letters)]
    return [_star(letters), _word(letters)] if kind == "both" else [_star(letters)]


def _word(letters: Typeface) -> Mark:
    text = random.choice(["JOKER"] * 9 + ["JOLLY"])
    height, width, gap = random.randint(10, 21), random.randint(10, 18), random.randint(1, 4)
    if chance(0.3):
        line = resized(word(letters, text), 5 * width, height)
        return Mark(line, 3 * width, lying=True) if chance(0.65) else Mark(np.rot90(line, -1), 3 * width)
    mask = np.zeros((5 * (height + gap), width + 2), np.uint8)
    for row, letter in enumerate(text):
        narrowed = resized(letters[letter], width * min(1, 1.3 * letters[letter].shape[1] / 64), height)
        stamp(mask, narrowed, width / 2 + 1, row * (height + gap) + height / 2)
    return Mark(mask, 3 * (height + gap))


def _monogram(letters: Typeface) -> Mark:
    """A U crossed by an S, as on many American decks."""
    mask = np.zeros((96, 96), np.uint8)
    stamp(mask, resized(letters["S"], 92, uniform(58, 76)), 48, uniform(46, 54))
    stamp(mask, resized(letters["U"], uniform(44, 72), 96), 48, 48)
    height = uniform(30, 46)
    return Mark(resized(mask, height * uniform(0.42, 0.7), height), height)


def _star(letters: Typeface) -> Mark:
    """Bare, ringed, cut out of a disc, or under a J."""
    mask, setting = np.zeros((96, 96), np.uint8), random.choice(["bare", "bare", "ring", "disc", "disc"])
    points = 5 if setting == "bare" else random.choice([5, 5, 5, 4, 6])  # a bare four would be a diamond
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([1, uniform(0.36, 0.52)], points) * (47 if setting == "bare" else uniform(28, 41))
    corners = np.stack([48 + radii * np.sin(angles), 48 - radii * np.cos(angles)], axis=1).astype(np.int32)
    if setting != "bare":
        cv2.circle(
            mask, (48, 48), 43, (255,), -1 if setting == "disc" else random.randint(4, 12), cv2.LINE_AA
        )
    cv2.fillPoly(mask, [corners], (0 if setting == "disc" else 255,), cv2.LINE_AA)
    side = uniform(17, 32)
    if setting == "bare" and chance(0.2):
        mask = np.vstack([resized(letters["J"], 96, 130), np.zeros((14, 96), np.uint8), mask])
        return Mark(resized(mask, side * 0.7, side * 1.75), side * 1.75)
    return Mark(resized(mask, side, side), side * 1.7)
