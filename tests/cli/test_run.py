import json
import os
import subprocess
import sys

import pytest

from companion.rules.match import referee
from companion.sim.scene import enact_record
from companion.sim.setting import Staging
from companion.sim.video import cached_video

KAZHUTA = "--game", "kazhuta", "--players", "3"


@pytest.fixture
def companion(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", "from companion.cli import main; main()", *map(str, arguments)]
        environment = os.environ | {"COMPANION_DATA": str(tmp_path / "data")}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("run", "--camera", "97"), "97"),
        (("run", "--camera", "gone.mp4", *KAZHUTA), "gone.mp4"),
        (("run", "--game", "kazuta", "--players", "3"), "did you mean 'kazhuta'"),
        (("run", "--game", "dutch"), "--players"),
        (("demo", "--headless", "--game", "poker"), "unknown game"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(companion, arguments, cause):
    done = companion(*arguments)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in line


def test_a_video_is_refereed_stored_and_filmed_with_no_terminal(companion, tmp_path):
    scene = enact_record("game: kazhuta\nplayers: 3\np1 play AS\np2 play 5S", Staging(deal=False, fps=15))
    video = cached_video(scene, tmp_path)
    done = companion("run", "--camera", video, *KAZHUTA, "--port", 0, "--film", "evening.mp4")
    assert (done.returncode, done.stderr) == (0, "")
    (match,) = map(json.loads, companion("history", "--json").stdout.splitlines())
    record = companion("history", "export", match["id"]).stdout
    assert referee(record).view().trick == ((0, "A♠"), (1, "5♠"))
    assert (tmp_path / "evening.game").read_text(encoding="utf-8") == record
    assert (tmp_path / "evening.mp4").stat().st_size > 0


def test_the_headless_demo_catches_a_false_strike_and_stores_nothing(companion, tmp_path):
    done = companion("demo", "--headless")
    lines = done.stdout.splitlines()
    assert done.returncode == 0
    assert [line.partition(":")[0] for line in lines[1:]] == ["Foul (false-strike)", "Result", "Scores"]
    assert not (tmp_path / "data").exists()
