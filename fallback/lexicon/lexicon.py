"""The lexicon: several unlike sources of word knowledge, and the weights that fuse them."""

from __future__ import annotations

import copy
import os
import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import LexiconError
from ..notes import MOST_AT_START, Note, parse_notes
from .evidence import Evidence, Indexes, Links
from .store import Arrays, Floats, read_store
from .tables import LinkTable, VectorTable
from .teaching import SOURCE as NOTES
from .teaching import teach
from .vocabulary import Vocabulary, WordRows
from .weights import Weights, source_of, weights_key

BUNDLED = Path(__file__).parents[1] / "data" / "english.lexicon"

# A whole word list of the usual size: 18 MB with the bundled clue list.
_CARDS_REMEMBERED = 420

_loading = threading.Lock()


class Lexicon:
    """Words, the shorter list of clues among them, and what the sources say of any pair.

    A table or a kind of link is named `source` or `source.detail`.
    """

    def __init__(self, header: Mapping[str, Any], arrays: Arrays) -> None:
        self.header, self.arrays = header, arrays
        self.vocabulary = Vocabulary(arrays)
        self.is_name = arrays["is_name"]
        self.clues = self.vocabulary.words[: len(self.is_name)]
        self.tables = {
            name: VectorTable(name, arrays, len(self.clues)) for name in header["tables"]
        }
        self._links = LinkTable(arrays, len(self.clues))
        self._link_kinds = tuple(header["links"])
        self._weights: Mapping[str, Weights] = header["weights"]
        self.sources = tuple(dict.fromkeys(map(source_of, (*self.tables, *self._link_kinds))))
        self._recent: OrderedDict[tuple[tuple[str, ...], WordRows], Floats] = OrderedDict()
        self._recent_lock = threading.Lock()

    @property
    def weights(self) -> Weights:
        """The listener's weights, fitted for exactly these sources."""
        return self._weights[weights_key(self.sources)]

    def familiarity(self, word: str) -> float:
        """How well the word is known: from 0, not at all, to 1, as well as people know it."""
        return self.vocabulary.entry(word).familiarity

    def knows(self, word: str) -> bool:
        """False for a word whose meaning is borrowed, guessed from its spelling, or missing."""
        return self.vocabulary.entry(word).known

    def only(self, *sources: str) -> Lexicon:
        """A lexicon that listens with these sources alone. It shares this one's memory."""
        self._require(sources)
        if not sources:
            raise LexiconError("a lexicon needs at least one source")
        narrowed = copy.copy(self)
        narrowed.sources = tuple(source for source in self.sources if source in sources)
        narrowed.tables = {
            name: table for name, table in self.tables.items() if source_of(name) in sources
        }
        return narrowed

    def without(self, *sources: str) -> Lexicon:
        self._require(sources)
        return self.only(*(source for source in self.sources if source not in sources))

    def taught(self, notes: str, origin: str = "the notes") -> Lexicon:
        """A lexicon that also knows this text of word notes. `origin` names the text in errors."""
        with _loading:
            return _taught(self, _parsed(notes, origin))

    def evidence(self, words: Sequence[str], clues: Sequence[str] | None = None) -> Evidence:
        """The features of each word as a card for each clue, by default the whole clue list."""
        if clues is None:
            return self.evidence_on_clue_list(words)
        cards = [self.vocabulary.entry(word) for word in words]
        entries = [self.vocabulary.entry(clue) for clue in clues]
        cosines = {name: t.cosines(cards, entries) for name, t in self.tables.items()}
        return self._evidence(cards, len(clues), cosines, self._links.between(cards, entries))

    def evidence_on_clue_list(
        self, words: Sequence[str], columns: Indexes | None = None
    ) -> Evidence:
        """The same for the clues at these places on the list, each named once."""
        cards = [self.vocabulary.entry(word) for word in words]
        cosines = {name: t.cosines_to_clue_list(cards, columns) for name, t in self.tables.items()}
        clue_count = len(self.clues if columns is None else columns)
        return self._evidence(cards, clue_count, cosines, self._links.to_clue_list(cards, columns))

    def clue_list_logits(self, words: Sequence[str]) -> Floats:
        """The fused listener's logits, by word and clue, in an array that the caller may change.

        A word's row depends on no other card, so it serves later turns and later games.
        """
        keys = [(self.sources, self.vocabulary.entry(word)) for word in words]
        with self._recent_lock:
            if new := {key: word for key, word in zip(keys, words) if key not in self._recent}:
                fresh = self.evidence(list(new.values())).logits(self.weights)
                self._recent.update(zip(new, map(np.copy, fresh)))
            for key in keys:
                self._recent.move_to_end(key)
            logits = np.stack([self._recent[key] for key in keys])
            while len(self._recent) > _CARDS_REMEMBERED:
                self._recent.popitem(last=False)
        return logits

    def add_links(self, logits: Floats, words: Sequence[str], weights: Weights) -> None:
        """Add direct links, at these weights, to logits by word and clue on the list."""
        links = self._links.to_clue_list([self.vocabulary.entry(word) for word in words], None)
        links.add_to(logits, [weights.get(kind, 0.0) for kind in self._link_kinds])

    def _evidence(
        self,
        cards: Sequence[WordRows],
        clue_count: int,
        cosines: Mapping[str, Floats],
        links: Links,
    ) -> Evidence:
        traits = {f"{name}.hubness": table.hubness(cards) for name, table in self.tables.items()}
        return Evidence(cosines, traits, links, self._link_kinds, (len(cards), clue_count))

    def _require(self, sources: Iterable[str]) -> None:
        for source in sources:
            if source not in self.sources:
                known = ", ".join(self.sources)
                raise LexiconError(f"the lexicon has no source {source!r}; it has {known}")


def load_lexicon(path: str | os.PathLike[str] | None = None) -> Lexicon:
    """The bundled lexicon, or the one in a file. A process reads each file once."""
    with _loading:
        return _load(BUNDLED if path is None else Path(path).expanduser().absolute())


def familiarity(word: str, *, lexicon: Lexicon | None = None) -> float:
    """How well the lexicon knows a word, from 0 to 1. Under 0.5 it barely does."""
    return (lexicon or load_lexicon()).familiarity(word)


def barely_known(words: Iterable[str], *, lexicon: Lexicon | None = None) -> list[str]:
    """The words, as given, whose meaning the lexicon can only guess."""
    lexicon = lexicon or load_lexicon()
    return [word for word in dict.fromkeys(words) if not lexicon.knows(word)]


@lru_cache(maxsize=2)
def _parsed(text: str, origin: str) -> tuple[Note, ...]:
    return tuple(parse_notes(text, origin, MOST_AT_START))


@lru_cache(maxsize=2)
def _taught(lexicon: Lexicon, notes: tuple[Note, ...]) -> Lexicon:
    return Lexicon(*teach(lexicon.header, lexicon.arrays, notes)).only(*lexicon.sources, NOTES)


@lru_cache(maxsize=4)
def _load(path: Path) -> Lexicon:
    header, arrays = read_store(path)
    try:
        return Lexicon(header, arrays)
    except (KeyError, TypeError, ValueError) as error:
        raise LexiconError(f"{path} is incomplete: {error!r}") from error
