"""Rulings and results as lines of text, each said once."""

from collections.abc import Callable, Iterator

from companion.umpire.view import MatchView, View


class Commentary:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._said: set[tuple[object, ...]] = set()

    def hear(self, view: View) -> None:
        lines = dict(_lines(view.match)) if view.match else {}
        for key, line in lines.items():
            if key not in self._said:
                self._say(line)
        self._said = set(lines)


def scores_line(match: MatchView) -> str:
    return "Scores: " + ", ".join(f"{standing.name} {standing.score}" for standing in match.standings)


def _lines(match: MatchView) -> Iterator[tuple[tuple[object, ...], str]]:
    for foul in match.fouls:
        yield (foul.event, foul.seat), f"Foul ({foul.kind}): {foul.reason}. {foul.remedy}."
    for question in match.questions:
        yield (question.event.id, question.kind), f"Question: {question.text}"
    if match.result:
        yield (match.id, match.result), f"Result: {match.result}"
