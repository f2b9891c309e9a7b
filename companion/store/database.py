"""The one writing connection, and what happens when the disk or the file lets it down.

Every write names its rows' ids and can be repeated harmlessly. So writes that were held in memory, or
that a damaged file lost, are simply run again.
"""

import errno
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from companion.store import files, rescue
from companion.store.backup import Backups, back_up
from companion.store.locks import FolderLock
from companion.store.rows import StoreError
from companion.store.schema import connect, migrate

Write: TypeAlias = tuple[str, tuple[object, ...]]
Result = TypeVar("Result")

RETRY_S = 5.0
_NOTICE_S = 120.0
_KIOSK_PATIENCE_S = 1.0
_WRITER_PATIENCE_S = 10.0
_RECENT_WRITES = 2000  # more than there can be since the last backup
_FAILURES = (sqlite3.DatabaseError, OSError, ValueError)
_OUR_MISTAKES = (sqlite3.ProgrammingError, sqlite3.IntegrityError)


class Database:
    """A guest is a command that may run beside the kiosk. It raises where the kiosk would play on."""

    def __init__(self, folder: Path | None, *, guest: bool = False) -> None:
        self._folder, self._guest = folder, guest
        self._mutex = threading.RLock()
        self._connection = connect(None)
        migrate(self._connection)
        self._pending: list[Write] | None = None
        self._recent: deque[Write] = deque(maxlen=_RECENT_WRITES)
        self._held: list[Write] = []
        self._disk_fault: str | None = None
        self._retry_at, self._may_write_back = 0.0, True
        self._notice, self._notice_until = "", 0.0
        self._backups: Backups | None = None
        if folder:
            self._open(folder)

    @property
    def troubles(self) -> tuple[str, ...]:
        with self._mutex:
            self._mend()
            notice = [self._notice] if time.monotonic() < self._notice_until else []
            fault = [f"{self._disk_fault}: scores are not being saved"] if self._disk_fault else []
            return (*fault, *notice)

    def read(self, query: str, *values: object) -> list[Any]:
        with self._mutex:
            return self._surviving(lambda: self._connection.execute(query, values).fetchall())

    def write(self, statement: str, *values: object) -> None:
        with self.transaction():
            assert self._pending is not None
            self._surviving(lambda: self._connection.execute(statement, values))
            self._pending.append((statement, values))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another joins it."""
        with self._mutex:
            if self._pending is not None:
                yield
                return
            self._mend()
            self._take_turn()
            try:
                self._surviving(lambda: self._connection.execute("BEGIN IMMEDIATE"))
                self._pending = []
                yield
                self._surviving(self._commit)
            finally:
                self._pending = None
                with suppress(sqlite3.Error):
                    self._connection.rollback()
                self._end_turn()

    def forget_deleted(self) -> None:
        """Deleted rows are zeroed only in new pages: the log and the backup still hold the old ones."""
        with self._mutex:
            self._take_turn()
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._end_turn()
        if self._backups:
            self._backups.request(at_once=True)

    def close(self) -> None:
        with self._mutex:
            self._retry_at = 0.0
            if self._backups:
                self._mend()
                self._backups.stop()
                self._mend()
                self._backups = None
            elif self._folder and self._guest and self._recent:
                back_up(self._folder)
            self._connection.close()
            if self._folder:
                self._turn.release()
                self._kiosk.release()

    def _open(self, folder: Path) -> None:
        with suppress(OSError):  # opening the database fails too, and is reported
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / files.EVIDENCE).mkdir(exist_ok=True)
        self._kiosk = FolderLock(folder)
        # Writers take turns, because SQLite before 3.51.3 can corrupt a log that two write at once.
        self._turn = FolderLock(folder / files.EVIDENCE)
        if not self._guest and not self._kiosk.take(_KIOSK_PATIENCE_S):
            raise StoreError(f"{folder}: another Companion is already running on this data folder")
        try:
            if self._guest:  # a kiosk with a full disk keeps the turn, but a guest may still read
                self._turn.take(_KIOSK_PATIENCE_S)
            else:
                self._take_turn()
            try:
                self._use(files.open_for_writing(folder))
            except _FAILURES as error:
                self._recover(folder, error)
        except BaseException:
            self.close()
            raise
        self._end_turn()
        if not self._guest:
            self._backups = Backups(folder)
            self._backups.request()

    def _commit(self) -> None:
        if self._guest and self._disk_fault and self._pending:
            raise StoreError(f"{self._folder}: {self._disk_fault.lower()}, so nothing was saved")
        self._connection.commit()
        if self._folder and self._disk_fault:
            self._held.extend(self._pending or ())
        elif self._folder and self._pending:
            self._note_written(self._pending)

    def _note_written(self, writes: list[Write]) -> None:
        self._recent.extend(writes)
        if self._backups:
            self._backups.request()

    def _surviving(self, work: Callable[[], Result]) -> Result:
        for _failure in ("damage", "then a full disk"):
            try:
                return work()
            except _FAILURES as error:
                if not self._folder or isinstance(error, _OUR_MISTAKES):
                    raise
                self._take_turn()
                self._recover(self._folder, error)
                self._resume_transaction()
        return work()

    def _resume_transaction(self) -> None:
        if self._pending is None:
            self._end_turn()
            return
        try:
            self._connection.execute("BEGIN IMMEDIATE")
            _run(self._connection, self._pending)
        except sqlite3.OperationalError as error:
            assert self._folder
            self._hold(self._folder, error)
            self._connection.execute("BEGIN IMMEDIATE")
            _run(self._connection, self._pending)

    def _recover(self, folder: Path, error: Exception) -> None:
        if not files.is_damage(error):
            self._hold(folder, error)
            return
        if self._guest and not self._kiosk.take(0):
            raise StoreError(f"{folder / files.DATABASE}: is damaged; restart the box to restore it")
        saved = self._salvage(folder)
        self._use(saved)
        try:
            aside = rescue.replace_damaged(folder, saved)
            self._use(files.open_for_writing(folder))
        except _FAILURES as failure:
            self._disk_fault = _describe(failure)
            return
        self._disk_fault = None
        self._held.clear()
        self._notice = f"The database was damaged, and is restored; the old one is in {aside.name}"
        self._notice_until = time.monotonic() + _NOTICE_S

    def _salvage(self, folder: Path) -> sqlite3.Connection:
        saved = rescue.salvage(folder)
        _run(saved, [*self._recent, *self._held])
        return saved

    def _hold(self, folder: Path, error: Exception) -> None:
        """Play on from a copy in memory, keeping the writers' turn so that no id is used twice."""
        self._connection.close()
        copy = files.copy_to_memory(folder)
        self._connection = copy or self._salvage(folder)
        # Without sight of the disk's ids, writing back could overwrite another match.
        self._may_write_back = bool(copy) or not files.size_of(folder / files.DATABASE)
        self._disk_fault = _describe(error)
        self._retry_at = time.monotonic() + RETRY_S

    def _mend(self) -> None:
        """Between transactions: act on damage that a backup found, and try the disk again."""
        if self._pending is not None or not self._folder or not self._backups:
            return
        if self._backups.found_damage:
            self._backups.found_damage = False
            if not files.passes_check(self._folder / files.DATABASE):  # it may have been mended since
                self._take_turn()
                self._recover(self._folder, files.DamageError())
                self._end_turn()
        elif self._disk_fault and self._may_write_back and time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + RETRY_S
            self._write_held(self._folder)
            self._end_turn()

    def _write_held(self, folder: Path) -> None:
        try:
            (folder / files.EVIDENCE).mkdir(parents=True, exist_ok=True)
            with closing(files.open_for_writing(folder)) as disk:
                disk.execute("BEGIN IMMEDIATE")
                _run(disk, self._held)
                disk.commit()
            self._use(files.open_for_writing(folder))
        except _FAILURES as error:
            if files.is_damage(error):
                self._recover(folder, error)
            return
        self._note_written(self._held)
        self._held.clear()
        self._disk_fault = None

    def _use(self, connection: sqlite3.Connection) -> None:
        self._connection.close()
        self._connection = connection

    def _take_turn(self) -> None:
        if self._folder and not self._turn.take(_WRITER_PATIENCE_S):
            raise StoreError(f"{self._folder}: another Companion is busy with this data folder")

    def _end_turn(self) -> None:
        if self._folder and (self._guest or not self._disk_fault):
            self._turn.release()


def _run(connection: sqlite3.Connection, writes: Iterable[Write]) -> None:
    for statement, values in writes:
        connection.execute(statement, values)


def _describe(error: Exception) -> str:
    code = getattr(error, "sqlite_errorcode", None)
    no_room = getattr(error, "errno", None) == errno.ENOSPC
    full = no_room or code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
    return "The disk is full" if full else "The disk cannot be written"
