"""Once the camera has slipped in a round, a move out of turn is likelier its fault than a player's."""

from companion.rules.rulings import Foul
from companion.umpire.journal import Line, Mark
from companion.umpire.sheet import Sheet


def doubtful_turn(sheet: Sheet) -> Line | None:
    """The first turn foul that only the camera vouches for, in a round that has a doubt already."""
    if not sheet.match.doubts:
        return None

    def marks(foul: Foul) -> set[Mark]:
        return sheet.journal.marks_of(foul.at, foul.seat)

    unsettled = (foul for foul in sheet.match.fouls if foul.reminder and marks(foul) <= {Mark.PLAYED_ON})
    lines = (sheet.journal.find(foul.at) for foul in unsettled)
    return next((line for line in lines if line and line.by_camera and line.event.seat_sure), None)
