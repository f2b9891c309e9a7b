"""The clues of a game of tricks: cards land in the middle, and leave it together."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from companion.frames import Point
from companion.inference import costs
from companion.inference.clues import Clue, Way
from companion.inference.faces import (
    AT_ONCE_S,
    ONE_MOVEMENT_S,
    ClueFinder,
    Landing,
    Lift,
    SeatCosts,
    add_in_order,
    between,
    landing_clue,
    same_visit,
)
from companion.inference.seating import Seating
from companion.observations import CARD_LENGTH, CARD_WIDTH, Arm, Laid, Moved, Observation, Paused, Turned
from companion.rules.game import Transfer
from companion.rules.state import State

TRICK_MM = 2 * CARD_LENGTH  # from the middle: a face further out is less and less likely to be played
SWEEP_S = 3.0  # by when swept cards have got to where they are going
USUAL_CARDS = 9  # the latest so many say where the middle is
FAN = 3  # cards that show at once are a hand that dips into view

_PLAY = Transfer("hand", "pile", face_up=True)


class Halt(NamedTuple):
    """An arm was somewhere."""

    time: float
    place: Point
    arm: Arm | None
    put_down: bool = False  # and left cards there


class TrickClues(ClueFinder):
    def __init__(self, seating: Seating, state: Callable[[], State]) -> None:
        super().__init__(seating, state)
        self._stops: list[Halt] = []
        self._shifts: list[Landing] = []
        self._wastes: dict[int, Point] = {}  # by the lift whose arm put cards down there
        self._outwards: dict[int, float] = {}  # by landing, mm from where the table then played

    def see(self, observation: Observation) -> None:
        super().see(observation)
        match observation:
            case Laid(card=card) | Moved(card=card) if not card.face_up:
                self._stop(Halt(observation.time, card.pose.centre, observation.arm, put_down=True))
            case Laid(card=card) if (landing := self.lying(card.id)) and self._outwards[
                landing.key
            ] > TRICK_MM:
                self._stop(Halt(observation.time, card.pose.centre, observation.arm, put_down=True))
            case Moved(card=card, was=was) if self._is_pushed_aside(was.centre, card.pose.centre):
                self.lift([card.id], observation.time, observation.arm)
                self._stop(Halt(observation.time, card.pose.centre, observation.arm, put_down=True))
            case Moved(card=card, arm=arm) if arm and (landing := self.lying(card.id)):
                landing.again.append(key := next(self.keys))
                shift = replace(landing, key=key, time=observation.time, arm=arm, alone=False)
                add_in_order(self._shifts, shift)
                self.changed(observation.time)
            case Paused():
                self._stop(Halt(observation.time, observation.place, observation.arm))

    def land(self, seen: Laid | Turned) -> Landing:
        away = math.dist(seen.card.pose.centre, self._middle)
        landing = super().land(seen)
        self._outwards[landing.key] = away
        return landing

    def begin_round(self, time: float) -> None:
        super().begin_round(time)
        self._stops, self._wastes = between(self._stops, time), {}
        self._shifts = between(self._shifts, time)
        self._outwards = {landing.key: self._outwards[landing.key] for landing in self.landings}

    def is_one_lot(self, lift: Lift, arm: Arm | None, newest: float) -> bool:
        """Two hands may gather one trick."""
        return newest < lift.time and (
            len(lift.cards) > 1
            or super().is_one_lot(lift, arm, newest)
            or (not any(card.lay_at(lift.time) for card in between(self.landings, lift.cards[0].time)))
        )

    @property
    def _middle(self) -> Point:
        """Until cards have been played, the middle of the picture."""
        played = [each.place for each in self.landings[-2 * USUAL_CARDS :] if each.arm and not each.twin]
        places = [(0.0, 0.0), *played[-USUAL_CARDS:]]
        return median(x for x, _ in places), median(y for _, y in places)

    def _is_pushed_aside(self, was: Point, now: Point) -> bool:
        return math.dist(was, now) > CARD_WIDTH and math.dist(now, self._middle) > TRICK_MM

    def _stop(self, stop: Halt) -> None:
        add_in_order(self._stops, stop)
        if self.lifts and stop.time - self.lifts[-1].time < SWEEP_S:
            self.changed(stop.time)

    def find(self, since: float) -> Iterator[Clue]:
        for landing in between(self.landings, since):
            if not landing.found and (clue := self._played(landing)):
                yield clue
        for shift in between(self._shifts, since):
            # Whoever picks up a trick may lead one of its cards so soon that it only seems to move.
            ways = self.ways(_PLAY, self.seats(shift.arm), costs.PLAYED_AGAIN)
            yield replace(landing_clue(shift, ways, 0.0), faint=True)
        yield from map(self._swept, between(self.lifts, since))

    def _played(self, landing: Landing) -> Clue | None:
        """A face that lies far out may be in someone's hand, so it must stay, or play must go on from it."""
        astray = min(max(self._outwards[landing.key] - TRICK_MM, 0.0) / (CARD_WIDTH / 3), costs.WRONG_ARM)
        by_its_arm, twin = self.brought_with(landing), landing.twin
        nothing = self.cost_of_phantom(landing, doubts=bool(by_its_arm) + bool(astray))
        if astray:
            just_swept = twin and twin.lift and -AT_ONCE_S < landing.time - twin.lift.time < SWEEP_S
            if (just_swept and not self._may_be_a_copy(landing)) or len(by_its_arm) + 1 >= FAN:
                return None
            followed = self.landings[-1].time > landing.time + AT_ONCE_S and not by_its_arm
            if not followed and self.waits(landing.time, ONE_MOVEMENT_S * 2):
                return None
            if twin and any(math.dist(landing.place, waste) < TRICK_MM for waste in self._wastes.values()):
                nothing = min(nothing, costs.SEEN_AGAIN)
        ways = self.ways(_PLAY, self.players_of(landing), astray)
        late = math.inf if astray else self.cost_of_lateness(landing)
        return replace(landing_clue(landing, ways, nothing), late=late)

    def players_of(self, landing: Landing) -> SeatCosts:
        """An arm that comes in as the sweeper's leaves may be taken for it."""
        swept = any(
            same_visit(lift.arm, landing.arm)
            for lift in between(self.lifts, landing.time - SWEEP_S, landing.time)
        )
        most = costs.FIDGET if swept else math.inf
        return {seat: min(cost, most) for seat, cost in super().players_of(landing).items()}

    def _may_be_a_copy(self, landing: Landing) -> bool:
        """Of a card that someone else has just swept up."""
        sweeper = landing.twin.lift.arm if landing.twin and landing.twin.lift else None
        another = bool(landing.arm and sweeper) and not same_visit(landing.arm, sweeper)
        return another and self.has_a_copy(landing)

    def _swept(self, lift: Lift) -> Clue:
        stops = between(self._stops, lift.time - ONE_MOVEMENT_S, lift.time + SWEEP_S)
        newest = max(card.time for card in lift.cards)
        centre, seats = lift.cards[0].place, dict(self.seats(lift.arm))
        for stop in stops:
            there = math.dist(stop.place, centre) < CARD_LENGTH and stop.time > newest + ONE_MOVEMENT_S
            if there and stop.time < lift.time + ONE_MOVEMENT_S and not same_visit(stop.arm, lift.arm):
                for seat, cost in self.seats(stop.arm).items():
                    seats[seat] = min(seats[seat], cost + costs.HANDED_OVER)
        thrown, kept = self._destination(lift, [stop for stop in stops if stop.time >= lift.time])
        ways = self.ways(Transfer("pile", "hand", cards=None), seats, kept)
        if verb := self.verbs.get((Transfer("pile", "waste", cards=None),)):
            ways.append(Way(thrown, verb))
        covered = any(card.lay_at(lift.time) for card in between(self.landings, newest + 0.01, lift.time))
        nothing = self.cost_of_no_lift(lift)
        if covered and len(lift.cards) == 1:
            nothing = min(nothing, costs.SEEN_AGAIN)
        # To take one card back is not to carry off a trick.
        back = kept + costs.FIDGET * (len(lift.cards) - 1)
        clue = self.lift_clue(lift, lift.time, ways, nothing)
        return replace(clue, seats=tuple((seat, cost + back) for seat, cost in clue.seats))

    def _destination(self, lift: Lift, stops: list[Halt]) -> tuple[float, float]:
        """The costs of its having gone to the waste, and into a hand."""
        wastes = [place for key, place in self._wastes.items() if key < lift.key]
        known = [stop for stop in stops if any(math.dist(stop.place, w) < CARD_LENGTH for w in wastes[-3:])]
        middle, put_down = self._middle, (s for s in stops if s.put_down and same_visit(s.arm, lift.arm))
        own = [stop for stop in put_down if math.dist(stop.place, middle) > TRICK_MM]
        if own:
            self._wastes[lift.key] = own[0].place
            return 0.0, costs.PHANTOM_WASTE if own[0] in known else costs.HINT
        if any(stop.put_down or same_visit(stop.arm, lift.arm) for stop in known):
            return 0.0, costs.HINT
        return costs.MISSED_WASTE if wastes else 0.0, 0.0
