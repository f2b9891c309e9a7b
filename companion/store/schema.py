"""The tables. To change them, add a step: a database runs the steps that it has not yet had."""

import json
import sqlite3
from pathlib import Path

from companion.store.rows import StoreError

STEPS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE matches (id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL,
            setup JSON TEXT NOT NULL, started REAL NOT NULL, open INTEGER NOT NULL,
            scores JSON TEXT NOT NULL)""",
        "CREATE INDEX open_matches ON matches (id) WHERE open",
        """CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL,
            round INTEGER NOT NULL, kind TEXT NOT NULL, body JSON TEXT NOT NULL)""",
        "CREATE INDEX entries_by_round ON entries (match, round)",
        """CREATE TABLE rounds (match INTEGER NOT NULL, round INTEGER NOT NULL,
            result JSON TEXT NOT NULL, PRIMARY KEY (match, round))""",
        """CREATE TABLE pictures (id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL,
            entry INTEGER NOT NULL, time REAL NOT NULL, bytes INTEGER NOT NULL)""",
        "CREATE INDEX pictures_by_entry ON pictures (entry)",
        "CREATE TABLE preferences (key TEXT PRIMARY KEY, value JSON TEXT NOT NULL)",
    ),
)
_BUSY_TIMEOUT_S = 5.0

sqlite3.register_converter("JSON", json.loads)


def connect(path: Path | None, options: str = "") -> sqlite3.Connection:
    """With no path, a database in memory. Transactions are begun by hand."""
    return sqlite3.connect(
        f"{path.as_uri()}?{options}" if path else ":memory:",
        uri=True,
        timeout=_BUSY_TIMEOUT_S,
        isolation_level=None,
        detect_types=sqlite3.PARSE_DECLTYPES,
        check_same_thread=False,
    )


def version_of(connection: sqlite3.Connection, path: Path | None) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(STEPS):
        raise StoreError(f"{path}: was written by a newer Companion; upgrade this one to open it")
    return version


def migrate(connection: sqlite3.Connection, path: Path | None = None) -> None:
    if version_of(connection, path) == len(STEPS):
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for step in STEPS[version_of(connection, path) :]:  # another process may have got here first
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(STEPS)}")
