"""Which of the cards just found are cards already on the table. A card is played once."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.cards import JOKER
from companion.table.found import Found, Mark, same_pose
from companion.table.layout import Placed
from companion.table.shapes import Mask, Quad, alignment, mask_of, share

# Distances are in card lengths.
_SAME_SPOT = 0.05
_VERY_SPOT = 0.02
_NUDGE = 0.5
_DEEP = 3  # cards
_UNTOUCHED = 0.08  # the most of a card that may have changed


def match(found: Sequence[Found], known: Sequence[Placed], changed: Mask, inked: Mask) -> dict[Found, Placed]:
    """The surest kinds of likeness are tried first, and in each the nearest pair."""
    pairs: dict[Found, Placed] = {}
    tops = [seen for seen in found if _is_on_top(seen, found)]
    known = [card for card in known if not any(_is_laid_afresh(seen, card, known) for seen in tops)]
    tests: tuple[Callable[[Found, Placed], bool], ...] = (
        partial(_same_name, changed=changed),
        partial(_same_index, known=known, changed=changed, inked=inked),
        partial(_misread, known=known),
        partial(_half_covered, tops=tops),
        partial(_same_shape, known=known),
    )
    for alike in tests:
        spare = [card for card in reversed(known) if card not in pairs.values()]
        choices = [
            (seen, card)
            for seen in found
            for card in spare
            if seen not in pairs and seen.face_up == card.face_up and alike(seen, card)
        ]
        for seen, card in sorted(choices, key=lambda pair: pair[0].quad.away_from(pair[1].quad)):
            if seen not in pairs and card not in pairs.values():
                pairs[seen] = card
    return pairs


def has_moved(seen: Found, card: Placed, changed: Mask) -> bool:
    if _changed(card.quad, changed) < _UNTOUCHED / 2:
        return False
    if any(_on_the_spot(new, old, card) for new in seen.marks for old in card.marks):
        return False
    if not seen.outlined and not any(index_changed(mark, changed) for mark in seen.marks):
        return False
    return seen.quad.away_from(card.quad) > _SAME_SPOT or seen.quad.turned_from(card.quad) > 2 * _SAME_SPOT


def index_changed(mark: Mark, changed: Mask) -> bool:
    return (
        _changed(Quad(mark.centre, mark.up * mark.length / 2, mark.up * 1j * mark.length / 4), changed) > 0.3
    )


def _is_on_top(seen: Found, found: Sequence[Found]) -> bool:
    """A card that lies crosswise under another can show two indices as well."""
    rivals = (other for other in found if other is not seen and other.is_certain)
    return seen.is_certain and all(
        len(other.marks) < len(seen.marks) or other.quad.overlap(seen.quad) < 0.5 for other in rivals
    )


def _is_laid_afresh(seen: Found, card: Placed, known: Sequence[Placed]) -> bool:
    """A card from deep in a pile lies on top of it: the pile was taken unseen, as for a reshuffle."""
    if seen.name != card.name:
        return False
    if any(_on_the_spot(new, old, card, _VERY_SPOT) for new in seen.marks for old in card.marks):
        return False
    return _depth(card, seen.quad, known) >= (1 if seen.name == JOKER else _DEEP)  # a pack has two jokers


def _depth(card: Placed, place: Quad, known: Sequence[Placed]) -> int:
    """How many of the cards that came after it cover this place."""
    return sum(place.overlap(upper.quad) > 0.6 for upper in known[known.index(card) + 1 :])


def _shows_too_much(seen: Found, card: Placed, known: Sequence[Placed]) -> bool:
    """Two indices of a card that lies so deep would not be in view."""
    return len(seen.marks) > 1 and _depth(card, seen.quad, known) > 1


def _same_name(seen: Found, card: Placed, changed: Mask) -> bool:
    """A twin that lies untouched somewhere else is another card, and one of the two is misread."""
    if not seen.reading or not card.reading or seen.reading.card != card.reading.card:
        return False
    misplaced = not seen.outlined and not seen.is_certain and seen.quad.away_from(card.quad) < 1
    return misplaced or seen.quad.overlap(card.quad) > 0.3 or _changed(card.quad, changed) > _UNTOUCHED


def _same_index(seen: Found, card: Placed, known: Sequence[Placed], changed: Mask, inked: Mask) -> bool:
    """However it reads now, an index where nothing has changed belongs to the card that was there."""
    there = same_pose(seen.quad, card.quad) or any(
        _on_the_spot(a, b, card) for a in seen.marks for b in card.marks
    )
    if not there or not seen.reading or all(index_changed(mark, inked) for mark in seen.marks):
        return False
    if seen.is_certain and _shows_too_much(seen, card, known):
        return False
    both_sure = seen.reading.sure and card.reading and card.reading.sure
    return not (both_sure and (seen.is_certain or _changed(seen.quad, changed) > _UNTOUCHED))


def _misread(seen: Found, card: Placed, known: Sequence[Placed]) -> bool:
    """A nudged card can read differently, when one of the two readings is doubtful."""
    new, old = seen.reading, card.reading
    if not new or (new.sure and old and old.sure) or seen.quad.away_from(card.quad) > _NUDGE:
        return False
    if _shows_too_much(seen, card, known):
        return False
    if not old:
        return same_pose(seen.quad, card.quad)
    doubted = (not new.sure and new.runner_up == old.card) or (not old.sure and old.runner_up == new.card)
    return same_pose(seen.quad, card.quad) and (doubted or new.card.rank == old.card.rank)


def _half_covered(seen: Found, card: Placed, tops: Sequence[Found]) -> bool:
    """A new card's edge can cut a six down to a five, or a heart to a diamond."""
    if len(seen.marks) != 1 or not (seen.name and card.name) or seen.outlined:
        return False
    alike = seen.name.rank is card.name.rank or seen.name.suit is card.name.suit
    covered = any(top.quad.overlap(card.quad) > _NUDGE for top in tops)
    return alike and covered and any(_on_the_spot(seen.marks[0], old, card, _VERY_SPOT) for old in card.marks)


def _same_shape(seen: Found, card: Placed, known: Sequence[Placed]) -> bool:
    if seen.marks:
        return False
    if seen.face_up:
        alike = seen.quad.away_from(card.quad) < 0.3 and seen.quad.turned_from(card.quad) < 0.4
        return alike and all(card.quad.overlap(upper.quad) < 0.6 for upper in known[known.index(card) + 1 :])
    return seen.quad.away_from(card.quad) < _NUDGE


def _on_the_spot(new: Mark, old: Mark, card: Placed, within: float = _SAME_SPOT) -> bool:
    return abs(new.centre - old.centre) < within * card.quad.length and alignment(new.up, old.up) > 0.95


def _changed(quad: Quad, changed: Mask) -> float:
    return share(changed, mask_of([quad], changed))
