"""The clues of a game of pairs. Which cards on the heap were laid together is a matching problem."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from statistics import fmean

from companion.cards import DECK, Card, Rank
from companion.frames import Recognition
from companion.inference import costs
from companion.inference.clues import Clue, Face
from companion.inference.faces import (
    AT_ONCE_S,
    BEARING_S,
    ONE_MOVEMENT_S,
    ClueFinder,
    Landing,
    SeatCosts,
    between,
    cheapest_first,
    same_visit,
)
from companion.inference.seating import Seating
from companion.observations import CARD_LENGTH, Laid, Turned
from companion.rules.events import Event
from companion.rules.game import Transfer
from companion.rules.state import State

TOGETHER_S = 3.5  # two cards laid further apart than this were not offered as a pair
LONGEST_S = 20.0  # between two cards that match, if both were seen to land
HEAP_MM = 1.25 * CARD_LENGTH  # a card further from the middle lies in front of someone
SAME_PLACE_MM = 10.0
FAN = 3
DEDUCED = 0.8  # the chance of a card that is known only as the last of its rank

_PAIR = Transfer("hand", "spread", face_up=True, cards=2)


class PairClues(ClueFinder):
    def __init__(self, seating: Seating, state: Callable[[], State]) -> None:
        super().__init__(seating, state)
        self._mates: dict[Landing, Landing] = {}  # both ways round
        self._again: set[Landing] = set()  # those that had lain there before

    def begin_round(self, time: float) -> None:
        super().begin_round(time)
        self._mates, self._again = {}, set()

    def land(self, seen: Laid | Turned) -> Landing:
        """A card may come to light long after its mate."""
        landing = super().land(seen)
        for other in self._of_rank(_rank(landing)):
            if other not in self._mates or landing.time - other.time < LONGEST_S:
                self.changed(other.time)
        return landing

    def find(self, since: float) -> Iterator[Clue]:
        cards = [card for card in between(self.landings, since) if not (card.found or self._is_held(card))]
        self._again = self._again.difference(cards).union(filter(self._is_seen_again, cards))
        self._match(cards)
        for card in cards:
            mate = self._mates.get(card)
            if mate and (mate.time, mate.key) < (card.time, card.key):
                yield self._pair(mate, card)
            elif not mate and not self.waits(card.time, TOGETHER_S):
                yield self._alone(card)
        for lift in between(self.lifts, since):
            cards = [card for card in lift.cards if _was_taken_back(card)] or lift.cards
            keys = frozenset(min(card.key, self._mates.get(card, card).key) for card in cards)
            if len(keys) == 1:  # to take away more than a pair is only to tidy the heap
                # On a heap, one card often seems to go when it is only pushed or covered.
                mates = [self._mates.get(card, card).lift for card in cards]
                both = all(each and each.arm and abs(each.time - lift.time) < TOGETHER_S for each in mates)
                nothing = self.cost_of_no_lift(lift) if both else 0.0
                seats = tuple(self.seats(lift.arm).items())
                yield Clue(lift.key, lift.time, nothing=nothing, lifts=keys, reverses=keys, seats=seats)

    def _of_rank(self, rank: Rank | None) -> list[Landing]:
        return [each for each in self.landings[-2 * len(DECK) :] if _rank(each) is rank] if rank else []

    def _is_held(self, card: Landing) -> bool:
        """Several cards that show at once near a player are their hand, unless they are all pairs."""
        if math.hypot(*card.place) < HEAP_MM:
            return False
        near = between(self.landings, card.time - AT_ONCE_S, card.time + AT_ONCE_S)
        ranks = [_rank(o) for o in near if math.dist(o.place, card.place) < CARD_LENGTH and not o.twin]
        return len(ranks) >= FAN and 4 * sum(ranks.count(rank) > 1 for rank in ranks if rank) <= 3 * len(
            ranks
        )

    def _match(self, cards: list[Landing]) -> None:
        """Cheapest first. A card whose mate is older than these keeps it."""
        these = set(cards)
        for card in [card for card, mate in self._mates.items() if card in these and mate in these]:
            del self._mates[card]
        free = sorted((card for card in cards if card not in self._mates), key=lambda card: card.time)
        for alike in (True, False):
            twos = (
                (first, second)
                for first, second in combinations([card for card in free if card not in self._mates], 2)
                if alike == self._are_a_pair(first, second)
            )
            offers = [((self._of_a_pair if alike else self._of_a_mismatch)(*two), two) for two in twos]
            for cost, (first, second) in sorted(offers, key=lambda offer: offer[0]):
                if cost < 2 * costs.MISSED_MATE and first not in self._mates and second not in self._mates:
                    self._mates |= {first: second, second: first}

    def _are_a_pair(self, first: Landing, second: Landing) -> bool:
        """The table's rules may ask more of a pair than one rank."""
        if _rank(first) is None or _rank(first) is not _rank(second):
            return False
        move = Event(self.verbs[_PAIR,], self.seated[0], (first.face.reading, second.face.reading))
        violation = self.state().setup.deal().violation(move)
        return not (violation and violation.proof.sure)

    def _of_a_pair(self, first: Landing, second: Landing) -> float:
        """A card that was not seen to land may have lain there for any time, and been pushed anywhere."""
        stale = bool(second.arm) and second.time - first.time > BEARING_S
        gone = (stale or _was_taken_back(first)) and not first.lay_at(second.time)
        if gone or first.face.card == second.face.card:
            return math.inf
        again = costs.SEEN_AGAIN * len(self._again.intersection((first, second)))
        by_one = min(*self._by_both(first, second).values(), costs.MISSED_MATE)
        together = self._of_the_gap(first, second) + by_one
        return again + (together if first.arm and second.arm else min(together, costs.FOUND_LATE))

    def _of_a_mismatch(self, first: Landing, second: Landing) -> float:
        """Both must have been seen to land, for these to be a false pair."""
        changed = first.lift is not None and first.lift.time < second.time
        if second.time - first.time > TOGETHER_S or changed or self._again & {first, second}:
            return math.inf
        certain = first.face.reading.certain and second.face.reading.certain
        if certain and not (first.arm and second.arm):
            return math.inf
        by_one = min(self._by_both(first, second).values())
        return self._of_the_gap(first, second) + by_one + (costs.FOUL if certain else costs.UNPROVEN)

    def _of_the_gap(self, first: Landing, second: Landing) -> float:
        apart = min(max(math.dist(first.place, second.place) / CARD_LENGTH - 0.5, 0.0), 2.0)
        cards_between = max(second.key - first.key - len(self.seated), 0)
        return apart + costs.DAWDLING * (second.time - first.time + cards_between)

    def _is_seen_again(self, card: Landing) -> bool:
        """A card that was taken back may well be laid again."""
        if not card.face.reading.certain:
            lifts = between(self.lifts, card.time - ONE_MOVEMENT_S, card.time + ONE_MOVEMENT_S)
            if any(same_visit(lift.arm, card.arm) for lift in lifts):
                return True
        if card.face.card is None:
            earlier = (
                other for other in between(self.landings, card.time - LONGEST_S) if other.key < card.key
            )
            return any(math.dist(other.place, card.place) < SAME_PLACE_MM for other in earlier)
        twin = card.twin
        if twin is None or not (twin.face.reading.certain or card.time - twin.time < BEARING_S):
            return False
        mate = self._mates.get(twin)
        paired = mate is not None and self._are_a_pair(mate, twin)
        return paired or not (twin.lift and twin.lift.arm) or self.was_put_back(twin, card)

    def _by(self, card: Landing) -> SeatCosts:
        """The arm, and where the card lies, unless that is on one heap with the rest."""
        seats, earlier = self.seats(card.arm), between(self.landings, -math.inf, card.time)[-len(DECK) :]
        # Until there are some, the middle of the picture stands for the middle of the cards.
        places = [(0.0, 0.0)] * len(self.seated) + [each.place for each in earlier]
        middle = fmean(x for x, _ in places), fmean(y for _, y in places)
        if math.dist(card.place, middle) < HEAP_MM:
            return seats
        nearest = self.seating.nearest_first(card.place, self.seated)[0]
        return {seat: cost + costs.ANOTHERS_PLACE * (seat != nearest) for seat, cost in seats.items()}

    def _by_both(self, first: Landing, second: Landing) -> SeatCosts:
        one, other = self._by(first), self._by(second)
        if same_visit(first.arm, second.arm):
            return {seat: min(cost, other[seat]) for seat, cost in one.items()}
        return {seat: cost + other[seat] for seat, cost in one.items()}

    def _cost_of_nothing(self, card: Landing) -> float:
        return min(self.cost_of_phantom(card), costs.HINT if card in self._again else math.inf)

    def _pair(self, first: Landing, second: Landing) -> Clue:
        seats = self._by_both(first, second)
        ways = self.ways(_PAIR, seats, -min(seats.values()))
        nothing = self._cost_of_nothing(first) + self._cost_of_nothing(second)
        if not self._are_a_pair(first, second):
            # Each may be half of a true pair, which would stay. Two that go again at once were only held.
            halves = 2 * costs.MISSED_MATE - min(seats.values()) - self._of_the_gap(first, second)
            halves += costs.PHANTOM_LIFT * (_was_taken_back(first) and _was_taken_back(second))
            held = any(card.lift and card.lift.time - card.time < ONE_MOVEMENT_S for card in (first, second))
            nothing = min(nothing, halves, costs.DOUBTFUL_FACE if held else math.inf)
        time = second.time if second.arm else first.time
        key, faces = min(first.key, second.key), (first.face, second.face)
        return Clue(key, time, cheapest_first(ways), nothing, faces, AT_ONCE_S, alone=first.alone)

    def _alone(self, card: Landing) -> Clue:
        seats, nothing = self._by(card), self._cost_of_nothing(card)
        if card.lift and card.lift.time - card.time < TOGETHER_S and len(card.lift.cards) == 1:
            nothing = min(nothing, costs.SEEN_AGAIN)
        halves = [way._replace(unseen=1) for way in self.ways(_PAIR, seats, costs.MISSED_MATE)]
        ways = [*self.ways(Transfer("hand", "spread", True), seats, costs.MISSED_MATE + costs.HINT), *halves]
        mate = self._last_of_its_rank(card)
        deduced = (Face(Recognition(mate, DEDUCED, sure=False)),) if mate else ()
        return Clue(
            card.key, card.time, cheapest_first(ways), nothing, (card.face,), AT_ONCE_S, deduced=deduced
        )

    def _last_of_its_rank(self, card: Landing) -> Card | None:
        """The only one that could be its mate, once the others are down."""
        rank = _rank(card)
        down = {each.face.card for each in self._of_rank(rank) if each is card or each in self._mates}
        left = [each for each in DECK if each.rank is rank and each not in down]
        return left[0] if len(left) == 1 else None


def _was_taken_back(card: Landing) -> bool:
    """Soon, and not with the rest of the heap. A card beneath a pair may seem to go with it."""
    lift = card.lift
    fresh = [each for each in lift.cards if lift.time - each.time < BEARING_S] if lift and lift.arm else []
    return lift is not None and card in fresh and len(lift.cards) <= 2 * len(fresh) <= 4


def _rank(card: Landing) -> Rank | None:
    return card.card.reading.card.rank if card.card.reading else None
