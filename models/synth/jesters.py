"""Whole jokers: a picture of any kind, with a word, a mark or nothing in the corners."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synth import art, draw, jokers, lettering, motley
from models.synth.draw import Colour, Mask, chance, hsv, resized, stamp, turned
from models.synth.faces import HEIGHT_PX, Sprite, cut_out
from models.synth.suits import suit_set


def joker() -> Sprite:
    """Its marks are not labelled, so it is not for the finder and the reader."""
    width, paper = round(HEIGHT_PX * uniform(0.59, 0.76)), draw.paper_colour()
    black, red = (
        hsv(random.random(), uniform(0, 0.4), uniform(0.05, 0.3)),
        hsv(uniform(-0.04, 0.03), 0.85, 0.85),
    )
    colour = random.choice([black, black, black, red, red, hsv(random.random(), 0.8, 0.6)])
    card, ink = draw.filled(width, HEIGHT_PX, paper), np.zeros((HEIGHT_PX, width), np.uint8)
    kind = random.choices(["crowd", "emblem", "devices", "word", "figure"], [18, 8, 4, 3, 67])[0]
    crowded = kind == "crowd"
    if crowded:
        _crowd(card, colour)
    elif kind == "emblem":
        _emblem(card, [colour, black, red])
    elif kind == "devices":
        _devices(card, colour)
    elif kind == "word":
        _banner(ink, uniform(100, 156), random.choice([0, 90, uniform(-65, 65)]))
    else:
        _figure(card, colour)
    if chance(0.2):
        inset = randint(5, 10) if crowded else randint(5, 28)
        cv2.rectangle(card, (inset, inset), (width - inset, HEIGHT_PX - inset), colour, 1, cv2.LINE_AA)
    marked = kind == "devices" or chance(0.9 if crowded else 0.55)
    if marked:
        _corner_marks(ink)
    if chance(0.35 if marked else 0.65):
        if chance(0.25):
            _banner(ink, random.choice([uniform(25, 50), uniform(170, 230)]), random.gauss(0, 5))
        else:
            _title(ink, clear_of_corners=marked)
    draw.paint(card, cv2.dilate(ink, np.ones((7, 7), np.uint8)), paper)
    draw.paint(card, ink, colour)
    return Sprite(cut_out(card), "face")


def _printed(picture: np.ndarray, colour: Colour) -> np.ndarray:
    """In its own colours, in one ink, as an engraving or as a silhouette."""
    manner = random.choices(["colours", "tint", "engraving", "silhouette"], [50, 22, 22, 6])[0]
    if manner == "colours":
        return picture
    shade = picture[..., 1]
    if manner == "engraving":
        lines = cv2.Canny(cv2.blur(np.where(picture[..., 3] > 127, shade, 255), (2, 2)), 40, 110)
        shade = np.minimum(255 - cv2.blur(lines, (2, 2)), (shade > randint(30, 140)) * np.uint8(255))
    inked = np.maximum(shade[..., None] * (manner != "silhouette"), np.array(colour, np.uint8))
    return np.dstack([inked, picture[..., 3]])


def _figure(card: np.ndarray, colour: Colour) -> None:
    width = card.shape[1]
    size = uniform(0.42, 0.92)
    across, down = width * size * uniform(0.85, 1.08), HEIGHT_PX * size * uniform(0.65, 1)
    if chance(0.38):
        figure = motley.jester(across * uniform(1, 1.2), down)
        if chance(0.15):
            figure = resized(np.vstack([figure, turned(figure)]), across, uniform(190, 245))
    elif chance(0.3):
        figure = art.figure(across, down, courtly=0.15)
    else:
        figure = art.drawing(random.choice(["figures", "figures", "clipart"]), across, down)
        if chance(0.35):  # motley
            figure[..., :3] = np.minimum(figure[..., :3], art.drawing("courts", across, down)[..., :3])
        if chance(0.15):
            figure = draw.two_headed(figure)
    x, y = width / 2 + uniform(-6, 6), HEIGHT_PX / 2 + uniform(-12, 12)
    if chance(0.14):  # it stands on the bottom edge, and may lean out at a side
        x, y = x + uniform(-30, 30), HEIGHT_PX - len(figure) * uniform(0.4, 0.52)
    draw.paste(card, _printed(figure, colour), x, y)


def _devices(card: np.ndarray, colour: Colour) -> None:
    """A maker's device for each way up, perhaps with a name between."""
    x, side, apart = card.shape[1] / 2, uniform(45, 95), uniform(48, 72)
    device = _printed(art.drawing("clipart", side * uniform(0.7, 1.1), side), colour)
    draw.paste(card, device, x, HEIGHT_PX / 2 - apart)
    draw.paste(card, turned(device), x, HEIGHT_PX / 2 + apart)
    if chance(0.6):
        name = resized(lettering.any_word(), uniform(70, 130), uniform(12, 24))
        draw.paint(card, name, colour, (x + uniform(-20, 20), HEIGHT_PX / 2))


def _banner(ink: Mask, y: float, degrees: float) -> None:
    """The word in big letters."""
    width = ink.shape[1]
    word = lettering.word(lettering.font(), random.choice(["JOKER", "Joker"]))
    square = np.zeros((HEIGHT_PX, HEIGHT_PX), np.uint8)
    length = width * uniform(0.55, 0.88) * (1 + abs(degrees) / 200)
    stamp(square, resized(word, length, uniform(22, 48)), HEIGHT_PX / 2, HEIGHT_PX / 2)
    slant = cv2.getRotationMatrix2D((HEIGHT_PX / 2, HEIGHT_PX / 2), degrees, 1)
    stamp(ink, cv2.warpAffine(square, slant, square.shape), width / 2, y)


def _crowd(card: np.ndarray, colour: Colour) -> None:
    """A picture that fills the card."""
    width, height = card.shape[1] - randint(12, 30), HEIGHT_PX - randint(12, 30)
    picture = art.figure(width, height, courtly=0.2)
    for _ in range(randint(0, 4)):
        other = art.drawing("figures", uniform(70, width), uniform(90, height))
        shown = other[..., 3] > 127
        under, part = draw.overlap(picture, other * shown[..., None], uniform(30, 130), uniform(50, 200))
        np.copyto(under, part, where=part[..., 3:] > 0)
    picture = draw.two_headed(picture) if chance(0.6) else picture
    draw.paste(card, _printed(picture, colour), card.shape[1] / 2, HEIGHT_PX / 2)


def _emblem(card: np.ndarray, colours: list[Colour]) -> None:
    """A badge in a ring, or in a wreath of suit signs."""
    x, y, radius = card.shape[1] // 2, HEIGHT_PX // 2, randint(38, 66)
    if chance(0.5):
        cv2.circle(card, (x, y), radius, colours[0], random.choice([-1, 2, 5]), cv2.LINE_AA)
        side = 1.6 * radius
    else:
        signs, count, side = suit_set(), random.choice([4, 6, 8, 12]), uniform(0.5, 1) * radius
        height = uniform(18, 36)
        for number, angle in enumerate(np.arange(count) * 2 * np.pi / count):
            at = x + radius * np.sin(angle), y + radius * np.cos(angle)
            draw.paint(card, resized(signs[number % 4], 0.9 * height, height), random.choice(colours), at)
    draw.paste(card, _printed(art.drawing("clipart", side, side), colours[0]), x, y)


def _corner_marks(ink: Mask) -> None:
    mark = jokers.marks(lettering.font())[0].mask if chance(0.75) else _roundel()
    size = uniform(0.6, 1.3) if chance(0.88) else uniform(1.3, 1.7)
    mark = resized(mark, mark.shape[1] * size, mark.shape[0] * size)
    stamp(ink, mark, uniform(4, 16) + mark.shape[1] / 2, uniform(5, 18) + mark.shape[0] / 2)
    if chance(0.4) and mark.shape[1] < 40:
        np.maximum(ink, ink[:, ::-1], out=ink)
    np.maximum(ink, turned(ink), out=ink)


def _roundel() -> Mask:
    """Any little picture in a disc."""
    mask = np.zeros((64, 64), np.uint8)
    cv2.circle(mask, (32, 32), 30, (255,), random.choice([-1, -1, 4]), cv2.LINE_AA)
    device = art.drawing("clipart", 44, 44)
    mask[10:54, 10:54] ^= ((device[..., 3] > 127) & (device[..., 1] < 200)) * np.uint8(255)
    side = uniform(20, 38)
    return resized(mask, side, side)


def _title(ink: Mask, *, clear_of_corners: bool) -> None:
    """Across the head or the foot, or down a side."""
    width, letters = ink.shape[1], lettering.font()
    text = random.choice(["JOKER"] * 5 + ["Joker"] * 2 + ["JOLLY"])
    title = np.zeros_like(ink)
    if chance(0.65):
        line = resized(lettering.word(letters, text), width * uniform(0.3, 0.62), uniform(11, 28))
        stamp(title, line, width / 2, random.choice([uniform(18, 36), uniform(195, 238)]))
    else:
        rows = [resized(letters[letter], 40, 40 if letter.isupper() else 30) for letter in text]
        column = np.vstack([np.pad(row, ((0, 8), (0, 0))) for row in rows])
        column = resized(column, uniform(9, 22), uniform(55, 125))
        x, top = uniform(11, 24), uniform(8, 18)
        x, top = random.choice([(width - x, top), (x, top + 32 * clear_of_corners)])
        stamp(title, column, x, top + len(column) / 2)
    np.maximum(ink, np.maximum(title, turned(title)) if chance(0.65) else title, out=ink)
