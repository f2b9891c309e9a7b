"""What the table's answer to a question writes."""

from companion.errors import CompanionError
from companion.rules.events import Event
from companion.umpire.asking import YES
from companion.umpire.journal import Mark
from companion.umpire.placing import place_call
from companion.umpire.sheet import Sheet
from companion.umpire.view import QuestionView


def write_answer(sheet: Sheet, question: QuestionView, choice: int) -> None:
    if not 0 <= choice < len(question.choices):
        raise CompanionError(f"this question has {len(question.choices)} answers")
    at, seated = question.event.id, sheet.match.round.seated
    with sheet.step():
        match question.kind:
            case "count":
                foul = next(foul for foul in sheet.match.fouls if foul.at == at and foul.counted)
                sheet.mark(at, foul.seat, Mark.COUNTED if choice == YES else Mark.DISMISSED)
            case "caller":
                sheet.mark(at, None, Mark.NO_CALLER)  # asked once, even if the call fits nowhere
                if choice < len(seated):
                    place_call(sheet, Event("call", seated[choice], time=question.event.time))
            case "result":
                sheet.mark(at, None, Mark.ANSWERED)
                if choice < len(seated):
                    sheet.add(Event("score", seated[choice], points=1, time=question.event.time), before=at)
            case "foul" if choice == YES:
                _confirm(sheet, at)
            case _:
                sheet.mark(at, None, Mark.ANSWERED)


def _confirm(sheet: Sheet, at: int) -> None:
    doubt = next(doubt for doubt in sheet.match.doubts if doubt.at == at and doubt.foul)
    went_on = any(line.by_camera for line in sheet.moves[[m.id for m in sheet.moves].index(at) + 1 :])
    for line in filter(None, map(sheet.journal.find, doubt.unsure)):
        sheet.amend(line.id, line.event.confirmed())
    # While it was only a doubt the move stood, and what followed was played on top of it.
    if went_on and doubt.foul:
        sheet.mark(at, doubt.foul.seat, Mark.PLAYED_ON)
