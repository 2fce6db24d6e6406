"""Vectors and links from a sparse, symmetric matrix of ties between words."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ..lexicon.columns import Pairs
from ..lexicon.store import Floats


def graph_vectors(graph: sparse.csr_array, width: int) -> Floats:
    """Words with ties to the same words get similar vectors, so a cosine sees two steps."""
    scale = sparse.diags_array((graph.sum(axis=1) + 20) ** -0.5)
    graph = (scale @ graph @ scale).astype(np.float32)
    axes = np.random.default_rng(0).standard_normal((graph.shape[0], width + 64), np.float32)
    for _ in range(5):
        axes = np.linalg.qr(graph @ axes)[0]
    return np.asarray(graph @ axes, np.float32)


def strong_pairs(graph: sparse.csr_array, least: float) -> Pairs:
    """The ties of at least this strength, without those of a word to itself."""
    ties = graph.tocoo()
    kept = (ties.data >= least) & (ties.row != ties.col)
    return Pairs(ties.row[kept], ties.col[kept], ties.data[kept])
