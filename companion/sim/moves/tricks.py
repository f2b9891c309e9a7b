"""Kazhuta's table: a trick in the middle, and a waste pile to one side."""

import cmath
import math

from companion.cards import Card
from companion.sim.moves import mess
from companion.sim.moves.hand import Hand
from companion.sim.moves.stage import Stage
from companion.sim.setting import Mess
from companion.sim.timeline import Piece, Pose

SPREAD = 30.0, 55.0  # mm that a card lands short of the trick's middle
EARLY_LEAD_ASIDE = 150.0  # mm from the trick that has yet to be cleared


class TrickTable:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._middle = 0j
        self._trick: list[Piece] = []
        corner = complex(stage.random.choice((-1, 1)), stage.random.choice((-0.5, 0.5)))
        self._waste_pose = Pose(stage.setting.lens.edge(corner) * 0.74, stage.random.uniform(0, math.pi))
        stage.reserved += [self._waste_pose, *(Pose(cmath.rect(90, turn)) for turn in range(6))]

    def new_round(self) -> None:
        self._middle, self._trick = 0j, []

    def play(self, seat: int, card: Card, *, instead: Card | None = None) -> float:
        """Lay a card on the trick. `instead` is another card of theirs, which they might nearly play."""
        stage = self._stage
        if self._trick and stage.sometimes(Mess.NUDGES, 0.05):
            mess.nudge(stage, self._trick)
        if stage.sometimes(Mess.FEINTS, 0.05):
            hand = Hand(stage, seat)
            hand.bring(instead or card)
            mess.feint(stage, hand, self._middle + stage.facing(seat) * 60)
        hand = Hand(stage, seat)
        self._trick += hand.bring(card)
        place = self._middle + stage.facing(seat) * stage.random.uniform(*SPREAD) + stage.scatter(14)
        landed = hand.play(Pose(place, hand.heading + stage.random.uniform(-0.4, 0.4), roll=1))
        hand.leave()
        stage.now = max(stage.now, landed - 0.1)
        return landed

    def drop(self, seat: int, card: Card) -> float:
        """A card slips face up out of a hand, and is picked up again."""
        stage = self._stage
        hand = Hand(stage, seat)
        (piece,) = hand.bring(card)
        place = stage.setting.lens.edge(stage.facing(seat)) - stage.facing(seat) * 50
        landed = hand.toss(Pose(place, stage.random.uniform(0, math.pi), roll=1))
        hand.time = landed + 0.8
        hand.pick_up(piece)
        hand.leave()
        return landed

    def take_back(self, seat: int, card: Card) -> None:
        piece = next(piece for piece in self._trick if piece.card == card)
        self._trick.remove(piece)
        hand = Hand(self._stage, seat)
        hand.pick_up(piece)
        hand.leave()

    def set_aside(self, leader: int) -> list[Piece]:
        """Leave the trick lying, and have the next one begin beside it."""
        trick, self._trick = self._trick, []
        if not trick:
            return []
        aside = EARLY_LEAD_ASIDE * (1 if self._stage.facing(leader).real >= 0 else -1)
        self._middle = 0j if self._middle else aside
        return trick

    def clear(self, seat: int, trick: list[Piece] | None = None) -> float:
        """Sweep the trick up and drop it face down on the waste pile."""
        stage = self._stage
        hand, lifted = self._sweep(seat, trick)
        if hand.held:
            pose = self._waste_pose._replace(
                place=self._waste_pose.place + stage.scatter(9),
                angle=self._waste_pose.angle + stage.random.gauss(0, 0.2),
            )
            hand.put_bunch(pose)
        hand.leave()
        return lifted

    def collect(self, seat: int, trick: list[Piece] | None = None) -> float:
        hand, lifted = self._sweep(seat, trick)
        hand.leave()
        return lifted

    def _sweep(self, seat: int, trick: list[Piece] | None) -> tuple[Hand, float]:
        if trick is None:
            trick, self._trick, self._middle = self._trick, [], 0j
        self._stage.wait(0.3, 0.7)
        hand = Hand(self._stage, seat)
        return hand, hand.pick_up(*trick) if trick else hand.time
