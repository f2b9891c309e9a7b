"""Ask the recogniser which cards show in one part of the table."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import median
from typing import TYPE_CHECKING, NamedTuple, cast

import cv2

from companion.frames import Picture, Recognition, Sighting
from companion.tracking.plane import Plane
from companion.tracking.quads import Quad, bounds, cosine
from companion.tracking.readings import merit, pooled
from companion.tracking.scene import SceneModel

if TYPE_CHECKING:
    from companion.vision.recogniser import Recogniser

_CLEAR_OUTLINE = 0.9
SQUARELY = 0.9  # of a card's area, under another
_USUAL_INDEX, _USUAL_CORNER = 0.19, -0.78 + 0.76j  # its length over the card's, and its place for `Quad.at`
_SEARCH_ZOOM = 1.5  # of the small picture, when cards may be of any size
_SEARCH_S = 2.0  # of rest for each picture's worth that is searched so, as that is slow
_INSET = 0.3  # card lengths
_FAINTEST_INDEX = 0.3
_PARALLEL = 0.95  # a cosine
_AT_CORNER = 0.45  # of half a card
SAME_SIZE, _SAME_SHAPE = 1.35, 1.25
_CARDS_KEPT = 15


class Index(NamedTuple):
    reading: Recognition
    centre: complex
    up: complex
    length: float

    @property
    def quad(self) -> Quad:
        return Quad(self.centre, self.up, self.up * 1j).scaled(self.length / 2 / abs(self.up))


@dataclass(eq=False)
class Detection:
    """One card in one picture."""

    quad: Quad
    face_up: bool
    outlined: float = 0.0  # the confidence of its outline, if it has one
    indices: list[Index] = field(default_factory=list)  # the clearest first

    @property
    def reading(self) -> Recognition | None:
        return pooled([index.reading for index in self.indices])

    @property
    def sure(self) -> bool:
        return merit(self.reading)[0]

    @property
    def clarity(self) -> tuple[int, bool]:
        return len(self.indices), self.outlined >= _CLEAR_OUTLINE

    @property
    def whole(self) -> bool:
        """Whether so much of it shows that it must be on top. Two corners of one side may stick out."""
        if not self.indices:
            return self.outlined >= _CLEAR_OUTLINE
        corners = (self.quad.local(index.centre) for index in self.indices)
        return any(a.real * b.real < 0 and a.imag * b.imag < 0 for a, b in combinations(corners, 2))

    def may_be_misread(self, truth: Recognition | None) -> bool:
        """A corner that is half covered may be, even surely, but seldom in both rank and suit."""
        if self.outlined or len(self.indices) != 1:
            return False
        return truth is None or truth.card.resembles(self.indices[0].reading.card)

    def may_own(self, index: Index) -> bool:
        """Whether that could be one of its corners. A twin's, fanned out beside it, is too near."""
        return self.shows(index) or any(
            own.reading.card == index.reading.card
            and 0.45 < abs(own.centre - index.centre) / self.quad.length < 1.2
            for own in self.indices
        )

    def shows(self, index: Index) -> bool:
        """Whether that is one of its own indices, where it was."""
        return any(
            own.reading.card == index.reading.card and abs(own.centre - index.centre) < own.length / 5
            for own in self.indices
        )


class Expected(NamedTuple):
    """The faces that are thought to be in a part of the table."""

    faces: Sequence[Detection]
    older: Sequence[Detection]  # those of them that no new card can be under


class Sight:
    """It learns how the deck is printed, so that it pays for one size of index only."""

    def __init__(self, recogniser: "Recogniser", scene: SceneModel, plane: Plane) -> None:
        self._recogniser, self._scene, self._plane = recogniser, scene, plane
        self._printing: deque[tuple[float, float, float, int]] = deque(maxlen=_CARDS_KEPT)
        self._search_at = -math.inf
        self._index, self._corner, self._four_corners = _USUAL_INDEX, _USUAL_CORNER, False

    @property
    def practised(self) -> bool:
        """Whether enough faces have been read to be sure of the cards' size."""
        return len(self._printing) > 1

    def look(self, box: Quad, known: Expected) -> list[Detection] | None:
        """Topmost first, or None if it must wait."""
        found = self._look(box, known, search=False) if self._plane.known else None
        if self.practised or any(card.sure for card in found or ()):
            return found
        if self._scene.time < self._search_at:
            return found if found or self._printing else None
        share = 4 * abs(box.up) * abs(box.right) / math.prod(self._scene.shape)
        self._search_at = self._scene.time + _SEARCH_S * min(share, 1 / 2)
        others = self._look(box, known, search=True)
        return others if not found or any(card.face_up for card in others) else found

    def _look(self, box: Quad, known: Expected, *, search: bool) -> list[Detection]:
        picture, factor, shift = self._scene.crop(box)
        if min(picture.shape[:2]) < 2:
            return []
        card_px = self._plane.card_px(complex(*picture.shape[1::-1]) / 2 * factor + shift) / abs(factor)
        if search:
            zoom = abs(factor) * _SEARCH_ZOOM
            size = max(round(picture.shape[1] * zoom), 1), max(round(picture.shape[0] * zoom), 1)
            outlines = self._recogniser.outlines(
                cast("Picture", cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
            )
        else:
            zoom, outlines = 1.0, self._recogniser.outlines(picture, card_px=card_px)
        cards = [
            Detection(Quad.of(each).mapped(factor / zoom, shift), each.face_up, each.confidence)
            for each in outlines
        ]
        if search and cards:
            card_px = median(card.quad.length for card in cards) / abs(factor)
        if any(box.holds(old.quad.centre) for old in known.faces) or any(card.face_up for card in cards):
            # An outline needs the cloth round a card, and an index does not.
            margin = _INSET * card_px * abs(factor)
            faces = [
                card.quad.scaled(1.15)
                for card in cards
                if card.face_up and box.padded(-margin).holds(card.quad.centre)
            ]
            picture, factor, shift = self._scene.crop(bounds([box.padded(-margin), *faces]))
            found = self._recogniser.indices(picture, index_px=self._index * card_px, card_px=card_px)
            cards = self._assembled(cards, _indices(found, factor, shift), known)
        return sorted(cards, key=lambda card: (card.whole, len(card.indices), card.outlined), reverse=True)

    def read_closely(self, card: Detection) -> None:
        """Search one face for indices of any size, as another deck may have."""
        picture, factor, shift = self._scene.crop(card.quad.scaled(1.2))
        found = _indices(indices_of_any_size(self._recogniser, picture), factor, shift)
        own = [index for index in found if _is_on(index, card.quad)]
        if own and merit(own[0].reading) > merit(card.reading):
            card.indices = [index for index in own if index.reading.card == own[0].reading.card]

    def is_flat(self, card: Detection) -> bool:
        """One that is held up looks too big, or the wrong shape. What is too small is no card, if unread."""
        if not (self.practised and card.outlined):
            return True
        flat = self._plane.card_at(card.quad.centre, card.quad.up)
        along, across = abs(card.quad.up / flat.up), abs(card.quad.right / flat.right)
        least = 0.0 if card.sure else 1 / SAME_SIZE
        return least < along < SAME_SIZE and 1 / _SAME_SHAPE < along / across < _SAME_SHAPE

    def learn(self, card: Detection) -> None:
        """From one that lies flat on the table."""
        if card.outlined < _CLEAR_OUTLINE or not card.whole:
            return
        self._plane.measure(card.quad, certain=card.sure and not self._printing)
        if card.reading and card.reading.sure:
            index = card.indices[0]
            at = card.quad.local(index.centre)
            self._printing.append((index.length / card.quad.length, at.real, at.imag, len(card.indices)))
            self._index, x, y, corners = (
                median(map(abs, each)) for each in zip(*self._printing, strict=True)
            )
            self._corner, self._four_corners = complex(-x, y), corners > 2

    def misfit(self, index: Index, quad: Quad) -> float:
        """Under 1 if a card that lay there would have this index."""
        at = quad.facing(index.up).local(index.centre)
        if abs(cosine(index.up, quad.up)) < _PARALLEL:
            return 2.0
        return abs(complex(-abs(at.real), at.imag) - self._corner) / _AT_CORNER

    def _assembled(self, outlines: list[Detection], indices: list[Index], known: Expected) -> list[Detection]:
        """Each index joins the card at whose corner it lies, or else shows where a covered card must be."""
        fits = [(self.misfit(index, card.quad), card, index) for card in outlines for index in indices]
        spare = list(indices)

        def precedence(fit: tuple[float, Detection, Index]) -> tuple[int, float]:
            """An index that is where it was goes with its old outline, or else has the last choice."""
            misfit, card, index = fit
            owner = next((old.quad for old in known.faces if old.shows(index)), None)
            return 1 if owner is None else 0 if card.quad.overlap(owner) > SQUARELY else 2, misfit

        for misfit, card, index in sorted(fits, key=precedence):
            if misfit < 1 and index in spare and self._may_share(card, index, misfit, indices):
                card.face_up = True
                card.indices = sorted([*card.indices, index], key=_by_merit)
                spare.remove(index)
        cards = list(outlines)
        for index in spare:
            if owner := next(
                (card for card in cards if card.indices and self._owns(card, index, indices)), None
            ):
                owner.indices.append(index)
            else:
                old = next((old.quad for old in known.faces if old.shows(index)), None)
                older = [each for each in indices if any(card.shows(each) for card in known.older)]
                cards.append(Detection(old or self._card_of(index, spare, older), True, indices=[index]))
        named = [card.quad for card in cards if card.indices]
        return [c for c in cards if c.indices or all(c.quad.overlap(quad) < 0.7 for quad in named)]

    def _owns(self, card: Detection, index: Index, indices: list[Index]) -> bool:
        misfit = self.misfit(index, card.quad)
        return misfit < 1.5 and self._may_share(card, index, misfit, indices)

    def _may_share(self, card: Detection, index: Index, misfit: float, indices: list[Index]) -> bool:
        """A misread corner is just where it should be, and is unsure or wrong only in its suit."""
        if any(abs(other.centre - index.centre) < card.quad.length / 3 for other in card.indices):
            return False
        if card.reading is None or card.reading.card == index.reading.card:
            return True
        names = [each.reading.card for each in indices]
        weaker, clearer = sorted((index.reading, card.indices[0].reading), key=merit)
        if misfit >= 0.5 or names.count(weaker.card) > 1:  # two corners are not misread alike
            return False
        shown = names.count(clearer.card) * clearer.sure
        if weaker.sure:
            opposite = cosine(card.indices[0].up, index.up) < 0
            return shown == 1 and opposite and weaker.card.rank == clearer.card.rank
        # If all its corners show as they should, this is one of a card beneath.
        return shown < (4 if self._four_corners else 2)

    def _card_of(self, index: Index, others: list[Index], older: list[Index]) -> Quad:
        """With an index in each corner, it may lie to either side; but not on `older` ones, which show."""
        shape = self._plane.card_at(index.centre, index.up)
        corners = [self._corner, -self._corner.conjugate()] if self._four_corners else [self._corner]
        guesses = [shape.mapped(1, index.centre - shape.at(corner)) for corner in corners]
        fellows = [other for other in others if other.reading.card == index.reading.card]

        def fit(guess: Quad) -> tuple[int, int, float]:
            hidden = sum(guess.holds(each.centre) for each in older)
            paper = guess.upright(self._scene.picture, (6, 8)).min(axis=2).mean()
            return sum(self.misfit(other, guess) < 1 for other in fellows), -hidden, float(paper)

        return max(guesses, key=fit) if self._four_corners else guesses[0]


def indices_of_any_size(recogniser: "Recogniser", picture: Picture) -> list[Sighting]:
    """A scan gives one index for each card, and with it the size at which to find the others."""
    cards = recogniser.scan(picture)
    others = recogniser.indices(picture, index_px=cards[0].length) if cards else []
    return cards + [o for o in others if all(math.dist(o.centre, c.centre) > o.length / 2 for c in cards)]


def _by_merit(index: Index) -> tuple[bool, float]:
    return not index.reading.sure, -index.reading.confidence


def _is_on(index: Index, quad: Quad) -> bool:
    outwards = cosine(index.up, index.centre - quad.centre) > 0
    return outwards and quad.holds(index.centre) and abs(cosine(index.up, quad.up)) > _PARALLEL


def _indices(found: list[Sighting], factor: complex, shift: complex) -> list[Index]:
    indices = [
        Index(
            each.reading,
            complex(*each.centre) * factor + shift,
            complex(*each.up) * factor,
            each.length * abs(factor),
        )
        for each in found
        if each.reading.confidence >= _FAINTEST_INDEX
    ]
    return sorted(indices, key=_by_merit)
