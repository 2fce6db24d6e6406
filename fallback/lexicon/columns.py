"""Write the arrays of a lexicon: more rows, more links, and each word's hubness."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .evidence import Indexes
from .store import Floats, pack_text, pack_vectors, unpack_text, unpack_vectors

Columns = dict[str, NDArray[Any]]

_HUB_NEIGHBOURS = 50
_ROWS_AT_ONCE = 512
# On the Zipf scale, where 2 is once in ten million words.
_COMMONNESS_OF_A_NEW_WORD = 2.0


class Pairs(NamedTuple):
    """Parallel arrays of two rows and a strength. As links, each pair comes in both orders."""

    first: Indexes
    second: Indexes
    strength: Floats


def by_row(tables: Sequence[str]) -> list[str]:
    """The arrays that hold one item for each word, besides the words themselves."""
    parts = ("codes", "present", "hubness")
    return ["commonness", "familiarity", *(f"{table}.{part}" for table in tables for part in parts)]


def add_words(arrays: Columns, tables: Sequence[str], words: Sequence[str]) -> None:
    """Give each word a row of which nothing is known yet."""
    arrays["words"] = pack_text("\n".join([unpack_text(arrays["words"]), *words]))
    for name in by_row(tables):
        fill = _COMMONNESS_OF_A_NEW_WORD if name == "commonness" else 0
        more = np.full((len(words), *arrays[name].shape[1:]), fill, arrays[name].dtype)
        arrays[name] = np.concatenate([arrays[name], more])
    arrays["links.starts"] = np.pad(arrays["links.starts"], (0, len(words)), "edge")
    for name in ("links.clues", "rare_rows"):
        arrays[name] = arrays[name].astype(row_type(len(arrays["commonness"])), copy=False)


def row_type(words: int) -> np.dtype[Any]:
    return np.min_scalar_type(words - 1)


def clear_links(arrays: Columns) -> None:
    words = len(arrays["commonness"])
    arrays["links.starts"] = np.zeros(words + 1, np.uint32)
    arrays["links.clues"] = np.zeros(0, row_type(words))
    arrays["links.codes"] = np.zeros(0, np.uint8)


def add_links(arrays: Columns, kind: int, pairs: Pairs) -> None:
    """Store links with strengths from 0 to 1, as `LinkTable` expects them."""
    levels = np.rint(15 * pairs.strength.clip(0, 1)).astype(np.uint8)
    listed = pairs.second < np.maximum(pairs.first, len(arrays["is_name"]))
    kept = np.flatnonzero((levels > 0) & listed)
    kept = kept[np.argsort(pairs.first[kept], kind="stable")]
    cards, starts = pairs.first[kept], arrays["links.starts"]
    places = starts[cards + 1].astype(np.intp)
    arrays["links.clues"] = np.insert(arrays["links.clues"], places, pairs.second[kept])
    arrays["links.codes"] = np.insert(arrays["links.codes"], places, kind << 4 | levels[kept])
    moved = np.searchsorted(cards, np.arange(len(starts)))
    arrays["links.starts"] = (starts + moved).astype(np.uint32)


def vectors_of(arrays: Columns, table: str, rows: Indexes) -> Floats:
    """Unit vectors, or zeros where the table has none."""
    present = arrays[f"{table}.present"][rows, None]
    return unit(unpack_vectors(arrays[f"{table}.codes"][rows]) * present)


def store_vectors(arrays: Columns, table: str, rows: Indexes, vectors: Floats) -> None:
    arrays[f"{table}.codes"][rows] = pack_vectors(vectors)
    arrays[f"{table}.present"][rows] = vectors.any(axis=1)


def measure_hubness(arrays: Columns, table: str, rows: Indexes) -> None:
    """Store how much closer than a usual clue each of these words lies to its nearest clues."""
    clues = vectors_of(arrays, table, np.arange(len(arrays["is_name"])))
    closeness = nearest(vectors_of(arrays, table, rows), clues, _HUB_NEIGHBOURS)[1].mean(axis=1)
    usual = nearest(clues[:: len(clues) // 500 + 1], clues, _HUB_NEIGHBOURS)[1].mean()
    hubness = arrays[f"{table}.hubness"] = arrays[f"{table}.hubness"].copy()
    hubness[rows] = (closeness - usual) * arrays[f"{table}.present"][rows]


def unit(vectors: NDArray[Any]) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / lengths.clip(1e-12), np.float32)


def nearest(queries: Floats, vectors: Floats, count: int) -> tuple[Indexes, Floats]:
    """For each query, the `count` rows with the highest dot product, in no order, and those."""
    count = min(count, len(vectors))
    rows = np.empty((len(queries), count), np.intp)
    products = np.empty(rows.shape, np.float32)
    for start in range(0, len(queries), _ROWS_AT_ONCE):
        batch = slice(start, start + _ROWS_AT_ONCE)
        every = queries[batch] @ vectors.T
        rows[batch] = np.argpartition(every, -count, axis=1)[:, -count:]
        products[batch] = np.take_along_axis(every, rows[batch], axis=1)
    return rows, products
