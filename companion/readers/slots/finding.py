"""Find the deck, the discards and each player's slots from the cards as they lie."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

from companion.frames import Point
from companion.gestures import Arm, Lying
from companion.readers.faces import Face
from companion.readers.seating import SHOULDER_LENGTHS, Seating
from companion.readers.slots.layout import (
    APART,
    BESIDE_HAND,
    DECK_SHARE,
    ON_CARD,
    PILE_SPREAD,
    SAME_PLACE,
    Layout,
    Spot,
    crosses,
    lengths_between,
)
from companion.rules.events import PENALTY_SLOT, SLOTS, UNSEEN_SLOT

MISCOUNT_COST = 2.0  # a hand one card off its size is as odd as a card this far astray, squared
BEHIND_HAND_LENGTHS = 6.0  # from a player's slots back to the shoulder


@dataclass(frozen=True, slots=True)
class SeatedBehind(Seating):
    """Players sit behind their slots, which at a big table is further out than an arm is usually followed."""

    hands_away: float = 0.0  # from the middle

    @staticmethod
    def hands(seating: Seating, centres: Mapping[int, Point]) -> "SeatedBehind":
        away = fmean(math.dist(centre, seating.middle) for centre in centres.values())
        return SeatedBehind(seating.bearings, seating.middle, away)

    def of_arm(self, arm: Arm, seated: Sequence[int], card_length: float) -> tuple[int, ...]:
        scale = (self.hands_away + BEHIND_HAND_LENGTHS * card_length) / SHOULDER_LENGTHS
        return Seating.of_arm(self, arm, seated, max(scale, card_length))


def find_layout(cards: Iterable[Lying], seating: Seating, sizes: Mapping[int, int]) -> Layout:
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
            PENALTY_SLOT if crosses(upright, card.pose.angle) else next(names, UNSEEN_SLOT),
            card.pose,
            card.id,
            Face(card, 0.0) if card.face_up else None,
        )
        for card in sorted(hand, key=reading_order)
    ]
