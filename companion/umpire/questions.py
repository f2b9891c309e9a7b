"""The questions that a round's doubts are worth putting to the table, and what each answer writes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from companion.cards import Card
from companion.errors import CompanionError
from companion.language import joined, tr, trn
from companion.rules.events import Event, Reading, Target
from companion.rules.rulings import Doubt, Foul
from companion.umpire.journal import LoggedEvent, Mark
from companion.umpire.placing import place_call
from companion.umpire.view import QuestionView

if TYPE_CHECKING:
    from companion.umpire.policy import Policy

YES, NO = 0, 1
_YES_OR_NO = (tr("Yes"), tr("No"))
_LOWEST_AND_HIGHEST = tuple(map(Card.parse, ("AS", "KH", "KS")))  # in Dutch or in Kabloosh
_MAY_BE_IMAGINED = ("call", "peek", "swap", "trade")  # nothing is left lying to show that they happened
LAPS_REMEMBERED = 2  # after which a question lapses, so that one that is ignored goes away
_WRONG_HANDS = ("impossible-counts", "impossible-card")


class Questions:
    def __init__(self, policy: "Policy") -> None:
        self._policy, self._deal = policy, policy.deal
        self._match, self._game = policy.deal.match, policy.deal.header.game

    def waiting(self) -> tuple[QuestionView, ...]:
        if self._deal.called_off:
            return ()
        if rule := self._about_rule():
            # Its answer may settle all the rest, but a round that is closed must not go unscored meanwhile.
            return (rule, *filter(None, [self._about_result() if self._deal.closed else None]))
        hands = self._about_hands()
        asked = [
            *map(self._about_doubt, self._match.doubts),
            *map(self._about_count, self._match.fouls),
            *hands,
            self._about_caller(),
            None if hands else self._about_result(),
        ]
        return tuple(filter(None, asked))

    def answer(self, question: QuestionView, choice: int) -> None:
        if not 0 <= choice < len(question.choices):
            raise CompanionError(tr("That is not one of the answers"))
        deal, at, time = self._deal, question.event.id, question.event.time
        seats = self._match.round.seated[choice : choice + 1]
        match question.kind:
            case "rule":
                self._answer_rule(at, choice)
            case "count":
                foul = next(foul for foul in self._match.fouls if foul.at == at and foul.counted)
                deal.mark(at, foul.seat, Mark.COUNTED if choice == YES else Mark.DISMISSED)
            case "caller":
                deal.mark(at, None, Mark.NO_CALLER)  # asked once, even if the call fits nowhere
                for seat in seats:
                    place_call(deal, Event("call", seat, time=time))
            case "result":
                deal.mark(at, None, Mark.NO_RESULT)
                for seat in seats:
                    deal.add(Event("result", targets=(Target(seat),), time=time))
            case "foul":
                self._answer_foul(at, choice)
            case "card":
                deal.mark(at, None, Mark.ANSWERED)
                if deal.match.waiting and not self._about_hands():
                    deal.add(Event("result", time=deal.journal.lines[-1].event.time))

    def _answer_rule(self, at: int, choice: int) -> None:
        deal, ruling = self._deal, self._policy.house_rule
        assert ruling and ruling.legal_under
        if choice == YES:
            deal.add(Event("rule", word=ruling.legal_under, time=deal.journal.lines[-1].event.time))
        else:
            deal.refuse_rule(at, ruling.legal_under)

    def _answer_foul(self, at: int, choice: int) -> None:
        deal = self._deal
        doubt = next(doubt for doubt in self._match.doubts if doubt.at == at and doubt.foul)
        unsure = deal.lines_of(doubt.unsure)
        if choice == NO:
            deal.mark(at, None, Mark.ANSWERED)
            if len(unsure) == 1 and unsure[0].event.verb in _MAY_BE_IMAGINED:
                deal.remove(unsure[0].id)
            return
        went_on = any(line.by_camera for line in deal.moves[[m.id for m in deal.moves].index(at) + 1 :])
        for line in unsure:
            deal.amend(line.id, line.event.confirmed())
        # While it was only a doubt the move stood, and what followed was played on top of it.
        if went_on and doubt.foul:
            deal.mark(at, doubt.foul.seat, Mark.PLAYED_ON)

    def _unanswered(self, event_id: int, mark: Mark = Mark.ANSWERED) -> LoggedEvent | None:
        answered = mark in self._deal.journal.marks_of(event_id, None)
        return None if answered else self._deal.journal.find(event_id)

    def _about_rule(self) -> QuestionView | None:
        ruling = self._policy.house_rule
        if not (ruling and ruling.legal_under and (line := self._deal.journal.find(ruling.at))):
            return None
        text = self._game.question(ruling.legal_under)
        return QuestionView(self._policy.event_view(line), "rule", text, _YES_OR_NO)

    def _about_doubt(self, doubt: Doubt) -> QuestionView | None:
        if not (line := self._unanswered(doubt.at)):
            return None
        if doubt.foul:
            return self._about_unconfirmed(line, doubt.foul, doubt.unsure)
        # Nobody remembers an unread card for long, and half of a pair that was seen is as good as the whole.
        alone = not (line.by_camera and line.event.card)
        if doubt.kind == "unread-card" and line is self._deal.moves[-1] and alone and not self._is_hand(line):
            return self._about_unread(line)
        return None

    def _about_unread(self, line: LoggedEvent) -> QuestionView:
        text = tr("{move}, but which?", move=self._policy.describe(line, hidden=True))
        event = self._policy.event_view(line, cited=self._policy.is_public(line))
        return QuestionView(event, "card", text, (tr("Leave unread"),), (event,))

    def _about_unconfirmed(
        self, line: LoggedEvent, foul: Foul, unsure: tuple[int, ...]
    ) -> QuestionView | None:
        policy, lines = self._policy, self._deal.lines_of(unsure)
        settles = bool(lines) and all(found.event.confirmed().certain for found in lines)
        recent = line in self._deal.moves[-LAPS_REMEMBERED * len(self._match.round.seated) :]
        if not settles or foul.reminder or not policy.may_accuse or not (recent or policy.over):
            return None
        shareable = not foul.secret and all(
            found.id in foul.cites or policy.is_public(found) for found in lines
        )
        if not (policy.sealed or shareable) or not self._is_worth_asking(foul, unsure):
            return None
        readings = joined(list(dict.fromkeys(map(policy.describe, lines))), "; ")
        proof = (
            policy.event_view(found, cited=True) for found in self._deal.lines_of((*foul.cites, *unsure))
        )
        text = tr("It looked as if {readings}. Is that right?", readings=readings)
        return QuestionView(policy.event_view(line), "foul", text, _YES_OR_NO, tuple(proof))

    def _is_worth_asking(self, foul: Foul, unsure: tuple[int, ...]) -> bool:
        """A yes must prove the foul, and once the round is over it must change the score as well."""
        lines = (
            replace(line, event=line.event.confirmed()) if line.id in unsure else line
            for line in self._deal.journal.lines
        )
        confirmed = self._deal.refold(lines).match
        if not any(found.at == foul.at for found in confirmed.fouls):
            return False
        return not self._policy.over or (confirmed.result.finished and confirmed.scores != self._match.scores)

    def _about_count(self, foul: Foul) -> QuestionView | None:
        line = self._deal.journal.find(foul.at)
        if not (line and foul.counted and self._deal.needs_count(foul) and self._policy.may_accuse):
            return None
        name, cards = self._match.names[foul.counted[0]], foul.counted[1]
        if line is self._deal.moves[-1]:
            text = trn("Does {name} hold {count} card?", "Does {name} hold {count} cards?", cards, name=name)
        else:
            text = trn(
                "When {move}, did {name} hold {count} card?",
                "When {move}, did {name} hold {count} cards?",
                cards,
                name=name,
                move=self._policy.describe(line, hidden=True),
            )
        return QuestionView(self._policy.event_view(line), "count", text, _YES_OR_NO)

    def _is_hand(self, line: LoggedEvent) -> bool:
        return "CARDS" in self._game.usage(line.event.verb)

    def _about_hands(self) -> list[QuestionView]:
        """Shown hands still lie there, and decide the score, unless the table has done so.

        The camera's reading of them may change until the last is shown.
        """
        hands = [line for line in self._deal.moves if self._is_hand(line) and self._unanswered(line.id)]
        if not hands or self._deal.has("result"):
            return []
        over = self._deal.closed or all(seat.shown is not None for seat in self._match.view().seats)
        return list(filter(None, (self._about_hand(line) for line in hands if over or not line.by_camera)))

    def _about_hand(self, line: LoggedEvent) -> QuestionView | None:
        if any(reading.card is None for reading in line.event.cards):
            return self._about_unread(line)
        if not self._policy.is_public(line):
            return None
        wrongs = {d.at: d for d in reversed(self._match.doubts) if d.kind in _WRONG_HANDS}
        hands, result = (
            sum(each.id in wrongs for each in self._deal.moves if self._is_hand(each)),
            self._match.result,
        )
        # One hand that is amiss, and loses all the same, changes nothing. Two may have each other's cards.
        harmless = result.finished and hands == 1 and line.event.seat not in result.points
        if (wrong := wrongs.get(line.id)) and not harmless:
            text = tr("{doubt}. Is the hand right?", doubt=wrong.reason)
        elif self._could_change_the_result(line):
            text = tr("It looked as if {readings}. Is that right?", readings=self._policy.describe(line))
        else:
            return None
        view = self._policy.event_view(line, cited=True)
        return QuestionView(view, "card", text, (tr("Right"),), (view,))

    def _could_change_the_result(self, line: LoggedEvent) -> bool:
        """Whether the cards of a hand that were not read for sure could."""
        event, result = line.event, self._match.result

        def points_with(card: Card) -> object:
            cards = tuple(reading if reading.certain else Reading(card) for reading in event.cards)
            other = replace(line, event=replace(event, cards=cards))
            lines = (other if each is line else each for each in self._deal.journal.lines)
            return self._deal.refold(lines).match.result.points

        unsure = result.totals and not all(reading.certain for reading in event.cards)
        return bool(unsure) and any(points_with(card) != result.points for card in _LOWEST_AND_HIGHEST)

    def _about_caller(self) -> QuestionView | None:
        view = self._match.view()
        first_show = next(filter(self._is_hand, self._deal.moves), None)
        if "call" not in self._game.moves or view.caller is not None or not first_show:
            return None
        if not self._unanswered(first_show.id, Mark.NO_CALLER):
            return None
        text = tr("Who called {game}?", game=self._game.title)
        return QuestionView(self._policy.event_view(first_show), "caller", text, self._anyone())

    def _about_result(self) -> QuestionView | None:
        """The end of a round can be missed, or a hand left unread, and its point must not go with it."""
        deal, match = self._deal, self._policy.match
        all_shown = all(seat.shown is not None for seat in match.view().seats)
        ending = deal.fold.closing or (deal.moves[-1] if all_shown else None)
        if match.result.finished:
            ending = self._unsure_loss()
        if not ending or deal.has("score") or (deal.barely_begun and not all_shown):
            return None
        if any(Mark.NO_RESULT in marks for marks in deal.journal.marks.values()):
            return None
        if deal.closed:
            text = tr("Who lost the last round?") if self._game.fewest_wins else tr("Who won the last round?")
        else:
            text = tr("Who lost this round?") if self._game.fewest_wins else tr("Who won this round?")
        return QuestionView(self._policy.event_view(ending), "result", text, self._anyone())

    def _unsure_loss(self) -> LoggedEvent | None:
        """The last move, if its player lost by it and the camera may have the wrong player."""
        deal, losers = self._deal, self._policy.match.result.losers
        last = deal.moves[-1] if deal.moves and not deal.has("result") else None
        return last if last and not last.event.seat_sure and last.event.seat in losers else None

    def _anyone(self) -> tuple[str, ...]:
        return (*(self._match.names[seat] for seat in self._match.round.seated), tr("Nobody"))
