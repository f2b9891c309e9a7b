"""Look back at a card that lies near where it lay: when it moved, and whether it was away meanwhile."""

import numpy as np

from companion.frames import Box
from companion.table.scene import Scene
from companion.table.shapes import Image, Mask, Quad, box_of, count, cut, differs, mask_of, narrowed, share
from companion.table.timing import When

_HANDLING_S = 0.3
_INSET = 0.04  # card lengths, for the error in an outline
_GLIMPSED = 0.05  # of a back's place; the rest may be under the hand, or under the card as it is held
_STILL_THERE = 0.55
_GLIMPSED_S = 0.1
_CLOSELY = 0.75  # of the usual threshold
_PLAINLY_BARE = 0.6
_PLAINLY_BARE_S = 0.2
_NEARBY = 1.5  # card lengths; a card that slides further leaves both places bare on its way


def when_shifted(scene: Scene, box: Box, face: Mask, since: float, before: Image) -> When:
    """The moment that best parts the pictures that are more like `before` from those more like now."""
    moments = [moment for moment in scene.history if moment.time >= since]
    final, limit = cut(scene.now.picture, box), scene.threshold // 2
    telling = face & differs(before, final, limit)
    leads = [
        count(telling & differs(picture, final, limit)) - count(telling & differs(picture, before, limit))
        for picture in (cut(moment.picture, box) for moment in moments)
    ]
    totals = np.cumsum(leads)
    best = np.flatnonzero(totals >= totals.max() - count(telling) / 4)
    first, last = moments[best[0]].time, moments[best[-1]].time
    return When(first - _HANDLING_S, (first + last) / 2, (last - first) / 2)


def back_was_away(scene: Scene, bare: Image, was: Quad, now: Quad, since: float) -> tuple[When, When] | None:
    """When it left and when it returned, if the table showed where it lay both before and after."""
    core = mask_of([was.grown(-_INSET)], bare) & mask_of([now.grown(-_INSET)], bare)
    telling = core & differs(bare, scene.now.picture, 2 * scene.threshold)
    if count(telling) < was.area / 4:
        return None
    return _absence(_times_bare(scene, bare, telling, since, _GLIMPSED), _GLIMPSED_S, scene.now.time)


def face_was_away(scene: Scene, bare: Image, was: Quad, now: Quad, since: float) -> tuple[When, When] | None:
    """It takes more to say so of a face, since it then counts as played again."""
    places = mask_of([was.grown(-_INSET), now.grown(-_INSET)], bare)
    limit = 2 * scene.threshold
    unlike = differs(bare, scene.now.picture, limit) | differs(bare, scene.table, limit)
    if was.away_from(now) > _NEARBY or count(places & unlike) < was.area / 2:
        return None
    times = _times_bare(scene, bare, places & unlike, since, _PLAINLY_BARE)
    return _absence(times, _PLAINLY_BARE_S, scene.now.time)


def _times_bare(scene: Scene, bare: Image, telling: Mask, since: float, least: float) -> list[float]:
    """An arm can be the table's colour, but being round it is so only in thin streaks."""
    box, limit = box_of(telling, 2), scene.threshold
    bare, telling, final = (cut(whole, box) for whole in (bare, telling, scene.now.picture))
    pictures = ((moment.time, cut(moment.picture, box)) for moment in scene.history if moment.time > since)
    return [
        time
        for time, picture in pictures
        if share(narrowed(~differs(picture, bare, round(_CLOSELY * limit)), 1), telling) > least
        and share(~differs(picture, final, 2 * limit), telling) < _STILL_THERE
    ]


def _absence(times: list[float], shortest: float, now: float) -> tuple[When, When] | None:
    if not times or times[-1] - times[0] < shortest:
        return None
    left, returned = times[0] - _GLIMPSED_S, min(times[-1] + _GLIMPSED_S, now)
    return When(left - _HANDLING_S, left, _GLIMPSED_S), When(times[-1], returned, _GLIMPSED_S)
