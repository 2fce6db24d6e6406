"""Run a stranger's class in a child process, which is reused from game to game and can be killed.

Plain subprocesses, not multiprocessing: they start alike everywhere, even from a pool's worker.
"""

from __future__ import annotations

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from fallback.errors import InputError

from . import host, warden
from .host import Message
from .judge import Breach, Judge, without_secrets
from .players import Outsider

FLOOD_BYTES = 1_000_000  # of printing, in one callback

_MOST_IDLE = 16
_STOPPING = 5  # seconds for the warden to end an entrant's processes
_GRACE = 0.25  # seconds for a reply to cross the pipe; the callback itself is timed in the child
_RUN_HOST = (
    "import sys; del sys.path[0]; import runpy; runpy.run_path(sys.argv[1], None, '__main__')"
)

# Sets come in one order in every child, and the framework's checkout gains no files.
_CHILD_DEFAULTS = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}

_idle: list[_Child] = []
_idle_lock = threading.Lock()


class RemoteHost:
    """A `Host` in another process. Seats never share one, so no guesser shares one with a key."""

    def __init__(self, player: Outsider, seat: str, seed: int | str, judge: Judge) -> None:
        self._judge = judge
        self._seed = f"{seed} {seat}"
        self._child = _reuse((player, seat, Path.cwd())) or _Child(player, seat, judge.setup_limit)

    def ask(self, request: Message) -> Message:
        callback = request["callback"]
        limit = self._judge.setup_limit if callback == "__init__" else self._judge.patience
        return self._child.exchange({**request, "seed": self._seed}, callback, limit)

    def close(self) -> None:
        with _idle_lock:
            _idle.append(self._child)
            kept = [child for child in _idle if child.ready][-_MOST_IDLE:]
            surplus = [child for child in _idle if child not in kept]
            _idle[:] = kept
        for child in surplus:
            child.stop()


def require_loadable(player: Outsider) -> None:
    """Raise InputError now, rather than in the first game."""
    _Child(player, "", Judge().setup_limit).stop()


def framework_folder(checkout: Path) -> Path:
    """The folder that the framework runs from, given it or its checkout."""
    for folder in (checkout / "codenames", checkout):
        if (folder / "players").is_dir():
            return folder.resolve()
    raise InputError(f"{checkout} is not a checkout of the framework: it has no codenames/players.")


@atexit.register
def stop_idle_processes() -> None:
    with _idle_lock:
        children, _idle[:] = list(_idle), []
    for child in children:
        child.stop()


def _reuse(purpose: tuple[Outsider, str, Path]) -> _Child | None:
    with _idle_lock:
        child = next((c for c in _idle if c.purpose == purpose and c.ready), None)
        if child:
            _idle.remove(child)
        return child


class _Child:
    def __init__(self, player: Outsider, seat: str, setup_limit: float) -> None:
        if "." not in player.name.strip("."):
            raise InputError(f"{player.name!r} is not a dotted path, such as players.mine.Guesser.")
        folders = [folder.resolve() for folder in player.folders]
        folders += [framework_folder(player.framework)] if player.framework else []
        folders += [Path.cwd()]
        self.purpose = (player, seat, Path.cwd())
        self._parent = os.getpid()
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()  # None: a flood; empty: an exit
        self._printed = 0
        self._process = subprocess.Popen(
            [sys.executable, warden.__file__, sys.executable, "-u", "-c", _RUN_HOST, host.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folders[0],  # agents open their data by paths from there
            env={**_CHILD_DEFAULTS, **os.environ, "PYTHONIOENCODING": player.encoding},
            start_new_session=True,  # Ctrl-C is for the engine, and must not look like a crash
        )
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()
        threading.Thread(target=self._drain, args=[self._process.stderr], daemon=True).start()
        self._load(player, [str(folder) for folder in folders], setup_limit)

    @property
    def ready(self) -> bool:
        ours = self._parent == os.getpid()  # a forked worker inherits the list, not the children
        return ours and self._process.poll() is None and self._replies.empty()

    def exchange(self, request: Message, what: str, limit: float | None) -> Message:
        try:
            return self._exchange(request, what, limit)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._parent != os.getpid():
            return
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()  # the warden's sign to end everything below it
        if sys.platform != "win32":
            self._process.terminate()  # the same sign, should a forked worker hold the pipe open
        try:
            self._process.wait(_STOPPING)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _load(self, player: Outsider, folders: list[str], limit: float) -> None:
        order = {"path": player.name, "folders": folders, "keywords": dict(player.keywords)}
        try:
            problem = self.exchange(order, "the import", limit).get("reason")
        except Breach as breach:
            problem = str(breach)
        if problem:
            self.stop()
            raise InputError(f"{player.name} cannot be loaded: {without_secrets(problem)}")

    def _exchange(self, request: Message, what: str, limit: float | None) -> Message:
        assert self._process.stdin
        self._printed = 0
        with suppress(OSError):  # if it has exited, the listener says so
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        try:
            line = self._replies.get(timeout=None if limit is None else limit + _GRACE)
        except Empty:
            raise Breach(
                "timeout", f"{what} gave no answer in {limit:g} s, and was stopped."
            ) from None
        if line is None:
            raise Breach("print flood", f"{what} printed over {FLOOD_BYTES / 1e6:g} MB.")
        if not line.endswith(b"\n"):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            raise Breach("exit", f"{what} ended its process, with code {self._process.returncode}.")
        try:
            reply: Message = json.loads(line)
        except ValueError:
            raise Breach("crash", f"{what} wrote into the engine's pipe.") from None
        return reply

    def _listen(self, replies: IO[bytes]) -> None:
        with replies:
            for line in replies:
                self._replies.put(line)
        self._replies.put(b"")

    def _drain(self, printed: IO[bytes]) -> None:
        with printed:
            while chunk := os.read(printed.fileno(), 1 << 16):
                self._printed += len(chunk)
                if self._printed > FLOOD_BYTES:
                    self._printed = 0
                    self._replies.put(None)
