"""Playing cards, and how they are written and typed."""

from dataclasses import dataclass
from enum import Enum, IntEnum

from companion.errors import CompanionError
from companion.language import tr

__all__ = ["DECK", "JOKER", "Card", "Rank", "Suit"]


class Suit(Enum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"

    __hash__ = object.__hash__  # Enum's own is written in Python, and states are hashed often

    @property
    def label(self) -> str:
        return _SUIT_LABELS[self]

    @property
    def symbol(self) -> str:
        return "♠♥♦♣"["SHDC".index(self.value)]

    @property
    def is_red(self) -> bool:
        return self in (Suit.HEARTS, Suit.DIAMONDS)


_SUIT_LABELS = dict(zip(Suit, (tr("spades"), tr("hearts"), tr("diamonds"), tr("clubs")), strict=True))


class Rank(IntEnum):
    """Numbered with the ace low; each game has its own order and values."""

    JOKER = 0
    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    @property
    def letter(self) -> str:
        return _RANK_LETTERS[self]

    @property
    def label(self) -> str:
        return _RANK_LABELS.get(self, self.letter)


_RANK_LETTERS = ("JK", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_RANK_LABELS = {
    Rank.JOKER: tr("joker"),
    Rank.ACE: tr("ace"),
    Rank.JACK: tr("jack"),
    Rank.QUEEN: tr("queen"),
    Rank.KING: tr("king"),
}


@dataclass(frozen=True, slots=True, repr=False)
class Card:
    """One card. Only the joker has no suit."""

    rank: Rank
    suit: Suit | None

    @staticmethod
    def parse(text: str) -> "Card":
        """Read a card as people type it: any letter case, T for ten, suit letters or symbols."""
        try:
            return _BY_CODE[text.strip().upper().translate(_AS_LETTERS).replace("T", "10")]
        except KeyError:
            raise CompanionError(
                tr("{text} is not a card: write rank then suit, such as 10H or QS", text=repr(text))
            ) from None

    @property
    def label(self) -> str:
        """The card as people read it, such as 10♥."""
        return self.rank.letter + self.suit.symbol if self.suit else tr("joker")

    @property
    def height(self) -> int:
        """Its rank in a trick, where the ace is high."""
        return Rank.KING + 1 if self.rank is Rank.ACE else self.rank

    def resembles(self, other: "Card") -> bool:
        """Whether it has the same rank or the same suit, as a misread card nearly always does."""
        return self.rank is other.rank or self.suit is other.suit

    def __str__(self) -> str:
        return self.rank.letter + (self.suit.value if self.suit else "")

    __repr__ = __str__


JOKER = Card(Rank.JOKER, None)
DECK = tuple(Card(rank, suit) for suit in Suit for rank in Rank if rank is not Rank.JOKER)

_BY_CODE = {str(card): card for card in (*DECK, JOKER)}
# Phones add a variation selector after a suit symbol.
_AS_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧❤", "SHDCSHDCH", "\ufe0e\ufe0f")
