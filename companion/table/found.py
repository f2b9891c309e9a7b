"""What one look finds: corner indices, and the cards that they belong to."""

from dataclasses import dataclass, replace

from companion.cards import Card
from companion.frames import Reading
from companion.table.shapes import Quad

CLEAR_OUTLINE = 0.5
PLAIN_OUTLINE = 0.96  # enough with no other sign of a card
APART = 0.2  # card lengths between the middles of two cards that their outlines can tell apart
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
    def is_certain(self) -> bool:
        """Two of its indices were surely read alike, so it lies on top and is not misread."""
        return sum(mark.reading.sure and mark.reading.card == self.name for mark in self.marks) > 1

    @property
    def is_credible(self) -> bool:
        """One doubtful index, or a faint outline, may be a pip or a pattern in the cloth."""
        if self.reading:
            return self.reading.sure or len(self.marks) > 1 or self.outlined >= CLEAR_OUTLINE
        return self.outlined >= (_UNREAD_OUTLINE if self.face_up else CLEAR_OUTLINE)


def same_pose(a: Quad, b: Quad) -> bool:
    return a.away_from(b) < APART and a.turned_from(b) < 0.3
