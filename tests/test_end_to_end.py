"""Rendered frames go in; the ruling is read from the display's bus, and the score from the disk."""

import time
from contextlib import contextmanager

from companion.cli.box import Box
from companion.cli.eyes import Eyes
from companion.devices.buzzer import Sound
from companion.devices.mock_panel import MockPanel
from companion.kiosk.kiosk import GUARD_S
from companion.sim.scene import enact_record
from companion.sim.setting import Staging
from companion.store.store import Store
from tests import pixels

OPENING = """
    game: kazhuta
    players: Anu, Biju, Chitra
    p1 play AS
    p2 play 5H
    p1 collect
    p1 play 2S
"""


@contextmanager
def box_in(folder, camera):
    with Store.open(folder) as store, Box(store, Eyes(folder), camera, MockPanel) as box:
        yield box


def acted(last_move):
    return enact_record(OPENING + last_move, Staging(seed=3, deal=False, fps=15))


def press(box, label):
    time.sleep(GUARD_S)
    box.panel.press(pixels.button(box.panel.picture(), label))
    box.loop.step()


def scores(box):
    return {standing.name: standing.score for standing in box.loop.view.match.standings}


def test_a_false_strike_is_shown_upheld_and_still_scored_after_a_restart(tmp_path):
    scene = acted("p2 play 7S")
    with box_in(tmp_path, scene.camera) as box:
        box.umpire.start(scene.header)
        box.run()
        assert pixels.shows(box.panel.picture(), "Biju")
        assert pixels.shows(box.panel.picture(), "False strike")
        assert Sound.FOUL in box.panel.sounds
        press(box, "Uphold")
    with box_in(tmp_path, scene.camera) as box:
        assert scores(box) == {"Anu": 0, "Biju": 1, "Chitra": 0}
        assert [foul.state for foul in box.loop.view.match.fouls] == ["upheld"]


def test_its_honest_twin_raises_nothing(tmp_path):
    scene = acted("p2 play 7D")
    with box_in(tmp_path, scene.camera) as box:
        box.umpire.start(scene.header)
        box.run()
        match = box.loop.view.match
        assert match.round.trick == ((0, "2♠"), (1, "7♦"))
        assert (match.fouls, match.questions, list(box.panel.sounds)) == ((), (), [])
        assert pixels.button(box.panel.picture(), "Uphold") is None
