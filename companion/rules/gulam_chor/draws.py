"""The draws of Gulam Chor: whose turn it is, from whom, and who is safe."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from companion.rules.counts import Counts
from companion.rules.events import Event
from companion.rules.round import Hindsight, Proof, Round
from companion.rules.words import listed


class Draw(NamedTuple):
    seat: int
    giver: int
    at: int
    sure: bool = True


class _Refusal(NamedTuple):
    """A draw that was refused, and the misses of the camera's that would explain it."""

    draw: Draw
    laid_down: tuple[int, ...]  # the seats that it passed over, if each may have laid down its last pair
    skipped: int | None  # the one seat whose draw may not have been seen


class DrawJudge(Round, ABC):
    counts: Counts

    def begin(self) -> None:
        self.tracked = not self.options["pairs-only"]
        self.out: list[int] = []
        self.last: Draw | None = None
        self.latest_draw: dict[int, Draw] = {}
        self.pair_since_draw: dict[int, int] = {}
        self.unsure_pairs: list[int] = []  # which may have been someone else's
        self.assumed_out: set[int] = set()
        self.pair_in_turn: dict[
            int, int
        ] = {}  # by seat, one that may have come from a draw that was not seen
        self._refusal: _Refusal | None = None

    @abstractmethod
    def end(self, chor: int) -> None:
        """Only one seat has cards."""

    @property
    def turn(self) -> int | None:
        previous = self.last.seat if self.last else self.setup.dealer
        return self._next_with_cards(previous) if self.tracked and previous is not None else None

    @property
    def giver(self) -> int | None:
        return None if self.turn is None else self._next_with_cards(self.turn)

    def on_draw(self, event: Event) -> None:
        if not self.tracked:
            return
        draw = Draw(self.mover(event), event.targets[0].seat, self.at, event.seats_sure)
        if refusal := self._refusal:
            if refusal.laid_down and {draw.seat, draw.giver}.isdisjoint(refusal.laid_down):
                self.rethink(refusal.draw.at, Hindsight("laid-down", refusal.laid_down))
            if refusal.skipped is not None and draw.seat not in (refusal.skipped, refusal.draw.seat):
                self._rethink_draw(refusal.skipped, refusal.draw.at)
        for seat in (draw.seat, draw.giver):
            if seat in self.out and seat in self.pair_in_turn:
                self._rethink_draw(seat, self.at)  # its last pair was not its last cards after all
        if self._refuse(draw):
            self._refusal = self._explain(draw) or self._refusal
        else:
            self._draw(draw)

    def _rethink_draw(self, seat: int, at: int) -> None:
        self.rethink(self.pair_in_turn.get(seat, at), Hindsight("drew", (seat,)))

    def assume(self, hindsight: Hindsight) -> None:
        names = listed([self.names[seat] for seat in hindsight.seats])
        if hindsight.kind == "drew":
            self.doubt("missed-event", f"No draw was seen from {names}, but the table went on")
            self._draw(
                Draw(hindsight.seats[0], self._next_with_cards(hindsight.seats[0]), self.at, sure=False)
            )
            return
        self.doubt("missed-event", f"The table passed over {names}, whose last pair was not seen")
        for seat in hindsight.seats:
            self.assumed_out.add(seat)
            self.recount(self.counts.add(seat, -2).emptied(seat))

    def _refuse(self, draw: Draw) -> bool:
        """Raise the foul in a draw, if it has one, and say whether it stands."""
        skipped_drawers, skipped_givers = self._skipped_by(draw)
        name, turn = self.names[draw.seat], self.turn
        if turn is not None and (skipped_drawers or self.counts.is_empty(draw.seat)):
            kind, reason = "out-of-turn", f"{name} drew a card, but it was {self.names[turn]}'s turn"
            short = f"{name}: wait, it is {self.names[turn]}'s turn"
        elif skipped_givers or self.counts.is_empty(draw.giver) or draw.giver == draw.seat:
            giver = self.names[self._next_with_cards(draw.seat)]
            kind, short = "wrong-neighbour", f"{name} must draw from {giver}"
            reason = f"{name} drew from {self.names[draw.giver]}, but {giver} is the next with cards"
        else:
            return False
        return self.foul(
            kind, draw.seat, reason, short, self._proof_against(draw, skipped_drawers + skipped_givers)
        )

    def _proof_against(self, draw: Draw, skipped: list[int]) -> Proof:
        counts, last = self.counts, self.last
        empty = [seat for seat in (draw.seat, draw.giver) if counts.is_empty(seat)]
        slack = 2 * max(len(self.unsure_pairs), 1)
        by_count = empty or [seat for seat in skipped if counts.fewest(seat) <= slack]
        unsure = [d.at for d in (last, draw) if d and not d.sure] + (self.unsure_pairs if by_count else [])
        cards = counts.of(by_count[0]) if by_count else None
        return Proof(
            cites=[last.at] if last else [],
            unsure=unsure,
            guessed=bool(by_count and not counts.sure) or not self.assumed_out.isdisjoint(empty),
            counted=None if cards is None else (by_count[0], cards),
        )

    def _passed_over(self, draw: Draw) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The seats between the last drawer and this one, and between this one and the giver."""
        previous = self.last.seat if self.last else self.setup.dealer
        before = () if previous is None else self.after(previous)[: self.after(previous).index(draw.seat)]
        return before, self.after(draw.seat)[: self.after(draw.seat).index(draw.giver)]

    def _skipped_by(self, draw: Draw) -> tuple[list[int], list[int]]:
        """Those passed over who must have cards."""
        drawers, givers = ([s for s in seats if self.counts.fewest(s)] for seats in self._passed_over(draw))
        return drawers, givers

    def _explain(self, draw: Draw) -> _Refusal | None:
        drawers, givers = self._skipped_by(draw)
        passed = tuple(dict.fromkeys(drawers + givers))
        laid_down = all(self.counts.may_hold(seat, 2) for seat in passed) and draw.giver not in passed
        one_skipped = len(drawers) == 1 or (len(drawers) == 2 and self.counts.may_hold(drawers[1], 1))
        if one_skipped and self.pair_in_turn.get(drawers[0]) in [foul.at for foul in self.notes.fouls[-2:]]:
            laid_down = False  # a missed draw explains its withheld pair too
        if not (one_skipped or (laid_down and passed)):
            return None
        return _Refusal(draw, passed if laid_down else (), drawers[0] if one_skipped else None)

    def table_goes_on(self, seat: int) -> None:
        """A pair or a show by any seat that a refused draw concerned also leaves that draw standing."""
        refusal = self._refusal
        if (
            refusal
            and refusal.laid_down
            and seat in (refusal.draw.seat, refusal.draw.giver, *refusal.laid_down)
        ):
            self.rethink(refusal.draw.at, Hindsight("laid-down", refusal.laid_down))

    def _draw(self, draw: Draw) -> None:
        counts = self.counts
        if counts.is_empty(draw.seat) or counts.is_empty(draw.giver):
            self.stop_counting()
            return
        for seats in self._passed_over(draw):
            for seat in seats:
                counts = counts.emptied(seat)
        self.last = self.latest_draw[draw.seat] = draw
        self.pair_since_draw.pop(draw.seat, None)
        self.pair_in_turn.pop(draw.seat, None)
        self._refusal = None
        self.recount(counts if draw.sure else counts.doubted())
        self.recount(self.counts.add(draw.giver, -1).add(draw.seat, 1))

    def recount(self, counts: Counts) -> None:
        self.counts = counts
        self.out += [seat for seat in self.seated if counts.is_empty(seat) and seat not in self.out]
        if counts.lost:
            self.stop_counting()
        elif len(self.out) == len(self.seated) - 1:
            self.end(next(seat for seat in self.seated if seat not in self.out))

    def stop_counting(self) -> None:
        self.tracked, self._refusal, self.assumed_out = False, None, set()

    def _next_with_cards(self, seat: int) -> int:
        return next((other for other in self.after(seat) if not self.counts.is_empty(other)), seat)
