"""Read an entrant's text file, in a command or in a packed entry."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path


def read_own_text(file: Path, max_bytes: int) -> str:
    if find_spec("...files.text", __package__):
        from ...files.text import read_text

        return read_text(file, max_bytes=max_bytes)
    return file.read_text("utf-8")  # in a packed entry, where `pack` wrote the file
