"""Look back through the last few seconds for when a card came or went, and from which way."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.table.scene import Moment, Scene
from companion.table.shapes import Image, Mask, Quad, box_of, count, cut, differs, mask_of

_AS_BEFORE = 0.8  # shares of the pixels that tell before from after
_LANDED = 0.4  # the rest may be under fingers
_NEARLY_LANDED = 0.25
_FEWEST_PIXELS = 8
_TRACED_S = 0.25
_FAR_ENOUGH = 0.5  # card lengths
_LOST = 45.0  # grey levels, root mean square


@dataclass(frozen=True, slots=True)
class When:
    since: float  # the last time that the place looked as before
    time: float  # the first time that it looked as it does now
    slack: float


def when(scene: Scene, area: Mask, after: Moment) -> When:
    """Only corners are compared for the landing, since a sliding card's edges match all the way in."""
    box = box_of(area)
    if not count(area):
        return When(after.time, after.time, after.time - scene.history[0].time)
    before, final, limit = cut(scene.table, box), cut(after.picture, box), scene.threshold
    telling = cut(area, box) & differs(before, final, 2 * limit)
    telling = telling if count(telling) >= _FEWEST_PIXELS else cut(area, box)
    corners = _corners(final, telling)
    likeness: list[tuple[float, float]] = []
    for moment in reversed(scene.history):
        if moment.time <= after.time:
            picture = cut(moment.picture, box)
            likeness.append((moment.time, count(corners & ~differs(picture, final, limit)) / count(corners)))
            if len(likeness) > 1 and count(telling & ~differs(picture, before, limit)) > _AS_BEFORE * count(
                telling
            ):
                break
    likeness.reverse()
    landed = next(
        n for n, (_, alike) in enumerate(likeness) if alike >= _LANDED and (n or len(likeness) == 1)
    )
    earliest = landed
    while earliest > 1 and likeness[earliest - 1][1] >= _NEARLY_LANDED:
        earliest -= 1
    first, last = likeness[max(0, earliest - 1)][0], likeness[landed][0]
    return When(likeness[0][0], (first + last) / 2, (last - first) / 2)


def came_from(history: Sequence[Moment], quad: Quad, landed: float) -> complex | None:
    """The way from which a card arrived, by following its picture back in time."""
    moments = [moment for moment in history if moment.time > landed - _TRACED_S]
    moments = [m for m in moments if m.time < landed] + [m for m in moments if m.time >= landed][:1]
    travelled = 0j
    for later, earlier in zip(moments[:0:-1], moments[-2::-1], strict=True):
        step = _step_back(later.picture, earlier.picture, quad.shifted(travelled))
        if step is None:
            break
        travelled += step
        if abs(travelled) > _FAR_ENOUGH * quad.length:
            break
    return travelled if abs(travelled) > 0.15 * quad.length else None


def _corners(picture: Image, among: Mask) -> Mask:
    strength = cv2.cornerMinEigenVal(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 3)
    corners: Mask = among & ((strength >= np.median(strength[among > 0])) * np.uint8(255))
    return corners


def _step_back(later: Image, earlier: Image, quad: Quad) -> complex | None:
    face = mask_of([quad], later)
    if count(face) < quad.area / 2:
        return None
    box, search = box_of(face), box_of(face, 0.9 * quad.length)
    errors = cv2.matchTemplate(cut(earlier, search), cut(later, box), cv2.TM_SQDIFF, mask=cut(face, box))
    least, _, (x, y), _ = cv2.minMaxLoc(errors)
    return (
        complex(x + search[0] - box[0], y + search[1] - box[1])
        if least < 3 * count(face) * _LOST**2
        else None
    )
