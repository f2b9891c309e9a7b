"""Where a deck prints its indices, and so which indices and outlines make one card."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from companion.table.found import APART, Found, Mark
from companion.table.shapes import Mask, Quad, alignment, mask_of, share

_USUAL_CORNER = (-0.78, 0.76)
_SQUARE = 0.9
_PARALLEL = 0.93  # a cosine

_Group = tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class Printing:
    known: bool = False
    index: float = 0.19  # its length, over the card's
    corner: tuple[float, float] = _USUAL_CORNER  # where it lies, as for `Quad.at`
    four_indices: bool = False

    def cards(
        self, outlines: Sequence[Found], marks: Sequence[Mark], card_px: float, likely: Sequence[Mask]
    ) -> list[Found]:
        """`likely` shows where cards may lie, for when one index could be in either corner."""
        spare = list(outlines)
        cards: list[Found] = []
        for group in _groups(marks, card_px):
            if owner := next((card for card in cards if _is_far_corner(group, card)), None):
                cards[cards.index(owner)] = replace(owner, marks=owner.marks + group)
                continue
            guess = self._quad_from(group, card_px, likely)
            outline = min(spare, key=lambda o: self._misfit(o, group), default=None)
            if outline and self._misfit(outline, group) < 1:
                spare.remove(outline)
                quad = _facing(outline.quad, group[0].up)
                # Two opposite indices give the middle better than an outline on a pile does.
                quad = replace(quad, centre=guess.centre) if self.known and self._diagonal(group) else quad
                cards.append(Found(quad, True, group, outline.outlined))
            else:
                cards.append(Found(guess, True, group))
        return cards + [o for o in spare if all(o.quad.away_from(card.quad) > APART for card in cards)]

    def _quad_from(self, group: _Group, card_px: float, likely: Sequence[Mask]) -> Quad:
        best, (x, y) = group[0], self.corner
        quad = Quad.upright(0, best.up * card_px / 2)
        if pair := self._diagonal(group):
            a, b = pair
            length = card_px * abs(a.centre - b.centre) / abs(2 * quad.at(x, y))
            up = (a.up - b.up) / abs(a.up - b.up) * length / 2
            return _facing(Quad.upright((a.centre + b.centre) / 2, up), best.up)
        left, right = (quad.shifted(best.centre - quad.at(side, y)) for side in (x, -x))
        if not self.four_indices and len(group) == 1:
            return left

        def fit(guess: Quad) -> float:
            held = sum(guess.holds(mark.centre, 1.1) for mark in group)
            return held + sum(share(mask, mask_of([guess], mask)) for mask in likely)

        return max(left, right, key=fit)

    def _diagonal(self, group: _Group) -> tuple[Mark, Mark] | None:
        """Some decks have an index in all four corners, and some one in the middle of each end."""
        for a, b in combinations(group, 2):
            aslant = abs(alignment(a.centre - b.centre, a.up - b.up)) < 0.97 or abs(self.corner[0]) < 0.4
            if alignment(a.up, b.up) < 0 and aslant and alignment(a.centre - b.centre, a.up) > 0.5:
                return a, b
        return None

    def _misfit(self, outline: Found, group: _Group) -> float:
        """Below 1 when these indices lie where this outline's would."""
        worst = 0.0 if outline.face_up else 0.5
        for mark in group:
            quad = _facing(outline.quad, mark.up)
            x, y = quad.local(mark.centre)
            # Until the deck is known, its index may be anywhere along the top.
            wanted = -self.corner[0] if self.known else min(abs(x), -_USUAL_CORNER[0])
            off = abs(complex(abs(x) - wanted, 1.4 * (y - self.corner[1]))) / (0.45 if self.known else 0.6)
            off += 0.3 if x > 0.4 and not self.four_indices else 0.0
            worst = max(worst, off, (1 - alignment(quad.up, mark.up)) / (1 - _PARALLEL))
        return worst


def _groups(marks: Sequence[Mark], card_px: float) -> list[_Group]:
    groups: list[list[Mark]] = []
    for mark in sorted(marks, key=lambda mark: mark.merit, reverse=True):
        for group in groups:
            near = abs(mark.centre - group[0].centre) < 1.5 * card_px
            in_line = abs(alignment(mark.up, group[0].up)) > _PARALLEL - 0.1
            if near and in_line and mark.reading.card == group[0].reading.card:
                group.append(mark)
                break
        else:
            groups.append([mark])
    return [tuple(group) for group in groups]


def _is_far_corner(group: _Group, card: Found) -> bool:
    """Whether a doubtful index is only another corner of a card that was read better."""
    mark, best = group[0], card.marks[0]
    if mark.reading.sure or len(group) > 1 or any(abs(m.centre - mark.centre) < 1 for m in card.marks):
        return False
    facing = alignment(mark.up, best.up) < -_PARALLEL
    return facing and abs(mark.centre - (2 * card.quad.centre - best.centre)) < 0.15 * card.quad.length


def _facing(quad: Quad, up: complex) -> Quad:
    """A card seen from the side can look square, and then its outline may be a quarter turn out."""
    ways = [quad, Quad(quad.centre, -quad.up, -quad.right)]
    if abs(quad.right) > _SQUARE * abs(quad.up):
        ways += [Quad(way.centre, way.right, -way.up) for way in ways]
    return max(ways, key=lambda way: alignment(way.up, up))
