"""Pick the devices that this computer has."""

from collections.abc import Callable

from companion.devices.board import open_pins, pi_model
from companion.devices.buttons import Press
from companion.devices.camera import Camera
from companion.devices.panel import Panel
from companion.devices.picamera import PiCamera, pi_camera_is_fitted
from companion.devices.terminal import TerminalPanel
from companion.devices.usb import UsbCamera
from companion.devices.video import VideoFile
from companion.errors import CompanionError
from companion.settings import Settings


def is_live(spec: str | None) -> bool:
    return spec is None or spec == "pi" or (spec.isascii() and spec.isdecimal())


def open_camera(spec: str | None, settings: Settings) -> Camera:
    """`spec` is pi, a USB camera's number or a video's path. With none: the settings, or what is fitted."""
    spec = settings.camera if spec is None else spec
    if spec is None and (not pi_model() or (UsbCamera.plugged_in() and not pi_camera_is_fitted())):
        return UsbCamera(None)
    if spec is None or spec == "pi":
        return PiCamera(settings.mains_hz)
    return UsbCamera(int(spec)) if is_live(spec) else VideoFile(spec)


def open_panel(settings: Settings, on_press: Callable[[Press], None]) -> Panel:
    """The real one on a Pi, and the terminal elsewhere. It never raises: see its `troubles`."""
    if not pi_model():
        return TerminalPanel(on_press, settings)
    try:
        return Panel(settings, on_press, open_pins(settings.gpio_chip))
    except CompanionError as error:
        return Panel(settings, on_press, None, fault=str(error))
