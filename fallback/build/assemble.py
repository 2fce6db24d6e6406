"""From raw vectors and links to the arrays of a lexicon file. Needs numpy alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..lexicon.columns import (
    Columns,
    Pairs,
    add_links,
    clear_links,
    measure_hubness,
    row_type,
    unit,
)
from ..lexicon.store import Floats, pack_text, pack_vectors


@dataclass
class Draft:
    """A lexicon in the making. Its words begin with the clue list, one for each of `is_name`."""

    words: Sequence[str]
    commonness: Sequence[float]
    is_name: Sequence[bool]
    tables: dict[str, Floats] = field(default_factory=dict)
    links: dict[str, Pairs] = field(default_factory=dict)
    rare_words: Mapping[str, Sequence[int]] = field(default_factory=dict)


def assemble(draft: Draft) -> tuple[dict[str, Any], Columns]:
    """The header, still without weights, and the arrays."""
    arrays: Columns = {
        "words": pack_text("\n".join(draft.words)),
        "commonness": np.array(draft.commonness, np.float16),
        "is_name": np.array(draft.is_name, bool),
        "rare_words": pack_text("\n".join(draft.rare_words)),
        "rare_rows": np.array(list(draft.rare_words.values()), row_type(len(draft.words))),
    }
    for name, vectors in draft.tables.items():
        add_table(arrays, name, vectors)
    clear_links(arrays)
    for kind, pairs in enumerate(draft.links.values()):
        add_links(arrays, kind, pairs)
    return {"tables": list(draft.tables), "links": list(draft.links), "weights": {}}, arrays


def add_table(arrays: Columns, name: str, vectors: Floats) -> None:
    arrays[f"{name}.codes"] = pack_vectors(vectors)
    arrays[f"{name}.present"] = np.asarray(vectors.any(axis=1))
    arrays[f"{name}.hubness"] = np.zeros(len(vectors), np.float16)
    measure_hubness(arrays, name, np.arange(len(vectors)))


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
