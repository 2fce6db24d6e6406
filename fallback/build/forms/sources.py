"""Read what WordNet and SCOWL say about spelling and word formation."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...text import fold

_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_HYPERNYMS = ("@", "@i")


@dataclass
class Sense:
    """One meaning of one word."""

    part_of_speech: str
    attested: bool  # it occurs in WordNet's tagged texts
    capitalised: bool
    synonyms: frozenset[str]
    definition: frozenset[str]  # the words of its definition, synonyms and broader terms
    links: list[tuple[str, str]] = field(default_factory=list)  # (pointer symbol, word)
    common: bool = True  # attested, or none of the word's senses is


@dataclass
class _Synset:
    words: list[str]
    pointers: list[tuple[str, tuple[str, str], int, int]]  # symbol, synset, from word, to word
    definition: str


def read_senses(folder: Path) -> dict[str, list[Sense]]:
    """Every lower-cased WordNet word and phrase, with its senses."""
    synsets = {
        (tag, line[:8]): _synset(line)
        for tag, name in _PARTS_OF_SPEECH.items()
        for line in _records(folder / f"data.{name}")
    }
    senses = defaultdict(list)
    for tag, name in _PARTS_OF_SPEECH.items():
        for line in _records(folder / f"index.{name}"):
            word, _, count, *rest = line.split()
            tagged = int(rest[-int(count) - 1])
            for rank, offset in enumerate(rest[-int(count) :]):
                senses[word].append(_sense(word, (tag, offset), rank < tagged, synsets))
    for meanings in senses.values():
        if any(sense.attested for sense in meanings):
            for sense in meanings:
                sense.common = sense.attested
    return dict(senses)


def read_irregular_forms(folder: Path) -> dict[str, set[str]]:
    """Each irregular inflection, with its bases."""
    forms = defaultdict(set)
    for name in _PARTS_OF_SPEECH.values():
        for line in _records(folder / f"{name}.exc"):
            form, *bases = line.split()
            forms[form].update(bases)
    return dict(forms)


def read_scowl(folder: Path, category: str) -> dict[str, int]:
    """The folded words of one SCOWL category, with their sizes: 10 is commonest, 80 is obscure."""
    sizes: dict[str, int] = {}
    for path in sorted(folder.glob(f"*-{category}.*")):
        size = int(path.suffix[1:])
        for word in path.read_text("utf-8").split() if size <= 80 else ():
            if "'" not in word:
                sizes[fold(word)] = min(size, sizes.get(fold(word), size))
    if not sizes:
        raise FileNotFoundError(f"no SCOWL lists in {folder}; install the package 'scowl'")
    return sizes


def _records(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("utf-8").splitlines() if not line.startswith(" "))


def _synset(line: str) -> _Synset:
    head, _, gloss = line.partition(" | ")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = []
    for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
        symbol, offset, tag, ends = fields[start : start + 4]
        target = (tag.replace("s", "a"), offset)
        pointers.append((symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
    words = [word.partition("(")[0] for word in fields[4:end:2]]
    return _Synset(words, pointers, gloss.partition('"')[0])


def _sense(
    word: str, key: tuple[str, str], attested: bool, synsets: dict[tuple[str, str], _Synset]
) -> Sense:
    synset = synsets[key]
    words = [member.lower() for member in synset.words]
    place = words.index(word)
    described = [synset.definition, *words]
    links = []
    for symbol, target, source, destination in synset.pointers:
        others = synsets[target].words
        if symbol in _HYPERNYMS:
            described += others
        elif source == place + 1:
            links.append((symbol, others[destination - 1].lower()))
        elif symbol == "#m":
            links += [(symbol, other.lower()) for other in others]
    definition = frozenset(re.findall("[a-z]+", " ".join(described).lower()))
    capitalised = synset.words[place][0].isupper()
    return Sense(key[0], attested, capitalised, frozenset(words), definition, links)
