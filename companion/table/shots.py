"""Pieces of a frame, with the way from their pixels to places in the working picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.frames import Box, Frame, Picture, Point
from companion.table.shapes import Image, Quad, cut


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    picture: Picture
    warp: Image  # two rows of three, from the working picture to this one

    @staticmethod
    def small(frame: Frame, bump: Image | None) -> "Shot":
        return Shot(frame.small, 2 * (np.eye(2, 3) if bump is None else bump))

    @staticmethod
    def full(frame: Frame, bump: Image | None) -> "Shot":
        scale = max(frame.full.shape[:2]) / max(frame.small.shape[:2])
        return Shot(frame.full, _scaled(Shot.small(frame, bump).warp, scale))

    @property
    def scale(self) -> float:
        return float(np.hypot(*self.warp[:, 0]))

    def pixel(self, place: complex) -> complex:
        return complex(*(self.warp @ (place.real, place.imag, 1)))

    def place(self, pixel: Point) -> complex:
        return complex(*(cv2.invertAffineTransform(self.warp) @ (*pixel, 1)))

    def cropped(self, box: Box) -> "Shot":
        corners = [self.pixel(complex(x, y)) for x in box[::2] for y in box[1::2]]
        height, width = self.picture.shape[:2]
        left = min(width - 1, max(0, int(min(corner.real for corner in corners))))
        top = min(height - 1, max(0, int(min(corner.imag for corner in corners))))
        right = max(left + 1, int(max(corner.real for corner in corners)))
        bottom = max(top + 1, int(max(corner.imag for corner in corners)))
        warp = self.warp - np.array([[0, 0, left], [0, 0, top]])
        return Shot(cut(self.picture, (left, top, right, bottom)), warp)

    def kept(self, largest_scale: float) -> "Shot":
        """A copy that does not keep the whole frame alive, and is no finer than it need be."""
        if self.scale <= largest_scale:
            return Shot(self.picture.copy(), self.warp)
        shrink = largest_scale / self.scale
        smaller: Image = cv2.resize(self.picture, None, fx=shrink, fy=shrink)
        return Shot(smaller, _scaled(self.warp, shrink))

    def squared(self, quad: Quad, size: tuple[int, int]) -> Image:
        """What lies in the quad, upright and filling a picture of this width and height."""
        corner, along, _, down = (self.pixel(place) for place in quad.corners)
        columns = ((along - corner) / size[0], (down - corner) / size[1], corner)
        warp = np.array([[column.real for column in columns], [column.imag for column in columns]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self.picture, warp, size, None, flags, cv2.BORDER_REPLICATE)


def _scaled(warp: Image, scale: float) -> Image:
    """Resizing keeps the picture's edges in place, and they are half a pixel from the first centre."""
    scaled: Image = warp * scale + np.array([0, 0, (scale - 1) / 2])
    return scaled
