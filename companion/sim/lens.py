"""The simulated camera's geometry."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property

CAMERA_HEIGHT = 600.0  # mm
REFERENCE_SPAN = 800.0  # mm


@dataclass(frozen=True)
class Lens:
    """A pinhole camera over the table."""

    span: float = REFERENCE_SPAN  # the millimetres that the picture's long side covers, at the middle
    tilt: float = 0.0  # degrees off vertical
    stands: complex = 1j  # a unit vector from the middle towards the camera's foot
    aim: complex = 0j  # the place that shows in the middle of the picture
    shape: complex = 1 + 9j / 16  # the picture's bottom right corner

    def project(self, place: complex, height: float = 0.0) -> complex:
        """Where a point shows, from the picture's middle, in halves of its long side."""
        cos, sin, distance = self._slant
        local = (place - self.aim) / self.stands
        depth = max(distance - local.real * sin - height * cos, distance / 10)
        return (
            complex(local.real * cos - height * sin, local.imag)
            * self.stands
            * 2
            * distance
            / (depth * self.span)
        )

    def sees(self, place: complex, height: float = 0.0) -> bool:
        point = self.project(place, height)
        return abs(point.real) < self.shape.real and abs(point.imag) < self.shape.imag

    def edge(self, direction: complex, start: complex = 0j) -> complex:
        """The place where a line along the table, from a place in view, leaves the picture."""
        step = direction / abs(direction) * self.span
        for _ in range(10):
            if self.sees(start + step):
                start += step
            step /= 2
        return start

    def centred(self) -> "Lens":
        """Aimed to show as much table on the near side of its middle as on the far side."""
        level = replace(self, aim=0j)
        return replace(self, aim=-(level.edge(self.stands) + level.edge(-self.stands)) / 2)

    @cached_property
    def _slant(self) -> tuple[float, float, float]:
        slant = cmath.rect(1, math.radians(self.tilt))
        return slant.real, slant.imag, CAMERA_HEIGHT / slant.real
