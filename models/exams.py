"""Decks that training never saw, and scenes of them."""

import random
from dataclasses import dataclass, replace
from random import uniform

import cv2
import numpy as np

from companion.cards import DECK, JOKER, Card
from companion.frames import Picture
from companion.vision.alphabet import SUITS
from models import material
from models.synth import camera, draw, faces, lettering, props
from models.synth.faces import HEIGHT_PX, Sprite
from models.synth.scene import Scene, Table, pose

_SHEET_SUITS = "CDHS"
# Scripts of which training has no letter.
FOREIGN_RANKS = {"Malayalam": "അകചടതപയരലവഴസഹ", "Georgian": "აბგდევზთკლმნრ", "Tamil": "அஇஉஎகஙசஞடணதநம"}


@dataclass(frozen=True)
class Pack:
    name: str
    faces: list[tuple[Card, Sprite]]  # in the order that `teach` asks for
    back: Sprite


def drawn_packs() -> list[Pack]:
    """GNOME's decks, by other artists."""
    packs = []
    for name, sheet in zip(
        material.HELD_OUT_DECKS.split(), material.pictures("held-out-sheets"), strict=True
    ):
        cards = [(card, _cut(sheet, _SHEET_SUITS.index(str(card)[-1]), card.rank - 1)) for card in DECK]
        jokers = [(JOKER, _cut(sheet, 4, column)) for column in range(2)]
        packs.append(Pack(name, cards + jokers, replace(_cut(sheet, 4, 2), kind="back")))
    return packs


def foreign_pack(script: str, drawn: Pack) -> Pack:
    """Every rank is a letter of that script. The jokers and the back are those of `drawn`."""
    letters = FOREIGN_RANKS[script]
    masks = lettering.from_font(
        next(material.debian("fonts-noto-core").rglob(f"NotoSans{script}-Bold.ttf")), letters
    )
    style = faces.Style(held_out=True)
    while style.beside or min(style.paper) < 128:
        style = faces.Style(held_out=True)
    cards = [
        (card, faces.face(style, card.rank.letter, SUITS.index(card.suit), masks[letters[card.rank - 1]]))
        for card in DECK
        if card.suit
    ]
    return Pack(script, cards + drawn.faces[len(DECK) :], drawn.back)


def spread(sprites: list[Sprite], card_px: float, *, harsh: bool) -> Scene:
    """Separate cards at any angle on any table. A harsh camera is any of training's bad ones."""
    columns = int(np.ceil(np.sqrt(len(sprites))))
    pitch = 1.3 * HEIGHT_PX
    table = Table(props.table(round(columns * pitch)))
    for number, sprite in enumerate(sprites):
        at = (np.array(divmod(number, columns)) + np.random.uniform(0.48, 0.52, 2)) * pitch
        table.lay(sprite, pose((sprite.picture.shape[1] / 2, HEIGHT_PX / 2), at, uniform(0, 360), 1))
    table.light()
    if not harsh:
        return camera.fair_photograph(table.scene(), scale=card_px / HEIGHT_PX)
    return camera.photograph(table.scene(), scale=card_px / HEIGHT_PX, detail_px=0.14 * card_px)


def laid_out(pack: Pack) -> list[Picture]:
    """The pack as a person would photograph it for `teach`: in rows, a suit or so to a picture."""
    sprites = [sprite for _, sprite in pack.faces] + [pack.back]
    pictures = []
    for start in range(0, len(sprites), 15):
        table = Table(draw.filled(1300, 1000, draw.hsv(random.random(), 0.5, 0.35)))
        for number, sprite in enumerate(sprites[start : start + 15]):
            row, column = divmod(number, 5)
            at = np.array([170 + 240 * column, 190 + 310 * row]) + np.random.uniform(-10, 10, 2)
            table.lay(sprite, pose((sprite.picture.shape[1] / 2, HEIGHT_PX / 2), at, uniform(-5, 5), 1))
        pictures.append(np.asarray(cv2.GaussianBlur(table.picture, (0, 0), 0.7), np.uint8))
    return pictures


def _cut(sheet: np.ndarray, row: int, column: int) -> Sprite:
    height, width = sheet.shape[0] / 5, sheet.shape[1] / 13
    cell = sheet[
        round(row * height) : round((row + 1) * height), round(column * width) : round((column + 1) * width)
    ]
    x, y, across, down = cv2.boundingRect((cell[..., 3] > 200).astype(np.uint8))
    return Sprite(
        draw.resized(cell[y : y + down, x : x + across], across * HEIGHT_PX / down, HEIGHT_PX), "face"
    )
