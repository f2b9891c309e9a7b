"""Where the deck, the discards and each player's slots are, found from the cards as they lie."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

from companion.frames import Point
from companion.gestures import Lying, Pose
from companion.readers.faces import Face
from companion.readers.seating import Seating
from companion.rules.events import PENALTY_SLOT, SLOTS, UNSEEN_SLOT, Slot

# Distances are in card lengths.
SAME_PLACE = 0.4  # two cards side by side are at least 0.7 apart
ON_CARD = 0.7  # from a card's centre to just past its corner
DECK_REACH = 0.9  # a quick hand turns back before it is seen to get there
PILE_SPREAD = 1.3  # how far from the pile a thrown card may stop
BESIDE_HAND = 2.0  # from a penalty card to the nearest slot
APART = 1.2  # slots are nearer to one another than this
DECK_SHARE = 0.6  # the deck is nearer the middle than this share of the way to the hands
MISCOUNT_COST = 2.0  # a hand one card off its size is as odd as a card this far astray, squared


@dataclass(eq=False)
class Spot:
    """The place of one slot card or penalty card."""

    seat: int
    name: Slot
    pose: Pose
    card: int | None  # the id of the card that lies here
    face: Face | None = None  # while it is face up
    new_since: float | None = None  # it may yet prove to be a card held in the air


def lengths_between(pose: Pose, place: Point) -> float:
    return math.dist(pose.centre, place) / pose.length


class Layout:
    """Backs are harder to see than faces, so any part of it may be unknown."""

    def __init__(
        self,
        deck: Pose | None = None,
        pile: Pose | None = None,
        spots: Iterable[Spot] = (),
        middle: Point = (0.0, 0.0),
    ) -> None:
        self.deck, self.pile, self.spots, self.middle = deck, pile, list(spots), middle

    @staticmethod
    def find(cards: Iterable[Lying], seating: Seating, sizes: Mapping[int, int]) -> "Layout":
        """`sizes` says how many cards each seat should have."""
        cards = _one_a_place(list(cards))
        dealt = len(cards) > sum(sizes.values()) * 0.75
        middle = _middle(cards) if dealt else (0.0, 0.0)
        reach = median(math.dist(card.pose.centre, middle) for card in cards) * DECK_SHARE if dealt else 0.0
        inner = [
            card
            for card in sorted(cards, key=lambda card: math.dist(card.pose.centre, middle))
            if math.dist(card.pose.centre, middle) < max(reach, PILE_SPREAD * card.pose.length)
        ]
        deck = next((card for card in inner if not card.face_up), None)
        discards = [card for card in cards if card.face_up and card in inner]
        outer = [card for card in cards if card not in discards and card is not deck]
        outer = [card for card in outer if not deck or lengths_between(deck.pose, card.pose.centre) > ON_CARD]
        outer = [card for card in outer if not dealt or not _is_stray(card, outer, sizes)]
        hands = _share_out(outer, replace(seating, middle=middle), sizes)
        spots = [spot for seat, hand in hands.items() for spot in _name_slots(seat, hand, middle)]
        return Layout(deck.pose if deck else None, discards[-1].pose if discards else None, spots, middle)

    def refill(self, cards: Sequence[Lying]) -> bool:
        """Put these cards in the spots where they lie, unless the table has been laid out differently."""
        outer = [card for card in cards if not self.in_middle(card.pose)]
        found = [(spot, card) for card in outer if (spot := self.spot_at(card.pose.centre, SAME_PLACE))]
        if not self.spots or 2 * len(found) < len(outer):
            return False
        for spot in self.spots:
            spot.card = spot.face = None
        for spot, card in found:
            spot.card, spot.face = card.id, Face(card, 0.0) if card.face_up else None
        return True

    def hand_centres(self) -> dict[int, Point]:
        hands = {
            spot.seat: [s.pose for s in self.hand(spot.seat) if s.name != PENALTY_SLOT] for spot in self.spots
        }
        return {
            seat: (fmean(pose.centre[0] for pose in poses), fmean(pose.centre[1] for pose in poses))
            for seat, poses in hands.items()
            if len(poses) >= len(SLOTS) - 1
        }

    def hand(self, seat: int) -> list[Spot]:
        return [spot for spot in self.spots if spot.seat == seat]

    def holding(self, card: int | None) -> Spot | None:
        return next((spot for spot in self.spots if card is not None and spot.card == card), None)

    def spot_at(self, place: Point, within: float = ON_CARD) -> Spot | None:
        spot = min(self.spots, key=lambda spot: lengths_between(spot.pose, place), default=None)
        return spot if spot and lengths_between(spot.pose, place) < within else None

    def at_deck(self, place: Point) -> bool:
        from_pile = lengths_between(self.pile, place) if self.pile else math.inf
        if self.deck is None:
            return ON_CARD < from_pile < BESIDE_HAND and not self.spot_at(place)
        return lengths_between(self.deck, place) < min(from_pile, DECK_REACH) and not self.spot_at(place)

    def in_middle(self, pose: Pose) -> bool:
        """Whether a card is by the deck or the discards, and not by a hand."""
        known = [lengths_between(each, pose.centre) for each in (self.deck, self.pile) if each]
        gap = min(known, default=lengths_between(pose, self.middle))
        if self.spot_at(pose.centre, within=min(gap, ON_CARD)):
            return False
        if self.pile:
            return gap < PILE_SPREAD
        return gap < BESIDE_HAND and not self.spot_at(pose.centre, within=gap * DECK_SHARE)

    def put(self, card: Lying, seats: Sequence[int]) -> Spot:
        """Give a card its spot: its old one, an empty one, or a new one. `seats` may have laid it."""
        place = card.pose.centre
        near = sorted(self.spots, key=lambda spot: lengths_between(spot.pose, place))
        near = [spot for spot in near if lengths_between(spot.pose, place) < BESIDE_HAND]
        spot = self.holding(card.id) or (self._reuse(card.pose, near) if near else None)
        if spot is None:
            owners = [each.seat for each in near]
            seat = (
                seats[0]
                if len(seats) == 1 and (seats[0] in owners or not self.hand(seats[0]))
                else [*owners, *seats][0]
            )
            neighbour = next((each for each in near if each.seat == seat and each.name != PENALTY_SLOT), None)
            sideways = neighbour is not None and _crosses(neighbour.pose.angle, card.pose.angle)
            spot = Spot(seat, PENALTY_SLOT if sideways else UNSEEN_SLOT, card.pose, None)
            self.spots.append(spot)
        spot.card, spot.pose = card.id, card.pose
        return spot

    @staticmethod
    def _reuse(pose: Pose, near: Sequence[Spot]) -> Spot | None:
        if lengths_between(near[0].pose, pose.centre) < SAME_PLACE:
            return near[0]
        empty = (spot for spot in near if spot.card is None and not _crosses(spot.pose.angle, pose.angle))
        return next((spot for spot in empty if lengths_between(spot.pose, pose.centre) < ON_CARD), None)


def _one_a_place(cards: Sequence[Lying]) -> list[Lying]:
    """Of cards that lie on one another, the last to land."""
    return [
        card
        for index, card in enumerate(cards)
        if all(lengths_between(card.pose, later.pose.centre) > SAME_PLACE for later in cards[index + 1 :])
    ]


def _centre(cards: Sequence[Lying]) -> Point:
    return fmean(card.pose.centre[0] for card in cards), fmean(card.pose.centre[1] for card in cards)


def _middle(cards: Sequence[Lying]) -> Point:
    """Perspective pulls the cards' average away from the deck, but the deck is still the nearest to it."""
    centre = _centre(cards)
    inner = sorted(cards, key=lambda card: math.dist(card.pose.centre, centre))
    # The deck and the discards have room round them, which no slot has.
    for card in inner[: len(inner) // 3]:
        others = [other for other in cards if other is not card and other.face_up == card.face_up]
        if all(lengths_between(card.pose, other.pose.centre) > APART for other in others):
            return _centre(
                [
                    c
                    for c in cards
                    if c is card
                    or (
                        c.face_up != card.face_up
                        and lengths_between(card.pose, c.pose.centre) < APART + SAME_PLACE
                    )
                ]
            )
    return centre


def _is_stray(card: Lying, cards: Sequence[Lying], sizes: Mapping[int, int]) -> bool:
    """A phone or a coaster can pass for a back, but lies apart from every hand."""
    alone = all(
        other is card or lengths_between(card.pose, other.pose.centre) > BESIDE_HAND for other in cards
    )
    return alone and min(sizes.values()) > 1


def _share_out(cards: Sequence[Lying], seating: Seating, sizes: Mapping[int, int]) -> dict[int, list[Lying]]:
    """Each card goes to the seat that it lies towards, unless the neighbour's hand is tidier with it."""
    choices = {card.id: seating.nearest_first(card.pose.centre, list(sizes))[:2] for card in cards}
    hands = {seat: [card for card in cards if choices[card.id][0] == seat] for seat in sizes}

    def cost(seat: int, hand: Sequence[Lying]) -> float:
        centre = _centre(hand) if hand else (0.0, 0.0)
        spread = sum(lengths_between(card.pose, centre) ** 2 for card in hand)
        return spread + MISCOUNT_COST * (len(hand) - sizes[seat]) ** 2

    moved = True
    while moved:
        moved = False
        for card in cards:
            here, there = choices[card.id]
            without, joined = [each for each in hands[here] if each is not card], [*hands[there], card]
            if (
                cost(here, without) + cost(there, joined)
                < cost(here, hands[here]) + cost(there, hands[there]) - 1e-9
            ):
                hands[here], hands[there], choices[card.id], moved = without, joined, [there, here], True
    return hands


def _crosses(one: float, other: float) -> bool:
    return math.cos(2 * (one - other)) < 0


def _name_slots(seat: int, hand: Sequence[Lying], middle: Point) -> list[Spot]:
    """From the player's left, and in a square the far row first. A card turned sideways is a penalty card."""
    if not hand:
        return []
    centre = complex(*_centre(hand))
    inwards = complex(*middle) - centre
    facing = math.atan2(inwards.imag, inwards.real)
    # Doubling an angle makes a card and the same card end for end agree.
    votes = [(2 * card.pose.angle, 1.0) for card in hand] + [(2 * facing, 0.5)]
    upright = math.atan2(sum(w * math.sin(a) for a, w in votes), sum(w * math.cos(a) for a, w in votes)) / 2
    ahead = complex(math.cos(upright), math.sin(upright)) * math.copysign(1, math.cos(upright - facing))

    def reading_order(card: Lying) -> tuple[bool, float]:
        offset = (complex(*card.pose.centre) - centre) / ahead / card.pose.length
        return offset.real < -SAME_PLACE, offset.imag

    names = iter(SLOTS)
    return [
        Spot(
            seat,
            PENALTY_SLOT if _crosses(upright, card.pose.angle) else next(names, UNSEEN_SLOT),
            card.pose,
            card.id,
            Face(card, 0.0) if card.face_up else None,
        )
        for card in sorted(hand, key=reading_order)
    ]
