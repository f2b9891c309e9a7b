"""What the table is told of one round, and when: its fouls, its questions and the cards that may be named."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from companion.rules.match import Match
from companion.rules.rulings import Doubt, Foul
from companion.rules.view import RoundView
from companion.rules.words import counted
from companion.umpire.journal import Line, Mark
from companion.umpire.phrases import describe
from companion.umpire.sheet import Sheet
from companion.umpire.view import EventView, FoulState, FoulView, Manner, QuestionView

YES, NO = 0, 1
_YES_OR_NO = ("Yes", "No")
_UNREAD = "?"


class Telling:
    def __init__(self, sheet: Sheet, manner: Manner, *, over: bool = False) -> None:
        self._sheet, self._manner = sheet, manner
        self._names = sheet.match.names
        # A foul that has not been announced must not give itself away by ending the round or moving the turn.
        withheld = any(self._is_withheld(foul) and not foul.played_on for foul in sheet.match.fouls)
        played = sheet.refold(passed_over=self._is_withheld).match if withheld else sheet.match
        self.over = over or sheet.closed or played.result.finished
        self.played_out = played.result.finished
        ended = self.over and sheet.match.result.finished and not self.untold
        self.match: Match = sheet.match if ended else played
        # What was hidden is shown only once the round is over for good.
        self.settled = over or sheet.closed or (self.over and not self._may_reopen())

    @property
    def untold(self) -> list[Foul]:
        """The fouls that must cost nothing if the round is left as it is, since nobody has heard of them."""
        fouls = [foul for foul in self._sheet.match.fouls if self._is_withheld(foul) and not foul.played_on]
        stopped = self.over and not self.played_out  # so the table saw it for itself
        return [foul for foul in fouls if self._needs_count(foul) or not (stopped or self._is_told(foul))]

    @property
    def summary(self) -> str:
        """Of a round that is over."""
        if self.match.result.finished:
            return self.match.result.summary
        by_hand = self._sheet.fold.dealt_again().carry.finished > self._sheet.carry.finished
        return "The round was scored by hand." if by_hand else "The round was not finished."

    @cached_property
    def fouls(self) -> tuple[FoulView, ...]:
        return tuple(self._foul_view(foul) for foul in self._sheet.match.fouls if self._is_told(foul))

    @property
    def reminder(self) -> str | None:
        """The camera may have missed a move, so a turn foul is at first only this."""
        moves, view = self._sheet.moves, self.match.view()
        if self.over or self._manner is not Manner.STRICT or not moves:
            return None
        waiting = (foul for foul in self._sheet.match.fouls if foul.reminder and not self._marks(foul))
        return view.prompt if any(foul.at == moves[-1].id for foul in waiting) else None

    @cached_property
    def questions(self) -> tuple[QuestionView, ...]:
        match = self._sheet.match
        if self._sheet.called_off:
            return ()
        asked = [self._about_doubt(doubt) for doubt in match.doubts]
        asked += [self._about_count(foul) for foul in match.fouls]
        asked += [self._about_caller(), self._about_result()]
        return tuple(question for question in asked if question)

    @cached_property
    def events(self) -> tuple[EventView, ...]:
        return tuple(self.event_view(line) for line in self._sheet.journal.lines)

    def may_show(self, line: Line, place: int) -> bool:
        """Whether one of an event's pictures is public, or is the proof of something being asked."""
        proofs = [foul.proof for foul in self.fouls] + [question.proof for question in self.questions]
        if place >= len(line.event.cards):  # a frame of a race, which shows the cards beneath as well
            whole = (proof for proof in proofs if not any(event.hidden for event in proof))
            return self.settled or any(event.id == line.id for proof in whole for event in proof)
        cited = (event.id for proof in proofs for event in proof if not event.hidden)
        return self.settled or line.id in self._on_the_table or line.id in cited

    def event_view(self, line: Line, *, cited: bool = False) -> EventView:
        event = line.event
        hidden = bool(event.cards) and not (cited or self.settled or line.id in self._on_the_table)
        return EventView(
            id=line.id,
            version=line.version,
            verb=event.verb,
            seat=event.seat,
            text=describe(event, self._names, hidden=hidden),
            time=event.time,
            cards=tuple(None if hidden or not r.card else str(r.card) for r in event.cards),
            hidden=hidden,
            sure=event.certain,
            runner_up=None if hidden or not line.runner_up else str(line.runner_up),
            pictures=0 if hidden else line.pictures,
        )

    @cached_property
    def _on_the_table(self) -> set[int]:
        """The events whose cards still lie face up: for each such card, the latest that names it."""
        showing, found = _cards_showing(self.match.view()), set()
        for line in reversed(self._sheet.journal.lines):
            labels = Counter(r.card.label if r.card else _UNREAD for r in line.event.cards)
            if labels and labels <= showing:
                showing -= labels
                found.add(line.id)
        return found

    def _may_reopen(self) -> bool:
        """Whether play would go on if the fouls that are waiting were dismissed."""
        standing = (foul for foul in self._sheet.match.fouls if not foul.played_on)
        waiting = {(foul.at, foul.seat) for foul in standing if self._state(foul) == "waiting"}
        if not waiting:
            return False
        played = self._sheet.refold(passed_over=lambda foul: (foul.at, foul.seat) in waiting)
        return not played.match.result.finished

    def _marks(self, foul: Foul) -> set[Mark]:
        return self._sheet.journal.marks_of(foul.at, foul.seat)

    def _needs_count(self, foul: Foul) -> bool:
        return foul.counted is not None and not self._marks(foul) & {Mark.COUNTED, Mark.UPHELD}

    def _is_withheld(self, foul: Foul) -> bool:
        if foul.reminder or foul.reported or self._marks(foul) & {Mark.UPHELD, Mark.PUT_RIGHT}:
            return False
        return self._manner is not Manner.STRICT or self._needs_count(foul)

    @property
    def _may_accuse(self) -> bool:
        return self._manner is Manner.STRICT or (self._manner is Manner.GENTLE and self.over)

    def _is_told(self, foul: Foul) -> bool:
        if foul.reported:
            return True
        if not self._may_accuse or self._needs_count(foul) or self._sheet.called_off:
            return False
        return self.over or not foul.reminder or Mark.PUT_RIGHT in self._marks(foul)

    def _state(self, foul: Foul) -> FoulState:
        marks = self._marks(foul)
        if Mark.UPHELD in marks or foul.reported:
            return "upheld"
        if Mark.PUT_RIGHT in marks:
            return "put-right"
        return "played-on" if foul.played_on and not self.over else "waiting"

    def _foul_view(self, foul: Foul) -> FoulView:
        state = self._state(foul)
        in_full = self.over or (state == "waiting" and not foul.secret)
        return FoulView(
            event=foul.at,
            seat=foul.seat,
            name=self._names[foul.seat],
            kind=foul.kind,
            label=self._sheet.header.game.foul_kind(foul.kind).label,
            reason=foul.reason if in_full else foul.short,
            short=foul.short,
            remedy="The table played on" if foul.played_on else foul.remedy,
            state=state,
            proof=self._proof(foul.cites, cited=in_full),
        )

    def _proof(self, event_ids: tuple[int, ...], *, cited: bool) -> tuple[EventView, ...]:
        lines = map(self._sheet.journal.find, event_ids)
        return tuple(self.event_view(line, cited=cited) for line in lines if line)

    def _unanswered(self, event_id: int, mark: Mark = Mark.ANSWERED) -> Line | None:
        answered = mark in self._sheet.journal.marks_of(event_id, None)
        return None if answered else self._sheet.journal.find(event_id)

    def _about_doubt(self, doubt: Doubt) -> QuestionView | None:
        if not (line := self._unanswered(doubt.at)):
            return None
        if doubt.foul:
            return self._about_unconfirmed(line, doubt.foul, doubt.unsure)
        # Nobody remembers an unread card for long, but a shown hand still lies there and decides the score.
        if doubt.kind == "unread-card" and (line.event.verb == "show" or line is self._sheet.moves[-1]):
            text = f"{describe(line.event, self._names, hidden=True)}, but which?"
            event = self.event_view(line, cited=True)
            return QuestionView(event, "card", text, ("Skip",), (event,))
        return None

    def _about_unconfirmed(self, line: Line, foul: Foul, unsure: tuple[int, ...]) -> QuestionView | None:
        lines = [found for found in map(self._sheet.journal.find, unsure) if found]
        settles = bool(lines) and all(found.event.confirmed().certain for found in lines)
        if not settles or foul.reminder or not self._may_accuse:
            return None
        if not self.over and (foul.secret or not {*unsure} <= {*foul.cites}):
            return None  # asking now would name a hidden card
        if not self._is_worth_asking(foul, unsure):
            return None
        readings = "; ".join(dict.fromkeys(describe(found.event, self._names) for found in lines))
        proof = self._proof(tuple(dict.fromkeys((*foul.cites, *unsure))), cited=True)
        text = f"It looked as if {readings}. Is that right?"
        return QuestionView(self.event_view(line), "foul", text, _YES_OR_NO, proof)

    def _is_worth_asking(self, foul: Foul, unsure: tuple[int, ...]) -> bool:
        """A yes must prove the foul, and once the round is over it must change the score as well."""
        sheet = self._sheet
        lines = (
            replace(line, event=line.event.confirmed()) if line.id in unsure else line
            for line in sheet.journal.lines
        )
        confirmed = sheet.refold(lines).match
        if not any(found.at == foul.at for found in confirmed.fouls):
            return False
        return not self.over or (confirmed.result.finished and confirmed.scores != sheet.match.scores)

    def _about_count(self, foul: Foul) -> QuestionView | None:
        line = self._sheet.journal.find(foul.at)
        if not (line and foul.counted and self._needs_count(foul) and self._may_accuse):
            return None
        seat, cards = foul.counted
        moment = (
            "Does"
            if line is self._sheet.moves[-1]
            else f"When {describe(line.event, self._names, hidden=True)}, did"
        )
        text = f"{moment} {self._names[seat]} hold {counted(cards, 'card')}?"
        return QuestionView(self.event_view(line), "count", text, _YES_OR_NO)

    def _about_caller(self) -> QuestionView | None:
        view, game = self._sheet.match.view(), self._sheet.header.game
        first_show = next((line for line in self._sheet.moves if line.event.verb == "show"), None)
        if "call" not in game.moves or view.caller is not None or not first_show:
            return None
        if not self._unanswered(first_show.id, Mark.NO_CALLER):
            return None
        choices = (*(seat.name for seat in view.seats), "Nobody")
        return QuestionView(self.event_view(first_show), "caller", f"Who called {game.title}?", choices)

    def _about_result(self) -> QuestionView | None:
        """The end of a round can be missed, or the count lost, and its point must not go with it."""
        sheet, closing = self._sheet, self._sheet.fold.closing
        if not closing or sheet.match.result.finished or sheet.barely_begun or sheet.has("score"):
            return None
        if not self._unanswered(closing.id):
            return None
        text = f"Who {'lost' if sheet.header.game.fewest_wins else 'won'} the last round?"
        choices = (*(self._names[seat] for seat in sheet.match.round.seated), "Nobody")
        return QuestionView(self.event_view(closing), "result", text, choices)


def _cards_showing(view: RoundView) -> Counter[str]:
    showing = Counter(card for _, card in view.trick)
    showing.update([view.top_discard] if view.top_discard else [])
    for seat in view.seats:
        showing.update(card for pair in seat.pairs for card in pair)
        showing.update(seat.shown or ())
    return showing
