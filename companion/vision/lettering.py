"""Doubt an index whose letter may not mean what it seems to: many scripts have a letter like 3, 6 or B."""

from dataclasses import dataclass, field, replace

from companion.cards import JOKER, Rank
from companion.vision.alphabet import COURT, FACES, NO_FACE
from companion.vision.beliefs import STRANGE, Belief
from companion.vision.corners import pairs
from companion.vision.faces import chances_of_faces, frame_between
from companion.vision.inputs import reach
from companion.vision.networks import Networks
from companion.vision.pyramid import Pyramid

_CLEAR = 0.9
_CONTRADICTED, _UNCONFIRMED = 0.55, 0.9  # the most confidence left to each; a deck may lay its pips oddly
_CLEAR_SCORE = 0.5
_LEAST_STRANGE, _STRANGE_SHARE = 3, 0.25  # of the clear indices in a picture
_COURT, _NO_FACE = FACES.index(COURT), FACES.index(NO_FACE)
# Some decks have one big pip on every card, so only two or more pips, or a court, can contradict an index.
_WITNESSES = slice(1, _COURT + 1)


@dataclass
class Middles:
    """What the middles of cards say about their indices."""

    confirmed: set[Belief] = field(default_factory=set)
    contradicted: set[Belief] = field(default_factory=set)
    any_uncovered: bool = False


def with_lettering_checked(indices: list[Belief], middles: Middles) -> list[Belief]:
    """The middle of a card may contradict its indices. Among strange letters, it has to confirm them."""
    confirmed, contradicted = middles.confirmed, middles.contradicted
    clear = [belief for belief in indices if belief.score >= _CLEAR_SCORE and belief.presence >= _CLEAR]
    strange = sum(belief in contradicted or belief.chances[STRANGE] > 0.5 for belief in clear)
    foreign = strange >= max(_LEAST_STRANGE, _STRANGE_SHARE * len(clear))

    def checked(belief: Belief) -> Belief:
        if belief in contradicted:
            return _at_most(belief, _CONTRADICTED)
        doubted = foreign and belief not in confirmed and belief.card != JOKER
        return _at_most(belief, _UNCONFIRMED) if doubted else belief

    return [checked(belief) for belief in indices]


def middles_of(networks: Networks, pyramid: Pyramid, indices: list[Belief]) -> Middles:
    middles = Middles()
    ranked = [belief for belief in indices if belief.card != JOKER and not belief.beside]
    whole = [pair for pair in pairs(ranked) if max(belief.confidence for belief in pair) > _CONTRADICTED]
    frames = [frame_between(*pair) for pair in whole]
    for pair, frame, chances in zip(whole, frames, chances_of_faces(networks, pyramid, frames), strict=True):
        card = max(pair, key=lambda belief: belief.confidence).card
        own = min(card.rank - Rank.ACE, _COURT)
        corners = {
            belief for belief in ranked if belief.card == card and reach(frame, belief.pose.centre) < 1
        }
        if own != _COURT and chances[own] >= _CLEAR:
            middles.confirmed |= corners
        elif chances.argmax() != own and chances[_WITNESSES].max() >= _CLEAR:
            middles.contradicted |= corners
        middles.any_uncovered |= bool(chances[:_NO_FACE].sum() >= _CLEAR)
    return middles


def _at_most(belief: Belief, confidence: float) -> Belief:
    """What is taken from the cards goes to the chance of a strange letter."""
    chances = belief.chances.copy()
    chances[:STRANGE] *= min(1, confidence / max(belief.confidence, 1e-9))
    chances[STRANGE] += belief.chances.sum() - chances.sum()
    return replace(belief, chances=chances)
