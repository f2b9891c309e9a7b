"""Find the arms in one moment. An arm is whatever has changed and reaches in from the edge, in any colour."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.table.light import shadowed
from companion.table.scene import Scene
from companion.table.shapes import (
    Contour,
    Image,
    Mask,
    Quad,
    contours,
    count,
    depth_of,
    filled,
    mask_of,
    places_of,
    widened,
)

# Sizes are in card lengths.
_GAP = 0.08  # half the widest gap in an arm that is the table's colour in places
_SMALLEST = 0.12  # squared
_HAND = 1.8  # squared; more than a card or two
_UNSEEN_SLEEVE = 1.0
_PEEPING = 0.5  # fingers no further in than this are doing nothing
_ONE_FOREARM = 1.3
_WRIST_GAP = 0.5  # crossings of the edge that are closer than this are one arm's
_FINGERTIPS = 0.15
_LATELY_S = 0.45
_PARKED_S = 1.5
_RAYS = np.exp(1j * np.radians(np.arange(-81, 82, 3))).astype(np.complex64)
_RAY_STEP_PX = 2


@dataclass(frozen=True, slots=True)
class Limb:
    entry: complex
    tip: complex
    short: complex | None = None  # where it ends if it is only resting, and another arm touches it
    guessed: bool = False  # it was not seen to cross the edge


@dataclass(frozen=True, slots=True)
class Motion:
    limbs: list[Limb]
    loose: list[complex]  # things that move and touch no edge, such as a tossed card


def find_arms(scene: Scene, card_px: float) -> Motion:
    motion = Motion([], [])
    if not cv2.hasNonZero(scene.now.changed):
        return motion
    lively = scene.now.changed & ~scene.still_for(_PARKED_S)
    for contour in contours(widened(lively, _GAP * card_px)):
        if (
            cv2.contourArea(contour) < _SMALLEST * card_px**2
            or depth_of(contour, lively) < _PEEPING * card_px
        ):
            continue
        body = filled([contour], lively)
        if count(crossing := body & scene.rim & lively):
            motion.limbs.extend(_limbs(scene, contour, body, _entries(scene, crossing, card_px), card_px))
        elif (entry := _unseen_entry(scene, contour, body, card_px)) is not None:
            (limb,) = _limbs(scene, contour, body, [entry], card_px)
            motion.limbs.append(replace(limb, guessed=True))
        elif count(moving := body & scene.moving) > _SMALLEST * card_px**2 / 2:
            motion.loose.append(_middle(moving))
    return motion


def _unseen_entry(scene: Scene, contour: Contour, hand: Mask, card_px: float) -> complex | None:
    """Where a hand's arm enters, if the arm has lain still, or is as dark as the floor beyond the table."""
    if cv2.contourArea(contour) < _HAND * card_px**2:
        return None
    middle = _middle(hand)
    for whole in contours(scene.now.changed):
        arm = filled([whole], hand) if cv2.contourArea(whole) > card_px**2 else None
        if arm is not None and count(arm & hand) and count(arm & scene.rim):
            return min(_entries(scene, arm & scene.rim, card_px), key=lambda entry: abs(entry - middle))
    near = widened(hand, _UNSEEN_SLEEVE * card_px) & scene.rim
    if not count(near):
        return None
    rim, places = places_of(cv2.findNonZero(near)), places_of(contour)
    axis = np.sqrt(np.mean((places - middle) ** 2))
    return complex(
        rim[np.argmin(np.abs(((rim - middle) / axis).imag) * abs(axis) + np.abs(rim - middle) / 4)]
    )


def trace_arm(changed: Mask, rim: Mask, place: complex, card_px: float) -> complex | None:
    """Where an arm that reaches to this place enters the picture, by the shortest way along it."""
    body = filled(contours(widened(changed, _GAP * card_px)), changed)
    reached = mask_of([Quad(place, card_px / 2, card_px / 2 * 1j)], body) & body
    while not count(reached & rim):
        further = widened(reached, 2) & body
        if count(further) == count(reached):
            return None
        reached = further
    return _middle(reached & rim)


def _middle(mask: Mask) -> complex:
    return complex(places_of(cv2.findNonZero(mask)).mean())


def _entries(scene: Scene, crossing: Mask, card_px: float) -> list[complex]:
    """The widest first. Shadows count only when nothing else crosses, as a table-coloured hand may."""
    x, y, width, height = cv2.boundingRect(crossing)
    if max(width, height) < _ONE_FOREARM * card_px:
        return [complex(x + (width - 1) / 2, y + (height - 1) / 2)]
    pixels = cv2.findNonZero(crossing).reshape(-1, 2).astype(int)
    xs, ys = pixels.T
    solid = shadowed(scene.now.picture[ys, xs], scene.table[ys, xs]) == 0
    places = places_of(pixels[solid] if solid.sum() >= _SMALLEST * card_px else pixels)
    middle = complex(*crossing.shape[::-1]) / 2
    places = places[np.argsort(np.angle(places - middle))]
    breaks = np.flatnonzero(np.abs(places - np.roll(places, 1)) > _WRIST_GAP * card_px)
    runs = np.split(np.roll(places, -breaks[0]), breaks[1:] - breaks[0]) if len(breaks) else [places]
    return [complex(run.mean()) for run in sorted(runs, key=len, reverse=True)]


def _limbs(scene: Scene, contour: Contour, body: Mask, entries: list[complex], card_px: float) -> list[Limb]:
    if len(entries) == 1:
        places = places_of(contour)
        reach = np.abs(places - entries[0])
        tips = [complex(places[reach > reach.max() - _FINGERTIPS * card_px].mean())]
    else:
        tips = [_along_longest_ray(body, entry, entries, card_px) for entry in entries]
    limbs: list[Limb] = []
    for entry, tip in zip(entries, tips, strict=True):
        limb = Limb(entry, tip - (tip - entry) * _GAP * card_px / max(abs(tip - entry), 1.0))
        if len(entries) > 1:
            limb = replace(limb, short=_short_of_newcomers(scene.stillness, entry, tip, card_px))
        if not any(_are_one(limb, other, body, card_px) for other in limbs):
            limbs.append(limb)
    return limbs


def _short_of_newcomers(ages: Image, entry: complex, tip: complex, card_px: float) -> complex | None:
    """A resting hand ends where a passing arm, which has moved much more lately, begins."""
    line = np.linspace(entry, tip, max(2, int(abs(tip - entry))))
    along = ages[line.imag.astype(int), line.real.astype(int)]
    newer = np.flatnonzero(along < np.median(along[: max(1, int(card_px))]) - _LATELY_S)
    return complex(line[newer[0]]) if len(newer) > card_px / 2 and newer[0] > card_px / 3 else None


def _are_one(a: Limb, b: Limb, body: Mask, card_px: float) -> bool:
    """One arm can cross the edge in several places, but no table shows between them further in."""
    start, end = (limb.entry + (limb.tip - limb.entry) * 0.3 for limb in (a, b))
    across = np.linspace(start, end, 12)
    solid = body[across.imag.astype(int), across.real.astype(int)].all()
    return bool(solid and abs(a.tip - b.tip) < card_px and abs(start - end) < 2.5 * card_px)


def _along_longest_ray(body: Image, entry: complex, entries: list[complex], card_px: float) -> complex:
    """Arms that touch or cross are told apart by their being straight."""
    height, width = body.shape
    inwards = complex(width, height) / 2 - entry
    steps = np.arange(_RAY_STEP_PX, width + height, _RAY_STEP_PX, dtype=np.float32)
    rays = (entry + np.outer(_RAYS * inwards / abs(inwards), steps)).astype(np.complex64)
    inside = cv2.remap(body, rays.view(np.float32).reshape(*rays.shape, 2), np.empty(0), cv2.INTER_NEAREST)
    lengths = inside.argmin(axis=1)
    tips = rays[np.arange(len(rays)), (lengths - 1).clip(0)]
    depths = np.minimum.reduce([tips.real, tips.imag, width - tips.real, height - tips.imag])
    merits = (
        lengths + 2 * np.minimum(depths, 2 * card_px) / _RAY_STEP_PX
    )  # rather inwards than along the edge
    longest = np.flatnonzero(merits >= merits.max() - 1)
    tip = complex(tips[longest[len(longest) // 2]])
    opposite = any(abs(tip - other) < 1.5 * card_px < abs(inwards) < abs(other - entry) for other in entries)
    return entry + (tip - entry) * min(1.0, abs(inwards) / abs(tip - entry)) if opposite else tip
