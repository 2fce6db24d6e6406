"""A lexicon from a GloVe or word2vec text file. Needs numpy alone."""

from __future__ import annotations

import codecs
import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..lexicon import load_lexicon
from ..store import Floats
from ..vocabulary import spelling
from .assemble import Draft, whiten

SOURCE = "vectors"

_WIDEST = 300
_LONGEST_LINE = 1_000_000
_FEWEST_CLUES = 20


def draft_from_text(path: Path, max_words: int) -> Draft:
    """The file's first words. Its clues are those that the bundled clue list has too."""
    try:
        vectors = _read_vectors(_lines(path), max_words)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    bundled = load_lexicon()
    is_name = {c: name for c, name in zip(bundled.clues, bundled.is_name.tolist()) if c in vectors}
    if len(is_name) < _FEWEST_CLUES:
        raise InputError(
            f"{path}: a lexicon needs {_FEWEST_CLUES} everyday English words to give as clues,"
            f" and this has {len(is_name)}"
        )
    words = [*is_name, *(word for word in vectors if word not in is_name)]
    table = np.stack([vectors[word] for word in words])
    width = min(table.shape[1] + table.shape[1] % 2, _WIDEST)
    # Such files list the commonest words first, and frequency falls with rank.
    commonness = {word: 8 - np.log10(rank) for rank, word in enumerate(vectors, 1)}
    return Draft(
        words,
        [commonness[word] for word in words],
        list(is_name.values()),
        tables={SOURCE: whiten(table, len(is_name), width)},
    )


def _lines(path: Path) -> Iterator[str]:
    """Such files run to gigabytes, so they are streamed."""
    with path.open("rb") as raw:
        start = raw.read(2)
    encoding = "utf-16" if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    opener = gzip.open if start == b"\x1f\x8b" else open
    with opener(path, "rt", encoding=encoding, errors="replace") as file:
        yield from iter(lambda: str(file.readline(_LONGEST_LINE)), "")


def _read_vectors(lines: Iterable[str], max_words: int) -> dict[str, Floats]:
    vectors: dict[str, Floats] = {}
    width = promised = entries = 0
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise InputError(f"line {number} is not text; convert a binary model to text first")
        fields = line.split()
        if not fields:
            continue
        if not width and len(fields) == 2 and all(map(str.isdecimal, fields)):
            promised, width = map(int, fields)
            continue
        width = width or len(fields) - 1
        word, vector = _entry(fields, width, number)
        entries += 1
        if word and vector.any():
            vectors.setdefault(word, vector)
        if len(vectors) == max_words:
            return vectors
    if entries < promised:
        raise InputError(f"it is cut short: {entries} of the {promised} words that line 1 promises")
    if not vectors:
        raise InputError("it holds no word vectors")
    return vectors


def _entry(fields: list[str], width: int, number: int) -> tuple[str, Floats]:
    """A word may hold spaces, or be one, so the numbers are counted from the line's end."""
    expected = f"a word and {width} numbers" if width > 1 else "a word and its numbers"
    problem = InputError(f"line {number} is not {expected}, separated by spaces")
    word, numbers = fields[:-width], fields[-width:]
    try:
        with np.errstate(over="ignore"):
            vector = np.array(numbers, np.float32)
    except ValueError:
        raise problem from None
    too_long = len(word) > 1 and "." in word[-1] and word[-1].lstrip("-")[0].isdigit()
    if width < 2 or len(vector) < width or too_long or not np.isfinite(vector).all():
        raise problem
    return spelling(" ".join(word)), vector
