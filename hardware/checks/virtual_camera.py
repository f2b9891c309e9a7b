"""PiCamera over real picamera2 and libcamera, with the virtual pipeline for a sensor. See camera.sh.

That pipeline gives one NV12 stream and has no controls, so the streams, focus and exposure go untried.
"""

import mmap
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from unittest.mock import MagicMock

import cv2
import libcamera
import numpy as np

from companion.devices.camera import CameraError, make_frame
from companion.devices.picamera import PiCamera
from companion.frames import Picture

WIDTH, HEIGHT = 640, 480
ORANGE = (30, 120, 220)
CONFIG = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
UNUSED = "kms pykms av simplejpeg piexif pidng pidng.camdefs pidng.core prctl libarchive jsonschema tqdm"

sys.modules.update({name: MagicMock() for name in [*UNUSED.split(), "OpenEXR", "Imath"]})

import picamera2.picamera2 as library  # noqa: E402
from picamera2.allocators.allocator import Allocator  # noqa: E402


class WholeBuffer:
    def __init__(self, _allocator: object, buffer: Any, _write: bool) -> None:  # noqa: ANN401
        self._descriptor = buffer.planes[0].fd

    def __enter__(self) -> mmap.mmap:
        return mmap.mmap(self._descriptor, 0)

    def __exit__(self, *exception: object) -> None:
        pass


class MemoryAllocator(Allocator):
    """In place of the Pi's DMA heap."""

    needs_sync = True

    def __init__(self) -> None:
        self.sync = WholeBuffer
        self._buffers: dict[object, list[object]] = {}

    def allocate(self, streams: Any, _use_case: object) -> None:  # noqa: ANN401
        self._buffers = {each.stream: [nv12_buffer() for _ in range(each.buffer_count)] for each in streams}

    def buffers(self, stream: object) -> list[object]:
        return self._buffers[stream]


def nv12_buffer() -> object:
    luma = WIDTH * HEIGHT
    descriptor = os.memfd_create("frame")
    os.ftruncate(descriptor, luma * 3 // 2)
    planes = [libcamera.FrameBuffer.Plane(), libcamera.FrameBuffer.Plane()]
    for plane, offset, length in zip(planes, (0, luma), (luma, luma // 2), strict=True):
        plane.fd, plane.offset, plane.length = descriptor, offset, length
    return libcamera.FrameBuffer(planes)


class VirtualCamera(PiCamera):
    def _configuration(self) -> object:
        config: Any = super()._configuration()  # real picamera2 has now checked our request
        config["main"].update(format="NV12", size=(WIDTH, HEIGHT))
        return config | {"lores": None, "controls": {}}

    def _pictures(self, request: Any) -> tuple[Picture, Picture]:  # noqa: ANN401
        frame = make_frame(
            0, cv2.cvtColor(request.make_buffer("main").reshape(-1, WIDTH), cv2.COLOR_YUV2BGR_NV12)
        )
        return frame.full, frame.small

    def starve(self) -> list[object]:
        """Holding every buffer stops the frames, as a loose cable does."""
        return [self._camera.capture_request(wait=2) for _ in range(4)]


def refusal(call: Callable[[], object]) -> str:
    try:
        call()
    except CameraError as error:
        return str(error)
    raise AssertionError("it did not fail")


def refusal_in_another_process() -> str:
    return subprocess.run([sys.executable, __file__, "open"], capture_output=True, text=True).stdout.strip()


def fit_camera() -> None:
    folder = Path(mkdtemp())
    cv2.imwrite(str(folder / "0.jpg"), np.full((HEIGHT, WIDTH, 3), ORANGE, np.uint8))
    CONFIG.write_text(
        f'"Virtual0":\n  supported_formats:\n  - width: {WIDTH}\n    height: {HEIGHT}\n'
        f'    frame_rates:\n    - 30\n  frames:\n    path: "{folder}"\n  model: "virtual"\n'
    )


def check(what: str, passed: bool, seen: object = "") -> None:
    print(f"  {'ok' if passed else 'FAILED'}: {what} {seen}", flush=True)
    if not passed:
        os._exit(1)


def main() -> None:
    CONFIG.unlink(missing_ok=True)
    said = refusal_in_another_process()
    check("no camera:", "No Pi camera" in said, said)
    fit_camera()
    with VirtualCamera() as camera:
        times = [camera.read().time for _ in range(20)]
        check(
            "times rise, on the monotonic clock",
            times == sorted(set(times)) and abs(time.monotonic() - times[-1]) < 1,
        )
        colour = camera.read().small.mean(axis=(0, 1))
        check(
            "the picture arrives", np.allclose(colour, ORANGE, atol=20), colour.round()
        )  # JPEG has the wider range
        camera.lock()
        check("a camera with no controls survives locking", camera.read().time > times[-1])
        held = camera.starve()
        said = refusal(camera.read)
        check("a stall:", "has stopped" in said, said)
        held.clear()
        camera.reopen()
        check("it opens again", len({camera.read().time for _ in range(10)}) == 10)
        said = refusal(VirtualCamera)  # last: on 0.3.31 this also ends the first one's frames, noisily
        check("in use:", "in use" in said, said)


library.DmaAllocator = MemoryAllocator
library.Picamera2._get_raw_modes = lambda _self: [{"format": "SRGGB10", "size": (WIDTH, HEIGHT)}]

if sys.argv[1:] == ["open"]:
    print(refusal(VirtualCamera))
else:
    main()
