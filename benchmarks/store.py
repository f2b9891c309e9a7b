"""Does the store slow down as matches pile up? Compares 500 stored matches with one."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.store.store import Store

MATCHES, ROUNDS, EVENTS = 500, 5, 60
REPEATS = 9
EVENT = {"line": "p1 play 10H", "time": 123.45, "confidence": 0.99, "runner_up": "10D", "seat_sure": True}


def fill(folder: Path, matches: int) -> None:
    with Store.open(folder) as store, store.transaction():
        for number in range(1, matches + 1):
            match = store.new_match("kazhuta", {"players": ["Anu", "Biju", "Chitra"]}, open=number == matches)
            for round_ in range(1, ROUNDS + 1):
                for _ in range(EVENTS):
                    store.append(match, round_, "event", EVENT)
                store.save_round(match, round_, {"losers": ["p2"]})


def cpu_ms(work: Callable[[], object]) -> float:
    """Of this thread, which is the one that players wait for. The backup has its own."""
    began = time.thread_time()
    work()
    return (time.thread_time() - began) * 1000


def start_and_play(folder: Path) -> tuple[float, float]:
    opened: list[tuple[Store, int]] = []

    def resume() -> None:
        store = Store.open(folder)
        match = store.open_match()
        assert match
        store.rounds(match.id)
        store.entries(match.id, 1)
        opened.append((store, match.id))

    start = cpu_ms(resume)
    store, match = opened[0]
    with store:
        return start, cpu_ms(lambda: [store.append(match, ROUNDS, "event", EVENT) for _ in range(20)]) / 20


def main() -> None:
    with TemporaryDirectory() as scratch:
        one, many = Path(scratch, "one"), Path(scratch, "many")
        fill(one, 1)
        fill(many, MATCHES)
        runs = [(start_and_play(one), start_and_play(many)) for _ in range(REPEATS)]
    for column, name in enumerate(("open and resume", "append an event")):
        few, lots = (statistics.median(run[size][column] for run in runs) for size in (0, 1))
        print(f"{name}: {few:.2f} ms with one match, {lots:.2f} ms with {MATCHES}: ratio {lots / few:.2f}")


if __name__ == "__main__":
    main()
