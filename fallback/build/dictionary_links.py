"""WordNet as a source: direct links between words, by kind."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from ..legality.affixes import splits
from ..text import spelling
from .wordnet import BROADER, WordNet

_NARROWER = ("~", "~i")
# Words of a definition that say nothing about its subject.
_FILLERS = frozenset(
    """a an and any are as at be been being but by can e eg especially etc for from had has have he
    her his i if in into is it its made more not of often on one or other s she so some someone
    something such than that the their them they this to used usually was we were when where which
    who whose will with you your""".split()  # noqa: SIM905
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
    for symbol, other, *_ in synset.pointers:
        if symbol not in BROADER + _NARROWER:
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
        halves = [lemma.split()] if " " in lemma else splits(lemma)
        for parts in halves:
            if len(parts) == 2 and parts[0] in rows and parts[1] in rows:
                links["phrase"][rows[parts[0]], rows[parts[1]]] = 1.0
    return {kind: _symmetric(pairs, len(words)) for kind, pairs in sorted(links.items())}


def _symmetric(pairs: dict[tuple[int, int], float], size: int) -> sparse.csr_array:
    graph = sparse.csr_array((list(pairs.values()), tuple(zip(*pairs))), (size, size), np.float32)
    return graph.maximum(graph.T)
