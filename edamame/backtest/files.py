"""Read recorded turns from any file that holds them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fallback.errors import InputError

from ..files.text import read_text
from .framework_logs import (
    MOVE_LOG,
    MOVES_NAME,
    PRINTED_LOG,
    RESULTS_LOG,
    logged_turns,
    printed_turns,
)
from .games import stored_turns
from .rows import row_turns
from .turns import RecordedTurn

_OUR_FORMAT = re.compile(rb'"format"\s*:\s*"edamame-(game|results|table)"')
_SAMPLE_SIZE = 100_000


def recorded_turns(
    paths: Iterable[Path],
    warn: Callable[[str], None],
    *,
    word_list: Path | None = None,
    skip_bad_rows: bool = False,
) -> Iterator[RecordedTurn]:
    """The turns in tables of turns, saved games, results files and the framework's logs.

    A bad row or game is an InputError, or with `skip_bad_rows` is warned of and left out.
    `word_list` is the one that the framework dealt its boards from.
    """
    move_logs, empty, found = set(), [], False
    for path in dict.fromkeys(path.expanduser() for path in paths):

        def bad(place: str, problem: str, path: Path = path) -> None:
            if not skip_bad_rows:
                raise InputError(f"{path}, {place}: {problem}") from None
            warn(f"{path}, {place}: {problem}; it is skipped")

        if _holds_our_games(path):
            turns = stored_turns(path, warn, bad)
        elif MOVE_LOG.match(text := read_text(path)) or RESULTS_LOG.match(text):
            # Each of a run's three files stands for the same games.
            log = (path if MOVE_LOG.match(text) else path.with_name(MOVES_NAME)).resolve()
            if log in move_logs:
                continue
            move_logs.add(log)
            turns = logged_turns(path, word_list, bad)
        elif PRINTED_LOG.search(text[:_SAMPLE_SIZE]):
            turns = printed_turns(path, text, warn, bad)
        else:
            turns = row_turns(path, text, warn, bad)
        first = next(turns, None)
        if first is None:
            # One of many saved games may well have been left before its first guess.
            empty.append(f"{path}: holds no turns")
            continue
        found = True
        yield first
        yield from turns
    if empty and not found:
        raise InputError(empty[0])
    for message in empty:
        warn(message)


def _holds_our_games(path: Path) -> bool:
    """Told from the file's start, since a results file can be too large to read whole."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OUR_FORMAT.search(file.read(_SAMPLE_SIZE).replace(b"\0", b"")))
