"""The four suit signs as masks, in many makers' manners."""

import random
import re
from functools import cache
from random import uniform

from models import material
from models.synth.draw import Mask, chance
from models.synth.lettering import from_font, from_svg

_DRAWN_SETS = 60  # drawn afresh for each stage of training
_FONTS = (
    ("fonts-dejavu-core", "DejaVuSans.ttf"),
    ("fonts-liberation2", "LiberationSerif-Bold.ttf"),
    ("fonts-noto-core", "NotoSansSymbols2-Regular.ttf"),
    ("fonts-symbola", "Symbola*.ttf"),
)


def suit_set() -> list[Mask]:
    """Spade, heart, diamond and club."""
    return random.choice(_borrowed() if chance(0.3) else _drawn())


@cache
def _borrowed() -> list[list[Mask]]:
    sets = [list(from_font(next(material.debian(p).rglob(name)), "♠♥♦♣").values()) for p, name in _FONTS]
    paths = [
        re.findall(r'<symbol id="S..".*?<path d="(.*?)"', material.kennard_card("2" + s))[0] for s in "SHDC"
    ]
    kennard = from_svg([f'<path transform="translate(50 50) scale(0.11)" d="{path}"/>' for path in paths])
    return [*sets, kennard, kennard]


@cache
def _drawn() -> list[list[Mask]]:
    shapes = (_spade, _heart, _diamond, _club)
    masks = from_svg([_mirrored(shape()) for _ in range(_DRAWN_SETS) for shape in shapes])
    return [masks[start : start + 4] for start in range(0, len(masks), 4)]


def _mirrored(right_half: str) -> str:
    """Shapes are drawn to the right of x = 0, from y = 0 to 100."""
    pen = 'stroke="black" stroke-width="1"'
    return f'<g transform="translate(50 0)" {pen}>{right_half}<g transform="scale(-1 1)">{right_half}</g></g>'


def _lobe(tip_y: float, far_y: float) -> str:
    """Half a heart, from its point to its cleft."""

    def y(share: float) -> float:
        return tip_y + share * (far_y - tip_y)

    width, widest, cleft = uniform(35, 46), uniform(0.62, 0.82), uniform(0.66, 0.88)
    return (
        f'<path d="M0 {y(0)}C{uniform(3, 24)} {y(uniform(0.16, 0.36))} {width} {y(uniform(0.4, 0.56))} '
        f"{width} {y(widest)}C{width} {y(uniform(1, 1.07))} {uniform(3, 10)} {y(uniform(1.02, 1.1))} "
        f'0 {y(cleft)}Z"/>'
    )


def _stem(top_y: float) -> str:
    neck, foot = uniform(1, 5), uniform(7, 30)
    return f'<path d="M0 {top_y}H{neck}Q{neck + uniform(0, 5)} {uniform(84, 98)} {foot} 100H0Z"/>'


def _heart() -> str:
    return _lobe(100, 0)


def _spade() -> str:
    return _lobe(0, uniform(70, 90)) + _stem(52)


def _diamond() -> str:
    width, pinch = uniform(33, 43), random.choice([0, uniform(0, 5), uniform(2, 10)])
    x = width / 2 - pinch
    return f'<path d="M0 0Q{x} {25 + pinch} {width} 50Q{x} {75 - pinch} 0 100Z"/>'


def _club() -> str:
    radius = uniform(18, 25)
    x, y, waist = radius + uniform(2, 9), uniform(54, 64), uniform(3, 11)
    return (
        f'<circle cy="{radius}" r="{radius}"/><circle cx="{x}" cy="{y}" r="{radius}"/>'
        f'<path d="M0 30H{waist}V{y - waist - 4}H{x}V{y + waist / 2}H0Z"/>{_stem(50)}'
    )
