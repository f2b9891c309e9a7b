"""The files of a data folder, and the ways to open the database among them."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from companion.store.schema import connect, migrate, version_of

DATABASE = "companion.db"
BACKUP = "backup.db"
EVIDENCE = "evidence"
_WAL_LIMIT_BYTES = 8 << 20


class DamageError(sqlite3.DatabaseError):
    """Damage that SQLite itself does not raise."""


def is_damage(error: Exception) -> bool:
    """As against a disk that is full, read-only or failing. A ValueError is a row that is not JSON."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # Our statements are fixed, so a plain SQLITE_ERROR means that a table is missing.
    damaged = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    return code in damaged or isinstance(error, DamageError | ValueError) or "decode" in str(error)


def open_for_writing(folder: Path) -> sqlite3.Connection:
    path = folder / DATABASE
    if (folder / BACKUP).exists() and not (path.exists() and path.stat().st_size):
        raise DamageError("the database is missing or empty")
    connection = connect(path)
    try:
        version_of(connection, path)  # before anything is written
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute(f"PRAGMA journal_size_limit = {_WAL_LIMIT_BYTES}")
        migrate(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def copy_to_memory(folder: Path) -> sqlite3.Connection | None:
    """The database as it stands on a disk that cannot be written, or None if it cannot be read."""
    path = folder / DATABASE
    # A full disk has no room for the log's index, which an exclusive reader keeps in memory.
    ways = [("mode=ro", "NORMAL"), ("mode=rw", "EXCLUSIVE")]
    if not size_of(folder / f"{DATABASE}-wal"):
        ways.append(("immutable=1", "NORMAL"))
    for options, locking in ways:
        memory = connect(None)
        try:
            with closing(connect(path, options)) as source:
                source.execute(f"PRAGMA locking_mode = {locking}")
                version_of(source, path)
                source.backup(memory)
            migrate(memory)
        except sqlite3.Error:
            memory.close()
        else:
            return memory
    return None


def passes_check(path: Path) -> bool:
    try:
        with closing(connect(path, "mode=ro")) as connection:
            return _is_sound(connection)
    except sqlite3.Error:
        return False


def _is_sound(connection: sqlite3.Connection) -> bool:
    """The full check, since a damaged index hides rows without any error."""
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def save_copy(source: sqlite3.Connection, draft: Path) -> None:
    """A checked copy in one file, safely on the disk. The caller renames it into place."""
    draft.unlink(missing_ok=True)
    try:
        with closing(connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            if not _is_sound(copy):
                raise DamageError("the database fails its check")
        sync(draft)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
