import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from companion.devices import board, service
from companion.errors import CompanionError


def test_systemd_hears_ready_and_then_pings_no_oftener_than_needed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        monkeypatch.setenv("WATCHDOG_USEC", "30000000")
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        watchdog = service.Watchdog()
        watchdog.ready()
        for now in (100, 101, 115):
            monkeypatch.setattr(service, "time", SimpleNamespace(monotonic=lambda now=now: now))
            watchdog.ping()
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        with pytest.raises(BlockingIOError):
            systemd.recv(99)


def test_sigterm_runs_the_clean_up():
    program = f"""
import signal
from companion.devices.service import exit_on_sigterm
exit_on_sigterm()
try:
    signal.raise_signal({signal.SIGTERM})
finally:
    print("dark")
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "dark\n"


def test_only_a_pi_is_powered_off_and_a_refusal_is_told(tmp_path, monkeypatch):
    systemctl = tmp_path / "systemctl"
    systemctl.write_text(f'#!/bin/sh\necho "$@" >{tmp_path}/asked\n')
    systemctl.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(board, "_MODEL", tmp_path / "model")
    assert not service.power_off()
    assert not (tmp_path / "asked").exists()
    (tmp_path / "model").write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    assert service.power_off()
    assert (tmp_path / "asked").read_text().split()[-1] == "poweroff"
    systemctl.write_text("#!/bin/sh\nexit 1\n")
    with pytest.raises(CompanionError, match="Cannot power off"):
        service.power_off()


def test_the_headers_gpio_chip_is_found_by_its_label(tmp_path, monkeypatch):
    labels = {11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    lgpio = SimpleNamespace(
        error=OSError,
        gpiochip_open=int,
        gpiochip_close=int,
        gpio_get_chip_info=lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]],
    )
    monkeypatch.setattr(board, "_DEVICES", tmp_path)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", SimpleNamespace(LGPIOFactory=dict))
    assert (board.open_pins(None), board.open_pins(4)) == ({"chip": 15}, {"chip": 4})
