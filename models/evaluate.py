"""Measure the shipped recogniser on artwork and lettering that were left out of training."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from companion.cards import JOKER, Card
from companion.frames import Reading
from companion.vision.recogniser import Recogniser
from companion.vision.teaching import teach_deck
from models import exams
from models.exams import Pack
from models.synth import props
from models.synth.scene import Scene

CARD_PX = (150, 250)  # a 1080p camera over a table 110 to 65 cm wide
PER_SCENE = 9
_CONFIDENCE_BANDS = (0.7, 0.8, 0.9, 0.97, 0.99, 1.0)

Result = tuple[Card | None, Reading | None]  # what lay there, and what was read


def evaluate() -> None:
    """Measure the shipped weights on decks that were left out of training."""
    cv2.setNumThreads(1)
    packs = exams.drawn_packs()
    for harsh in (False, True):
        print(f"\nThrough a {'harsh' if harsh else 'fair'} camera")
        for measure in (_outlining, _reading, _teaching):
            random.seed(0)
            np.random.seed(0)
            measure(packs, harsh)


def _reading(packs: list[Pack], harsh: bool) -> None:
    results = {pack.name: list(_read(Recogniser(), pack, harsh, rounds=1)) for pack in packs}
    for name, of_pack in results.items():
        print(f"{name:18}{_summary(of_pack)}")
    everything = [result for of_pack in results.values() for result in of_pack]
    print(f"{'all':18}{_summary(everything)}")
    for low, high in pairwise(_CONFIDENCE_BANDS):
        band = [card == read.card for card, read in everything if read and low < read.confidence <= high]
        print(f"confidence {low} to {high}: {_share(sum(band), len(band))} right")


def _outlining(packs: list[Pack], harsh: bool) -> None:
    recogniser, tally = Recogniser(), Counter[str]()
    for pack in packs * 15:
        sprites = [random.choice([pack.back, random.choice(pack.faces)[1]]) for _ in range(PER_SCENE)]
        card_px = random.uniform(*CARD_PX)
        scene = exams.spread(sprites, card_px, harsh=harsh)
        outlines = recogniser.outlines(scene.picture, card_px=card_px * 0.9)
        tally["outlines"] += len(outlines)
        for corners, face_up in zip(scene.corners, scene.face_up, strict=True):
            side = "face" if face_up else "back"
            found = [outline for outline in outlines if _overlap(corners, np.array(outline.corners)) > 0.7]
            tally.update([side, *[f"{side} found"] * bool(found)])
            tally["sided"] += bool(found) and found[0].face_up == face_up
    matched = tally["face found"] + tally["back found"]
    print(f"face-down cards outlined: {_share(tally['back found'], tally['back'])}")
    print(f"face-up cards outlined: {_share(tally['face found'], tally['face'])}")
    print(f"told face from back: {_share(tally['sided'], matched)}")
    print(f"stray outlines: {tally['outlines'] - matched}")


def _teaching(packs: list[Pack], harsh: bool) -> None:
    foreign = [
        exams.foreign_pack(script, pack)
        for script, pack in zip(exams.FOREIGN_RANKS, packs[2::4], strict=True)
    ]
    for pack in foreign:
        print(f"{pack.name:10} before  {_summary(list(_read(Recogniser(), pack, harsh, rounds=1)))}")
        pictures, start = exams.laid_out(pack), time.process_time()
        deck = teach_deck(pictures).deck
        print(f"{pack.name:10} took {time.process_time() - start:.0f} s to teach")
        print(f"{pack.name:10} after   {_summary(list(_read(Recogniser(deck=deck), pack, harsh, rounds=3)))}")


def _read(recogniser: Recogniser, pack: Pack, harsh: bool, *, rounds: int) -> Iterator[Result]:
    for _ in range(rounds):
        shuffled = random.sample(pack.faces, len(pack.faces))
        for start in range(0, len(shuffled), PER_SCENE):
            cards, sprites = zip(*shuffled[start : start + PER_SCENE], strict=True)
            yield from _marked(
                recogniser,
                exams.spread([*sprites, props.clutter()], random.uniform(*CARD_PX), harsh=harsh),
                cards,
            )


def _marked(recogniser: Recogniser, scene: Scene, cards: tuple[Card, ...]) -> Iterator[Result]:
    sightings = recogniser.scan(scene.picture)
    for card, corners in zip(cards, scene.corners.astype(np.float32), strict=True):
        on_card = [seen for seen in sightings if cv2.pointPolygonTest(corners, seen.centre, False) >= 0]
        best = max(on_card, key=lambda seen: seen.reading.card == card, default=None)
        yield card, best.reading if best else None
        sightings = [seen for seen in sightings if seen is not best]
    yield from ((None, seen.reading) for seen in sightings)


def _summary(results: list[Result]) -> str:
    right = [read for card, read in results if read and read.card == card]
    false = [read for card, read in results if read and read.card != card]
    jokers = sum(card == JOKER for card, _ in results), sum(read.card == JOKER for read in right)
    cards = sum(card is not None for card, _ in results) - jokers[0]
    sure_right, sure_false = sum(read.sure for read in right), sum(read.sure for read in false)
    return (
        f"cards {_share(len(right) - jokers[1], cards)}, jokers {jokers[1]} of {jokers[0]}, "
        f"false {len(false)}; sure {sure_right} right and {sure_false} false"
    )


def _share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%} of {whole}"


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    """Intersection over union."""
    one, other = one.astype(np.float32), other.astype(np.float32)
    shared = cv2.intersectConvexConvex(one, other)[0]
    return shared / (cv2.contourArea(one) + cv2.contourArea(other) - shared)
