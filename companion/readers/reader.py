"""A reader turns gestures, and the state of the game, into reports of what was played."""

from collections.abc import Callable, Iterator
from typing import Protocol

from companion.gestures import Gesture
from companion.readers.reports import Report
from companion.rules.match import Match


class Reader(Protocol):
    """Apply each report as it is yielded, so that `match()` is always current."""

    def read(self, gesture: Gesture, match: Callable[[], Match]) -> Iterator[Report]: ...

    def tick(self, time: float, match: Callable[[], Match]) -> Iterator[Report]:
        """Report whatever was waiting to see what came next, and has waited long enough."""

    def finish(self, match: Callable[[], Match]) -> Iterator[Report]:
        """Report whatever is still waiting, as nothing more will be seen."""
