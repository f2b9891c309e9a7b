"""A round of Kazhuta: what becomes of each card that leaves a hand."""

from dataclasses import replace

from companion.cards import DECK, Suit
from companion.rules.counts import Counts
from companion.rules.events import UNREAD, Event
from companion.rules.kazhuta.endings import Disputed
from companion.rules.kazhuta.hands import Claim, Hands
from companion.rules.kazhuta.trick import Play, Trick
from companion.rules.kazhuta.turns import OPENER, Objection, TurnJudge
from companion.rules.round import Hindsight
from companion.rules.rulings import RoundResult
from companion.rules.view import RoundView
from companion.rules.words import listed

_REPLACED = Hindsight("replaced")  # of an impossible card: its seat played again at once


class KazhutaRound(TurnJudge):
    def begin(self) -> None:
        self.counts = Counts.dealt(self.setup, len(DECK))
        self.hands = Hands({seat: self.counts.fewest(seat) for seat in self.seated})
        self.trick = Trick()
        self.out = []
        self._impossible: Play | None = None
        self._ended_on_trust = False

    def rule(self, event: Event, at: int) -> None:
        if self._ended_on_trust and self._goes_on_from_last_trick(event):
            self._ended_on_trust, self.result = False, RoundResult()
        super().rule(event, at)

    def on_play(self, event: Event) -> None:
        self._rethink_trick(self.mover(event))
        if self.knows(_REPLACED):
            self._doubt_card(event)
            return
        objection = self.object_to(event)
        if objection:
            self.rethink_disputed_card(self.mover(event))
        if objection is None:
            self._play(event)
        elif self._stands(objection):
            self._refuse(event, objection)
        else:
            self._let_stand(event, objection)
        self.test_counts()
        self._end_if_decided()

    def on_expose(self, event: Event) -> None:
        self._show(event)
        self.test_counts()

    def on_lost_track(self, event: Event) -> None:
        counts = self.counts.forgotten()
        self.counts = replace(counts, gone=counts.gone - {play.seat for play in self.trick.plays})
        self.hands = Hands(dict.fromkeys(self.seated, 0))
        self.trick, self.last, self.refused, self.disputed = Trick(), None, (), None
        self.opened = self.blind = True

    def assume(self, hindsight: Hindsight) -> None:
        if hindsight.kind == "missed":
            self.assume_cards(hindsight.seats)
        elif hindsight.kind == "has-cards":
            self.trick = replace(self.trick, may_be_out=self.trick.may_be_out - {*hindsight.seats})

    def punish(self, kind: str, seat: int) -> None:
        if kind == "out-of-turn" and self.trick.plays and seat not in self.trick.jumpers:
            self.trick = replace(self.trick, jumpers=(*self.trick.jumpers, seat))
        super().punish(kind, seat)

    def _rethink_trick(self, seat: int) -> None:
        """What a card from this seat shows about those already in the trick."""
        trick = self.trick
        if seat in trick.may_be_out and seat in trick.passed:
            self.rethink(trick.first_after(seat).at, Hindsight("has-cards", (seat,)))
        if trick.plays and trick.plays[-1] == self._impossible and trick.plays[-1].seat == seat and trick.due:
            self.rethink(trick.plays[-1].at, _REPLACED)
        if self.disputed and trick.passed and not self.may_follow(seat, trust=True):
            self.rethink_disputed_card(seat)

    def _stands(self, objection: Objection) -> bool:
        """A card that the table let stand as a false strike is not then taken back."""
        waived = any(self.verdict(kind, objection.seat) for kind in (objection.kind, "false-strike"))
        return not (waived or objection.proof.unsure or objection.proof.guessed)

    def _refuse(self, event: Event, objection: Objection) -> None:
        play = self._show(event)
        if not self.result.finished:  # a false strike ends the round, and is the only foul
            self.foul(*objection)
            self.refused += (play,)
            self.punish(objection.kind, play.seat)

    def _let_stand(self, event: Event, objection: Objection) -> None:
        seat, turn = objection.seat, self.turn
        if self.verdict(objection.kind, seat) or not self.verdict("false-strike", seat):
            self.foul(*objection)
        if self.knows(Hindsight("taken-back")):
            self._show(event)
            return
        if turn is not None and self.knows(Hindsight("played-by", (turn,))):
            event = replace(event, seat=turn)
        elif self.trick.unsure and self.may_play(seat, trust=False):
            self.distrust_trick()
        self._play(event)
        if len(self.trick.plays) > 1 and not self.trick.plays[0].seat_sure and self.trick.passed:
            self.counts = self.counts.doubted()
        if turn not in (None, event.seat) and not event.seat_sure and self.trick.plays:
            self.counts = self.counts.doubted()
            self.disputed = self.disputed or Disputed(self.trick.plays[-1], turn)

    def _doubt_card(self, event: Event) -> None:
        reason = f"{event.cards[0].label} cannot have come from that hand"
        self.doubt("impossible-card", reason, misread=True)

    def _identify(self, event: Event) -> Play:
        """The card as it counts: unread, if it cannot be in that hand."""
        play = Play(self.mover(event), event.cards[0], self.at, event.seat_sure)
        card = play.reading.card
        if card is None:
            return play
        held = self.hands.known.get(card)
        elsewhere = card in self.hands.thrown or card in [other.reading.card for other in self.trick.plays]
        if card.suit and not elsewhere and (held is None or held.seat == play.seat):
            return play
        self._doubt_card(event)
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

    def _play(self, event: Event) -> None:
        if self.trick.plays and not self.may_follow(self.mover(event), trust=True):
            self._resolve_unseen(self.mover(event))
        if self.result.finished:
            return
        play = self._identify(event)
        is_new = self.hands.reveal(play)
        self.lay(play)
        if is_new:
            self.test_new_card(play)
        trick, card = self.trick, play.reading.card
        if trick.went_on_after_strike:
            if trick.joined_late:
                self.hands.drop_claims_on(other.at for other in trick.plays)
        elif card and trick.led and card.suit is not trick.led and not self.result.finished:
            self.test_strike(trick.led, Claim(play, trick.plays[0]))

    def _resolve_unseen(self, leader: int) -> None:
        """A new lead implies the `clear` or `collect`, in whichever way would let this seat lead."""
        trick = self.trick
        fates = {fate for fate in trick.fates(trust=False) if leader in self.leaders([fate])}
        as_read = trick.fates(trust=True)
        if fates & as_read:
            self.resolve(fates, trick.unsure if fates - as_read else ())
        elif as_read and leader in trick.order and leader not in trick.waiting:
            self.resolve(as_read, (*trick.unsure, self.at))

    def _end_if_decided(self) -> None:
        """The deciding trick needs no `clear`. If a card in it was unsure, the table may still go on."""
        trick = self.trick
        if self.result.finished or not self.complete:
            return
        if sum(map(bool, map(self.counts.fewest, trick.order))) <= 1 == len(fates := trick.fates(trust=True)):
            ended = self.copy()
            ended.resolve(fates, ())
            if ended.result.finished:
                self.result, self._ended_on_trust = ended.result, bool(trick.unsure)

    def _goes_on_from_last_trick(self, event: Event) -> bool:
        if event.verb != "play":
            return event.verb in ("clear", "collect")
        seat = self.mover(event)
        return self.may_play(seat, trust=False) and not self.may_play(seat, trust=True)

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
