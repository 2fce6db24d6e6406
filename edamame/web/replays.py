"""Copies of the files opened for replay, so that a replay's address outlasts a restart."""

from __future__ import annotations

import hashlib
import re
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..engine.record import Record
from ..engine.record_file import parse_record, stored_games
from . import limits
from .files import delete_path, read_upload, write_file
from .limits import Refusal

_COPY = re.compile(r"(?P<id>[0-9a-f]{16})-(?P<name>.*)\.replay")
_KEPT_IN_MEMORY = 3


class ReplayFile(NamedTuple):
    records: list[Record]
    notes: list[str]  # on what the file holds that could not be read


class Replays:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._read = lru_cache(_KEPT_IN_MEMORY)(_read)

    def all(self) -> list[dict[str, str]]:
        """The id and the name of each file, latest first."""
        return [found.groupdict() for _, found in self._copies()]

    def add(self, data: bytes, name: str) -> str:
        """Returns the id, which follows from the content. Past the limit, the oldest copy goes."""
        self._read(data)
        file_id = hashlib.sha256(data).hexdigest()[:16]
        plain_name = re.sub(r"[^\w. -]+", "_", name)[:50] or "games"
        path = self._folder / f"{file_id}-{plain_name}.replay"
        with self._lock:
            others = [(copy, found["id"]) for copy, found in self._copies() if copy != path]
            write_file(path, data)
            for place, (copy, copy_id) in enumerate(others, 2):
                if copy_id == file_id or place > limits.REPLAY_FILES:
                    delete_path(copy)
        return file_id

    def get(self, file_id: str) -> ReplayFile:
        return self._read(self._path(file_id).read_bytes())

    def delete(self, file_id: str) -> None:
        delete_path(self._path(file_id))

    def _path(self, file_id: str) -> Path:
        for path, found in self._copies():
            if found["id"] == file_id:
                return path
        raise Refusal(404, "That file is no longer kept. Open it again from Saved games.")

    def _copies(self) -> list[tuple[Path, re.Match[str]]]:
        copies = []
        for path in self._folder.glob("*.replay"):
            if found := _COPY.fullmatch(path.name):
                with suppress(FileNotFoundError):  # another request has just deleted it
                    copies.append((path.stat().st_mtime_ns, path, found))
        return [copy[1:] for copy in sorted(copies, key=lambda copy: -copy[0])]


def _read(data: bytes) -> ReplayFile:
    def read(path: Path) -> ReplayFile:
        notes: list[str] = []
        records = list(map(parse_record, stored_games(path, notes.append)))
        return ReplayFile(records, [note.replace(str(path), "In this file") for note in notes])

    return read_upload(data, read)
