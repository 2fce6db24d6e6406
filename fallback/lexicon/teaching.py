"""Teach a lexicon word notes, with numpy alone.

A note ties its names to the words on its lists. Each tie is stored as a link, and draws the vectors
of its two words together, so that a clue which is merely like a listed word finds the card too.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..notes import Note
from .columns import (
    Columns,
    Pairs,
    add_links,
    add_words,
    measure_hubness,
    store_vectors,
    unit,
    vectors_of,
)
from .store import Arrays, Floats, pack_text
from .vocabulary import BORROWED, KNOWN, Vocabulary
from .weights import with_source

SOURCE = "notes"
TIE = "notes.tie"
LOOSE = "notes.loose"  # real but looser links, which only the bundled lexicon has

# A list's first word counts 1, and the word in this place half as much.
_HALF_WEIGHT_PLACE = 16
_CLUE_FOR_WEIGHT = 0.7
# A word learns this much from being on another's list, for each 1 that the other learns.
_BACKWARD_WEIGHT = 0.5
# Beside its ties, which count up to 1, a word's own vector counts this times its familiarity.
_OWN_WEIGHT = 1.4
# Ties of this total weight count half of what any number could.
_HALF_TRUSTED_WEIGHT = 3.0
# As a link, a tie of this weight has half of the full strength.
_HALF_STRENGTH_TIE = 0.45
# For a lexicon that was not fitted with notes: the logits of a tie beside other sources, and alone.
_FUSED_WEIGHT, _LONE_WEIGHT = 2.0, 6.0


def teach(
    header: Mapping[str, Any], untaught: Arrays, notes: Sequence[Note]
) -> tuple[dict[str, Any], Columns]:
    """A new header and arrays. The old ones are left as they were."""
    vocabulary = Vocabulary(untaught)
    arrays = {**untaught, "familiarity": vocabulary.familiarity}
    rows = _Rows(vocabulary)
    named = [rows.of_names(note.names) for note in notes]
    listed = _ties(notes, named, rows)

    add_words(arrays, header["tables"], list(rows.new))
    _add_aliases(arrays, rows.aliases)
    for table in header["tables"]:
        _lend_vectors(arrays, table, rows.borrowed)
    arrays["familiarity"][list(rows.borrowed)] = BORROWED

    ties = _both_ways(listed, _BACKWARD_WEIGHT)
    for table in header["tables"]:
        _blend(arrays, table, ties)
    _rate(arrays, ties, [row for names in named for row in names])

    kinds = list(dict.fromkeys([*header["links"], TIE]))
    links = _both_ways(listed, 1.0)
    add_links(arrays, kinds.index(TIE), links._replace(strength=_saturated(links.strength)))
    weights = header["weights"]
    if TIE not in header["links"]:
        weights = with_source(weights, SOURCE, {TIE: _LONE_WEIGHT}, {TIE: _FUSED_WEIGHT})
    return {**header, "links": kinds, "weights": weights}, arrays


class _Rows:
    """The row of each word in the notes. A word that has none gets the next free one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rare = vocabulary.rare_words()
        self.new: dict[str, int] = {}
        self.borrowed: dict[int, list[int]] = {}
        self.aliases: dict[str, int] = {}

    def of_names(self, names: Sequence[str]) -> list[int]:
        """Every row that a note describes: its names, and a name's plural."""
        rows = self._existing(names[0]) or [self._create(names[0])]
        # JAMES BOND cannot share the row of BOND, which means other things too.
        lends = rows[0] >= len(self._vocabulary.words) or self._is_barely_known(rows[0])
        for name in names[1:]:
            if found := self._existing(name):
                rows += found
            elif lends and " " in name:
                self.aliases[name] = rows[0]
            else:
                rows.append(self._create(name))
        plural = self._vocabulary.row(f"{names[0]}s")
        if plural is not None and self._is_barely_known(plural):
            rows.append(plural)
        return list(dict.fromkeys(rows))

    def of_listed(self, word: str) -> list[int]:
        if found := self._existing(word):
            return found
        lenders = set(self._lenders(word))
        if len(lenders) == 1:  # an inflection
            return list(lenders)
        return self._existing(word.removesuffix("s")) or [self._create(word)]

    def _existing(self, word: str) -> list[int]:
        rows = (*self._vocabulary.own_rows(word), self.new.get(word.replace(" ", "")))
        return [row for row in rows if row is not None]

    def _create(self, word: str) -> int:
        row = self.new[word.replace(" ", "")] = len(self._vocabulary.words) + len(self.new)
        if lenders := self._lenders(word):
            self.borrowed[row] = lenders
        return row

    def _lenders(self, word: str) -> list[int]:
        return self._vocabulary.lenders(self._rare.get(word))

    def _is_barely_known(self, row: int) -> bool:
        return bool(self._vocabulary.familiarity[row] < KNOWN)


def _ties(notes: Sequence[Note], named: Sequence[list[int]], rows: _Rows) -> Pairs:
    """From each name to each word on its lists."""
    ties = [
        (name, other, weight / (1 + place / _HALF_WEIGHT_PLACE))
        for note, names in zip(notes, named)
        for words, weight in ((note.associations, 1.0), (note.clue_for, _CLUE_FOR_WEIGHT))
        for place, word in enumerate(words)
        for other in rows.of_listed(word)
        for name in names
        if other != name
    ]
    first, second, strength = np.array(ties).reshape(-1, 3).T
    return Pairs(first.astype(np.intp), second.astype(np.intp), strength.astype(np.float32))


def _both_ways(ties: Pairs, backward: float) -> Pairs:
    """Sorted by first row, with the strengths of a repeated pair added up."""
    first, second = np.r_[ties.first, ties.second], np.r_[ties.second, ties.first]
    keys, places = np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)
    sums = np.bincount(places, np.r_[ties.strength, backward * ties.strength], len(keys))
    rows = (keys >> 32).astype(np.intp), (keys & 0xFFFFFFFF).astype(np.intp)
    return Pairs(*rows, sums.astype(np.float32))


def _saturated(strength: Floats) -> Floats:
    """To be listed at all says more than to be listed again."""
    return np.asarray(strength / (strength + _HALF_STRENGTH_TIE), np.float32)


def _add_aliases(arrays: Columns, aliases: Mapping[str, int]) -> None:
    """An alias is stored as a rare word that borrows one row. The first to be listed counts."""
    if aliases:
        names = "\n".join(aliases).encode() + b"\n" * bool(arrays["rare_words"].size)
        arrays["rare_words"] = pack_text((names + arrays["rare_words"].tobytes()).decode())
        old = arrays["rare_rows"] if arrays["rare_rows"].size else arrays["rare_rows"].reshape(0, 1)
        new = np.array(list(aliases.values()), old.dtype)[:, None].repeat(old.shape[1], axis=1)
        arrays["rare_rows"] = np.concatenate([new, old])


def _lend_vectors(arrays: Columns, table: str, borrowed: Mapping[int, list[int]]) -> None:
    if borrowed:
        lenders = np.array(list(borrowed.values()))
        vectors = sum(vectors_of(arrays, table, rows) for rows in lenders.T)
        store_vectors(arrays, table, np.array(list(borrowed)), np.asarray(vectors))


def _blend(arrays: Columns, table: str, ties: Pairs) -> None:
    """Draw each word towards those that it is tied to, the more so the less it is known."""
    rows, starts = np.unique(ties.first, return_index=True)
    others = np.split(np.searchsorted(rows, ties.second), starts[1:])
    weights = np.split(ties.strength, starts[1:])
    familiarity = arrays["familiarity"][rows].astype(np.float32)
    vectors = vectors_of(arrays, table, rows)
    own = _OWN_WEIGHT * familiarity[:, None] * vectors
    # Barely known words go first, so that they have a meaning to pass on.
    for places in (np.flatnonzero(familiarity < KNOWN), np.arange(len(rows))):
        pulls = np.zeros((len(places), vectors.shape[1]), np.float32)
        for pull, place in zip(pulls, places):
            total = weights[place].sum()
            centre = unit(weights[place] @ vectors[others[place]])
            pull += centre * (total / (total + _HALF_TRUSTED_WEIGHT))
        vectors[places] = unit(own[places] + pulls)
    store_vectors(arrays, table, rows, vectors)
    measure_hubness(arrays, table, rows)


def _rate(arrays: Columns, ties: Pairs, named: Sequence[int]) -> None:
    """A word with a note is fully known. One that is only listed is known a little better.

    A tie to a word that means nothing to us, even by its own ties, teaches nothing.
    """
    met = arrays["familiarity"] > 0
    meant = met | (np.bincount(ties.first, met[ties.second], len(met)) > 0)
    weight = np.bincount(ties.first, ties.strength * meant[ties.second], len(met))
    doubt = (1 - arrays["familiarity"]) / (1 + 2 * weight)
    arrays["familiarity"] = (1 - doubt).astype(np.float16)
    arrays["familiarity"][[row for row in named if weight[row]]] = 1
