"""One framework agent and its own copies of the engine's lists.

Run as a script, this file serves a host over a pipe. It imports the standard library alone, so an
entry meets nothing of Edamame's in its process.
"""

from __future__ import annotations

import importlib
import json
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any

Message = dict[str, Any]


class _Malformed(Exception):
    pass


class Host:
    """A request names a callback and the true lists. A reply holds a value, or a foul."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self._make = make
        self._agent: Any = None
        self._lists: dict[str, list[Any]] = {"board": [], "key": [], "history": []}

    def ask(self, request: Message) -> Message:
        callback = request["callback"]
        self._update(request)
        started = time.perf_counter()
        try:
            with _forks_end_here():
                value = _as_move(callback, self._call(callback, request["arguments"]))
            seconds = time.perf_counter() - started
            changed = [name for name, own in self._lists.items() if own != request[name]]
            moved = callback in ("get_clue", "get_answer")
            trace = getattr(self._agent, "last_trace", None) if moved else None
        except _Malformed as error:
            return _foul("malformed move", str(error))
        except SystemExit as error:
            return _foul("exit", f"{callback} called exit({error.code!r}).")
        except Exception as error:
            return _foul("crash", f"{callback} raised {describe(error)}")
        if changed:
            return _foul("changed the board", f"{callback} changed the engine's {changed[0]} list.")
        return {"value": value, "seconds": seconds, "trace": trace}

    def close(self) -> None:
        self._agent = None

    def _update(self, request: Message) -> None:
        # In place: an agent may have kept a list from an earlier callback, and read it now.
        self._lists["board"][:] = request["board"]
        self._lists["key"][:] = request["key"]
        history = self._lists["history"]
        history.extend(list(row) for row in request["history"][len(history) :])

    def _call(self, callback: str, arguments: list[Any]) -> Any:
        if callback == "__init__":
            self._agent = self._make(*arguments)
            return None
        names = {
            "set_game_state": ("board", "key"),
            "set_board": ("board",),
            "set_move_history": ("history",),
        }.get(callback, ())
        return getattr(self._agent, callback)(*arguments, *(self._lists[name] for name in names))


def describe(error: BaseException) -> str:
    """The error, and the agent's own last line before it: a library's would not help its author."""
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    libraries = (__file__, "<", str(Path(os.__file__).parent))
    theirs = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(libraries) and "-packages" not in frame.filename
    ]
    return " ".join(text.split()) + "".join(theirs[-1:])


@contextmanager
def _forks_end_here() -> Iterator[None]:
    """A copy of this process that the agent forked must not come back and answer for it."""
    original, code = os.getpid(), 0
    try:
        yield
    except SystemExit as ending:
        code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
        raise
    except BaseException:
        code = 1
        raise
    finally:
        if os.getpid() != original:
            os._exit(code)


def _foul(kind: str, reason: str) -> Message:
    return {"foul": kind, "reason": reason}


def _as_move(callback: str, value: Any) -> Any:
    """Plain data, kept as raw as the official engine keeps it in the history."""
    if callback == "get_clue":
        try:
            clue, number = value
            whole = int(number)
        except (TypeError, ValueError, OverflowError):
            raise _Malformed(f"get_clue returned {value!r:.80}, not (word, number).") from None
        if not isinstance(clue, str) or abs(whole) > sys.maxsize:
            raise _Malformed(f"get_clue returned {clue!r:.60} with an unusable word or number.")
        return [str(clue), number if type(number) in (float, str) else whole]
    if callback == "get_answer":
        if not isinstance(value, str) or value == "no comparisons":
            raise _Malformed(f"get_answer returned {value!r:.80}, not a card.")
        return str(value)
    if callback == "keep_guessing":
        return value if value is None or type(value) is int else bool(value)
    return None


class _Base:
    """Stands in for the framework's two base classes when there is no checkout."""

    def __init__(self) -> None:
        self.move_history: list[Any] = []

    def set_move_history(self, move_history: list[Any]) -> None:
        self.move_history = move_history

    def get_move_history(self) -> list[Any]:
        return self.move_history


def _supply_missing_bases() -> None:
    for name in ("Codemaster", "Guesser"):
        if not any(Path(folder, "players", f"{name.lower()}.py").is_file() for folder in sys.path):
            module = ModuleType(f"players.{name.lower()}")
            setattr(module, name, type(name, (_Base,), {}))
            sys.modules[module.__name__] = module


def _load(path: str, folders: list[str]) -> Any:
    sys.path[:0] = folders
    _supply_missing_bases()
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def _take_pipes() -> tuple[SimpleQueue[Message], Callable[[Message], None]]:
    """Keep the two pipes for ourselves: the agent reads nothing, and prints to stderr."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[Message] = SimpleQueue()

    def listen() -> None:
        for line in incoming:
            requests.put(json.loads(line))
        # The warden is gone, so not even a hung agent may stay.
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def send(reply: Message) -> None:
        try:
            trace = reply.get("trace")
            line = json.dumps({**reply, "trace": trace and trace.to_json()})
        except Exception:  # somebody else's `last_trace`, not one of ours
            line = json.dumps({**reply, "trace": None})
        outgoing.write(line.encode() + b"\n")
        outgoing.flush()

    threading.Thread(target=listen, daemon=True).start()
    if sys.platform != "win32":  # a fork must not keep the engine waiting for an answer
        os.register_at_fork(after_in_child=lambda: os.dup2(0, outgoing.fileno(), inheritable=False))
    return requests, send


def _serve() -> None:
    requests, send = _take_pipes()
    order = requests.get()
    try:
        with _forks_end_here():
            agent_class = _load(order["path"], order["folders"])
    except (Exception, SystemExit) as error:
        send(_foul("crash", describe(error)))
        requests.get()
        return
    send({})
    while True:
        request = requests.get()
        if request["callback"] == "__init__":
            # An agent that draws on `random` plays alike whatever this process played before.
            random.seed(request["seed"])
            host = Host(lambda team: agent_class(team, **order["keywords"]))
        send(host.ask(request))


if __name__ == "__main__":
    _serve()
