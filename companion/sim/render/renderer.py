"""What the camera sees of a timeline at one moment."""

import cmath
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from companion.frames import Picture
from companion.sim.art import arms
from companion.sim.art.sprite import Sprite
from companion.sim.art.surfaces import surface_sprite
from companion.sim.render.canvas import Canvas, Decal
from companion.sim.render.sensor import Sensor
from companion.sim.render.wardrobe import Wardrobe
from companion.sim.setting import Mess, Setting
from companion.sim.timeline import CARD_LENGTH, CARD_WIDTH, Limb, Piece, Pose, Prop, Timeline, View

SUNLIGHT = 0.16 + 0.22j  # how far a shadow falls for each millimetre of height
ARM_SLOPE = 0.14  # the arm rises from the fingertips to the shoulder
FINGER_HEIGHT = 8.0  # mm above whatever the hand holds
CUP_HEIGHT, CUP_SLICE = 70, 7  # mm
CUP_TAPER = 0.004  # the share of its width that it loses with each millimetre down
MOST_TIP = math.radians(62)  # of a card that is lifted to be looked at

_Spot = tuple[complex, float]  # a place and a height
_Layered = tuple[float, Decal]


class Renderer:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._size = size = setting.staging.size
        scale = max(size) / setting.lens.span
        self._wardrobe = Wardrobe(setting, scale)
        self._sensor = Sensor(size, dim=Mess.GRAIN in setting.staging.mess, seed=setting.staging.seed)
        self._surface = surface_sprite(
            self._wardrobe.surface, self._surface_size(), scale, setting.staging.seed
        )
        self._aim(View())

    def picture(self, timeline: Timeline, time: float) -> Picture:
        view = timeline.view.at(time)
        if (view.shift, view.twist) != (self._view.shift, self._view.twist):
            self._aim(view)
        on_table: list[_Layered] = []
        above: list[_Layered] = []
        for piece in timeline.pieces:
            if piece.since <= time < piece.until:
                pose = piece.track.at(time)
                smear = self._smear(pose, piece.track.at(time - self._sensor.shutter))
                if pose.height == 0 and pose.curl == 0:
                    on_table.append((pose.layer, self._card_decal(piece, pose, smear)))
                else:
                    above += self._lifted_card(piece, pose, smear)
        for limb in timeline.limbs:
            above += self._arm_decals(limb, limb.track.at(time))
        for prop in timeline.props:
            above += self._prop_decals(prop, prop.track.at(time))
        self._air.update(_stacked(above), self._table.update(_stacked(on_table)))
        return self._sensor.expose(self._air.picture, view.gain)

    def _aim(self, view: View) -> None:
        self._view = view
        # Most things keep still, so their decals are worth remembering.
        self._card_decal = lru_cache(maxsize=128)(self._card)
        self._arm_decals = lru_cache(maxsize=64)(lambda limb, pose: list(self._arm(limb, pose)))
        self._prop_decals = lru_cache(maxsize=16)(lambda prop, pose: list(self._prop(prop, pose)))
        self._zoom = cmath.rect(max(self._size) / 2, view.twist)
        self._middle = complex(self._size[0] - 1, self._size[1] - 1) / 2 + view.shift * self._zoom
        rows, columns = self._surface.pixels.shape[:2]
        shown = [self._pixel(corner, 0) for corner in _rectangle(self._surface.size)]
        matrix = cv2.getPerspectiveTransform(
            np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], np.float32),
            np.array([(point.real, point.imag) for point in shown], np.float32),
        )
        bare = cv2.warpPerspective(self._surface.pixels, matrix, self._size, borderMode=cv2.BORDER_REFLECT)
        self._table = Canvas(np.asarray(bare, np.uint8))
        self._air = Canvas(self._table.picture)

    def _surface_size(self) -> complex:
        lens = self._setting.lens
        edges = [lens.edge(cmath.rect(1, math.radians(degrees))) for degrees in range(0, 360, 5)]
        return 2.1 * complex(max(abs(edge.real) for edge in edges), max(abs(edge.imag) for edge in edges))

    def _pixel(self, place: complex, height: float) -> complex:
        return self._middle + self._setting.lens.project(place, height) * self._zoom

    def _decal(
        self, sprite: Sprite, spots: Sequence[_Spot], stretch: float = 0.0, smear: complex = 0j
    ) -> Decal:
        return Decal(sprite, tuple(self._pixel(*spot) for spot in spots), stretch, smear)

    def _smear(self, pose: Pose, earlier: Pose) -> complex:
        if pose is earlier:
            return 0j
        return self._pixel(pose.place, pose.height) - self._pixel(earlier.place, earlier.height)

    def _card(self, piece: Piece, pose: Pose, smear: complex) -> Decal:
        spots = _card_spots(pose, self._wardrobe.card(None, piece.stack).size)
        a, b, c, _ = (self._pixel(*spot) for spot in spots)
        if ((b - a).conjugate() * (c - b)).imag > 0:
            return self._decal(self._wardrobe.card(None, piece.stack), spots, smear=smear)
        turned_over = spots[1], spots[0], spots[3], spots[2]
        return self._decal(self._wardrobe.card(piece.card, piece.stack), turned_over, smear=smear)

    def _lifted_card(self, piece: Piece, pose: Pose, smear: complex) -> Iterator[_Layered]:
        shadow = self._wardrobe.shadow(self._wardrobe.card(None, False))
        yield -1, self._decal(shadow, _fallen(_card_spots(pose, shadow.size)))
        yield pose.height + pose.layer * 1e-6, self._card(piece, pose, smear)

    def _arm(self, limb: Limb, pose: Pose) -> Iterator[_Layered]:
        if not self._nearly_in_view(pose):
            return
        sprite = self._wardrobe.arm(limb.seat, pose.curl)
        size = self._setting.people[limb.seat].size
        reach = pose.place - limb.shoulder
        extra = max(0, abs(reach) / size + arms.MIDDLE.real - arms.SIZE.real / 2)

        def spots(extent: complex) -> list[_Spot]:
            corners = [corner + arms.MIDDLE - extra * (corner.real < 0) for corner in _rectangle(extent)]
            return [
                (
                    pose.place + (corner.conjugate() if limb.left else corner) * size * reach / abs(reach),
                    pose.height + FINGER_HEIGHT - corner.real * ARM_SLOPE,
                )
                for corner in corners
            ]

        shadow = self._wardrobe.shadow(sprite)
        yield -1, self._decal(shadow, _fallen(spots(shadow.size)), extra / shadow.size.real)
        yield pose.height + FINGER_HEIGHT, self._decal(sprite, spots(sprite.size), extra / sprite.size.real)

    def _prop(self, prop: Prop, pose: Pose) -> Iterator[_Layered]:
        if not self._nearly_in_view(pose):
            return
        sprite = self._wardrobe.prop(prop.kind, prop.seat)
        top = pose.height + (CUP_HEIGHT if prop.kind == "cup" else 0)

        def spots(extent: complex, height: float) -> list[_Spot]:
            return [
                (pose.place + corner * cmath.rect(1, pose.angle), height) for corner in _rectangle(extent)
            ]

        shadow = self._wardrobe.shadow(sprite)
        yield -1, self._decal(shadow, _fallen(spots(shadow.size, top)))
        for drop in range(round(top - pose.height), 0, -CUP_SLICE):
            side = self._wardrobe.prop("cup side", prop.seat)
            yield pose.height, self._decal(side, spots(side.size * (1 - drop * CUP_TAPER), top - drop))
        yield pose.height, self._decal(sprite, spots(sprite.size, top))

    def _nearly_in_view(self, pose: Pose) -> bool:
        nearer = pose.place * max(0, 1 - 110 / max(abs(pose.place), 1))
        return self._setting.lens.sees(nearer) or self._setting.lens.sees(nearer, pose.height)


def _rectangle(size: complex) -> tuple[complex, ...]:
    return -size / 2, size.conjugate() / 2, size / 2, -size.conjugate() / 2


def _card_spots(pose: Pose, size: complex) -> list[_Spot]:
    """The corners of a card's back. It rolls on its lower edge, and tips up on its far end."""
    along = cmath.rect(1, pose.angle)
    roll, tip = cmath.rect(1, pose.roll * math.pi), cmath.rect(1, pose.curl * MOST_TIP)
    spots = []
    for corner in _rectangle(size):
        from_far_end = corner.imag + CARD_LENGTH / 2
        flat = complex(CARD_LENGTH / 2 - from_far_end * tip.real, corner.real * roll.real)
        rise = from_far_end * tip.imag + (corner.real + CARD_WIDTH / 2) * roll.imag
        spots.append((pose.place + flat * along, pose.height + rise))
    return spots


def _fallen(spots: Sequence[_Spot]) -> list[_Spot]:
    return [(place + height * SUNLIGHT, 0) for place, height in spots]


def _stacked(layered: list[_Layered]) -> list[Decal]:
    return [decal for _, decal in sorted(layered, key=lambda pair: pair[0])]
