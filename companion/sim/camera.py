"""A camera over the simulated table."""

from collections.abc import Iterable
from random import Random

from companion.devices.camera import Camera, make_frame
from companion.frames import Frame
from companion.sim.render.renderer import Renderer
from companion.sim.setting import Setting
from companion.sim.timeline import Timeline


class SimulatedCamera(Camera):
    """Renders each frame when it is asked for, so it reads like a video file. `timelines` may be endless."""

    name = "the simulated table"
    live = False

    def __init__(self, setting: Setting, timelines: Iterable[Timeline]) -> None:
        self._staging = setting.staging
        self._renderer = Renderer(setting)
        self._timelines = iter(timelines)
        self._timeline = next(self._timelines, None)
        self._random = Random(f"dropped {self._staging.seed}")
        self._number = 0

    def read(self) -> Frame | None:
        while self._random.random() < self._staging.dropped:
            self._number += 1
        time = self._number / self._staging.fps
        while self._timeline and time >= self._timeline.end:
            self._timeline = next(self._timelines, None)
        if self._timeline is None:
            return None
        self._number += 1
        return make_frame(time, self._renderer.picture(self._timeline, time))

    def close(self) -> None:
        self._timeline = None
