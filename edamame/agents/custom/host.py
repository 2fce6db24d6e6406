"""The process in which an entrant's gate runs, so that nothing it does can cost the game.

It is started by its path, and trades lines of JSON with `gate.py`: first what to load, then one
line for each proposal.
"""

from __future__ import annotations

import faulthandler
import inspect
import json
import operator
import os
import signal
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

PACKAGES = ("edamame", "fallback")
PACKED_FOLDER = "own"  # where `pack` puts an entrant's files
ROOT = Path(__file__).resolve().parents[3]  # the folder that holds our packages

_ENTRY = "_edamame_entry"


class _PackedNames(Loader):
    """Lets a gate in a packed entry import our packages by the names that they have outside it."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] in PACKAGES else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"{_ENTRY}.{module.__name__}")


def _run_file(name: str, file: Path) -> ModuleType:
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _load(place: str, function: str, path: list[str], packed: bool) -> tuple[Any, dict[str, Any]]:
    sys.path[:] = path
    if packed:
        _run_file(_ENTRY, ROOT / "__init__.py")
        sys.meta_path.insert(0, _PackedNames())
    import_module("edamame.gates")  # before any file of the entrant's can hide what it needs
    if place.endswith(".py"):
        sys.path.append(str(Path(place).parent))
        module = _run_file("_own_gate", Path(place))
    else:
        sys.path.insert(0, str(ROOT / PACKED_FOLDER if packed else Path.cwd()))
        module = import_module(place)
    gate = getattr(module, function, None)
    if not callable(gate):
        return None, {"problem": f"there is no function called {function}"}
    parameters = inspect.signature(gate).parameters.values()
    return gate, {
        "file": module.__file__,
        "neighbours": _neighbours(Path(str(module.__file__))),
        "parameters": [(p.name, p.kind.name, p.default is p.empty) for p in parameters],
    }


def _neighbours(file: Path) -> list[str]:
    """The other modules of its folder that are loaded."""
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    return sorted(str(p) for p in file.parent.glob("*.py") if p != file and str(p) in loaded)


def _decide(gate: Callable[..., Any], request: dict[str, Any]) -> dict[str, Any]:
    gates = import_module("edamame.gates")
    proposal, limits = (
        {name: tuple(v) if isinstance(v, list) else v for name, v in request[part].items()}
        for part in ("proposal", "limits")
    )
    evidence = [[tuple(order) for order in request["rankings"]]] if "rankings" in request else []
    arguments = (gates.Proposal(**proposal), *evidence, request["key"], gates.ClueLimits(**limits))
    decision = gate(*arguments, **request["keywords"])
    if not isinstance(decision, gates.Decision):
        return {"problem": f"returned {decision!r:.80}, which is not a Decision"}
    verdict, number, reason = decision.verdict, decision.number, decision.reason
    if verdict not in ("accept", "shorten", "reject"):
        return {"problem": f"gave the verdict {verdict!r:.40}, not accept, shorten or reject"}
    if verdict == "reject":
        number = 0
    elif isinstance(number, bool) or not hasattr(number, "__index__") or number < 1:
        return {"problem": f"allowed the number {number!r:.40}, not a whole number from 1 up"}
    if not isinstance(reason, str):
        return {"problem": f"gave the reason {reason!r:.40}, which is not text"}
    reason = reason[:500].encode("utf-8", "replace").decode()
    return {"number": min(operator.index(number), 999), "reason": reason}


def _raised(error: BaseException) -> dict[str, Any]:
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    where = f", at line {frames[0].lineno} of {Path(frames[0].filename).name}" if frames else ""
    return {"problem": f"raised {type(error).__name__}: {error!s:.300}{where}"}


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # our parent stops us
    # The pipes are ours alone: what the gate prints goes to stderr, and it has nothing to read.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    sys.stdout = sys.stderr
    gate: Any = None
    for line in requests:
        request = json.loads(line)
        # Should our parent be killed while the gate hangs, this still ends the process.
        faulthandler.dump_traceback_later(request.pop("lifetime"), file=nothing, exit=True)
        try:
            if gate is None:
                gate, reply = _load(**request)
            else:
                reply = _decide(gate, request)
        except BaseException as error:
            reply = _raised(error)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), file=replies, flush=True)
        if gate is None:
            break
    os._exit(0)  # even if the gate left a thread running


if __name__ == "__main__":
    _serve()
