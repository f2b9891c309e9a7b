"""Backs of cards from decks that never existed."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synth import art, draw, lettering, patterns
from models.synth.draw import Colour, any_colour, chance, hsv, log_uniform, resized
from models.synth.faces import HEIGHT_PX, Sprite, cut_out

# Each kind's share of pale backs, and of the rest. A logo on white would pass for a face.
_KINDS = {
    "tartan": (24, 7),
    "pattern": (28, 17),
    "wallpaper": (20, 13),
    "harlequin": (10, 6),
    "filigree": (18, 12),
    "carpet": (0, 7),
    "picture": (0, 7),
    "poster": (0, 7),
    "borrowed": (0, 2),
    "logo": (0, 30),
}


def back() -> Sprite:
    width = round(HEIGHT_PX * uniform(0.6, 0.76))
    paper = draw.paper_colour()
    hue = random.choice([uniform(-0.05, 0.03), uniform(0.55, 0.7), random.random()])
    colour = hsv(hue, uniform(0.5, 1), uniform(0.25, 0.9)) if chance(0.85) else any_colour()
    if chance(0.15):
        colour = random.choice([hsv(hue, uniform(0.15, 0.5), uniform(0.7, 1)), _black()])
    tint = hsv(hue, uniform(0.15, 0.7), uniform(0.6, 1))
    second = random.choices([paper, tint, _gold(), any_colour()], [52, 24, 9, 15])[0]
    pale = chance(0.24)
    if not pale and second == tint and chance(0.4):
        colour, second = second, colour
    card = _design(width, *((paper, colour) if pale else (colour, second)), pale=pale)
    for _ in range(random.choice([0, 0, 0, 0, 1, 1, 2])):
        inset, line = randint(10, 36), randint(1, 4) if chance(0.7) else randint(4, 9)
        cv2.rectangle(card, (inset, inset), (width - inset, HEIGHT_PX - inset), second, line)
    if chance(0.25):
        _medallions(card, colour, paper)
    if chance(0.65):
        border = randint(2, 18)
        panel = np.pad(draw.rounded(width - 2 * border, HEIGHT_PX - 2 * border, randint(0, 10)), border)
        edging = paper if chance(0.8) else random.choice([_black(), _gold(), colour, tint])
        draw.paint(card, 255 - panel, edging)
    return Sprite(cut_out(card), "back")


def _black() -> Colour:
    return hsv(random.random(), uniform(0, 0.4), uniform(0.03, 0.22))


def _gold() -> Colour:
    return hsv(uniform(0.08, 0.15), uniform(0.4, 0.9), uniform(0.65, 0.95))


def _design(width: int, colour: Colour, second: Colour, *, pale: bool) -> np.ndarray:
    card = draw.filled(width, HEIGHT_PX, colour)
    kind = random.choices(list(_KINDS), [shares[not pale] for shares in _KINDS.values()])[0]
    if kind == "tartan":
        patterns.weave(card, [second, any_colour()][: randint(1, 2)], log_uniform(10, 90))
    elif kind == "pattern":
        draw.paint(card, patterns.pattern(width, HEIGHT_PX, log_uniform(4, 30 if pale else 70)), second)
        if chance(0.25):
            draw.paint(card, patterns.pattern(width, HEIGHT_PX, log_uniform(8, 70)) // 2, any_colour())
    elif kind == "wallpaper":
        draw.paint(card, patterns.wallpaper(width, HEIGHT_PX, log_uniform(12, 55 if pale else 150)), second)
    elif kind == "harlequin":
        patterns.harlequin(card, [second, any_colour()], log_uniform(12, 45 if pale else 110))
    elif kind == "filigree":
        source = art.drawing(random.choice(["courts", "clipart"]), width / 2, HEIGHT_PX / 2)
        lines = cv2.Canny(cv2.blur(source[..., 1], (2, 2)), 60, 140)
        draw.paint(card, resized(draw.mirrored(lines), width, HEIGHT_PX), second)
    elif kind == "carpet":
        ornament = draw.mirrored(art.drawing(random.choice(["courts", "clipart"]), width / 2, HEIGHT_PX / 2))
        ornament[..., 3] = ornament[..., 3] * uniform(0.4, 0.9)
        draw.paste(card, ornament, width / 2, HEIGHT_PX / 2)
    elif kind == "picture":
        card = art.texture(width, HEIGHT_PX)
    elif kind == "borrowed":
        draw.paste(card, art.drawing("backs", width, HEIGHT_PX), width / 2, HEIGHT_PX / 2)
    else:
        if kind == "poster":
            _shade(card, random.choice([second, _black(), any_colour()]))
            picture = art.drawing("clipart", width * uniform(0.7, 1.4), uniform(90, 300))
            draw.paste(card, picture, width * uniform(0.3, 0.7), HEIGHT_PX * uniform(0.3, 0.75))
        else:
            _logo(card, second)
            if chance(0.6):
                _shade(card, random.choice([second, second, colour, draw.paper_colour(), _black()]))
    return card


def _shade(card: np.ndarray, colour: Colour) -> None:
    """A gradient, a sheen, or a second tone beyond a curve."""
    y, x = np.indices(card.shape[:2], np.float32) / HEIGHT_PX - 0.4
    angle = random.choice([0, np.pi / 2, uniform(0, 2 * np.pi)])
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    along += uniform(-0.2, 0.2)
    if chance(0.6):
        amount = np.clip(80 * (along + uniform(0, 0.15) * np.sin(across * uniform(3, 10))), 0, 1)
    else:
        amount = 0.5 + 0.5 * np.sin(along * uniform(2, 9) + uniform(0, 6))
    draw.paint(card, (amount * uniform(50, 180)).astype(np.uint8), colour)


def _logo(card: np.ndarray, colour: Colour) -> None:
    """A drawing, a letter, a word or nothing."""
    width = card.shape[1]
    middle, size = (width / 2, HEIGHT_PX / 2), uniform(0.35, 0.95)
    kind = random.choices(["drawing", "stencil", "letter", "word", "nothing"], [28, 32, 12, 12, 16])[0]
    if kind in ("drawing", "stencil"):
        logo = art.drawing(random.choice(["clipart", "figures"]), width * size, size * uniform(150, 256))
        if kind == "stencil":
            logo[..., 3] *= (logo[..., 1] > 90) | chance(0.5)
            logo[..., :3] = colour
        draw.paste(card, logo, *middle)
    elif kind == "letter":
        letter = lettering.emboldened(lettering.any_word(longest=1), 4, 4)
        draw.paint(card, resized(letter, 0.8 * width * size, 170 * size), colour, middle)
    elif kind == "word":
        text = resized(np.rot90(lettering.any_word()), uniform(30, 80), uniform(120, 200))
        draw.paint(card, text, colour, middle)


def _medallions(card: np.ndarray, colour: Colour, paper: Colour) -> None:
    radius = randint(18, 48)
    for y in random.choice([(128,), (128,), (76, 180)]):
        if chance(0.6):
            cv2.circle(card, (card.shape[1] // 2, y), radius, random.choice([colour, paper]), -1, cv2.LINE_AA)
        cv2.circle(card, (card.shape[1] // 2, y), radius, paper, randint(2, 6), cv2.LINE_AA)
        if chance(0.4):
            draw.paste(card, art.drawing("clipart", 1.4 * radius, 1.4 * radius), card.shape[1] / 2, y)
