"""Our end of a process that runs outside code. No call waits longer than it is told to.

Plain subprocesses, not multiprocessing: they start alike everywhere, even from a pool's worker,
and inherit none of our memory, where a key may be.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from types import ModuleType
from typing import IO, Literal

from ....deadline import Deadline
from . import child, warden
from .child import Message

FLOOD_BYTES = 1_000_000  # of printing, for one request

_STOPPING = 5  # seconds for the warden to end what is below it
# Sets come in one order in every process, and nobody's folder gains files.
_DEFAULTS = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}

FaultKind = Literal["crash", "exit", "timeout", "print flood"]


class HostFault(Exception):
    """There is no answer. The text says what the code did instead, as in "raised KeyError"."""

    def __init__(self, kind: FaultKind, text: str) -> None:
        super().__init__(text)
        self.kind = kind


class HostedProcess:
    def __init__(
        self,
        service: ModuleType,
        order: Message,
        *,
        folder: Path,
        loading_seconds: float,
        console: str | None = None,
    ) -> None:
        """Start loading in `folder`, and return at once. `child.py` says what a service is.

        With `console`, an encoding, what the code prints is only counted. Else it goes to stderr.
        """
        script = [sys.executable, "-u", child.__file__]
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-B", warden.__file__, *script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if console else None,
            cwd=folder,
            env=_environment(console),
            start_new_session=True,  # Ctrl-C is for us, and must not look like a crash
        )
        self._parent = os.getpid()
        self._requests: SimpleQueue[bytes] = SimpleQueue()  # empty: there are no more
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()  # empty: an exit; None: a flood
        self._printed = [0]
        self._stopped = False
        self._loading = Deadline.after(loading_seconds)
        self._loaded: Message | None = None
        # Also run when this object is dropped, and when the program ends.
        self._finish = weakref.finalize(self, _finish, self._process, self._requests, self._parent)
        _in_background(_write, self._process.stdin, self._requests)
        _in_background(_read, self._process.stdout, self._replies)
        if console:
            _in_background(_count, self._process.stderr, self._printed, self._replies)
        self._send({**order, "service": service.__file__})

    @property
    def usable(self) -> bool:
        """False once it has ended, or has said something that nobody asked for."""
        ours = self._parent == os.getpid()  # a forked worker inherits the object, not the child
        unasked = self._loaded is not None and not self._replies.empty()
        return ours and not self._stopped and not unasked and self._process.poll() is None

    def await_loading(self, seconds: float | None = None) -> Message:
        """The reply to the order. If only `seconds` run out, the loading goes on."""
        if self._loaded is None:
            left = self._loading.left
            patient = seconds is None or left <= seconds
            try:
                line = self._replies.get(timeout=left if patient else seconds)
            except Empty:
                if patient:
                    raise self._timed_out(self._loading.end - self._loading.start) from None
                raise HostFault("timeout", "is still loading") from None
            self._stopped = True  # unless it has loaded
            self._loaded = self._parse(line)
            self._stopped = False
        return self._loaded

    def ask(self, request: Message, seconds: float | None, *, grace: float = 0) -> Message:
        """The loaded code's reply. A process that gives none in time is stopped."""
        self._send(request)
        try:
            line = self._replies.get(timeout=None if seconds is None else seconds + grace)
        except Empty:
            raise self._timed_out(seconds) from None
        except BaseException:  # Ctrl-C: the reply must not be taken for that of a later request
            self.abandon()
            raise
        return self._parse(line)

    def abandon(self) -> None:
        """Tell it to stop, and do not wait, since a move's clock may be running."""
        self._stopped = True
        if self._parent == os.getpid():
            self._process.terminate()

    def stop(self) -> None:
        """Returns when it has ended, with every process that it started."""
        self._stopped = True
        self._finish()

    def _send(self, request: Message) -> None:
        self._printed[0] = 0
        self._requests.put(json.dumps(request).encode() + b"\n")

    def _timed_out(self, seconds: float | None) -> HostFault:
        self.abandon()
        return HostFault("timeout", f"gave no answer in {seconds:.3g} s, and was stopped")

    def _parse(self, line: bytes | None) -> Message:
        if line is None:
            fault = HostFault("print flood", f"printed over {FLOOD_BYTES / 1e6:g} MB")
        elif not line.endswith(b"\n"):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.05)
            code = f", with code {self._process.returncode}" if self._process.returncode else ""
            fault = HostFault("exit", f"ended its process{code}")
        else:
            with suppress(ValueError):
                if isinstance(reply := json.loads(line), dict):
                    if "fault" in reply:
                        raise HostFault(reply["fault"], reply["reason"])
                    return reply
            fault = HostFault("crash", "wrote into the pipe of its host")
        self.abandon()
        raise fault


def _environment(console: str | None) -> Mapping[str, str]:
    # Printing must not be what fails an entrant's function, whatever the console can show.
    encoding = console or f"{getattr(sys.stderr, 'encoding', None) or 'ascii'}:backslashreplace"
    return {**_DEFAULTS, **os.environ, "PYTHONIOENCODING": encoding}


def _in_background(job: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=job, args=arguments, name="edamame-host", daemon=True).start()


def _write(pipe: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    """On a thread, since a frozen process lets the pipe fill up."""
    with suppress(OSError), pipe:  # if it has exited, `_read` says so
        while request := requests.get():
            pipe.write(request)
            pipe.flush()


def _read(pipe: IO[bytes], replies: SimpleQueue[bytes | None]) -> None:
    with pipe:
        for line in pipe:
            replies.put(line)
    replies.put(b"")


def _count(pipe: IO[bytes], printed: list[int], replies: SimpleQueue[bytes | None]) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 1 << 16):
            printed[0] += len(chunk)
            if printed[0] > FLOOD_BYTES:
                printed[0] = 0
                replies.put(None)


def _finish(warden: subprocess.Popen[bytes], requests: SimpleQueue[bytes], parent: int) -> None:
    if parent != os.getpid():
        return
    warden.terminate()
    requests.put(b"")
    try:
        warden.wait(_STOPPING)
    except subprocess.TimeoutExpired:
        warden.kill()
        warden.wait()
