"""The listener's weights. A lexicon holds one set for each choice of its sources."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

# By feature, which is named `source` or `source.detail`.
Weights = Mapping[str, float]


def source_of(feature: str) -> str:
    return feature.partition(".")[0]


def weights_key(sources: Iterable[str]) -> str:
    """The name under which a file keeps the weights fitted for these sources together."""
    return "+".join(sorted(sources))


def scaled(weights: Weights, factor: float) -> dict[str, float]:
    return {name: factor * weight for name, weight in weights.items()}


def with_source(
    sets: Mapping[str, Weights], source: str, alone: Weights, fused: Weights, others: float = 1.0
) -> dict[str, Weights]:
    """Sets for one more source, with no fit. Beside it, the others' weights are scaled."""
    joined = {
        weights_key([*key.split("+"), source]): {**scaled(weights, others), **fused}
        for key, weights in sets.items()
    }
    return {**sets, **joined, source: alone}
