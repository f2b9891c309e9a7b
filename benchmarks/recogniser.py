"""What reading costs at a known scale, in YOLO frames, and which inference runtime is quicker."""

from collections.abc import Callable, Iterable
from functools import partial

import cv2
import numpy as np
from PIL import Image

from benchmarks.yardstick import cpu_seconds, yolo_frame_seconds
from companion.cards import DECK
from companion.frames import SMALL_SIDE, Picture
from companion.sim.art.decks import DECKS
from companion.sim.art.faces import face
from companion.vision.inputs import CROP_HEIGHT_PX, CROP_WIDTH_PX
from companion.vision.networks import WEIGHTS, open_session
from companion.vision.recogniser import Recogniser

CARD_PX = 170  # 1080p over a table a metre wide
INDEX_SHARE = 0.19  # of a card's length
FELT = (60, 105, 40)


def still(
    size: tuple[int, int], cards: Iterable[tuple[Image.Image, float, float, float]], card_px: float = CARD_PX
) -> Picture:
    """Printed cards on felt, each at x, y and turned anticlockwise by so many degrees."""
    table = Image.new("RGB", size, FELT[::-1])
    for printed, x, y, degrees in cards:
        card = printed.resize(
            (round(card_px * printed.width / printed.height), round(card_px)), reducing_gap=2
        )
        card = card.convert("RGBA").rotate(degrees, Image.Resampling.BICUBIC, expand=True)
        table.paste(card, (round(x - card.width / 2), round(y - card.height / 2)), card)
    return np.ascontiguousarray(np.asarray(table)[..., ::-1])


def main() -> None:
    cv2.setNumThreads(1)
    recogniser = Recogniser()
    faces = [face(DECKS["classic"], card) for card in DECK[::3]]
    landed = still((256, 256), [(faces[4], 128, 128, 25)])
    piled = still((256, 256), [(faces[n], 110 + 12 * n, 140 - 8 * n, 40 * n) for n in range(4)])
    table = still(
        (1920, 1080), [(card, 210 + n % 6 * 300, 220 + n // 6 * 320, 37 * n) for n, card in enumerate(faces)]
    )
    small = np.asarray(
        cv2.resize(table, (SMALL_SIDE, SMALL_SIDE * 9 // 16), interpolation=cv2.INTER_AREA), np.uint8
    )
    indices = partial(recogniser.indices, index_px=CARD_PX * INDEX_SHARE)
    jobs: dict[str, Callable[[], object]] = {
        "one landed card (target 0.1)": partial(indices, landed),
        "the top of a pile of four": partial(indices, piled),
        f"a 1080p table of {len(faces)} cards (target 2)": partial(indices, table),
        "outlines on the small stream": partial(
            recogniser.outlines, small, card_px=CARD_PX * SMALL_SIDE / 1920
        ),
        "scan, with no hint of scale": partial(recogniser.scan, table),
    }
    print(f"Cards {CARD_PX} px long; {len(indices(table))} of the table's {2 * len(faces)} indices are found")
    for name, job in jobs.items():
        # The yardstick is timed beside each job, so that both meet the same load.
        seconds, yardstick = cpu_seconds(job, repeats=7), yolo_frame_seconds()
        print(f"{name:40}{seconds / yardstick:6.3f} YOLO frames of {1000 * yardstick:.0f} ms")
    _compare_runtimes("finder", (1, 3, 640, 640))
    _compare_runtimes("reader", (32, 3, CROP_HEIGHT_PX, CROP_WIDTH_PX))


def _compare_runtimes(name: str, shape: tuple[int, ...]) -> None:
    batch = np.random.default_rng(0).random(shape, np.float32)
    session, network = open_session(name, threads=1), cv2.dnn.readNetFromONNX(str(WEIGHTS / f"{name}.onnx"))

    def by_opencv() -> None:
        network.setInput(batch)
        network.forward(network.getUnconnectedOutLayersNames())

    ratio = cpu_seconds(by_opencv) / cpu_seconds(lambda: session.run(None, {"input": batch}))
    print(f"the {name} takes {ratio:.1f} times as long in cv2.dnn as in onnxruntime")


if __name__ == "__main__":
    main()
