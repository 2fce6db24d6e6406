"""Read WordNet: its synsets, each word's senses, and its irregular forms."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..lexicon.vocabulary import stems
from ..text import spelling

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_SPEECH_WEIGHTS = {"n": 1.0, "v": 0.5, "a": 0.7, "r": 0.3}
_SENSE_KEY_PARTS = dict(zip("12345", "nvara"))
BROADER = ("@", "@i")
_LONGEST_CLIMB = 6
# WordNet's files of animals, artifacts, body parts, foods, places, objects, people, and the like.
_CONCRETE_FILES = (5, 6, 8, 13, 15, 17, 18, 19, 20, 27)


class Pointer(NamedTuple):
    """A link to a synset. Between two single lemmas it has their places, from 1; otherwise 0."""

    symbol: str
    synset: str
    from_lemma: int
    to_lemma: int


@dataclass(frozen=True)
class Synset:
    lemmas: tuple[str, ...]
    is_concrete: bool
    definition: str
    examples: str
    pointers: tuple[Pointer, ...]


class WordNet:
    """Synsets by key, and each word's senses with a weight: 1 for its main one, less for others."""

    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self._senses: dict[str, dict[str, float]] = defaultdict(dict)
        self.irregular: dict[str, list[str]] = defaultdict(list)
        # By WordNet's own spelling: each sense's key, and whether its tagged texts attest it.
        self.index: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        counts = {}
        for key, rank, count in map(str.split, _lines(folder / "cntlist.rev")):
            lemma, _, code = key.partition("%")
            counts[lemma, _SENSE_KEY_PARTS[code[0]], int(rank)] = int(count)
        for part, name in _FILES.items():
            for line in _lines(folder / f"data.{name}"):
                self.synsets[part + line[:8]] = _synset(line)
            for fields in map(str.split, _lines(folder / f"index.{name}")):
                for number, offset in enumerate(fields[-int(fields[2]) :], 1):
                    use = counts.get((fields[0], part, number), 0) + 1 / number
                    weight = _PART_OF_SPEECH_WEIGHTS[part] * use**0.3
                    self._senses[spelling(fields[0])][part + offset] = weight
                    attested = number <= int(fields[-int(fields[2]) - 1])
                    self.index[fields[0]].append((part + offset, attested))
            for form, *bases in map(str.split, _lines(folder / f"{name}.exc")):
                self.irregular[form] += bases

    @property
    def lemmas(self) -> list[str]:
        return list(self._senses)

    def base(self, word: str) -> str:
        """The word that this one inflects, or itself."""
        forms = (*self.irregular.get(word, [])[:1], *stems(word))
        return next((form for form in forms if form in self._senses), word)

    def lemma(self, word: str) -> str:
        return word if word in self._senses else self.base(word)

    def senses(self, word: str) -> dict[str, float]:
        own = self._senses.get(word, {})
        inflects = not own or (word.endswith("s") and not word.endswith("ss"))
        senses = {**(self._senses.get(self.base(word), {}) if inflects else {}), **own}
        top = max(senses.values(), default=1)
        return {key: weight / top for key, weight in senses.items()}

    def words_in(self, text: str) -> list[str]:
        words = spelling(text).split()
        return list(dict.fromkeys([*words, *map(self.lemma, words)]))

    def ancestors(self, key: str) -> dict[str, int]:
        """Each broader synset, and how many steps up it is."""
        steps: dict[str, int] = {}
        level = [key]
        for step in range(1, _LONGEST_CLIMB + 1):
            pointers = (pointer for child in level for pointer in self.synsets[child].pointers)
            level = [to for symbol, to, *_ in pointers if symbol in BROADER and to not in steps]
            steps.update(dict.fromkeys(level, step))
        return steps


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("latin-1").splitlines() if not line.startswith(" "))


def _synset(line: str) -> Synset:
    head, _, gloss = line.partition(" | ")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    definition, _, examples = gloss.partition('"')
    return Synset(
        lemmas=tuple(re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in fields[4:end:2]),
        is_concrete=int(fields[1]) in _CONCRETE_FILES,
        definition=definition.strip("; "),
        examples=examples,
        pointers=tuple(
            Pointer(symbol, part.replace("s", "a") + offset, int(ends[:2], 16), int(ends[2:], 16))
            for symbol, offset, part, ends in zip(*(pointers[field::4] for field in range(4)))
        ),
    )
