"""A round of Gulam Chor: the pairs that go down, and the card that is left."""

from dataclasses import replace

from companion.cards import DECK, Card, Rank
from companion.rules.counts import Counts
from companion.rules.events import UNREAD, Event, Reading
from companion.rules.gulam_chor.draws import DrawJudge
from companion.rules.options import Options
from companion.rules.round import Hindsight, Proof
from companion.rules.rulings import RoundResult
from companion.rules.view import RoundView
from companion.rules.words import counted, listed

_SHORT_PACK = tuple(card for card in DECK if card.rank <= Rank.FIVE or card.rank is Rank.JACK)


def pack_of(options: Options) -> tuple[Card, ...]:
    return _SHORT_PACK if options["short-pack"] else DECK


def is_pair(first: Card, second: Card, options: Options) -> bool:
    colours = {card.suit.is_red for card in (first, second) if card.suit}
    return first.rank is second.rank and (len(colours) == 1 or not options["same-colour"])


class GulamChorRound(DrawJudge):
    def begin(self) -> None:
        super().begin()
        self.pack = pack_of(self.options)
        self.counts = Counts.dealt(self.setup, len(self.pack) - 1)
        self.down: set[Card] = set()
        self.pairs: list[tuple[int, Reading, Reading]] = []
        self._shown: Card | None = None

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
        self.table_goes_on(seat)
        first, second = self._identify(event.cards)
        if first.card and second.card and not is_pair(first.card, second.card, self.options):
            cards, name = f"{first.label} and {second.label}", self.names[seat]
            why = "colour" if first.card.rank is second.card.rank else "rank"
            reason = f"{name} laid down {cards}, which are not the same {why}"
            proof = Proof(unsure=self.unless(event.certain))
            if self.foul("false-pair", seat, reason, f"{name}: those are not a pair", proof):
                return
            first, second = (reading if reading.sure else UNREAD for reading in (first, second))
        self.down.update(reading.card for reading in (first, second) if reading.card)
        self.pairs.append((seat, first, second))
        if seat in self.assumed_out:
            self.assumed_out.remove(seat)  # this is the pair that was assumed
        elif self.tracked:
            self._count_pair(event, read=first.certain and second.certain)

    def on_show(self, event: Event) -> None:
        seat = self.mover(event)
        self.table_goes_on(seat)
        if event.card and not self.may_be_odd(event.card):
            self.doubt("impossible-card", f"{event.card.label} cannot be the odd card", misread=True)
        others = [other for other in self.seated if other != seat and other not in self.out]
        if self.tracked and len(others) == 1:
            self.out += others
        self._shown = event.card
        self.end(seat)

    def on_lost_track(self, event: Event) -> None:
        self.stop_counting()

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
                self.doubt("impossible-card", f"{card.label} cannot be laid down in a pair now", misread=True)
                reading = UNREAD
            possible.append(reading)
        return possible

    def _count_pair(self, event: Event, read: bool) -> None:
        seat = self.mover(event)
        counts = self.counts.add(seat, -2)
        withheld = self.last is not None and (seat not in self.latest_draw or seat in self.pair_since_draw)
        if self.last and seat == self.turn:
            if counts.lost:
                self.rethink(self.at, Hindsight("drew", (seat,)))
            self.pair_in_turn.setdefault(seat, self.at)
        if counts.lost:
            self.doubt(
                "impossible-counts", "That hand was counted at fewer than two cards, so counting stops"
            )
            self.stop_counting()
            return
        if withheld and (read or not event.certain):
            self._withheld(event)
        if not event.seat_sure:
            self.unsure_pairs.append(self.at)
        if self.last:
            self.pair_since_draw[seat] = self.at
        self.recount(counts)

    def _withheld(self, event: Event) -> None:
        seat = self.mover(event)
        assert self.last
        name, cards = self.names[seat], listed([reading.label for reading in event.cards])
        draw, earlier = self.latest_draw.get(seat), self.pair_since_draw.get(seat)
        why = "has not drawn a card yet" if draw is None else "one drawn card makes only one pair"
        cites = [(draw or self.last).at, *([] if earlier is None else [earlier])]
        unsure = [d.at for d in (draw, self.last) if d and not d.sure] + [
            at for at in cites if at in self.unsure_pairs
        ]
        proof = Proof(cites, unsure=[*unsure, *self.unless(event.certain)])
        self.foul(
            "withheld-pair", seat, f"{name} kept back {cards}: {why}", f"{name} kept back {cards}", proof
        )

    def end(self, chor: int) -> None:
        left = {card.rank for card in self.pack if card not in self.down}
        rank = self._shown.rank if self._shown else left.pop() if len(left) == 1 else None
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
            phase="playing" if self.last or (self.pairs and not self.tracked) else "opening",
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
