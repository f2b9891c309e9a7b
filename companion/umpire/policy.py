"""What the table is told of one round, and when: its fouls, its questions and the cards that may be named.

A foul is announced only if nothing is left to ask about it. Until then, and for as long as the table's manner
keeps it quiet, the round is shown as if play had gone on from it, so that nothing gives it away.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cached_property

from companion.inference.decoder import Odds
from companion.inference.hypotheses import Charge
from companion.language import tr
from companion.rules.events import Event
from companion.rules.rulings import Doubt, Foul
from companion.rules.view import RoundView
from companion.umpire.journal import LoggedEvent, Mark
from companion.umpire.phrases import describe, describe_result
from companion.umpire.questions import Questions
from companion.umpire.round_log import RoundLog
from companion.umpire.view import EventView, FoulState, FoulView, Manner, QuestionView

ANNOUNCE_SHARE = 0.995  # of a foul, against the best account that clears its player, before anyone is named
ASK_SHARE = 0.7
SETTLING_S = 2.0  # after the last sign of a foul, in which the camera may yet report what clears it
_UNREAD = "?"


class Response(Enum):
    WAIT = auto()
    KEEP_QUIET = auto()
    REMIND = auto()
    ASK = auto()
    ANNOUNCE = auto()


def respond(charge: Charge, odds: Odds, now: float, *, vague: bool, told: bool, of_turn: bool) -> Response:
    """What to do about a foul that the camera seems to have seen. The rules may still find its proof wanting.

    A `vague` move looks too much like fidgeting to be more than a question. A foul that has been `told` does
    not wait again at each new sign of it. A reminder `of_turn` names nobody, so it need not wait either.
    """
    if now < charge.since + SETTLING_S and not told:
        return Response.REMIND if of_turn and odds.share >= ASK_SHARE else Response.WAIT
    if odds.share >= ANNOUNCE_SHARE and not vague:
        return Response.ANNOUNCE
    return Response.ASK if odds.share >= ASK_SHARE or odds.contested else Response.KEEP_QUIET


class Policy:
    def __init__(
        self, deal: RoundLog, manner: Manner, *, attended: bool, sealed: bool, settled_rules: Collection[str]
    ) -> None:
        self.deal, self.sealed = deal, sealed
        self._manner, self._attended = manner, attended
        self.house_rule = self._unasked_rule(settled_rules) if attended and not sealed else None
        closed = deal.closed or sealed
        pending = not closed and any(self._is_pending(f) and not f.played_on for f in deal.match.fouls)
        self.fold = deal.refold(passed_over=self._is_pending) if pending else deal.fold
        self.match = self.fold.match  # as the table sees it
        self.over = closed or self.match.result.finished

    def unproven(self) -> list[tuple[Foul, Mark]]:
        """What is to become of the fouls that must cost nothing if the round is left as it is.

        A table that stops at a foul that it has been told of has accepted it. One that rests on a count that
        nobody confirmed is not even listed, as children misdeal.
        """
        accepted = None if self.over else self.deal.fold.ended_by
        found = []
        for foul in filter(self._is_pending, self.match.fouls):
            if accepted and (foul.at, foul.seat) == (accepted.at, accepted.seat) and self._is_told(accepted):
                break
            found.append((foul, Mark.DISMISSED if self.deal.needs_count(foul) else Mark.PLAYED_ON))
        return found

    @property
    def summary(self) -> str:
        """Of a round that is over."""
        if self.match.result.finished:
            return self.match.result.summary
        scored = self.fold.dealt_again().carry.finished > self.deal.carry.finished
        return describe_result(self.match.result, self.match.names, scored=scored)

    @property
    def may_accuse(self) -> bool:
        return self._manner is Manner.STRICT or (self._manner is Manner.GENTLE and self.over)

    @cached_property
    def fouls(self) -> tuple[FoulView, ...]:
        return tuple(self._foul_view(foul) for foul in self.deal.match.fouls if self._is_told(foul))

    @property
    def reminder(self) -> str | None:
        """The camera may have missed a move, so a turn foul is at first only this."""
        moves = self.deal.moves
        if self.over or self._manner is not Manner.STRICT or self.house_rule or not moves:
            return None
        waiting = (foul for foul in self.deal.match.fouls if foul.reminder and not self._marks(foul))
        return self.match.view().prompt if any(foul.at == moves[-1].id for foul in waiting) else None

    @cached_property
    def questions(self) -> tuple[QuestionView, ...]:
        return Questions(self).waiting()

    @cached_property
    def events(self) -> tuple[EventView, ...]:
        return tuple(self.event_view(line) for line in self.deal.journal.lines)

    def picture(self, event_id: int, place: int) -> bytes | None:
        """One of an event's pictures, if it is public, or is the proof of something being told or asked."""
        if (line := self.deal.journal.find(event_id)) is None:
            return None
        proofs = [foul.proof for foul in self.fouls] + [question.proof for question in self.questions]
        cited = any(event.id == event_id for proof in proofs for event in proof)
        shown = self.event_view(line, cited=cited).pictures
        return self.deal.picture(line, place) if 0 <= place < shown else None

    def is_public(self, line: LoggedEvent) -> bool:
        """Whether its cards are in nobody's hand, so that whoever corrects it may see them again."""
        return self.sealed or not line.event.cards or line.id in self._on_the_table or line.id in self._spent

    def event_view(self, line: LoggedEvent, *, cited: bool = False) -> EventView:
        event = line.event
        hidden = bool(event.cards) and not (cited or self.sealed or line.id in self._on_the_table)
        # The frames of a race show the cards beneath as well.
        own_pictures = min(line.pictures, len(event.cards)) if line.pictures and self.is_public(line) else 0
        return EventView(
            id=line.id,
            version=line.version,
            verb=event.verb,
            seat=event.seat,
            text=self.describe(line, hidden=hidden),
            time=event.time,
            cards=tuple(None if hidden or not r.card else str(r.card) for r in event.cards),
            hidden=hidden,
            sure=event.certain,
            runner_up=None if hidden or not line.runner_up else str(line.runner_up),
            pictures=line.pictures if cited or self.sealed else own_pictures,
        )

    def describe(self, line: LoggedEvent, *, hidden: bool = False) -> str:
        return describe(line.event, self.deal.header.game, self.match.names, hidden=hidden)

    @cached_property
    def _on_the_table(self) -> set[int]:
        return _lying(self.match.view(), self.match.events)

    @cached_property
    def _spent(self) -> set[int]:
        """The events whose cards were thrown away, or lie covered among the discards."""
        game, match, moves = self.deal.header.game, self.match, self.match.events
        taken_back = {foul.at for foul in match.fouls if foul.refused and not foul.played_on}
        taken_back |= {doubt.at for doubt in match.doubts if doubt.kind == "snap-race"}
        thrown, discards = set[int](), set[int]()
        for count, (at, event) in enumerate(moves):
            if event.verb == "lost-track":
                discards.clear()
            for transfer in game.moves[event.verb].transfers if event.verb in game.moves else ():
                if transfer.target == "pile" and game.layout == "slots":
                    discards |= {at} - taken_back
                elif transfer.source == "pile":
                    top = _lying(match.round_after(count).view(), moves[:count])
                    thrown |= top if transfer.target == "waste" and at not in taken_back else set()
                    discards -= top
        return thrown | discards

    def _unasked_rule(self, settled: Collection[str]) -> Foul | Doubt | None:
        """The first foul or doubt that a house rule would explain, if the table has yet to speak of that.

        A move out of turn waits for the next, which may show that one was only missed.
        """
        match = self.deal.match
        unjudged = [foul for foul in match.fouls if not (foul.reported or Mark.UPHELD in self._marks(foul))]
        latest = [] if self.deal.closed else [line.id for line in self.deal.moves[-1:]]
        lasting = (
            foul for foul in unjudged if not (foul.reminder and foul.at in latest and not self._marks(foul))
        )
        rulings: list[Foul | Doubt] = [*lasting, *match.doubts]
        signs = Counter(_rule_of(ruling) for ruling in rulings)
        options = self.deal.header.game.house_rules
        due = {o.name for o in options if o.name not in settled and signs[o.name] >= o.signs_needed}
        unasked = (ruling for ruling in rulings if _rule_of(ruling) in due)
        return min(unasked, key=lambda ruling: self.deal.journal.place(ruling.at) or 0, default=None)

    def _marks(self, foul: Foul) -> set[Mark]:
        return self.deal.journal.marks_of(foul.at, foul.seat)

    def _awaits_a_rule(self, foul: Foul) -> bool:
        """One that the box does not know of may explain every foul from there on."""
        place = self.deal.journal.place
        return self.house_rule is not None and (place(foul.at) or 0) >= (place(self.house_rule.at) or 0)

    def _awaits_a_count(self, foul: Foul) -> bool:
        return self._attended and self.deal.needs_count(foul)

    def _is_pending(self, foul: Foul) -> bool:
        """Whether the round is shown as if it had not happened. Nobody loses a round before it is upheld."""
        if not self._attended or foul.reported or self._marks(foul) & {Mark.UPHELD, Mark.PUT_RIGHT}:
            return False
        if foul.reminder:
            return self._awaits_a_rule(foul)
        ending = self.deal.fold.ended_by
        quiet = self._manner is not Manner.STRICT or self._awaits_a_rule(foul) or self._awaits_a_count(foul)
        return quiet or (ending is not None and ending.kind == foul.kind)

    def _is_told(self, foul: Foul) -> bool:
        if foul.reported or Mark.UPHELD in self._marks(foul):
            return True
        if not self.may_accuse or self._awaits_a_rule(foul) or self._awaits_a_count(foul):
            return False
        typed = not any(line.by_camera for line in self.deal.lines_of([foul.at]))  # a camera misses moves
        forbidden = typed and Mark.NOT_OUR_RULE in self.deal.journal.marks_of(foul.at, None)
        lasts = self.over or not foul.reminder or forbidden or Mark.PUT_RIGHT in self._marks(foul)
        return lasts and not self.deal.called_off

    def _state(self, foul: Foul) -> FoulState:
        marks = self._marks(foul)
        if Mark.UPHELD in marks or foul.reported:
            return "upheld"
        if Mark.PUT_RIGHT in marks:
            return "put-right"
        return "played-on" if foul.played_on and not self.over else "waiting"

    def _foul_view(self, foul: Foul) -> FoulView:
        """The cards that it cites were face up for all to see, but its reason may say more than they do."""
        may_explain = self.sealed or not foul.secret or foul == self.deal.fold.ended_by
        return FoulView(
            event=foul.at,
            seat=foul.seat,
            name=self.match.names[foul.seat],
            kind=foul.kind,
            label=self.deal.header.game.foul_kind(foul.kind).label,
            reason=foul.reason if may_explain else foul.short,
            short=foul.short,
            remedy=tr("The table played on") if foul.played_on else foul.remedy,
            state=self._state(foul),
            proof=tuple(self.event_view(line, cited=True) for line in self.deal.lines_of(foul.cites)),
        )


def _rule_of(ruling: Foul | Doubt) -> str:
    return (ruling.legal_under or "").partition("=")[0]


def _lying(view: RoundView, moves: Sequence[tuple[int, Event]]) -> set[int]:
    """The moves whose cards lie face up: for each such card, the latest that names it."""
    showing = Counter(card for _, card in view.trick)
    showing.update([view.top_discard] if view.top_discard else [])
    for seat in view.seats:
        showing.update(card for pair in seat.pairs for card in pair)
        showing.update(seat.shown or ())
    found = set()
    for at, event in reversed(moves):
        if not showing:
            break
        labels = Counter(reading.card.label if reading.card else _UNREAD for reading in event.cards)
        if labels and labels <= showing:
            showing -= labels
            found.add(at)
    return found
