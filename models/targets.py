"""What the finder and the outliner should answer for a scene."""

import random
from dataclasses import replace

import cv2
import numpy as np

from companion.vision.inputs import CELL_PX, FINDER_INDEX_PX, OUTLINER_CARD_PX
from models.synth.scene import Scene

LEGIBLE = 0.65  # an index with this share in sight must be read
HIDDEN = 0.35  # and one with less than this must not be


def window(scene: Scene, side: int) -> Scene:
    """A square of the scene, padded if need be."""
    height, width = scene.picture.shape[:2]
    left, top = random.randint(0, max(width - side, 0)), random.randint(0, max(height - side, 0))
    part = scene.picture[top : top + side, left : left + side]
    picture = cv2.copyMakeBorder(part, 0, side - part.shape[0], 0, side - part.shape[1], cv2.BORDER_REPLICATE)
    origin = left, top
    return replace(
        scene, picture=picture, ends=scene.ends - origin, corners=scene.corners - origin, origin=origin
    )


def finder_maps(scene: Scene) -> np.ndarray:
    axes = scene.ends[:, 0] - scene.ends[:, 1]
    lengths = np.hypot(*axes.T)
    size = lengths / FINDER_INDEX_PX
    inside = ((scene.ends > 0) & (scene.ends < len(scene.picture))).all(axis=(1, 2))
    wanted = (scene.index_shown > LEGIBLE) & (size > 0.5) & (size < 1.7) & inside
    allowed = (scene.index_shown > HIDDEN) & (size > 0.35) & (size < 2.5)
    values = np.column_stack([axes / lengths[:, None], 2 * np.log(size)])
    return _maps(len(scene.picture), scene.ends.mean(axis=1), 1 + 0.1 * lengths, values, wanted, allowed)


def cards_to_outline(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Which cards must be outlined, and which may be."""
    size = _card_sizes(scene)
    centres = scene.corners.mean(axis=1)
    inside = ((centres > 3) & (centres < len(scene.picture) - 3)).all(axis=1)
    wanted = (scene.card_shown > 0.45) & (scene.card_buried < 0.45) & (size > 0.5) & (size < 1.7) & inside
    allowed = (scene.card_shown > 0.2) & (scene.card_buried < 0.68) & (size < 2.1)
    return wanted, allowed


def outliner_maps(scene: Scene) -> np.ndarray:
    long, short = scene.corners[:, 3] - scene.corners[:, 0], scene.corners[:, 1] - scene.corners[:, 0]
    values = np.column_stack([*_axis(long), *_axis(short)])
    spreads = 1.5 + 4 * _card_sizes(scene)
    return _maps(len(scene.picture), scene.corners.mean(axis=1), spreads, values, *cards_to_outline(scene))


def _card_sizes(scene: Scene) -> np.ndarray:
    return np.asarray(np.hypot(*(scene.corners[:, 3] - scene.corners[:, 0]).T) / OUTLINER_CARD_PX)


def _axis(vectors: np.ndarray) -> tuple[np.ndarray, ...]:
    doubled = 2 * np.arctan2(vectors[:, 1], vectors[:, 0])
    return np.cos(doubled), np.sin(doubled), 3 * np.log(np.hypot(*vectors.T) / OUTLINER_CARD_PX)


def _maps(
    side: int,
    centres: np.ndarray,
    spreads: np.ndarray,
    values: np.ndarray,
    wanted: np.ndarray,
    allowed: np.ndarray,
) -> np.ndarray:
    """Rows × columns × (whether the cell counts, heat, offset, values).

    Things that are allowed but not wanted are neither rewarded nor punished.
    """
    cells = side // CELL_PX
    maps = np.zeros((cells, cells, 4 + values.shape[1]), np.float32)
    maps[..., 0] = 1
    for number in np.flatnonzero(allowed):
        centre = centres[number] / CELL_PX - 0.5
        left, top = np.clip(centre.round().astype(int) - 4, 0, cells)
        right, bottom = np.clip(centre.round().astype(int) + 5, 0, cells)
        part = maps[top:bottom, left:right]
        if not part.size:
            continue
        across, down = np.meshgrid(centre[0] - np.arange(left, right), centre[1] - np.arange(top, bottom))
        heat = np.exp(-(across**2 + down**2) / (2 * (spreads[number] / CELL_PX) ** 2))
        if wanted[number]:
            heat /= heat.max()
            mine = heat > part[..., 1]
            part[mine, 1:4] = np.stack([heat, across / 2, down / 2], axis=-1)[mine]
            part[mine, 4:] = values[number]
        else:
            part[heat > 0.1, 0] = 0
    maps[maps[..., 1] > 0.3, 0] = 1
    return maps
