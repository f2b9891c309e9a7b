"""Gather observations of face-up cards into clues. Each layout of a table adds what its backs say."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter
from typing import Protocol, TypeAlias, TypeVar

from companion.frames import Point
from companion.inference import costs
from companion.inference.clues import Clue, Face, Way
from companion.inference.seating import Seating
from companion.observations import Arm, Laid, Lying, Observation, Removed, Reread, Turned
from companion.rules.game import Transfer
from companion.rules.state import State

SeatCosts: TypeAlias = Mapping[int, float]

BEARING_S = 6.0  # an observation can change the clues of so long before it
ONE_MOVEMENT_S = 1.0
AT_ONCE_S = 0.25
ONE_FRAME_S = 0.03
ONE_PLACE_MM = 8.0
GATHERING_S = 2.0  # cards that leave within this are one lot


class Timed(Protocol):
    @property
    def time(self) -> float: ...


_Timed = TypeVar("_Timed", bound=Timed)
_TIME = attrgetter("time")


@dataclass(eq=False)
class Landing:
    """A card came to lie face up."""

    key: int
    time: float
    card: Lying
    arm: Arm | None
    slack: float = 0.0
    picture: bytes | None = field(default=None, repr=False)
    replay: tuple[bytes, ...] = field(default=(), repr=False)
    lift: "Lift | None" = None
    twin: "Landing | None" = None  # the latest before it that read the same
    found: bool = False  # it lay there when watching began
    alone: bool = False  # no other face lay on the table
    shifted: bool = False  # all that was seen is that its twin seemed to move
    again: list[int] = field(default_factory=list)  # the keys of clues that it was played once more

    @property
    def face(self) -> Face:
        return Face(self.card.reading, self.picture)

    @property
    def place(self) -> Point:
        return self.card.pose.centre

    def lay_at(self, time: float) -> bool:
        return self.time <= time and (self.lift is None or self.lift.time > time)


@dataclass(eq=False)
class Lift:
    """Faces were carried off."""

    key: int
    time: float
    arm: Arm | None
    cards: list[Landing] = field(default_factory=list)


def add_in_order(records: list[_Timed], record: _Timed) -> None:
    """A thing may be reported long after those that followed it."""
    insort(records, record, key=_TIME)


def between(records: list[_Timed], start: float, end: float = math.inf) -> list[_Timed]:
    """Of records in order of time."""
    return records[bisect_left(records, start, key=_TIME) : bisect_right(records, end, key=_TIME)]


def same_visit(one: Arm | None, other: Arm | None) -> bool:
    return one is not None and other is not None and one.id == other.id


class ClueFinder(ABC):
    """A clue is made again whenever something is seen that bears on it."""

    BACKS_MATTER = False  # whether face-down cards are part of the game, and not just waste

    def __init__(self, seating: Seating, state: Callable[[], State]) -> None:
        """`state` is the round as it has been written so far, which says how many cards there should be."""
        self.seated, self.seating, self.state = state().seated, seating, state
        self.verbs = {kind.transfers: verb for verb, kind in state().setup.game.moves.items()}
        self.landings: list[Landing] = []
        self.lifts: list[Lift] = []
        self.keys = count(1)
        self.now = -math.inf
        self._lying: dict[int, Landing] = {}  # by the tracker's id
        self._clues: dict[int, Clue] = {}
        self._seats: dict[Arm | None, SeatCosts] = {}
        self._began = -math.inf
        self._stale_from = self._due = self._due_from = math.inf

    def see(self, observation: Observation) -> None:
        match observation:
            case Laid(card=card) | Turned(card=card) if card.face_up:
                self.land(observation)
            case Removed(cards=cards):
                self.lift([card.id for card in cards], observation.time, observation.arm)
            case Turned(card=card):
                self.lift([card.id], observation.time, observation.arm)
            case Reread(card=card) if landing := self._lying.get(card.id):
                landing.card, landing.picture = card, observation.picture or landing.picture
                self.changed(landing.time)

    def lying(self, card: int) -> Landing | None:
        return self._lying.get(card)

    def pick_up(self, cards: Iterable[Lying], time: float) -> None:
        """Start again from the cards as they lie, not knowing how they came there."""
        cards = list(cards)
        self._lying = {card.id: self._lying[card.id] for card in cards if card.id in self._lying}
        for card in cards:
            if card.face_up and card.id not in self._lying:
                self.land(Laid(time, card, None)).found = True

    def begin_round(self, time: float) -> None:
        """Whatever came before this time is of another round."""
        self._began, self._seats = time, {}
        self.landings, self.lifts = between(self.landings, time), between(self.lifts, time)
        for landing in self.landings:
            landing.twin = landing.twin if landing.twin and landing.twin.time >= time else None
        self._clues, self._stale_from = {}, time

    def clues(self, now: float) -> list[Clue] | None:
        """All of the round's, in order of time. None if they are as they were."""
        self.now = now
        if now >= self._due:
            self._stale_from, self._due, self._due_from = (
                min(self._stale_from, self._due_from),
                *[math.inf] * 2,
            )
        since, self._stale_from = max(self._stale_from, self._began), math.inf
        if since == math.inf:
            return None
        old = self._clues
        self._clues = {key: clue for key, clue in old.items() if clue.time < since}
        for clue in self.find(since):
            if clue.time >= self._began:
                self._clues[clue.key] = old[clue.key] if old.get(clue.key) == clue else clue
        if len(old) == len(self._clues) and all(old.get(key) is clue for key, clue in self._clues.items()):
            return None
        return sorted(self._clues.values(), key=lambda clue: (clue.time, clue.key))

    @abstractmethod
    def find(self, since: float) -> Iterator[Clue]:
        """The clues of that time and later."""

    def changed(self, time: float) -> None:
        self._stale_from = min(self._stale_from, time - BEARING_S)

    def waits(self, time: float, seconds: float) -> bool:
        """Whether so long has yet to pass since then. If so, its clues are made again when it has."""
        if self.now >= time + seconds:
            return False
        self._due, self._due_from = min(self._due, time + seconds), min(self._due_from, time - BEARING_S)
        return True

    def land(self, seen: Laid | Turned) -> Landing:
        landing = Landing(next(self.keys), seen.time, seen.card, seen.arm, picture=seen.picture)
        landing.alone = all(seen.time - other.time < BEARING_S for other in self._lying.values())
        if isinstance(seen, Laid):
            landing.slack, landing.replay = seen.slack, seen.replay
        if card := landing.face.card:
            landing.twin = next((other for other in reversed(self.landings) if other.face.card == card), None)
        add_in_order(self.landings, landing)
        self._lying[seen.card.id] = landing
        self.changed(seen.time)
        return landing

    def lift(self, ids: Iterable[int], time: float, arm: Arm | None) -> None:
        """A heap may be reported in several parts."""
        if not (cards := [self._lying.pop(each) for each in ids if each in self._lying]):
            return
        lift = self.lifts[-1] if self.lifts else None
        newest = max(card.time for card in cards)
        if not (lift and abs(time - lift.time) < GATHERING_S and self.is_one_lot(lift, arm, newest)):
            self.lifts.append(lift := Lift(next(self.keys), time, arm))
        lift.time, lift.arm = max(lift.time, newest + 0.01), lift.arm or arm
        lift.cards += cards
        self.lifts.sort(key=_TIME)
        for card in cards:
            card.lift = lift
        self.changed(min(lift.time, max(newest, lift.time - BEARING_S)))

    def is_one_lot(self, lift: Lift, arm: Arm | None, newest: float) -> bool:
        return newest < lift.time and (same_visit(arm, lift.arm) or not arm or not lift.arm)

    def sit(self, seating: Seating) -> None:
        self.seating, self._seats = seating, {}

    def learn(self, clue: Clue, seat: int) -> None:
        """Play has shown whose card this was. People sit unevenly, and reach in from one side."""
        for landing in between(self.landings, clue.time - AT_ONCE_S, clue.time + AT_ONCE_S):
            if landing.key == clue.key and landing.arm and landing.arm.sure:
                self.seating = self.seating.leaning(seat, landing.arm)

    def seats(self, arm: Arm | None) -> SeatCosts:
        """For each seat, how much less likely than the likeliest it is to be this arm's."""
        if arm not in self._seats:
            chances = self.seating.chances(arm, self.seated)
            floor = math.exp(-costs.WRONG_ARM) * (top := max(chances.values()))
            self._seats[arm] = {seat: round(math.log(top / max(p, floor)), 2) for seat, p in chances.items()}
        return self._seats[arm]

    def brought_with(self, landing: Landing) -> list[Landing]:
        """The other faces that seem to have come with the same arm."""
        near = between(self.landings, landing.time - 2 * ONE_MOVEMENT_S, landing.time + 2 * ONE_MOVEMENT_S)
        return [other for other in near if same_visit(other.arm, landing.arm) and other is not landing]

    def players_of(self, landing: Landing) -> SeatCosts:
        """Where a move is one card: of two that seem to come together, either may be someone else's."""
        most = costs.FIDGET if self.brought_with(landing) else math.inf
        return {seat: min(cost, most) for seat, cost in self.seats(landing.arm).items()}

    def ways(self, transfer: Transfer, seats: SeatCosts, cost: float = 0.0) -> list[Way]:
        verb = self.verbs.get((transfer,))
        return [Way(cost + each, verb, seat) for seat, each in seats.items()] if verb else []

    def has_a_copy(self, landing: Landing) -> bool:
        """Whether the pack holds more than one of its card."""
        return self.state().pack.count(landing.face.card) > 1

    def cost_of_phantom(self, landing: Landing, doubts: int = 0) -> float:
        """That a face was made up, or had been there before. A layout may have `doubts` of its own."""
        seen, lift, twin = landing.card.reading, landing.lift, landing.twin
        if twin and (twin.lay_at(landing.time) or self.was_put_back(twin, landing)):
            anothers = twin.lay_at(landing.time) and landing.arm and not same_visit(twin.arm, landing.arm)
            if anothers and self.has_a_copy(landing) and not self.brought_with(landing):
                return costs.DOUBTFUL_FACE
            return costs.SEEN_AGAIN if landing.arm else costs.HINT
        together = between(self.landings, landing.time - AT_ONCE_S, landing.time + AT_ONCE_S)
        if any(
            other is not landing
            and (same_visit(other.arm, landing.arm) or abs(other.time - landing.time) < ONE_FRAME_S)
            and math.dist(other.place, landing.place) < ONE_PLACE_MM
            and _may_be_one_card(other.face, landing.face)
            for other in together
        ):
            return costs.SEEN_AGAIN  # one card that was read in two ways
        fleeting = lift is not None and (lift.time - landing.time < ONE_MOVEMENT_S or not lift.arm)
        carried = bool(twin and twin.lift and same_visit(twin.lift.arm, landing.arm))  # so maybe still held
        let_go = lift is not None and not same_visit(lift.arm, landing.arm)
        doubts += (not (seen and seen.sure)) + (not landing.arm) + fleeting + (carried and not let_go)
        return costs.DOUBTFUL_FACE / doubts if doubts else costs.PHANTOM_FACE

    def cost_of_lateness(self, landing: Landing) -> float:
        """That it is a missed card, come to light. The arm that brought one is long gone."""
        return min(max(self.seats(landing.arm).values()), costs.COMES_TO_LIGHT)

    def was_put_back(self, lifted: Landing, landing: Landing) -> bool:
        """It was only squared up or hidden."""
        lift = lifted.lift
        if lift is None:
            return False
        if not (lift.arm and landing.arm):
            return landing.time - lift.time < BEARING_S
        return landing.time - lift.time < (ONE_MOVEMENT_S if same_visit(lift.arm, landing.arm) else AT_ONCE_S)

    def cost_of_no_lift(self, lift: Lift) -> float:
        later = between(self.landings, lift.time - AT_ONCE_S, lift.time + BEARING_S)
        back = sum(
            any(each.twin is card and self.was_put_back(card, each) for each in later) for card in lift.cards
        )
        if 2 * back > len(lift.cards):
            return costs.HINT
        return costs.PHANTOM_LIFT if lift.arm else costs.FIDGET

    def lift_clue(self, lift: Lift, time: float, ways: Iterable[Way], nothing: float) -> Clue:
        keys = frozenset(key for card in lift.cards for key in (card.key, *card.again))
        return Clue(
            lift.key,
            time,
            cheapest_first(ways),
            nothing,
            slack=AT_ONCE_S,
            lifts=frozenset() if any(card.found for card in lift.cards) else keys,
            reverses=keys,
            seats=tuple(self.seats(lift.arm).items()),
        )


def _may_be_one_card(one: Face, other: Face) -> bool:
    both_sure = one.reading.sure and other.reading.sure
    return not (one.card and other.card and both_sure) or one.card.resembles(other.card)


def cheapest_first(ways: Iterable[Way]) -> tuple[Way, ...]:
    return tuple(sorted(ways, key=lambda way: way.cost))


def landing_clue(landing: Landing, ways: Iterable[Way], nothing: float) -> Clue:
    return Clue(
        landing.key,
        landing.time,
        cheapest_first(ways),
        nothing,
        (landing.face,),
        landing.slack,
        alone=landing.alone,
        replay=landing.replay,
    )
