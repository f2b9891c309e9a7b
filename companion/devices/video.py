"""A video file as a camera. No frame is dropped, and time is the file's own."""

import math
import os
import stat
from pathlib import Path
from typing import cast

import cv2

from companion.devices.camera import Camera, CameraError, make_frame, silence_opencv
from companion.devices.containers import fault_of
from companion.frames import Frame, Picture

LONGEST_SIDE = 8192
MOST_PIXELS = 8192 * 4320
USUAL_FPS = 30.0
_FASTEST_FPS = 500.0  # beyond this, the header holds the container's clock and not a frame rate
_TRIES_PAST_DAMAGE = 300


class VideoFile(Camera):
    """`duration` comes from the header: an estimate, or None where it gives none."""

    live = False

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)
        self._capture = _open_capture(self.name)
        width = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        height = int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS:
            self.close()
            raise CameraError(f"{self.name}: the video is {width} × {height}, and the limit is 8K")
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.fps = fps if 0 < fps <= _FASTEST_FPS else USUAL_FPS
        self.duration = count / fps if count > 0 and fps > 0 else None
        self._time = -math.inf
        self._clock_start = self._last_stamp = 0.0
        self._first = self._decode()
        if self._first is None:
            self.close()
            raise CameraError(f"{self.name}: the video holds no frame that can be read")
        self.size: tuple[int, int] = self._upright_size(self._first)

    def read(self) -> Frame | None:
        picture, self._first = self._first, None
        if picture is None and (picture := self._decode()) is None:
            return None
        if (picture.shape[1], picture.shape[0]) != self.size:
            picture = cast("Picture", cv2.resize(picture, self.size))
        return make_frame(self._advance_time(), picture)

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> "Picture | None":
        for _ in range(_TRIES_PAST_DAMAGE):
            try:
                found, picture = self._capture.read()
            except cv2.error as error:
                raise CameraError(f"{self.name}: the video cannot be decoded") from error
            if found:
                return cast("Picture", picture)
        return None

    def _advance_time(self) -> float:
        """A stamp that is missing, or goes back where two recordings were joined, counts as one frame."""
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if self._time < 0:
            self._clock_start = stamp
        elif stamp <= self._last_stamp:
            self._clock_start = stamp - self._time - 1 / self.fps
        self._last_stamp = stamp
        self._time = stamp - self._clock_start
        return round(self._time, 6)

    def _upright_size(self, picture: Picture) -> tuple[int, int]:
        """With square pixels, since a card is known by its shape."""
        height, width = picture.shape[:2]
        across, down = (self._capture.get(key) for key in (cv2.CAP_PROP_SAR_NUM, cv2.CAP_PROP_SAR_DEN))
        if not 0 < across <= 2 * down <= 4 * across:
            return width, height
        if self._capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180:
            return width, round(height * across / down)
        return round(width * across / down), height


def _open_capture(name: str) -> cv2.VideoCapture:
    silence_opencv()
    path = Path(name).absolute()
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            kind = "a folder" if path.is_dir() else "a device or a pipe"
            raise CameraError(f"{name}: is {kind}, not a video")
        with path.open("rb", buffering=0) as file:
            if fault := fault_of(file):
                raise CameraError(f"{name}: {fault}")
            file.seek(0)
            # By its descriptor, a name is never taken for an address, a pattern or a format.
            descriptor = Path("/dev/fd", str(file.fileno()))
            capture = cv2.VideoCapture(f"file:{descriptor if descriptor.exists() else path}", cv2.CAP_FFMPEG)
    except FileNotFoundError:
        raise CameraError(f"{name}: no such file") from None
    except OSError as error:
        raise CameraError(f"{name}: cannot be read ({error.strerror})") from None
    if not capture.isOpened():
        raise CameraError(f"{name}: the video is damaged, or has no picture")
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture
