"""What each part of a story costs: how much bad luck, or how rare a slip, it asks us to believe.

A cost of 1 is odds of about three to one against. A clear sight costs more to explain away than a foul does,
so whose turn it is only breaks ties.
"""

from collections.abc import Iterable

from companion.readers.slots.starts import Sign, Start
from companion.readers.slots.story import Landing, Move, Origin, Role, Story

SHORTEST_TURN_SECONDS = 1.0

UNSEEN_DISCARD = 2.0  # of a turn that was seen to begin
UNSEEN_TURN = 5.0
OUT_OF_TURN = 5.5
WRONG_DEALER = 2.5
OTHER_ARM = 1.0  # of two seats that an arm may belong to, the second
UNSEEN_LIFT = 3.0
PUT_BACK = -1.0  # a card that is taken out of turn is likelier to go back than to stay
START = {Sign.CLEAR: 0.0, Sign.LIKELY: 1.5, Sign.FAINT: 3.0}

_NO_START, _NO_START_AGAIN = 4.5, 2.0
_TOO_SOON = 4.0
_IDLE = {"draw": 2.5, "take": 6.0}  # a clear start that led to nothing
_OTHER_SLOT, _WRONG_ARM = 1.5, 6.0
_GAP_ELSEWHERE = 3.0  # a wrong arm, when another player is a card short and has thrown none
_SNAP_FROM = {Origin.UNTOUCHED: 2.0, Origin.LIFTED: 0.0, Origin.LEFT_EMPTY: 0.0, Origin.REFILLED: 3.0}
_NOT_REFILLED = 1.5
_LATE_SNAP, _WRONG_SNAP, _SNAP_WHILE_HOLDING = 2.0, 4.0, 2.0
_NOT_THE_DEALER = 2.25
_RETRACTED = 6.0  # a discard that is picked up again
_MADE_UP, _MADE_UP_UNSURE, _UNCOVERED = 7.5, 3.5, 1.5


def of_seat(seat: int, landing: Landing) -> float:
    """The arm, and then the slot that emptied."""
    throw, emptied = landing.throw, landing.emptied
    if seat not in throw.seats:
        return _GAP_ELSEWHERE if landing.origin(seat) is Origin.LEFT_EMPTY else _WRONG_ARM
    other_arm = throw.arm is not None and seat != throw.seats[0]
    return OTHER_ARM * other_arm + _OTHER_SLOT * (bool(emptied) and seat not in emptied)


def of_turning_up(story: Story, landing: Landing, seat: int) -> float:
    return _NOT_THE_DEALER * (story.last not in (seat, None)) + _of_slot_in_a_turn(landing, seat)


def of_turn(story: Story, landing: Landing, move: Move) -> float:
    """But for its place in the order of play."""
    no_start = _NO_START_AGAIN if story.drew_unseen else _NO_START
    start = START[move.start.sign] if move.start else no_start
    too_soon = story.turns and landing.throw.face.time - story.since < SHORTEST_TURN_SECONDS
    start += _TOO_SOON * (too_soon and start > 0)
    return start + _of_slot_in_a_turn(landing, move.seat) + _RETRACTED * landing.taken_back


def _of_slot_in_a_turn(landing: Landing, seat: int) -> float:
    return _NOT_REFILLED * (landing.origin(seat) is Origin.LEFT_EMPTY)


def of_snap(story: Story, landing: Landing, seat: int, *, holding: bool) -> float:
    throw, under = landing.throw, story.moves[-1] if story.moves else None
    on_nothing = under is not None and under.role is Role.NOTHING and not under.throw.fits
    fits = (throw.fits and not on_nothing) or landing.taken_back
    rank = 0.0 if fits else _LATE_SNAP if throw.late else _WRONG_SNAP
    return rank + _SNAP_WHILE_HOLDING * holding + _SNAP_FROM[landing.origin(seat)]


def of_nothing(landing: Landing) -> float:
    """The face was never played: it was uncovered, held over the pile, or made up."""
    throw = landing.throw
    vanished = landing.taken_back and not landing.emptied
    unsure = throw.unwatched or throw.stray or vanished or not throw.face.reading.certain
    flat = _UNCOVERED if throw.repeat else _MADE_UP_UNSURE if unsure else _MADE_UP
    return flat + UNSEEN_LIFT * (bool(landing.emptied) and not (throw.unwatched or throw.stray))


def of_idle(starts: Iterable[Start]) -> float:
    return sum(_IDLE[start.verb] for start in starts if start.sign is Sign.CLEAR)
