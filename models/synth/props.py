"""Everything that is not a face: backs, tables, hands, and things that only look like cards."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synth import art, draw, lettering
from models.synth.draw import Colour, Mask, any_colour, chance, hsv, log_uniform, resized
from models.synth.faces import HEIGHT_PX, Sprite, cut_out
from models.synth.suits import suit_set


def back() -> Sprite:
    width = round(HEIGHT_PX * uniform(0.62, 0.74))
    paper = draw.paper_colour()
    hue = random.choice([uniform(-0.05, 0.03), uniform(0.55, 0.7), random.random()])
    colour = hsv(hue, uniform(0.5, 1), uniform(0.25, 0.9)) if chance(0.85) else any_colour()
    ground, lines = (paper, colour) if chance(0.2) else (colour, paper if chance(0.75) else any_colour())
    card = _back_design(width, ground, lines, pale=ground == paper)
    for _ in range(random.choice([0, 0, 0, 0, 1, 1, 2])):
        inset = randint(14, 34)
        cv2.rectangle(card, (inset, inset), (width - inset, HEIGHT_PX - inset), paper, randint(1, 4))
    if chance(0.5):
        _medallions(card, colour, paper)
    if chance(0.82):
        border = randint(3, 17)
        panel = np.pad(draw.rounded(width - 2 * border, HEIGHT_PX - 2 * border, randint(0, 8)), border)
        draw.paint(card, 255 - panel, paper)
    return Sprite(cut_out(card), "back")


def _back_design(width: int, colour: Colour, second: Colour, *, pale: bool) -> np.ndarray:
    card = draw.filled(width, HEIGHT_PX, colour)
    shares = [60, 40, 0, 0, 0] if pale else [36, 28, 11, 4, 19]  # a logo on white would pass for a face
    kind = random.choices(["pattern", "filigree", "picture", "borrowed", "logo"], shares)[0]
    if kind == "pattern":
        draw.paint(card, _pattern(width, HEIGHT_PX, log_uniform(4, 30)), second)
        if chance(0.2):
            draw.paint(card, _pattern(width, HEIGHT_PX, log_uniform(8, 40)) // 2, any_colour())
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
        text = resized(np.rot90(_word()), uniform(30, 80), uniform(120, 200))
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


def _pattern(width: int, height: int, period_px: float) -> Mask:
    """Checks, plaid, stripes, dots, a lattice or repeated signs."""
    side = max(2, round(period_px))
    tile = np.zeros((32, 32), np.uint8)
    kind, line = randint(0, 5), randint(4, 16)
    if kind == 0:
        tile[:16, :16] = tile[16:, 16:] = 255
    elif kind == 1:
        tile[:line] += 127
        tile[:, :line] += 127
    elif kind == 2:
        tile[:line] = 255
    elif kind == 3:
        cv2.circle(tile, (16, 16), line, (255,), random.choice([-1, -1, 3]))
    elif kind == 4:
        tile[: line // 2] = tile[:, : line // 2] = 255
    else:
        draw.stamp(tile, resized(random.choice(suit_set()), 22, 24), 16, 16)
    pose = cv2.getRotationMatrix2D((0, 0), random.choice([0, 0, 45, 45, uniform(0, 90)]), 1)
    return cv2.warpAffine(resized(tile, side, side), pose, (width, height), borderMode=cv2.BORDER_WRAP)


def table(side: int) -> np.ndarray:
    if chance(0.5):
        cloth = art.texture(side, side)
    else:
        felt = hsv(uniform(0.25, 0.5), uniform(0.4, 1), uniform(0.2, 0.75))
        plain = random.choice([felt, any_colour(), draw.paper_colour(), hsv(0.1, 0.2, uniform(0.02, 0.2))])
        cloth = draw.filled(side, side, plain)
        if chance(0.4):
            strength = random.choice([1, 2, 4])
            draw.paint(cloth, _pattern(side, side, log_uniform(8, 140)) // strength, any_colour())
    if chance(0.14):
        _tile(cloth)
    if chance(0.18):
        for _ in range(randint(1, 5)):
            word, height = lettering.emboldened(_word(), *[randint(0, 5)] * 2), log_uniform(10, 90)
            word = np.rot90(resized(word, word.shape[1] * height / word.shape[0], height), randint(0, 3))
            draw.paint(
                cloth,
                word,
                random.choice([any_colour(), draw.paper_colour()]),
                (uniform(0, side), uniform(0, side)),
            )
    if chance(0.15):
        ends = np.random.randint(-side, 2 * side, (3, 2))
        cv2.fillConvexPoly(cloth, ends, any_colour(), cv2.LINE_AA)  # the table's edge, a mat or a board
    return cloth


def _tile(cloth: np.ndarray) -> None:
    """Parquet, planks or tiles: edges and corners that belong to no card."""
    side, size = len(cloth), (log_uniform(8, 70), log_uniform(25, 130))
    blocks = np.random.uniform(uniform(90, 180), 220, (int(side / size[0]) + 2, int(side / size[1]) + 2))
    shades = cv2.resize(blocks.astype(np.uint8), (side, side), interpolation=cv2.INTER_NEAREST)
    if chance(0.6):
        shades[cv2.morphologyEx(shades, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 0] = randint(50, 160)
    pose = cv2.getRotationMatrix2D((side / 2, side / 2), random.choice([0, uniform(0, 90)]), 1)
    shades = cv2.warpAffine(shades, pose, (side, side), borderMode=cv2.BORDER_REFLECT)
    cv2.multiply(cloth, cv2.merge([shades] * 3), cloth, scale=1 / 190)


def clutter() -> Sprite:
    return (
        Sprite(random.choice([_other_game, _shapes_card, _print])(), "clutter") if chance(0.42) else thing()
    )


def thing() -> Sprite:
    """Clutter that is not a card of any game, since another game's card has an outline like ours."""
    return Sprite(random.choices([_drawing, _banknote, _disc, _phone], [5, 2, 2, 1])[0](), "clutter")


def _word(letters: str = lettering.LATIN, longest: int = 8) -> Mask:
    return lettering.word(lettering.font(), "".join(random.choices(letters, k=randint(1, longest))))


def _write(canvas: np.ndarray, text: Mask, height: float, colour: Colour, at: tuple[float, float]) -> None:
    draw.paint(canvas, resized(text, text.shape[1] * height / text.shape[0], height), colour, at)


def _drawing() -> np.ndarray:
    return art.drawing("clipart", uniform(100, 256), uniform(100, 256))


def _other_game() -> np.ndarray:
    """Numbers in the corners, but no suit under them."""
    paper, colour = draw.paper_colour(), hsv(random.random(), uniform(0.6, 1), uniform(0.4, 1))
    card = draw.filled(168, HEIGHT_PX, paper)
    if chance(0.7):
        cv2.rectangle(card, (10, 10), (158, 246), colour, -1)
        cv2.ellipse(card, (84, 128), (55, 105), 25, 0, 360, paper, random.choice([-1, 5]), cv2.LINE_AA)
        colour = paper
    number, height = _word("0123456789", random.choice([1, 1, 2])), uniform(22, 40)
    _write(card, number, height, colour, (32, 36))
    if chance(0.4):
        cv2.line(card, (22, 42 + int(height / 2)), (42, 42 + int(height / 2)), colour, 3)
    elif chance(0.4):
        draw.paste(card, art.drawing("clipart", 24, 24), 32, 54 + height / 2)
    card = draw.two_headed(card)
    _write(card, number, uniform(60, 110), any_colour(), (84, 128))
    return cut_out(card)


def _shapes_card() -> np.ndarray:
    card, colour = (
        draw.filled(168, HEIGHT_PX, draw.paper_colour()),
        hsv(random.random(), 0.9, uniform(0.3, 0.9)),
    )
    count, thickness, oval = randint(1, 3), random.choice([-1, 2, 4]), chance(0.5)
    for y in 128 + 70 * (np.arange(count) - (count - 1) / 2):
        diamond = np.array([[24, y], [84, y - 28], [144, y], [84, y + 28]], np.int32)
        shape = np.array(cv2.ellipse2Poly((84, int(y)), (58, 26), 0, 0, 360, 10)) if oval else diamond
        cv2.drawContours(card, [shape], 0, colour, thickness, cv2.LINE_AA)
    return cut_out(card)


def _print() -> np.ndarray:
    """A score sheet, a page or a trading card."""
    page = draw.filled(200, HEIGHT_PX, draw.paper_colour() if chance(0.7) else any_colour())
    height, ink = log_uniform(7, 30), hsv(random.random(), random.random(), uniform(0, 0.5))
    letters = random.choice([lettering.LATIN, "0123456789AJQK"])
    for y in np.arange(20, HEIGHT_PX - 10, height * uniform(1.2, 2)):
        _write(page, _word(letters, int(260 / height)), height, ink, (100, y))
    if chance(0.4):
        page[30:140, 16:184] = art.texture(168, 110)
        cv2.rectangle(page, (0, 0), (199, 255), any_colour(), randint(4, 20))
    return cut_out(page)


def _banknote() -> np.ndarray:
    tint = draw.filled(320, 160, hsv(random.random(), uniform(0.1, 0.4), 0.9))
    note = cv2.addWeighted(art.texture(320, 160), 0.35, tint, 0.65, 0)
    draw.paste(note, art.drawing("figures", 90, 110), uniform(80, 240), 80)
    value = lettering.word(lettering.font(), random.choice(["1", "2", "5", "10", "20", "50", "100"]))
    for at in ((34, 28), (286, 28), (34, 132), (200, 70)):
        _write(note, value, uniform(20, 46), any_colour(), at)
    return cv2.cvtColor(note, cv2.COLOR_BGR2BGRA)


def _disc() -> np.ndarray:
    """A chip, a coin or a cup."""
    side = randint(70, 190)
    disc, middle = np.zeros((side, side, 4), np.uint8), (side // 2, side // 2)
    cv2.circle(disc, middle, side // 2 - 1, (*random.choice([any_colour(), draw.paper_colour()]), 255), -1)
    step = random.choice([45, 60, 360])
    for angle in range(0, 360, step):
        rim = (side * 2 // 5, side * 2 // 5)
        cv2.ellipse(disc, middle, rim, angle, 0, step / 3, (*draw.paper_colour(), 255), side // 10)
    cv2.circle(disc, middle, int(side * uniform(0.2, 0.42)), (*any_colour(), 255), -1)
    return disc


def _phone() -> np.ndarray:
    phone = draw.filled(190, 400, hsv(random.random(), 0.2, uniform(0, 0.25)))
    if chance(0.5):
        phone[24:376, 8:182] = art.texture(174, 352)
        _write(phone, _word("0123456789", 4), 36, draw.paper_colour(), (95, 90))
    return cut_out(phone)


def hand() -> Sprite:
    """Fingers up, on the scale of a card."""
    mask = np.zeros((400, 180), np.uint8)
    cv2.line(mask, (90, 400), (90, 210), (255,), randint(65, 90))
    cv2.ellipse(mask, (90, 170), (54, 66), 0, 0, 360, (255,), -1)
    spread, tips = uniform(0, 11), []
    for finger in (-1.5, -0.5, 0.5, 1.5):
        tips.append(
            (int(90 + finger * (24 + spread)), int(14 + 16 * abs(finger) + random.choice([0, 8, 60])))
        )
        cv2.line(mask, (int(90 + finger * 27), 140), tips[-1], (255,), randint(20, 26))
    cv2.line(mask, (70, 200), (randint(14, 30), randint(105, 140)), (255,), 27)
    skin = hsv(uniform(0.02, 0.09), uniform(0.2, 0.62), uniform(0.3, 0.97))
    shade = cv2.blur(mask, (17, 17)) / 255 * 0.6 + 0.4 + 0.08 * draw.smooth_noise(180, 400, 14)
    picture = np.clip(shade[..., None] * skin, 0, 255).astype(np.uint8)
    nail = any_colour() if chance(0.2) else (skin[0] * 1.2, skin[1] * 1.1, skin[2] * 1.1)
    for x, y in tips:
        cv2.ellipse(picture, (x, y), (7, 9), 0, 0, 360, nail, -1)
    if chance(0.4):
        picture[randint(250, 340) :] = any_colour()
    whole = np.dstack([picture, cv2.blur(mask, (3, 3))])
    return Sprite(resized(whole[:, :: random.choice([1, -1])], 300, 660), "hand")
