"""Read a word file for a command, and say what was read."""

from __future__ import annotations

from pathlib import Path

from fallback.errors import InputError

from ..files.words import read_word_list
from ..game.pool import require_enough_words
from .terminal import say_aside

COLUMN_HELP = "The column of the word list to read: its header, its number, or all."


def read_word_file(path: Path, column: str | None, flag: str) -> tuple[str, ...]:
    """`flag` is the one that chooses the column."""
    reading = read_word_list(path, column)
    if reading.question:
        raise InputError(f"{path}: {reading.question}. Choose with {flag} NAME, NUMBER or all.")
    say_aside(f"{path}: {reading.summary}")
    return reading.words


def read_pool(path: str | Path | None, column: str | None) -> tuple[str, ...] | None:
    """The words of `--words` and `--words-column`; None for the standard ones."""
    if path is None:
        if column is not None:
            raise InputError("--words-column needs --words.")
        return None
    words = read_word_file(Path(path), column, "--words-column")
    require_enough_words(words, str(path))
    return words
