"""An I2C bus with a pretend OLED on it, which turns the real driver's bytes back into a picture."""

import errno
import os
from collections.abc import Callable, Iterator, Sequence

from PIL import Image

from companion.devices.display import SIZE

_WIDTH, _PAGES = SIZE[0], SIZE[1] // 8
_PIXELS = 0x40  # the control byte before pixels; 0 comes before commands
_CONTRAST, _OFF, _ON, _PAGE_RANGE, _PAGE_START = 0x81, 0xAE, 0xAF, 0x22, 0xB0
_ARGUMENTS = {0x21: 2, _PAGE_RANGE: 2} | dict.fromkeys(b"\x20\x81\x8d\xa8\xd3\xd5\xd9\xda\xdb", 1)


class FakeBus:
    """Stands in for `smbus2.SMBus`, with an SSD1306, SSD1309 or SH1106 at `address`."""

    def __init__(self, address: int = 0x3C) -> None:
        self.address = address
        self.on_change: Callable[[], None] = lambda: None
        self.frames = 0
        self.plug_in()

    def plug_in(self) -> None:
        """As after power comes back: dark, until it is set up again."""
        self.lit = False
        self.contrast = 0x7F
        self._memory = bytearray(_WIDTH * _PAGES)
        self._whole_frame = bytes(self._memory)
        self._cursor = 0
        self._plugged_in = True

    def unplug(self) -> None:
        self._plugged_in = self.lit = False

    def picture(self) -> Image.Image:
        """What a person would see: the last whole frame, or nothing while the panel is off."""
        picture = Image.new("1", SIZE)
        if self.lit:
            frame = self._whole_frame
            for page in range(_PAGES):
                # Each byte is a column of eight pixels, with the lowest bit at the top.
                columns = Image.frombytes("1", (8, _WIDTH), frame[page * _WIDTH :][:_WIDTH], "raw", "1;R")
                picture.paste(columns.transpose(Image.Transpose.TRANSPOSE), (0, page * 8))
        return picture

    def write_i2c_block_data(self, address: int, control: int, data: Sequence[int]) -> None:
        if address != self.address or not self._plugged_in:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        if control == _PIXELS:
            self._take_pixels(bytes(data))
        else:
            self._take_commands(iter(data))

    def _take_pixels(self, data: bytes) -> None:
        self._memory[self._cursor : self._cursor + len(data)] = data
        self._cursor += len(data)
        if self._cursor >= _WIDTH * _PAGES:
            self._cursor, self._whole_frame = 0, bytes(self._memory)
            self.frames += 1
            self.on_change()

    def _take_commands(self, stream: Iterator[int]) -> None:
        for command in stream:
            arguments = [next(stream) for _ in range(_ARGUMENTS.get(command, 0))]
            if command in (_OFF, _ON):
                self.lit = command == _ON
                self.on_change()
            elif command == _CONTRAST:
                self.contrast = arguments[0]
            elif command == _PAGE_RANGE:
                self._cursor = arguments[0] * _WIDTH
            elif _PAGE_START <= command < _PAGE_START + _PAGES:
                self._cursor = (command - _PAGE_START) * _WIDTH
