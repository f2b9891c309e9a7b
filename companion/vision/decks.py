"""Deck profiles, and the files that they are kept in.

A profile keeps pictures of the cards as well as what was learnt from them, so that it can be learnt
again when the networks change.
"""

import io
import json
import unicodedata
import zipfile
import zlib
from dataclasses import astuple, dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.cards import Card
from companion.errors import CompanionError
from companion.frames import Picture
from companion.vision.inputs import Pose

FORMAT = 1
LONGEST_NAME = 40
_FOLDER, _SUFFIX = "decks", ".deck"


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    """One flattened card, and where its indices are. A back has no card."""

    card: Card | None
    picture: Picture
    indices: tuple[Pose, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Deck:
    samples: tuple[Sample, ...]
    weights: np.ndarray  # from the reader's features to rank and suit
    fingerprint: int  # of the reader that the weights are for


def deck_names(data_folder: Path) -> list[str]:
    return sorted(file.stem for file in (data_folder / _FOLDER).glob(f"*{_SUFFIX}"))


def checked_name(name: str) -> str:
    """The name as it is stored. It becomes a file's name, so only plain ones will do."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    plain = all(unicodedata.category(letter)[0] in "LMN" or letter in " -_'’" for letter in name)
    if not plain or not 0 < len(name) <= LONGEST_NAME:
        raise CompanionError(
            f"{name!r} cannot name a deck: use up to {LONGEST_NAME} letters, digits, spaces and dashes"
        )
    return name


def save_deck(deck: Deck, name: str, data_folder: Path) -> Path:
    """Replaces any deck of that name, all at once."""
    file = _file(name, data_folder)
    contents = {
        "format": FORMAT,
        "fingerprint": deck.fingerprint,
        "weights": deck.weights.tolist(),
        "samples": [
            {"card": sample.card and str(sample.card), "indices": [astuple(pose) for pose in sample.indices]}
            for sample in deck.samples
        ],
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("deck.json", json.dumps(contents))
        for number, sample in enumerate(deck.samples):
            archive.writestr(f"{number}.jpg", cv2.imencode(".jpg", sample.picture)[1].tobytes())
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        draft.write_bytes(buffer.getvalue())
        draft.replace(file)
    except OSError as error:
        raise CompanionError(f"{file}: cannot store the deck: {error.strerror}") from None
    return file


def load_deck(name: str, data_folder: Path) -> Deck:
    file = _file(name, data_folder)
    try:
        with zipfile.ZipFile(file) as archive:
            contents = json.loads(archive.read("deck.json"))
            if contents["format"] > FORMAT:
                raise CompanionError(
                    f"{file}: this deck was taught by a newer Companion: upgrade, or teach it again"
                )
            samples = tuple(
                Sample(
                    entry["card"] and Card.parse(entry["card"]),
                    _decoded(archive.read(f"{number}.jpg")),
                    tuple(Pose(*numbers) for numbers in entry["indices"]),
                )
                for number, entry in enumerate(contents["samples"])
            )
        return Deck(samples, np.array(contents["weights"], np.float32), contents["fingerprint"])
    except FileNotFoundError:
        known = ", ".join(deck_names(data_folder)) or "none"
        raise CompanionError(f"no deck is called {name!r} (taught so far: {known})") from None
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, cv2.error):
        raise CompanionError(f"{file}: this deck cannot be read: teach it again") from None


def _file(name: str, data_folder: Path) -> Path:
    """Letter case does not tell decks apart."""
    name = checked_name(name)
    stored = next((known for known in deck_names(data_folder) if known.casefold() == name.casefold()), name)
    return data_folder / _FOLDER / f"{stored}{_SUFFIX}"


def _decoded(jpeg: bytes) -> Picture:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError("not a picture")
    return np.asarray(picture, np.uint8)
