"""In an entry, this is `files/text.py`. It reads the UTF-8 that `pack` wrote, and nothing else."""

from __future__ import annotations

import os
from pathlib import Path

from fallback.errors import InputError


def read_text(path: str | os.PathLike[str], *, max_bytes: int = 0) -> str:
    """`pack` has already held each file to its `max_bytes`."""
    try:
        return Path(path).read_text("utf-8-sig")  # Notepad may add a mark when a key is typed in
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8")
        raise InputError(f"{path} cannot be read: {cause}") from None
