"""uvicorn on a thread of its own, with limits on what a connection can hold on to."""

import asyncio
import errno
import logging
import socket
import threading
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from companion.errors import CompanionError

MOST_CONNECTIONS = 128
MOST_FROM_ONE_ADDRESS = 48
STALLED_S = 10.0
LARGEST_HEAD_BYTES = 16 * 1024
_SEND_BUFFER_BYTES = 64 * 1024  # a phone that wakes should not wade through megabytes of old views
_SILENT_PHONE_MS = 30_000
_STOP_WAIT_S = 5.0


class _Connection(H11Protocol):
    """uvicorn alone waits for ever on a client that neither asks nor listens."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        _tune(transport.get_extra_info("socket"))
        self._patrol = self.loop.call_later(STALLED_S, self._drop_if_stalled, None)
        addresses = [
            other.client and other.client[0] for other in self.connections if isinstance(other, _Connection)
        ]
        own = addresses.count(self.client and self.client[0])
        if len(addresses) > MOST_CONNECTIONS or own > MOST_FROM_ONE_ADDRESS:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._patrol.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """A feed never ends by itself, so there is nothing to wait for."""
        self.transport.abort()

    def _drop_if_stalled(self, stalled_before: object) -> None:
        idle = self.cycle is None or self.cycle.response_complete
        stalled = idle or self.transport.get_write_buffer_size() > 0
        if stalled and self.cycle is stalled_before:
            self.transport.abort()
        else:
            self._patrol = self.loop.call_later(STALLED_S, self._drop_if_stalled, stalled and self.cycle)


class Server:
    """It listens from the moment that it is made, and answers once it is started."""

    def __init__(self, app: ASGIApp, host: str, port: int) -> None:
        self._socket = _listen(host, port)
        self.port: int = self._socket.getsockname()[1]
        # Warnings are a stranger's malformed requests, which must not scribble on the display or fill a disk.
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        config = uvicorn.Config(
            app,
            http=_Connection,
            ws="none",
            loop="asyncio",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            h11_max_incomplete_event_size=LARGEST_HEAD_BYTES,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._uvicorn.run, args=([self._socket],), name="web", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._uvicorn.should_exit = True
        self._thread.join(_STOP_WAIT_S)
        self._socket.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OverflowError:
        raise CompanionError(f"there is no port {port}: choose one up to 65535") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CompanionError(f"port {port} is in use: choose another with --port") from None
        cause = str(error.strerror).partition(" (")[0]
        raise CompanionError(f"the phone page cannot listen on {host}, port {port}: {cause}") from None


def _tune(line: socket.socket) -> None:
    with suppress(OSError):  # the phone has gone already
        line.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _SILENT_PHONE_MS)
