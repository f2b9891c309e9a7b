"""Search the ways to make turns and snaps of what was seen, for those that cost least."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.readers.slots import odds
from companion.readers.slots.starts import Sign, Start
from companion.readers.slots.story import Begun, Landing, Move, Origin, Role, Story

OVERLAP_SECONDS = 2.5  # a player may draw this long before the last one has discarded
WIDEST = 12  # stories kept
HOPELESS = 9.0  # beyond the cheapest
MOST_UNFINISHED = 2


@dataclass(frozen=True)
class Storyteller:
    seated: tuple[int, ...]
    has_snaps: bool
    passed: frozenset[int]  # seats that may have had a turn with no draw: a caller, or one put in by hand
    starts: tuple[Start, ...]
    ready: frozenset[Start]  # those that may be believed with no discard to bear them out

    def stories(self, before: Story, landings: Sequence[Landing]) -> list[Story]:
        """The cheapest first."""
        stories = [before]
        for landing in landings:
            longer = sorted((each for story in stories for each in self.extend(story, landing)), key=_cost)
            stories = [story for story in longer[:WIDEST] if story.cost < longer[0].cost + HOPELESS]
        return sorted(map(self._up_to_now, stories), key=_cost)

    def extend(self, story: Story, landing: Landing) -> Iterator[Story]:
        throw = landing.throw
        starts = self._open(story, throw.face.time)
        holders = [start.seats[0] for start in starts if start.sign is Sign.CLEAR]
        for seat in dict.fromkeys([*throw.seats, *holders, *landing.emptied]):
            theirs = story._replace(cost=story.cost + odds.of_seat(seat, landing))
            yield from self._turns(theirs, landing, seat, starts)
            if not story.begun:
                up = theirs.then(Move(throw, Role.UP, seat), odds.of_turning_up(story, landing, seat))
                own = {start for start in starts if seat in start.seats[:2]}
                yield up._replace(since=throw.face.time, used=story.used | own)
            elif self.has_snaps and (seat in throw.seats or landing.origin(seat) is not Origin.UNTOUCHED):
                cost = odds.of_snap(story, landing, seat, holding=seat in holders)
                yield theirs.then(Move(throw, Role.SNAP, seat), cost)
        yield story.then(Move(throw, Role.NOTHING, throw.seats[0]), odds.of_nothing(landing))

    def _turns(self, story: Story, landing: Landing, seat: int, starts: Sequence[Start]) -> Iterator[Story]:
        throw, start = landing.throw, _start_of(seat, starts, story)
        if start and start.verb == "take" and start.sign is Sign.FAINT and seat not in landing.origins:
            start = None  # a taken card would have gone into a slot
        order, unfinished = self._order(story, seat, starts, (start or throw.face).time)
        move = Move(throw, Role.TURN, seat, start, unfinished, order <= odds.UNSEEN_DISCARD * len(unfinished))
        if start and start.taken and start.taken.card and start.taken.card == throw.face.card:
            # Its taker picks it up again, unless it was taken out of turn.
            cost = odds.UNSEEN_LIFT * (not landing.taken_back) if move.in_order else order + odds.PUT_BACK
            returned = story.then(move._replace(role=Role.RETURN), cost)
            yield returned if move.in_order else returned._replace(used=story.used | {start})
        used = {each for each in (start, *(begun for _, begun in unfinished)) if each}
        idle = {
            other
            for other in starts
            if other not in used and other.time > story.since
            if other.seats[0] != self._after(seat)[0] or throw.face.time - other.time > OVERLAP_SECONDS
        }
        yield story.then(move, order + odds.of_turn(story, landing, move) + odds.of_idle(idle))._replace(
            last=seat,
            since=throw.face.time,
            turns=True,
            drew_unseen=start is None,
            used=story.used | used | idle,
        )

    def _order(self, story: Story, seat: int, starts: Sequence[Start], time: float) -> tuple[float, Begun]:
        """What it costs for this seat's turn to come next, and the turns that were begun before it."""
        if story.last is None:
            return 0.0, ()
        after = self._after(story.last)
        draws_again = not self.has_snaps and story.turns and seat == story.last
        skipped = () if draws_again else after[: after.index(seat)]
        # Where a jack earns more draws, a discard that was missed may be between two of one player's.
        earlier = skipped if self.has_snaps else (*skipped, seat)
        begun = {
            start.seats[0]: start
            for start in starts
            if start.sign is Sign.CLEAR and start.seats[0] in earlier
            if story.since < start.time < time - odds.SHORTEST_TURN_SECONDS
        }
        unseen = [each for each in skipped if each not in begun and each not in self.passed]
        if len(unseen) > 1 or len(begun) > MOST_UNFINISHED or (unseen and begun):
            return (odds.OUT_OF_TURN if story.turns else odds.WRONG_DEALER), ()
        if unseen:
            return (odds.UNSEEN_TURN if story.turns else odds.WRONG_DEALER), ()
        return odds.UNSEEN_DISCARD * len(begun), tuple(sorted(begun.items(), key=lambda turn: turn[1].time))

    def _up_to_now(self, story: Story) -> Story:
        """With the turn that is going on, which has no discard yet."""
        starts = self._open(story, math.inf)
        fresh = {start for start in starts if start.time > story.since}
        endings = []
        for seat in dict.fromkeys(seat for start in starts for seat in start.seats[:2]):
            start = _start_of(seat, starts, story)
            if start is None or start.sign is Sign.FAINT:
                continue
            order, unfinished = self._order(story, seat, starts, start.time)
            if order and not story.begun:
                continue  # the dealer may be turning up the first discard
            waiting = (*unfinished, (seat, start))
            cost = order + odds.of_idle(fresh - {each for _, each in waiting})
            cost += odds.OTHER_ARM * (seat != start.seats[0]) + odds.START[start.sign] * bool(unfinished)
            believed = waiting if start in self.ready else unfinished[:1]
            endings.append(story._replace(cost=story.cost + cost, waiting=believed))
        return min([*endings, story._replace(cost=story.cost + odds.of_idle(fresh))], key=_cost)

    def _open(self, story: Story, until: float) -> list[Start]:
        since = story.since - OVERLAP_SECONDS
        return [start for start in self.starts if since < start.time < until and start not in story.used]

    def _after(self, seat: int) -> tuple[int, ...]:
        index = self.seated.index(seat) + 1 if seat in self.seated else 0
        return self.seated[index:] + self.seated[:index]


def _start_of(seat: int, starts: Sequence[Start], story: Story) -> Start | None:
    """The clearest, and of those the latest."""

    def clearness(start: Start) -> tuple[Sign, bool, bool, float]:
        # A card that left the pile is clearer than any reach, but a mere stop there is less so.
        return (
            start.sign,
            start.seats[0] == seat,
            (start.verb == "take") == (start.sign is Sign.CLEAR),
            start.time,
        )

    own = (
        start
        for start in starts
        if seat in (start.seats[:2] if start.arm else start.seats)
        if start.time > story.since or (start.sign is Sign.CLEAR and seat != story.last)
    )
    return max(own, key=clearness, default=None)


def _cost(story: Story) -> float:
    return story.cost
