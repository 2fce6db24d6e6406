"""The data folder's files: versioned JSON, replaced whole or not at all."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from fallback.errors import InputError

from ..files.atomic import FileKind, check_output, write_atomically
from ..files.text import read_text
from ..files.versions import check_version
from .limits import Refusal

_Content = TypeVar("_Content")


class Damaged(NamedTuple):
    """A file of the data folder that cannot be read."""

    id: str
    problem: str


@dataclass(frozen=True)
class FileFormat(Generic[_Content]):
    name: str
    version: int
    shape: TypeAdapter[_Content]

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        """Whatever else has that name, in a folder that the user chose, is left alone."""
        if path.exists():
            mark = rf'"format"\s*:\s*"{self.name}"'.encode()
            path = check_output(path, FileKind(f"an {self.name} file", mark))
        write_file(path, json.dumps({"format": self.name, "version": self.version, **content}))

    def read(self, path: Path) -> _Content:
        try:
            content = json.loads(read_text(path))
        except InputError:
            raise
        except (ValueError, RecursionError):
            raise InputError(f"{path} is damaged: it is not valid JSON") from None
        if not isinstance(content, dict) or content.pop("format", None) != self.name:
            raise InputError(f"{path} is not an {self.name} file")
        check_version(content.pop("version", None), self.version, path)
        try:
            return self.shape.validate_python(content)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(f"{path} is damaged at {place}") from None


def write_file(path: Path, content: str | bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content, mode=0o600)
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(507, f"Nothing changed: {path} cannot be saved ({cause}).") from None


def delete_file(folder: Path, file_id: str, missing: str) -> None:
    """By a search of the folder, so that no id can name a file elsewhere."""
    path = next((path for path in folder.glob("*.json") if path.stem == file_id), None)
    if path is None:
        raise Refusal(404, missing)
    delete_path(path)


def delete_path(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(507, f"{path} cannot be deleted ({error.strerror}).") from None


def read_upload(data: bytes, read: Callable[[Path], _Content]) -> _Content:
    """Give an upload to a reader of files, so that it is read as the terminal would read it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        write_file(path, data)
        try:
            return read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "What you sent")) from None
