"""What the parts of the slots reader share during one round."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from companion.gestures import Arm, Paused
from companion.readers.reader import Reader
from companion.readers.slots.layout import Layout, Spot
from companion.rules.events import PENALTY_SLOT, UNSEEN_SLOT, Slot
from companion.rules.slots.round import SlotsRound

TOUCH_MEMORY_SECONDS = 30.0
PAUSES_KEPT = 64
PENALTY_SECONDS = 12.0  # after a foul, a reach for the deck is taken to be for the penalty card


class Deed(Enum):
    LIFTED = auto()
    PUT = auto()
    SHIFTED = auto()
    FINGERED = auto()


@dataclass(eq=False)
class Touch:
    """Something that a hand did at a slot."""

    deed: Deed
    spot: Spot | None  # none where the slots could not be seen
    time: float
    seats: tuple[int, ...]
    arm: Arm | None
    explained: bool = False  # by a discard, a snap or a penalty
    judged: bool = False
    paused: Paused | None = None
    pondering: bool = False  # the first stop after the deck, where the drawn card is looked at

    @property
    def owner(self) -> int:
        return self.spot.seat if self.spot else self.seats[0]


class Board:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.layout = Layout()
        self.touches: list[Touch] = []
        self.pauses: deque[Paused] = deque(maxlen=PAUSES_KEPT)
        self.at_pile: dict[int, float] = {}  # when each seat's hand last stopped there
        self._owed: dict[int, float] = {}

    @property
    def round(self) -> SlotsRound:
        state = self.reader.match.round
        assert isinstance(state, SlotsRound)
        return state

    @property
    def has_snaps(self) -> bool:
        return any(kind.name == "late-snap" for kind in self.round.setup.game.fouls)

    def note(self, touch: Touch) -> None:
        self.touches = [old for old in self.touches if touch.time - old.time < TOUCH_MEMORY_SECONDS]
        self.touches.append(touch)

    def put_after(self, lift: Touch) -> Touch | None:
        later = self.touches[self.touches.index(lift) + 1 :]
        return next((touch for touch in later if touch.spot is lift.spot and touch.deed is Deed.PUT), None)

    def slot_name(self, spot: Spot | None) -> Slot:
        """A card that only lies crooked is no penalty card."""
        if spot is None or (spot.name == PENALTY_SLOT and not self.round.hands.penalties[spot.seat]):
            return UNSEEN_SLOT
        return spot.name

    def owe_penalty(self, seat: int) -> None:
        if self.round.PENALISED:
            self._owed[seat] = self.reader.now

    def pay_penalty(self, seat: int) -> None:
        self._owed.pop(seat, None)

    @property
    def owing(self) -> list[int]:
        return [seat for seat, since in self._owed.items() if self.reader.now - since < PENALTY_SECONDS]
