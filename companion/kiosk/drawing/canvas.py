"""A picture to write on. Text is placed by its baseline."""

from collections.abc import Sequence
from typing import Literal, TypeVar

from PIL import Image, ImageDraw

from companion.kiosk.drawing.lettering import (
    BOLD,
    HUGE,
    NORMAL,
    SMALL,
    Face,
    shorten,
    strip,
    width,
    wrap_evenly,
)

WIDTH, HEIGHT = 127, 63  # a pixel short each way, so that the picture can wander
BODY_HEIGHT = 54  # the rest labels the buttons
BUTTONS = 4
LABEL_WIDTH = 31
BAR_HEIGHT = 11
HEADLINE_HEIGHTS = 24, 31
_NARROWEST = 0.45  # of its natural width, before a headline is cut short
_GAP = "   "

Item = TypeVar("Item")


class Canvas:
    def __init__(self) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.pen = ImageDraw.Draw(self.image)

    def text(
        self,
        text: str,
        face: Face,
        baseline: int,
        *,
        left: int = 0,
        right: int = WIDTH,
        align: Literal["left", "centre", "right"] = "left",
        dark: bool = False,
    ) -> int:
        """Cut short where it does not fit. Gives the width that it took."""
        line = strip(shorten(text, face, right - left), face)
        spare = right - left - line.width
        if line.width:
            x = left + {"left": 0, "centre": spare // 2, "right": spare}[align]
            self.image.paste(int(not dark), (x, baseline - face.baseline), line)
        return line.width

    def row(
        self, label: str, value: str, face: Face, baseline: int, *, right: int = WIDTH, dark: bool = False
    ) -> None:
        """A label on the left that gives way to a value on the right."""
        taken = self.text(value, face, baseline, left=right // 3, right=right - 2, align="right", dark=dark)
        room = right - 4 - (taken and taken + 3)
        self.text(label, fitting(label, room, face, SMALL), baseline, left=2, right=2 + room, dark=dark)

    def bar(self, title: str, note: str = "") -> None:
        """Dark on light, across the top: kept for what needs the table's attention."""
        self.pen.rectangle((0, 0, WIDTH, BAR_HEIGHT - 1), fill=1)
        self.row(title, note, BOLD, BAR_HEIGHT - 2, dark=True)

    def paragraph(self, text: str, top: int, bottom: int, turn: int, *faces: Face) -> None:
        """In the first face in which it all fits, or else in the last, a page to each `turn`."""
        for face in faces or (NORMAL, SMALL):
            lines, rows = wrap_evenly(text, face, WIDTH), max((bottom - top + 1) // face.line, 1)
            if len(lines) <= rows:
                break
        shown = in_turn([lines[start : start + rows] for start in range(0, len(lines), rows)] or [[]], turn)
        top += (bottom - top + 1 - min(len(lines), rows) * face.line) // 2
        for place, line in enumerate(shown):
            self.text(line, face, top + face.capital + place * face.line, align="centre")

    def headline(self, text: str, top: int, right: int = WIDTH) -> None:
        """Readable across a table, in any script: a long name is made narrower, never lower."""
        line = strip(shorten(text, HUGE, int(right / _NARROWEST)), HUGE)
        if not (ink := line.getbbox()):
            return
        lowest, highest = HEADLINE_HEIGHTS
        line = line.crop(ink)
        high = min(max(line.height, lowest), highest)
        size = min(line.width * max(high, line.height) // line.height, right), high
        if size != line.size:
            smooth = line.convert("L").resize(size, Image.Resampling.BOX)
            line = smooth.point(lambda level: 255 * (level >= 110)).convert("1")
        self.image.paste(line, ((right - line.width) // 2, top + min(highest - high, 2)))


def labelled(body: Image.Image, labels: Sequence[str]) -> Image.Image:
    """Each label sits over its button."""
    canvas = Canvas()
    canvas.image.paste(body)
    for place, label in enumerate(labels):
        left = place * (LABEL_WIDTH + 1)
        if label:
            right = left + LABEL_WIDTH
            canvas.pen.rectangle((left, BODY_HEIGHT + 1, right - 1, HEIGHT - 1), fill=1)
            canvas.pen.line((left + 1, BODY_HEIGHT, right - 2, BODY_HEIGHT), fill=1)
            canvas.text(label, SMALL, HEIGHT - 1, left=left, right=right, align="centre", dark=True)
    return canvas.image


def fitting(text: str, room: int, *faces: Face) -> Face:
    return next((face for face in faces if width(text, face) <= room), faces[-1])


def packed(notes: Sequence[str], face: Face) -> list[str]:
    """As many to a line as fit. One that is too long for a line is spread over several, in small type."""
    lines: list[str] = []
    for note in notes:
        if lines and width(lines[-1] + _GAP + note, face) <= WIDTH:
            lines[-1] += _GAP + note
        else:
            lines += wrap_evenly(note, SMALL, WIDTH - 4)
    return lines


def in_turn(pages: Sequence[Item], turn: int) -> Item:
    return pages[turn % len(pages)]
