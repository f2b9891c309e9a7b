"""Locks between processes. They are taken on folders, so they need no room on the disk, and they
end with the process that held them.
"""

import fcntl
import os
import time
from pathlib import Path

_POLL_S = 0.005


class FolderLock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._descriptor: int | None = None

    def take(self, patience_s: float) -> bool:
        """False if another keeps it. A folder that cannot be locked at all counts as ours."""
        deadline = time.monotonic() + patience_s
        while True:
            try:
                if self._descriptor is None:
                    self._descriptor = os.open(self._folder, os.O_RDONLY)
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    self.release()
                    return False
                time.sleep(_POLL_S)
            except OSError:
                return True
            else:
                return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
