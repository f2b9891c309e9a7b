"""The box's own Wi-Fi network, as the installer noted it in the data folder."""

from dataclasses import dataclass
from pathlib import Path

FILE_NAME = "hotspot"
_LARGEST_FILE = 256  # a name has at most 32 bytes, and a password 64


@dataclass(frozen=True, slots=True)
class Hotspot:
    name: str
    password: str


def read_hotspot(folder: Path) -> Hotspot | None:
    try:
        with (folder / FILE_NAME).open(encoding="utf-8", errors="replace") as file:
            values = dict(line.partition("=")[::2] for line in file.read(_LARGEST_FILE).splitlines())
    except OSError:
        return None
    return Hotspot(values["ssid"], values["psk"]) if values.get("ssid") and values.get("psk") else None
