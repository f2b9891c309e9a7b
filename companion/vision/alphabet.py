"""What the reader and the sorter can name, in the order of their outputs."""

from companion.cards import Rank, Suit

SUITS = tuple(Suit)
ENGLISH = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
# German and Polish decks have B (or W), D and K; French ones 1, V, D and R.
CONTINENTAL = {"1": Rank.ACE, "B": Rank.JACK, "V": Rank.JACK, "W": Rank.JACK, "D": Rank.QUEEN, "R": Rank.KING}
# These have no rank. Learning them keeps a strange letter from being taken for a known one, and gives
# the reader features that tell strange letters apart when a deck is taught.
STRANGE = tuple("CEFHLMNPTUXYZДЖГФШЯΨΣΩאבגלמשกขคงจญनकरगबटԱԲԳԹ")
JOKER_MARK = "joker"
NOT_AN_INDEX = "none"
GLYPHS = (*ENGLISH, *CONTINENTAL, JOKER_MARK, NOT_AN_INDEX, *STRANGE)

COURT = "court"
NO_FACE = "other"  # a back, another game's card, a card that is covered, or one with no pips
FACES = (*ENGLISH[:10], COURT, JOKER_MARK, NO_FACE)

RANKS = {**{glyph: Rank(n + 1) for n, glyph in enumerate(ENGLISH)}, **CONTINENTAL}
