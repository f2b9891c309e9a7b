"""Which sound a change in the match deserves."""

from collections.abc import Hashable

from companion.devices.buzzer import Sound
from companion.kiosk.pages.table import waiting_fouls
from companion.umpire.view import View


def chirp(before: View, after: View) -> Sound | None:
    """The most urgent thing that is new, if anything is."""
    old, new = _news(before), _news(after)
    return next((sound for sound, items in new.items() if items - old.get(sound, set())), None)


def _news(view: View) -> dict[Sound, set[Hashable]]:
    match = view.match
    if match and match.unwatched:
        return {Sound.QUESTION: {"unwatched"}}
    if match is None or match.resumed:
        return {}
    reminder: set[Hashable] = {match.reminder} if match.reminder else set()
    return {
        Sound.FOUL: {(foul.event, foul.seat, foul.kind) for foul in waiting_fouls(match)},
        Sound.QUESTION: reminder | {(asked.event.id, asked.kind) for asked in match.questions},
        Sound.DONE: {(match.id, match.deal)} if match.round.phase == "over" else set(),
        Sound.CLICK: {view.reaching} if view.reaching else set(),
    }
