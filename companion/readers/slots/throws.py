"""Cards that land on the discard pile. Which move each was becomes clear from the slots, a moment later."""

from dataclasses import dataclass, field

from companion.cards import Card
from companion.gestures import Arm
from companion.readers.faces import Face
from companion.readers.slots.board import Board, Deed, Touch
from companion.readers.slots.layout import Spot
from companion.rules.events import PENALTY_SLOT

HELD_SECONDS = 8.0  # from lifting a slot card to throwing it
LATE_LIFT_SECONDS = 1.5  # the gap in a row may show only when the arm has gone
NEXT_VISIT_SECONDS = 0.4
IN_ONE_GO_SECONDS = 0.5  # too quick for a look: one card came out as the other went in
ON_ITS_WAY_SECONDS = 1.0
REFILL_BEFORE_SECONDS = 1.5
REFILL_AFTER_SECONDS = 2.5


@dataclass(eq=False)
class Throw:
    face: Face
    arm: Arm | None
    seats: tuple[int, ...]  # whom the arm may belong to
    seat: int
    slack: float
    noticed: float
    replay: tuple[bytes, ...] = field(default=(), repr=False)
    held: bool = False  # its seat had drawn or taken
    drew_unseen: bool = False  # but only its hand was seen at the deck, and no card
    could_draw: bool = False  # it was its seat's turn, and no draw had been seen
    taken: Card | None = None  # what its seat held from the discards
    fits: bool = False  # it has the rank of the top discard
    raced: bool = False  # it landed too soon after another move to be sure of the order
    veiled: bool = False  # it may lie on a card that was not seen
    taken_back: bool = False
    lying: bool = True
    found: bool = False  # it was not seen to land, or it began the pile
    at: int | None = None
    draw_at: int | None = None  # the draw that was inferred from it


@dataclass(frozen=True)
class Source:
    """The slot that a thrown card came from."""

    spot: Spot | None
    emptied: bool
    refilled: bool
    touches: tuple[Touch, ...]


def source_of(throw: Throw, throws: list[Throw], board: Board) -> Source | None:
    time = throw.face.time
    own = [
        touch
        for touch in board.touches
        if touch.owner == throw.seat
        and (touch.owner in touch.seats or (touch.arm and throw.arm and touch.arm.id == throw.arm.id))
    ]
    lifts = [
        touch for touch in own if touch.deed is Deed.LIFTED and _thrown_as(touch, throws, board) is throw
    ]
    if lifts:
        lift = min(
            lifts,
            key=lambda touch: (board.put_after(touch) is not None and not throw.held, abs(touch.time - time)),
        )
        put = board.put_after(lift)
        return Source(lift.spot, True, put is not None, (lift, put) if put else (lift,))
    near = [touch for touch in own if -REFILL_BEFORE_SECONDS < touch.time - time < REFILL_AFTER_SECONDS]
    put_back = [board.put_after(touch) for touch in own if touch.deed is Deed.LIFTED]
    for touch in near:
        if (
            touch.deed is Deed.PUT
            and touch not in put_back
            and touch.spot
            and touch.spot.name != PENALTY_SLOT
        ):
            return Source(touch.spot, False, True, (touch,))
    for touch in reversed(near if throw.held or throw.could_draw else []):
        lifted = any(other.spot is touch.spot and other.deed is Deed.LIFTED for other in near)
        if not lifted and _is_exchange(touch, throw, board):
            return Source(touch.spot, False, True, (touch,))
    return None


def _is_exchange(touch: Touch, throw: Throw, board: Board) -> bool:
    """One back looks like another, so a quick exchange shows only as a stop at a slot on the way."""
    if touch.deed is Deed.SHIFTED and touch.spot and touch.arm and throw.arm and touch.arm.id == throw.arm.id:
        stops = (paused for paused in board.pauses if paused.arm.id == touch.arm.id)
        stopped_there = any(
            paused.on == touch.spot.card and 0 < throw.face.time - paused.time < REFILL_BEFORE_SECONDS
            for paused in stops
        )
        return throw.held and stopped_there and abs(throw.face.time - touch.time) < ON_ITS_WAY_SECONDS
    if touch.deed is not Deed.FINGERED or (touch.spot and touch.spot.name == PENALTY_SLOT):
        return False
    if touch.spot is None:
        return throw.held
    on_its_way = 0 < throw.face.time - touch.time < ON_ITS_WAY_SECONDS
    same_arm = touch.arm is not None and throw.arm is not None and touch.arm.id == throw.arm.id
    took = touch.paused is not None and bool(touch.paused.took)
    if on_its_way:
        return (same_arm or took) and not touch.pondering and (throw.held or not throw.fits)
    # Or the new card goes in afterwards, unless the discard gave a reason to touch the slots.
    card = throw.face.card
    stopped = touch.paused.time - throw.face.time if touch.paused else 0.0
    return (
        throw.held
        and (took or not same_arm)
        and 0 < stopped < ON_ITS_WAY_SECONDS
        and card is not None
        and card.rank not in board.round.POWERS
    )


def _thrown_as(lift: Touch, throws: list[Throw], board: Board) -> Throw | None:
    """The throw that a lifted card became: its owner's next, or else one that was seen before the gap was."""
    put = board.put_after(lift)
    own = [throw for throw in throws if throw.seat == lift.owner]
    for throw in own:
        if 0 <= throw.face.time - lift.time < HELD_SECONDS:
            in_one_go = (
                put is not None
                and (throw.held or (throw.could_draw and put.time - lift.time < IN_ONE_GO_SECONDS))
                and throw.face.time - put.time < REFILL_BEFORE_SECONDS
            )
            if put is None or put.time >= throw.face.time or in_one_go:
                return throw
    for throw in reversed(own):
        same_visit = lift.arm is None or throw.arm is None or lift.arm.id == throw.arm.id
        if 0 < lift.time - throw.face.time < (LATE_LIFT_SECONDS if same_visit else NEXT_VISIT_SECONDS):
            return throw
    return None
