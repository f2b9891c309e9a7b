"""Rendered snap races, 100 ms apart: how many are ordered right, and whether any is ruled the wrong way.

python -m benchmarks.races [RACES_AT_30 RACES_AT_15]
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import partial

import cv2

from companion.cards import Card
from companion.rules.match import referee
from companion.rules.record import read_record
from companion.runtime.recording import Viewing, record_of
from companion.sim.race import snap_race
from companion.sim.scene import Scene
from companion.sim.setting import FULL_HD, Mess, Staging
from companion.tracking.evidence import read_again
from companion.tracking.tracker import Tracker
from companion.vision.people import PeopleFinder
from companion.vision.recogniser import Recogniser

RACES = 100, 50  # for each camera
FIRST_SEED = 74_000  # those below were used in tuning
GAP_S = 0.1
SIDE_TILT = 30.0
MESS = Mess.RESTING_HANDS | Mess.CLUTTER | Mess.EXPOSURE
CAMERAS = {
    "30 frames a second": Staging(size=FULL_HD, mess=MESS),
    "15 frames a second, one in five dropped": Staging(size=FULL_HD, mess=MESS, fps=15, dropped=0.2),
}


def watched_record(scene: Scene, recogniser: Recogniser) -> str:
    return record_of(
        Viewing(scene.camera(), partial(Tracker, recogniser, PeopleFinder())),
        scene.header,
        partial(read_again, recogniser),
    )


def thrown(record: str) -> list[tuple[int | None, Card | None]]:
    events = read_record(record).events
    return [
        (event.seat, event.cards[0].card) for event in events if event.verb in ("discard", "replace", "snap")
    ]


def outcomes(truth: str, seen: str) -> dict[str, bool]:
    played, read = referee(truth), referee(seen)
    due, ruled = ({foul.seat for foul in match.fouls} for match in (played, read))
    asked = {doubt.foul.seat for doubt in read.doubts if doubt.foul}
    return {
        "ordered right": thrown(seen) == thrown(truth),
        "if seats are left out": [card for _, card in thrown(seen)] == [card for _, card in thrown(truth)],
        "ruled the wrong way": bool(ruled - due),
        "late snaps": bool(due),
        "of those ruled fouls": bool(due & ruled),
        "or asked about": bool((due & asked) - ruled),
    }


def main() -> None:
    cv2.setNumThreads(1)
    counts = [int(count) for count in sys.argv[1:]] or RACES
    recogniser = Recogniser()
    for (name, staging), races in zip(CAMERAS.items(), counts, strict=True):
        totals: Counter[str] = Counter()
        for seed in range(FIRST_SEED, FIRST_SEED + races):
            staged = replace(staging, seed=seed, tilt=SIDE_TILT * (seed % 2))
            scene = snap_race(GAP_S, staged, whole_turn=True)
            result = outcomes(scene.record, watched_record(scene, recogniser))
            totals.update(result)
            print(seed, *(what for what, so in result.items() if so), sep=", ", file=sys.stderr, flush=True)
        print(f"{races} races at {name}:", ", ".join(f"{int(n)} {what}" for what, n in totals.items()))


if __name__ == "__main__":
    main()
