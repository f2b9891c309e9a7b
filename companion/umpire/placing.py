"""Where a pressed move belongs. People press after they speak, and a late press is never a foul."""

from dataclasses import replace

from companion.rules.events import Event
from companion.umpire.journal import Line
from companion.umpire.sheet import Sheet

LATEST_PRESS_EVENTS = 80  # a last turn and a showdown for eight players
LATEST_DRAW_EVENTS = 2
_TRIAL_ID = -1


def place_call(sheet: Sheet, call: Event, *, guessed: bool = False) -> None:
    """At the latest moment when it was legal. If there was none it is unsure, so at most a question."""
    lines, fouls = sheet.journal.lines, len(sheet.match.fouls)
    for place in _places(sheet, LATEST_PRESS_EVENTS):
        match = sheet.refold([*lines[:place], _trial(call), *lines[place:]]).match
        if len(match.fouls) <= fouls and match.view().caller == call.seat:
            return _insert(sheet, call, place, guessed)
    return _insert(sheet, replace(call, seat_sure=False), len(lines), guessed)


def place_draw(sheet: Sheet, draw: Event) -> None:
    """Before the pair that it made, if the pair was on the table first."""
    lines = sheet.journal.lines

    def fouls(place: int) -> int:
        return len(sheet.refold([*lines[:place], _trial(draw), *lines[place:]]).match.fouls)

    _insert(sheet, draw, min(_places(sheet, LATEST_DRAW_EVENTS), key=fouls))


def _places(sheet: Sheet, reach: int) -> range:
    count = len(sheet.journal.lines)
    return range(count, max(count - reach, 0) - 1, -1)


def _trial(event: Event) -> Line:
    return Line(_TRIAL_ID, _TRIAL_ID, event)


def _insert(sheet: Sheet, event: Event, place: int, guessed: bool = False) -> None:
    if place == len(sheet.journal.lines):
        sheet.add(event, by_camera=guessed)
    else:
        later = sheet.journal.lines[place]
        sheet.add(replace(event, time=later.event.time), before=later.id, by_camera=guessed)
