"""Recent full-size pictures of the pile, kept for looking back at a race."""

from collections import deque
from dataclasses import dataclass

from companion.frames import Box, Frame
from companion.table.scene import Moment, Scene
from companion.table.shapes import Quad, box_of, count, cut, mask_of
from companion.table.shots import Shot

_KEPT_S = 2.5
_MOST_SHOTS = 50
_SHORTEST_GAP_S = 0.025  # every other frame is enough at 60 a second
_CARD_PX = 200  # no finer than this is kept
_AROUND = 0.85  # card lengths round the pile's top card
_STIRRED = 0.004  # of the picture of the pile


@dataclass(frozen=True, slots=True, eq=False)
class Glimpse:
    moment: Moment
    shot: Shot

    @property
    def time(self) -> float:
        return self.moment.time


class Pile:
    """The place where the last face-up card landed. It is pictured only while something moves there."""

    def __init__(self) -> None:
        self._box: Box | None = None
        self._largest_scale = 1.0
        self._glimpses: deque[Glimpse] = deque(maxlen=_MOST_SHOTS)

    def watch(self, quad: Quad, scene: Scene) -> None:
        self._box = box_of(mask_of([quad], scene.table), _AROUND * quad.length)
        self._largest_scale = _CARD_PX / quad.length

    def see(self, scene: Scene, frame: Frame) -> None:
        glimpses = self._glimpses
        while glimpses and glimpses[0].time < frame.time - _KEPT_S:
            glimpses.popleft()
        if not self._box or (glimpses and frame.time - glimpses[-1].time < _SHORTEST_GAP_S):
            return
        if count(moving := cut(scene.moving, self._box)) > _STIRRED * moving.size:
            shot = Shot.full(frame, scene.steadier.warp).cropped(self._box)
            glimpses.append(Glimpse(scene.now, shot.kept(self._largest_scale)))

    def between(self, start: float, end: float, most: int = _MOST_SHOTS) -> list[Glimpse]:
        """Evenly spread, if there are more than are wanted."""
        glimpses = [glimpse for glimpse in self._glimpses if start <= glimpse.time <= end]
        if len(glimpses) <= most:
            return glimpses
        return [glimpses[round(n * (len(glimpses) - 1) / (most - 1))] for n in range(most)]
