import json

import pytest
from click.testing import CliRunner

from companion.cli import companion
from companion.sim.scene import enact_record
from companion.sim.setting import Staging
from companion.sim.video import cached_video

RECORD = "game: kazhuta\nplayers: 3\n\np1 play AS\np3 play 9S\np2 play 5S"


def invoke(folder, *arguments):
    return CliRunner(env={"COMPANION_DATA": str(folder)}).invoke(companion, [*map(str, arguments), "--json"])


def test_the_json_is_that_of_referee_on_the_record_that_it_writes(tmp_path):
    staging = Staging(seed=1, deal=False, deck="classic", surface="felt", fps=15)
    video, record = cached_video(enact_record(RECORD, staging), tmp_path), tmp_path / "seen.game"
    result = invoke(tmp_path, "watch", video, "--game", "kazhuta", "--players", "A,B,C", "--record", record)
    watched, refereed = json.loads(result.stdout), json.loads(invoke(tmp_path, "referee", record).stdout)
    assert [(foul["kind"], foul["player"]) for foul in watched["fouls"]] == [("out-of-turn", "p3")]
    assert watched == refereed | {"file": str(video)}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--game", "snap"], "snap"),
        (["--players", "2"], "3 to 12 players"),
        (["--dealer", "p9"], "no seat p9"),
        (["--option", "jokers"], "jokers"),
        (["--record", "nowhere/seen.game"], "no such folder"),
        (["--record", "table.mp4"], "would overwrite the video"),
        ([], "table.mp4"),
    ],
)
def test_bad_input_gets_one_line_and_harms_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.mp4").write_text("not a video")
    result = invoke(tmp_path, "watch", "table.mp4", "--game", "kazhuta", "--players", "3", *arguments)
    assert result.exit_code == 2
    assert cause in json.loads(result.stdout)["error"]
    assert len(result.stderr.splitlines()) == 1
    assert (tmp_path / "table.mp4").read_text() == "not a video"
