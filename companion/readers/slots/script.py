"""The lines of the record that a story comes to, and which of them are sure enough to rest a foul on."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from companion.cards import JOKER
from companion.readers.faces import evidence_of
from companion.readers.reports import Evidence
from companion.readers.slots.board import Board
from companion.readers.slots.odds import SHORTEST_TURN_SECONDS
from companion.readers.slots.pile import Throw
from companion.readers.slots.starts import GRASP_SECONDS, ONE_REACH_SECONDS, Sign, Start
from companion.readers.slots.story import Move, Role, Story
from companion.readers.slots.touches import Deed
from companion.rules.events import PENALTY_SLOT, UNSEEN_SLOT, Event

SURE_MARGIN = 2.5  # by which any other story of a throw must cost more
SNAP_MARGIN = 1.25  # or less, for a snap whose slot was seen to empty
JUST_SECONDS = 0.01
PUT_BACK_SECONDS = 10.0  # at the most, from a draw to the card's return


@dataclass(frozen=True)
class Line:
    key: Hashable  # what was seen
    event: Event
    evidence: Evidence | None = None
    undone: bool = False  # the table was seen to take it back
    hunch: bool = False  # worth writing only as a reminder of whose turn it is
    faint: bool = False  # a hand stopped at the deck, and no card was seen to go with it
    inferred: bool = False  # from the discard that followed it
    lapsed: bool = False  # nothing came of it, so it is no foul


class Script:
    def __init__(
        self, board: Board, before: Story, stories: Sequence[Story], starts: Sequence[Start], ended: bool
    ) -> None:
        self.board, self._before, self._stories, self._starts = board, before, stories, starts
        self._story, self._ended = stories[0], ended

    def lines(self) -> list[Line]:
        """In the order that they happened."""
        lines: dict[Hashable, Line] = {}
        since = self._before.since
        for move in self._story.moves:
            for line in (*self._begun(move, since), *self._thrown(move)):
                lines.setdefault(line.key, line)
            since = move.throw.face.time if move.role in (Role.TURN, Role.UP) else since
        for seat, start in self._story.waiting:
            if start.sign is Sign.CLEAR or not self._ended:
                line = self._start(seat, start, since, sure=len(start.seats) == 1)
                lines.setdefault(
                    start, replace(line, faint=start.sign is not Sign.CLEAR, lapsed=self._has_lapsed(start))
                )
        strays = list(self._strays([start for start in self._starts if start not in lines]))
        return sorted([*lines.values(), *strays], key=lambda line: line.event.time or 0.0)

    def _has_lapsed(self, start: Start) -> bool:
        return self._ended or self.board.reader.now - start.time > PUT_BACK_SECONDS

    def _begun(self, move: Move, since: float) -> Iterator[Line]:
        if move.role not in (Role.TURN, Role.RETURN):
            return
        for seat, begun in move.unfinished:
            yield self._start(seat, begun, since, sure=seat != move.seat and len(begun.seats) == 1)
        start, landed = move.start, move.throw.face.time
        sure = self._is_sure_of_seat(move) and (move.in_order or self._is_surely_out_of_turn(move, since))
        if start is None:
            drew = min(max(landed - SHORTEST_TURN_SECONDS, since + JUST_SECONDS), landed - JUST_SECONDS / 2)
            yield Line(
                (move.throw, "start"), Event("draw", move.seat, seat_sure=sure, time=drew), inferred=True
            )
        else:
            undone = move.role is Role.RETURN and not move.in_order
            yield self._start(move.seat, start, since, sure=sure, undone=undone)

    @staticmethod
    def _start(seat: int, start: Start, since: float, *, sure: bool, undone: bool = False) -> Line:
        time, sure = max(start.time, since + JUST_SECONDS), sure and start.can_prove_a_foul
        return Line(start, Event(start.verb, seat, seat_sure=sure, time=time), undone=undone)

    def _is_surely_out_of_turn(self, move: Move, since: float) -> bool:
        """Nothing was seen that could have been the turn that was due."""
        start = move.start
        others = (s for s in self._starts if since < s.time < move.throw.face.time and s.sign is Sign.CLEAR)
        seen = start is not None and start.sign is not Sign.FAINT and all(other is start for other in others)
        return seen and all(self._margin(each, role=True) >= SURE_MARGIN for each in self._earlier(move))

    def _thrown(self, move: Move) -> Iterator[Line]:
        throw, face = move.throw, move.throw.face
        if move.role is Role.NOTHING or (move.role is Role.RETURN and not move.in_order):
            return
        if move.role is Role.UP:
            event = Event("up", cards=(face.reading,), time=face.time)
        else:
            event = self._snap(move) if move.role is Role.SNAP else self._discard(move)
        other = next((seat for seat in throw.seats if seat != move.seat), None)
        evidence = evidence_of(face, other_seat=other, replay=throw.replay)
        yield Line(throw, event, evidence, undone=throw.taken_back or move.role is Role.RETURN)

    def _snap(self, move: Move) -> Event:
        """The table's own taking back of a card settles what the camera could not."""
        throw, source = move.throw, move.source
        emptied = source is not None and source.left_bare_at(throw.face.time)
        slot = self.board.slot_name(source.spot if source else None)
        slot = UNSEEN_SLOT if slot == PENALTY_SLOT and not throw.taken_back else slot
        contested = throw.raced and bool(self.board.round.options.get("first-snap-only"))
        clear = self._margin(move, role=True) >= SNAP_MARGIN
        if throw.fits and not contested:
            sure = self._is_sure_of_seat(move)
        else:
            sure = emptied and clear and not throw.raced
        sure &= not (throw.veiled or throw.unwatched or self._lies_on_doubtful(move))
        sure |= throw.taken_back and (emptied or (clear and throw.late))  # a made-up face also goes again
        sure &= throw.fits or not (throw.stray or self._may_lie_on_unseen(move) or self._may_be_a_turn(move))
        sure |= throw.penalised
        return Event("snap", move.seat, (throw.face.reading,), slot, seat_sure=sure, time=throw.face.time)

    def _lies_on_doubtful(self, move: Move) -> bool:
        """The cards beneath it may not be on the pile as the rules have them."""
        for under in reversed(self._earlier(move)):
            if under.throw.unwatched or under.role in (Role.NOTHING, Role.RETURN) or not under.in_order:
                return True
            if under.role is not Role.SNAP and under.throw.lying:
                break
        return False

    def _may_be_a_turn(self, snap: Move) -> bool:
        """Its thrower had drawn, and had yet to discard."""
        later = (move for move in self._story.moves[len(self._earlier(snap)) :] if move.seat == snap.seat)
        return any(move.start and move.start.time < snap.throw.face.time for move in later)

    def _earlier(self, move: Move) -> tuple[Move, ...]:
        return self._story.moves[: self._story.moves.index(move)]

    def _may_lie_on_unseen(self, move: Move) -> bool:
        """Another player had a card in hand, and was never seen to discard it."""
        time = move.throw.face.time
        discarded = [
            m.start
            for m in self._story.moves
            if m.role is Role.TURN and m.seat in m.throw.seats and not m.throw.fits  # or it may be a snap too
        ]
        turns = [
            m.throw.face.time for m in self._story.moves if m.role is Role.TURN and m.throw.face.time < time
        ]
        since = max(turns, default=self._before.since)
        return any(
            since < start.time < time - SHORTEST_TURN_SECONDS
            and start.sign is not Sign.FAINT
            and start not in discarded
            for start in self._starts
        )

    def _discard(self, move: Move) -> Event:
        face, start = move.throw.face, move.start
        source, sure = move.source, self._is_sure_of_seat(move)
        took = start is not None and start.verb == "take"
        thrown_back = start is not None and start.taken is not None and start.taken.card == face.card
        twin = face.card == JOKER and source is not None and move.role is Role.TURN
        if (source or took) and (twin or not thrown_back):
            slot = self.board.slot_name(source.spot if source else None)
            sure = sure and slot != PENALTY_SLOT
            return Event("replace", move.seat, (face.reading,), slot, seat_sure=sure, time=face.time)
        # A taken card that comes out of a slot was kept, and the discard that made room for it was missed.
        sure &= not (source and source.deed is Deed.LIFTED)
        if start and thrown_back:  # so too if play has gone on since the take
            sure &= not any(m.throw.face.time > start.time and not m.throw.fits for m in self._earlier(move))
            sure &= not self._drew_between(move.seat, start.time, face.time)
        return Event("discard", move.seat, (face.reading,), seat_sure=sure, time=face.time)

    def _drew_between(self, seat: int, since: float, until: float) -> bool:
        draws = (start for start in self._starts if start.verb == "draw" and start.sign is Sign.CLEAR)
        return any(seat in start.seats[:2] and since < start.time < until for start in draws)

    def _is_sure_of_seat(self, move: Move) -> bool:
        return move.throw.seats == (move.seat,) or self._margin(move, role=False) >= SURE_MARGIN

    def _margin(self, move: Move, *, role: bool) -> float:
        """How much more it costs to give this throw to another seat, or with `role` to read it otherwise."""
        index = self._story.moves.index(move)
        rivals = (
            story.cost - self._story.cost
            for story in self._stories
            if story.moves[index].seat != move.seat or (role and story.moves[index].role is not move.role)
        )
        return next(rivals, float("inf"))

    def _strays(self, spare: Sequence[Start]) -> Iterator[Line]:
        """A card drawn out of turn is a foul once it is seen to go back, and until then a hunch."""
        throws = [move.throw for move in self._story.moves]
        latest = max((throw.face.time for throw in throws), default=self._before.since)
        ready = [start for start in spare if self.board.reader.now >= start.ready]
        began = self._before.since if self._before.begun else throws[0].face.time if throws else math.inf
        for start in ready:
            if start.sign is not Sign.CLEAR or len(start.seats) > 1 or start.time < began:
                continue
            event = Event(start.verb, start.seats[0], seat_sure=start.can_prove_a_foul, time=start.time)
            if start.verb == "draw" and any(_puts_back(start, later, throws) for later in ready):
                yield Line(start, event, undone=True)
            elif start.time > latest and not self._story.waiting:
                yield Line(start, event, hunch=True, lapsed=self._has_lapsed(start))


def _puts_back(drawn: Start, later: Start, throws: Sequence[Throw]) -> bool:
    """The same player comes back to the deck, with no card played meanwhile."""
    same = later.verb == "draw" and later.seats[0] == drawn.seats[0]
    carried = drawn.seconds > GRASP_SECONDS and later.sign is not Sign.CLEAR
    idle = not any(drawn.time - SHORTEST_TURN_SECONDS / 2 < throw.face.time < later.time for throw in throws)
    idle &= not any(throw.arm and drawn.arm and throw.arm.id == drawn.arm.id for throw in throws)
    return same and carried and idle and ONE_REACH_SECONDS < later.time - drawn.time < PUT_BACK_SECONDS
