"""What one observation costs the umpire, early and late in a round. `rounds` runs this with its noise."""

import time
from statistics import fmean

from benchmarks.trials import stage
from companion.sim.noise import Noise, add_noise
from companion.umpire.umpire import Umpire

ROUNDS = 40  # one slip costs as much as a whole round without
PARTS = 3


def describe_decoding(game: str, noise: Noise, first_seed: int, yolo_seconds: float) -> str:
    """The clues, the search, the rules and the journal are all timed. The deal is left out."""
    parts: list[list[float]] = [[] for _ in range(PARTS)]
    for seed in range(first_seed, first_seed + ROUNDS):
        scene, umpire = stage(game, seed, rounds=1, side=bool(seed % 2)), Umpire(attended=False)
        umpire.start(scene.header)
        begins, costs = scene.events[0].time or 0.0, []
        for when, observation in add_noise(scene.gestures(), noise, seed):
            start = time.thread_time()
            umpire.see(observation)
            umpire.tick(when)
            costs += [(time.thread_time() - start) / yolo_seconds] * (when > begins)
        for index, cost in enumerate(costs):
            parts[index * PARTS // len(costs)].append(cost)
    thirds = ", ".join(f"{fmean(part):.3f}" for part in parts)
    worst = max(map(max, parts))
    return f"an observation costs {thirds} YOLO frames by thirds of a round, and at worst {worst:.1f}"
