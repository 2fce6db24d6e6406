"""An entrant's gate, run in a process of its own, which is replaced if it hangs or dies."""

from __future__ import annotations

import hashlib
import json
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from ...deadline import Deadline
from ...gates.legal import ClueLimits, Key, allow, reject, within_bounds
from ...settings import SettingsError
from ...trace import Decision, Proposal
from . import host

LOADING_SECONDS = 20.0
DECIDING_SECONDS = 5.0

_IN_AN_ENTRY = __name__.count(".") > "edamame.agents.custom.gate".count(".")


class GateFailure(Exception):
    """The gate gave no decision. The text says what it did instead."""


class OwnGate:
    def __init__(self, setting: str, folder: Path | None = None) -> None:
        """Load `file.py:function` or `module:function`, to run in `folder` or the working one."""
        place, _, self.function = setting.rpartition(":")
        self.name = f"{Path(place).name}:{self.function}"
        try:
            if place.endswith(".py"):
                place = str((folder or Path.cwd()) / Path(place).expanduser())
                if not Path(place).is_file():
                    raise GateFailure(f"there is no file {place}")
            self.place, self._folder = place, folder or Path.cwd()
            self._lock = threading.Lock()
            self._process = self._start()
            loaded = self._process.await_loading(Deadline.after(LOADING_SECONDS))
            self.file = Path(loaded["file"])
            self._parameters: list[tuple[str, str, bool]] = loaded["parameters"]
            self._files = [self.file, *map(Path, loaded["neighbours"])]
            self.digest = self._read_digest()
        except (GateFailure, OSError, RuntimeError) as error:
            cause = str(error) if str(error).startswith("there") else f"it {error}"
            raise SettingsError(f"The gate {self.name} cannot be loaded: {cause}.") from None

    def close(self) -> None:
        self._process.stop()

    def is_stale(self) -> bool:
        return not self.file.is_file() or self._read_digest() != self.digest

    def require_fit(self, policy: str, arguments: Sequence[str]) -> None:
        """Raise SettingsError unless the gate can be called with these arguments, by position."""
        names = [name for name, _, _ in self._parameters]
        kinds = [kind for _, kind, _ in self._parameters]
        room = sum(kind.startswith("POSITIONAL") for kind in kinds)
        unfilled = [
            name
            for place, (name, kind, required) in enumerate(self._parameters)
            if required and not kind.startswith("VAR") and place >= min(room, len(arguments))
        ]
        too_few = room < len(arguments) and "VAR_POSITIONAL" not in kinds
        misplaced = any(a != b and {a, b} == {"key", "rankings"} for a, b in zip(names, arguments))
        if too_few or misplaced or set(unfilled) - ({"pace"} if "rankings" in arguments else set()):
            raise SettingsError(
                f"The gate {self.name} takes ({', '.join(names)}), but the {policy} policy"
                f" calls its gate with ({', '.join(arguments)}). Change the gate or the policy."
            )

    def decide(
        self,
        proposal: Proposal,
        key: Key,
        limits: ClueLimits,
        rankings: Sequence[Sequence[str]] | None = None,
        *,
        pace: int = 1,
        deadline: Deadline | None = None,
    ) -> Decision:
        """The gate's decision, held to the number's bounds; or GateFailure.

        The caller checks legality first. Give `rankings` only to a gate that takes them.
        """
        request: dict[str, Any] = {"proposal": asdict(proposal), "limits": asdict(limits)}
        request.update(key=dict(key), keywords={})
        if rankings is not None:
            request["rankings"] = rankings
            if any(name == "pace" or kind == "VAR_KEYWORD" for name, kind, _ in self._parameters):
                request["keywords"] = {"pace": pace}
        with self._lock:
            # Half of the move's time is kept for the next source's proposal.
            seconds = min(DECIDING_SECONDS, deadline.left / 2) if deadline else DECIDING_SECONDS
            try:
                reply = self._ask(request, Deadline.after(seconds))
            except (GateFailure, OSError) as error:
                raise GateFailure(f"the gate {self.name} {error}") from None
        if not reply["number"]:
            return reject(reply["reason"])
        return within_bounds(
            allow(proposal, reply["number"], reply["reason"]), proposal, key, limits
        )

    def _ask(self, request: Mapping[str, Any], deadline: Deadline) -> dict[str, Any]:
        try:
            self._process.await_loading(deadline)
            self._process.send(request, DECIDING_SECONDS)
            return self._process.receive(deadline)
        finally:
            if not self._process.sound:
                self._process.stop()
                self._process = self._start()  # it loads while the game goes on

    def _start(self) -> _Process:
        process = _Process(self._folder)
        path = [str(Path(folder).absolute()) for folder in sys.path]
        wanted = {"place": self.place, "function": self.function, "packed": _IN_AN_ENTRY}
        process.send({**wanted, "path": path}, LOADING_SECONDS)
        return process

    def _read_digest(self) -> str:
        """Of the gate's file, and those of the modules beside it that it has imported."""
        code = b"".join(file.read_bytes() for file in self._files if file.is_file())
        return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()[:12]


class _Process:
    def __init__(self, folder: Path) -> None:
        command = [sys.executable, "-B", host.__file__]
        self._child = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._loaded: dict[str, Any] = {}
        self.sound = False  # it is loaded, and owes no reply
        self.stop = weakref.finalize(self, _stop, self._child)
        pipe = (self._child.stdout, self._replies)
        threading.Thread(target=_relay, args=pipe, name="edamame-gate", daemon=True).start()

    def await_loading(self, deadline: Deadline) -> dict[str, Any]:
        if not self._loaded:
            try:
                self._loaded = self.receive(deadline)
            except GateFailure:
                self.sound = False
                self.stop()
                raise
        return self._loaded

    def send(self, request: Mapping[str, Any], seconds: float) -> None:
        assert self._child.stdin
        self.sound = False
        with suppress(OSError):  # it has died, as `receive` will say
            self._child.stdin.write(
                json.dumps({**request, "lifetime": 2 * seconds}).encode() + b"\n"
            )

    def receive(self, deadline: Deadline) -> dict[str, Any]:
        try:
            line = self._replies.get(timeout=deadline.left)
        except Empty:
            raise GateFailure(f"did not answer in {deadline.end - deadline.start:.2g} s") from None
        if not line.endswith(b"\n"):
            raise GateFailure("ended its process")
        reply: dict[str, Any] = json.loads(line)
        self.sound = True
        if "problem" in reply:
            raise GateFailure(reply["problem"])
        return reply


def _relay(pipe: IO[bytes], replies: SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            replies.put(line)
    replies.put(b"")


def _stop(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    child.wait()
    if child.stdin:
        child.stdin.close()
