"""The stored matches: listing, standings across evenings, export, import and looking back over a round."""

from collections import defaultdict
from dataclasses import dataclass

from companion.errors import CompanionError
from companion.rules.games import GAMES
from companion.rules.match import referee
from companion.rules.record import Record
from companion.rules.view import RoundView
from companion.rules.words import fold
from companion.store.rows import StoredMatch
from companion.store.store import Store
from companion.umpire.book import Book
from companion.umpire.sheet import Sheet
from companion.umpire.telling import Telling
from companion.umpire.view import EventView, FoulView, Manner


@dataclass(frozen=True)
class PastMatch:
    id: int
    game: str
    players: tuple[str, ...]
    scores: dict[str, int]  # by `p1`, `p2` and so on
    rounds: int  # finished ones
    started: float  # Unix time, by a clock that may have been wrong
    open: bool

    @property
    def leaders(self) -> tuple[str, ...]:
        """Nobody leads while everyone is level."""
        scores = list(self.scores.values())
        best = min(scores) if GAMES[self.game].fewest_wins else max(scores)
        ahead = tuple(name for name, score in zip(self.players, scores, strict=True) if score == best)
        return ahead if len(ahead) < len(self.players) else ()


@dataclass
class Career:
    """One person's standing in one game, whichever seat they had."""

    game: str
    name: str
    matches: int = 0
    wins: int = 0
    rounds: int = 0
    points: int = 0


@dataclass(frozen=True)
class Step:
    event: EventView
    round: RoundView  # just after it


@dataclass(frozen=True)
class Replay:
    number: int
    result: str
    steps: tuple[Step, ...]
    fouls: tuple[FoulView, ...]
    revealed: tuple[str, ...]


def past_matches(store: Store) -> list[PastMatch]:
    """Oldest first."""
    return [_past(match) for match in store.matches()]


def careers(matches: list[PastMatch]) -> list[Career]:
    """By game, and within it by wins. A match still in play has no winner yet."""
    found: dict[str, dict[str, Career]] = defaultdict(dict)
    for match in matches:
        for name, score in zip(match.players, match.scores.values(), strict=True):
            career = found[match.game].setdefault(fold(name), Career(match.game, name))
            career.matches += 1
            career.wins += not match.open and name in match.leaders
            career.rounds += match.rounds
            career.points += score
    everyone = (career for players in found.values() for career in players.values())
    return sorted(everyone, key=lambda career: (career.game, -career.wins, career.matches, fold(career.name)))


def export_match(store: Store, match_id: int) -> str:
    """Finished or not, so it names the hidden cards of a round still in play."""
    return Book(store, match_id).record()


def import_match(store: Store, record: Record) -> int:
    referee(record)  # a bad record is refused by its line, before anything is stored
    with store.transaction():
        book = Book.begin(store, record.header)
        with book.writing():
            for event in record.events:
                if event.verb == "round":
                    book.next_round(event)
                else:
                    book.sheet.add(event)
        book.end()
    return book.id


def rounds_over(store: Store, match_id: int, manner: Manner) -> int:
    """How many of a match's rounds, counting misdeals, may be looked back over."""
    sheet = Book(store, match_id).sheet
    return sheet.number - (store.match(match_id).open and not Telling(sheet, manner).settled)


def replay(store: Store, match_id: int, number: int, manner: Manner) -> Replay:
    sheet = _finished_sheet(store, match_id, number, manner)
    telling = Telling(sheet, manner, over=True)
    so_far, steps = sheet.refold([]), []
    for line, event in zip(sheet.journal.lines, telling.events, strict=True):
        so_far.add(line)
        if line.event.verb != "round":
            steps.append(Step(event, so_far.match.view()))
    stored = store.rounds(match_id).get(number)
    result = stored["result"]["summary"] if stored else sheet.match.result.summary
    return Replay(number, result, tuple(steps), telling.fouls, sheet.match.round.hidden())


def past_picture(
    store: Store, match_id: int, number: int, event_id: int, place: int, manner: Manner
) -> bytes | None:
    sheet = _finished_sheet(store, match_id, number, manner)
    line = sheet.journal.find(event_id)
    return dict(enumerate(sheet.pictures(line))).get(place) if line else None


def _finished_sheet(store: Store, match_id: int, number: int, manner: Manner) -> Sheet:
    if number > rounds_over(store, match_id, manner):
        raise CompanionError(f"round {number} of match {match_id} is not over")
    return Book(store, match_id).sheet_numbered(number)


def _past(match: StoredMatch) -> PastMatch:
    kept = match.scores
    return PastMatch(
        match.id,
        match.game,
        tuple(kept["players"]),
        kept["scores"],
        kept["rounds"],
        match.started,
        match.open,
    )
