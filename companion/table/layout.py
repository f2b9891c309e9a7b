"""The cards that are believed to lie on the table, and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import cv2

from companion.cards import Card
from companion.frames import Box, Reading
from companion.table.found import Found, Mark
from companion.table.shapes import Image, Mask, Quad, box_of, cut, mask_of

_MOST_CARDS = 120  # two packs; the oldest are forgotten beyond that
_LIES_ON = 0.08  # the least overlap that counts


@dataclass(slots=True, eq=False)
class Placed:
    id: int
    quad: Quad
    face_up: bool
    reading: Reading | None
    marks: tuple[Mark, ...]
    beneath: tuple[Box, Image]  # the table as it looked before this card came
    reported: bool = True
    read_at: float = 0.0  # when it was last seen clear, and a face was read

    @property
    def name(self) -> Card | None:
        return self.reading.card if self.reading else None

    @property
    def is_doubtful(self) -> bool:
        return self.face_up and not (self.reading and self.reading.sure)

    def restore(self, picture: Image) -> None:
        """Paint out this card."""
        box, before = self.beneath
        cv2.copyTo(before, cut(mask_of([self.quad.grown(0.1)], picture), box), cut(picture, box))


class Layout:
    def __init__(self) -> None:
        self.cards: list[Placed] = []  # from the bottom up
        self._ids = count(1)

    def begin(self, table: Image) -> None:
        self.cards = []
        self.bare = table.copy()  # the table as it was last seen with no card on it

    def add(self, found: Found, table: Image, *, buried: bool = False) -> Placed:
        """A buried card is one that came to light under others: nobody was seen to lay it."""
        box = box_of(mask_of([found.quad.grown(0.5)], table))
        beneath = box, cut(table, box).copy()
        card = Placed(
            next(self._ids), found.quad, found.face_up, found.reading, found.marks, beneath, not buried
        )
        self.cards.insert(0 if buried else len(self.cards), card)
        del self.cards[:-_MOST_CARDS]
        return card

    def lift(self, card: Placed, to: Quad) -> None:
        """It was picked up and put down again, so it now lies on top."""
        box = box_of(mask_of([to.grown(0.5)], self.bare))
        card.beneath = box, cut(self.bare, box).copy()
        self.cards.remove(card)
        self.cards.append(card)

    def renew(self, card: Placed, to: Quad) -> None:
        self.lift(card, to)
        card.id, card.quad = next(self._ids), to

    def remember_bare(self, table: Image, lasting: Mask) -> None:
        cv2.copyTo(table, lasting & ~self.covered(0.15), self.bare)

    def guess_bare(self) -> None:
        """Nobody saw the table under the cards that were there from the start."""
        self.bare = cv2.inpaint(self.bare, self.covered(0.1), 3, cv2.INPAINT_TELEA)
        for card in self.cards:
            box, _ = card.beneath
            card.beneath = box, cut(self.bare, box).copy()

    def covered(self, margin: float) -> Mask:
        return mask_of((card.quad.grown(margin) for card in self.cards), self.bare)

    def above(self, card: Placed) -> list[Placed]:
        return _overlapping(card.quad, self.cards[self.cards.index(card) + 1 :])

    def below(self, card: Placed) -> list[Placed]:
        """Topmost first."""
        return _overlapping(card.quad, reversed(self.cards[: self.cards.index(card)]))

    def top_at(self, place: complex) -> Placed | None:
        """The top of the pile that fingertips at this place would touch."""
        near = [card for card in self.cards if card.reported and card.quad.grown(0.15).holds(place)]
        if not near:
            return None
        nearest = min(near, key=lambda card: max(map(abs, card.quad.local(place))))
        return next(
            card for card in reversed(near) if card is nearest or card.quad.overlap(nearest.quad) > 0.3
        )


def _overlapping(quad: Quad, cards: Iterable[Placed]) -> list[Placed]:
    return [card for card in cards if quad.overlap(card.quad) > _LIES_ON]
