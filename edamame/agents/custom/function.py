"""An entrant's function, run in a process of its own, which is replaced if it hangs or dies."""

from __future__ import annotations

import pickle
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...deadline import Deadline
from ...settings import SettingsError
from . import calling
from .footprint import data_beside, digest_of, files_named, is_entrants, modules_reached
from .host.child import PACKAGES, ROOT, Message
from .host.process import HostedProcess, HostFault

FunctionJob = Literal["gate", "choose_clue", "choose_guesses"]  # each is the name of a setting

FUNCTION_JOBS: tuple[FunctionJob, ...] = ("gate", "choose_clue", "choose_guesses")
LOADING_SECONDS = 60.0
PACKED_FOLDER = "own"  # where `pack` puts an entrant's files

# In a packed entry, what stands before our packages' names, such as "players.Team.".
_PREFIX = __name__.rpartition("edamame.agents.")[0]


class FunctionFailure(Exception):
    """The function gave no answer that can be played. The text says what it did instead."""


class Parameter(NamedTuple):
    name: str
    kind: str  # as `inspect` names it
    required: bool


class OwnFunction:
    """Each has a process to itself, so `choose_guesses` is never in one that has seen a key."""

    def __init__(self, job: FunctionJob, setting: str) -> None:
        """Load `file.py:function` or `module:function`, or raise SettingsError."""
        place, _, self.function = setting.rpartition(":")
        self.job = job
        self.name = f"{Path(place).name}:{self.function}"
        self.title = f"the {'gate' if job == 'gate' else 'function'} {self.name}"
        self._lock = threading.Lock()
        try:
            self.place, self._folder = _locate(place)
            self._process = self._start()
            loaded = self._process.await_loading()
            self.file = Path(loaded["file"] or place)
            self.parameters = [Parameter(*each) for each in loaded["parameters"]]
            self.home = self._find_home()
            self._loaded_files = self._own_among(loaded["files"])
            self.digest = self._read_digest()
        except (HostFault, OSError, RuntimeError) as error:
            cause = f"it {error}" if isinstance(error, HostFault) else error
            raise SettingsError(f"T{self.title[1:]} cannot be loaded: {cause}.") from None

    def call(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], deadline: Deadline
    ) -> Message:
        """What it returned, as plain data of the right types; or FunctionFailure, in time."""
        return self._ask({"arguments": pickle.dumps((arguments, keywords)).hex()}, deadline)

    def close(self) -> None:
        self._process.stop()

    def is_stale(self) -> bool:
        return self._read_digest() != self.digest

    def files(self) -> list[str]:
        """Its code and data, by their paths within `home`. Empty if the function is Edamame's."""
        if self.place.partition(".")[0] in PACKAGES:
            return []
        own = (file for file in self._loaded_files if file.suffix == ".py")
        first = [self.file, *(file for file in own if file.is_relative_to(self.home))]
        names = [file.relative_to(self.home).as_posix() for file in first]
        modules = modules_reached(self.home, names)
        return sorted({*modules, *data_beside(self.home, modules)})

    def files_used(self) -> list[Path]:
        """Those that its process has imported or read so far, wherever they are."""
        return self._own_among(self._ask({}, Deadline.after(LOADING_SECONDS))["files"])

    def _own_among(self, files: Iterable[str]) -> list[Path]:
        return [file for file in map(Path, files) if is_entrants(file, self.home)]

    def _ask(self, request: Message, deadline: Deadline) -> Message:
        if not self._lock.acquire(timeout=deadline.left):
            raise FunctionFailure(f"{self.title} was busy with another move")
        try:
            self._replace_if_ended()
            try:
                self._process.await_loading(deadline.left)
                if not deadline.left:
                    raise HostFault("timeout", "had no time left")
                return self._process.ask(request, deadline.left)
            finally:
                self._replace_if_ended()  # the new one loads while the game goes on
        except (HostFault, OSError) as error:
            cause = error if isinstance(error, HostFault) else f"cannot be started: {error}"
            raise FunctionFailure(f"{self.title} {cause}") from None
        finally:
            self._lock.release()

    def _replace_if_ended(self) -> None:
        if not self._process.usable:
            ended, self._process = self._process, self._start()
            threading.Thread(target=ended.stop, name="edamame-host").start()

    def _start(self) -> HostedProcess:
        path = [Path(folder).resolve() for folder in sys.path]
        if _PREFIX:  # the framework's modules and other teams' are not the entrant's to import
            path = [folder for folder in path if not ROOT.is_relative_to(folder)]
        order = {
            "job": self.job,
            "place": self.place,
            "function": self.function,
            "path": list(map(str, path)),
            "prefix": _PREFIX,
            "root": str(ROOT),
            "packages": PACKAGES,
        }
        return HostedProcess(calling, order, folder=self._folder, loading_seconds=LOADING_SECONDS)

    def _find_home(self) -> Path:
        """The folder from which its own modules are imported."""
        if self.place.endswith(".py"):
            return self._folder
        return self.file.parents[self.place.count(".") + (self.file.stem == "__init__")]

    def _read_digest(self) -> str:
        if _PREFIX:  # an entry is never edited while it plays
            return ""
        names = self.files()
        named = (file for name in names for _, file in files_named(self.home, name))
        return digest_of(self.home, {*(self.home / n for n in names), *named, *self._loaded_files})


def _locate(place: str) -> tuple[str, Path]:
    """What to load, and the folder that it runs in and imports from first."""
    if not place.endswith(".py"):
        packed = ROOT / PACKED_FOLDER
        return place, (packed if packed.is_dir() else ROOT) if _PREFIX else Path.cwd()
    file = Path(place).expanduser().absolute()
    if not file.is_file():
        raise OSError(f"there is no file {file}")
    return str(file.parent.resolve() / file.name), file.parent.resolve()
