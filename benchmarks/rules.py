"""The referee against bots: false fouls in honest rounds, cheats caught, and how time grows with a record."""

import time
from collections import Counter
from random import Random
from statistics import median

from companion.rules import Header, Match, make_header, referee, write_record
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.sim.players.bots import Script
from companion.sim.players.play import cheats_of, events_of, play_match, play_round

ROUNDS = 10_000
SHORT_RECORD_ROUNDS = 20
TIMINGS = 3


def any_table(game: Game, chance: Random) -> Header:
    players = chance.randint(game.min_players, game.max_players)
    options = {option.name: chance.choice(option.choices) for option in game.house_rules}
    return make_header(game, players, chance.randrange(players), options)


def rule_on(header: Header, script: Script) -> Match:
    match = Match(header)
    for index, event in enumerate(script.events):
        match.apply(event, index)
    return match


def honest_rounds(game: Game) -> str:
    fouls = doubts = wrong = 0
    for seed in range(ROUNDS):
        header = any_table(game, Random(seed))
        script = play_round(header, seed)
        match = rule_on(header, script)
        result = match.result
        fouls += len(match.fouls)
        doubts += len(match.doubts)
        wrong += (result.losers, result.winners, result.out) != (script.losers, script.winners, script.out)
    return f"{ROUNDS} honest rounds: {fouls} fouls, {doubts} doubts, {wrong} wrong results"


def cheating_rounds(game: Game) -> str:
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    mistimed = innocent = 0
    for seed in range(ROUNDS, 2 * ROUNDS):
        chance = Random(seed)
        header = any_table(game, chance)
        script = play_round(header, seed, chance.choice(cheats_of(header)))
        cheat = script.cheat
        assert cheat
        fouls = rule_on(header, script).fouls
        called = [foul.at for foul in fouls if (foul.kind, foul.seat) == (cheat.kind, cheat.seat)]
        planted[cheat.kind] += 1
        caught[cheat.kind] += bool(called)
        innocent += len(fouls) - len(called)
        mistimed += called != ([] if cheat.provable is None else [cheat.provable])
    shares = ", ".join(f"{kind} {caught[kind]}/{planted[kind]}" for kind in sorted(planted))
    return (
        f"{ROUNDS} cheats: {caught.total() / ROUNDS:.1%} caught ({shares}); "
        f"{mistimed} not called when first provable, {innocent} other fouls"
    )


def growth(game: Game) -> str:
    """The long record is the short one ten times over, and is timed against ten runs of it."""
    header = make_header(game, 4)
    scripts = list(play_match(header, 0, [None] * SHORT_RECORD_ROUNDS))
    short, long = (write_record(header, events_of(scripts * times)) for times in (1, 10))
    ratio = median(10 * seconds([long]) / seconds([short] * 10) for _ in range(TIMINGS))
    return f"ten times the rounds take {ratio:.1f} times as long"


def seconds(records: list[str]) -> float:
    start = time.process_time()
    for record in records:
        referee(record).to_json()
    return time.process_time() - start


def main() -> None:
    for game in GAMES.values():
        for measure in (growth, honest_rounds, cheating_rounds):
            print(f"{game.title}: {measure(game)}", flush=True)


if __name__ == "__main__":
    main()
