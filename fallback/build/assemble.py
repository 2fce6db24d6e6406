"""From raw vectors and links to the arrays of a lexicon file. Needs numpy alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..evidence import Indexes
from ..store import Floats, pack_text, pack_vectors

_HUB_NEIGHBOURS = 50
_ROWS_AT_ONCE = 2048


class Pairs(NamedTuple):
    """Parallel arrays of two rows and a strength from 0 to 1. Each pair comes in both orders."""

    first: Indexes
    second: Indexes
    strength: Floats


@dataclass
class Draft:
    """A lexicon in the making. Its words begin with the clue list, one for each of `is_name`."""

    words: Sequence[str]
    commonness: Sequence[float]
    is_name: Sequence[bool]
    tables: dict[str, Floats] = field(default_factory=dict)
    links: dict[str, Pairs] = field(default_factory=dict)
    rare_words: Mapping[str, Sequence[int]] = field(default_factory=dict)


def assemble(draft: Draft) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The header, still without weights, and the arrays."""
    row_type = np.min_scalar_type(len(draft.words) - 1)
    arrays: dict[str, NDArray[Any]] = {
        "words": pack_text("\n".join(draft.words)),
        "commonness": np.array(draft.commonness, np.float16),
        "is_name": np.array(draft.is_name, bool),
        "rare_words": pack_text("\n".join(draft.rare_words)),
        "rare_rows": np.array(list(draft.rare_words.values()), row_type),
    }
    for name, vectors in draft.tables.items():
        present = np.asarray(vectors.any(axis=1))
        hubness = nearest(vectors, vectors[: len(draft.is_name)], _HUB_NEIGHBOURS)[1].mean(axis=1)
        hubness -= hubness[: len(draft.is_name)].mean()
        arrays[f"{name}.codes"] = pack_vectors(vectors)
        arrays[f"{name}.present"] = present
        arrays[f"{name}.hubness"] = (hubness * present).astype(np.float16)

    cards, clues, codes = _link_columns(draft)
    starts = np.searchsorted(cards, np.arange(len(draft.words) + 1))
    arrays["links.starts"] = starts.astype(np.uint32)
    arrays["links.clues"] = clues.astype(row_type)
    arrays["links.codes"] = codes.astype(np.uint8)
    return {"tables": list(draft.tables), "links": list(draft.links), "weights": {}}, arrays


def _link_columns(draft: Draft) -> Indexes:
    """Cards, clues and codes of the links that `LinkTable` expects, sorted by card."""
    columns = [np.empty((3, 0), np.intp)]
    for kind, (cards, clues, strengths) in enumerate(draft.links.values()):
        levels = np.rint(15 * strengths.clip(0, 1)).astype(np.intp)
        kept = (levels > 0) & (clues < np.maximum(cards, len(draft.is_name)))
        columns.append(np.stack([cards, clues, kind << 4 | levels])[:, kept])
    links = np.hstack(columns)
    return links[:, np.lexsort(links[::-1])]


def whiten(vectors: Floats, reference: int, width: int, power: float = 0.5) -> Floats:
    """Unit vectors of an even `width`, centred and partly whitened on the first `reference` rows.

    Whitening stops a few directions, such as frequency, from ruling every cosine. Rows of zeros
    stand for missing words, and stay so.
    """
    present = np.asarray(vectors.any(axis=1))
    vectors = unit(vectors)
    sample = vectors[:reference][present[:reference]].astype(np.float64)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(sample.T, bias=True)))
    variances, axes = variances[::-1][:width], axes[:, ::-1][:, :width]
    projection = axes / np.maximum(variances, variances[0] * 1e-4 + 1e-12) ** (power / 2)
    # A random rotation gives every coordinate the same spread, which quantising relies on.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((width, width)))[0]
    projection = (projection @ rotation[: len(variances)]).astype(np.float32)
    return unit((vectors - sample.mean(axis=0).astype(np.float32)) @ projection * present[:, None])


def completed(vectors: Floats, others: Floats) -> Floats:
    """Unit vectors, with each row of zeros predicted from another source by ridge regression."""
    present = np.asarray(vectors.any(axis=1))
    vectors, others = unit(vectors), unit(others)
    sample = others[present]
    ridge = sample.T @ sample + np.eye(sample.shape[1])
    vectors[~present] = others[~present] @ np.linalg.solve(ridge, sample.T @ vectors[present])
    return unit(vectors)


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
