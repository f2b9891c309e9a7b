"""Look back through the last few seconds for when a card came or went, and from which way."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.table.scene import Moment, Scene
from companion.table.shapes import Image, Mask, Quad, box_of, count, cut, differs, mask_of, share

_AS_BEFORE = 0.8  # shares of the pixels that tell before from after
_LANDED = 0.4  # the rest may be under fingers
_NEARLY_LANDED = 0.25
_FEWEST_PIXELS = 8
_FEWEST_SHARE = 0.02
_HANDLED = 0.06
_TRACED_S = 0.25
_FAR_ENOUGH = 0.5  # card lengths
_LOST = 45.0  # grey levels, root mean square


@dataclass(frozen=True, slots=True)
class When:
    since: float  # the last time that the place looked as before
    time: float  # the first time that it looked as it does now
    slack: float


def when(scene: Scene, area: Mask) -> When:
    """Only corners are compared for the landing, since a sliding card's edges match all the way in."""
    box, after = box_of(area), scene.now
    if not count(area):
        return When(after.time, after.time, after.time - scene.history[0].time)
    before, final, limit = cut(scene.table, box), cut(after.picture, box), scene.threshold
    telling = cut(area, box) & differs(before, final, 2 * limit)
    if count(telling) < max(_FEWEST_PIXELS, _FEWEST_SHARE * count(area)):
        return _last_handled(scene, area)
    corners = _corners(final, telling)
    likeness: list[tuple[float, float]] = []
    for moment in reversed(scene.history):
        picture = cut(moment.picture, box)
        likeness.append((moment.time, share(~differs(picture, final, limit), corners)))
        if len(likeness) > 1 and share(~differs(picture, before, limit), telling) > _AS_BEFORE:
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


def _last_handled(scene: Scene, area: Mask) -> When:
    """The place looks much as it did, so all that can be told is when a hand was last on it."""
    times: list[float] = []
    for moment in reversed(scene.history):
        if share(moment.changed, area) > _HANDLED:
            times.append(moment.time)
        elif times:
            break
    first, last = (times[-1], times[0]) if times else (scene.now.time, scene.now.time)
    return When(first, first + (last - first) / 3, (last - first) / 3)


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
