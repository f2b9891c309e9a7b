"""Rendered snap races, 100 ms apart: how many are ordered right, and whether any is ruled the wrong way.

python -m benchmarks.races [RACES]
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import partial

import cv2

from companion.gestures import Laid, Reread, bearing
from companion.rules.match import referee
from companion.sim.race import snap_race
from companion.sim.scene import Scene
from companion.sim.setting import FULL_HD, Mess, Staging
from companion.table.evidence import read_again
from companion.table.table import Table
from companion.umpire.umpire import Umpire
from companion.vision.recogniser import Recogniser

RACES = 200
FIRST_SEED = 70_000  # those below were used in tuning
GAP_S = 0.1
SIDE_TILT = 30.0
MESS = Mess.RESTING_HANDS | Mess.CLUTTER | Mess.EXPOSURE
CAMERAS = {
    "30 frames a second": Staging(size=FULL_HD, mess=MESS),
    "15 frames a second, one in five dropped": Staging(size=FULL_HD, mess=MESS, fps=15, dropped=0.2),
}


def outcomes(scene: Scene, recogniser: Recogniser) -> dict[str, bool]:
    umpire = Umpire(read_again=partial(read_again, recogniser))
    umpire.start(scene.header)
    table, laid = Table(recogniser), dict[int, Laid]()
    for frame in scene.camera():
        for gesture in table.see(frame):
            umpire.see(gesture)
            if isinstance(gesture, Laid) and gesture.card.face_up and gesture.time > 0:
                laid[gesture.card.id] = gesture
            elif isinstance(gesture, Reread) and gesture.card.id in laid:
                laid[gesture.card.id] = replace(laid[gesture.card.id], card=gesture.card)
        umpire.tick(frame.time)
    umpire.finish()
    seats = scene.header.players
    seen = [
        (one.arm and round(bearing(one.arm.entry) * len(seats)) % len(seats), one.card.reading.card)
        for one in laid.values()
        if one.card.reading
    ]
    due, ruled = ({(f.seat, f.kind) for f in referee(text).fouls} for text in (scene.record, umpire.record()))
    return {
        "ordered right": seen == [(landing.seat, landing.card) for landing in scene.landings],
        "ruled the wrong way": bool(ruled - due),
        "late snaps": bool(due),
        "called": bool(due & ruled),
    }


def main() -> None:
    cv2.setNumThreads(1)
    races = int(sys.argv[1]) if len(sys.argv) > 1 else RACES
    recogniser = Recogniser()
    for name, staging in CAMERAS.items():
        totals: Counter[str] = Counter()
        for seed in range(FIRST_SEED, FIRST_SEED + races):
            scene = snap_race(GAP_S, replace(staging, seed=seed, tilt=SIDE_TILT * (seed % 2)))
            totals.update(outcomes(scene, recogniser))
        print(
            f"{races} races at {name}:",
            ", ".join(f"{int(n)} {what}" for what, n in totals.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
