from pathlib import Path

from companion.cli.eyes import Eyes
from companion.vision import networks

DATA = Path(__file__).parent.parent / "vision" / "samples"


def test_the_networks_are_loaded_once_whatever_deck_is_chosen(monkeypatch):
    eyes = Eyes(DATA)
    opened = []
    monkeypatch.setattr(networks, "open_session", lambda name, *_: opened.append(name))
    eyes.choose("first-release")
    assert eyes.deck == "first-release"
    eyes.choose(None)
    assert networks.shared_networks() is networks.shared_networks(threads=1)
    assert opened == []
