"""Spoil ideal gestures as the real table tracker does. Errors are replayed from what was measured of it.

They are replayed in runs, so that they come in bursts, as shadows and crossing arms do. What was made up
comes with the true gesture that it was nearest to.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, takewhile
from random import Random
from statistics import median
from typing import Literal, NamedTuple, TypeAlias

from companion.cards import DECK
from companion.frames import Recognition
from companion.observations import (
    CARD_LENGTH,
    CARD_WIDTH,
    Arm,
    Laid,
    Lying,
    Moved,
    Observation,
    Paused,
    Pose,
    Recovered,
    Removed,
    Turned,
    Withdrew,
)

ArmSeen: TypeAlias = Literal["right", "unsure", "unsure and wrong", "wrong", "none"]
CardSeen: TypeAlias = Literal["right", "unsure", "unsure and wrong", "wrong", "unread", "repeat", "put back"]
Timed: TypeAlias = tuple[float, Observation]  # with the time at which it is reported

SAME_PLACE_LENGTHS = 0.4
MIDDLE_LENGTHS = 1.7  # within which cards are nobody's
BRIEF_SECONDS = 3.0
AT_ONCE_SECONDS = 0.05
SOON_REFILLED = ("back exchanged", "back lifted briefly")
ON_ITS_LIKE = ("back on a back", "face on its twin")
SAME_BODY_TURNS = 0.15  # an arm whose bearing is out by less was the right one, and only pointed amiss
RUN = 8  # the usual number of measured perceptions that are replayed one after another
SURE_MISREADS = 0.001  # of faces, besides any that were measured: too few are seen to show so rare an error
_FIRST_PHANTOM_ID = 10**6


class Perception(NamedTuple):
    """How one true gesture was reported."""

    missed: bool = False
    arm: ArmSeen = "right"
    card: CardSeen = "right"
    took: bool | None = None
    error: float = 0.0  # seconds, in its time
    lag: float = 0.0  # seconds until it was reported
    slack: float = 0.0
    astray: complex = 0j  # mm, with the real part towards the arm's owner
    shifted: bool = False  # a card that came, or came back, was seen only as one that had moved
    same_rank: bool = False  # only the suit was misread
    bearing: tuple[float, float, float] | None = (
        None  # of its arm: the error in turns, the spread, the chance
    )
    seconds: float | None = None  # of a pause
    phantoms: tuple["Phantom", ...] = ()


class Phantom(NamedTuple):
    """A gesture that nobody made. Its `perception` is reckoned from the true one that it came with."""

    kind: Literal["pause", "shift", "lift", "landing"]
    face_up: bool
    perception: Perception
    seconds: float = math.inf  # that a card seemed to lie there


@dataclass
class Noise:
    perceptions: dict[str, list[Perception]] = field(default_factory=lambda: defaultdict(list))  # by kind
    sure_misreads: float = SURE_MISREADS


def place_of(gesture: Observation) -> complex | None:
    match gesture:
        case Paused(place=place):
            return complex(*place)
        case Laid(card=card) | Turned(card=card) | Moved(card=card) | Removed(cards=(card, *_)):
            return complex(*card.pose.centre)
    return None


def is_face(gesture: Observation) -> bool:
    return isinstance(gesture, Laid | Turned) and gesture.card.face_up


def towards_owner(gesture: Observation) -> complex:
    """A unit vector."""
    arm = getattr(gesture, "arm", None)
    return cmath.rect(1, cmath.phase(complex(*arm.body))) if arm else 1


def kinds_of(gestures: Sequence[Observation]) -> list[str]:
    """What is missed most is a back that is lifted and soon replaced, so that is a kind of its own."""
    kinds, laying = [_plain_kind(gesture) for gesture in gestures], _laying(gestures)
    faces = {each.card.id: each.card.reading for each in gestures if isinstance(each, Laid)}
    for index, gesture in enumerate(gestures):
        if isinstance(gesture, Laid) and gesture.card.reading in map(faces.get, gesture.card.on[:1]):
            kinds[index] = ON_ITS_LIKE[gesture.card.face_up]
        elif isinstance(gesture, Removed) and kinds[index] == "back lifted":
            if (later := refill_of(gestures, index)) is not None:
                at_once = gestures[later].time - gesture.time < AT_ONCE_SECONDS
                if at_once or not (gesture.arm and gesture.arm.id in laying):
                    kinds[index], kinds[later] = SOON_REFILLED[not at_once], "refill"
        elif isinstance(gesture, Paused) and gesture.took:
            soon = (each for each in gestures[index + 1 : index + 12] if isinstance(each, Removed))
            if not any(card.id == gesture.on for each in soon for card in each.cards):
                kinds[index] = "draw"
    return [kind + errand for kind, errand in zip(kinds, _errands(gestures), strict=True)]


def _laying(gestures: Sequence[Observation]) -> set[int]:
    return {g.arm.id for g in gestures if isinstance(g, Laid) and g.card.face_up and g.arm}


def _errands(gestures: Sequence[Observation]) -> Iterator[str]:
    """An arm that lays a face or carries off a trick is followed far better than one that reaches across."""
    laying, sweeping = _laying(gestures), set[int]()
    faces = [each.card.pose.centre for each in gestures if isinstance(each, Laid) and each.card.face_up]
    middle = complex(*map(median, zip(*faces, strict=True)))
    for gesture in gestures:
        arm = getattr(gesture, "arm", None)
        if isinstance(gesture, Removed) and arm and sum(card.face_up for card in gesture.cards) > 1:
            sweeping.add(arm.id)
        stops = isinstance(gesture, Paused) and not gesture.took
        puts_down = isinstance(gesture, Laid) and not gesture.card.face_up
        if arm and arm.id in sweeping and (stops or puts_down):
            yield " after a sweep"
        elif arm and arm.id in laying and (stops or isinstance(gesture, Removed)):
            yield " with a face"
        else:
            yield " from afar" if arm and not is_face(gesture) and _is_anothers(gesture, arm, middle) else ""


def _is_anothers(gesture: Observation, arm: Arm, middle: complex) -> bool:
    """Whether it is made out of the middle, and not before the arm's owner."""
    place = (place_of(gesture) or middle) - middle
    turns = abs(cmath.phase(place / (complex(*arm.body) - middle))) / math.tau
    return abs(place) > MIDDLE_LENGTHS * CARD_LENGTH and turns > SAME_BODY_TURNS * 2 / 3


def _plain_kind(gesture: Observation) -> str:
    match gesture:
        case Turned(card=card) if card.face_up:
            return "face turned"
        case Laid(card=card) | Turned(card=card):
            return "face" if card.face_up else "back"
        case Removed(cards=cards):
            return "face lifted" if any(card.face_up for card in cards) else "back lifted"
        case Paused(on=on, took=took):
            return "pick-up" if took else "pause" if on is None else "pause on a card"
    return type(gesture).__name__.lower()


def refill_of(gestures: Sequence[Observation], index: int) -> int | None:
    lift = gestures[index]
    assert isinstance(lift, Removed)
    for later in range(index + 1, len(gestures)):
        laid, pose = gestures[later], lift.cards[0].pose
        if laid.time - lift.time > BRIEF_SECONDS or len(lift.cards) > 1:
            break
        near = (
            isinstance(laid, Laid)
            and math.dist(laid.card.pose.centre, pose.centre) < SAME_PLACE_LENGTHS * CARD_LENGTH
        )
        if near and isinstance(laid, Laid) and not laid.card.face_up:
            return later
    return None


def add_noise(gestures: Sequence[Observation], noise: Noise, seed: int) -> list[Timed]:
    return sorted(_Spoiler(noise, seed).spoil(gestures), key=lambda timed: timed[0])


class _Spoiler:
    def __init__(self, noise: Noise, seed: int) -> None:
        self._noise, self._chance = noise, Random(f"noise {seed}")
        self._known: dict[int, Lying] = {}  # by true id, as each was reported
        self._unnoticed: list[tuple[Lying, Perception]] = []  # backs that were not seen to be lifted
        self._mislaid: dict[int, Lying] = {}  # by true id, cards that seemed to be lifted and were not
        self._arms: list[Arm] = []
        self._reported: dict[int, float] = {}  # the latest time, by card and by arm
        self._cursors: dict[str, int] = {}  # by kind, into its measured perceptions
        self._phantom_ids = count(_FIRST_PHANTOM_ID)

    def spoil(self, gestures: Sequence[Observation]) -> Iterator[Timed]:
        for index, (gesture, kind) in enumerate(zip(gestures, kinds_of(gestures), strict=True)):
            if arm := getattr(gesture, "arm", None):
                self._arms = [*self._arms[-30:], arm]
            perception = self._replay(kind)
            if is_face(gesture) and self._chance.random() < self._noise.sure_misreads:
                perception = perception._replace(card="wrong")
            late = perception.error > BRIEF_SECONDS / 2  # it came to light afterwards, and holds up nothing
            if late and _has_gone(gestures, index, gesture.time + perception.error):
                perception = perception._replace(missed=True)
            if spoilt := self._spoil(gesture, kind, perception):
                time = gesture.time + perception.lag
                yield time if late else self._when(spoilt, time), spoilt
            for phantom in perception.phantoms if arm else ():
                for lag, made_up in self._phantom(phantom, gesture, gestures):
                    yield self._when(made_up, made_up.time + lag), made_up

    def _replay(self, kind: str) -> Perception:
        samples = self._noise.perceptions.get(kind) or [Perception()]
        goes_on = kind in self._cursors and self._chance.random() > 1 / RUN
        self._cursors[kind] = self._cursors[kind] + 1 if goes_on else self._chance.randrange(len(samples))
        return samples[self._cursors[kind] % len(samples)]

    def _when(self, gesture: Observation, time: float) -> float:
        """The tracker keeps each card's and each pile's gestures in order, and an arm's withdrawal last."""
        arm = getattr(gesture, "arm", None)
        cards = [*getattr(gesture, "cards", ()), *([gesture.card] if hasattr(gesture, "card") else [])]
        keys = [key for card in cards for key in (card.id, *card.on)]
        if arm and isinstance(gesture, Withdrew):
            keys.append(-arm.id)
        time = max([time, *(self._reported.get(key, 0.0) for key in keys)])
        self._reported |= dict.fromkeys([*(card.id for card in cards), *([-arm.id] if arm else [])], time)
        return time

    def _spoil(self, gesture: Observation, kind: str, perception: Perception) -> Observation | None:
        if isinstance(gesture, Removed):
            self._mislaid = {at: card for at, card in self._mislaid.items() if card not in gesture.cards}
            if perception.missed or perception.shifted:
                lifted = (self._known[card.id] for card in gesture.cards if card.id in self._known)
                self._unnoticed = [*self._unnoticed[-8:], *((c, perception) for c in lifted if not c.face_up)]
                return None
        if isinstance(gesture, Laid) and (hidden := self._mistaken_for(gesture.card, kind, perception)):
            other, perception = hidden
            self._known = {at: card for at, card in self._known.items() if card.id != other.id}
            self._known[gesture.card.id] = other
            gesture = Moved(gesture.time, gesture.card, gesture.arm, other.pose)
        if perception.missed:
            return None
        time = gesture.time + perception.error
        match gesture:
            case Laid(card=card) | Turned(card=card):
                old = self._known.get(card.id)
                seen = replace(self._misread(card, perception), id=old.id if old else card.id)
                self._known[card.id], arm = seen, self._arm(gesture.arm, perception)
                return Turned(time, seen, arm) if old else Laid(time, seen, arm, perception.slack)
            case Moved(card=card) if card.id in self._known:
                self._known[card.id] = replace(self._known[card.id], pose=card.pose)
                return Moved(time, self._known[card.id], self._arm(gesture.arm, perception), gesture.was)
            case Removed(cards=cards) if any(card.id in self._known for card in cards):
                known = tuple(self._known.pop(card.id) for card in cards if card.id in self._known)
                return Removed(time, known, self._arm(gesture.arm, perception))
            case Paused():
                return self._pause(gesture, perception)
            case Recovered(cards=cards):
                self._known, self._mislaid = {card.id: card for card in cards}, {}
        return None if isinstance(gesture, Moved | Removed) else gesture

    def _mistaken_for(
        self, card: Lying, kind: str, perception: Perception
    ) -> tuple[Lying, Perception] | None:
        """The card that this one will be taken for: a back that was lifted unseen, or its like beneath."""
        place = complex(*card.pose.centre)
        if kind.startswith("refill"):
            found = next((each for each in self._unnoticed[::-1] if _is_near(each[0], place)), None)
            self._unnoticed = [each for each in self._unnoticed if each is not found]
            return found
        under = self._nearest(self._known, place, face_up=card.face_up) if perception.shifted else None
        return None if under is None else (self._known[under], perception)

    def _pause(self, near: Observation, perception: Perception) -> Paused | None:
        place, arm = _astray(near, perception), getattr(near, "arm", None)
        cards = reversed(self._known.values())
        on = next(
            (card.id for card in cards if abs(complex(*card.pose.centre) - place) < CARD_WIDTH * 0.6), None
        )
        seconds = getattr(near, "seconds", 0.0) if perception.seconds is None else perception.seconds
        took = getattr(near, "took", None) if perception.seconds is None else perception.took
        arm, time = self._arm(arm, perception) or arm, near.time + perception.error
        return arm and Paused(time, arm, (place.real, place.imag), seconds, on, took)

    def _nearest(self, cards: dict[int, Lying], place: complex, *, face_up: bool) -> int | None:
        near = (
            at for at, card in reversed(cards.items()) if card.face_up == face_up and _is_near(card, place)
        )
        return next(near, None)

    def _arm(self, arm: Arm | None, perception: Perception) -> Arm | None:
        if arm is None or (seen := perception.arm) == "none":
            return None
        true = arm
        if "wrong" in seen and not (perception.bearing and 0 < abs(perception.bearing[0]) < SAME_BODY_TURNS):
            others = [other for other in self._arms if other.side != arm.side]
            arm = others[-1] if others else arm
        error, spread, chance = perception.bearing or (0.0, arm.spread, 0.6 if "unsure" in seen else 1.0)
        body = complex(*arm.body) * cmath.rect(1, math.tau * error * (arm is true))
        rival = replace(true, chance=(1 - chance) / 2) if arm is not true else None
        return replace(arm, body=(body.real, body.imag), spread=spread, chance=chance, rival=rival)

    def _misread(self, card: Lying, perception: Perception) -> Lying:
        if card.reading is None or (seen := perception.card) == "right":
            return card
        if seen == "unread":
            return replace(card, reading=None)
        true = card.reading.card
        if seen == "unsure":
            return replace(card, reading=Recognition(true, 0.5, sure=False))
        alike = [other for other in DECK if other != true and other.resembles(true)] or [*DECK]
        alike = [other for other in alike if other.rank is true.rank or not perception.same_rank] or alike
        return replace(
            card,
            reading=Recognition(
                self._chance.choice(alike), 0.99 if seen == "wrong" else 0.5, seen == "wrong"
            ),
        )

    def _phantom(self, phantom: Phantom, near: Observation, true: Sequence[Observation]) -> Iterator[Timed]:
        """Each with its lag. One that needs a card is left out where none lies."""
        perception, face_up = phantom.perception, phantom.face_up
        time, place, lag = near.time + perception.error, _astray(near, perception), perception.lag
        arm, at = (
            self._arm(getattr(near, "arm", None), perception),
            self._nearest(self._known, place, face_up=face_up),
        )
        if phantom.kind == "pause":
            yield from ((lag, pause) for pause in [self._pause(near, perception)] if pause)
        elif phantom.kind == "shift" and at is not None:
            yield lag, Moved(time, self._known[at], arm, self._known[at].pose)
        elif phantom.kind == "lift" and at is not None:
            self._mislaid[at] = self._known.pop(at)
            yield lag, Removed(time, (self._mislaid[at],), arm)
        elif phantom.kind == "landing" and perception.card == "put back":
            if (at := self._nearest(self._mislaid, place, face_up=face_up)) is not None:
                self._known[at] = self._mislaid.pop(at)
                yield lag, Laid(time, self._known[at], arm, perception.slack)
        elif phantom.kind == "landing" and (at is not None or perception.card != "repeat"):
            card = Lying(next(self._phantom_ids), Pose((place.real, place.imag), 0.0), face_up)
            if at is not None and perception.card == "repeat":
                card = replace(card, reading=self._known[at].reading)
            elif face_up:
                reading = Recognition(self._chance.choice(DECK), 1.0, sure=True)
                card = self._misread(replace(card, reading=reading), perception)
            yield lag, Laid(time, card, arm, perception.slack)
            if (end := time + phantom.seconds) < math.inf:  # its going is put down to whoever is then about
                then = min(true, key=lambda gesture: abs(gesture.time - end))
                yield lag, Removed(end, (card,), getattr(then, "arm", None))


def _has_gone(gestures: Sequence[Observation], index: int, time: float) -> bool:
    """Whether the card that this gesture laid has been carried off by then."""
    laid, since = gestures[index], takewhile(lambda gesture: gesture.time < time, gestures[index:])
    gone = (card.id for gesture in since if isinstance(gesture, Removed) for card in gesture.cards)
    return isinstance(laid, Laid) and laid.card.id in gone


def _astray(near: Observation, perception: Perception) -> complex:
    return (place_of(near) or 0j) + perception.astray * towards_owner(near)


def _is_near(card: Lying, place: complex) -> bool:
    return abs(complex(*card.pose.centre) - place) < SAME_PLACE_LENGTHS * CARD_LENGTH
