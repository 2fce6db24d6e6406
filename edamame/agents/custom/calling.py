"""The host's service for an entrant's function: load it, call it, and check what it returns.

This runs in the function's process, where it is loaded by its path, so it imports ours by name.
"""

from __future__ import annotations

import inspect
import io
import operator
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

Message = dict[str, Any]

_ENTRY = "_edamame_entry"
_MOST_WORDS = 100
_LONGEST_TEXT = 500


class _Unsound(Exception):
    """The function returned something that cannot be played."""


class _PackedNames(Loader):
    """Lets code in a packed entry import our packages by the names that they have outside it."""

    def __init__(self, packages: list[str]) -> None:
        self._packages = packages

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] in self._packages else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"{_ENTRY}.{module.__name__}")


class _Arguments(pickle.Unpickler):
    prefix = ""  # what our modules' names start with in the parent, such as "players.Team."

    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(module.removeprefix(self.prefix), name)


def load(order: Message) -> tuple[Message, Callable[[Message], Message]]:
    sys.path[:] = order["path"]
    if order["prefix"]:
        _Arguments.prefix = order["prefix"]
        _run_file(_ENTRY, Path(order["root"], "__init__.py"))
        sys.meta_path.insert(0, _PackedNames(order["packages"]))
    import_module("edamame.gates")  # before any file of the entrant's can hide what it needs
    opened = _note_reading()
    sys.path.insert(0, str(Path.cwd()))
    earlier, place = set(sys.modules), order["place"]
    if place.endswith(".py"):
        name = Path(place).stem  # as its tests and its helpers import it
        module = _run_file(f"_own_{name}" if name in sys.modules else name, Path(place))
    else:
        module = import_module(place)
    function = getattr(module, order["function"], None)

    def files() -> list[str]:
        loaded = (sys.modules.get(name) for name in sys.modules.keys() - earlier)
        found = (getattr(each, "__dict__", {}).get("__file__") for each in loaded)
        return sorted({*opened, *(file for file in found if isinstance(file, str))})

    def answer(request: Message) -> Message:
        if "arguments" not in request:
            return {"files": files()}
        assert function
        arguments, keywords = _Arguments(io.BytesIO(bytes.fromhex(request["arguments"]))).load()
        try:
            return _READERS[order["job"]](function(*arguments, **keywords))
        except _Unsound as problem:
            return {"fault": "crash", "reason": str(problem)}

    if not callable(function):
        return {"fault": "crash", "reason": f"is not a function in {module.__file__}"}, answer
    parameters = inspect.signature(function).parameters.values()
    return {
        "file": module.__file__,
        "files": files(),
        "parameters": [(p.name, p.kind.name, p.default is p.empty) for p in parameters],
    }, answer


def _run_file(name: str, file: Path) -> ModuleType:
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _note_reading() -> set[str]:
    """A set that gains each file read from now on, unless this process wrote it."""
    opened, written = set(), set()

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], (str, bytes, os.PathLike)):
            file = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100 (it also removes "..")
            if details[2] & (os.O_WRONLY | os.O_CREAT):
                written.add(file)
            elif file not in written:
                opened.add(file)

    sys.addaudithook(note)
    return opened


def _decision(decision: Any) -> Message:
    _require(decision, "Decision")
    if decision.verdict not in ("accept", "shorten", "reject"):
        raise _Unsound(f"gave the verdict {decision.verdict!r:.40}, not accept, shorten or reject")
    number = 0 if decision.verdict == "reject" else _number(decision.number)
    return {"number": number, "reason": _text(decision.reason, "reason")}


def _proposal(proposal: Any) -> Message:
    if hasattr(proposal, "proposal"):
        raise _Unsound("returned a Candidate, and should return its .proposal")
    _require(proposal, "Proposal")
    return {
        "clue": _text(proposal.clue, "clue"),
        "number": _number(proposal.number),
        "targets": _words(proposal.targets, "gave the targets"),
        "forecast": _words(proposal.forecast, "gave the forecast"),
        "reasoning": _text(proposal.reasoning, "reasoning"),
    }


def _guesses(words: Any) -> Message:
    return {"words": _words(words, "returned")}


def _require(value: Any, kind: str) -> None:
    if not isinstance(value, getattr(import_module("edamame.gates"), kind)):
        raise _Unsound(f"returned {value!r:.80}, which is not a {kind}")


def _number(number: Any) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__") or number < 1:
        raise _Unsound(f"gave the number {number!r:.40}, not a whole number from 1 up")
    return min(operator.index(number), 999)


def _text(text: Any, what: str) -> str:
    if hasattr(text, "word"):
        raise _Unsound("gave a Pick, and should give its .word")
    if not isinstance(text, str):
        raise _Unsound(f"gave the {what} {text!r:.40}, which is not text")
    return text[:_LONGEST_TEXT].encode("utf-8", "replace").decode()


def _words(words: Any, did: str) -> list[str]:
    if isinstance(words, (str, AbstractSet, Mapping)) or not isinstance(words, Iterable):
        raise _Unsound(f"{did} {words!r:.80}, which is not a list of words")
    return [_text(word, "word") for word in islice(words, _MOST_WORDS)]


_READERS = {"gate": _decision, "choose_clue": _proposal, "choose_guesses": _guesses}
