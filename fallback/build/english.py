"""The recipe of the bundled lexicon: four unlike sources over one list of words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
from rich.console import Console
from scipy import sparse

from ..lexicon.columns import Pairs, nearest, unit
from ..lexicon.evidence import Indexes
from ..lexicon.store import Floats
from .assemble import Draft, completed, whiten
from .associations import associate, ties
from .dictionary_links import direct_links
from .encoders import LanguageModel, sentence_vectors, spacy_vectors
from .graphs import graph_vectors, strong_pairs
from .wordlist import WordList, choose_words
from .wordnet import WordNet

_CLUES = 8500
_NEIGHBOURS_OF_A_RARE_WORD = 3
# Associations between these strengths are scaled to 0..1. Weaker ones are left to the vectors.
_WEAKEST_TIE = 0.8
_STRONGEST_TIE = 3.8
# To fit the size limit, a tie with an unfamiliar word must be stronger.
_WEAKEST_FAMILIAR_LINK = 0.17
_WEAKEST_UNFAMILIAR_LINK = 0.22
_WEAKEST_DICTIONARY_LINK = 0.45


def draft_english(spacy_model: str, wordnet_folder: Path, scowl: Path, cache: Path) -> Draft:
    console = Console()
    with console.status("Choosing the words"):
        wordnet = WordNet(wordnet_folder)
        spacy = spacy_vectors(spacy_model)
        words = choose_words(wordnet, scowl, spacy)
    mpnet = sentence_vectors(words.words, cache)
    contexts = _co_occurrence(words, spacy, mpnet)
    both = np.hstack([contexts, unit(mpnet)])
    chances = associate(LanguageModel(cache), words, both)
    with console.status("Fusing the sources"):
        dictionary = direct_links(wordnet, words.words)
        associations = ties(chances, words.familiar)
        tables = {
            "spacy": whiten(contexts, words.familiar, 300),
            "mpnet": whiten(mpnet, words.familiar, 256, power=0.25),
            "wordnet": _graph_table(reduce(add, dictionary.values()).sqrt(), words, 128),
            "smollm": _associates(associations, words, both),
        }
        links = {
            f"wordnet.{kind}": strong_pairs(graph, _WEAKEST_DICTIONARY_LINK)
            for kind, graph in dictionary.items()
            if kind != "example"  # they help the table, but alone they predict no guess
        }
        links["smollm.association"] = _association_links(associations, words.familiar)
        draft = Draft(words.words, words.commonness, (), tables, links, _rare_words(words, spacy))
        return _with_clues_first(draft, _clue_rows(words, chances), words)


def _graph_table(graph: sparse.csr_array, words: WordList, width: int) -> Floats:
    return whiten(graph_vectors(graph, width), words.familiar, width, power=0.25)


def _associates(associations: sparse.csr_array, words: WordList, others: Floats) -> Floats:
    """A word that is no cue has few ties, so the other sources' prediction is added to them."""
    vectors = _graph_table(associations.power(2), words, 192)
    of_cues = vectors * (np.arange(len(vectors)) < words.cues)[:, None]
    return unit(vectors + completed(of_cues, others) / 2)


def _co_occurrence(words: WordList, spacy: Mapping[str, Floats], mpnet: Floats) -> Floats:
    """spaCy's vectors. Words too new for it get one predicted from the sentence encoder's."""
    vectors = np.zeros((len(words.words), len(spacy["word"])), np.float32)
    for row, word in enumerate(words.words):
        spellings = {word.replace(" ", "-"), word.replace(" ", ""), *word.split()}
        for known in sorted(spellings & spacy.keys()):
            vectors[row] += unit(spacy[known])
    return completed(vectors, mpnet)


def _association_links(associations: sparse.csr_array, familiar: int) -> Pairs:
    first, second, strength = strong_pairs(associations, _WEAKEST_TIE)
    strength = (strength - _WEAKEST_TIE) / (_STRONGEST_TIE - _WEAKEST_TIE)
    both_familiar = np.maximum(first, second) < familiar
    kept = strength >= np.where(both_familiar, _WEAKEST_FAMILIAR_LINK, _WEAKEST_UNFAMILIAR_LINK)
    return Pairs(first[kept], second[kept], strength[kept])


def _rare_words(words: WordList, spacy: Mapping[str, Floats]) -> dict[str, Sequence[int]]:
    """An inflection borrows its base's row, and another rare word those of its nearest words."""
    rows = {word: row for row, word in enumerate(words.words)}
    lenders = [word for word in words.words if word in spacy]
    borrowers = [word for word in words.rare if word not in words.bases]
    vectors = whiten(np.stack([spacy[word] for word in lenders + borrowers]), len(lenders), 300)
    found, _ = nearest(vectors[len(lenders) :], vectors[: len(lenders)], _NEIGHBOURS_OF_A_RARE_WORD)
    rare: dict[str, Sequence[int]] = {
        word: [rows[base]] * _NEIGHBOURS_OF_A_RARE_WORD
        for word, base in words.bases.items()
        if word not in rows
    }
    rare.update(zip(borrowers, np.array([rows[word] for word in lenders])[found].tolist()))
    return rare


def _clue_rows(words: WordList, chances: sparse.csr_array) -> Indexes:
    """Of the allowed words, those that come to mind most readily: they are concrete and plain."""
    readiness = chances[: words.familiar].sqrt().sum(axis=0)[: words.familiar]
    readiness /= 10 ** (0.25 * np.array(words.commonness[: words.familiar]))
    readiness[[word in words.sure_clues for word in words.words[: words.familiar]]] = np.inf
    allowed = [row for row in np.argsort(-readiness) if words.words[row] not in words.not_clues]
    return np.sort(allowed[:_CLUES])


def _with_clues_first(draft: Draft, clues: Indexes, words: WordList) -> Draft:
    order = np.concatenate([clues, np.setdiff1d(np.arange(len(draft.words)), clues)])
    new_row = np.argsort(order)
    return replace(
        draft,
        words=[draft.words[row] for row in order],
        commonness=[draft.commonness[row] for row in order],
        is_name=[draft.words[row] in words.names for row in clues],
        tables={name: vectors[order] for name, vectors in draft.tables.items()},
        links={
            kind: Pairs(new_row[first], new_row[second], strength)
            for kind, (first, second, strength) in draft.links.items()
        },
        rare_words={word: new_row[list(rows)].tolist() for word, rows in draft.rare_words.items()},
    )
