"""Matches, their journals and evidence. A call that has returned is on the disk, or in `troubles`."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from companion.store.database import Database
from companion.store.evidence import PictureFiles
from companion.store.files import EVIDENCE
from companion.store.rows import Entry, Json, StoredMatch, StoredPicture, StoreError

PICTURE_CAP_BYTES = 200 << 20
_LARGEST_ID = (1 << 63) - 1
_MATCHES = "SELECT id, game, setup, started, open, scores FROM matches"
_ENTRIES = "SELECT id, match, round, kind, body FROM entries WHERE match = ?"


class Store:
    def __init__(self, database: Database, files: PictureFiles, picture_cap: int) -> None:
        self._database, self._files, self._picture_cap = database, files, picture_cap
        self._picture_bytes: int | None = None
        self._after_commit: list[Callable[[], None]] = []
        self._depth = 0

    @classmethod
    def open(cls, folder: Path, *, guest: bool = False, picture_cap: int = PICTURE_CAP_BYTES) -> Self:
        """Only one kiosk may have a folder. A guest, such as `history`, may read and write beside it."""
        folder = folder.absolute()
        return cls(Database(folder, guest=guest), PictureFiles(folder / EVIDENCE), picture_cap)

    @classmethod
    def in_memory(cls) -> Self:
        return cls(Database(None), PictureFiles(None), PICTURE_CAP_BYTES)

    @property
    def troubles(self) -> tuple[str, ...]:
        """Plain sentences for the display. Asking also retries a full disk, so ask now and then."""
        self._files.flush()
        return self._database.troubles

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All the writes inside are one commit, or none if the block raises."""
        outermost = not self._depth
        self._depth += 1
        try:
            with self._database.transaction():
                yield
        except BaseException:
            self._picture_bytes = None
            self._after_commit.clear()
            raise
        finally:
            self._depth -= 1
        while outermost and self._after_commit:
            self._after_commit.pop(0)()

    def new_match(self, game: str, setup: Json, scores: Json = None, *, open: bool = True) -> int:
        with self.transaction():
            match = self._next_id("matches")
            values = match, game, _text(setup), time.time(), open, _text(scores)
            self._database.write("REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?)", *values)
        return match

    def update_match(
        self, match: int, *, setup: Json = None, scores: Json = None, open: bool | None = None
    ) -> None:
        """What is left out stays as it was."""
        texts = [None if value is None else _text(value) for value in (setup, scores)]
        with self.transaction():
            changes = "setup = ifnull(?, setup), scores = ifnull(?, scores), open = ifnull(?, open)"
            self._database.write(f"UPDATE matches SET {changes} WHERE id = ?", *texts, open, match)

    def delete_match(self, match: int) -> None:
        with self.transaction():
            self._database.write("DELETE FROM matches WHERE id = ?", match)
            for table in ("entries", "rounds", "pictures"):
                self._database.write(f"DELETE FROM {table} WHERE match = ?", match)
            self._picture_bytes = None
            self._after_commit.append(partial(self._files.drop_match, match))
            self._after_commit.append(self._database.forget_deleted)

    def matches(self) -> list[StoredMatch]:
        """Oldest first."""
        return [_match(row) for row in self._database.read(f"{_MATCHES} ORDER BY id")]

    def match(self, match: int) -> StoredMatch:
        rows = self._database.read(f"{_MATCHES} WHERE id = ?", min(max(match, 0), _LARGEST_ID))
        if not rows:
            raise StoreError(f"there is no match {match}")
        return _match(rows[0])

    def open_match(self) -> StoredMatch | None:
        """The latest match that has not been closed."""
        rows = self._database.read(f"{_MATCHES} WHERE open ORDER BY id DESC LIMIT 1")
        return _match(rows[0]) if rows else None

    def append(
        self, match: int, round: int, kind: str, body: Json, pictures: Iterable[tuple[float, bytes]] = ()
    ) -> int:
        """Each picture is its frame's time and a JPEG. Ids rise, and none is used twice."""
        with self.transaction():
            entry = self._next_id("entries")
            self._database.write(
                "REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", entry, match, round, kind, _text(body)
            )
            for frame_time, jpeg in pictures:
                self._attach(match, entry, float(frame_time), jpeg)
        return entry

    def entries(self, match: int, round: int | None = None) -> list[Entry]:
        """In the order that they were appended."""
        if round is None:
            rows = self._database.read(f"{_ENTRIES} ORDER BY id", match)
        else:
            rows = self._database.read(f"{_ENTRIES} AND round = ? ORDER BY id", match, round)
        return [Entry(*row) for row in rows]

    def pictures(self, entry: int) -> list[StoredPicture]:
        """Those still kept. One that a power cut left unfinished is left out."""
        query = "SELECT match, id, time, bytes FROM pictures WHERE entry = ? ORDER BY id"
        return [
            StoredPicture(frame_time, jpeg)
            for match, picture, frame_time, size in self._database.read(query, entry)
            if len(jpeg := self._files.get(match, picture)) == size
        ]

    def save_round(self, match: int, round: int, result: Json) -> None:
        """Saving again replaces the result. None takes it away, for a round that was reopened."""
        with self.transaction():
            if result is None:
                self._database.write("DELETE FROM rounds WHERE match = ? AND round = ?", match, round)
            else:
                self._database.write("REPLACE INTO rounds VALUES (?, ?, ?)", match, round, _text(result))

    def rounds(self, match: int) -> dict[int, Json]:
        """Each finished round's result, by its number, in order."""
        return dict(
            self._database.read("SELECT round, result FROM rounds WHERE match = ? ORDER BY round", match)
        )

    def preference(self, key: str, default: Json = None) -> Json:
        rows = self._database.read("SELECT value FROM preferences WHERE key = ?", key)
        return rows[0][0] if rows else default

    def set_preference(self, key: str, value: Json) -> None:
        with self.transaction():
            self._database.write("REPLACE INTO preferences VALUES (?, ?)", key, _text(value))

    def close(self) -> None:
        self._files.flush()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _next_id(self, table: str) -> int:
        rows = self._database.read("SELECT seq FROM sqlite_sequence WHERE name = ?", table)
        return 1 + (int(rows[0][0]) if rows else 0)

    def _attach(self, match: int, entry: int, frame_time: float, jpeg: bytes) -> None:
        if self._picture_bytes is None:
            self._picture_bytes = int(self._database.read("SELECT total(bytes) FROM pictures")[0][0])
        picture = self._next_id("pictures")
        self._database.write(
            "REPLACE INTO pictures VALUES (?, ?, ?, ?, ?)", picture, match, entry, frame_time, len(jpeg)
        )
        self._after_commit.append(partial(self._files.put, match, picture, jpeg))
        self._picture_bytes += len(jpeg)
        oldest = "SELECT match, id, bytes FROM pictures ORDER BY id LIMIT 1"
        while self._picture_bytes > self._picture_cap and (rows := self._database.read(oldest)):
            old_match, old_picture, size = rows[0]
            self._database.write("DELETE FROM pictures WHERE id = ?", old_picture)
            self._after_commit.append(partial(self._files.drop, old_match, old_picture))
            self._picture_bytes -= size


def _text(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


def _match(row: tuple[Any, ...]) -> StoredMatch:
    match, game, setup, started, is_open, scores = row
    return StoredMatch(match, game, setup, started, bool(is_open), scores)
