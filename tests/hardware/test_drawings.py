import re
from pathlib import Path

import pytest

from companion.settings import Settings
from hardware import draw

FOLDER = Path(draw.__file__).parent


@pytest.mark.parametrize("drawing", [draw.wiring, draw.mount])
def test_the_drawings_are_those_of_todays_defaults(drawing):
    assert (FOLDER / f"{drawing.__name__}.svg").read_text(encoding="utf-8") == drawing()


def test_each_wire_goes_to_a_pin_of_its_kind():
    names = {use.split(",")[0]: draw.header()[number] for number, (use, _) in draw.wires().items()}
    assert [names[f"Button {n}"] for n in range(1, 5)] == [f"GPIO{pin}" for pin in Settings().button_pins]
    assert names["Buzzer +"] == f"GPIO{Settings().buzzer_pin}"
    assert names["Display VCC"] == "3V3"
    assert {names["Display GND"], names["Buzzer −"], names["Each button's other leg"]} == {"GND"}


def test_the_guides_table_agrees_with_the_diagram():
    rows = re.findall(
        r"(?m)^\| (.+?) \| (\d+) \| (\w+) \|$", (FOLDER / "README.md").read_text(encoding="utf-8")
    )
    assert set(rows) == {
        (use, str(number), draw.header()[number]) for number, (use, _) in draw.wires().items()
    }
