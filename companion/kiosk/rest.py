"""An OLED keeps whatever it shows for long. So the picture wanders, then dims, then goes out."""

from PIL import Image

from companion.devices.display import SIZE

WANDER_S = 60.0
DIM_S = 180.0
SLEEP_S = 900.0
_PATH = (0, 0), (1, 0), (1, 1), (0, 1)


def wandered(picture: Image.Image, now: float) -> Image.Image:
    whole = Image.new("1", SIZE)
    whole.paste(picture, _PATH[int(now / WANDER_S) % len(_PATH)])
    return whole
