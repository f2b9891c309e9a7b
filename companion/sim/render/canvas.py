"""A picture that sprites are pasted on, and that repaints only where they change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Box, Picture
from companion.sim.art.sprite import Sprite

BAND_ROWS = 48  # a long, slanting arm is warped in bands, since most of its bounding box is empty
BIG_SHARE = 1 / 12  # of the picture: a bounding box past this is worth cutting into bands


class Decal(NamedTuple):
    """A sprite, and the pixels at which its corners show: top left first, then clockwise."""

    sprite: Sprite
    corners: tuple[complex, ...]
    stretch: float = 0.0  # its left edge is drawn out by this many of its own widths
    smear: complex = 0j  # how far it travels while the shutter is open


class _Tile(NamedTuple):
    box: Box
    keep: Picture  # how much of what lies beneath shows through
    colour: "Picture | None"


class Canvas:
    def __init__(self, background: Picture) -> None:
        self.picture = background.copy()
        self._background = background
        self._tiles: dict[Decal, list[_Tile]] = {}

    def update(self, decals: Sequence[Decal], stale: Sequence[Box] = ()) -> list[Box]:
        """Show these decals, lowest first, and return what changed. `stale` is where the background did."""
        before = self._tiles
        self._tiles = {decal: before[decal] if decal in before else self._warp(decal) for decal in decals}
        changed = [tiles for decal, tiles in before.items() if decal not in self._tiles]
        changed += [tiles for decal, tiles in self._tiles.items() if decal not in before]
        dirty = _merged([*stale, *(_bounds([tile.box for tile in tiles]) for tiles in changed if tiles)])
        for box in dirty:
            _crop(self.picture, box)[:] = _crop(self._background, box)
            for tiles in self._tiles.values():
                for tile in tiles:
                    self._paste(tile, box)
        return dirty

    def _paste(self, tile: _Tile, within: Box) -> None:
        box = _shared(tile.box, within)
        if box is None:
            return
        target = _crop(self.picture, box)
        cv2.multiply(target, _crop(tile.keep, box, tile.box), target, scale=1 / 255)
        if tile.colour is not None:
            cv2.add(target, _crop(tile.colour, box, tile.box), target)

    def _warp(self, decal: Decal) -> list[_Tile]:
        pixels = decal.sprite.pixels
        corners = np.array([(corner.real, corner.imag) for corner in decal.corners], np.float32)
        rows, columns = pixels.shape[:2]
        left = -decal.stretch * columns
        source = np.array([(left, 0), (columns, 0), (columns, rows), (left, rows)], np.float32) - 0.5
        smear = int(abs(decal.smear.real)) + 1, int(abs(decal.smear.imag)) + 1
        tiles = []
        for box in self._boxes(decal.corners, max(smear) // 2 + 1):
            matrix = cv2.getPerspectiveTransform(corners - np.array(box[:2], np.float32), source)
            flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_NEAREST if pixels.ndim == 2 else cv2.INTER_LINEAR)
            size = box[2] - box[0], box[3] - box[1]
            border = cv2.BORDER_REPLICATE if decal.stretch else cv2.BORDER_CONSTANT
            patch = cv2.warpPerspective(pixels, matrix, size, flags=flags, borderMode=border)
            tiles.append(
                _tile(box, np.asarray(cv2.blur(patch, smear) if max(smear) > 1 else patch, np.uint8))
            )
        return tiles

    def _boxes(self, corners: Sequence[complex], margin: int) -> Iterator[Box]:
        rows, columns = self.picture.shape[:2]
        xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
        bounds = int(min(xs)) - margin, int(min(ys)) - margin, int(max(xs)) + margin, int(max(ys)) + margin
        whole = _shared(bounds, (0, 0, columns, rows))
        if whole is None:
            return
        if (whole[2] - whole[0]) * (whole[3] - whole[1]) < BIG_SHARE * rows * columns:
            yield whole
            return
        for top in range(whole[1], whole[3], BAND_ROWS):
            xs = list(_crossings(corners, top, top + BAND_ROWS))
            if xs and (band := _shared((int(min(xs)), top, int(max(xs)) + 1, top + BAND_ROWS), whole)):
                yield band


def _tile(box: Box, patch: Picture) -> _Tile:
    shadow = patch.ndim == 2
    keep = cv2.cvtColor(
        cv2.bitwise_not(patch if shadow else cv2.extractChannel(patch, 3)), cv2.COLOR_GRAY2BGR
    )
    colour = None if shadow else np.asarray(cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), np.uint8)
    return _Tile(box, np.asarray(keep, np.uint8), colour)


def _crossings(corners: Sequence[complex], top: float, bottom: float) -> Iterator[float]:
    """The x of each corner of the part of a polygon that lies between two rows."""
    for a, b in zip(corners, (*corners[1:], corners[0]), strict=True):
        if top <= a.imag <= bottom:
            yield a.real
        for row in (top, bottom):
            if (a.imag < row) != (b.imag < row):
                yield a.real + (b.real - a.real) * (row - a.imag) / (b.imag - a.imag)


def _crop(picture: Picture, box: Box, origin: Box = (0, 0, 0, 0)) -> Picture:
    return picture[box[1] - origin[1] : box[3] - origin[1], box[0] - origin[0] : box[2] - origin[0]]


def _shared(a: Box, b: Box) -> Box | None:
    if a[0] >= b[2] or b[0] >= a[2] or a[1] >= b[3] or b[1] >= a[3]:
        return None
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _bounds(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _merged(boxes: list[Box]) -> list[Box]:
    """Boxes that cover the same ground without overlapping, so that nothing is painted twice."""
    apart: list[Box] = []
    while boxes:
        box = boxes.pop()
        if touching := [other for other in apart if _shared(box, other)]:
            apart = [other for other in apart if other not in touching]
            boxes.append(_bounds([box, *touching]))
        else:
            apart.append(box)
    return apart
