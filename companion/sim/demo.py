"""The table that the demo watches."""

from collections import deque
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from companion.rules.events import Event
from companion.rules.header import make_header
from companion.sim.camera import SimulatedCamera
from companion.sim.moves.director import Director
from companion.sim.players.play import play_match
from companion.sim.setting import Mess, Staging
from companion.sim.timeline import Timeline

NAMES = "Anu", "Biju", "Chitra", "Dev"
HOMELY = Mess.RESTING_HANDS | Mess.TOSSES | Mess.CLUTTER


class _Programme(NamedTuple):
    fouls: tuple[str | None, ...]  # one a round, over and over
    deck: str
    surface: str


_PROGRAMMES = {
    "kazhuta": _Programme(("false-strike", None, "out-of-turn"), "classic", "teak"),
    "gulam-chor": _Programme(("false-pair", None), "classic", "bedspread"),
    "dutch": _Programme(("late-snap", None, "wrong-snap"), "jumbo", "felt"),
    "kabloosh": _Programme(("thrown-back", None), "jumbo", "teak"),
}


class DemoTable:
    """Four players, one of whom fouls early in the first round.

    `camera` ends with that round's result, or with `endless` deals again for as long as it is read.
    """

    def __init__(self, game: str, seed: int, *, endless: bool = False) -> None:
        self.header = make_header(game, NAMES, live=True)
        programme = _PROGRAMMES[self.header.game.name]
        staging = Staging(
            seed=seed,
            mess=HOMELY,
            deal=self.header.game.layout == "slots",  # dealing out a whole deck would put the foul off
            deck=programme.deck,
            surface=programme.surface,
        )
        self._director = Director(self.header, staging)
        fouls = cycle(programme.fouls) if endless else programme.fouls[:1]
        self._scripts = play_match(self.header, seed, fouls, early=True)
        self._calls: deque[Event] = deque()
        self.camera = SimulatedCamera(self._director.setting, self._rounds())

    def calls_made_by(self, time: float) -> list[Event]:
        """The calls spoken by this frame time, each once. A camera cannot hear, so they need a press."""
        calls = []
        while self._calls and (self._calls[0].time or 0) <= time:
            calls.append(self._calls.popleft())
        return calls

    def _rounds(self) -> Iterator[Timeline]:
        script = next(self._scripts, None)
        while script:
            self._calls += (
                event for event in self._director.stage_round(script.events) if event.verb == "call"
            )
            if script := next(self._scripts, None):
                self._director.next_round(Event("round"))
            yield self._director.cut()
