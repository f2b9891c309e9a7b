"""Where the players of a match sit, and learning it as each reaches in once."""

from collections.abc import Sequence

from companion.errors import CompanionError
from companion.frames import Point
from companion.gestures import Paused
from companion.readers.seating import Seating
from companion.rules.match import Match
from companion.umpire.preferences import Preferences


def seated_names(match: Match) -> list[str]:
    return [match.names[seat] for seat in match.seated]


def seating_for(match: Match, preferences: Preferences) -> Seating:
    """By seat number. Readers pass over the seats that were not dealt in."""
    dealt_in = match.round.seated
    in_order = preferences.seating([match.names[seat] for seat in dealt_in])
    in_order = in_order or Seating.even(len(dealt_in), clockwise=match.header.clockwise)
    bearings = dict(zip(dealt_in, in_order.bearings, strict=True))
    return Seating(tuple(bearings.get(seat, 0.0) for seat in range(len(match.names))))


class RollCall:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._entries: dict[int, Point] = {}  # by arm

    @property
    def next(self) -> str:
        return self.names[len(self._entries)]

    def hear(self, reach: Paused) -> Seating | None:
        """The seating, once everyone has reached in. Reaching twice does not make two players."""
        if reach.arm.id in self._entries or not reach.arm.sure:
            return None
        try:
            seating = Seating.from_places([*self._entries.values(), reach.arm.entry])
        except CompanionError:
            return None
        self._entries[reach.arm.id] = reach.arm.entry
        return seating if len(self._entries) == len(self.names) else None
