"""What each source says about pairs of a card and a clue, and how weights turn that into logits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .store import Floats
from .weights import Weights

__all__ = ["Evidence", "Indexes", "Links", "Weights"]

# A cosine counts at its table's weight up to here, and at the weight of `.excess` beyond.
_KNEE = 0.2

Indexes = NDArray[np.intp]


class Links(NamedTuple):
    """Parallel arrays: each place holds one direct link between a card and a clue."""

    card: Indexes
    clue: Indexes
    kind: Indexes
    strength: Floats

    def at(self, places: Indexes) -> Links:
        return Links(self.card[places], self.clue[places], self.kind[places], self.strength[places])

    def add_to(self, logits: Floats, weight_by_kind: Sequence[float]) -> None:
        """`logits` is contiguous, by card and clue."""
        if any(weight_by_kind):
            added = np.array(weight_by_kind, np.float32)[self.kind] * self.strength
            np.add.at(logits.reshape(-1), self.card * logits.shape[1] + self.clue, added)

    def for_clues(self, columns: Indexes, clue_count: int) -> Links:
        """The links to some of the clues, which are now numbered by their place in `columns`."""
        places = np.full(clue_count, -1)
        places[columns] = np.arange(len(columns))
        kept = self.at(np.flatnonzero(places[self.clue] >= 0))
        return kept._replace(clue=places[kept.clue])


@dataclass(frozen=True)
class Evidence:
    """Features of every card (rows) with every clue (columns)."""

    cosines: Mapping[str, Floats]
    # One value per card, such as how close it lies to clues in general.
    traits: Mapping[str, Floats]
    links: Links
    link_kinds: tuple[str, ...]
    shape: tuple[int, int]

    @property
    def features(self) -> list[str]:
        """The names that weights may have."""
        excesses = [f"{table}.excess" for table in self.cosines]
        return [*self.cosines, *excesses, *self.traits, *self.link_kinds]

    def logits(self, weights: Weights) -> Floats:
        """The weighted sum of the features; one without a weight is left out."""
        total = np.zeros(self.shape, np.float32)
        for table, cosines in self.cosines.items():
            near, far = weights.get(f"{table}.excess", 0.0), weights.get(table, 0.0)
            if near:
                total += near * cosines
            if far != near:
                total += (far - near) * np.minimum(cosines, _KNEE)
        total += sum(weights.get(name, 0.0) * trait[:, None] for name, trait in self.traits.items())
        self.links.add_to(total, [weights.get(kind, 0.0) for kind in self.link_kinds])
        return total

    def each_logits(self, listeners: Sequence[Weights]) -> Floats:
        """By card, listener and clue. For a few clues this is quicker than `logits` for each."""
        names = self.features
        weights = np.array([[one.get(name, 0.0) for name in names] for one in listeners], "f4")
        return np.asarray(np.einsum("cnf,lf->cln", self.stacked(), weights), np.float32)

    def stacked(self) -> Floats:
        """Every feature by card and clue, in the order of `features`."""
        near = [np.minimum(cosines, _KNEE) for cosines in self.cosines.values()]
        excesses = [cosines - part for cosines, part in zip(self.cosines.values(), near)]
        traits = [np.broadcast_to(trait[:, None], self.shape) for trait in self.traits.values()]
        links = np.zeros((len(self.link_kinds), *self.shape), np.float32)
        card, clue, kind, strength = self.links
        np.add.at(links, (kind, card, clue), strength)
        return np.stack([*near, *excesses, *traits, *links], axis=-1)

    def for_clues(self, columns: Indexes) -> Evidence:
        """The evidence on some of the clues, each named once."""
        return replace(
            self,
            shape=(self.shape[0], len(columns)),
            cosines={table: cosines[:, columns] for table, cosines in self.cosines.items()},
            links=self.links.for_clues(columns, self.shape[1]),
        )
