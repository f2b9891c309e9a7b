"""The steps of teaching from a phone. What is learnt is the recogniser's business, and is tested there."""

import numpy as np
import pytest

from companion.cards import Card
from companion.vision.decks import Deck, deck_names
from companion.vision.teaching import Lesson
from companion.web import decks
from tests.web.rig import Rig, every_extra


@pytest.fixture
def phone(tmp_path):
    with Rig(extras=every_extra(tmp_path)) as rig:
        yield rig.phone()


def test_a_deck_is_taught_from_the_pictures_that_were_kept_and_then_used(phone, tmp_path, monkeypatch):
    counts, given = iter([26, 3, 26]), []
    lesson = Lesson(Deck((), np.zeros((1, 1)), 0), [(Card.parse("6H"), Card.parse("9H"))], [])
    monkeypatch.setattr(decks, "cards_laid_out", lambda picture: range(next(counts)))
    monkeypatch.setattr(decks, "teach_deck", lambda pictures: given.extend(pictures) or lesson)
    for step in ("photograph", "photograph", "discard", "photograph"):
        state = phone.post(f"/api/decks/{step}", json={"keep": 1}).json()
    assert state["counts"] == [26, 26]
    assert phone.post("/api/decks/teach", json={"name": "Blue"}).json()["confusions"] == [["6♥", "9♥"]]
    assert (len(given), deck_names(tmp_path)) == (2, ["Blue"])
    assert phone.get("/api/decks").json()["current"] == "Blue"
    assert phone.post("/api/decks/choose", json={"name": None}).json()["current"] is None


@pytest.mark.parametrize(
    ("step", "name", "why"),
    [
        ("photograph", None, "no cards were found"),
        ("teach", "Blue", "take a picture"),
        ("teach", "../Blue", "cannot name a deck"),
        ("choose", "Blue", "unknown deck"),
    ],
)
def test_a_step_that_cannot_be_done_says_why(phone, step, name, why):
    assert why in phone.post(f"/api/decks/{step}", json={"name": name}).json()["error"]
