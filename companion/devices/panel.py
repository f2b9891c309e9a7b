"""The front of the box: the display, four buttons and the buzzer. A part that fails leaves the others."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from gpiozero import DigitalOutputDevice

from companion.devices.buttons import Buttons, Press
from companion.devices.buzzer import Buzzer, Sound
from companion.devices.display import Display
from companion.settings import Settings

_RESET_S = 0.01


class Panel:
    """`on_press` is called on other threads, and should only put the press on a queue."""

    def __init__(
        self,
        settings: Settings,
        on_press: Callable[[Press], None],
        pins: Any,  # noqa: ANN401  (a gpiozero pin factory, or None where there is none)
        *,
        bus: object = None,
        fault: str | None = None,
    ) -> None:
        self.pins, self.pins_fault = pins, fault
        self.buttons = Buttons(settings.button_pins if pins else (), pins, on_press)
        self.buzzer = Buzzer(settings.buzzer if pins else "none", settings.buzzer_pin, pins)
        self._reset_line: Any = None
        if pins:
            with suppress(Exception):  # most displays have no reset wire; one that needs it will not answer
                pin = settings.display_reset_pin
                self._reset_line = DigitalOutputDevice(pin, initial_value=True, pin_factory=pins)
        self.display = Display(settings, bus=bus, reset=self._reset_display)

    @property
    def troubles(self) -> tuple[str, ...]:
        found = self.display.trouble, self.pins_fault, *self.buttons.troubles, self.buzzer.trouble
        return tuple(trouble for trouble in found if trouble)

    def play(self, sound: Sound) -> None:
        self.buzzer.play(sound)

    def close(self) -> None:
        self.buttons.close()
        self.buzzer.close()
        self.display.close()
        if self.pins:
            self.pins.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _reset_display(self) -> None:
        if self._reset_line is not None:
            for level in (False, True):
                self._reset_line.value = level
                time.sleep(_RESET_S)
