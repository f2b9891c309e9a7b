from click.testing import CliRunner

from companion.cli.doctor import doctor


def test_every_part_is_tried_whatever_fails_before_it(tmp_path):
    (tmp_path / "settings.toml").write_text("mains_hz = 55\n")
    camera = str(tmp_path / "none.mp4")
    result = CliRunner().invoke(doctor, ["--camera", camera], env={"COMPANION_DATA": str(tmp_path)})
    lines = {line.split()[1]: line for line in result.output.splitlines()}
    assert result.exit_code == 1
    assert lines["settings"].startswith("FAIL") and "mains_hz must be 50 or 60" in lines["settings"]
    assert lines["camera"].startswith("FAIL") and "none.mp4: no such file" in lines["camera"]
    assert lines["storage"].startswith("ok")
    assert " ms" in lines["speed"]
