"""Where the box listens, and the names that it answers to."""

import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from companion.devices.board import pi_model

LOOPBACK, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
_SIOCGIFADDR = 0x8915
_IFREQ_BYTES = 40
_IFREQ_ADDRESS = slice(20, 24)
_LIKELIEST = ("wl", "e")  # a phone is on Wi-Fi or on the router's cable, not on a VPN or a bridge


def usual_host() -> str:
    return EVERY_NETWORK if pi_model() else LOOPBACK


def reachable_name(host: str) -> str:
    """What goes in a link. It is looked up each time, because Wi-Fi may come up after the box does."""
    if host in (EVERY_NETWORK, "::"):
        return next(iter(_network_addresses()), f"{_own_name()}.local")
    return f"[{host}]" if ":" in host else host


def is_own_host(header: str, local_address: str) -> bool:
    """Any other name may be a stranger's, pointed at this box to read it from their own site."""
    try:
        parts = urlsplit(f"//{header}")
        name, _ = (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        return False
    if parts.netloc != header or "@" in header:
        return False
    with suppress(ValueError):
        address = _plain(name)
        return address.is_loopback or address == _plain(local_address)
    return name in ("localhost", socket.gethostname().lower(), _own_name(), f"{_own_name()}.local")


def _plain(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


def _own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def _network_addresses() -> list[str]:
    if sys.platform != "linux":
        return []
    import fcntl

    names = [name for start in _LIKELIEST for _, name in socket.if_nameindex() if name.startswith(start)]
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for name in names:
            with suppress(OSError):  # it has no address
                answer = fcntl.ioctl(handle, _SIOCGIFADDR, name.encode().ljust(_IFREQ_BYTES, b"\0"))
                found.append(socket.inet_ntoa(answer[_IFREQ_ADDRESS]))
    return found
