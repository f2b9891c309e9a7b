"""What the table has seen of each hand, and the suits that each player has denied."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from companion.cards import DECK, Card, Suit
from companion.rules.kazhuta.trick import Play
from companion.rules.round import State

_CARDS_A_SUIT = len(DECK) // len(Suit)
_SETS_OF_SUITS = [set(suits) for size in range(1, len(Suit) + 1) for suits in combinations(Suit, size)]


class Held(NamedTuple):
    """A card that is known to be in a hand."""

    seat: int
    came_by: tuple[int, ...]  # the events that showed it and put it there
    unsure: tuple[int, ...] = ()


class Claim(NamedTuple):
    """A strike says that none of the striker's never-seen cards is of the led suit."""

    strike: Play
    lead: Play

    @property
    def events(self) -> tuple[int, int]:
        return self.lead.at, self.strike.at

    @property
    def unsure(self) -> tuple[int, ...]:
        return tuple(play.at for play in (self.lead, self.strike) if not play.certain)


class Hands(State):
    def __init__(self, sizes: dict[int, int]) -> None:
        """`sizes` is the least that each seat was dealt, or 0 where count is lost."""
        self.known: dict[Card, Held] = {}
        self.thrown: set[Card] = set()
        self.claims: dict[tuple[int, Suit], Claim] = {}
        self.never_seen = dict(sizes)  # how many such cards each seat holds
        self.pool = dict.fromkeys(Suit, _CARDS_A_SUIT)  # how many of each suit have never been seen
        self.history: list[Play] = []
        self.slips: list[int] = []  # every event with an unsure, unread or assumed card or seat
        self.picked_up: dict[int, tuple[int, ...]] = dict.fromkeys(sizes, ())
        self.picked_up_unsure: dict[int, tuple[int, ...]] = dict.fromkeys(sizes, ())
        self.counts_untested = False  # only a never-seen card or a new claim can disprove one by counting
        self._seen: set[Card] = set()

    def reveal(self, play: Play) -> bool:
        """Note a card that has come out of a hand. True if nobody had seen it before."""
        self.history.append(play)
        if not play.certain:
            self.slips.append(play.at)
        card = play.reading.card
        if card is None or card.suit is None or card in self._seen:
            return False
        self._seen.add(card)
        self.counts_untested = True
        self.pool[card.suit] -= 1
        self.never_seen[play.seat] -= 1
        return True

    def keep(self, play: Play) -> None:
        """A revealed card goes back into the hand."""
        card = play.reading.card
        if card and (play.certain or card not in self.known):
            self.known[card] = Held(play.seat, (play.at,), () if play.certain else (play.at,))

    def give_up(self, play: Play) -> None:
        """A revealed card stays on the table. If it was not read for sure, it may be any known card."""
        if play.reading.card:
            self.known.pop(play.reading.card, None)
        else:
            self.never_seen[play.seat] -= 1
        if not play.certain:
            for card, held in self.known.items():
                if held.seat == play.seat:
                    self.known[card] = held._replace(unsure=(*held.unsure, play.at))

    def pick_up(self, seat: int, plays: Iterable[Play], at: int, unsure: tuple[int, ...]) -> None:
        """`unsure` has the events that leave it in doubt whether this seat got these cards and no others."""
        self.slips += unsure
        self.picked_up[seat] += (*(play.at for play in plays), at)
        misread = tuple(play.at for play in plays if not play.reading.certain)
        for holder in self.picked_up if unsure and misread else [seat]:
            self.picked_up_unsure[holder] += misread + unsure
        for play in plays:
            if play.reading.card:
                doubts = unsure if play.reading.sure else (*unsure, play.at)
                self.known[play.reading.card] = Held(seat, (play.at, at), doubts)

    def throw_away(self, plays: Iterable[Play]) -> None:
        self.thrown.update(play.reading.card for play in plays if play.reading.card)

    def contradict(self, card: Card, at: int) -> None:
        """A known card has turned up elsewhere, so its first sighting may be the one that was misread."""
        held = self.known.get(card)
        if held and held.unsure:
            del self.known[card]
        elif held:
            self.known[card] = held._replace(unsure=(at,))
            self.picked_up_unsure[held.seat] += (at,)

    def holding(self, seat: int, suit: Suit) -> list[tuple[Card, Held]]:
        """The seat's known cards of a suit, the surest first."""
        cards = [(card, held) for card, held in self.known.items() if held.seat == seat and card.suit is suit]
        return sorted(cards, key=lambda entry: len(entry[1].unsure))

    def played_since(self, seat: int, at: int) -> list[int]:
        start = next((i for i, play in enumerate(self.history) if play.at == at), 0)
        return [play.at for play in self.history[start:] if play.seat == seat]

    def claim(self, suit: Suit, claim: Claim) -> None:
        earlier = self.claims.get((claim.strike.seat, suit))
        if earlier is None or earlier.unsure:
            self.claims[claim.strike.seat, suit] = claim
            self.counts_untested = True

    def drop_claims_on(self, events: Iterable[int]) -> None:
        dropped = set(events)
        self.claims = {key: claim for key, claim in self.claims.items() if dropped.isdisjoint(claim.events)}

    def denials(self) -> dict[int, list[Suit]]:
        denied: dict[int, list[Suit]] = {}
        for seat, suit in self.claims:
            denied.setdefault(seat, []).append(suit)
        return denied

    def room_outside(self, denied: list[Suit]) -> int:
        """How many never-seen cards are left in the other suits."""
        return sum([cards for suit, cards in self.pool.items() if suit not in denied])

    def claims_can_all_hold(self) -> bool:
        """Hall's condition: those confined to any set of suits must not need more cards than it has left."""
        needs = [
            (set(Suit) - set(denied), self.never_seen[seat])
            for seat, denied in self.denials().items()
            if self.never_seen[seat] > 0
        ]
        return len(needs) < 2 or all(
            sum([cards for allowed, cards in needs if allowed <= suits]) <= sum([self.pool[s] for s in suits])
            for suits in _SETS_OF_SUITS
        )
