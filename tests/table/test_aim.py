import cv2
import pytest

from companion.devices.camera import make_frame
from companion.table.aim import Aim, verdict
from companion.vision.recogniser import Recogniser
from tests.table.puppets import MIDDLE, cloth, paint

FELT = (70, 110, 50)


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda picture: picture, Aim.GOOD),
        (lambda picture: picture // 7, Aim.TOO_DARK),
        (lambda picture: cv2.circle(picture, (200, 200), 130, (255, 255, 255), -1), Aim.GLARE),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), Aim.OUT_OF_FOCUS),
        (lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5), Aim.TOO_FAR),
        (lambda picture: cloth(FELT), Aim.NO_CARD),
    ],
)
def test_each_fault_of_aim_is_named(spoil, expected):
    picture = cloth(FELT).copy()
    paint(picture, "8S", MIDDLE, 20)
    assert verdict(Recogniser(), make_frame(0, spoil(picture))) is expected
