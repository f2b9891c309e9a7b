"""Backs of cards from decks that never existed."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synth import art, draw, lettering
from models.synth.draw import Colour, any_colour, chance, hsv, log_uniform, resized
from models.synth.faces import HEIGHT_PX, Sprite, cut_out
from models.synth.patterns import pattern, weave


def back() -> Sprite:
    width = round(HEIGHT_PX * uniform(0.62, 0.74))
    paper = draw.paper_colour()
    hue = random.choice([uniform(-0.05, 0.03), uniform(0.55, 0.7), random.random()])
    colour = hsv(hue, uniform(0.5, 1), uniform(0.25, 0.9)) if chance(0.85) else any_colour()
    if chance(0.1):
        colour = hsv(hue, uniform(0.15, 0.5), uniform(0.7, 1))
    ground, lines = (paper, colour) if chance(0.28) else (colour, paper if chance(0.75) else any_colour())
    card = _back_design(width, ground, lines, pale=ground == paper)
    for _ in range(random.choice([0, 0, 0, 0, 1, 1, 2])):
        inset = randint(14, 34)
        cv2.rectangle(card, (inset, inset), (width - inset, HEIGHT_PX - inset), paper, randint(1, 4))
    if chance(0.35):
        _medallions(card, colour, paper)
    if chance(0.7):
        border = randint(3, 17)
        panel = np.pad(draw.rounded(width - 2 * border, HEIGHT_PX - 2 * border, randint(0, 8)), border)
        draw.paint(card, 255 - panel, paper)
    return Sprite(cut_out(card), "back")


def _back_design(width: int, colour: Colour, second: Colour, *, pale: bool) -> np.ndarray:
    card = draw.filled(width, HEIGHT_PX, colour)
    kinds = ["tartan", "pattern", "filigree", "picture", "borrowed", "logo"]
    shares = (
        [35, 40, 25, 0, 0, 0] if pale else [10, 30, 24, 13, 4, 19]
    )  # a logo on white would pass for a face
    kind = random.choices(kinds, shares)[0]
    if kind == "tartan":
        weave(card, [second, any_colour()][: randint(1, 2)], log_uniform(10, 70))
    elif kind == "pattern":
        draw.paint(card, pattern(width, HEIGHT_PX, log_uniform(4, 30)), second)
        if chance(0.2):
            draw.paint(card, pattern(width, HEIGHT_PX, log_uniform(8, 40)) // 2, any_colour())
    elif kind == "filigree":
        source = art.drawing(random.choice(["courts", "clipart"]), width / 2, HEIGHT_PX / 2)
        lines = cv2.Canny(cv2.blur(source[..., 1], (2, 2)), 60, 140)
        half = np.hstack([lines, lines[:, ::-1]])
        draw.paint(card, resized(np.vstack([half, half[::-1]]), width, HEIGHT_PX), second)
    elif kind == "picture":
        card = art.texture(width, HEIGHT_PX)
    elif kind == "borrowed":
        draw.paste(card, art.drawing("backs", width, HEIGHT_PX), width / 2, HEIGHT_PX / 2)
    elif chance(0.6):
        logo = art.drawing("clipart", width * uniform(0.4, 0.8), uniform(70, 200))
        if chance(0.4):
            logo[..., :3] = second
        draw.paste(card, logo, width / 2, HEIGHT_PX / 2)
    elif chance(0.7):
        text = resized(np.rot90(lettering.any_word()), uniform(30, 80), uniform(120, 200))
        draw.paint(card, text, second, (width / 2, HEIGHT_PX / 2))
    return card


def _medallions(card: np.ndarray, colour: Colour, paper: Colour) -> None:
    radius = randint(18, 48)
    for y in random.choice([(128,), (128,), (76, 180)]):
        if chance(0.6):
            cv2.circle(card, (card.shape[1] // 2, y), radius, random.choice([colour, paper]), -1, cv2.LINE_AA)
        cv2.circle(card, (card.shape[1] // 2, y), radius, paper, randint(2, 6), cv2.LINE_AA)
        if chance(0.4):
            draw.paste(card, art.drawing("clipart", 1.4 * radius, 1.4 * radius), card.shape[1] / 2, y)
