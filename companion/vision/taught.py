"""What a taught deck adds to the networks' own reading."""

from dataclasses import replace

import numpy as np

from companion.cards import JOKER
from companion.frames import Outline
from companion.vision.beliefs import Belief
from companion.vision.decks import Deck
from companion.vision.jokers import indices_on, joker_on
from companion.vision.learning import fit, taught_meaning
from companion.vision.likeness import CARD_SIZE_PX, Gallery
from companion.vision.networks import Answers, Networks
from companion.vision.pyramid import Pyramid

_ALIKE = 0.6  # the least correlation between two pictures of one card
_CLEAR_LEAD = 0.12  # over the next most alike card


class TaughtDeck:
    def __init__(self, deck: Deck, networks: Networks) -> None:
        current = deck.fingerprint == networks.fingerprint
        self._weights = deck.weights if current else fit(networks, deck.samples)
        self._gallery = Gallery([sample.picture for sample in deck.samples])
        self._backs = np.array([sample.card is None for sample in deck.samples])
        self._jokers = np.array([sample.card == JOKER for sample in deck.samples])
        lengths = [pose.length for sample in deck.samples for pose in sample.indices]
        self.card_per_index = CARD_SIZE_PX[1] / float(np.median(lengths))
        self.has_jokers = bool(self._jokers.any())

    def meaning(self, answers: Answers) -> np.ndarray:
        return taught_meaning(self._weights, answers)

    def sided(self, pyramid: Pyramid, outline: Outline) -> Outline:
        """Put face or back right where the card clearly matches one that was taught."""
        if not self._backs.any():
            return outline
        likeness = self._gallery.likeness(pyramid, outline)
        lead = likeness[~self._backs].max() - likeness[self._backs].max()
        if likeness.max() < _ALIKE or abs(lead) < _CLEAR_LEAD:
            return outline
        return replace(outline, face_up=bool(lead > 0))

    def with_jokers(self, pyramid: Pyramid, outlines: list[Outline], indices: list[Belief]) -> list[Belief]:
        """Add the jokers that are known by their picture. Each replaces the doubtful indices on it."""
        for outline in outlines:
            on_card = indices_on(outline, indices)
            if any(belief.sure for belief in on_card):
                continue
            likeness = self._gallery.likeness(pyramid, outline)
            lead = likeness[self._jokers].max() - likeness[~self._jokers].max()
            if likeness.max() >= _ALIKE and lead > 0:
                joker = joker_on(outline, 0.99 if lead >= _CLEAR_LEAD else 0.7, self.card_per_index)
                indices = [*(belief for belief in indices if belief not in on_card), joker]
        return indices
