"""Read what WordNet and the spelling lists say about spelling and word formation."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...text import fold
from ..wordnet import BROADER, WordNet

_FOREIGN_LISTS = dict.fromkeys(
    ("spanish", "french", "ngerman", "italian", "portuguese", "dutch", "polish"), "utf-8"
) | {"swedish": "latin-1"}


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


def read_senses(wordnet: WordNet) -> dict[str, list[Sense]]:
    """Every lower-cased WordNet word and phrase, with its senses."""
    senses = {
        word: [_sense(word, key, attested, wordnet) for key, attested in keys]
        for word, keys in wordnet.index.items()
    }
    for meanings in senses.values():
        if any(sense.attested for sense in meanings):
            for sense in meanings:
                sense.common = sense.attested
    return senses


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


def read_foreign(folder: Path) -> tuple[set[str], set[str]]:
    """The folded words, and the folded names, in other languages' spelling lists."""
    words: set[str] = set()
    names: set[str] = set()
    for language, encoding in _FOREIGN_LISTS.items():
        if not (folder / language).is_file():
            raise FileNotFoundError(f"no {folder / language}; install the package 'w{language}'")
        for word in (folder / language).read_text(encoding).split():
            # German gives every noun a capital, so there a capital marks no name.
            (words if word.islower() or language == "ngerman" else names).add(fold(word))
    return words, names


def _sense(word: str, key: str, attested: bool, wordnet: WordNet) -> Sense:
    def lemmas(key: str) -> list[str]:
        return [lemma.lower().replace(" ", "_") for lemma in wordnet.synsets[key].lemmas]

    synset, words = wordnet.synsets[key], lemmas(key)
    place = words.index(word)
    described = [synset.definition, *words]
    links = []
    for symbol, other, from_lemma, to_lemma in synset.pointers:
        if symbol in BROADER:
            described += lemmas(other)
        elif from_lemma == place + 1:
            links.append((symbol, lemmas(other)[to_lemma - 1]))
        elif symbol == "#m":
            links += [(symbol, lemma) for lemma in lemmas(other)]
    definition = frozenset(re.findall("[a-z]+", " ".join(described).lower()))
    capitalised = synset.lemmas[place][0].isupper()
    return Sense(key[0], attested, capitalised, frozenset(words), definition, links)
