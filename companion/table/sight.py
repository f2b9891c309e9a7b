"""Ask the recogniser about a piece of the table, at the scale that the deck has shown."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import median
from typing import TYPE_CHECKING

from companion.frames import SMALL_SIDE, Box, Picture, Sighting
from companion.table.found import CLEAR_OUTLINE, Found, Mark
from companion.table.printing import Printing
from companion.table.shapes import Mask, Quad
from companion.table.shots import Shot

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

_USUAL_CARD = 0.1  # of the picture's long side, until a card has been seen
_REMEMBERED = 15
_FAINTEST_INDEX = 0.4
_CLEAR_INDEX = 0.6
_SAME_SIZE = 1.3
_PLACES = 60
_NEIGHBOURS = 3
_NEARBY = 2.5  # card lengths
_FORESHORTENED = 1.15


class Sight:
    """It learns the deck's size and where its indices lie, so that it pays for one scale only."""

    def __init__(self, recogniser: "Recogniser") -> None:
        self._recogniser = recogniser
        self._lengths: deque[float] = deque(maxlen=_REMEMBERED)
        self._places: deque[Quad] = deque(maxlen=_PLACES)
        self._indices: deque[tuple[float, float, float, int]] = deque(maxlen=_REMEMBERED)
        self.card_px = _USUAL_CARD * SMALL_SIDE / 2
        self.sized = False
        self._printing = Printing()

    @property
    def knows_indices(self) -> bool:
        return self._printing.known

    def is_usual_size(self, quad: Quad) -> bool:
        return self.sized and 1 / _SAME_SIZE < quad.length / self.card_px < _SAME_SIZE

    def length_near(self, place: complex) -> float | None:
        """From the side, near cards can be twice the size of far ones. None if they are usual here."""
        nearest = sorted(self._places, key=lambda quad: abs(quad.centre - place))[:_NEIGHBOURS]
        lengths = [quad.length for quad in nearest if abs(quad.centre - place) < _NEARBY * quad.length]
        length = median(lengths) if lengths else self.card_px
        return None if 1 / _FORESHORTENED < length / self.card_px < _FORESHORTENED else length

    @contextmanager
    def expecting(self, card_px: float | None) -> Iterator[None]:
        usual = self.card_px, self.sized
        if card_px:
            self.card_px, self.sized = card_px, True
        yield
        self.card_px, self.sized = usual

    def outlines(self, small: Shot, box: Box) -> list[Found]:
        shot = small.cropped(box)
        card_px = self.card_px * shot.scale if self.sized else None
        return [
            Found(
                Quad.through([shot.place(c) for c in outline.corners]),
                outline.face_up,
                (),
                outline.confidence,
            )
            for outline in self._recogniser.outlines(shot.picture, card_px=card_px)
        ]

    def marks(self, shot: Shot, zoom: float | None = 1.0) -> list[Mark]:
        """With no zoom, indices of every size are looked for, which takes much longer."""
        if zoom is None:
            sightings = indices_of_any_size(self._recogniser, shot.picture)
        else:
            card_px = self.card_px * shot.scale
            index_px = self._printing.index * card_px * zoom
            sightings = self._recogniser.indices(shot.picture, index_px=index_px, card_px=card_px)
        marks = []
        for sighting in sightings:
            (x, y), (across, down) = sighting.centre, sighting.up
            centre = shot.place((x, y))
            up = shot.place((x + across, y + down)) - centre
            marks.append(Mark(sighting.reading, centre, up / abs(up), sighting.length / shot.scale))
        return [mark for mark in marks if mark.reading.confidence >= _FAINTEST_INDEX]

    def cards(self, outlines: Sequence[Found], marks: Sequence[Mark], *likely: Mask) -> list[Found]:
        return self._printing.cards(outlines, marks, self.card_px, likely)

    def learn(self, card: Found) -> None:
        clear = [mark for mark in card.marks if mark.reading.confidence >= _CLEAR_INDEX]
        if card.outlined >= CLEAR_OUTLINE or (card.outlined and clear):
            self._lengths.append(card.quad.length)
            self._places.append(card.quad)
            self.card_px, self.sized = median(self._lengths), True
            for mark in clear:
                x, y = card.quad.local(mark.centre)
                self._indices.append((mark.length / card.quad.length, -abs(x), abs(y), len(clear)))
        elif clear and not self.sized:
            self.card_px = clear[0].length / self._printing.index
        if self._indices:
            index, x, y, corners = (median(values) for values in zip(*self._indices, strict=True))
            self._printing = Printing(True, index, (x, y), four_indices=corners > 2)


def indices_of_any_size(recogniser: "Recogniser", picture: Picture) -> list[Sighting]:
    """A scan gives one index for each card, and with it the size at which to find the others."""
    cards = recogniser.scan(picture)
    others = recogniser.indices(picture, index_px=cards[0].length) if cards else []
    return cards + [
        o for o in others if all(math.dist(o.centre, card.centre) > o.length / 2 for card in cards)
    ]
