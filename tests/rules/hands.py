"""Hands written down: events parted by `;`, each with the foul (`!`) or doubt (`~`) that it must raise."""

import re

from companion.rules import referee

NAMES = ["Anu", "Biju", "Chitra", "Dev", "Esha", "Faiz", "Gita", "Hari", "Ila", "Jose", "Kiran", "Leela"]
HEADER_LINES = 4


def record_of(game, moves, players=3, options="", dealer=""):
    lines = [line.strip() for line in re.split(r"[;\n]", moves) if line.strip()]
    header = [
        f"game: {game}",
        f"players: {', '.join(NAMES[:players])}",
        f"dealer: {dealer}",
        f"options: {options}",
    ]
    return "\n".join(header + [re.sub("(?=[!~])", "# ", line, count=1) for line in lines])


def play(game, moves, **table):
    """Referee the hand, and check that its rulings are exactly those marked in it.

    A foul is the mover's, unless its mark names a seat.
    """
    record = record_of(game, moves, **table)
    fouls, doubts = [], []
    for number, line in enumerate(record.splitlines(), 1):
        for kind, seat in re.findall(r"!([a-z-]+)(?: p(\d+))?", line):
            fouls.append((number, kind, int(seat or re.search(r"p(\d+)", line)[1]) - 1))
        doubts += [(number, kind) for kind in re.findall(r"~([a-z-]+)", line)]
    match = referee(record)
    assert [(foul.at, foul.kind, foul.seat) for foul in match.fouls] == fouls
    assert [(doubt.at, doubt.kind) for doubt in match.doubts] == doubts
    return match


def cited(foul):
    """The proof, as places in the hand counted from 1."""
    return [line - HEADER_LINES for line in foul.cites]
