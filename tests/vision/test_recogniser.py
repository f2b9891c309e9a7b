import math
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.recogniser import CARD_PX, INDEX_SHARE, still
from companion.cards import JOKER, Card
from companion.sim.art.decks import DECKS
from companion.sim.art.faces import back, face
from companion.vision.networks import WEIGHTS
from companion.vision.recogniser import Recogniser

INDEX_PX = CARD_PX * INDEX_SHARE
recogniser = Recogniser()


def printed(code, deck="classic"):
    return face(DECKS[deck], Card.parse(code))


def row(codes, deck="classic"):
    cards = [(printed(code, deck), 110 + 200 * n, 120, 20 + 70 * n) for n, code in enumerate(codes)]
    return still((20 + 200 * len(cards), 240), cards)


def names(sightings):
    return sorted(str(sighting.reading.card) for sighting in sightings)


@pytest.mark.parametrize("deck", ["classic", "jumbo", "continental"])
def test_each_card_is_listed_once_and_sure_however_many_corners_show(deck):
    sightings = recogniser.scan(row(["10H", "6S", "9D", "QC"], deck))
    assert names(sightings) == ["10H", "6S", "9D", "QC"]
    assert all(sighting.reading.sure for sighting in sightings)


@pytest.mark.parametrize("card_px", [100, 700])
def test_scan_needs_no_hint_of_scale(card_px):
    side = round(card_px * 1.3)
    assert names(
        recogniser.scan(still((side, side), [(printed("7C"), side / 2, side / 2, 160)], card_px))
    ) == ["7C"]


def test_a_fan_is_read_by_its_corners():
    codes = ["2S", "5H", "8C", "AD", "KS"]
    fan = still((320, 260), [(printed(code), 110 + 24 * n, 130, 12 - 6 * n) for n, code in enumerate(codes)])
    assert names(recogniser.scan(fan)) == codes


@pytest.mark.parametrize(
    "spoil",
    [
        lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.6),
        lambda picture: cv2.blur(picture, (1, 7)),
        lambda picture: cv2.resize(picture, None, fx=0.6, fy=1),
        lambda picture: picture // 7,
        lambda picture: cv2.merge([cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)] * 3),
    ],
    ids=["defocused", "moving", "tilted", "dark", "grey"],
)
def test_a_poor_picture_is_still_read(spoil):
    assert names(recogniser.scan(spoil(row(["3H", "4C", "KD"])))) == ["3H", "4C", "KD"]


def test_an_illegible_card_is_never_sure_and_wrong():
    picture = row(["8S"])
    for sigma in (2.5, 3, 3.5, 4, 5, 6):
        sightings = recogniser.indices(cv2.GaussianBlur(picture, (0, 0), sigma), index_px=INDEX_PX)
        assert set(names(sighting for sighting in sightings if sighting.reading.sure)) <= {"8S"}
    assert not any(sighting.reading.sure for sighting in sightings)


def test_two_jokers_are_two_cards():
    assert [sighting.reading.card for sighting in recogniser.scan(row(["JK", "JK"]))] == [JOKER, JOKER]


def test_backs_and_print_are_not_cards():
    page = Image.new("RGB", (500, 700), "white")
    ImageDraw.Draw(page).text((20, 20), "A 10 K\nQ 7 J 4\n5 6 9 2\n8 3 A K", "black", font_size=110)
    picture = still((420, 240), [(page, 110, 120, 5), (back(DECKS["classic"]), 310, 120, 40)])
    assert recogniser.scan(picture) == []


@pytest.mark.parametrize("guess", [0.7, 1, 1.35])
def test_indices_gives_both_corners_with_their_place_direction_and_length(guess):
    picture = still((220, 220), [(printed("9S"), 110, 110, 0)])
    top, bottom = sorted(recogniser.indices(picture, index_px=INDEX_PX * guess), key=lambda seen: seen.centre)
    assert names([top, bottom]) == ["9S", "9S"]
    assert top.centre == pytest.approx((60, 48), abs=4)
    assert top.up == pytest.approx((0, -1), abs=0.15)
    assert bottom.up == pytest.approx((0, 1), abs=0.15)
    assert top.length == pytest.approx(INDEX_PX, rel=0.15)
    assert top.reading.runner_up not in (None, top.reading.card)


@pytest.mark.parametrize("card_px", [None, CARD_PX])
def test_outlines_part_a_tight_row_and_tell_face_from_back(card_px):
    cards = [back(DECKS["classic"]), back(DECKS["classic"]), printed("JD"), back(DECKS["bazaar"])]
    picture = still((600, 260), [(card, 110 + 127 * n, 130, 0) for n, card in enumerate(cards)])
    outlines = sorted(recogniser.outlines(picture, card_px=card_px), key=lambda outline: outline.centre)
    assert [outline.face_up for outline in outlines] == [False, False, True, False]
    for n, outline in enumerate(outlines):
        a, b, c, _ = outline.corners
        assert outline.centre == pytest.approx((110 + 127 * n, 130), abs=8)
        assert (math.dist(a, b), math.dist(b, c)) == pytest.approx((122, CARD_PX), rel=0.1)
        assert cv2.contourArea(np.float32(outline.corners), oriented=True) > 0  # clockwise


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (300, 3), (64, 64)])
def test_a_tiny_or_thin_picture_holds_nothing(shape):
    picture = np.zeros((*shape, 3), np.uint8)
    assert recogniser.scan(picture) == recogniser.indices(picture, index_px=90) == []
    assert recogniser.outlines(picture) == recogniser.outlines(picture, card_px=300) == []


def test_threads_that_share_a_recogniser_get_their_own_answers():
    codes = ["2C", "5D", "JH", "AS"] * 2
    with ThreadPoolExecutor(4) as pool:
        read = pool.map(
            lambda picture: recogniser.indices(picture, index_px=INDEX_PX), [row([c]) for c in codes]
        )
    assert [names(sightings) for sightings in read] == [[code, code] for code in codes]


def test_the_weights_are_under_five_megabytes():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 5_000_000
