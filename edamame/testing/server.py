"""The stand-in server: Chat Completions on the loopback address, from a script or a player."""

from __future__ import annotations

import json
import select
import socket
import ssl
import struct
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import urlsplit

from ..settings import Settings
from .faults import CATALOGUE
from .player import StandInPlayer
from .quirks import QUIRKS
from .script import Delayed, Received, Response, Step, Wire, completion, error

_ANY_MODEL = None
_DRIP_SECONDS = 0.02
_NAMED = {**CATALOGUE, **QUIRKS}
# The stand-in answers under this path alone, so its address gives it away wherever that is stored.
_PATH = "/stand-in/v1"


def is_stand_in(url: str) -> bool:
    """Is this base URL a stand-in's? Nothing is sent, so the server need not be running."""
    return urlsplit(url).path.rstrip("/") == _PATH


class StandInServer:
    """Use it in a `with` block, and point a client at `.url`.

    A request gets the next step of its model's `script`, else its `always` step, else the
    player's reply. An exception in a scripted function is raised when the block ends.
    """

    def __init__(
        self,
        player: Callable[[str, Mapping[str, Any]], Mapping[str, Any]] | None = None,
        *,
        models: Sequence[str] = (Settings.primary_model, Settings.backup_model),
        port: int = 0,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._port, self._tls = port, tls
        self.requests: list[Received] = []
        self._player = player or StandInPlayer()
        self._models = tuple(models)
        self._queues: dict[str | None, deque[Step]] = defaultdict(deque)
        self._standing: dict[str | None, Step] = {}
        self._errors: list[Exception] = []
        self._lock = threading.Lock()
        self._connections: dict[socket.socket, threading.Thread] = {}
        self._address: tuple[str, int] | None = None

    @property
    def url(self) -> str:
        if self._address is None:
            raise RuntimeError("the stand-in has not started; use it in a `with` block")
        return "{}://{}:{}".format("https" if self._tls else "http", *self._address) + _PATH

    def script(self, *steps: Step, model: str | None = _ANY_MODEL) -> None:
        """Queue one step for each coming request, to this model or to any."""
        for step in steps:
            _check(step)
        with self._lock:
            self._queues[model].extend(steps)

    def always(self, step: Step, *, model: str | None = _ANY_MODEL) -> None:
        """Take this step whenever nothing is queued."""
        _check(step)
        with self._lock:
            self._standing[model] = step

    def clear(self) -> None:
        """Forget the steps and the requests."""
        with self._lock:
            self._queues.clear()
            self._standing.clear()
            self.requests.clear()

    def __enter__(self) -> StandInServer:
        self._listener = socket.create_server(("127.0.0.1", self._port), backlog=128)
        self._address = self._listener.getsockname()
        self._stop_signal, self._stop_switch = socket.socketpair()
        self._acceptor = threading.Thread(target=self._accept, name="stand-in", daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, raised: object, *details: object) -> None:
        self._stop_switch.close()
        self._acceptor.join()
        with self._lock:
            connections = dict(self._connections)
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        for thread in connections.values():
            thread.join(1.0)  # a scripted function may be blocked for good
        self._listener.close()
        self._stop_signal.close()
        if self._errors and raised is None:
            raise self._errors[0]

    def _accept(self) -> None:
        sockets = [self._listener, self._stop_signal]
        while self._stop_signal not in select.select(sockets, [], [])[0]:
            with suppress(ConnectionError):
                connection, address = self._listener.accept()
                thread = threading.Thread(
                    target=self._serve, args=(connection, address), name="stand-in", daemon=True
                )
                with self._lock:
                    self._connections[connection] = thread
                thread.start()

    def _serve(self, connection: socket.socket, address: tuple[str, int]) -> None:
        # A client that stops waiting and hangs up is what many tests are about.
        with connection, suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with (
                self._tls.wrap_socket(connection, server_side=True)
                if self._tls
                else connection as line
            ):
                _Handler(line, address, self)
        with self._lock:
            del self._connections[connection]

    def _answer(self, request: Received, wait: Callable[[float], None]) -> Response | Wire:
        def good(facts: Mapping[str, Any] | None = None) -> str:
            return json.dumps(self._player(request.task, facts or request.facts))

        step = self._next_step(request)
        try:
            while not isinstance(step, (Response, Wire)):
                _check(step)
                if step is None:
                    step = completion(request, good())
                elif isinstance(step, str):
                    step = _NAMED[step](request, good)
                elif isinstance(step, Mapping):
                    step = completion(request, json.dumps(dict(step)))
                elif isinstance(step, Delayed):
                    wait(step.seconds)
                    step = step.step
                else:
                    step = step(request)
        except _HungUp:
            raise
        except Exception as problem:
            self._errors.append(problem)
            return error(500, f"The stand-in failed: {problem!r}", "stand_in_error")
        return step

    def _next_step(self, request: Received) -> Step:
        with self._lock:
            self.requests.append(request)
            for model in (request.model, _ANY_MODEL):
                if self._queues.get(model):
                    return self._queues[model].popleft()
            return self._standing.get(request.model, self._standing.get(_ANY_MODEL))


def _check(step: object) -> None:
    if isinstance(step, Delayed):
        _check(step.step)
    elif isinstance(step, str):
        if step not in _NAMED:
            raise ValueError(f"there is no fault {step!r}; the faults are {', '.join(_NAMED)}")
    elif not (step is None or callable(step) or isinstance(step, (Mapping, Response, Wire))):
        raise TypeError(f"a step is a reply, a fault's name or a function, not {step!r}")


class _HungUp(OSError):
    """The client left, or the server is stopping."""


class _Handler(BaseHTTPRequestHandler):
    def __init__(
        self, connection: socket.socket, address: tuple[str, int], owner: StandInServer
    ) -> None:
        self._owner = owner
        super().__init__(connection, address, None)  # type: ignore[arg-type]

    def do_GET(self) -> None:
        if urlsplit(self.path).path != f"{_PATH}/models":
            return self._send_not_found()
        models = [
            {"id": name, "object": "model", "created": 0, "owned_by": "stand-in"}
            for name in self._owner._models
        ]
        return self._send(Response(200, {"object": "list", "data": models}))

    def do_POST(self) -> None:
        try:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except ValueError:
            body = None
        _, _, path, query, _ = urlsplit(self.path)  # as a proxy, it is sent the whole address
        if path != f"{_PATH}/chat/completions":
            return self._send_not_found()
        if not isinstance(body, dict):
            return self._send(error(400, "The body must be a JSON object.", "invalid_json"))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self._owner._answer(Received(body, key, headers, query), self._wait)
        return self._send(answer) if isinstance(answer, Response) else self._misbehave(answer)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: `requests` is the log."""

    def _misbehave(self, fault: Wire) -> None:
        if fault is Wire.RESET:
            # Closing with a linger time of zero sends a reset.
            linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        elif fault is Wire.HANG:
            self._wait(None)
        elif fault in (Wire.FLOOD, Wire.ERROR_FLOOD):
            self._send_head(200 if fault is Wire.FLOOD else 500, {})
            while True:
                self.wfile.write(b" " * 65_536)
                self._wait(0)
        else:
            self._send_head(200, {"Content-Length": str(10**9)})
            while True:
                self.wfile.write(b" ")
                self._wait(_DRIP_SECONDS)

    def _wait(self, seconds: float | None) -> None:
        """The request has been read, so anything readable means the end of the connection."""
        if select.select([self.connection, self._owner._stop_signal], [], [], seconds)[0]:
            raise _HungUp

    def _send_not_found(self) -> None:
        message = f"There is nothing at {self.path}. The base URL is {self._owner.url}."
        self._send(error(404, message, "unknown_url"))

    def _send(self, response: Response) -> None:
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        body = text.encode()
        self._send_head(response.status, {"Content-Length": str(len(body)), **response.headers})
        self.wfile.write(body)

    def _send_head(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
