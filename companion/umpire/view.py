"""All that the display and the page may know. It is frozen, plain enough for JSON, and leaks no card."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, TypeAlias

from companion.rules.match import Standing
from companion.rules.options import Value
from companion.rules.view import RoundView

FoulState: TypeAlias = Literal["waiting", "upheld", "put-right", "played-on"]
QuestionKind: TypeAlias = Literal["foul", "count", "card", "caller", "result"]


class Manner(StrEnum):
    STRICT = "strict"  # chirps at once
    GENTLE = "gentle"  # tells at the end of the round
    SCORES_ONLY = "scores-only"  # never accuses


@dataclass(frozen=True)
class EventView:
    """A card that has left the table is `hidden` until the round is over, and so are its pictures."""

    id: int
    version: int  # a correction must quote it
    verb: str
    seat: int | None
    text: str
    time: float | None = None
    cards: tuple[str | None, ...] = ()  # as records write them; None if unread or hidden
    hidden: bool = False
    sure: bool = True
    runner_up: str | None = None
    pictures: int = 0  # one for each card, then any frames of a race


@dataclass(frozen=True)
class FoulView:
    event: int
    seat: int
    name: str
    kind: str
    label: str
    reason: str
    short: str
    remedy: str
    state: FoulState  # only a waiting one needs the display
    proof: tuple[EventView, ...]


@dataclass(frozen=True)
class QuestionView:
    """Answered by the number of a choice. A `card` is named by correcting its event; its choice skips it."""

    event: EventView
    kind: QuestionKind
    text: str
    choices: tuple[str, ...]
    proof: tuple[EventView, ...] = ()


@dataclass(frozen=True)
class Lineup:
    """What a match is started from, and what one press repeats."""

    game: str
    players: tuple[str, ...]
    options: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class MatchView:
    id: int
    game: str
    title: str
    options: dict[str, Value]
    names: tuple[str, ...]  # by seat, including those who have left
    seated: tuple[int, ...]  # in playing order
    number: int  # of the round
    deal: int  # the same, but counting misdeals
    started: bool  # the round has had a move
    round: RoundView
    standings: tuple[Standing, ...]
    over: bool
    paused: bool
    resumed: bool  # it was found unfinished at start-up, and is paused until the table says to go on
    seats_set: bool  # for everyone; otherwise some or all are guessed
    undealt: bool = False  # no cards have been seen since the match began
    unwatched: bool = False  # it is paused, but cards are being played
    result: str | None = None  # of this round once it is over, or of the last until this one's first move
    totals: dict[int, int] = field(default_factory=dict)  # of the same round
    revealed: tuple[str, ...] = ()  # what was hidden in the same round
    reminder: str | None = None  # someone seems to have moved out of turn
    fouls: tuple[FoulView, ...] = ()
    questions: tuple[QuestionView, ...] = ()
    events: tuple[EventView, ...] = ()
    undo: str | None = None  # what an undo would take back
    undo_id: int | None = None
    callers: tuple[int, ...] = ()  # who is likeliest to have just called; empty if nobody can
    may_draw: bool = False  # draws are counted by a press

    @property
    def players(self) -> tuple[str, ...]:
        """Those who are seated, in playing order."""
        return tuple(self.names[seat] for seat in self.seated)

    @property
    def between_rounds(self) -> bool:
        return not self.started or self.round.phase == "over"


@dataclass(frozen=True)
class View:
    manner: Manner
    muted: bool
    roster: tuple[str, ...]
    last_lineup: Lineup | None
    match: MatchView | None = None
    reaching: str | None = None  # who is to reach in, while the seats are being set
    blind: str | None = None  # why the table cannot be seen just now
    troubles: tuple[str, ...] = ()
