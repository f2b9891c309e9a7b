"""Read a picture at every scale, and boil its indices down to cards."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from companion.cards import JOKER
from companion.frames import Outline
from companion.vision.beliefs import STRANGE, Belief
from companion.vision.indices import IndexReader, distinct
from companion.vision.inputs import FINDER_INDEX_PX
from companion.vision.outlines import contains
from companion.vision.pyramid import Pyramid

_FINDER_THRESHOLD = 0.1
_SMALLEST_INDEX_PX = 16
_SCALE_STEP = 1.45
_MOST_PIXELS = 6_000_000  # shown to the finder at once
_SIZE_RANGE = 3  # indices this much smaller than those already read are not searched for
_NUDGES = (
    (0, 0, 0, 0),
    (0.025, 0, 0.05, 0.06),
    (-0.025, 0, -0.05, 0.06),
    (0, 0.025, -0.05, -0.06),
    (0, -0.025, 0.05, -0.06),
)
_LISTED_CONFIDENCE = 0.6
_LEAST_AGREEMENT = 0.01


def all_indices(reader: IndexReader, pyramid: Pyramid) -> list[Belief]:
    beliefs: list[Belief] = []
    for index_px in reversed(list(_index_sizes(pyramid))):
        sure = [belief.pose.length for belief in distinct(beliefs) if belief.sure and belief.card != JOKER]
        if len(sure) >= 2 and index_px * _SIZE_RANGE < min(sure):
            break
        beliefs += reader.glance(pyramid, index_px, threshold=_FINDER_THRESHOLD)
    return reader.look_again(pyramid, distinct(beliefs), _NUDGES)


def cards_among(indices: list[Belief]) -> list[Belief]:
    """One belief for each card. Only jokers may be listed twice."""
    cards: list[Belief] = []
    for belief in sorted(
        _paired(_of_usual_size(indices)), key=lambda belief: (-belief.sure, -belief.confidence)
    ):
        if (
            belief.confidence >= _LISTED_CONFIDENCE
            and belief.score >= 0.2
            and not any(_same_card(belief, other) for other in cards)
        ):
            cards.append(belief)
    return cards


def without_stray_jokers(cards: list[Belief], outlines: list[Outline]) -> list[Belief]:
    """Print can imitate a joker's mark, and one joker may have several, so look at the card it is on."""
    kept = [belief for belief in cards if belief.card != JOKER]
    for joker in (belief for belief in cards if belief.card == JOKER):
        holders = [
            outline for outline in outlines if outline.face_up and contains(outline, joker.pose.centre)
        ]
        shared = any(contains(outline, other.pose.centre) for outline in holders[:1] for other in kept)
        if not shared and (holders or joker.sure):
            kept.append(joker)
    return kept


def _index_sizes(pyramid: Pyramid) -> Iterator[float]:
    size = max(_SMALLEST_INDEX_PX, FINDER_INDEX_PX * math.sqrt(pyramid.width * pyramid.height / _MOST_PIXELS))
    while size < max(pyramid.width, pyramid.height) * 0.8:
        yield size
        size *= _SCALE_STEP


def _of_usual_size(indices: list[Belief]) -> list[Belief]:
    """Beside sure indices, a doubtful one of quite another size is a pip or part of a picture."""
    sure = [belief.pose.length for belief in indices if belief.sure]
    if not sure:
        return indices
    usual = float(np.median(sure))
    return [belief for belief in indices if belief.sure or 0.6 < belief.pose.length / usual < 1.6]


def _paired(indices: list[Belief]) -> list[Belief]:
    """Opposite corners of a card are two witnesses. Pair those that agree best first."""
    pairs = [
        (float(one.chances[:STRANGE] @ other.chances[:STRANGE]), one, other)
        for one, other in combinations(indices, 2)
        if _opposite(one, other)
    ]
    single, joined = list(indices), []
    for agreement, one, other in sorted(pairs, key=lambda pair: -pair[0]):
        if agreement >= _LEAST_AGREEMENT and one in single and other in single:
            single.remove(one)
            single.remove(other)
            joined.append(_joined(one, other))
    return joined + single


def _opposite(one: Belief, other: Belief) -> bool:
    length = (one.pose.length + other.pose.length) / 2
    if math.cos(one.up - other.up) > -0.9 or abs(one.pose.length - other.pose.length) > 0.4 * length:
        return False
    offset = complex(other.pose.x - one.pose.x, other.pose.y - one.pose.y) / length * cmath.exp(-1j * one.up)
    down, across = -offset.real, abs(offset.imag)
    return 0.5 < down < 8 and across < 7 and (one.beside or across > 0.5)


def _joined(one: Belief, other: Belief) -> Belief:
    product = one.chances * other.chances
    chances = product / product.sum()
    best = int(chances.argmax())
    # Both corners have the same lettering and the same blur, so they can be wrong together: together
    # they at most halve the doubt of the better one.
    clearer = max(one, other, key=lambda belief: belief.chances[best])
    ceiling = (1 + clearer.chances[best]) / 2
    return replace(
        clearer, chances=chances * min(1, ceiling / chances[best]), score=max(one.score, other.score)
    )


def _same_card(one: Belief, other: Belief) -> bool:
    if one.card != other.card:
        return False
    return one.card != JOKER or one.pose.distance(other.pose) < 1.5 * one.pose.length
