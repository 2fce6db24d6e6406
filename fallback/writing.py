"""Replace a file whole or not at all, and only with a file of its own kind."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError, naming_file

_OPENING_BYTES = 65_536


class FileKind(NamedTuple):
    """`name` is as in "a saved game". `mark` is a pattern found near the start of every one."""

    name: str
    mark: bytes
    opener: Callable[[Path, str], Any] = open


def check_output(path: Path, kind: FileKind) -> Path:
    """The real place to write `path`, where there must be nothing, an empty file or a `kind`.

    Call it before the slow work, on every file that a user names for output.
    """
    real = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's can raise)
    if not real.parent.is_dir():
        raise InputError(f"{path} cannot be written, since its folder does not exist.")
    if not real.exists():
        return real
    if not real.is_file():
        raise InputError(f"{path} is not a file, so {kind.name} cannot be written there.")
    with naming_file(path), kind.opener(real, "rb") as file:
        opening = file.read(_OPENING_BYTES)
    if opening and not re.search(kind.mark, opening):
        raise InputError(f"{path} is not {kind.name}, so it is not replaced. Name another file.")
    return real


def write_atomically(
    path: Path, content: str | bytes | Iterable[bytes], *, mode: int = 0o666
) -> None:
    """The file has its `mode`, less the umask, from its first byte. Text is saved as UTF-8."""
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    with naming_file(path, draft):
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
