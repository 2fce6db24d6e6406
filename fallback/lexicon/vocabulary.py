"""From any text to rows of the lexicon: whole words, inflections, phrases, typos and parts."""

from __future__ import annotations

import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..text import spelling
from .store import Arrays, unpack_text

_LONGEST_WORD = 30
_MOST_PARTS = 8
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man")),
    *(("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")),
    *(("est", ""), ("est", "e"), ("iest", "y"), ("ier", "y"), ("ly", ""), ("ily", "y")),
)

# Familiarity: the least that counts as knowledge, and what it is for each kind of entry.
KNOWN = 0.5
_UNRATED_ROW = 0.8
BORROWED = 0.35
_READ_FROM_SPELLING = 0.1
# A phrase with no entry may mean more than its words do.
_SHARE_KNOWN_OF_A_PHRASE = 0.7


class WordRows(NamedTuple):
    """The rows whose mean stands for a text, and how far that is knowledge, from 0 to 1."""

    rows: tuple[int, ...]
    familiarity: float

    @property
    def known(self) -> bool:
        return self.familiarity >= KNOWN


class Vocabulary:
    """Words with a row of their own, and rare words that borrow the rows of their neighbours."""

    def __init__(self, arrays: Arrays) -> None:
        self.words = unpack_text(arrays["words"]).split("\n")
        self.commonness = arrays["commonness"]
        unrated = np.full(len(self.words), _UNRATED_ROW, np.float16)
        self.familiarity = arrays.get("familiarity", unrated)
        self._rows = {word: row for row, word in enumerate(self.words)}
        self._phrases = {word.replace(" ", ""): word for word in self.words if " " in word}
        # Rare words are seldom asked for, so scanning them beats the memory of an index.
        self._rare_words = b"\n" + arrays["rare_words"].tobytes() + b"\n"
        self._rare_rows = arrays["rare_rows"]
        self.entry = lru_cache(maxsize=4096)(self._entry)

    def row(self, word: str) -> int | None:
        """The row of a word that has one of its own, spelled as the lexicon spells it."""
        return self._rows.get(word)

    def own_rows(self, word: str) -> list[int]:
        """The rows of a word as it stands, run together and spaced out: STARWARS, STAR WARS."""
        joined = word.replace(" ", "")
        spellings = dict.fromkeys((word, joined, self._phrases.get(joined, word)))
        return [self._rows[found] for found in spellings if found in self._rows]

    def rare_words(self) -> dict[str, int]:
        """The place of each rare word, for `lenders`. The first to be listed counts."""
        words = self._rare_words.decode().split("\n")[1:-1][: len(self._rare_rows)]
        return dict(zip(reversed(words), reversed(range(len(words)))))

    def lenders(self, place: int | None) -> list[int]:
        """The rows that the rare word at this place borrows."""
        return [] if place is None else list(self._rare_rows[place].tolist())

    def correction(self, text: str) -> str | None:
        """The commonest word that is one slip of the keyboard away, if any."""
        word = spelling(text)
        if not 3 <= len(word) <= _LONGEST_WORD:
            return None
        rows = sorted({self._rows[slip] for slip in slips(word) if slip in self._rows})
        return self.words[max(rows, key=self.commonness.__getitem__)] if rows else None

    def _entry(self, text: str) -> WordRows:
        word = spelling(text)
        parts = word.split()[:_MOST_PARTS]
        if not parts:
            return WordRows((), 0.0)
        spellings = dict.fromkeys((word, word.replace(" ", ""), word.removeprefix("the ")))
        own = tuple(self.own_rows(word)[:1])
        rows = own or next(filter(None, map(self._look_up, spellings)), ())
        if rows:
            return WordRows(rows, self.familiarity.item(rows[0]) if len(rows) == 1 else BORROWED)
        if len(parts) == 1:
            rows = self._guess(word[:_LONGEST_WORD])
            return WordRows(rows, _READ_FROM_SPELLING if rows else 0.0)
        entries = [self.entry(part) for part in parts if part not in ("the", "of", "a", "and")]
        rows = tuple(row for entry in entries for row in entry.rows)
        least = min((entry.familiarity for entry in entries), default=0.0)
        return WordRows(rows, least * (_SHARE_KNOWN_OF_A_PHRASE if len(entries) > 1 else 1))

    def _look_up(self, word: str) -> tuple[int, ...]:
        if word in self._rows:
            return (self._rows[word],)
        singular = self._rows.get(word.removesuffix("s"))
        if singular is not None and self.familiarity[singular] == 1:
            return (singular,)
        place = self._rare_words.find(f"\n{word}\n".encode())
        if place >= 0:
            rows = self._rare_rows[self._rare_words.count(b"\n", 0, place)]
            return tuple(dict.fromkeys(rows.tolist()))
        return next(((self._rows[stem],) for stem in stems(word) if stem in self._rows), ())

    def _guess(self, word: str) -> tuple[int, ...]:
        """Read an unknown word as two words run together, a typo, or its longest known piece."""
        cuts = range(3, len(word) - 2)
        halves = [
            (self._rows[word[:cut]], self._rows[word[cut:]])
            for cut in cuts
            if word[:cut] in self._rows and word[cut:] in self._rows
        ]
        best = max(halves, key=lambda pair: min(self.commonness[list(pair)]), default=())
        correction = self.correction(word)
        if best and (not correction or min(len(self.words[row]) for row in best) > 3):
            return best
        if correction:
            return (self._rows[correction],)
        for length in range(len(word) - 1, 3, -1):
            for start in range(len(word) - length + 1):
                if (piece := word[start : start + length]) in self._rows:
                    return (self._rows[piece],)
        return ()


def stems(word: str) -> Iterator[str]:
    for ending, replacement in _ENDINGS:
        stem = word[: -len(ending)]
        if word.endswith(ending) and len(stem) >= 3:
            yield stem + replacement
            if stem[-1] == stem[-2] and ending in ("ed", "ing", "est"):
                yield stem[:-1]


def slips(word: str) -> Iterator[str]:
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
