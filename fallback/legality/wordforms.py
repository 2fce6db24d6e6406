"""What a word is and what it is made from, by the bundled table or else by spelling rules.

The table is gzipped ASCII. After a header, each line is `word, kind, roots, doubtful roots`,
separated by tabs. The lines are sorted and searched in place, so loading parses nothing.
"""

from __future__ import annotations

import gzip
import re
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from . import affixes

FORMAT = "edamame-wordforms"
VERSION = 2
TABLE_PATH = Path(__file__).parents[1] / "data" / "wordforms.tsv.gz"


class Kind(Enum):
    EVERYDAY = "e"
    WORD = "w"  # any other English word, or a name
    ABBREVIATION = "a"
    FOREIGN = "f"
    NAME_OR_FOREIGN = "n"  # common abroad, where it may be a name
    UNLISTED = "?"
    UNCHECKED = "!"  # there is no table to ask

    @property
    def is_english(self) -> bool:
        return self in (Kind.EVERYDAY, Kind.WORD)


class Lineage(NamedTuple):
    """Two words are forms of each other, or share a compound part, when their roots meet."""

    kind: Kind
    roots: frozenset[str]  # the word, and all that it is surely made from
    doubtful_roots: frozenset[str]


class WordForms:
    """A loaded table; with no lines, it answers from spelling rules alone."""

    def __init__(self, lines: bytes = b"") -> None:
        self._lines = lines
        self.entry = lru_cache(maxsize=1 << 15)(self._entry)

    @classmethod
    def read(cls, path: Path) -> WordForms:
        """Raises OSError or ValueError unless the file is a whole table of a known version."""
        try:
            header, _, lines = gzip.decompress(path.read_bytes()).partition(b"\n")
        except (EOFError, zlib.error) as error:
            raise ValueError(f"it is damaged: {error}") from None
        name, _, version = header.decode("ascii").partition(" ")
        if name != FORMAT or not lines.endswith(b"\n"):
            raise ValueError("it is not a table of word forms")
        if version != str(VERSION):
            raise ValueError(f"it has version {version}, and this release reads {VERSION}")
        return cls(lines)

    def is_word(self, word: str) -> bool:
        return self._listed_kind(word).is_english

    def is_everyday(self, word: str) -> bool:
        return self._listed_kind(word) is Kind.EVERYDAY

    def everyday_words(self) -> Iterator[str]:
        return (match[1].decode() for match in re.finditer(rb"(?m)^([a-z]+)\te", self._lines))

    def compound_parts(self, word: str) -> list[tuple[str, str]]:
        """Each way to read `word` as two everyday words."""
        return [pair for pair in affixes.splits(word) if all(map(self.is_everyday, pair))]

    def _listed_kind(self, word: str) -> Kind:
        fields = self._find(word)
        return Kind(fields[1]) if fields else Kind.UNLISTED

    def _entry(self, word: str) -> Lineage:
        if not self._lines:
            return _by_rules_alone(word)
        fields = self._find(word)
        if fields is None:
            return self._unlisted(word)
        _, kind, roots, doubtful = fields
        return Lineage(Kind(kind), frozenset((word, *roots.split())), frozenset(doubtful.split()))

    def _unlisted(self, word: str) -> Lineage:
        roots = {word}
        doubtful: set[str] = set()
        for base, ending in (*affixes.inflections(word), *affixes.derivations(word)):
            if len(base) > 2 and self.is_word(base):
                regular = ending in affixes.INFLECTIONS or ending in affixes.PRODUCTIVE
                (roots if regular else doubtful).update(self.entry(base).roots)
        parts = [part for pair in self.compound_parts(word) for part in pair]
        for part in (*parts, *(base for base, _ in affixes.unprefixed(word))):
            if self.is_word(part):
                doubtful.update(self.entry(part).roots)
        return Lineage(Kind.UNLISTED, frozenset(roots), frozenset(doubtful))

    def _find(self, word: str) -> list[str] | None:
        lines, key = self._lines, word.encode("ascii", "replace") + b"\t"
        low, high = 0, len(lines)
        while low < high:
            start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
            end = lines.index(b"\n", start)
            line = lines[start:end]
            if line.startswith(key):
                return line.decode("ascii").split("\t")
            low, high = (end + 1, high) if line < key else (low, start)
        return None


def _by_rules_alone(word: str) -> Lineage:
    """With no list of words, anything that looks related counts as a doubt."""
    doubtful = {base for base, _ in (*affixes.inflections(word), *affixes.derivations(word))}
    doubtful |= {word[:4], word[-4:], *affixes.respellings(word)}
    # Irregular forms mostly change a vowel: ran and run, mice and mouse, French and France.
    consonants = re.sub("[aeiouy]", "", re.sub("ce$", "se", word).removesuffix("en"))
    outlines = {f"{word[0]}-{consonants[:3]}"} if word else set()
    return Lineage(Kind.UNCHECKED, frozenset((word,)), frozenset(doubtful | outlines))


_loading = threading.Lock()


def load_wordforms() -> WordForms:
    """The bundled table. If it cannot be read, warns once and answers from rules alone."""
    with _loading:
        return _load(TABLE_PATH)


@cache
def _load(path: Path) -> WordForms:
    try:
        return WordForms.read(path)
    except (OSError, ValueError) as error:
        warning = (
            f"edamame: cannot use {path.name} ({error}). Clues are checked by spelling rules "
            "alone; reinstall to restore the word list.\n"
        )
        # A host program may have closed or removed stderr.
        with suppress(OSError, ValueError, AttributeError):
            sys.stderr.write(warning.encode("ascii", "replace").decode())
        return WordForms()
