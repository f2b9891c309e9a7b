import json

import cv2
import pytest
from click.testing import CliRunner

from benchmarks.recogniser import still
from companion.cards import Card
from companion.cli import companion
from companion.sim.art.decks import DECKS
from companion.sim.art.faces import face


@pytest.fixture
def photo(tmp_path):
    file = tmp_path / "[bold]ten.jpg"
    cv2.imwrite(str(file), still((240, 240), [(face(DECKS["classic"], Card.parse("10H")), 120, 120, 30)]))
    return file


def scan(*arguments):
    data = {"COMPANION_DATA": str(arguments[-1].parent / "data")}
    return CliRunner(env=data).invoke(companion, ["scan", *map(str, arguments)])


def test_json_has_a_line_for_each_file_and_a_bad_one_does_not_stop_the_rest(photo):
    result = scan("--json", photo.with_name("gone.jpg"), photo)
    bad, good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 2
    assert "no such file" in bad["error"]
    assert len(result.stderr.splitlines()) == 1
    [card] = good["cards"]
    assert set(card) == {"card", "confidence", "sure", "x", "y"}
    assert (card["card"], card["sure"]) == ("10H", True)


def test_people_get_a_table_with_the_file_name_as_it_is(photo):
    output = scan(photo).stdout
    assert "[bold]ten.jpg: 1 card\n" in output
    assert "10♥" in output


def test_annotating_into_the_pictures_own_folder_overwrites_nothing(photo):
    original = photo.read_bytes()
    assert scan("--annotate", photo.parent, photo).exit_code == 0
    assert photo.read_bytes() == original
    drawn = cv2.imread(str(photo.with_name("[bold]ten-2.jpg")))
    assert (cv2.absdiff(drawn, cv2.imread(str(photo))) > 80).sum() > 200
