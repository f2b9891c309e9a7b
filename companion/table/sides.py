"""Learn the colours of this deck's backs and faces, as a second opinion on which way up a card lies."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from companion.table.found import CLEAR_OUTLINE, Found
from companion.table.shapes import Image, Quad, mask_of

_REMEMBERED = 12
_ENOUGH = 3
_ALIKE = 28.0  # grey levels, in any one colour
_BORDER = 0.1  # card lengths; a back has a pale one
_KNOWN_BACK = 0.1
_STRANGE_BACK = 0.7  # its outline's confidence is cut to this part


class Sides:
    def __init__(self) -> None:
        self._colours: dict[bool, deque[Image]] = {side: deque(maxlen=_REMEMBERED) for side in (True, False)}

    def learn(self, card: Found, picture: Image) -> None:
        if not card.face_up or card.reading:
            self._colours[card.face_up].append(_colour(card.quad, picture))

    def is_surely_a_back(self, outline: Found, picture: Image) -> bool:
        return not outline.face_up and self._side(outline.quad, picture) is False

    def checked(self, outline: Found, picture: Image) -> Found:
        side = self._side(outline.quad, picture)
        if side is False:  # its colours make up for a faint outline
            outlined = max(outline.outlined, min(CLEAR_OUTLINE, outline.outlined + _KNOWN_BACK))
            return replace(outline, face_up=False, outlined=outlined)
        if side:
            return replace(outline, face_up=side)
        if not outline.face_up and len(self._colours[False]) >= _ENOUGH:
            return replace(outline, outlined=outline.outlined * _STRANGE_BACK)
        return outline

    def _side(self, quad: Quad, picture: Image) -> bool | None:
        """Whether it is face up, if it is like one side and unlike the other."""
        colour = _colour(quad, picture)
        face, back = (
            sum(np.abs(known - colour).max() < _ALIKE for known in self._colours[side])
            for side in (True, False)
        )
        if back >= _ENOUGH and not face:
            return False
        return True if face and not back and len(self._colours[False]) >= _ENOUGH else None


def _colour(quad: Quad, picture: Image) -> Image:
    return np.array(cv2.mean(picture, mask_of([quad.grown(-_BORDER)], picture))[:3])
