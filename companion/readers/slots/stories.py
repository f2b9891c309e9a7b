"""Each way to make turns and snaps of what was seen, with its cost: how much bad luck it asks us to believe.

A cost of 1 is odds of about three to one against. A clear sight costs more to explain away than a foul does,
so whose turn it is only breaks ties.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from companion.readers.slots.pile import Throw
from companion.readers.slots.starts import Sign, Start
from companion.readers.slots.touches import Touch

OVERLAP_SECONDS = 2.5  # a player may draw this long before the last one has discarded
SHORTEST_TURN_SECONDS = 1.0
WIDEST = 12  # stories kept
HOPELESS = 9.0  # beyond the cheapest


class Role(Enum):
    UP = auto()  # it began the pile
    TURN = auto()  # a discard or a replacement
    SNAP = auto()
    RETURN = auto()  # a card that was taken from the pile, and is still its taker's to keep
    NOTHING = auto()


class Slot(Enum):
    """What was seen of the slot that a card came from."""

    UNTOUCHED = auto()
    LIFTED = auto()  # and it is too soon to say whether it will be refilled
    LEFT_EMPTY = auto()
    REFILLED = auto()


@dataclass(frozen=True)
class Landing:
    """What is known of a throw at this moment."""

    throw: Throw
    slots: Mapping[int, Slot]  # for each seat that may have thrown it
    taken_back: bool
    read: bool


class Move(NamedTuple):
    throw: Throw
    role: Role
    seat: int
    start: Start | None = None
    unfinished: tuple[tuple[int, Start], ...] = ()  # turns before it, whose discards were not seen
    in_order: bool = True

    @property
    def source(self) -> Touch | None:
        """What shows the slot that the card came from. Nothing before the draw does."""
        touch = self.throw.sources.get(self.seat) if self.role in (Role.TURN, Role.SNAP) else None
        drew = self.start.time if self.start and self.start.sign is Sign.CLEAR else 0.0
        return touch if touch and touch.last >= drew else None


class Story(NamedTuple):
    last: int | None = None  # whose turn was the latest, or the dealer
    since: float = 0.0  # when that turn ended
    begun: bool = False  # the pile has had a card
    turns: bool = False  # someone has had one
    drew_unseen: bool = False  # and how the latest began was not seen, so the deck may be out of sight
    moves: tuple[Move, ...] = ()
    cost: float = 0.0
    used: frozenset[Start] = frozenset()
    waiting: tuple[tuple[int, Start], ...] = ()  # turns that have begun since the last move


_START = {Sign.CLEAR: 0.0, Sign.LIKELY: 1.5, Sign.FAINT: 3.0}
_NO_START, _NO_START_AGAIN = 4.5, 2.0
_IDLE = {"draw": 2.5, "take": 6.0}  # a clear start that led to nothing
_UNSEEN_DISCARD, _UNSEEN_TURN, _OUT_OF_TURN, _WRONG_DEALER = 2.0, 5.0, 5.5, 2.5
_OTHER_ARM, _WRONG_ARM = 1.0, 6.0
_SNAP_SLOT = {Slot.UNTOUCHED: 2.0, Slot.LIFTED: 0.0, Slot.LEFT_EMPTY: 0.0, Slot.REFILLED: 3.0}
_TURN_SLOT = {Slot.UNTOUCHED: 0.0, Slot.LIFTED: 0.0, Slot.LEFT_EMPTY: 1.5, Slot.REFILLED: 0.0}
_LATE_SNAP, _WRONG_SNAP, _SNAP_WHILE_HOLDING = 2.0, 4.0, 2.0
_NOT_THE_DEALER, _UNSEEN_LIFT, _RETRACTED = 2.25, 3.0, 6.0
_MADE_UP, _MADE_UP_UNREAD, _UNCOVERED = 5.8, 3.5, 1.5


@dataclass(frozen=True)
class Table:
    seated: tuple[int, ...]
    has_snaps: bool
    passed: frozenset[int]  # seats that may have had a turn with no draw: a caller, or one put in by hand
    starts: tuple[tuple[Start, bool], ...]  # with whether each is ready to be believed

    def stories(self, before: Story, landings: Sequence[Landing]) -> list[Story]:
        """The cheapest first."""
        stories = [before]
        for landing in landings:
            longer = sorted((s for story in stories for s in self.extend(story, landing)), key=_cost)
            stories = [story for story in longer[:WIDEST] if story.cost < longer[0].cost + HOPELESS]
        return sorted(map(self._up_to_now, stories), key=_cost)

    def extend(self, story: Story, landing: Landing) -> Iterator[Story]:
        throw = landing.throw
        starts = self._open(story, throw.face.time)
        holders = [start.seats[0] for start in starts if start.sign is Sign.CLEAR]
        for seat in dict.fromkeys([*throw.seats, *holders]):
            arm = 0.0 if seat == throw.seats[0] else _OTHER_ARM if seat in throw.seats else _WRONG_ARM
            slot = landing.slots.get(seat, Slot.UNTOUCHED)
            start = _start_of(seat, starts, story)
            if start and start.verb == "take" and start.sign is Sign.FAINT and seat not in landing.slots:
                start = None  # a taken card would have gone into a slot
            yield from self._turns(story._replace(cost=story.cost + arm), landing, seat, start, starts)
            if not story.begun:
                cost = arm + (0.0 if story.last in (seat, None) else _NOT_THE_DEALER) + _TURN_SLOT[slot]
                own = frozenset(start for start in starts if seat in start.seats[:2])
                up = _with(story, Move(throw, Role.UP, seat), cost)
                yield up._replace(since=throw.face.time, used=story.used | own)
            elif self.has_snaps and (slot is not Slot.UNTOUCHED or seat in throw.seats):
                rank = 0.0 if throw.fits or landing.taken_back else _LATE_SNAP if throw.late else _WRONG_SNAP
                holding = _SNAP_WHILE_HOLDING if seat in holders else 0.0
                yield _with(story, Move(throw, Role.SNAP, seat), arm + rank + holding + _SNAP_SLOT[slot])
        yield _with(story, Move(throw, Role.NOTHING, throw.seats[0]), _made_up(landing))._replace(
            begun=story.begun
        )

    def _turns(
        self, story: Story, landing: Landing, seat: int, start: Start | None, starts: Sequence[Start]
    ) -> Iterator[Story]:
        throw = landing.throw
        order, unfinished = self._order(story, seat, _before(starts, (start or throw.face).time))
        move = Move(throw, Role.TURN, seat, start, unfinished, order <= _UNSEEN_DISCARD * len(unfinished))
        if start and start.taken and start.taken.card and start.taken.card == throw.face.card:
            # It may be picked up again, or it may have been taken out of turn.
            kept = landing.taken_back or not move.in_order
            left = story.used if move.in_order else story.used | {start}
            yield _with(story, move._replace(role=Role.RETURN), 0.0 if kept else _UNSEEN_LIFT)._replace(
                used=left
            )
        used = {start, *(start for _, start in unfinished)}
        next_seat = self._after(seat)[0]
        idle = [
            other
            for other in starts
            if other not in used and other.time > story.since
            if not (other.seats[0] == next_seat and throw.face.time - other.time < OVERLAP_SECONDS)
        ]
        cost = (
            order
            + (_START[start.sign] if start else _NO_START_AGAIN if story.drew_unseen else _NO_START)
            + _idle_cost(idle)
        )
        cost += _TURN_SLOT[landing.slots.get(seat, Slot.UNTOUCHED)] + _RETRACTED * landing.taken_back
        spent = story.used | {start for start in (*used, *idle) if start}
        yield _with(story, move, cost)._replace(
            last=seat, since=throw.face.time, turns=True, drew_unseen=start is None, used=spent
        )

    def _order(
        self, story: Story, seat: int, starts: Sequence[Start]
    ) -> tuple[float, tuple[tuple[int, Start], ...]]:
        """What it costs for this seat's turn to come next, and the turns that were begun before it."""
        if story.last is None:
            return 0.0, ()
        clear = [start for start in starts if start.sign is Sign.CLEAR and start.time > story.since]
        after = self._after(story.last)
        draws_again = not self.has_snaps and story.turns
        skipped = () if draws_again and seat == story.last else after[: after.index(seat)]
        # Where a jack earns more draws, a discard that was missed may be between two of one player's.
        earlier = skipped if self.has_snaps else (*skipped, seat)
        begun = {s: start for start in clear for s in earlier if s == start.seats[0]}
        unseen = [s for s in skipped if s not in begun and s not in self.passed]
        if len(unseen) > 1 or len(begun) > 2 or (unseen and begun):
            return (_OUT_OF_TURN if story.turns else _WRONG_DEALER), ()
        unfinished = tuple(sorted(begun.items(), key=lambda item: item[1].time))
        missed = (_UNSEEN_TURN if story.turns else _WRONG_DEALER) if unseen else 0.0
        return missed + _UNSEEN_DISCARD * len(unfinished), unfinished

    def _up_to_now(self, story: Story) -> Story:
        """The turn that is going on has no discard yet."""
        starts = self._open(story, float("inf"))
        fresh = [start for start in starts if start.time > story.since]
        best = story._replace(cost=story.cost + _idle_cost(fresh))
        ready = [start for start, is_ready in self.starts if is_ready and start.sign is not Sign.FAINT]
        for seat in dict.fromkeys(seat for start in starts for seat in start.seats[:2]):
            start = _start_of(seat, starts, story)
            if start is None or start.sign is Sign.FAINT:
                continue
            order, unfinished = self._order(story, seat, _before(starts, start.time))
            waiting = (*unfinished, (seat, start))
            idle = [other for other in fresh if all(other is not each for _, each in waiting)]
            cost = story.cost + order + _idle_cost(idle) + _OTHER_ARM * (seat != start.seats[0])
            cost += _START[start.sign] * bool(unfinished)
            if order and not story.begun:
                continue  # the dealer may be turning up the first discard
            if cost <= best.cost and (cost < best.cost or not best.waiting):
                best = story._replace(cost=cost, waiting=waiting if start in ready else unfinished[:1])
        return best

    def _open(self, story: Story, until: float) -> list[Start]:
        return [
            start
            for start, _ in self.starts
            if story.since - OVERLAP_SECONDS < start.time < until and start not in story.used
        ]

    def _after(self, seat: int) -> tuple[int, ...]:
        index = self.seated.index(seat) + 1 if seat in self.seated else 0
        return self.seated[index:] + self.seated[:index]


def _start_of(seat: int, starts: Sequence[Start], story: Story) -> Start | None:
    """The clearest, and of those the latest. A card that left the pile is clearer than any reach."""
    own = [
        start
        for start in starts
        if seat in start.seats[: 2 if start.arm else None]
        if start.time > story.since or (start.sign is Sign.CLEAR and seat != story.last)
    ]
    return max(
        own,
        key=lambda start: (
            start.sign,
            start.seats[0] == seat,
            (start.verb == "take") == (start.sign is Sign.CLEAR),
            start.time,
        ),
        default=None,
    )


def _before(starts: Sequence[Start], time: float) -> list[Start]:
    return [start for start in starts if start.time < time - SHORTEST_TURN_SECONDS]


def _idle_cost(starts: Sequence[Start]) -> float:
    return sum(_IDLE[start.verb] for start in starts if start.sign is Sign.CLEAR)


def _made_up(landing: Landing) -> float:
    emptied = any(slot in (Slot.LIFTED, Slot.LEFT_EMPTY) for slot in landing.slots.values())
    if landing.taken_back and not emptied:
        return _MADE_UP_UNREAD
    flat = _UNCOVERED if landing.throw.repeat else _MADE_UP if landing.read else _MADE_UP_UNREAD
    return flat + _UNSEEN_LIFT * emptied


def _with(story: Story, move: Move, cost: float) -> Story:
    return story._replace(moves=(*story.moves, move), cost=story.cost + cost, begun=True)


def _cost(story: Story) -> float:
    return story.cost
