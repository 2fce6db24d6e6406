"""The data folder's files: versioned JSON, replaced whole or not at all."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from fallback.errors import InputError
from fallback.textfile import read_text

from .limits import Refusal

_Content = TypeVar("_Content")


@dataclass(frozen=True)
class FileFormat(Generic[_Content]):
    name: str
    version: int
    shape: TypeAdapter[_Content]

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        text = json.dumps({"format": self.name, "version": self.version, **content})
        try:
            _replace(path, text)
        except OSError as error:
            cause = error.strerror or error
            raise Refusal(507, f"Nothing changed: {path} cannot be saved ({cause}).") from None

    def read(self, path: Path) -> _Content:
        try:
            content = json.loads(read_text(path))
        except InputError:
            raise
        except (ValueError, RecursionError):
            raise InputError(f"{path} is damaged: it is not valid JSON") from None
        if not isinstance(content, dict) or content.pop("format", None) != self.name:
            raise InputError(f"{path} is not an {self.name} file")
        version = content.pop("version", None)
        if version != self.version:
            raise InputError(
                f"{path} has format version {version!r:.20}; this Edamame reads {self.version}"
            )
        try:
            return self.shape.validate_python(content)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(f"{path} is damaged at {place}") from None


def _replace(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(".tmp", dir=path.parent)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def read_upload(data: bytes, read: Callable[[Path], _Content]) -> _Content:
    """Give an upload to a reader of files, so that it is read as the terminal would read it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        try:
            return read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "What you sent")) from None
