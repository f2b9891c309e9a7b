"""A round of Kazhuta: whose card it is, and what becomes of one that is out of turn."""

from dataclasses import replace
from typing import NamedTuple

from companion.cards import DECK, Card, Rank, Suit
from companion.rules.counts import Counts
from companion.rules.events import UNREAD, Event
from companion.rules.kazhuta.endings import TrickJudge
from companion.rules.kazhuta.hands import Claim, Hands
from companion.rules.kazhuta.trick import Play, Trick
from companion.rules.round import Hindsight, Proof
from companion.rules.rulings import RoundResult
from companion.rules.view import RoundView
from companion.rules.words import listed

OPENER = Card(Rank.ACE, Suit.SPADES)


class _Objection(NamedTuple):
    kind: str
    reason: str
    short: str
    proof: Proof


class KazhutaRound(TrickJudge):
    def begin(self) -> None:
        self.counts = Counts.dealt(self.setup, len(DECK))
        self.hands = Hands({seat: self.counts.fewest(seat) for seat in self.seated})
        self.trick = Trick()
        self.out = []
        self._impossible: Play | None = None
        self._ended_on_trust = False

    @property
    def complete(self) -> bool:
        """Whether the trick on the table is ready to be thrown away or picked up."""
        return bool(self.trick.plays) and not self.trick.may_go_on(trust=True)

    @property
    def collector(self) -> int | None:
        fates = self.trick.fates(trust=True) if self.complete else set()
        return min(fates).seat if len(fates) == 1 and min(fates).struck else None

    @property
    def turn(self) -> int | None:
        """Whose card is next, if that is known. Once a trick is complete, it is the next leader."""
        if self.trick.plays and not self.complete:
            out = self.trick.may_be_out.intersection(self.trick.passed)
            return min(self.trick.waiting, key=out.__contains__)
        fates = self.trick.fates(trust=True) if self.trick.plays else self.last.fates if self.last else ()
        return next(iter(self.leaders(fates)), None) if len(fates) == 1 else None

    def rule(self, event: Event, at: int) -> None:
        if self._ended_on_trust and self._goes_on_from_last_trick(event):
            self._ended_on_trust, self.result = False, RoundResult()
        super().rule(event, at)

    def on_play(self, event: Event) -> None:
        seat = self.mover(event)
        self._make_room_for(seat)
        objection = self._object_to(event)
        if objection and self.would_stand(seat, objection.proof):
            play = self._show(event)
            if not self.result.finished:
                self.foul(objection.kind, seat, objection.reason, objection.short, objection.proof)
                self.refused += (play,)
                self.punish(objection.kind, seat)
        else:
            self._play(event, disputed=objection is not None)
            if objection and not self.result.finished:
                self.foul(objection.kind, seat, objection.reason, objection.short, objection.proof)
        self.test_counts()
        self._end_if_decided()

    def on_expose(self, event: Event) -> None:
        self._show(event)
        self.test_counts()

    def on_lost_track(self, event: Event) -> None:
        self.counts = self.counts.forgotten()
        on_the_table = {play.seat for play in self.trick.plays}
        self.counts = replace(self.counts, gone=self.counts.gone - on_the_table)
        self.hands = Hands(dict.fromkeys(self.seated, 0))
        self.trick, self.last, self.refused, self._impossible = Trick(), None, (), None
        self.opened = self.blind = True

    def assume(self, hindsight: Hindsight) -> None:
        if hindsight.kind == "missed":
            self.assume_cards(hindsight.seats)
        else:
            self.trick = replace(self.trick, may_be_out=self.trick.may_be_out - {*hindsight.seats})

    def punish(self, kind: str, seat: int) -> None:
        if kind == "out-of-turn" and self.trick.plays and seat not in self.trick.jumpers:
            self.trick = replace(self.trick, jumpers=(*self.trick.jumpers, seat))
        super().punish(kind, seat)

    def _make_room_for(self, seat: int) -> None:
        """A second card from one seat can show that the first was not theirs to keep on the table."""
        trick = self.trick
        if seat in trick.may_be_out and seat in trick.passed and trick.plays[-1].reading.card:
            later = next(
                p for p in trick.plays if seat in trick.order[: (*trick.order, p.seat).index(p.seat)]
            )
            self.rethink(later.at, Hindsight("has-cards", (seat,)))
        first = next((play for play in trick.plays if play.seat == seat), None)
        if first is None:
            return
        replaced = first == self._impossible == trick.plays[-1] and bool(trick.due)
        if not (replaced or (not first.seat_sure and seat not in self.leaders(trick.fates(trust=True)))):
            return
        self.counts = self.counts.add(seat, 1)
        self.hands.drop_claims_on([first.at])
        owners = [] if replaced else trick.passed
        kept = [
            play._replace(seat=owners[0]) if play is first else play
            for play in trick.plays
            if owners or play is not first
        ]
        self.trick = replace(trick, plays=tuple(kept))
        if owners:
            self.counts = self.counts.add(owners[0], -1)

    def _object_to(self, event: Event) -> _Objection | None:
        seat, name, reading = self.mover(event), self.names[self.mover(event)], event.cards[0]
        if not self.opened:
            if reading.card in (OPENER, None):
                return None
            reason = f"{name} began with {reading.label}, but the round must begin with {OPENER.label}"
            proof = Proof(unsure=self.unless(event.certain))
            return _Objection("wrong-opener", reason, f"{name}: {OPENER.label} must begin", proof)
        # With count lost, anyone who is skipped may be out: that is allowed, but it is worth a doubt.
        if self._may_play(seat, trust=True) and (not self.counts.lost or self.turn in (None, seat)):
            return None
        turn = self.turn
        if self.complete and turn is not None:
            due = f"the trick was over, and {self.names[turn]} leads next"
        else:
            due = "it was not their turn" if turn is None else f"it was {self.names[turn]}'s turn"
        short = f"{name}: wait" + ("" if turn is None else f", it is {self.names[turn]}'s turn")
        reason = f"{name} played {reading.label}, but {due}"
        return _Objection("out-of-turn", reason, short, self._proof_of_turn(event, turn))

    def _proof_of_turn(self, event: Event, turn: int | None) -> Proof:
        seat, trick, counts = self.mover(event), self.trick, self.counts
        events = [play.at for play in trick.plays] or (self.last.events if self.last else ())
        unsure = [play.at for play in trick.plays if not play.seat_sure]
        if self._may_play(seat, trust=False):
            unsure += trick.unsure if trick.plays else self.last.unsure if self.last else ()
        near_the_end = [s for s in (seat, turn) if s is not None and counts.fewest(s) <= (s != seat)]
        doubtful_count = near_the_end[0] if near_the_end else None
        cards = None if doubtful_count is None else counts.of(doubtful_count)
        return Proof(
            cites=events[-1:],
            rests_on=events,
            unsure=(*unsure, *self.unless(event.seat_sure)),
            guessed=turn is None
            or self._may_play(seat, trust=True)
            or (not counts.sure and cards is not None),
            counted=None if doubtful_count is None or cards is None else (doubtful_count, cards),
        )

    def _may_play(self, seat: int, trust: bool) -> bool:
        if self.trick.plays:
            return self._may_follow(seat, trust) or seat in self.leaders(self.trick.fates(trust))
        return not self.last or seat in self.leaders(self.last.fates if trust else self.last.fates_if_misread)

    def _may_follow(self, seat: int, trust: bool) -> bool:
        trick = self.trick
        return (
            seat in trick.waiting
            and trick.may_be_out.issuperset(trick.skipped_by(seat))
            and trick.may_go_on(trust)
        )

    def _identify(self, event: Event) -> Play:
        """The card as it counts: unread, if it cannot be in that hand."""
        play = Play(self.mover(event), event.cards[0], self.at, event.seat_sure)
        card = play.reading.card
        if card is None:
            return play
        held = self.hands.known.get(card)
        elsewhere = card in self.hands.thrown or any(other.reading.card == card for other in self.trick.plays)
        if card.suit and not elsewhere and (held is None or held.seat == play.seat):
            return play
        self.doubt("impossible-card", f"{card.label} cannot have come from that hand", unsure=[self.at])
        self.hands.contradict(card, self.at)
        self._impossible = play._replace(reading=UNREAD)
        return self._impossible

    def _show(self, event: Event) -> Play:
        """A card is seen, and goes back into the hand."""
        play = self._identify(event)
        if self.hands.reveal(play):
            self.test_new_card(play)
        self.hands.keep(play)
        return play

    def _play(self, event: Event, disputed: bool) -> None:
        if self.trick.plays:
            event = self._follow_or_lead(event, disputed)
            if self.result.finished:
                return
        play = self._identify(event)
        is_new = self.hands.reveal(play)
        self.lay(play)
        if is_new:
            self.test_new_card(play)
        trick, card = self.trick, play.reading.card
        suits_before = {other.reading.card.suit for other in trick.plays[:-1] if other.reading.card}
        if len(suits_before) > 1 and not trick.free:
            if trick.joined_late:
                self.hands.drop_claims_on(other.at for other in trick.plays)
        elif card and trick.led and card.suit is not trick.led and not self.result.finished:
            self.test_strike(trick.led, Claim(play, trick.plays[0]))

    def _follow_or_lead(self, event: Event, disputed: bool) -> Event:
        """Take the old trick away if this card leads a new one. Gives the event with its likeliest seat."""
        seat = self.mover(event)
        if disputed and self.trick.unsure and self._may_play(seat, trust=False):
            self.distrust_trick()
        trick = self.trick
        if self._may_follow(seat, trust=True):
            return event
        fates = trick.fates(trust=True)
        if disputed and not event.seat_sure:
            self.counts = self.counts.doubted()
            if seat not in trick.waiting and not self.complete:
                return replace(event, seat=self.turn)
        leads = {fate for fate in fates if seat in self.leaders([fate])}
        if leads or (fates and seat not in trick.waiting and seat in trick.order):
            self.resolve(leads or fates, trick.unsure if trick.fates(trust=False) != fates else ())
        return event

    def _end_if_decided(self) -> None:
        """The deciding trick needs no `clear`. If a card in it was unsure, the table may still go on."""
        trick = self.trick
        if (
            self.result.finished
            or not self.complete
            or sum(map(bool, map(self.counts.fewest, trick.order))) > 1
        ):
            return
        if len(fates := trick.fates(trust=True)) == 1:
            ended = self.copy()
            ended.resolve(fates, ())
            if ended.result.finished:
                self.result, self._ended_on_trust = ended.result, bool(trick.unsure)

    def _goes_on_from_last_trick(self, event: Event) -> bool:
        if event.verb == "play":
            return self._may_play(self.mover(event), trust=False) and not self._may_play(
                self.mover(event), trust=True
            )
        return event.verb in ("clear", "collect")

    def view(self) -> RoundView:
        denied = {} if self.options["hide-claims"] else self.hands.denials()
        claims = {seat: tuple(suit.symbol for suit in Suit if suit in denied[seat]) for seat in denied}
        trick = tuple(
            (play.seat, play.reading.label if play.reading.card else "?") for play in self.trick.plays
        )
        safe = self.result.out if self.result.finished else tuple(self.out)
        led = self.trick.led.symbol if self.trick.led else None
        return RoundView(
            phase="playing" if self.opened else "opening",
            prompt=self._prompt(led),
            seats=tuple(
                replace(
                    view,
                    cards=self.counts.of(view.seat),
                    safe=view.seat in safe,
                    played=dict(trick).get(view.seat),
                    claims=claims.get(view.seat, ()),
                )
                for view in self.seat_views()
            ),
            lines=tuple(
                f"{self.names[s]}: no {''.join(claims[s])}"
                for s in self.seated
                if s in claims and s not in safe
            ),
            turn=self.turn,
            led=led,
            trick=trick,
            collector=self.collector,
            safe=safe,
        )

    def _prompt(self, led: str | None) -> str:
        if not self.opened:
            return f"Lead the {OPENER.label}"
        if self.turn is None:
            return "Play on"
        name = self.names[self.turn]
        if self.collector is not None:
            return f"{name} picks up"
        return (
            f"{name} to play {led or ''}".strip()
            if self.trick.plays and not self.complete
            else f"{name} to lead"
        )

    def hidden(self) -> tuple[str, ...]:
        known = self.hands.known
        held = {
            seat: [card.label for card in DECK if card in known and known[card].seat == seat]
            for seat in self.seated
        }
        return tuple(f"{self.names[seat]} held {listed(cards)}" for seat, cards in held.items() if cards)
