"""Run a rival's class in the host's process, which is reused from game to game."""

from __future__ import annotations

import threading
from pathlib import Path

from fallback.errors import InputError

from ..agents.custom.host.process import HostedProcess, HostFault
from . import host
from .host import Message
from .judge import Judge, without_secrets
from .players import Outsider

_MOST_IDLE = 16
_GRACE = 0.25  # seconds for a reply to cross the pipe; the callback itself is timed in the child

_Purpose = tuple[Outsider, str, Path]

_idle: list[tuple[_Purpose, HostedProcess]] = []
_idle_lock = threading.Lock()


class RemoteHost:
    """A `Host` in another process. Seats never share one, so no guesser shares one with a key."""

    def __init__(self, player: Outsider, seat: str, seed: int | str, judge: Judge) -> None:
        self._judge = judge
        self._seed = f"{seed} {seat}"
        self._purpose = (player, seat, Path.cwd())
        self._process = _reuse(self._purpose) or _load(player, judge.setup_limit)

    def ask(self, request: Message) -> Message:
        """Raises HostFault if the agent raises, exits or hangs."""
        constructing = request["callback"] == "__init__"
        limit = self._judge.setup_limit if constructing else self._judge.patience
        return self._process.ask({**request, "seed": self._seed}, limit, grace=_GRACE)

    def close(self) -> None:
        with _idle_lock:
            _idle.append((self._purpose, self._process))
            kept = [pair for pair in _idle if pair[1].usable][-_MOST_IDLE:]
            surplus = [pair for pair in _idle if pair not in kept]
            _idle[:] = kept
        for _, process in surplus:
            process.stop()


def require_loadable(player: Outsider) -> None:
    """Raise InputError now, rather than in the first game."""
    _load(player, Judge().setup_limit).stop()


def framework_folder(checkout: Path) -> Path:
    """The folder that the framework runs from, given it or its checkout."""
    for folder in (checkout / "codenames", checkout):
        if (folder / "players").is_dir():
            return folder.resolve()
    raise InputError(f"{checkout} is not a checkout of the framework: it has no codenames/players.")


def stop_idle_processes() -> None:
    with _idle_lock:
        pairs, _idle[:] = list(_idle), []
    for _, process in pairs:
        process.stop()


def _reuse(purpose: _Purpose) -> HostedProcess | None:
    with _idle_lock:
        for place, (its_purpose, process) in enumerate(_idle):
            if its_purpose == purpose and process.usable:
                return _idle.pop(place)[1]
    return None


def _load(player: Outsider, seconds: float) -> HostedProcess:
    if "." not in player.name.strip("."):
        raise InputError(f"{player.name!r} is not a dotted path, such as players.mine.Guesser.")
    folders = [folder.resolve() for folder in player.folders]
    folders += [framework_folder(player.framework)] if player.framework else []
    folders += [Path.cwd()]
    process = HostedProcess(
        host,
        {"path": player.name, "folders": [*map(str, folders)], "keywords": dict(player.keywords)},
        folder=folders[0],  # agents open their data by paths from there
        loading_seconds=seconds,
        console=player.encoding,
    )
    try:
        process.await_loading()
    except HostFault as fault:
        process.stop()
        cause = without_secrets(f"the import {fault}")
        raise InputError(f"{player.name} cannot be loaded: {cause}") from None
    return process
