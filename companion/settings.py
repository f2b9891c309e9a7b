"""Where the data lives, and how this box is wired. A bad settings file is reported, never fatal."""

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

FORMAT = 1
FILE_NAME = "settings.toml"
_LARGEST_FILE = 64 * 1024
_FREE_PINS = range(4, 28)  # 0 and 1 identify a HAT; 2 and 3 are the display's


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Pins are BCM numbers. `troubles` says what was wrong with the file, in plain words."""

    button_pins: tuple[int, ...] = (17, 27, 22, 23)
    buzzer_pin: int = 12
    buzzer: str = "passive"
    gpio_chip: int | None = None
    display: str = "ssd1309"
    display_address: int = 0x3C
    display_rotation: int = 0
    display_reset_pin: int = 24
    camera: str | None = None
    mains_hz: int = 50
    port: int = 8080
    deck: str | None = None
    troubles: tuple[str, ...] = ()


def data_folder() -> Path:
    """Absolute, because lgpio can change the working directory."""
    service_folder = os.environ.get("STATE_DIRECTORY", "").split(":")[0]
    chosen = os.environ.get("COMPANION_DATA") or service_folder or user_data_path("companion", False)
    return Path(chosen).expanduser().absolute()


def load_settings(folder: Path | None = None) -> Settings:
    """Each good line counts, and each bad one leaves its default."""
    troubles: list[str] = []
    lines = _read_lines((folder or data_folder()) / FILE_NAME, troubles)
    values: dict[str, Any] = {}
    for number, line in enumerate(lines, start=1):
        try:
            for key, value in _parse(line).items():
                if key == "format":
                    _check_format(value)
                else:
                    values[key] = _check(key, value)
        except ValueError as error:
            troubles.append(f"{FILE_NAME} line {number}: {error}")
    settings = Settings(**values)
    pins = (*settings.button_pins, settings.buzzer_pin, settings.display_reset_pin)
    if len(set(pins)) < len(pins):
        troubles.append(f"{FILE_NAME}: one pin has two uses, so the usual pins are used")
        settings = Settings(**{key: value for key, value in values.items() if "_pin" not in key})
    return replace(settings, troubles=tuple(troubles))


def _read_lines(path: Path, troubles: list[str]) -> list[str]:
    try:
        if not path.exists():
            return []
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            troubles.append(f"{FILE_NAME} is not a small text file, so the usual settings are used")
            return []
        data = path.read_bytes()
    except OSError as error:
        troubles.append(f"{FILE_NAME} cannot be read ({error.strerror}), so the usual settings are used")
        return []
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return _join_lists(data.decode(encoding, errors="replace").splitlines())


def _join_lists(lines: list[str]) -> list[str]:
    """A list written over several lines goes on its first, and every line keeps its number."""
    joined: list[str] = []
    opened: int | None = None
    for line in lines:
        code = line.partition("#")[0]
        if opened is not None and "=" not in code:
            joined[opened] += f"\n{line}"
            joined.append("")
        else:
            opened = len(joined) if "[" in code else None
            joined.append(line)
        if "]" in code:
            opened = None
    return joined


def _parse(line: str) -> dict[str, Any]:
    typed = line.translate(str.maketrans("“”‘’\xa0", "\"\"'' "))
    key, equals, value = typed.partition("#")[0].partition("=")
    try:
        parsed = tomllib.loads(typed)
    except (tomllib.TOMLDecodeError, RecursionError):
        if not equals or not value.strip().isalnum():
            raise ValueError("write it as name = value") from None
        parsed = {key.strip(): value.strip()}  # a word without its quotes
    return {name.lower().replace("-", "_"): value for name, value in parsed.items()}


def _check_format(value: object) -> None:
    if str(value) != str(FORMAT):
        raise ValueError("this file is for another release, so some settings may not count")


def _check(key: str, value: object) -> object:
    if key not in _RULES:
        near = get_close_matches(key, _RULES, n=1)
        hint = f"; did you mean {near[0]}?" if near else ""
        raise ValueError(f"there is no setting {key[:30]!r}{hint}")
    tidy, wanted = _RULES[key]
    try:
        return tidy(value)
    except ValueError:
        raise ValueError(f"{key} must be {wanted}") from None


def _number(allowed: range | tuple[int, ...]) -> Callable[[object], int]:
    def tidy(value: object) -> int:
        number = int(str(value), 0)
        if number not in allowed:
            raise ValueError
        return number

    return tidy


def _word(*allowed: str) -> Callable[[object], str]:
    return lambda value: allowed[allowed.index(str(value).strip().lower())]


def _four_pins(value: object) -> tuple[int, ...]:
    if not isinstance(value, list) or len(value) != 4:
        raise ValueError
    return tuple(map(_number(_FREE_PINS), value))


def _camera(value: object) -> str:
    return "pi" if str(value).lower() == "pi" else str(_number(range(100))(value))


def _name(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or min(value) < " ":
        raise ValueError
    return value.strip()


_PIN = _number(_FREE_PINS), "a BCM pin from 4 to 27"
_RULES: Mapping[str, tuple[Callable[[object], object], str]] = {
    "button_pins": (_four_pins, "four BCM pins, like [17, 27, 22, 23]"),
    "buzzer_pin": _PIN,
    "buzzer": (_word("passive", "active", "none"), "passive, active or none"),
    "gpio_chip": (_number(range(100)), "the number of a /dev/gpiochip"),
    "display": (_word("ssd1309", "ssd1306", "sh1106"), "ssd1309, ssd1306 or sh1106"),
    "display_address": (_number((0x3C, 0x3D)), "0x3C or 0x3D"),
    "display_rotation": (_number((0, 180)), "0 or 180"),
    "display_reset_pin": _PIN,
    "camera": (_camera, "pi or a USB camera's number"),
    "mains_hz": (_number((50, 60)), "50 or 60"),
    "port": (_number(range(1024, 65536)), "from 1024 to 65535"),
    "deck": (_name, "the name of a taught deck"),
}
