"""Measure how the table tracker errs, on rendered rounds."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeAlias, get_args

import numpy as np

from companion.cards import Card
from companion.frames import Point
from companion.inference.seating import Seating
from companion.observations import (
    CARD_LENGTH,
    Arm,
    Laid,
    Lying,
    Moved,
    Observation,
    Paused,
    Removed,
    Reread,
    Turned,
    bearing,
)
from companion.rules.game import Layout
from companion.sim.noise import (
    ON_ITS_LIKE,
    SOON_REFILLED,
    ArmSeen,
    CardSeen,
    Noise,
    Perception,
    Phantom,
    Timed,
    is_face,
    kinds_of,
    place_of,
    refill_of,
    towards_owner,
)
from companion.sim.scene import Scene

SAME_TIME_SECONDS = 1.5
LATE_SECONDS = 30.0  # after which a card may yet come to light
SAME_PLACE_LENGTHS = 0.6
_SeatFinder: TypeAlias = Callable[[Arm], tuple[int, ...]]


def by_layout() -> dict[Layout, Noise]:
    """A face on a heap of pairs is not found as one in a trick is, so each layout has its own."""
    return {layout: Noise() for layout in get_args(Layout)}


def measure_rendered(noise: Noise, scene: Scene, reported: Sequence[Timed]) -> None:
    """The film may stop short of the scene's end."""
    end = reported[-1][0] - SAME_TIME_SECONDS
    ideal = [gesture for gesture in scene.gestures() if gesture.time < end]
    seats, left = _seat_finder(scene), _registered(_as_finally_read(reported), ideal)
    kinds, faces = kinds_of(ideal), [gesture for gesture in ideal if is_face(gesture)]

    def match(true: Observation, patience: float = SAME_TIME_SECONDS) -> Perception | None:
        alike = [timed for timed in left if _is_alike(true, timed[1], patience)]
        alike = [timed for timed in alike if not _is_anothers(timed[1], true, faces)]
        found = min(alike, key=lambda timed: _misfit(true, timed[1]), default=None)
        if found:
            left.remove(found)
            left[:] = [timed for timed in left if not _is_part_of(timed[1], true)]
        return found and _perception(true, found, seats)

    def as_a_shift(laid: Observation) -> Perception | None:
        assert isinstance(laid, Laid)
        return match(Moved(laid.time, laid.card, laid.arm, laid.card.pose))

    perceptions: dict[int, Perception] = {}
    unseen: set[int] = set()  # the refills of lifts that were missed
    never_found: set[int] = set()  # cards, whose going is then no second miss
    for index, (true, kind) in enumerate(zip(ideal, kinds, strict=True)):
        if place_of(true) is None or index in unseen:
            continue
        found = match(true, LATE_SECONDS if kind.startswith("refill") or is_face(true) else SAME_TIME_SECONDS)
        if (
            found is None
            and kind.startswith(SOON_REFILLED)
            and (later := refill_of(ideal, index)) is not None
        ):
            unseen.add(later)
            shift = as_a_shift(ideal[later]) or match(ideal[later])
            found = shift and shift._replace(shifted=True)
        elif found is None and kind.startswith(ON_ITS_LIKE) and (shift := as_a_shift(true)):
            found = shift._replace(shifted=True)
        if found is None and isinstance(true, Laid):
            never_found.add(true.card.id)
        if found or isinstance(true, Laid | Turned | Paused) or {c.id for c in _lying(true)} - never_found:
            perceptions[index] = found or Perception(missed=True)
    anchors = [index for index in perceptions if getattr(ideal[index], "arm", None)]
    # What is seen just before the end may be a true gesture of just after it.
    for timed, phantom in _phantoms([t for t in left if t[1].time < end - SAME_TIME_SECONDS], reported):
        index = min(anchors, key=lambda index: _remoteness(ideal[index], timed[1]))
        made_up = _perception(ideal[index], timed, seats)._replace(
            card=phantom.perception.card, lag=timed[0] - timed[1].time
        )
        phantoms = (*perceptions[index].phantoms, phantom._replace(perception=made_up))
        perceptions[index] = perceptions[index]._replace(phantoms=phantoms)
    for index, perception in perceptions.items():
        noise.perceptions[kinds[index]].append(perception)


def describe(noise: Noise) -> Iterator[str]:
    """With each rate, the cost that it comes to, for comparing with `inference/costs.py`."""
    for kind, perceptions in sorted(noise.perceptions.items()):
        seen = [each for each in perceptions if not each.missed]
        counts = Counter({"missed": len(perceptions) - len(seen)})
        counts.update("seen only as a shift" for each in seen if each.shifted)
        counts.update(f"arm {each.arm}" for each in seen if each.arm != "right")
        counts.update(f"card {each.card}" for each in seen if each.card != "right")
        counts.update(_name(phantom) for each in perceptions for phantom in each.phantoms)
        shares = {name: count / len(perceptions) for name, count in counts.items() if count}
        rates = (f"{name} {share:.1%} ({max(-math.log(share), 0.0):.1f})" for name, share in shares.items())
        yield f"{kind} ({len(perceptions)}): {', '.join(rates) or 'all right'}"


def _name(phantom: Phantom) -> str:
    side = "" if phantom.kind == "pause" else "face " if phantom.face_up else "back "
    again = "" if phantom.perception.card == "right" else f" ({phantom.perception.card})"
    return f"phantom {side}{phantom.kind}{again}"


def _seat_finder(scene: Scene) -> _SeatFinder:
    players, aim = len(scene.header.players), scene.setting.lens.aim
    seating = replace(Seating.even(players, clockwise=scene.header.clockwise), middle=(-aim.real, -aim.imag))
    return lambda arm: seating.of_arm(arm, range(players))


def _as_finally_read(reported: Sequence[Timed]) -> list[Timed]:
    """A face as it was last read, and a back where it was last said to lie before it moved."""
    better: dict[int, Lying] = {}
    timed = list(reported)
    for index, (time, gesture) in reversed(list(enumerate(timed))):
        if isinstance(gesture, Reread):
            better.setdefault(gesture.card.id, gesture.card)
        elif isinstance(gesture, Laid | Turned) and (card := better.pop(gesture.card.id, None)):
            mended = replace(gesture.card, reading=card.reading) if card.face_up else card
            timed[index] = time, replace(gesture, card=mended)
    return timed


def _registered(reported: Sequence[Timed], ideal: Sequence[Observation]) -> list[Timed]:
    """In the true plane. The tracker's can be centimetres out at the edge, which is no missed card."""
    faces = [gesture for _, gesture in reported if is_face(gesture)]
    places = [
        (_lying(seen)[0].pose.centre, _lying(true)[0].pose.centre)
        for true, seen in product(filter(is_face, ideal), faces)
        if abs(seen.time - true.time) < SAME_TIME_SECONDS and _card(_lying(seen)[0]) == _card(_lying(true)[0])
    ]
    seen_at, true_at = np.reshape(places, (-1, 2, 2)).swapaxes(0, 1)
    terms = np.column_stack([seen_at / CARD_LENGTH, np.ones(len(places))])
    # Damped, as faces that all lie in the middle say little of the edge.
    stretch = np.linalg.solve(terms.T @ terms + np.eye(3), terms.T @ (true_at - seen_at))

    def point(place: Point) -> Point:
        x, y = np.add(place, (place[0] / CARD_LENGTH, place[1] / CARD_LENGTH, 1.0) @ stretch)
        return float(x), float(y)

    def lying(card: Lying) -> Lying:
        return replace(card, pose=replace(card.pose, centre=point(card.pose.centre)))

    def registered(gesture: Observation) -> Observation:
        match gesture:
            case Laid() | Turned() | Moved():
                return replace(gesture, card=lying(gesture.card))
            case Removed():
                return replace(gesture, cards=tuple(map(lying, gesture.cards)))
            case Paused():
                return replace(gesture, place=point(gesture.place))
        return gesture

    return [(time, registered(gesture)) for time, gesture in reported]


def _lying(gesture: Observation) -> tuple[Lying, ...]:
    if isinstance(gesture, Laid | Turned | Moved):
        return (gesture.card,)
    return gesture.cards if isinstance(gesture, Removed) else ()


def _card(lying: Lying) -> Card | None:
    return lying.reading.card if lying.reading else None


def _gap(true: Observation, seen: Observation) -> float:
    """In card lengths."""
    here, there = place_of(true), place_of(seen)
    if isinstance(true, Removed) and isinstance(seen, Removed):
        pairs = [(a, b) for a in true.cards for b in seen.cards if a.face_up == b.face_up]
        return (
            min((math.dist(a.pose.centre, b.pose.centre) for a, b in pairs), default=math.inf) / CARD_LENGTH
        )
    return math.inf if here is None or there is None else abs(here - there) / CARD_LENGTH


def _is_alike(true: Observation, seen: Observation, patience: float) -> bool:
    if not -SAME_TIME_SECONDS <= seen.time - true.time <= patience:
        return False
    if isinstance(true, Laid | Turned):
        if not isinstance(seen, Laid | Turned) or seen.card.face_up != true.card.face_up:
            return False
        if true.card.reading and _card(seen.card) == _card(true.card):
            return True
        if true.card.reading and seen.time - true.time > SAME_TIME_SECONDS:
            return False
    elif type(true) is not type(seen):
        return False
    return _gap(true, seen) < SAME_PLACE_LENGTHS


def _is_part_of(seen: Observation, true: Observation) -> bool:
    """A heap of faces may be reported gone in several parts."""
    if not (
        isinstance(seen, Removed)
        and isinstance(true, Removed)
        and _is_alike(true, seen, 2 * SAME_TIME_SECONDS)
    ):
        return False
    return all(card.face_up and _card(card) in map(_card, true.cards) for card in seen.cards)


def _is_anothers(seen: Observation, true: Observation, faces: Sequence[Observation]) -> bool:
    """A missed card is neither its mate misread, nor its own next landing come to light."""
    name = _card(_lying(seen)[0]) if is_face(seen) else None
    own = name in map(_card, _lying(true))
    within = min(abs(true.time - seen.time) if own else math.inf, SAME_TIME_SECONDS)
    near = (face for face in faces if abs(face.time - seen.time) < within)
    return name is not None and any(_card(_lying(face)[0]) == name for face in near)


def _misfit(true: Observation, seen: Observation) -> float:
    other_card = is_face(true) and _card(_lying(true)[0]) != _card(_lying(seen)[0])
    untaken = isinstance(true, Paused) and isinstance(seen, Paused) and bool(true.took) and not seen.took
    return abs(true.time - seen.time) + _gap(true, seen) + 2 * other_card + untaken


def _remoteness(true: Observation, made_up: Observation) -> float:
    return (
        abs(true.time - made_up.time) + abs((place_of(true) or 0j) - (place_of(made_up) or 0j)) / CARD_LENGTH
    )


def _perception(true: Observation, found: Timed, seats: _SeatFinder) -> Perception:
    time, seen = found
    arm, true_arm = getattr(seen, "arm", None), getattr(true, "arm", None)
    right = not (arm and true_arm) or not {*seats(arm)}.isdisjoint(seats(true_arm))
    perception = Perception(
        arm=_arm_seen(arm, right) if true_arm else "right",  # a card that lay there already has no arm
        error=seen.time - true.time,
        lag=max(time - true.time, 0.0),
        slack=getattr(seen, "slack", 0.0),
        astray=((place_of(seen) or 0j) - (place_of(true) or 0j)) / towards_owner(true),
    )
    if arm and true_arm:
        error = (bearing(arm.body) - bearing(true_arm.body) + 0.5) % 1 - 0.5
        perception = perception._replace(bearing=(error, arm.spread, arm.chance))
    if isinstance(seen, Paused):
        return perception._replace(took=seen.took, seconds=seen.seconds)
    if is_face(true) and is_face(seen):
        read, card = (_card(_lying(each)[0]) for each in (seen, true))
        same_rank = bool(read and card and read != card and read.rank is card.rank)
        return perception._replace(card=_card_seen(_lying(seen)[0], card), same_rank=same_rank)
    return perception


def _arm_seen(arm: Arm | None, right: bool) -> ArmSeen:
    if arm is None:
        return "none"
    if arm.sure:
        return "right" if right else "wrong"
    return "unsure" if right else "unsure and wrong"


def _card_seen(lying: Lying, true: Card | None) -> CardSeen:
    if lying.reading is None:
        return "unread"
    if lying.reading.sure:
        return "right" if lying.reading.card == true else "wrong"
    return "unsure" if lying.reading.card == true else "unsure and wrong"


def _phantoms(left: Sequence[Timed], reported: Sequence[Timed]) -> Iterator[tuple[Timed, Phantom]]:
    """Of each one's perception, only `card` is filled in."""
    made_up: set[int] = set()
    lifted: set[int] = set()
    for timed in left:
        match gesture := timed[1]:
            case Paused():
                yield timed, Phantom("pause", face_up=False, perception=Perception())
            case Moved(card=card):
                yield timed, Phantom("shift", card.face_up, Perception())
            case Removed(cards=(card, *_)) if card.id not in made_up:
                lifted.add(card.id)
                yield timed, Phantom("lift", card.face_up, Perception())
            case Laid(card=card) if card.id in lifted:
                lifted.remove(card.id)
                yield timed, Phantom("landing", card.face_up, Perception(card="put back"))
            case Laid(card=card) | Turned(card=card) if gesture.time > SAME_TIME_SECONDS:
                made_up.add(card.id)
                others = (each for _, each in reported if is_face(each) and each is not gesture)
                near = (
                    each for each in others if -LATE_SECONDS < each.time - gesture.time < SAME_TIME_SECONDS
                )
                repeat = card.reading and any(
                    _card(_lying(each)[0]) == _card(card) for each in near if each.time != gesture.time
                )
                seen: CardSeen = (
                    "repeat" if repeat else _card_seen(card, _card(card)) if card.face_up else "right"
                )
                ends = (
                    each.time
                    for _, each in reported
                    if isinstance(each, Removed) and card.id in [c.id for c in each.cards]
                )
                seconds = min((end - gesture.time for end in ends if end >= gesture.time), default=math.inf)
                yield timed, Phantom("landing", card.face_up, Perception(card=seen), seconds)
