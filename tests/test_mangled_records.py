"""Whatever is done to a record's text, it is refused in one line or ruled on, stored and given back."""

import random
import re

import pytest

from companion.rules.games import GAMES
from companion.rules.header import make_header
from companion.rules.match import referee
from companion.rules.record import RecordError, read_record, write_record
from companion.sim.players.play import play_round
from companion.store.store import Store
from companion.umpire import history

ODD_WORDS = (
    *("", "?", "??", "p0", "p9", "p1?", "p1.x", "p2.9", "-1", "1e999", "nan", "9" * 400, "²", "٣", "JK"),
    *("\0", "\x1b[2J", "\u2028", "\ud800", "#", ":", "=", ",", "dealer=", "game:", "%s", "{0}", "[/b]"),
)
ODD_LINES = (
    *("round", "round dealer=?", "round dealer=p5", "undo", "dismiss", "play-on", "lost-track", "join Dev"),
    *("p1 leave", "leave p2", "p1 score -3", "p2 foul out-of-turn"),
)


def mangled(text, dice):
    lines = text.splitlines()
    for _ in range(dice.randint(1, 3)):
        place = dice.randrange(len(lines))
        words = re.split("([ =.])", lines[place])
        words[dice.randrange(len(words))] = dice.choice([*ODD_WORDS, *dice.choice(lines).split()])
        line, odd = lines[place], dice.choice(ODD_LINES)
        lines[place : place + 1] = dice.choice([[], ["".join(words)], [line, line], [line, odd], [odd, line]])
    data = "\n".join(lines).encode("utf-8", "surrogatepass")
    return data[: dice.randrange(len(data))] if dice.random() < 0.1 else data


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_mangled_record_is_refused_in_one_line_or_survives_the_history(game, tries=60):
    header, dice, ruled = make_header(game, 4), random.Random(game.name), 0
    text = write_record(header, play_round(header, 1, game.fouls[0].name, early=True).events[:30])
    with Store.in_memory() as store:
        for _ in range(tries):
            data = mangled(text, dice)
            try:
                match = referee(data)
            except RecordError as error:
                assert str(error).isprintable(), data
                continue
            exported = referee(history.export_match(store, history.import_match(store, read_record(data))))
            assert exported.rounds == match.rounds, data
            assert (exported.scores, len(exported.fouls)) == (match.scores, len(match.fouls)), data
            ruled += 1
    assert 0 < ruled < tries
