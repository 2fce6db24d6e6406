"""WordNet as a source: direct links between words, by kind."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from ..vocabulary import spelling, stems

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_SPEECH_WEIGHTS = {"n": 1.0, "v": 0.5, "a": 0.7, "r": 0.3}
_SENSE_KEY_PARTS = dict(zip("12345", "nvara"))
_BROADER = ("@", "@i")
_NARROWER = ("~", "~i")
_LONGEST_CLIMB = 6
# WordNet's files of animals, artifacts, body parts, foods, places, objects, people, and the like.
_CONCRETE_FILES = (5, 6, 8, 13, 15, 17, 18, 19, 20, 27)
# Words of a definition that say nothing about its subject.
_FILLERS = frozenset(
    """a an and any are as at be been being but by can e eg especially etc for from had has have he
    her his i if in into is it its made more not of often on one or other s she so some someone
    something such than that the their them they this to used usually was we were when where which
    who whose will with you your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Synset:
    lemmas: tuple[str, ...]
    is_concrete: bool
    definition: str
    examples: str
    pointers: tuple[tuple[str, str], ...]


class WordNet:
    """Synsets by key, and each word's senses with a weight: 1 for its main one, less for others."""

    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self._senses: dict[str, dict[str, float]] = defaultdict(dict)
        self._irregular: dict[str, str] = {}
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
            for form, base, *_ in map(str.split, _lines(folder / f"{name}.exc")):
                self._irregular.setdefault(form, base)

    @property
    def lemmas(self) -> list[str]:
        return list(self._senses)

    def base(self, word: str) -> str:
        """The word that this one inflects, or itself."""
        forms = (self._irregular.get(word), *stems(word))
        return next((form for form in forms if form and form in self._senses), word)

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
            level = [to for symbol, to in pointers if symbol in _BROADER and to not in steps]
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
            (symbol, part.replace("s", "a") + offset)
            for symbol, offset, part in zip(pointers[::4], pointers[1::4], pointers[2::4])
        ),
    )


def _relatives(wordnet: WordNet, key: str) -> Iterator[tuple[str, str, float]]:
    """The kind of link, the other word, and the strength, for everything tied to one synset."""
    synset = wordnet.synsets[key]
    for lemma in synset.lemmas:
        yield "synonym", spelling(lemma), 1.0
    for word in wordnet.words_in(synset.definition):
        yield "definition", word, 1.0
    for word in wordnet.words_in(f"{synset.examples} {' '.join(synset.lemmas)}"):
        yield "example", word, 1.0
    for ancestor, steps in wordnet.ancestors(key).items():
        for lemma in map(spelling, wordnet.synsets[ancestor].lemmas):
            yield "category", lemma, 0.9 ** (steps - 1) * wordnet.senses(lemma).get(ancestor, 0)
    for symbol, other in synset.pointers:
        if symbol not in _BROADER + _NARROWER:
            for lemma in map(spelling, wordnet.synsets[other].lemmas):
                yield "related", lemma, wordnet.senses(lemma).get(other, 0)


def direct_links(wordnet: WordNet, words: Sequence[str]) -> dict[str, sparse.csr_array]:
    """Links by kind, from each word to those in its own dictionary entries, and phrase pairs."""
    rows = {word: row for row, word in enumerate(words) if word not in _FILLERS}
    links: dict[str, dict[tuple[int, int], float]] = defaultdict(dict)
    for word, row in rows.items():
        for key, weight in wordnet.senses(word).items():
            for kind, other, strength in _relatives(wordnet, key):
                if other in rows and other != word:
                    pair = row, rows[other]
                    links[kind][pair] = max(links[kind].get(pair, 0), weight * strength)
    for lemma in wordnet.lemmas:
        halves = [lemma.split()] if " " in lemma else _compound_halves(lemma)
        for parts in halves:
            if len(parts) == 2 and parts[0] in rows and parts[1] in rows:
                links["phrase"][rows[parts[0]], rows[parts[1]]] = 1.0
    return {kind: _symmetric(pairs, len(words)) for kind, pairs in sorted(links.items())}


def _compound_halves(word: str) -> list[list[str]]:
    return [[word[:cut], word[cut:]] for cut in range(3, len(word) - 2)]


def _symmetric(pairs: dict[tuple[int, int], float], size: int) -> sparse.csr_array:
    graph = sparse.csr_array((list(pairs.values()), tuple(zip(*pairs))), (size, size), np.float32)
    return graph.maximum(graph.T)
