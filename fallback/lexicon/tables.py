"""The two kinds of table in a lexicon: quantised word vectors, and direct links between words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .evidence import Indexes, Links
from .store import Arrays, Floats, unpack_vectors
from .vocabulary import WordRows


class VectorTable:
    """One vector per word. The clue list is the first rows, and only those are ever expanded."""

    def __init__(self, name: str, arrays: Arrays, clue_count: int) -> None:
        self._codes = arrays[f"{name}.codes"]
        self._present = arrays[f"{name}.present"]
        self._hubness = arrays[f"{name}.hubness"]
        self._clue_count = clue_count

    @cached_property
    def clue_vectors(self) -> Floats:
        rows = slice(self._clue_count)
        vectors = unpack_vectors(self._codes[rows])
        vectors[~self._present[rows]] = 0
        return vectors

    @cached_property
    def _clue_scales(self) -> Floats:
        return _inverse_lengths(self.clue_vectors)

    def vectors(self, entries: Sequence[WordRows]) -> Floats:
        """The sum of each entry's rows: still integers, and zero where the table has none."""
        rows = [row for entry in entries for row in entry.rows]
        owners = [place for place, entry in enumerate(entries) for _ in entry.rows]
        parts = unpack_vectors(self._codes[rows]) * self._present[rows, None]
        membership = np.equal.outer(np.arange(len(entries)), owners).astype(np.float32)
        return np.asarray(membership @ parts, np.float32)

    def hubness(self, cards: Sequence[WordRows]) -> Floats:
        """How much closer than usual each card lies to its nearest clues."""
        means = [
            sum(self._hubness.item(row) for row in card.rows) / max(len(card.rows), 1)
            for card in cards
        ]
        return np.array(means, np.float32)

    def cosines(self, cards: Sequence[WordRows], clues: Sequence[WordRows]) -> Floats:
        vectors = self.vectors(clues)
        return self._cosines(cards, vectors, _inverse_lengths(vectors))

    def cosines_to_clue_list(self, cards: Sequence[WordRows], columns: Indexes | None) -> Floats:
        """To the clues at these places on the list, or to all of them."""
        chosen = slice(None) if columns is None else columns
        return self._cosines(cards, self.clue_vectors[chosen], self._clue_scales[chosen])

    def _cosines(self, cards: Sequence[WordRows], clues: Floats, clue_scales: Floats) -> Floats:
        vectors = self.vectors(cards)
        cosines = np.ascontiguousarray((clues @ vectors.T).T)
        cosines *= _inverse_lengths(vectors)[:, None]
        cosines *= clue_scales
        return cosines


def _inverse_lengths(vectors: Floats) -> Floats:
    return np.asarray(1 / np.sqrt(np.einsum("ij,ij->i", vectors, vectors).clip(1)), np.float32)


class LinkTable:
    """Symmetric links, by word. A byte holds a link's kind and strength.

    A word lists its links to the clue list and to earlier words; later words list the rest.
    """

    def __init__(self, arrays: Arrays, clue_count: int) -> None:
        self._starts = arrays["links.starts"]
        self._clues = arrays["links.clues"]
        self._codes = arrays["links.codes"]
        self._clue_count = clue_count

    def to_clue_list(self, cards: Sequence[WordRows], columns: Indexes | None) -> Links:
        links = self._from(*_parts(cards))
        links = links.at(np.flatnonzero(links.clue < self._clue_count))
        return links if columns is None else links.for_clues(columns, self._clue_count)

    def between(self, cards: Sequence[WordRows], clues: Sequence[WordRows]) -> Links:
        forward = _ending_in(clues, self._from(*_parts(cards)))
        rows, owners, shares = _parts(clues)
        late = rows >= self._clue_count
        back = _ending_in(cards, self._from(rows[late], owners[late], shares[late]))
        back = back._replace(card=back.clue, clue=back.card)
        pairs: Iterable[tuple[Any, Any]] = zip(forward, back)
        return Links._make(map(np.concatenate, pairs))

    def _from(self, rows: Indexes, owners: Indexes, shares: Floats) -> Links:
        starts = self._starts[rows].astype(np.intp)
        counts = self._starts[rows + 1] - starts
        places = np.arange(counts.sum()) + np.repeat(starts - counts.cumsum() + counts, counts)
        codes = self._codes[places]
        return Links(
            card=np.repeat(owners, counts),
            clue=self._clues[places].astype(np.intp),
            kind=(codes >> 4).astype(np.intp),
            strength=(codes & 15) * np.repeat(shares / 15, counts),
        )


def _parts(entries: Sequence[WordRows]) -> tuple[Indexes, Indexes, Floats]:
    """Every row of the entries, the entry that it belongs to, and its share of that entry."""
    sizes = np.array([len(entry.rows) for entry in entries], np.intp)
    rows = np.array([row for entry in entries for row in entry.rows], np.intp)
    owners = np.repeat(np.arange(len(entries)), sizes)
    return rows, owners, (1 / sizes[owners]).astype(np.float32)


def _ending_in(entries: Sequence[WordRows], links: Links) -> Links:
    """The links that lead to a row of the entries, now leading to that entry's place."""
    rows, owners, shares = _parts(entries)
    part, link = np.nonzero(np.equal.outer(rows, links.clue))
    found = links.at(link)
    return found._replace(clue=owners[part], strength=found.strength * shares[part])
