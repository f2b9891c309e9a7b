"""Draw readings on a picture, for people to check."""

import cv2
import numpy as np

from companion.frames import Picture, Sighting

_SURE, _UNSURE, _WHITE = (40, 130, 0), (0, 110, 230), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotated(picture: Picture, sightings: list[Sighting]) -> Picture:
    """A ring round each index with the card's name above it: green if sure, orange with a ? if not."""
    drawn = picture.copy()
    for sighting in sightings:
        reading, radius = sighting.reading, 0.62 * sighting.length
        colour, pen = _SURE if reading.sure else _UNSURE, max(1, round(sighting.length / 22))
        cv2.circle(drawn, [round(at) for at in sighting.centre], round(radius), colour, pen, cv2.LINE_AA)
        text, size = f"{reading.card}{'' if reading.sure else '?'}", max(0.4, sighting.length / 70)
        box = np.array(cv2.getTextSize(text, _FONT, size, pen)[0]) + 4 * pen
        middle = np.array(sighting.centre) + np.array(sighting.up) * (radius + box / 2)
        left, top = np.clip(middle - box / 2, 0, np.array(picture.shape[1::-1]) - box).astype(int).tolist()
        cv2.rectangle(drawn, (left, top), (left + box[0], top + box[1]), colour, -1)
        cv2.putText(
            drawn, text, (left + 2 * pen, top + box[1] - 2 * pen), _FONT, size, _WHITE, pen, cv2.LINE_AA
        )
    return drawn
