"""The cache on disk: a file for each reply, named by its hash, written whole or not at all."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from fallback.errors import InputError

from ...files.atomic import write_atomically
from ...files.versions import check_version
from ...settings import OPENAI_URL, Settings
from ...warn import Warn
from ..model import Reply

FORMAT = "edamame-cache"
VERSION = 1

_LABEL = f"{FORMAT}.json"


@dataclass(frozen=True)
class KeptReply:
    model: str
    task: str
    seconds: float  # that the request took
    arrived: float  # seconds since the move was asked for
    reply: Reply


_KEPT_REPLY = TypeAdapter(KeptReply)


@dataclass(frozen=True)
class Cache:
    folder: Path
    only: bool = False  # nothing is sent

    @classmethod
    def open(cls, folder: Path, *, only: bool = False) -> Cache:
        label = folder / _LABEL
        try:
            if not label.exists():
                if only:
                    raise InputError(f"{folder} is no cache. A run with --cache alone makes one.")
                if folder.is_file():
                    raise InputError(f"{folder} is a file, and a cache is a folder.")
                folder.mkdir(parents=True, exist_ok=True)
                write_atomically(label, json.dumps({"format": FORMAT, "version": VERSION}) + "\n")
            version = json.loads(label.read_bytes())["version"]
        except OSError as error:
            raise InputError(f"{folder} cannot be used as a cache: {error.strerror}.") from None
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{label} is damaged. Delete it; the replies are kept.") from None
        check_version(version, VERSION, f"The cache {folder}")
        return cls(folder.absolute(), only)

    def with_a_model(self, settings: Settings) -> Settings:
        """When nothing is sent no key is needed, and the models play all the same."""
        lacks_one = self.only and not settings.has_model
        return replace(settings, base_url=OPENAI_URL) if lacks_one else settings

    def read(self, name: str, warn: Warn) -> KeptReply | None:
        path = self._path(name)
        try:
            return _KEPT_REPLY.validate_python(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError):
            warn(f"{path} cannot be read, so its request counts as new")
            return None

    def write(self, name: str, kept: KeptReply, warn: Warn) -> None:
        path = self._path(name)
        try:
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, json.dumps(asdict(kept)) + "\n")
        except OSError as error:
            warn(f"the cache {self.folder} cannot be written: {error.strerror}")

    @contextmanager
    def claim(self, name: str) -> Iterator[bool]:
        """False while another process is sending this request. A killed one drops its claim."""
        path = self._path(name).with_suffix(".lock")
        lock = FileLock(path, thread_local=False)
        try:
            path.parent.mkdir(exist_ok=True)
            lock.acquire(blocking=False)
            taken = False
        except OSError as error:  # a cache that cannot be written says so when it is tried
            taken = isinstance(error, Timeout)
        try:
            yield not taken
        finally:
            if lock.is_locked:
                with suppress(OSError):
                    path.unlink()
                lock.release()

    def _path(self, name: str) -> Path:
        return self.folder / name[:2] / f"{name[2:]}.json"
