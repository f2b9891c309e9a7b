"""Gulam Chor: lay down pairs, draw from your neighbour, and do not be left with the odd jack."""

from dataclasses import replace
from typing import NamedTuple

from companion.cards import DECK, Card, Rank
from companion.rules.counts import Counts
from companion.rules.events import UNREAD, Event, Reading
from companion.rules.game import FoulKind, Game
from companion.rules.options import Option, Options
from companion.rules.round import Hindsight, Proof, Round
from companion.rules.rulings import RoundResult
from companion.rules.view import RoundView
from companion.rules.words import counted, listed

_SHORT_PACK = tuple(card for card in DECK if card.rank <= Rank.FIVE or card.rank is Rank.JACK)


def pack_of(options: Options) -> tuple[Card, ...]:
    return _SHORT_PACK if options["short-pack"] else DECK


def is_pair(first: Card, second: Card, options: Options) -> bool:
    colours = {card.suit.is_red for card in (first, second) if card.suit}
    return first.rank is second.rank and (len(colours) == 1 or not options["same-colour"])


class _Draw(NamedTuple):
    seat: int
    giver: int
    at: int
    sure: bool = True


class _Refusal(NamedTuple):
    """A draw that was refused, and the miss of the camera's that would explain it."""

    draw: _Draw
    gap: Hindsight
    since: int  # the first event that the gap explains


class GulamChorRound(Round):
    def begin(self) -> None:
        self.pack = pack_of(self.options)
        self.tracked = not self.options["pairs-only"]
        self.counts = Counts.dealt(self.setup, len(self.pack) - 1)
        self.down: set[Card] = set()
        self.pairs: list[tuple[int, Reading, Reading]] = []
        self.out: list[int] = []
        self._last: _Draw | None = None
        self._latest_draw: dict[int, _Draw] = {}
        self._pair_since_draw: dict[int, int] = {}
        self._unsure_pairs: list[int] = []  # which may have been someone else's, or have gone back
        self._assumed_out: set[int] = set()
        self._unexplained_pair: dict[int, int] = {}  # since the last draw, by seat
        self._refusal: _Refusal | None = None

    @property
    def turn(self) -> int | None:
        previous = self._last.seat if self._last else self.setup.dealer
        return self._next_with_cards(previous) if self.tracked and previous is not None else None

    @property
    def giver(self) -> int | None:
        return None if self.turn is None else self._next_with_cards(self.turn)

    @property
    def pairs_to_come(self) -> int:
        return max(len(self.pack) // 2 - 1 - len(self.pairs), 0)

    def may_be_odd(self, card: Card) -> bool:
        return (
            card in self.pack
            and card not in self.down
            and (card.rank is Rank.JACK or bool(self.options["any-card"]))
        )

    def on_pair(self, event: Event) -> None:
        seat = self.mover(event)
        self._table_goes_on(seat)
        first, second = self._identify(event.cards)
        if first.card and second.card and not is_pair(first.card, second.card, self.options):
            cards, name = f"{first.label} and {second.label}", self.names[seat]
            why = "colour" if first.card.rank is second.card.rank else "rank"
            reason = f"{name} laid down {cards}, which are not the same {why}"
            if self.foul(
                "false-pair",
                seat,
                reason,
                f"{name}: {cards} are no pair",
                Proof(unsure=self.unless(event.certain)),
            ):
                return
            first, second = (reading if reading.sure else UNREAD for reading in (first, second))
        self.down.update(reading.card for reading in (first, second) if reading.card)
        self.pairs.append((seat, first, second))
        if seat in self._assumed_out:
            self._assumed_out.remove(seat)  # this is the pair that was assumed
        elif self.tracked:
            self._count_pair(event, read=first.certain and second.certain)

    def on_draw(self, event: Event) -> None:
        if not self.tracked:
            return
        draw = _Draw(self.mover(event), event.targets[0].seat, self.at, event.seats_sure)
        if refusal := self._refusal:
            passed = {draw.seat, draw.giver} if refusal.gap.kind == "laid-down" else {draw.seat}
            repeated = refusal.gap.kind == "drew" and draw.seat == refusal.draw.seat
            if passed.isdisjoint(refusal.gap.seats) and not repeated:
                self.rethink(refusal.since, refusal.gap)
        if self._refuse(draw):
            self._refusal = self._explain(draw) or self._refusal
        else:
            self._draw(draw)

    def on_show(self, event: Event) -> None:
        seat = self.mover(event)
        self._table_goes_on(seat)
        if event.card and not self.may_be_odd(event.card):
            self.doubt("impossible-card", f"{event.card.label} cannot be the odd card", unsure=[self.at])
        others = [other for other in self.seated if other != seat and other not in self.out]
        if self.tracked and len(others) == 1:
            self.out += others
        self._end(seat, event.card)

    def on_lost_track(self, event: Event) -> None:
        self._stop_counting()
        self.down = set()

    def assume(self, hindsight: Hindsight) -> None:
        names = listed([self.names[seat] for seat in hindsight.seats])
        if hindsight.kind == "drew":
            self.doubt("missed-event", f"No draw was seen from {names}, but the table went on")
            self._draw(
                _Draw(hindsight.seats[0], self._next_with_cards(hindsight.seats[0]), self.at, sure=False)
            )
            return
        self.doubt("missed-event", f"The table passed over {names}, whose last pair was not seen")
        for seat in hindsight.seats:
            self._assumed_out.add(seat)
            self._recount(self.counts.add(seat, -2).emptied(seat))

    def _identify(self, readings: tuple[Reading, ...]) -> list[Reading]:
        """The cards as they count: unread, where they cannot be."""
        cards = [reading.card for reading in readings]
        jacks = sum(card.rank is Rank.JACK for card in self.down)
        no_jacks_left = (
            jacks >= 2 and not self.options["any-card"] and all(c and c.rank is Rank.JACK for c in cards)
        )
        possible = []
        for reading in readings:
            card = reading.card
            if card and (
                no_jacks_left or card in self.down or card not in self.pack or cards.count(card) > 1
            ):
                self.doubt(
                    "impossible-card", f"{card.label} cannot be laid down in a pair now", unsure=[self.at]
                )
                reading = UNREAD
            possible.append(reading)
        return possible

    def _count_pair(self, event: Event, read: bool) -> None:
        seat = self.mover(event)
        counts = self.counts.add(seat, -2)
        withheld = self._last is not None and (seat not in self._latest_draw or seat in self._pair_since_draw)
        if withheld or counts.lost:
            self._unexplained_pair.setdefault(seat, self.at)
        if counts.lost:
            self.doubt(
                "impossible-counts", "That hand was counted at fewer than two cards, so counting stops"
            )
            self._stop_counting()
            return
        if withheld and (read or not event.certain):
            self._withheld(event)
        if not event.seat_sure:
            self._unsure_pairs.append(self.at)
        if self._last:
            self._pair_since_draw[seat] = self.at
        self._recount(counts)

    def _withheld(self, event: Event) -> None:
        seat = self.mover(event)
        assert self._last
        name, cards = self.names[seat], listed([reading.label for reading in event.cards])
        draw, earlier = self._latest_draw.get(seat), self._pair_since_draw.get(seat)
        why = "has not drawn a card yet" if draw is None else "one drawn card makes only one pair"
        cites = [(draw or self._last).at, *([] if earlier is None else [earlier])]
        unsure = [d.at for d in (draw, self._last) if d and not d.sure] + [
            at for at in cites if at in self._unsure_pairs
        ]
        proof = Proof(cites, unsure=[*unsure, *self.unless(event.certain)])
        self.foul(
            "withheld-pair", seat, f"{name} kept back {cards}: {why}", f"{name} kept back {cards}", proof
        )

    def _refuse(self, draw: _Draw) -> bool:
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

    def _proof_against(self, draw: _Draw, skipped: list[int]) -> Proof:
        counts, last = self.counts, self._last
        empty = [seat for seat in (draw.seat, draw.giver) if counts.is_empty(seat)]
        slack = 2 * max(len(self._unsure_pairs), 1)
        by_count = empty or [seat for seat in skipped if counts.fewest(seat) <= slack]
        unsure = [d.at for d in (last, draw) if d and not d.sure] + (self._unsure_pairs if by_count else [])
        cards = counts.of(by_count[0]) if by_count else None
        return Proof(
            cites=[last.at] if last else [],
            unsure=unsure,
            guessed=bool(by_count and not counts.sure) or not self._assumed_out.isdisjoint(empty),
            counted=None if cards is None else (by_count[0], cards),
        )

    def _passed_over(self, draw: _Draw) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The seats between the last drawer and this one, and between this one and the giver."""
        previous = self._last.seat if self._last else self.setup.dealer
        before = () if previous is None else self.after(previous)[: self.after(previous).index(draw.seat)]
        return before, self.after(draw.seat)[: self.after(draw.seat).index(draw.giver)]

    def _skipped_by(self, draw: _Draw) -> tuple[list[int], list[int]]:
        """Those passed over who must have cards."""
        drawers, givers = ([s for s in seats if self.counts.fewest(s)] for seats in self._passed_over(draw))
        return drawers, givers

    def _explain(self, draw: _Draw) -> _Refusal | None:
        drawers, givers = self._skipped_by(draw)
        skipped = tuple(dict.fromkeys(drawers + givers))
        if skipped and all(self.counts.may_hold(seat, 2) for seat in skipped) and draw.giver not in skipped:
            return _Refusal(draw, Hindsight("laid-down", skipped), self.at)
        emptied = len(drawers) == 2 and self.counts.may_hold(drawers[1], 1)
        if len(drawers) == 1 or emptied:
            return _Refusal(
                draw, Hindsight("drew", (drawers[0],)), self._unexplained_pair.get(drawers[0], self.at)
            )
        return None

    def _table_goes_on(self, seat: int) -> None:
        """A pair or a show by any seat that a refused draw concerned also leaves that draw standing."""
        refusal = self._refusal
        if (
            refusal
            and refusal.gap.kind == "laid-down"
            and seat in (refusal.draw.seat, refusal.draw.giver, *refusal.gap.seats)
        ):
            self.rethink(refusal.since, refusal.gap)

    def _draw(self, draw: _Draw) -> None:
        counts = self.counts
        if counts.is_empty(draw.seat) or counts.is_empty(draw.giver):
            self._stop_counting()
            return
        for seats in self._passed_over(draw):
            for seat in seats:
                counts = counts.emptied(seat)
        self._last = self._latest_draw[draw.seat] = draw
        self._pair_since_draw.pop(draw.seat, None)
        self._unexplained_pair, self._refusal = {}, None
        self._recount(counts if draw.sure else counts.doubted())
        self._recount(self.counts.add(draw.giver, -1).add(draw.seat, 1))

    def _recount(self, counts: Counts) -> None:
        self.counts = counts
        self.out += [seat for seat in self.seated if counts.is_empty(seat) and seat not in self.out]
        if counts.lost:
            self._stop_counting()
        elif len(self.out) == len(self.seated) - 1:
            self._end(next(seat for seat in self.seated if seat not in self.out), None)

    def _stop_counting(self) -> None:
        self.tracked, self._refusal, self._assumed_out = False, None, set()

    def _next_with_cards(self, seat: int) -> int:
        return next((other for other in self.after(seat) if not self.counts.is_empty(other)), seat)

    def _end(self, chor: int, shown: Card | None) -> None:
        left = {card.rank for card in self.pack if card not in self.down}
        rank = shown.rank if shown else left.pop() if len(left) == 1 else None
        aside = f" The odd card was the {rank.name.lower()}." if rank and self.options["any-card"] else ""
        out = tuple(seat for seat in self.out if seat != chor)
        summary = f"{self.names[chor]} is the chor.{aside}"
        self.result = RoundResult(True, losers=(chor,), out=out, points={chor: 1}, summary=summary)

    def view(self) -> RoundView:
        turn, giver = self.turn, self.giver
        if turn is None or giver is None:
            prompt = "Lay down your pairs" if self.pairs_to_come else "Show the last card"
        else:
            prompt = f"{self.names[turn]} draws from {self.names[giver]}"
        labels = [(seat, tuple(r.label if r.card else "?" for r in pair)) for seat, *pair in self.pairs]
        safe = (f"Safe: {listed([self.names[seat] for seat in self.out])}",) if self.out else ()
        return RoundView(
            phase="playing" if self._last or (self.pairs and not self.tracked) else "opening",
            prompt=prompt,
            seats=tuple(
                replace(
                    view,
                    cards=self.counts.of(view.seat) if self.tracked else None,
                    safe=view.seat in self.out,
                    pairs=tuple((pair[0], pair[1]) for seat, pair in labels if seat == view.seat),
                )
                for view in self.seat_views()
            ),
            lines=(f"{counted(self.pairs_to_come, 'pair')} to go", *safe),
            turn=turn,
            giver=giver,
            safe=tuple(self.out),
        )

    def hidden(self) -> tuple[str, ...]:
        left = [card.label for card in self.pack if card not in self.down]
        return (f"Never laid down: {listed(left)}",)


GULAM_CHOR = Game(
    name="gulam-chor",
    title="Gulam Chor",
    spellings=("gulaam-chor", "ghulam-chor"),
    summary=(
        "One jack is put aside.",
        "Lay down your pairs.",
        "Draw from the next seat.",
        "Whoever is left with the",
        "odd jack is the chor.",
    ),
    layout="pairs",
    round=GulamChorRound,
    clockwise=False,
    turned_by="short-pack",
    fewest_wins=True,
    moves={"pair": "SEAT pair CARD CARD", "draw": "SEAT draw SEAT", "show": "SEAT show CARD"},
    fouls=(
        FoulKind("false-pair", "False pair", "Take the cards back"),
        FoulKind("withheld-pair", "Withheld pair", "The pair stays down", refuses_move=False),
        FoulKind("out-of-turn", "Out of turn", "Give the card back", reminder=True),
        FoulKind("wrong-neighbour", "Wrong neighbour", "Give the card back", reminder=True),
    ),
    house_rules=(
        Option("short-pack", "Short pack"),
        Option("any-card", "Any card aside"),
        Option("same-colour", "Same colour"),
        Option("pairs-only", "Pairs only", on_when_live=True),
    ),
)
