"""Whose turn it is in Dutch and Kabloosh, and the moves of a turn that the camera may have missed."""

from abc import ABC
from dataclasses import replace
from typing import NamedTuple

from companion.rules.events import UNREAD, Event
from companion.rules.round import Hindsight, Proof
from companion.rules.slots.pile import Discard
from companion.rules.slots.table import CardJudge

STILL_HELD = Hindsight("still-held")  # of a draw: its discard came after all


class Turn(NamedTuple):
    seat: int
    at: int | None = None  # None for the dealer, before the first turn
    drawn: bool = True  # False after a call that came first
    unsure: tuple[int, ...] = ()
    guessed: bool = False  # it may have begun before `lost-track`


class Held(NamedTuple):
    seat: int
    at: int
    taken: Discard | None = None
    comes_late: bool = False


class Refusal(NamedTuple):
    seat: int
    at: int
    skipped: int | None  # if it skipped exactly one seat
    verb: str
    followed_through: bool = False  # with a discard


class TurnJudge(CardJudge, ABC):
    def begin(self) -> None:
        super().begin()
        self.latest = None if self.setup.dealer is None else Turn(self.setup.dealer)
        self.held: Held | None = None
        self.drawn = False  # by anyone
        self.blind = False  # from `lost-track` to the next draw or take
        self.turns = dict.fromkeys(self.seated, 0)
        self.turns_unsure: tuple[int, ...] = ()
        self.turns_lost = False
        self.refusals: list[Refusal] = []  # since the last turn began
        self.cut_short: Held | None = None  # the table went on from this, with no discard seen
        self.draws_unsure: list[int] = []  # discards of this turn that may have earned extra draws

    @property
    def holder(self) -> int | None:
        return self.held.seat if self.held else None

    @property
    def next_seat(self) -> int | None:
        """None where that is not known, or the last turn has been taken."""
        seat = self.after(self.latest.seat)[0] if self.latest else None
        return None if seat == self.caller else seat

    @property
    def turn(self) -> int | None:
        """Who should move next."""
        latest = self.latest
        if latest and (self.held or not latest.drawn or self.powers.left(latest.seat, "draw")):
            return latest.seat
        return self.next_seat

    def on_draw(self, event: Event) -> None:
        event = self._with_likeliest_seat(event)
        if self._may_begin(event):
            self.deal_one()
            self.held = Held(self.mover(event), self.at, comes_late=self.knows(STILL_HELD))

    def on_take(self, event: Event) -> None:
        event = self._with_likeliest_seat(event)
        if self._may_begin(event):
            if self.pile.top is None:
                self.doubt("missed-event", "A discard was taken, but none had been seen")
            taken = self.pile.take(self.at, event.time)
            self.held = Held(self.mover(event), self.at, taken, self.knows(STILL_HELD))

    def _with_likeliest_seat(self, event: Event) -> Event:
        """An unsure draw or take belongs to whoever was then seen to discard."""
        hindsight = self.notes.hindsight.get(self.at, ())
        return next(
            (replace(event, seat=h.seats[0]) for h in reversed(hindsight) if h.kind == "drawn-by"), event
        )

    def assume(self, hindsight: Hindsight) -> None:
        if hindsight.kind not in ("discard", "turn") or (self.held and self.held.comes_late):
            return
        self.assume_discard()
        if hindsight.kind == "turn":
            seat = hindsight.seats[0]
            self.doubt("missed-event", f"{self.names[seat]}'s turn was not seen, but the table went on")
            self.begin_turn(Turn(seat, self.at))
            self.held = Held(seat, self.at)
            self.assume_discard()

    def assume_discard(self) -> None:
        if held := self.held:
            self.doubt(
                "missed-event", f"{self.names[held.seat]}'s discard was not seen, but the table went on"
            )
            self.hands.forget(held.seat)
            self.pile.add(Discard(UNREAD, self.at))
            self.powers.unseen.add(held.seat)
            self.held, self.cut_short, self.oddities, self.pile.gone_back = None, held, [], ()

    def go_on_without_discard(self) -> None:
        held = self.held
        if held is None or held.comes_late:
            return
        if (since := self._first_oddity(held.seat)) is not None:
            self.rethink(since, Hindsight("discard"))
        if held.seat != self.caller:
            self.assume_discard()
            return
        self.pile.veil()  # a caller may leave the turn unfinished
        self.held, self.cut_short = None, held

    def go_on_without_turn(self, seat: int | None) -> None:
        """A later seat draws, or (None) hands are shown, before a seat that was skipped has moved."""
        for refusal in self.refusals:
            went_on = (
                refusal.followed_through if seat is None else seat not in (refusal.seat, refusal.skipped)
            )
            if went_on and refusal.skipped is not None and not (self.held and seat == self.holder):
                since = self._first_oddity(refusal.skipped, self.holder, until=refusal.at)
                self.rethink(refusal.at if since is None else since, Hindsight("turn", (refusal.skipped,)))

    def _first_oddity(self, *seats: int | None, until: int | None = None) -> int | None:
        return next((at for at, seat in self.oddities if seat is None or seat in seats or at == until), None)

    def begin_turn(self, turn: Turn) -> None:
        latest = self.latest
        if turn.drawn:
            self.check_trades()
            self.powers.lapse(turn.seat)
            self.pile.gone_back = ()
            self.drawn, self.blind = True, False
        if latest and latest.at is not None and latest.seat == turn.seat:
            self.powers.use(turn.seat, "draw")
        else:
            order = self.after(latest.seat) if latest else (turn.seat,)
            for seat in order[: order.index(turn.seat) + 1]:
                self.turns[seat] += 1
            self.draws_unsure = []
        self.turns_unsure += turn.unsure
        self.latest, self.refusals, self.oddities = turn, [], []

    def may_draw(self, seat: int, verb: str) -> bool:
        latest = self.latest
        if latest is None:
            return True
        if self.held:
            return False
        extra = verb == "draw" and self.powers.left(seat, "draw")
        return seat == self.next_seat or (seat == latest.seat and bool(extra or not latest.drawn))

    def may_draw_again(self, seat: int) -> tuple[int, ...] | None:
        """None if no discard could earn this seat an extra draw, or else the unsure ones that could."""
        return None

    def _may_begin(self, event: Event) -> bool:
        seat, latest = self.mover(event), self.latest
        self.go_on_without_turn(seat)
        called = any(r.verb == "call" and r.seat == self.next_seat for r in self.refusals)
        again = self.may_draw_again(seat) if event.verb == "draw" else None
        if self.held and (again is not None if seat == self.holder else called or seat == self.next_seat):
            self.go_on_without_discard()
        own_turn = latest is not None and latest.seat == seat
        guessed = self.blind or (own_turn and latest is not None and latest.guessed)
        if again is not None and seat in self.powers.unseen:
            self.powers.grant(seat, "draw", 2)
        if not self.may_draw(seat, event.verb):
            if self.refuse_turn(event, again or (), guessed=again is not None and guessed):
                return False
            self.assume_discard()
            if again is not None:
                self.powers.grant(seat, "draw", 2)
                del self.draws_unsure[:1]
        self.begin_turn(Turn(seat, self.at, unsure=self.unless(event.seat_sure), guessed=guessed))
        return True

    def refuse_turn(self, event: Event, unsure: tuple[int, ...] = (), guessed: bool = False) -> bool:
        """Raise `out-of-turn`, and say whether it stands."""
        seat, latest, turn = self.mover(event), self.latest, self.turn
        assert latest
        name, deed = (
            self.names[seat],
            {"draw": "drew", "take": "took the discard", "call": "called"}[event.verb],
        )
        if turn is None:
            why, short = "everyone has had their last turn", "no more turns"
        elif turn == seat:
            short = "discard first" if self.held else "draw from the deck"
            why = f"must {short}"
        else:
            why, short = f"it was {self.names[turn]}'s turn", f"wait, it is {self.names[turn]}'s turn"
        proof = Proof(
            cites=[] if latest.at is None else [latest.at],
            unsure=(*latest.unsure, *unsure, *self.call_unsure, *self.unless(event.seat_sure)),
            guessed=guessed,
        )
        if not self.foul("out-of-turn", seat, f"{name} {deed}, but {why}", f"{name}: {short}", proof):
            return False
        skipped = self.next_seat
        if skipped is not None and (self.after(skipped)[0] != seat or seat == self.caller):
            skipped = None
        self.refusals.append(Refusal(seat, self.at, skipped, event.verb))
        explained_by = self.holder if event.verb == "call" and seat == self.next_seat else seat
        self.oddities.append((self.at, explained_by))
        return True
