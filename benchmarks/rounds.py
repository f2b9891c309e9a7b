"""Whole rounds of every game: a few rendered, and thousands of gestures with the noise measured on those.

Usage: python -m benchmarks.rounds [--rounds N] [--ignoring N] [--rendered N] [--cache DIR] [--game GAME]...
"""

import argparse
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import chain, product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from benchmarks.decoding import describe_decoding
from benchmarks.noise import by_layout, describe, measure_rendered
from benchmarks.tracking import Findings
from benchmarks.trials import GAMES, HOUSE_RULES, Heard, Tally, score, stage, umpire_record
from benchmarks.yardstick import yolo_frame_seconds
from companion.devices.video import VideoFile
from companion.frames import Frame
from companion.rules.game import Layout
from companion.rules.games import find_game
from companion.rules.header import make_header
from companion.rules.match import referee
from companion.rules.record import write_record
from companion.sim.art.decks import SANS, SLAB, DeckDesign
from companion.sim.noise import Noise, Timed, add_noise
from companion.sim.scene import Scene, simulate
from companion.sim.setting import Mess, Staging
from companion.sim.video import cached_video
from companion.tracking.evidence import read_again
from companion.tracking.tracker import Tracker
from companion.umpire.reconciler import ReadAgain
from companion.vision.people import PeopleFinder
from companion.vision.recogniser import Recogniser

# The first seeds of the rendered rounds. For blind figures, add a batch after the last mend.
BATCHES = 420_000, 430_000, 440_000, 450_000, 460_000
FIRST_NOISY_SEED = 790_000  # move it on once faults have been traced in these rounds
HOUSE_SEED = 421_000
HOUSES = {"kazhuta": (8, ("packs=2",)), "dutch": (4, ("cabo-powers", "totals"))}  # players and options
FRAME_RATES = 15.0, 30.0, 15.0  # of each pair of rendered rounds in turn; 15 is a Pi 4's
# Makes that the simulator does not otherwise use.
DECKS = (
    DeckDesign(SLAB, 6.4, 9.6, (44, 104, 60), "stripes", paper=(245, 243, 235), red=(200, 36, 36)),
    DeckDesign(SANS, 7.2, 11.2, (96, 40, 110), "rosettes", four_corners=True, black=(24, 24, 30)),
    DeckDesign(SLAB, 8.8, 13.0, (168, 40, 52), "lattice", paper=(241, 236, 224), red=(188, 32, 44)),
    DeckDesign(SANS, 6.1, 9.3, (32, 64, 132), "stripes", paper=(249, 249, 245), red=(208, 38, 40)),
)
UNSAID = (  # the house rules that would make a foul or a doubt of honest play
    *HOUSE_RULES["kazhuta"],
    *("any-card", "jokers=1", "jokers=2", "cabo-powers", "snap-others"),
)
MATCHES_A_TASK = 10
ROUNDS_A_MATCH = 2
UNSAID_SHARE = 0.01  # of the rounds, the matches for each such rule
COLUMNS = (
    "game",
    "seen as",
    "rounds",
    "events right",
    "scored right",
    "false fouls",
    "false alarms",
    "fouls caught",
    "or asked about",
    "questions",
    "false reminders",
)
TARGETS = "target", "", "", "99.5%", "97%", "0", "0", "95%", "", "0.5"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=1000, help="of noisy gestures, for each game")
    parser.add_argument("--ignoring", type=int, default=1000, help="the same, where every ruling is ignored")
    parser.add_argument("--rendered", type=int, default=6, help="of each game in each batch of seeds")
    parser.add_argument(
        "--cache", type=Path, help="keeps videos and their gestures; a new tracker needs new .pickle files"
    )
    parser.add_argument("--game", action="append", choices=GAMES)
    options = parser.parse_args()
    games, noises = options.game or GAMES, by_layout()
    _print_row(COLUMNS)
    _print_row(TARGETS)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        _rendered(pool, games, options.rendered, noises, options.cache)
        for layout, noise in noises.items():
            for line in describe(noise):
                print(f"  noise in {layout}: {line}")
        for game in games:
            noise = noises[find_game(game).layout]
            print(f"  {game}: {describe_decoding(game, noise, FIRST_NOISY_SEED, yolo_frame_seconds())}")
        for game in games:
            _report(game, "noisy", _noisy(pool, game, noises, options.rounds, ignored=False))
        for game in games:
            _report_unsaid(pool, game, noises, max(int(options.rounds * UNSAID_SHARE), 1))
        for game in games:
            _report(game, "noisy, ignoring", _noisy(pool, game, noises, options.ignoring, ignored=True))


def _rendered(
    pool: Executor, games: Sequence[str], rounds: int, noises: dict[Layout, Noise], folder: Path | None
) -> None:
    """One batch holds too few of the tracker's rarer errors to show their rates, so all give the noise."""
    batches = {
        "older": [first + number for first in BATCHES[:-1] for number in range(rounds)],
        "newest": [BATCHES[-1] + number for number in range(rounds)],
    }
    wanted = [*product(games, chain(*batches.values())), *((g, HOUSE_SEED) for g in games if g in HOUSES)]
    seen = {each: pool.submit(_follow_round, *each, folder) for each in wanted}
    findings, again = Findings(), partial(read_again, _recogniser())
    for game in games:
        for (batch, seeds), side in product(batches.items(), (False, True)):
            tally = Tally()
            for seed in (seed for seed in seeds if seed % 2 == side):
                scene, gestures = _round(game, seed), seen[game, seed].result()
                measure_rendered(noises[scene.header.game.layout], scene, gestures)
                findings.add_scene(scene, gestures)
                tally.add(_try(scene, gestures, again))
            _report(game, f"{batch}, side" if side else f"{batch}, above", tally)
        if game in HOUSES:
            _report(
                game,
                "rendered, house",
                _try(_round(game, HOUSE_SEED), seen[game, HOUSE_SEED].result(), again),
            )
    findings.report()


def _noisy(pool: Executor, game: str, noises: dict[Layout, Noise], rounds: int, *, ignored: bool) -> Tally:
    tally, seeds = Tally(), range(FIRST_NOISY_SEED, FIRST_NOISY_SEED + rounds // ROUNDS_A_MATCH)
    for each in pool.map(partial(_noisy_match, game, noises, ignored), seeds, chunksize=MATCHES_A_TASK):
        tally.add(each)
    return tally


def _noisy_match(game: str, noises: dict[Layout, Noise], ignored: bool, seed: int) -> Tally:
    scene = stage(game, seed, rounds=ROUNDS_A_MATCH, side=bool(seed % 2), ignored=ignored)
    return _try(scene, add_noise(scene.gestures(), noises[scene.header.game.layout], seed))


def _report_unsaid(pool: Executor, game: str, noises: dict[Layout, Noise], matches: int) -> None:
    """Honest tables that play one house rule without saying so."""
    seeds = range(FIRST_NOISY_SEED, FIRST_NOISY_SEED + matches)
    for rule in (rule for rule in HOUSE_RULES[game] if rule in UNSAID):
        heard = list(pool.map(partial(_unsaid_match, game, noises, rule), seeds))
        asked = Counter(name for each, _ in heard for name in each.rules)
        right, needed = asked.pop(rule.partition("=")[0], 0), sum(mattered for _, mattered in heard)
        accused = [seed for seed, (each, _) in zip(seeds, heard, strict=True) if each.fouls]
        print(
            f"  unsaid {rule}: it showed in {needed} of {matches} matches, and was asked about in {right}; "
            f"{asked.total()} questions about other rules; accused in {len(accused)} {accused or ''}",
            flush=True,
        )


def _unsaid_match(game: str, noises: dict[Layout, Noise], rule: str, seed: int) -> tuple[Heard, bool]:
    """With whether anything was played that the book would not allow."""
    scene, heard = stage(game, seed, rounds=ROUNDS_A_MATCH, side=False, honest_under=rule), Heard()
    name = rule.partition("=")[0]
    umpire_record(
        scene, add_noise(scene.gestures(), noises[scene.header.game.layout], seed), None, heard, name
    )
    options = {each: value for each, value in scene.header.options.items() if each != name}
    by_the_book = referee(write_record(replace(scene.header, options=options), scene.events))
    return heard, bool(by_the_book.fouls or by_the_book.doubts)


def _try(scene: Scene, gestures: list[Timed], again: ReadAgain | None = None) -> Tally:
    heard = Heard()
    tally = score(scene, umpire_record(scene, gestures, again, heard), heard)
    for fault in tally.faults:
        if fault.startswith("false"):
            print(f"  seed {scene.setting.staging.seed}: {fault}", flush=True)
    return tally


def _round(game: str, seed: int) -> Scene:
    deck = DECKS[(seed + GAMES.index(game)) % len(DECKS)]
    if seed == HOUSE_SEED:
        players, options = HOUSES[game]
        staging = Staging(seed=seed, mess=Mess.ALL, deck=deck, fps=min(FRAME_RATES))
        return simulate(make_header(game, players, options=options, live=True), staging)
    scene = stage(game, seed, rounds=1, side=bool(seed % 2), deck=deck)
    staging = replace(scene.setting.staging, fps=FRAME_RATES[seed % 1000 // 2 % len(FRAME_RATES)])
    return replace(scene, setting=replace(scene.setting, staging=staging))


@cache
def _recogniser() -> Recogniser:
    cv2.setNumThreads(1)
    return Recogniser()


def _follow(frames: Iterable[Frame]) -> list[Timed]:
    table, time = Tracker(_recogniser(), PeopleFinder()), 0.0
    gestures: list[Timed] = []
    for frame in frames:
        time = frame.time
        gestures += [(time, gesture) for gesture in table.see(frame)]
    return gestures + [(time, gesture) for gesture in table.finish()]


def _follow_round(game: str, seed: int, folder: Path | None) -> list[Timed]:
    def follow() -> list[Timed]:
        with TemporaryDirectory() as scratch:
            video = cached_video(_round(game, seed), folder or Path(scratch))
            return _follow_video(video, None)

    return _cached(folder, f"{game}-{seed}", follow)


def _follow_video(video: Path, folder: Path | None) -> list[Timed]:
    def follow() -> list[Timed]:
        with VideoFile(str(video)) as frames:
            return _follow(frames)

    return _cached(folder, video.stem, follow)


def _cached(folder: Path | None, name: str, follow: Callable[[], list[Timed]]) -> list[Timed]:
    if folder is None:
        return follow()
    path = folder / f"{name}.pickle"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(follow()))
    gestures: list[Timed] = pickle.loads(path.read_bytes())
    return gestures


def _report(game: str, how: str, tally: Tally) -> None:
    if tally.rounds:
        shares = f"{tally.events_right / tally.events:.2%}", f"{tally.scored_right / tally.rounds:.1%}"
        fouls = (
            str(tally.false_fouls),
            str(tally.false_alarms),
            f"{tally.fouls_caught} of {tally.fouls - tally.beyond_sight}",
        )
        asked = (
            str(tally.fouls_asked),
            f"{tally.questions / tally.rounds:.2f}",
            f"{tally.needless_reminders / tally.rounds:.2f}",
        )
        _print_row((game, how, str(tally.rounds), *shares, *fouls, *asked))
    if tally.missed:
        print(
            "  not caught:",
            ", ".join(f"{kind} {count}" for kind, count in Counter(tally.missed).most_common()),
        )
    if tally.beyond_sight:
        print(
            f"  {tally.beyond_sight} of those, not counted, are clean tricks picked up, which no camera shows"
        )


def _print_row(cells: Iterable[str]) -> None:
    print("".join(f"{cell:<17}" for cell in cells).rstrip(), flush=True)


if __name__ == "__main__":
    main()
