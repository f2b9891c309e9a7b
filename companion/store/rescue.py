"""After damage: the backup, and every later row that can still be read, make a new database."""

import itertools
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from companion.store.files import BACKUP, DATABASE, EVIDENCE, save_copy, sync
from companion.store.schema import connect, migrate

_LONGEST_JUMP = 1 << 32
_NEVER_CHANGED = ("entries", "pictures")  # so where both files have a row, the checked backup is right
_PARTS = (f"{DATABASE}-wal", DATABASE)


def salvage(folder: Path) -> sqlite3.Connection:
    """All that can be saved, in memory. The folder is left as it is."""
    saved = connect(None)
    migrate(saved)
    with suppress(sqlite3.Error), closing(connect(folder / BACKUP, "immutable=1")) as backup:
        _copy_rows(backup, saved)
    # Opening a database can rewrite it from its log, so read a copy.
    with suppress(sqlite3.Error, OSError), TemporaryDirectory() as scratch:
        for name in _PARTS:
            if (folder / name).is_file():
                shutil.copyfile(folder / name, Path(scratch, name))
        with closing(connect(Path(scratch, DATABASE), "mode=rw")) as damaged:
            _copy_rows(damaged, saved)
    return saved


def replace_damaged(folder: Path, saved: sqlite3.Connection) -> Path:
    """Returns the folder where the damaged files now lie."""
    draft = folder / "restored.tmp"
    save_copy(saved, draft)
    aside = next(path for n in itertools.count(1) if not (path := folder / f"damaged-{n}").exists())
    aside.mkdir()
    for name in (*_PARTS, f"{DATABASE}-shm"):
        with suppress(FileNotFoundError):
            (folder / name).rename(aside / name)
    draft.rename(folder / DATABASE)
    sync(folder)
    # A lost match's id will be used again, and its pictures must not pass to the new match.
    known = {str(match) for (match,) in saved.execute("SELECT id FROM matches")}
    for pictures in list((folder / EVIDENCE).glob("*")):
        if pictures.name not in known:
            pictures.rename(aside / f"{EVIDENCE}-{pictures.name}")
    return aside


def _copy_rows(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    source.execute("PRAGMA writable_schema = ON")  # reads on in a file that is shorter than its header says
    tables = target.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    target.execute("BEGIN")
    with target:
        for (table,) in tables.fetchall():
            _copy_table(source, target, table)


def _copy_table(source: sqlite3.Connection, target: sqlite3.Connection, table: str) -> None:
    columns = [column[1] for column in source.execute(f"PRAGMA table_info({table})")]
    # Each column is read twice: once through its JSON check, and once as the text to keep.
    wanted = ", ".join(columns + [f"+{column}" for column in columns])
    verb = "INSERT OR IGNORE" if table in _NEVER_CHANGED else "REPLACE"
    insert = f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    for row in _readable_rows(source, f"SELECT rowid, {wanted} FROM {table} WHERE rowid > ? ORDER BY rowid"):
        with suppress(sqlite3.IntegrityError):
            target.execute(insert, row[1 + len(columns) :])


def _readable_rows(source: sqlite3.Connection, query: str) -> Iterator[tuple[Any, ...]]:
    """Jumps over damage, a little further at each failure."""
    after, jump = 0, 1
    while jump < _LONGEST_JUMP:
        try:
            for row in source.execute(query, (after,)):
                after, jump = max(after, row[0]), 1 if row[0] > after else jump
                yield row
        except (sqlite3.Error, ValueError):
            after += jump
            jump += jump // 8 + (jump < 8)
        else:
            return
