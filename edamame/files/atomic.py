"""Replace a file whole, or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path


def write_atomically(
    path: Path, content: str | bytes | Iterable[bytes], *, mode: int = 0o666
) -> None:
    """The file has its `mode`, less the umask, from its first byte. Text is saved as UTF-8."""
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with file:
            data = content.encode() if isinstance(content, str) else content
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
