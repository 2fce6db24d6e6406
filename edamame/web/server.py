"""Bind an address and serve the game on it."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from fallback.errors import InputError
from fallback.legality import check_clue

from ..agents.custom import lexicon_of, require_usable
from ..settings import Settings
from ..strategy.lexical import LexicalPlayer

_CLOSING_SECONDS = 2


def bind(host: str, port: int) -> socket.socket:
    """Bound here rather than by uvicorn, so that a failure is one clear line."""
    try:
        family, kind, protocol, _, address = min(
            socket.getaddrinfo(host, port, type=socket.SOCK_STREAM),
            key=lambda found: found[0] != socket.AF_INET,
        )
    except (OSError, UnicodeError):
        raise InputError(f"--host {host} is not an address of this machine.") from None
    listener = socket.socket(family, kind, protocol)
    try:
        if os.name == "posix":  # on Windows it would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def warm_up(settings: Settings) -> None:
    """Load the word tables now, off the first move's time. Raises if a setting is unusable."""
    require_usable(settings)
    LexicalPlayer(settings, lexicon_of(settings))
    check_clue("bean", ["POD"])


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, on_ready: Callable[[], object]) -> None:
        # No access log: the first request's address holds the access token.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()
