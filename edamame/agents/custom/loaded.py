"""The functions that the settings name. Each is loaded once, so an edit never changes a run."""

from __future__ import annotations

import os
import threading
from pathlib import Path

from ...settings import Settings, SettingsError
from .function import FunctionJob, OwnFunction

_SECOND_ARGUMENT = {"choose_clue": "candidates", "choose_guesses": "picks"}

_functions: dict[tuple[FunctionJob, str, str, int], OwnFunction] = {}
_lock = threading.Lock()


def own_function(
    settings: Settings, job: FunctionJob, *, afresh: bool = False
) -> OwnFunction | None:
    """Raises SettingsError unless it loads. With `afresh`, one that was edited is loaded again."""
    setting: str | None = getattr(settings, job)
    if setting is None:
        return None
    folder = "" if Path(setting.rpartition(":")[0]).is_absolute() else str(Path.cwd())
    key = (job, setting, folder, os.getpid())  # a forked worker cannot share its parent's pipes
    with _lock:
        if key not in _functions or (afresh and _functions[key].is_stale()):
            _functions[key] = _load(job, setting)
        return _functions[key]


def close_functions() -> None:
    """End their processes now, as the end of the program would."""
    with _lock:
        while _functions:
            _functions.popitem()[1].close()


def _load(job: FunctionJob, setting: str) -> OwnFunction:
    """In a new process. A gate's arguments depend on the policy, so `OwnGate` checks those."""
    function = OwnFunction(job, setting)
    fixed = [p for p in function.parameters if not p.kind.startswith("VAR")]
    places = [p for p in fixed if p.kind.startswith("POSITIONAL")][:2]
    room = len(places) == 2 or any(p.kind == "VAR_POSITIONAL" for p in function.parameters)
    if job != "gate" and (not room or any(p.required and p not in places for p in fixed)):
        function.close()
        names = ", ".join(parameter.name for parameter in function.parameters)
        raise SettingsError(
            f"The function {function.name} takes ({names}), but {job} is called with"
            f" (view, {_SECOND_ARGUMENT[job]})."
        )
    return function
