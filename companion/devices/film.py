"""Save what the camera sees as a video, without ever holding up the referee."""

import queue
import shutil
import threading
from pathlib import Path

import cv2

from companion.devices.camera import silence_opencv
from companion.errors import CompanionError
from companion.frames import Frame

SUFFIXES = (".mp4", ".mkv", ".avi", ".mov")
SPARE_BYTES = 300 << 20  # left on the disk for the scores
_BACKLOG_FRAMES = 8
_LONGEST_GAP_S = 10.0


class Film:
    """The video keeps the frames' timing: where one is missing, the last is shown again."""

    def __init__(self, path: Path, fps: float = 30.0) -> None:
        if path.suffix.lower() not in SUFFIXES:
            raise CompanionError(f"{path}: a film's name must end in {', '.join(SUFFIXES)}")
        try:
            path.touch(exist_ok=False)
            path.unlink()
        except FileExistsError:
            raise CompanionError(f"{path}: already exists, and a film never replaces a file") from None
        except OSError as error:
            raise CompanionError(f"{path}: cannot be written ({error.strerror})") from None
        self.trouble: str | None = None
        self._path, self._fps = path.absolute(), fps
        self._frames: queue.Queue[Frame | None] = queue.Queue(_BACKLOG_FRAMES)
        self._thread = threading.Thread(target=self._run, name="film", daemon=True)
        self._thread.start()

    def add(self, frame: Frame, *, wait: bool = False) -> None:
        """Without `wait`, a frame is left out when the encoder is behind."""
        if wait or not self._frames.full():
            self._frames.put(frame)

    def close(self) -> None:
        self._frames.put(None)
        self._thread.join()

    def _run(self) -> None:
        writer = cv2.VideoWriter()
        try:
            self._write(writer)
        except (OSError, cv2.error) as error:
            self.trouble = f"Filming has stopped: {error}"
            while self._frames.get():
                pass
        finally:
            writer.release()

    def _write(self, writer: cv2.VideoWriter) -> None:
        if (last := self._frames.get()) is None:
            return
        silence_opencv()
        size = last.full.shape[1], last.full.shape[0]
        if not writer.open(str(self._path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), self._fps, size):
            raise OSError("the file cannot be written")
        writer.write(last.full)
        start, written = last.time, 1
        while frame := self._frames.get():
            if shutil.disk_usage(self._path).free < SPARE_BYTES:
                raise OSError("the disk is nearly full")
            start += max(0.0, frame.time - last.time - _LONGEST_GAP_S)
            place = round((frame.time - start) * self._fps)
            for number in range(written, place + 1):
                picture = (frame if number == place else last).full
                writer.write(picture if picture.shape[1::-1] == size else cv2.resize(picture, size))
            written, last = max(written, place + 1), frame
