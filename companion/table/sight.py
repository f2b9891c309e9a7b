"""Ask the recogniser about a piece of the table, and put its indices and outlines together into cards."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import median
from typing import TYPE_CHECKING

from companion.cards import JOKER, Card
from companion.frames import SMALL_SIDE, Box, Picture, Reading, Sighting
from companion.table.shapes import Quad, alignment
from companion.table.shots import Shot

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

_USUAL_CARD = 0.1  # of the picture's long side, until a card has been seen
_USUAL_INDEX = 0.19  # of a card's length
_USUAL_CORNER = (-0.78, 0.76)  # where an index lies on its card, as for `Quad.at`
_REMEMBERED = 15
_PARALLEL = 0.93
_FAINTEST_INDEX = 0.4
_CLEAR_INDEX = 0.6
_APART = 0.2  # card lengths between the middles of two cards that can be told apart by their outlines
_SAME_SIZE = 1.3
_CLEAR_OUTLINE = 0.5
_UNREAD_OUTLINE = 0.6


@dataclass(frozen=True, slots=True)
class Mark:
    """A corner index, in the working picture."""

    reading: Reading
    centre: complex
    up: complex
    length: float

    @property
    def merit(self) -> tuple[bool, float]:
        return self.reading.sure, self.reading.confidence


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    quad: Quad
    face_up: bool
    marks: tuple[Mark, ...] = ()  # the best first
    outlined: float = 0.0  # the confidence of its outline, if it has one

    @property
    def reading(self) -> Reading | None:
        if not self.marks:
            return None
        best = self.marks[0].reading
        rivals = [mark.reading for mark in self.marks if mark.reading.card != best.card]
        if rivals and (rivals[0].sure or not best.sure):
            return replace(best, sure=False, runner_up=rivals[0].card)
        return best

    @property
    def name(self) -> Card | None:
        return self.reading.card if self.reading else None

    @property
    def is_credible(self) -> bool:
        """One doubtful index, or a faint outline, may be a pip or a pattern in the cloth."""
        if self.reading:
            return self.reading.sure or len(self.marks) > 1 or self.outlined >= _CLEAR_OUTLINE
        return self.outlined >= (_UNREAD_OUTLINE if self.face_up else _CLEAR_OUTLINE)


class Sight:
    """It learns the deck's size and where its indices lie, so that it pays for one scale only."""

    def __init__(self, recogniser: "Recogniser") -> None:
        self._recogniser = recogniser
        self._lengths: deque[float] = deque(maxlen=_REMEMBERED)
        self._indices: deque[tuple[float, float, float]] = deque(maxlen=_REMEMBERED)
        self.card_px = _USUAL_CARD * SMALL_SIDE / 2
        self.sized = False
        self._index = _USUAL_INDEX
        self._corner = _USUAL_CORNER

    @property
    def knows_indices(self) -> bool:
        return bool(self._indices)

    def is_usual_size(self, quad: Quad) -> bool:
        return self.sized and 1 / _SAME_SIZE < quad.length / self.card_px < _SAME_SIZE

    @contextmanager
    def expecting(self, card_px: float) -> Iterator[None]:
        usual = self.card_px, self.sized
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
            index_px = self._index * self.card_px * shot.scale * zoom
            sightings = self._recogniser.indices(shot.picture, index_px=index_px)
        marks = []
        for sighting in sightings:
            (x, y), (across, down) = sighting.centre, sighting.up
            centre = shot.place((x, y))
            up = shot.place((x + across, y + down)) - centre
            marks.append(Mark(sighting.reading, centre, up / abs(up), sighting.length / shot.scale))
        return [mark for mark in marks if _is_worth_having(mark.reading)]

    def cards(self, outlines: Sequence[Found], marks: Sequence[Mark]) -> list[Found]:
        spare = list(outlines)
        cards: list[Found] = []
        for group in self._groups(marks):
            owner = next((card for card in cards if self._is_far_corner(group, card)), None)
            if owner:
                cards[cards.index(owner)] = replace(owner, marks=owner.marks + group)
                continue
            guess = self._quad_from(group)
            outline = min(spare, key=lambda o: self._misfit(o, group), default=None)
            if outline and self._misfit(outline, group) < 1:
                spare.remove(outline)
                quad = _facing(outline.quad, group[0].up)
                # Two opposite indices give the middle better than an outline on a pile does.
                quad = replace(quad, centre=guess.centre) if self._diagonal(group) and self._indices else quad
                cards.append(Found(quad, True, group, outline.outlined))
            else:
                cards.append(Found(guess, True, group))
        return cards + [o for o in spare if all(o.quad.away_from(card.quad) > _APART for card in cards)]

    def learn(self, card: Found) -> None:
        clear = [mark for mark in card.marks if mark.reading.confidence >= _CLEAR_INDEX]
        if card.outlined >= _CLEAR_OUTLINE or (card.outlined and clear):
            self._lengths.append(card.quad.length)
            self.card_px, self.sized = median(self._lengths), True
            for mark in clear:
                x, y = card.quad.local(mark.centre)
                self._indices.append((mark.length / card.quad.length, -abs(x), abs(y)))
        elif clear and not self.sized:
            self.card_px = clear[0].length / self._index
        if self._indices:
            self._index, x, y = (median(values) for values in zip(*self._indices, strict=True))
            self._corner = x, y

    def _groups(self, marks: Sequence[Mark]) -> list[tuple[Mark, ...]]:
        groups: list[list[Mark]] = []
        for mark in sorted(marks, key=lambda mark: mark.merit, reverse=True):
            for group in groups:
                near = abs(mark.centre - group[0].centre) < 1.5 * self.card_px
                in_line = abs(alignment(mark.up, group[0].up)) > _PARALLEL - 0.1
                if near and in_line and mark.reading.card == group[0].reading.card:
                    group.append(mark)
                    break
            else:
                groups.append([mark])
        return [tuple(group) for group in groups]

    def _is_far_corner(self, group: tuple[Mark, ...], card: Found) -> bool:
        """Whether a doubtful index is only another corner of a card that was read better."""
        mark = group[0]
        if mark.reading.sure or len(group) > 1 or any(abs(m.centre - mark.centre) < 1 for m in card.marks):
            return False
        opposite = 2 * card.quad.centre - card.marks[0].centre
        facing = alignment(mark.up, card.marks[0].up) < -_PARALLEL
        return facing and abs(mark.centre - opposite) < 0.15 * card.quad.length

    def _quad_from(self, group: tuple[Mark, ...]) -> Quad:
        quad = Quad.upright(0, group[0].up * self.card_px / 2)
        corner = quad.at(*self._corner)
        if pair := self._diagonal(group):
            a, b = pair
            length = self.card_px * abs(a.centre - b.centre) / abs(2 * corner)
            up = (a.up - b.up) / abs(a.up - b.up) * length / 2
            return _facing(Quad.upright((a.centre + b.centre) / 2, up), group[0].up)
        leftmost = min(group, key=lambda mark: ((mark.centre - group[0].centre) / quad.right).real)
        return quad.shifted((leftmost if alignment(leftmost.up, quad.up) > 0 else group[0]).centre - corner)

    def _diagonal(self, group: tuple[Mark, ...]) -> tuple[Mark, Mark] | None:
        """Some decks have an index in all four corners, and some one in the middle of each end."""
        for a, b in combinations(group, 2):
            aslant = abs(alignment(a.centre - b.centre, a.up - b.up)) < 0.97 or abs(self._corner[0]) < 0.4
            if alignment(a.up, b.up) < 0 and aslant and alignment(a.centre - b.centre, a.up) > 0.5:
                return a, b
        return None

    def _misfit(self, outline: Found, group: tuple[Mark, ...]) -> float:
        """Below 1 when these indices lie where this outline's would."""
        worst = 0.0 if outline.face_up else 0.5
        for mark in group:
            quad = _facing(outline.quad, mark.up)
            x, y = quad.local(mark.centre)
            # Until the deck is known, its index may be anywhere along the top.
            wanted = -self._corner[0] if self._indices else min(abs(x), -_USUAL_CORNER[0])
            off = abs(complex(abs(x) - wanted, 1.4 * (y - self._corner[1]))) / (
                0.45 if self._indices else 0.6
            )
            worst = max(
                worst, off + (0.2 if x > 0.4 else 0.0), (1 - alignment(quad.up, mark.up)) / (1 - _PARALLEL)
            )
        return worst


def indices_of_any_size(recogniser: "Recogniser", picture: Picture) -> list[Sighting]:
    """A scan gives one index for each card, and with it the size at which to find the others."""
    cards = recogniser.scan(picture)
    others = recogniser.indices(picture, index_px=cards[0].length) if cards else []
    return cards + [
        o for o in others if all(math.dist(o.centre, card.centre) > o.length / 2 for card in cards)
    ]


def _is_worth_having(reading: Reading) -> bool:
    """Print and patterns often pass for a doubtful joker."""
    return reading.confidence >= _FAINTEST_INDEX and (reading.sure or reading.card != JOKER)


def same_pose(a: Quad, b: Quad) -> bool:
    return a.away_from(b) < _APART and a.turned_from(b) < 0.3


def _facing(quad: Quad, up: complex) -> Quad:
    return quad if alignment(quad.up, up) >= 0 else Quad(quad.centre, -quad.up, -quad.right)
