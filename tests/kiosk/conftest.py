import pytest

from tests.kiosk.box import Box


@pytest.fixture
def box():
    with Box() as box:
        yield box


@pytest.fixture
def kazhuta(box):
    """Chitra is to follow diamonds, and Biju has denied spades."""
    box.start("kazhuta")
    box.moves("p1 play AS; p2 play 5H; p1 collect; p1 play 2D; p2 play KD")
    return box
