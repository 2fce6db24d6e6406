"""A GloVe or word2vec text file, as a lexicon or as one more source. Needs numpy alone."""

from __future__ import annotations

import codecs
import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..lexicon import Lexicon, load_lexicon
from ..lexicon.columns import add_words, store_vectors, vectors_of
from ..lexicon.store import Floats
from ..lexicon.weights import Weights, scaled, with_source
from ..text import spelling
from .assemble import Draft, add_table, completed, whiten

SOURCE = "vectors"

_WIDEST = 300
_LONGEST_LINE = 1_000_000
_FEWEST_CLUES = 20
# Until a fit says otherwise, added vectors have this share of the listener's voice.
_SHARE = 0.2
_FAMILIARITY_OF_A_NEW_WORD = 0.6


def draft_from_text(path: Path, max_words: int) -> Draft:
    """The file's first words. Its clues are those that the bundled clue list has too."""
    vectors = _read_file(path, max_words)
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


def with_vectors(lexicon: Lexicon, path: Path, max_words: int) -> Lexicon:
    """The lexicon with the file as one more source. It learns the file's other words too."""
    if SOURCE in lexicon.sources:
        raise InputError("this lexicon has a source of your own vectors already")
    draft = draft_from_text(path, max_words)
    vocabulary, tables = lexicon.vocabulary, lexicon.header["tables"]
    rare = vocabulary.rare_words()
    new = [word for word in draft.words if vocabulary.row(word) is None and word not in rare]
    arrays = {**lexicon.arrays, "familiarity": vocabulary.familiarity}
    add_words(arrays, tables, new)
    places = {word: place for place, word in enumerate(draft.words)}
    theirs = np.pad(draft.tables[SOURCE], ((0, 1), (0, 0)))
    theirs = theirs[[places.get(word, -1) for word in (*vocabulary.words, *new)]]
    add_table(arrays, SOURCE, theirs)

    rows = np.arange(len(vocabulary.words), len(theirs))
    arrays["familiarity"][rows] = _FAMILIARITY_OF_A_NEW_WORD
    for table in tables:
        predicted = completed(vectors_of(arrays, table, np.arange(len(theirs))), theirs)
        store_vectors(arrays, table, rows, predicted[rows])
    alone = borrowed_weights()
    sets = with_source(lexicon.header["weights"], SOURCE, alone, scaled(alone, _SHARE), 1 - _SHARE)
    return Lexicon({**lexicon.header, "tables": [*tables, SOURCE], "weights": sets}, arrays)


def borrowed_weights() -> Weights:
    """Until they are fitted, a user's vectors are weighed as spaCy's are."""
    weights = load_lexicon().only("spacy").weights
    return {name.replace("spacy", SOURCE): weight for name, weight in weights.items()}


def _read_file(path: Path, max_words: int) -> dict[str, Floats]:
    try:
        return _read_vectors(_lines(path), max_words)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
