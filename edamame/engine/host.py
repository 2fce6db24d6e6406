"""One framework agent and its own copies of the engine's lists.

For a rival's class this is the host's service, loaded by its path in the rival's process. So it
imports the standard library alone.
"""

from __future__ import annotations

import importlib
import json
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

Message = dict[str, Any]


class _Malformed(Exception):
    pass


class Host:
    """A request names a callback and the true lists. A reply holds a value, or a foul.

    What the agent raises is left to the caller.
    """

    def __init__(self, make: Callable[[str], Any]) -> None:
        self._make = make
        self._agent: Any = None
        self._lists: dict[str, list[Any]] = {"board": [], "key": [], "history": []}

    def ask(self, request: Message) -> Message:
        callback = request["callback"]
        self._update(request)
        started = time.perf_counter()
        try:
            value = _as_move(callback, self._call(callback, request["arguments"]))
        except _Malformed as error:
            return _foul("malformed move", str(error))
        seconds = time.perf_counter() - started
        changed = [name for name, own in self._lists.items() if own != request[name]]
        moved = callback in ("get_clue", "get_answer")
        trace = getattr(self._agent, "last_trace", None) if moved else None
        if changed:
            return _foul("changed the board", f"{callback} changed the engine's {changed[0]} list.")
        return {"value": value, "seconds": seconds, "trace": trace}

    def close(self) -> None:
        self._agent = None
        self._lists = {name: [] for name in self._lists}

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


def load(order: Message) -> tuple[Message, Callable[[Message], Message]]:
    sys.path[:0] = order["folders"]
    _supply_missing_bases()
    module, _, name = order["path"].rpartition(".")
    agent_class = getattr(importlib.import_module(module), name)
    host = Host(lambda team: agent_class(team, **order["keywords"]))

    def answer(request: Message) -> Message:
        if request["callback"] == "__init__":
            # An agent that draws on `random` plays alike whatever this process played before.
            random.seed(request["seed"])
            host.close()
        reply = host.ask(request)
        return {**reply, "trace": _as_json(reply.get("trace"))}

    return {}, answer


def _as_json(trace: Any) -> Any:
    try:
        return json.loads(json.dumps(trace.to_json()))
    except Exception:  # there is none, or it is somebody else's `last_trace` and not one of ours
        return None
