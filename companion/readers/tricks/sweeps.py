"""Follow the arm that carries cards off, to see where they go."""

import math
from dataclasses import dataclass

from companion.gestures import Arm, Lying
from companion.readers.tricks.sightings import Lift

SAME_PILE_LENGTHS = 1.0
SWEEP_SECONDS = 3.0  # by when swept cards have got to where they are going
ARMLESS_SWEEP_SECONDS = 1.0


@dataclass
class Sweep:
    """A lift whose arm is still in view."""

    lift: Lift
    arm: Arm | None
    noticed: float
    left_on: Lying | None = None  # the face-down pile where the arm went next

    def is_by(self, arm: Arm | None) -> bool:
        return not arm or not self.arm or arm.id == self.arm.id

    def is_over(self, now: float) -> bool:
        return now - self.noticed > (SWEEP_SECONDS if self.arm else ARMLESS_SWEEP_SECONDS)


class Waste:
    """Where clean tricks go. It may be out of view, and then a pick-up looks just the same."""

    def __init__(self) -> None:
        self._pile: Lying | None = None
        self.in_view: bool | None = None

    def is_at(self, card: Lying) -> bool:
        if self._pile is None:
            return False
        return math.dist(card.pose.centre, self._pile.pose.centre) < SAME_PILE_LENGTHS * card.pose.length

    def learn(self, clear: Sweep) -> None:
        self._pile = clear.left_on or self._pile
        self.in_view = self._pile is not None
