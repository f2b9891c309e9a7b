import pytest

from companion.cards import Card
from companion.frames import Recognition
from companion.tracking.plane import Plane
from companion.tracking.quads import Quad
from companion.tracking.sight import Detection, Expected, Index, Sight

CARD = Quad(240 + 135j, -44j, 31.5 + 0j)


def index(name, corner, sure=True, aside=0):
    """At the top left of the card, or at the bottom right."""
    reading = Recognition(Card.parse(name), 1.0 if sure else 0.85, sure)
    return Index(reading, CARD.at(corner * (-0.78 + 0.76j)) + aside, corner * -1j, 16.0)


@pytest.fixture
def sight():
    plane = Plane((270, 480))
    sight = Sight(None, None, plane)
    for _ in range(2):
        sight.learn(Detection(CARD, True, 1.0, [index("2C", 1), index("2C", -1)]))
    return sight


def cards_of(sight, *indices):
    found = sight._assembled([Detection(CARD, True, 1.0)], list(indices), Expected([], []))
    return {str(card.reading.card): (card.sure, card.whole) for card in found}


def test_the_top_card_of_a_pile_keeps_both_corners_though_one_beneath_fits_the_outline_better(sight):
    cards = cards_of(sight, index("8H", 1), index("8H", -1, aside=-6), index("3S", -1, sure=False))
    assert cards == {"8H": (True, True), "3S": (False, False)}


def test_a_misread_corner_stays_with_its_card(sight):
    assert len(cards_of(sight, index("8H", 1), index("3H", -1, sure=False))) == 1


def test_a_misread_corner_stays_with_a_card_that_has_four(sight):
    def corners(name):
        left = [index(name, 1), index(name, -1)]
        return left + [each._replace(centre=2 * CARD.centre.real - each.centre.conjugate()) for each in left]

    for _ in range(3):
        sight.learn(Detection(CARD, True, 1.0, corners("2C")))
    misread = corners("KC")[3]._replace(reading=index("KC", 1, sure=False).reading)
    assert list(cards_of(sight, *corners("AC")[:3], misread)) == ["AC"]


@pytest.mark.parametrize(
    ("size", "read", "flat"), [(0.7, True, True), (0.7, False, False), (1.4, True, False)]
)
def test_a_card_that_is_read_may_look_small_where_the_plane_is_out_but_never_big(sight, size, read, flat):
    assert sight.is_flat(Detection(CARD.scaled(size), read, 1.0, [index("4C", 1)] * read)) == flat


def test_two_corners_that_read_alike_are_not_misread_ones_of_another_card(sight):
    beneath = index("8H", 1)
    upper = index("JH", -1, sure=False), index("JH", 1, sure=False, aside=40)
    assert set(cards_of(sight, beneath, *upper)) == {"8H", "JH"}


@pytest.mark.parametrize(("truth", "may"), [("7H", True), ("KD", True), ("3S", False)])
def test_one_corner_may_be_misread_in_its_rank_or_its_suit_but_not_in_both(truth, may):
    corner = Detection(CARD, True, indices=[index("7D", 1)])
    assert corner.may_be_misread(index(truth, 1).reading) == may
