"""Hands at the deck. A draw leaves no mark, so a reach is believed as far as the turn bears it out."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from companion.gestures import Arm, Paused
from companion.readers.reader import Reports
from companion.readers.reports import Dealt, PlayedOn, PutRight, Report
from companion.readers.slots.board import Board
from companion.rules.events import Event

SETTLE_SECONDS = 1.0  # a reach waits this long to see whether it was only on the way to the pile
OVERLAP_SECONDS = 2.5  # and this long for the last player's discard
PASSING_SECONDS = 0.45  # a stop by the deck this close to the same arm's landing is part of that
PENALTY_CARD_SECONDS = 4.0  # from the deck to its place
PUT_BACK_SECONDS = 0.8  # at the least, from a draw to the card's return
JUST_BEFORE_SECONDS = 0.01


@dataclass(eq=False)
class Reach:
    paused: Paused
    seats: tuple[int, ...]
    noticed: float
    done: bool = False  # the arm has gone


@dataclass(frozen=True)
class Hold:
    """The start of a turn."""

    at: int | None
    time: float
    seen: bool  # a card was seen to go with the hand
    verb: str = "draw"


class Draws:
    def __init__(self, board: Board) -> None:
        self.board, self.reader = board, board.reader
        self.holds: dict[int, Hold] = {}  # by seat, until its discard
        self.last_discard = -1.0
        self._waiting: list[Reach] = []
        self._at_pile: tuple[int | None, float] = None, 0.0  # the last arm there, and when
        self._doubtful: dict[int, Paused] = {}  # by seat, since the last discard

    def reach(self, paused: Paused, seats: tuple[int, ...]) -> None:
        arm, landed = self._at_pile
        if arm == paused.arm.id and paused.time - landed < (
            PASSING_SECONDS if paused.took else SETTLE_SECONDS
        ):
            return
        same = next((reach for reach in self._waiting if reach.paused.arm.id == paused.arm.id), None)
        if same is None:
            self._waiting.append(Reach(paused, seats, self.reader.now))
        elif paused.took or same.paused.took is False:
            same.paused = paused

    def withdrew(self, arm: Arm) -> None:
        for reach in self._waiting:
            reach.done |= reach.paused.arm.id == arm.id

    def passed_by(self, arm: Arm | None, time: float) -> None:
        """This arm was at the pile then, so a stop beside it was no reach for the deck."""
        self._at_pile = arm.id if arm else None, time
        self._waiting = [
            reach
            for reach in self._waiting
            if not (arm and reach.paused.arm.id == arm.id and not reach.paused.took)
            or time - reach.paused.time - reach.paused.seconds > PASSING_SECONDS
        ]

    def forget_reaches(self) -> None:
        self._waiting, self._doubtful = [], {}

    def reached(self, seat: int) -> bool:
        return seat in self._doubtful or any(seat in reach.seats[:2] for reach in self._waiting)

    def on_time(self) -> Reports:
        for reach in list(self._waiting):
            waited, holder = self.reader.now - reach.noticed, self.board.round.holder
            early = holder is not None and holder not in reach.seats[:1] and waited < OVERLAP_SECONDS
            if (reach.done or waited > SETTLE_SECONDS) and not early and reach in self._waiting:
                self._waiting.remove(reach)
                yield from self._judge(reach)

    def _judge(self, reach: Reach) -> Reports:
        round_, paused, owing = self.board.round, reach.paused, self.board.owing
        seat = next((s for s in reach.seats[:2] if s in owing or round_.may_draw(s, "draw")), reach.seats[0])
        sure = len(reach.seats) == 1
        if seat in owing and paused.took is not False:
            self.board.pay_penalty(seat)
        elif (
            (hold := self.holds.get(seat)) and (foul := self.reader.foul_at(hold.at)) and seat != round_.turn
        ):
            if paused.time - hold.time > PUT_BACK_SECONDS:
                del self.holds[seat]
                yield PutRight(foul)
        elif seat == round_.holder:
            if hold and paused.took and not hold.seen:
                self.holds[seat] = replace(hold, seen=True)
        elif self._is_believable(seat, reach):
            yield from self.begin(
                Event("draw", seat, seat_sure=sure, time=paused.time), seen=bool(paused.took)
            )
        else:
            self._doubtful[seat] = paused

    def _is_believable(self, seat: int, reach: Reach) -> bool:
        round_, took = self.board.round, reach.paused.took
        if not round_.drawn and not round_.pile.cards and not (took and seat == round_.turn):
            return False  # the dealer may be turning up the first discard
        if round_.may_draw(seat, "draw"):
            # Extra draws may be left unused, and after a gap nobody knows whose turn it is.
            return bool(took) or (
                took is None and round_.turn in (seat, round_.next_seat) and not round_.blind
            )
        return bool(took) and len(reach.seats) == 1 and not self.board.owing and not round_.showing

    def begin(self, event: Event, *, seen: bool) -> Generator[Report, None, int | None]:
        """Report a draw or a take."""
        assert event.seat is not None and event.time is not None
        seat, time = event.seat, max(event.time, self.last_discard + JUST_BEFORE_SECONDS)
        yield from self.drop_unproved()
        yield from self._see_if_turned_up(seat)
        event = yield from self._allow_for_first_turn(replace(event, time=time))
        yield from self._play_on_for(event)
        at = yield from self.reader.say_in_order(event)
        if not self.reader.foul_at(at):
            self.holds = {}
        self.holds[seat] = Hold(at, time, seen, event.verb)
        self._waiting = [reach for reach in self._waiting if reach.seats[0] != seat]
        return at

    def infer(self, seat: int, discarded: float, *, sure: bool) -> Generator[Report, None, int | None]:
        """A discard shows that there was a draw."""
        reaches = [reach.paused for reach in self._waiting if seat in reach.seats[:2]]
        paused = reaches[-1] if reaches else self._doubtful.get(seat)
        time = (
            min(paused.time, discarded - JUST_BEFORE_SECONDS) if paused else discarded - JUST_BEFORE_SECONDS
        )
        return (yield from self.begin(Event("draw", seat, seat_sure=sure, time=time), seen=True))

    def discarded(self, seat: int, time: float) -> None:
        self.holds.pop(seat, None)
        self._doubtful, self.last_discard = {}, time

    def drop_unproved(self) -> Reports:
        """Play has moved on, and a card that seemed drawn out of turn was neither put back nor discarded."""
        round_ = self.board.round
        for seat, hold in list(self.holds.items()):
            if hold.verb == "draw" and self.reader.foul_at(hold.at) and seat != round_.holder:
                del self.holds[seat]
                yield from self.reader.withdraw(hold.at)

    def drop_feint(self, seat: int) -> Reports:
        """A hand that only touched the deck made no draw, if its owner then does something else."""
        if (hold := self.holds.get(seat)) and not hold.seen and hold.verb == "draw":
            del self.holds[seat]
            yield from self.reader.withdraw(hold.at)

    def penalty_landed(self, seat: int, time: float) -> Reports:
        """The card that was drawn is a penalty for a foul that the camera did not see."""
        self.board.pay_penalty(seat)
        self._waiting = [r for r in self._waiting if r.seats[0] != seat or r.paused.time > time]
        self._doubtful.pop(seat, None)
        hold = self.holds.get(seat)
        if hold and hold.verb == "draw" and 0 <= time - hold.time < PENALTY_CARD_SECONDS:
            del self.holds[seat]
            yield from self.reader.withdraw(hold.at)

    def _see_if_turned_up(self, seat: int) -> Reports:
        """If the first player starts the pile and then takes a turn, that first card was only turned up."""
        moves = [(at, event) for at, event in self.reader.match.events if event.verb not in ("peek", "snap")]
        if [(event.verb, event.seat) for _, event in moves] == [
            ("draw", seat),
            ("discard", seat),
        ] and not self.board.round.may_draw(seat, "draw"):
            (drawn, _), (discarded, discard) = moves
            yield from self.reader.revise(discarded, Event("up", cards=discard.cards))
            yield from self.reader.withdraw(drawn)

    def _allow_for_first_turn(self, event: Event) -> Generator[Report, None, Event]:
        """Who starts follows from who dealt, which the camera may not have seen."""
        match, round_ = self.reader.match, self.board.round
        if round_.drawn or event.seat is None or round_.may_draw(event.seat, event.verb):
            return event
        seated = round_.seated
        dealer = self.reader.deal.dealer(seated, hint=seated[seated.index(event.seat) - 1])
        if dealer is not None and not match.started:
            yield Dealt(self.reader.now, dealer)
        return replace(event, seat_sure=event.seat_sure and dealer == self.board.round.setup.dealer)

    def _play_on_for(self, event: Event) -> Reports:
        """A turn that was taken out of order stands, if the next one follows on from it."""
        for refusal in self.board.round.refusals:
            foul = self.reader.foul_at(refusal.at)
            if foul and refusal.followed_through and self.reader.match.preview(event).fouls:
                yield PlayedOn(foul)
