"""The screens of the menus: lists, messages, and the ways of entering a number, a card and a name."""

from collections.abc import Sequence

from PIL import Image

from companion.kiosk.drawing.canvas import BODY_HEIGHT, WIDTH, Canvas, fitting
from companion.kiosk.drawing.lettering import BOLD, NORMAL, SMALL
from companion.kiosk.drawing.play import draw_badge

KEYBOARD_COLUMNS = 7
_ROWS = 4
_LIST_TOP = 9
_LEGEND_LEFT = 14
_KEY_WIDTH, _KEY_HEIGHT, _KEYS_TOP = 18, 10, 12


def listing(title: str, rows: Sequence[tuple[str, str]], cursor: int) -> Image.Image:
    canvas = Canvas()
    canvas.text(title, SMALL, _LIST_TOP - 2, align="centre")
    first = min(max(cursor - (_ROWS - 2), 0), max(len(rows) - _ROWS, 0))
    right = WIDTH - (3 if len(rows) > _ROWS else 0)
    for place, (label, value) in enumerate(rows[first : first + _ROWS]):
        top, chosen = _LIST_TOP + place * NORMAL.line, first + place == cursor
        if chosen:
            canvas.pen.rectangle((0, top, right - 1, top + NORMAL.line - 1), fill=1)
        canvas.row(label, value, NORMAL, top + NORMAL.capital + 1, right=right, dark=chosen)
    if len(rows) > _ROWS:
        top, bottom = (_LIST_TOP + row * _ROWS * NORMAL.line // len(rows) for row in (first, first + _ROWS))
        canvas.pen.line((WIDTH - 1, top, WIDTH - 1, bottom - 1), fill=1)
    return canvas.image


def message(title: str, text: str, turn: int = 0) -> Image.Image:
    canvas = _titled(title) if title else Canvas()
    canvas.paragraph(text, BOLD.line + 2 if title else 0, BODY_HEIGHT - 3, turn)
    return canvas.image


def legend(title: str, rows: Sequence[tuple[str, str]]) -> Image.Image:
    """What each button's letter stands for."""
    canvas = _titled(title)
    for place, (letter, meaning) in enumerate(rows):
        baseline = 23 + place * (NORMAL.line + 1)
        canvas.text(letter, BOLD, baseline, left=_LEGEND_LEFT)
        canvas.text(meaning, NORMAL, baseline, left=2 * _LEGEND_LEFT)
    return canvas.image


def figure(title: str, value: str, note: str) -> Image.Image:
    canvas = _titled(title)
    canvas.headline(value, 12)
    canvas.text(note, SMALL, BODY_HEIGHT - 4, align="centre")
    return canvas.image


def card(title: str, label: str, note: str) -> Image.Image:
    canvas = _titled(title)
    draw_badge(canvas, label, WIDTH // 2 - 12, 12)
    canvas.text(note, SMALL, BODY_HEIGHT - 4, align="centre")
    return canvas.image


def keyboard(typed: str, keys: Sequence[str], cursor: int) -> Image.Image:
    canvas = Canvas()
    canvas.text(f"{typed}_" if typed else "Name: _", BOLD, 8, align="centre")
    for place, key in enumerate(keys):
        row, column = divmod(place, KEYBOARD_COLUMNS)
        left, top = column * _KEY_WIDTH, _KEYS_TOP + row * _KEY_HEIGHT
        right = left + _KEY_WIDTH
        if place == cursor:
            canvas.pen.rectangle((left, top, right - 1, top + _KEY_HEIGHT - 1), fill=1)
        face = BOLD if len(key) == 1 else SMALL
        canvas.text(key, face, top + 9, left=left, right=right, align="centre", dark=place == cursor)
    return canvas.image


def _titled(title: str) -> Canvas:
    canvas = Canvas()
    canvas.text(title, fitting(title, WIDTH, BOLD, NORMAL, SMALL), 8, align="centre")
    return canvas
