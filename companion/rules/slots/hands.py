"""What is known of the cards that lie face down."""

from collections.abc import Iterable

from companion.cards import Card
from companion.rules.events import SLOTS, Slot
from companion.rules.round import State


class Hands(State):
    """Players may rearrange their slots, so a known card is placed in a hand, never in a slot."""

    def __init__(self, seats: Iterable[int]) -> None:
        self.slots: dict[int, tuple[Slot, ...]] = dict.fromkeys(seats, SLOTS)  # those that still hold a card
        self.penalties = dict.fromkeys(self.slots, 0)
        self.known: dict[Card, frozenset[int]] = {}  # the hands that a card may be in
        self.uncounted: set[int] = set()

    def size(self, seat: int) -> int | None:
        """With penalty cards."""
        return None if seat in self.uncounted else len(self.slots[seat]) + self.penalties[seat]

    def may_hold(self, seat: int, card: Card) -> bool:
        return seat in self.known.get(card, (seat,))

    def shorten(self, seat: int, slot: Slot | None) -> None:
        slots = self.slots[seat]
        if not slots:
            self.uncounted.add(seat)
        self.slots[seat] = tuple(other for other in slots if other != slot) if slot in slots else slots[:-1]

    def mix(self, seats: Iterable[int]) -> None:
        """A card that is known in one of these hands may now be in any."""
        mixed = frozenset(seats)
        self.known = {card: hands | mixed if hands & mixed else hands for card, hands in self.known.items()}

    def trade(self, first: int, second: int) -> None:
        other = {first: second, second: first}
        self.slots[first], self.slots[second] = self.slots[second], self.slots[first]
        self.known = {card: frozenset(other.get(s, s) for s in hands) for card, hands in self.known.items()}
        if self.uncounted & {first, second}:
            self.uncounted |= {first, second}

    def forget(self, seat: int) -> None:
        """An unread card has left the hand, and may be any of its known ones."""
        self.known = {card: hands for card, hands in self.known.items() if seat not in hands}
