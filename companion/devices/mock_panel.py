"""The real display driver over a fake bus, and the real buttons and buzzer over mock pins."""

import threading
from collections import deque
from collections.abc import Callable

from gpiozero.pins.mock import MockFactory, MockPWMPin
from PIL import Image

from companion.devices.buttons import HOLD_S, Press
from companion.devices.buzzer import Sound
from companion.devices.fake_bus import FakeBus
from companion.devices.panel import Panel
from companion.settings import Settings

_PI_5 = "c04170"
_SOUNDS_KEPT = 100


class MockPanel(Panel):
    def __init__(self, on_press: Callable[[Press], None], settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self.bus = FakeBus(settings.display_address)
        self.sounds: deque[Sound] = deque(maxlen=_SOUNDS_KEPT)
        self._upside_down = bool(settings.display_rotation)
        self._finger = threading.Lock()
        self._delivered = threading.Event()

        def deliver(press: Press) -> None:
            try:
                on_press(press)
            finally:
                self._delivered.set()

        super().__init__(settings, deliver, MockFactory(revision=_PI_5, pin_class=MockPWMPin), bus=self.bus)

    def press(self, button: int, hold: bool = False) -> None:
        """Drives the pin low and high again. The press has been delivered when this returns."""
        with self._finger:
            switch = self.buttons.switches[button]
            switch.hold_time = 0 if hold else HOLD_S  # nobody need wait out a pretended hold
            self._delivered.clear()
            switch.pin.drive_low()
            if hold:
                self._delivered.wait(HOLD_S)
            switch.pin.drive_high()

    def picture(self) -> Image.Image:
        """The latest picture that was shown, read back from the bus, the right way up."""
        self.display.flush()
        return self._as_mounted()

    def play(self, sound: Sound) -> None:
        self.sounds.append(sound)
        super().play(sound)

    def _as_mounted(self) -> Image.Image:
        picture = self.bus.picture()
        return picture.transpose(Image.Transpose.ROTATE_180) if self._upside_down else picture
