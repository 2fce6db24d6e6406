"""Warnings that no console can choke on."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

Warn = Callable[[str], None]

_LONGEST = 700


def warn(message: str) -> None:
    """One line of ASCII on stderr. Not `logging`, which another team may have silenced."""
    line = printable(" ".join(message.split())[:_LONGEST])
    # A closed or missing stderr must not cost the move.
    with suppress(Exception):
        sys.stderr.write(f"edamame: {line}\n")
        sys.stderr.flush()


@lru_cache(maxsize=8)
def warn_once(message: str) -> None:
    """For a cause that is met again and again, such as on each move or for each player."""
    warn(message)


def printable(line: str) -> str:
    """ASCII, for any console; and no escape code from a server or a file gets through."""
    return "".join(char if " " <= char <= "~" else ascii(char)[1:-1] for char in line)
