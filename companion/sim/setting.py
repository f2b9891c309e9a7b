"""Who sits where, what they play with, and how tidy they are."""

import cmath
import math
from dataclasses import dataclass
from enum import Flag, auto
from random import Random

from companion.sim.art.decks import Deck
from companion.sim.lens import Lens

Colour = tuple[int, int, int]  # red, green, blue

SKINS: tuple[Colour, ...] = (
    (238, 202, 178), (226, 180, 148), (208, 158, 120), (186, 134, 96),
    (160, 110, 76), (132, 88, 60), (102, 68, 48), (74, 50, 38),
)  # fmt: skip
SHIRTS: tuple[Colour, ...] = (
    (44, 62, 104), (150, 40, 52), (226, 224, 218), (40, 40, 44), (206, 158, 54),
    (62, 112, 92), (128, 132, 138), (108, 150, 190), (120, 72, 128),
)  # fmt: skip
CUFFS = (185.0, 260.0, 350.0, 440.0)  # mm from the fingertips: from long sleeves to short
LEFT_HANDED_SHARE = 0.12
HD, FULL_HD = (1280, 720), (1920, 1080)


class Mess(Flag):
    """The ways in which a real table is harder to follow than a tidy one."""

    NONE = 0
    RESTING_HANDS = auto()
    HASTE = auto()  # the next arm comes in before the last has left
    TOSSES = auto()
    FEINTS = auto()  # a card is held over the pile and withdrawn
    NUDGES = auto()  # piles are nudged and squared
    EARLY_LEADS = auto()
    GLIMPSES = auto()  # a fan of cards dips into view
    FIDGETS = auto()  # slot cards are touched, straightened and rearranged
    CLUTTER = auto()  # cups and phones
    EXPOSURE = auto()
    BUMPS = auto()
    LEANING = auto()
    GRAIN = auto()  # a dim room: more sensor noise and motion blur
    ALL = 2**13 - 1


@dataclass(frozen=True, slots=True)
class Person:
    facing: complex  # a unit vector from the middle of the table towards them
    skin: Colour
    shirt: Colour
    cuff: float
    size: float  # 1 is a grown man
    left_handed: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Staging:
    """How a game is played out and filmed. The seed chooses whatever is not named."""

    seed: int = 0
    mess: Mess = Mess.NONE
    tilt: float = 0.0  # degrees off vertical
    deal: bool = True  # false starts the camera once the first deal is done
    deck: str | Deck | None = None
    surface: str | None = None
    size: tuple[int, int] = HD
    fps: float = 30.0
    dropped: float = 0.0  # the share of frames that are lost, at random


@dataclass(frozen=True, slots=True)
class Setting:
    staging: Staging
    lens: Lens
    people: tuple[Person, ...]


def seat_directions(count: int, clockwise: bool) -> tuple[complex, ...]:
    """Evenly round the table, from the bottom of the picture."""
    step = math.tau / count * (1 if clockwise else -1)
    return tuple(1j * cmath.rect(1, step * seat) for seat in range(count))


def invite(directions: tuple[complex, ...], random: Random) -> tuple[Person, ...]:
    return tuple(
        Person(
            facing=direction,
            skin=random.choice(SKINS),
            shirt=random.choice(SHIRTS),
            cuff=random.choice(CUFFS),
            size=random.uniform(0.8, 1.0),
            left_handed=random.random() < LEFT_HANDED_SHARE,
        )
        for direction in directions
    )
