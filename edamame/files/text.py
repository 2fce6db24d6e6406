"""Read a text file as people save it. The packed entry leaves this module out."""

from __future__ import annotations

import logging
import os
import re
from pathlib import Path

from fallback.errors import InputError

MAX_TEXT_BYTES = 200_000_000

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")  # in what a program printed to a file
_LINE_BREAK = re.compile(r"\r\r?\n|\r")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # our own message names the file


def read_text(path: str | os.PathLike[str], *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """A file's text with Unix line ends, whether saved as UTF-8, UTF-16, UTF-32 or cp1252."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (OSError, ValueError, RuntimeError) as error:
        # Windows reports a folder as a lack of permission.
        cause = getattr(error, "strerror", error)
        cause = "it is a folder, so name a file in it" if Path(path).is_dir() else cause
        raise InputError(f"{path}: cannot be read: {cause}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: too large; the limit is {max_bytes / 1e6:g} MB")
    return decode(data, path)


def decode(data: bytes, name: object) -> str:
    """The text of a file's bytes. `name` is the file, as a message calls it."""
    if not data:
        return ""
    from bs4.dammit import UnicodeDammit  # slow to import, and most commands read no file

    # Unlike a statistical detector, it is exact on a file of a few words with one accent.
    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = (found.unicode_markup or "").rstrip("\x1a")  # the end-of-file mark of DOS tools
    text = _COLOUR.sub("", text)
    if (text and found.contains_replacement_characters) or _NOT_TEXT.search(text):
        raise InputError(f"{name}: not a text file; save it as plain text or CSV, in UTF-8")
    return _LINE_BREAK.sub("\n", text)
