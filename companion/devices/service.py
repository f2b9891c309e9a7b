"""Living under systemd: ready, the watchdog, stopping and power-off. Harmless anywhere else."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from companion.devices.board import pi_model
from companion.errors import CompanionError

_POWER_OFF_S = 10.0


class Watchdog:
    """Call `ping` from the main loop, as often as you like: a timer would hide a loop that hangs."""

    def __init__(self) -> None:
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._every_s = int(microseconds) / 1e6 / 4 if microseconds.isdecimal() and ours else None
        self._due = 0.0
        self.supervised = self._every_s is not None  # so it is started again if it exits

    def ready(self) -> None:
        """Say it even with no camera, so that the fault can be shown."""
        _notify("READY=1")

    def ping(self) -> None:
        if self._every_s is not None and time.monotonic() >= self._due:
            self._due = time.monotonic() + self._every_s
            _notify("WATCHDOG=1")


def exit_on_sigterm() -> None:
    """Python would otherwise die with no clean-up, leaving the display lit and the buzzer sounding."""
    numbers = signal.SIGTERM, signal.SIGHUP

    def leave(*_: object) -> None:
        for number in numbers:  # a closing terminal sends both, and the second would cut the clean-up short
            signal.signal(number, signal.SIG_IGN)
        sys.exit(0)

    for number in numbers:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, leave)


def power_off() -> bool:
    """Ask the Pi to shut down. Any other computer is left running, and the answer is False."""
    if not pi_model():
        return False
    command = ["systemctl", "--no-ask-password", "poweroff"]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=_POWER_OFF_S)
    except (OSError, subprocess.SubprocessError) as error:
        # logind also refuses while apt, or anything else, holds a lock against shutdown.
        raise CompanionError("Cannot power off: let any upgrade end, or run the installer again") from error
    return True


def _notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)
