"""Make a deck profile from pictures of the whole deck laid out in order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from companion.cards import DECK, JOKER, Card, Rank
from companion.errors import CompanionError
from companion.frames import Outline, Picture
from companion.vision.alphabet import SUITS
from companion.vision.beliefs import CARDS, STRANGE, Belief
from companion.vision.decks import Deck, Sample
from companion.vision.indices import IndexReader, distinct
from companion.vision.inputs import Pose
from companion.vision.learning import fit, taught_meaning, views_of
from companion.vision.likeness import CARD_SIZE_PX, MARGIN_PX, flattened
from companion.vision.networks import WEIGHTS, Networks, shared_networks
from companion.vision.outlines import long_side, outlines_at_any_scale
from companion.vision.pyramid import Pyramid

HOW_TO_LAY_OUT = (
    "Lay the cards in rows, left to right and not touching: ace to king of ♠, then of ♥, ♦ and ♣, "
    "then any jokers, then one card face down."
)
MOST_EXTRAS = 5  # jokers and a back
_CLEAR_OUTLINE = 0.5
_INDEX_SIZES_PX = (42, 62, 92, 136, 200)  # on a flattened card
_CONFUSED = 0.15  # of the views of a card
_SUIT_LENGTH = len(DECK) // len(SUITS)


@dataclass(frozen=True, slots=True)
class Lesson:
    deck: Deck
    confusions: list[tuple[Card, Card]]  # a card, and the one that it is often taken for
    unread: list[Card]  # cards on which no index was found

    @property
    def jokers(self) -> int:
        return sum(sample.card == JOKER for sample in self.deck.samples)

    @property
    def has_back(self) -> bool:
        return any(sample.card is None for sample in self.deck.samples)


def cards_laid_out(picture: Picture, weights: Path = WEIGHTS) -> list[Outline]:
    """The cards in one picture, in reading order."""
    found = outlines_at_any_scale(shared_networks(weights=weights), Pyramid(picture))
    waiting = sorted(
        (card for card in found if card.confidence >= _CLEAR_OUTLINE), key=lambda card: card.centre
    )
    rows: list[list[Outline]] = []
    for card in waiting:
        # Following each row from card to card copes with rows that slope.
        row = min(rows, key=lambda row: abs(row[-1].centre[1] - card.centre[1]), default=None)
        if row and abs(row[-1].centre[1] - card.centre[1]) < 0.4 * long_side(card):
            row.append(card)
        else:
            rows.append([card])
    return [card for row in sorted(rows, key=lambda row: row[0].centre[1]) for card in row]


def teach_deck(pictures: Sequence[Picture], weights: Path = WEIGHTS) -> Lesson:
    """The pictures show the cards as HOW_TO_LAY_OUT says, carrying on from one to the next."""
    networks = shared_networks(weights=weights)
    layouts = [cards_laid_out(picture, weights) for picture in pictures]
    _check_count([len(layout) for layout in layouts])
    cards, face_up = [], []
    for picture, layout in zip(pictures, layouts, strict=True):
        pyramid = Pyramid(picture)
        cards += [flattened(pyramid, outline) for outline in layout]
        face_up += [outline.face_up for outline in layout]
    indices = _corner_indices(networks, cards)
    names = _in_order(indices[: len(DECK)]) + [JOKER] * (len(cards) - len(DECK))
    # Only the last can be the back, however much a joker with no index may look like one.
    if len(cards) > len(DECK) and not face_up[-1]:
        names[-1] = None
    samples = tuple(
        Sample(name, card, tuple(belief.pose for belief in found if name))
        for name, card, found in zip(names, cards, indices, strict=True)
    )
    deck = Deck(samples, fit(networks, samples), networks.fingerprint)
    unread = [
        sample.card for sample in samples if sample.card and sample.card != JOKER and not sample.indices
    ]
    return Lesson(deck, _confusions(networks, deck), unread)


def _check_count(counts: list[int]) -> None:
    if not len(DECK) <= sum(counts) <= len(DECK) + MOST_EXTRAS:
        each = f" ({' + '.join(map(str, counts))})" if len(counts) > 1 else ""
        raise CompanionError(
            f"found {sum(counts)} cards{each}, but a deck is {len(DECK)} and any jokers: "
            "lay them apart on a plain, darker table, with every card wholly in the picture"
        )


def _corner_indices(networks: Networks, cards: list[Picture]) -> list[list[Belief]]:
    """For each card, the indices that lie where this deck's indices usually do."""
    reader = IndexReader(networks)
    found = []
    for card in cards:
        pyramid = Pyramid(card)
        glances = [
            belief for size in _INDEX_SIZES_PX for belief in reader.glance(pyramid, size, threshold=0.1)
        ]
        found.append(distinct(glances))
    clear = [_folded(belief.pose) for beliefs in found for belief in beliefs[:2] if belief.presence > 0.5]
    if len(clear) < len(DECK) / 2:
        raise CompanionError(
            "found no rank and suit in the corners of these cards: take closer, sharper pictures"
        )
    usual = Pose(*np.median([(pose.x, pose.y, 0, pose.length) for pose in clear], axis=0).tolist())

    def as_usual(pose: Pose) -> bool:
        return _folded(pose).distance(usual) < 0.45 * usual.length and 0.7 < pose.length / usual.length < 1.4

    return [[belief for belief in beliefs if as_usual(belief.pose)] for beliefs in found]


def _folded(pose: Pose) -> Pose:
    """Measured from the card's middle, so that all four corners coincide."""
    x, y = np.array(CARD_SIZE_PX) / 2 + MARGIN_PX
    return replace(pose, x=abs(pose.x - x), y=abs(pose.y - y))


def _in_order(indices: list[list[Belief]]) -> list[Card | None]:
    """People lay suits in their own order, so believe the signs when they show four different suits."""
    suits = []
    for start in range(0, len(DECK), _SUIT_LENGTH):
        votes = Counter(
            belief.card.suit for found in indices[start : start + _SUIT_LENGTH] for belief in found
        )
        suits += [suit for suit, _ in votes.most_common(1)]
    order = suits if set(suits) == set(SUITS) else SUITS
    return [Card(rank, suit) for suit in order for rank in Rank if rank is not Rank.JOKER]


def _confusions(networks: Networks, deck: Deck) -> list[tuple[Card, Card]]:
    cards, answers = views_of(networks, deck.samples, seed=1)
    read = [CARDS[best] for best in taught_meaning(deck.weights, answers)[:, :STRANGE].argmax(axis=1)]
    views, mistakes = Counter(cards), Counter(zip(cards, read, strict=True))
    return [
        (card, other)
        for (card, other), count in mistakes.items()
        if card != other and count > _CONFUSED * views[card]
    ]
