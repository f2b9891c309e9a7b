"""Cards leaving the middle: whether a trick was thrown away or picked up."""

from dataclasses import dataclass, field

from companion.gestures import Arm, Lying
from companion.readers.faces import Face
from companion.rules.events import Event
from companion.rules.kazhuta.round import KazhutaRound

SAME_PILE_LENGTHS = 1.0


@dataclass(eq=False)
class Played:
    """A card that was played, and has not been seen to leave."""

    face: Face
    seat: int
    slack: float
    at: int | None = None  # a refused card that is left lying gets a second event when its turn comes
    again: bool = False  # this is that second event
    lifted: bool = False


@dataclass
class Sweep:
    time: float
    arm: Arm | None
    seats: tuple[int, ...]
    noticed: float
    cards: list[Played] = field(default_factory=list)
    left_on: Lying | None = None  # the face-down pile where the arm went next
    lingered: bool = False  # it did more there than pass over


class Waste:
    """Where clean tricks go. It may be out of view, and then a pick-up looks just the same."""

    def __init__(self) -> None:
        self.pile: Lying | None = None
        self.hidden = False

    def is_at(self, card: Lying | None) -> bool:
        if not (card and self.pile):
            return False
        gap = complex(*card.pose.centre) - complex(*self.pile.pose.centre)
        return abs(gap) < SAME_PILE_LENGTHS * card.pose.length

    def judge(self, sweep: Sweep, round_: KazhutaRound, towards: tuple[int, ...]) -> Event:
        """`towards` has the seats before whom the cards were put down, if they were."""
        suits = {played.face.card.suit for played in sweep.cards if played.face.card}
        all_read = all(played.face.reading.certain for played in sweep.cards)
        struck = round_.collector is not None or (len(suits) > 1 and not round_.trick.free)
        full = round_.complete or len(sweep.cards) >= len(round_.trick.order or round_.seated)
        if full and not struck and (all_read or not self.pile or round_.trick.free):
            self.pile = sweep.left_on or self.pile
            self.hidden = not self.pile
            return Event("clear", time=sweep.time)
        on_way_home = round_.collector in sweep.seats and (round_.collector in towards or not sweep.lingered)
        if (self.is_at(sweep.left_on) and not on_way_home) or (
            all_read and not struck and not self._missed_strike(sweep, round_)
        ):
            return Event("clear", time=sweep.time)
        return self._pick_up(sweep, round_, towards, struck)

    def _pick_up(self, sweep: Sweep, round_: KazhutaRound, towards: tuple[int, ...], struck: bool) -> Event:
        rightful = [fate.seat for fate in round_.trick.fates(trust=True)] if round_.trick.plays else []
        if not round_.trick.plays and round_.turn in sweep.seats and not self.is_at(sweep.left_on):
            rightful = [round_.turn]  # whose lead was missed
        if agreed := [seat for seat in (*sweep.seats, *towards) if seat in rightful]:
            # Whoever pushes a trick across to its collector has not picked it up.
            sure = agreed[0] in sweep.seats[:2] or round_.collector is not None
            return Event("collect", agreed[0], seat_sure=sure, time=sweep.time)
        if sweep.left_on and not self.pile and sweep.seats[0] not in towards:
            return Event("clear", time=sweep.time)
        if not struck and not self._led_highest(sweep):
            return Event("clear", time=sweep.time)
        sure = len(sweep.seats) == 1 and not self.hidden
        return Event("collect", sweep.seats[0], seat_sure=sure, time=sweep.time)

    def _missed_strike(self, sweep: Sweep, round_: KazhutaRound) -> bool:
        """A short trick of one suit was struck by a card that was missed, if its winner carries it off."""
        if not round_.trick.plays and round_.turn in sweep.seats:
            return not sweep.left_on
        unsure_who_is_in = round_.counts.lost and len(sweep.cards) > 1
        return self._led_highest(sweep) and not sweep.left_on and not unsure_who_is_in

    @staticmethod
    def _led_highest(sweep: Sweep) -> bool:
        """Whether the sweeper's card was the best of those seen, as it is if a missed card struck."""
        heights = [
            ((played.face.card.rank - 2) % 13, played.seat) for played in sweep.cards if played.face.card
        ]
        return bool(heights) and max(heights)[1] in sweep.seats
