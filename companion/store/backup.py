"""Backups, made on a thread of their own so that play and start-up never wait for one.

Each copy is checked before it replaces the last, and that check is how hidden damage is found.
"""

import os
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from companion.store.files import BACKUP, DATABASE, is_damage, save_copy, size_of, sync
from companion.store.schema import connect

# Between backups, to spare the SD card.
_SHORTEST_REST_S = 60.0
_BYTES_A_SECOND = 100_000


class Backups:
    def __init__(self, folder: Path) -> None:
        self.found_damage = False
        self._folder = folder
        self._wanted = False
        self._stopping = False
        self._hurried = threading.Event()
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._run, name="backup", daemon=True)
        self._thread.start()

    def request(self, *, at_once: bool = False) -> None:
        self._wanted = True
        self._woken.set()
        if at_once:
            self._hurried.set()

    def stop(self) -> None:
        """Waits for a backup that was asked for."""
        self._stopping = True
        self._woken.set()
        self._hurried.set()
        self._thread.join()

    def _run(self) -> None:
        while self._wanted or not self._stopping:
            if not self._wanted:
                self._woken.wait()
                self._woken.clear()
                continue
            self._wanted = False
            self._hurried.clear()
            self.found_damage |= not back_up(self._folder)
            if not self._stopping:
                self._hurried.wait(max(_SHORTEST_REST_S, size_of(self._folder / BACKUP) / _BYTES_A_SECOND))


def back_up(folder: Path) -> bool:
    """False if the database is damaged. On any failure the last backup stays."""
    draft = folder / f"backup-{os.getpid()}.tmp"
    try:
        for stale in folder.glob("backup-*.tmp"):  # left by a power cut; a live one's owner just gives up
            stale.unlink()
        with closing(connect(folder / DATABASE, "mode=ro")) as source:
            source.execute("SELECT 1 FROM matches LIMIT 1")  # an emptied file would pass the check
            save_copy(source, draft)
        draft.replace(folder / BACKUP)
        sync(folder)
    except (sqlite3.Error, OSError) as error:
        return not is_damage(error)
    return True
