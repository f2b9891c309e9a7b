"""Where the slots, the deck and the discards lie, and what has been done at each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from companion.frames import Point
from companion.inference import costs
from companion.inference.faces import ONE_MOVEMENT_S, ClueFinder, Landing, add_in_order, between
from companion.inference.slots.layout import BESIDE_MM, Arrangement, Sizes, Spot, arrange, centre_of
from companion.observations import (
    CARD_LENGTH,
    CARD_WIDTH,
    Arm,
    Laid,
    Lying,
    Moved,
    Observation,
    Paused,
    Removed,
    Reread,
    Turned,
)
from companion.rules.events import PENALTY_SLOT, SLOTS

SAME_PLACE_MM = CARD_WIDTH * 2 / 3
CARRYING_S = 3.0  # the longest from a slot to the pile, or from the pile back to a slot
LOOKING_S = 4.5  # a slot that has been bare for less is still a slot


@dataclass(eq=False)
class Touch:
    """A slot's card was lifted, or seemed to shift."""

    key: int
    time: float
    spot: Spot
    arm: Arm | None
    lifted: bool
    refilled: float = math.inf  # when a back lay there again

    @property
    def came_back(self) -> bool:
        return self.refilled - self.time <= LOOKING_S


class Reach(NamedTuple):
    key: int
    time: float
    pause: Paused
    slot: Spot | None  # that it stopped at


class Turning(NamedTuple):
    """A face among the slots."""

    landing: Landing
    spot: Spot


class Places:
    """It tells its finder which clues to make again."""

    def __init__(self, finder: ClueFinder) -> None:
        self._finder, self._as_told = finder, finder.seating
        self.spots: list[Spot] = []
        self.touches: list[Touch] = []
        self.reaches: list[Reach] = []
        self.additions: list[Touch] = []  # backs that were put where none had lain
        self.penalties: list[Touch] = []  # those of them that lie beside a full hand
        self.turnings: list[Turning] = []
        self.turned_back: set[Landing] = set()
        self.pile: Point | None = None  # known once a card is on it
        self.dealt_at = -math.inf  # when the last card of the deal landed
        self._layout: Arrangement | None = None  # None while a deal is changing it

    @property
    def middle(self) -> Point:
        return self.deck.place if self.deck else self._layout.middle if self._layout else (0.0, 0.0)

    @property
    def deck(self) -> Spot | None:
        deck = self._layout.deck if self._layout else None
        return deck if deck and deck.card is not None else None

    def sizes(self) -> Sizes:
        return {seat.seat: seat.cards for seat in self._finder.state().view().seats}

    def slot_at(self, place: Point) -> Spot | None:
        spot = self._spot_at(place)
        return spot if spot and spot.seat is not None else None

    def is_settled(self) -> bool:
        """Not while cards are still being dealt."""
        if self._layout is None and self._finder.waits(self.dealt_at, ONE_MOVEMENT_S):
            return False
        self._lay_out(min(self._finder.now, self.dealt_at + ONE_MOVEMENT_S))
        return True

    def see(self, observation: Observation) -> None:
        """Of backs and hands. Faces come through `land`."""
        time, arm = observation.time, getattr(observation, "arm", None)
        match observation:
            case Laid(card=card) | Turned(card=card) if not card.face_up:
                self._fill(card, time, arm, turned=isinstance(observation, Turned))
            case Moved(card=card) if not card.face_up:
                if (spot := self._holding(card.id) or self._spot_at(card.pose.centre)) is None:
                    self.spots.append(spot := Spot(card.pose, time, card.id))
                spot.pose, spot.filled_at = card.pose, time
                self._touch(spot, time, arm, lifted=False)
            case Reread(card=card) if spot := self._holding(card.id):
                spot.pose = card.pose
            case Removed(cards=cards):
                for card in cards:
                    self._empty(card, time, arm)
            case Paused():
                under = None if observation.on is None else self._holding(observation.on)
                slot = under if under and under.seat is not None else self.slot_at(observation.place)
                add_in_order(self.reaches, Reach(next(self._finder.keys), time, observation, slot))

    def land(self, landing: Landing) -> None:
        """On the discards, or in a slot."""
        place = landing.place
        self._lay_out(landing.time)
        if self._is_a_new_pile(place):
            self._find_pile(place, landing.time)
        spot, away = self._spot_at(place), math.dist(place, self.pile) if self.pile else math.inf
        if spot and (spot.seat is not None or away > CARD_LENGTH):
            on_pile = away < math.dist(place, spot.place)
        else:
            on_pile = away < (CARD_LENGTH if self._beside(place) else BESIDE_MM)
        if self.pile and on_pile:
            self.pile = (self.pile[0] + place[0]) / 2, (self.pile[1] + place[1]) / 2
            return
        if spot is None:
            self.spots.append(spot := Spot(landing.card.pose, landing.time, None, backed=False))
        spot.card, spot.bare_since, spot.seat = landing.card.id, math.inf, self._owner(spot, landing.arm)
        self.turnings.append(Turning(landing, spot))
        self._finder.changed(min(each.landing.time for each in self.turnings if each.spot.seat == spot.seat))

    def pick_up(self, cards: Iterable[Lying], time: float) -> None:
        """The cards as they lie after a gap. If most are where they were, so is the layout."""
        backs = [card for card in cards if not card.face_up]
        known = sum(self._spot_at(card.pose.centre) is not None for card in backs)
        if self.pile is None or 2 * known < len(backs):
            self.spots, self._layout, self.pile = [], None, None
        for old in self.spots:
            old.card = None
        for card in backs:
            if (spot := self._spot_at(card.pose.centre)) is None:
                self.spots.append(spot := Spot(card.pose, time, card.id))
                self._adopt(spot, None)
            spot.card, spot.bare_since = card.id, math.inf

    def begin_round(self, time: float) -> None:
        """Cards that have lain since before the deal were gathered up unseen."""
        backs = [spot for spot in self.spots if spot.card is not None and spot.bare_since == math.inf]
        faces = {turning.spot for turning in self.turnings if turning.landing.lay_at(time)}
        dealt = [spot for spot in backs if spot.filled_at >= time]
        self.spots = dealt if len(dealt) > len(self._finder.seated) else [s for s in backs if s not in faces]
        self.touches, self.additions = between(self.touches, time), between(self.additions, time)
        self.reaches, self.penalties, self._layout = between(self.reaches, time), [], None
        self.turnings = [each for each in self.turnings if each.landing.time >= time]
        self.turned_back &= {each.landing for each in self.turnings}
        self.pile = next((each.place for each in reversed(self.thrown(time))), None)
        self.dealt_at = max((spot.filled_at for spot in dealt), default=-math.inf)

    def thrown(self, since: float) -> list[Landing]:
        """The faces that landed on the discards."""
        shown = {turning.landing for turning in self.turnings}
        return [each for each in between(self._finder.landings, since) if each not in shown]

    def in_hands(self, touches: list[Touch], since: float) -> list[Touch]:
        """Those since the deal, of backs that are someone's."""
        return [t for t in between(touches, since) if t.time > self.dealt_at and t.spot.seat is not None]

    def _is_a_new_pile(self, place: Point) -> bool:
        """The first face that is in no slot, or the second at one place if the first pile came to nothing."""
        spot = self._spot_at(place)
        faces = {each.landing for each in self.turnings if each.spot is spot} - self.turned_back
        if any(face.lift for face in faces) or (spot and not spot.backed and spot.card is not None):
            return len(self.thrown(-math.inf)) <= 2
        return not (self.pile or self.slot_at(place)) and math.dist(place, self.middle) < 2 * BESIDE_MM

    def _find_pile(self, place: Point, time: float) -> None:
        """The deck lies beside it, which may put the whole layout right."""
        faced = {each.spot for each in self.turnings}.union(spot for spot in self.spots if not spot.backed)
        here = [spot for spot in faced if math.dist(spot.place, place) < SAME_PLACE_MM]
        self.spots = [spot for spot in self.spots if spot not in here]
        self.turnings = [turning for turning in self.turnings if turning.spot not in here]
        self.pile, self._layout = place, None
        self._lay_out(time)
        self._finder.changed(-math.inf)

    def _fill(self, card: Lying, time: float, arm: Arm | None, *, turned: bool) -> None:
        place = card.pose.centre
        bare = [s for s in self.spots if s.card is None and time - s.bare_since < LOOKING_S]
        spot = self._spot_at(place) or _nearest(bare, place, CARD_WIDTH + SAME_PLACE_MM / 2)
        if spot is None:
            self._add(spot := Spot(card.pose, time, card.id), arm)
        elif spot.card is None:
            if touch := next((touch for touch in reversed(self.touches) if touch.spot is spot), None):
                touch.refilled = min(touch.refilled, time)
            if self._layout and spot.seat is None and spot is not self._layout.deck and self.pile is None:
                self._layout = None
        elif not turned:
            self._finder.lift([spot.card], time, arm)
            self._touch(spot, time, arm, lifted=False)
        self.turned_back.update(each.landing for each in self.turnings if each.spot is spot)
        spot.pose, spot.card, spot.filled_at, spot.bare_since = card.pose, card.id, time, math.inf
        self._finder.changed(time)

    def _add(self, spot: Spot, arm: Arm | None) -> None:
        time = spot.filled_at
        self.spots.append(spot)
        addition = Touch(next(self._finder.keys), time, spot, arm, lifted=False, refilled=time)
        add_in_order(self.additions, addition)
        if self.pile is None:
            self._layout = None
            if time - self.dealt_at < CARRYING_S or len(self.spots) <= len(SLOTS) * len(self._finder.seated):
                self.dealt_at = max(self.dealt_at, time)
        elif self._adopt(spot, arm) and sum(s.seat == spot.seat for s in self.spots) > len(SLOTS):
            hand = [each for each in self.spots if each.seat == spot.seat and each.name != PENALTY_SLOT]
            alike = sum(math.cos(2 * (each.pose.angle - spot.pose.angle)) for each in hand)
            spot.name = PENALTY_SLOT if alike < 0 else spot.name  # it is turned sideways
            add_in_order(self.penalties, addition)

    def _empty(self, card: Lying, time: float, arm: Arm | None) -> None:
        """A penalty card stays. One that goes again at once was a hand, or a card being held."""
        if (spot := self._holding(card.id)) is None:
            return
        spot.card, spot.bare_since = None, time
        new = next((touch for touch in self.penalties if touch.spot is spot), None)
        if new and time - new.time <= CARRYING_S:
            self.penalties.remove(new)
            self.spots.remove(spot)
            self._finder.changed(new.time)
        elif not card.face_up:
            self._touch(spot, time, arm, lifted=True)

    def _touch(self, spot: Spot, time: float, arm: Arm | None, *, lifted: bool) -> None:
        """A lift can be reported after the back that replaced it."""
        refilled = math.inf if lifted else time
        if arm and self.pile and spot.seat is None and math.dist(spot.place, self.pile) > BESIDE_MM:
            # A back that lay apart was taken for clutter, but it is handled, and its hand is a card short.
            owner = self._owner(spot, arm)
            short = sum(each.seat == owner for each in self.spots) < (self.sizes()[owner] or 0)
            spot.seat = owner if short else None
        add_in_order(self.touches, Touch(next(self._finder.keys), time, spot, arm, lifted, refilled))
        self._finder.changed(time)

    def _adopt(self, spot: Spot, arm: Arm | None) -> bool:
        """Give a new place to the hand that it lies beside, and say so, or make it the deck."""
        if self._layout is None:
            return False
        if not self._beside(spot.place) and math.dist(spot.place, self.pile or self.middle) < BESIDE_MM:
            if self.deck is None:
                self._layout = replace(self._layout, deck=spot)
            return False
        spot.seat = self._owner(spot, arm)
        return True

    def _owner(self, spot: Spot, arm: Arm | None) -> int:
        """Players handle their own cards, which lie together in front of them."""
        finder = self._finder
        towards = finder.seating.nearest_first(spot.place, finder.seated)[0]
        near = {other.seat: math.dist(other.place, spot.place) for other in self._beside(spot.place)}

        def cost(seat: int) -> float:
            apart = near.get(seat, 2 * BESIDE_MM) / CARD_LENGTH + costs.HINT * (seat != towards)
            return min(finder.seats(arm)[seat], costs.ANOTHERS_SLOT) + apart * (seat != spot.seat)

        return min(finder.seated, key=cost)

    def _lay_out(self, time: float) -> None:
        if self._layout is None:
            self.spots = [spot for spot in self.spots if time - spot.bare_since < LOOKING_S]
            self._layout = layout = arrange(self.spots, self._as_told, self.sizes(), self.pile)
            if all(layout.hands.values()):
                hands = {seat: centre_of(hand) for seat, hand in layout.hands.items()}
                self._finder.sit(self._as_told.round_about(layout.middle, hands))

    def _holding(self, card: int) -> Spot | None:
        return next((spot for spot in self.spots if spot.card == card), None)

    def _spot_at(self, place: Point) -> Spot | None:
        return _nearest(self.spots, place, SAME_PLACE_MM)

    def _beside(self, place: Point) -> list[Spot]:
        """Farthest first."""
        near = [s for s in self.spots if s.seat is not None and 0 < math.dist(s.place, place) < BESIDE_MM]
        return sorted(near, key=lambda spot: -math.dist(spot.place, place))


def _nearest(spots: Sequence[Spot], place: Point, reach: float) -> Spot | None:
    spot = min(spots, key=lambda spot: math.dist(spot.place, place), default=None)
    return spot if spot and math.dist(spot.place, place) < reach else None
