import pytest
from PIL import features

from companion.kiosk.drawing import lettering
from companion.kiosk.drawing.canvas import WIDTH, Canvas
from companion.kiosk.drawing.lettering import FACES, NORMAL, shorten, strip
from companion.kiosk.drawing.romanise import romanise
from companion.kiosk.drawing.symbols import SUITS, symbol
from tests.pixels import shows

NAMES = ["Anu", "anu", "Lakshmikutty Amma", "W" * 100, "അമ്മു", "प्रिया", "கமலா", "李明", "Иван", "مريم", "😀"]


def forget_what_was_drawn():
    for cached in (strip, lettering.width, lettering._piece):
        cached.cache_clear()


@pytest.fixture
def no_raqm(monkeypatch):
    monkeypatch.setattr(features, "check", lambda _: False)
    forget_what_was_drawn()
    yield
    forget_what_was_drawn()


@pytest.mark.parametrize("name", NAMES)
def test_whose_turn_is_at_least_24_pixels_high(name):
    canvas = Canvas()
    canvas.headline(name, 10, WIDTH - 28)
    _, top, right, bottom = canvas.image.getbbox()
    assert bottom - top >= 24
    assert right <= WIDTH - 28


@pytest.mark.parametrize("letters", ["അക", "अक", "அக", "李明", "ИЖ", "من", "😀🐱", "ᚠᚢ"])
@pytest.mark.parametrize("face", FACES, ids=lambda face: face.file)
def test_no_script_is_drawn_as_boxes(letters, face):
    first, second = (strip(letter, face) for letter in letters)
    assert first.getbbox()
    assert first.tobytes() != second.tobytes()  # every empty box is the same


@pytest.mark.skipif(not features.check("raqm"), reason="this Pillow cannot shape text")
@pytest.mark.parametrize("conjunct", ["ക്ക", "क्ष"])
def test_conjuncts_are_shaped(conjunct):
    apart = lettering.width(conjunct[:2], NORMAL) + lettering.width(conjunct[2], NORMAL)
    assert lettering.width(conjunct, NORMAL) < apart * 0.8


@pytest.mark.parametrize(("name", "spelt"), [("അമ്മു", "Ammu"), ("അർജുൻ", "Arjun"), ("कमल", "Kamal")])
def test_a_name_that_cannot_be_shaped_is_spelt_in_latin_letters(no_raqm, name, spelt):
    assert romanise(name) == spelt
    assert strip(name, NORMAL).tobytes() == strip(spelt, NORMAL).tobytes()


def test_a_name_is_never_cut_between_a_letter_and_its_sign():
    cuts = {shorten("किकिकिकि", NORMAL, room) for room in range(10, 60)}
    assert all(cut.rstrip("…").replace("कि", "") == "" for cut in cuts)


@pytest.mark.parametrize("size", sorted({face.suit_size for face in FACES}))
def test_the_red_suits_are_hollow_and_no_two_suits_are_alike(size):
    shapes = [symbol(suit, size) for suit in SUITS]
    assert [bool(shape.getpixel((size // 2, size // 2))) for shape in shapes] == [True, False, False, True]
    assert len({shape.tobytes() for shape in shapes}) == 4


def test_the_pixel_reader_finds_only_what_is_written():
    canvas = Canvas()
    canvas.paragraph("Biju struck on ♠ but had the 4♠ all along", 0, 50, 0)
    assert shows(canvas.image, "Biju struck on ♠ but had the 4♠ all along")
    assert not any(shows(canvas.image, text) for text in ("Anu", "4♣", "along Biju"))
