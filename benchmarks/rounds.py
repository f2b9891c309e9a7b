"""Whole rounds of every game: a few rendered, and thousands of gestures with the noise measured on those.

Usage: python -m benchmarks.rounds [--rounds N] [--rendered N] [--clips DIR] [--cache DIR] [--game GAME]...
"""

import argparse
import pickle
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import cv2

from benchmarks.noise import by_layout, describe, measure_filmed, measure_rendered
from benchmarks.trials import GAMES, Heard, Tally, score, stage, umpire_record
from companion.devices.video import VideoFile
from companion.frames import Frame
from companion.rules.game import Layout
from companion.rules.record import read_record
from companion.sim.art.decks import SANS, SLAB, Deck
from companion.sim.noise import Noise, Timed, add_noise
from companion.sim.scene import Scene
from companion.table.evidence import read_again
from companion.table.table import Table
from companion.umpire.follower import ReadAgain
from companion.vision.recogniser import Recogniser

FIRST_SEED = 410_000  # tests and tuning use lower seeds
FIRST_NOISY_SEED = 610_000
# Makes that the simulator does not otherwise use, so that nothing was tuned on them.
DECKS = (
    Deck(SLAB, 6.9, 10.2, (70, 44, 128), "rosettes", paper=(246, 242, 232), red=(204, 30, 38)),
    Deck(SANS, 6.7, 10.9, (150, 34, 44), "lattice", four_corners=True, black=(26, 28, 32)),
    Deck(SLAB, 8.6, 12.8, (28, 98, 120), "stripes", paper=(240, 238, 228), red=(192, 40, 48)),
    Deck(SANS, 5.9, 9.1, (132, 88, 28), "lattice", paper=(250, 248, 241), red=(178, 32, 36)),
)
ROUNDS_A_MATCH = 2
IGNORING_SHARE = 0.1
COLUMNS = (
    "game",
    "seen as",
    "rounds",
    "events right",
    "scored right",
    "false fouls",
    "false alarms",
    "fouls caught",
    "questions",
)
TARGETS = "target", "", "", "99.5%", "95%", "0", "", "95%", "1"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=1000, help="of noisy gestures, for each game")
    parser.add_argument(
        "--rendered", type=int, default=6, help="rounds of each game, every other from the side"
    )
    parser.add_argument("--clips", type=Path, help="videos, each with its .game record, to add to the noise")
    parser.add_argument(
        "--cache", type=Path, help="keeps each video's gestures; empty it when the tracker changes"
    )
    parser.add_argument("--game", action="append", choices=GAMES)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    games, noises, recogniser = options.game or GAMES, by_layout(), Recogniser()
    _print_row(COLUMNS)
    _print_row(TARGETS)
    for game in games:
        _rendered(game, options.rendered, noises, recogniser, options.cache)
    for video in sorted(options.clips.rglob("*.mp4")) if options.clips else ():
        if (record := video.with_suffix(".game")).exists():
            truth = read_record(record.read_bytes(), str(record))
            gestures = _cached(options.cache, video.stem, partial(_follow_video, video, recogniser))
            measure_filmed(noises[truth.header.game.layout], truth, gestures)
    for game in games:
        _report(game, "noisy gestures", _noisy(game, noises, options.rounds, ignored=False))
        _report(
            game, "noisy, ignoring", _noisy(game, noises, int(options.rounds * IGNORING_SHARE), ignored=True)
        )
    for layout, noise in noises.items():
        if noise.faces_watched:
            print(
                f"\nNoise in {layout}, by kind of gesture (and how many were measured)",
                *describe(noise),
                sep="\n  ",
            )


def _rendered(
    game: str, rounds: int, noises: dict[Layout, Noise], recogniser: Recogniser, cache: Path | None
) -> None:
    for side in (False, True):
        tally = Tally()
        for seed in range(FIRST_SEED + side, FIRST_SEED + rounds, 2):
            scene = stage(
                game, seed, rounds=1, side=side, deck=DECKS[(seed + GAMES.index(game)) % len(DECKS)]
            )
            gestures = _cached(cache, f"{game}-{seed}", partial(_follow, scene.camera(), recogniser))
            measure_rendered(noises[scene.header.game.layout], scene, gestures)
            tally.add(_try(scene, gestures, partial(read_again, recogniser)))
        _report(game, "rendered, side" if side else "rendered, above", tally)


def _noisy(game: str, noises: dict[Layout, Noise], rounds: int, *, ignored: bool) -> Tally:
    tally = Tally()
    for seed in range(FIRST_NOISY_SEED, FIRST_NOISY_SEED + rounds // ROUNDS_A_MATCH):
        scene = stage(game, seed, rounds=ROUNDS_A_MATCH, side=bool(seed % 2), ignored=ignored)
        gestures = add_noise(scene.gestures(), noises[scene.header.game.layout], seed)
        tally.add(_try(scene, gestures))
    return tally


def _try(scene: Scene, gestures: list[Timed], again: ReadAgain | None = None) -> Tally:
    heard = Heard()
    tally = score(scene, umpire_record(scene, gestures, again, heard), heard)
    for fault in tally.faults:
        if fault.startswith("false"):
            print(f"  seed {scene.setting.staging.seed}: {fault}")
    return tally


def _follow(frames: Iterable[Frame], recogniser: Recogniser) -> list[Timed]:
    table, time = Table(recogniser), 0.0
    gestures: list[Timed] = []
    for frame in frames:
        time = frame.time
        gestures += [(time, gesture) for gesture in table.see(frame)]
    return gestures + [(time, gesture) for gesture in table.finish()]


def _follow_video(video: Path, recogniser: Recogniser) -> list[Timed]:
    with VideoFile(str(video)) as frames:
        return _follow(frames, recogniser)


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
        fouls = str(tally.false_fouls), str(tally.false_alarms), f"{tally.fouls_caught} of {tally.fouls}"
        _print_row((game, how, str(tally.rounds), *shares, *fouls, f"{tally.questions / tally.rounds:.2f}"))
    if tally.missed:
        print(
            "  not caught:",
            ", ".join(f"{kind} {count}" for kind, count in Counter(tally.missed).most_common()),
        )
    if tally.beyond_sight:
        print(f"  {tally.beyond_sight} of those are clean tricks picked up, which only the table can report")


def _print_row(cells: Iterable[str]) -> None:
    print("".join(f"{cell:<17}" for cell in cells).rstrip(), flush=True)


if __name__ == "__main__":
    main()
