"""The box and its match as the display and the page see it."""

from companion.rules.events import Event
from companion.umpire.book import Book
from companion.umpire.phrases import describe
from companion.umpire.preferences import Preferences
from companion.umpire.seats import seated_names
from companion.umpire.sheet import Sheet
from companion.umpire.telling import Telling
from companion.umpire.view import FoulView, MatchView, QuestionView, View
from companion.umpire.watch import Watch

_UNDONE = {"amend": "A correction", "remove": "A removal", "mark": "A verdict"}
_TURN_ENDINGS = ("discard", "replace")


def present(watch: Watch, preferences: Preferences) -> View:
    return View(
        manner=preferences.manner,
        muted=preferences.muted,
        roster=preferences.roster,
        last_lineup=preferences.last_lineup,
        match=_match_view(watch, preferences) if watch.book else None,
        reaching=watch.reaching,
        blind=watch.blind,
    )


def _match_view(watch: Watch, preferences: Preferences) -> MatchView:
    book, manner = watch.playing, preferences.manner
    now = Telling(book.sheet, manner)
    last = Telling(book.previous, manner) if book.previous else None
    before = None if book.sheet.moves else last
    tellings = [before, now] if before else [now]
    fouls, questions = _left_over(book.sheet, last) if last and not (before or now.over) else ((), ())
    ended = now if now.over else before
    match, game = now.match, book.header.game
    undo_id, undo = _undo(book)
    return MatchView(
        id=book.id,
        game=game.name,
        title=game.title,
        options=book.header.all_options,
        names=match.names,
        seated=match.seated,
        number=match.carry.finished + 1,
        deal=book.sheet.number,
        started=bool(book.sheet.moves),
        round=match.view(),
        standings=tuple(match.standings),
        over=match.over,
        paused=watch.paused,
        resumed=watch.resumed,
        seats_set=None not in preferences.bearings(seated_names(book.sheet.match)),
        undealt=watch.undealt and book.sheet.number == 1 and not book.sheet.moves,
        unwatched=watch.unwatched,
        result=ended.summary if ended else None,
        totals=dict(ended.match.result.totals) if ended else {},
        revealed=ended.match.hidden() if ended and ended.settled else (),
        reminder=now.reminder,
        fouls=(*fouls, *(foul for telling in tellings for foul in telling.fouls)),
        questions=(*questions, *(question for telling in tellings for question in telling.questions)),
        events=tuple(event for telling in tellings for event in telling.events),
        undo=undo,
        undo_id=undo_id,
        callers=() if now.over else likely_callers(book.sheet),
        may_draw=game.layout == "pairs" and not now.over and not book.header.all_options.get("pairs-only"),
    )


def likely_callers(sheet: Sheet) -> tuple[int, ...]:
    """Whoever is on turn, and whoever has just finished one: first, while the call may still be theirs."""
    view = sheet.match.view()
    if "call" not in sheet.header.game.moves or view.caller is not None or view.phase == "showing":
        return ()
    if view.turn is None:  # as after a gap, when it may be anyone
        return sheet.match.round.seated
    finished = [line.event.seat for line in sheet.moves if line.event.verb in _TURN_ENDINGS][-1:]
    still_may = [seat for seat in finished if not sheet.match.preview(Event("call", seat)).fouls]
    return tuple(dict.fromkeys(seat for seat in (*still_may, view.turn, *finished) if seat is not None))


def _left_over(sheet: Sheet, last: Telling) -> tuple[tuple[FoulView, ...], tuple[QuestionView, ...]]:
    """A round that only the next one's first move showed to be over still has its say."""
    unheard = sheet.barely_begun and not last.played_out
    fouls = tuple(foul for foul in last.fouls if unheard and foul.state == "waiting")
    return fouls, tuple(q for q in last.questions if q.kind == "result" and not sheet.has("score"))


def _undo(book: Book) -> tuple[int | None, str | None]:
    if not (found := book.undoable()):
        return None, None
    sheet, entry = found
    line = sheet.journal.find(entry.id)
    return entry.id, describe(line.event, sheet.match.names, hidden=True) if line else _UNDONE[entry.kind]
