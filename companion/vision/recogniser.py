"""One picture in, cards out."""

from functools import cache, partial

from companion.cards import JOKER
from companion.frames import Outline, Picture, Sighting
from companion.vision.corners import with_pips
from companion.vision.decks import Deck
from companion.vision.indices import IndexReader, distinct, usual_meaning
from companion.vision.networks import shared_networks
from companion.vision.outlines import outlines_at, outlines_at_any_scale
from companion.vision.pyramid import Pyramid
from companion.vision.survey import all_indices, cards_among, without_stray_jokers
from companion.vision.taught import TaughtDeck

_FINDER_THRESHOLD = 0.15
_WORTH_A_SECOND_LOOK, _LEAST_PRESENCE = 0.2, 0.5
_CENTRED = ((0, 0, 0, 0),)


class Recogniser:
    """Keeps nothing between pictures, and is safe to share between threads."""

    def __init__(self, *, deck: Deck | None = None, threads: int = 1) -> None:
        self._networks = shared_networks(threads)
        self._deck = TaughtDeck(deck, self._networks) if deck else None
        self._reader = IndexReader(self._networks, self._deck.meaning if self._deck else usual_meaning)

    def scan(self, picture: Picture) -> list[Sighting]:
        """Each face-up card once, whatever its size."""
        pyramid = Pyramid(picture)
        indices = with_pips(self._networks, pyramid, all_indices(self._reader, pyramid))
        outlines = cache(partial(self.outlines, picture))
        if self._deck and self._deck.has_jokers:
            indices = self._deck.with_jokers(pyramid, outlines(), indices)
        cards = cards_among(indices)
        if any(belief.card == JOKER for belief in cards):
            cards = without_stray_jokers(cards, outlines())
        return [belief.sighting() for belief in cards]

    def indices(self, picture: Picture, *, index_px: float) -> list[Sighting]:
        """Every corner index that is within about a third of that length, however doubtful its reading."""
        pyramid = Pyramid(picture)
        glances = self._reader.glance(pyramid, index_px, threshold=_FINDER_THRESHOLD)
        likely = [belief for belief in distinct(glances) if belief.presence >= _WORTH_A_SECOND_LOOK]
        indices = self._reader.look_again(pyramid, likely, _CENTRED)
        if self._deck and self._deck.has_jokers:
            outlines = outlines_at(self._networks, pyramid, index_px * self._deck.card_per_index)
            indices = self._deck.with_jokers(pyramid, outlines, indices)
        return [belief.sighting() for belief in indices if belief.presence >= _LEAST_PRESENCE]

    def outlines(self, picture: Picture, *, card_px: float | None = None) -> list[Outline]:
        """Cards, face up or down, of which about half or more shows. `card_px` is roughly their long side."""
        pyramid = Pyramid(picture)
        if card_px is None:
            outlines = outlines_at_any_scale(self._networks, pyramid)
        else:
            outlines = outlines_at(self._networks, pyramid, card_px)
        return [self._deck.sided(pyramid, outline) for outline in outlines] if self._deck else outlines
