"""Gulam Chor's table: pairs on a heap, or in front of each player."""

import cmath
import math

from companion.cards import Card
from companion.sim.moves import mess
from companion.sim.moves.hand import Hand
from companion.sim.moves.stage import Stage
from companion.sim.setting import Mess
from companion.sim.timeline import Piece, Pose

HEAP_RADIUS = 75.0  # mm
OWN_PILE_RADIUS = 30.0
FANNED = 19.0, 30.0  # mm between the two cards of a pair
APART = 135.0  # mm between two pairs that land at about the same time
DRAWING_HEIGHT = 110.0


class PairTable:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._heap = stage.random.random() < 0.5
        self._latest: dict[int, list[Piece]] = {}
        self._busy: list[tuple[float, complex]] = []  # until when, and where, an arm is laying a pair
        stage.reserved += [
            Pose(self._pile(seat) + cmath.rect(60, turn)) for seat in stage.seats for turn in (0, 2, 4)
        ]

    def new_round(self) -> None:
        self._latest = {}

    def pair(self, seat: int, first: Card, second: Card, *, eager: bool) -> float:
        """Lay a pair, together or one by one. An eager player does not wait for the others."""
        stage = self._stage
        if not eager and stage.sometimes(Mess.NUDGES, 0.08):
            mess.nudge(stage, stage.lying)
        place, start = self._free_place(seat)
        hand = Hand(stage, seat, at=start)
        angle = cmath.phase(-stage.facing(seat)) + stage.random.uniform(-0.4, 0.4)
        fan = cmath.rect(stage.random.uniform(*FANNED) / 2, angle + math.pi / 2)
        poses = Pose(place - fan, angle - 0.1, roll=1), Pose(place + fan, angle + 0.1, roll=1)
        if stage.random.random() < 0.65:
            self._latest[seat] = hand.bring(first, second)
            landed = hand.put(*poses)
        else:
            self._latest[seat] = hand.bring(first)
            hand.play(poses[0])
            hand.leave()
            hand = Hand(stage, seat, at=hand.time)
            self._latest[seat] += hand.bring(second)
            landed = hand.play(poses[1])
        hand.leave()
        self._busy.append((hand.time, place))
        if eager:
            stage.now = start + stage.random.uniform(0.2, 0.9)
        return landed

    def take_back(self, seat: int) -> None:
        self._stage.settle()
        hand = Hand(self._stage, seat)
        hand.pick_up(*self._latest.pop(seat))
        hand.leave()

    def draw(self, seat: int, giver: int) -> float:
        """A blind draw, in the air. At most an arm and a card's back cross the edge of the picture."""
        stage = self._stage
        stage.settle()
        between = stage.facing(giver) + 0.45 * stage.facing(seat)
        hand = Hand(stage, seat)
        hand.move(stage.setting.lens.edge(between) * stage.random.uniform(0.9, 1.3), DRAWING_HEIGHT)
        hand.pause(0.3, 0.6, took=True)
        drawn = hand.time
        hand.held = [stage.add(None, Pose(hand.place, hand.heading, DRAWING_HEIGHT), drawn)]
        hand.leave()
        return drawn

    def show(self, seat: int, card: Card) -> float:
        stage = self._stage
        stage.settle()
        hand = Hand(stage, seat)
        hand.bring(card)
        place = stage.setting.lens.edge(stage.facing(seat)) * (0.6 if self._heap else 0.1)
        landed = hand.put(Pose(place, hand.heading, roll=1))
        hand.leave()
        return landed

    def _pile(self, seat: int) -> complex:
        facing = self._stage.facing(seat)
        return (
            facing * 35 if self._heap else facing * min(abs(self._stage.setting.lens.edge(facing)) - 95, 230)
        )

    def _free_place(self, seat: int) -> tuple[complex, float]:
        """Where and when a pair can go down without landing on another player's hand."""
        stage = self._stage
        start = max(stage.now, stage.limb(seat).track.free)
        self._busy = [(until, place) for until, place in self._busy if until > start]
        places = [
            self._pile(seat) + stage.scatter(HEAP_RADIUS if self._heap else OWN_PILE_RADIUS) for _ in range(4)
        ]
        waits = [
            max([start, *(until - 0.3 for until, other in self._busy if abs(place - other) < APART)])
            for place in places
        ]
        return min(zip(places, waits, strict=True), key=lambda choice: choice[1])
