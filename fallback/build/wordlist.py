"""Which words the lexicon holds, and which of them may be given as clues."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import wordfreq

from ..legality import check_clue
from ..legality.unfit import empty_words, offensive_words
from ..lexicon.columns import unit
from ..lexicon.store import Floats
from ..lexicon.vocabulary import slips
from ..text import spelling
from .forms.sources import read_scowl
from .wordnet import WordNet

_HERE = Path(__file__).parent
# Frequencies are on the Zipf scale: 3 is once in a million words, and 6 once in a thousand.
_LEAST_FOR_A_ROW = 2.55
_LEAST_FOR_A_DICTIONARY_WORD = 2.1
_LEAST_FOR_AN_INFLECTION = 4.2
# The least frequency for a clue, by SCOWL size: the smaller the size, the better known the word.
_LEAST_FOR_A_CLUE = {10: 2.9, 20: 2.9, 35: 2.9, 40: 3.0, 50: 3.2}
_SAME_MEANING = 0.62
_LEAST_FOR_A_CUE = 3.98
_MANY_SENSES = 8000  # the commonest words


@dataclass(frozen=True)
class WordList:
    """`words` begins with the `familiar` ones, from which clues are drawn, commonest first.

    They and the likeliest cards after them are the `cues`, which the slow language model reads.
    """

    words: list[str]
    commonness: list[float]
    familiar: int
    cues: int
    names: set[str]
    sure_clues: set[str]
    not_clues: set[str]
    # Known words with no row of their own, and among them each inflection's base.
    rare: list[str]
    bases: dict[str, str]
    # How each word is usually written.
    usual: list[str]
    # By row, the cues that may have further senses, each written as a name if it is also one.
    ambiguous: dict[int, str]


def commonness(word: str) -> float:
    """On the Zipf scale. Phrases are not counted, and are all taken to be uncommon."""
    return _LEAST_FOR_A_ROW if " " in word else float(wordfreq.zipf_frequency(word, "en"))


def never_clues() -> set[str]:
    return {*_listed(_HERE / "not_clues.txt"), *offensive_words(), *empty_words()}


def choose_words(wordnet: WordNet, scowl: Path, vectors: Mapping[str, Floats]) -> WordList:
    """`vectors` tell an inflection (tables) from a word that only looks like one (Avengers)."""
    sizes = read_scowl(scowl, "words")
    capitalised = {**read_scowl(scowl, "proper-names"), **read_scowl(scowl, "upper")}
    names = set(_listed(_HERE / "names.txt"))
    culture = _culture()
    chosen = {*names, *_listed(_HERE / "more_clues.txt")}
    listed = [*sorted(chosen), *_listed(_HERE / "forms" / "recent.txt"), *culture]
    spelled = dict.fromkeys(map(spelling, wordfreq.iter_wordlist("en")))
    frequent = [word for word in spelled if word.isascii() and word.isalpha()]

    words = dict.fromkeys(listed)
    bases = {}
    for word in frequent:
        base, zipf = wordnet.base(word), commonness(word)
        in_dictionary = sizes.get(word, 99) <= 50
        if zipf < (_LEAST_FOR_A_DICTIONARY_WORD if in_dictionary else _LEAST_FOR_A_ROW):
            continue
        if wordnet.lemma(word) != word and zipf < _LEAST_FOR_AN_INFLECTION and base in spelled:
            plain = in_dictionary and word.endswith(("ed", "ing", "est", "es"))
            if _similarity(word, base, vectors) > _SAME_MEANING - 0.25 * plain:
                bases[word] = base
                word = base
        words[word] = None
    words.update({phrase: None for phrase in wordnet.lemmas if _is_set(phrase, wordnet, vectors)})

    familiar = {word for word in words if word in chosen or _is_familiar(word, sizes, wordnet)}
    blocked = never_clues()
    cues = {*familiar, *listed, *(word for word in words if _is_cue(word, sizes, wordnet))}
    ordered = sorted(words, key=lambda w: (w not in familiar, w not in cues, -commonness(w), w))
    usual = [
        word if _is_lower_case(word, sizes, wordnet) else culture.get(word, word.title())
        for word in ordered
    ]
    also_names = names | {word for word, size in capitalised.items() if size <= 50}
    rare = [w for w in frequent if w not in words and (w in bases or w in vectors) and len(w) > 2]
    rare = [w for w in rare if w in bases or w in capitalised or not _is_misspelt(w, sizes)]
    return WordList(
        words=ordered,
        commonness=list(map(commonness, ordered)),
        familiar=len(familiar),
        cues=len(cues),
        names=names,
        sure_clues=chosen,
        not_clues={
            word
            for word in familiar
            if {word, wordnet.base(word)} & blocked or not check_clue(word, ()).legal
        },
        rare=rare,
        bases=bases,
        usual=usual,
        ambiguous={
            row: culture.get(word) or (word.title() if word in also_names else usual[row])
            for row, word in enumerate(ordered)
            if row < _MANY_SENSES or word in culture or word in names
        },
    )


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def _listed(path: Path) -> list[str]:
    return [word for line in _lines(path) for word in line.lower().split()]


def _culture() -> dict[str, str]:
    """Each entry as it is written, by the lexicon's spelling of it."""
    entries = (entry for line in _lines(_HERE / "culture.txt") for entry in line.split(", "))
    return {spelling(entry): entry for entry in entries}


def _is_cue(word: str, sizes: Mapping[str, int], wordnet: WordNet) -> bool:
    """A common word, or a thing with a well-known name, such as a centaur."""
    if commonness(word) >= _LEAST_FOR_A_CUE:
        return True
    senses = wordnet.senses(word)
    if not senses or sizes.get(word, 99) > 50 or wordnet.lemma(word) != word:
        return False
    return wordnet.synsets[max(senses, key=senses.__getitem__)].is_concrete


def _similarity(word: str, other: str, vectors: Mapping[str, Floats]) -> float:
    both = word in vectors and other in vectors
    return float(unit(vectors[word]) @ unit(vectors[other])) if both else 0.0


def _is_misspelt(word: str, sizes: Mapping[str, int]) -> bool:
    return word not in sizes and any(sizes.get(slip, 99) <= 35 for slip in slips(word))


def _is_set(phrase: str, wordnet: WordNet, vectors: Mapping[str, Floats]) -> bool:
    """A phrase in wide use, such as "ice cream", is also met hyphenated or run together."""
    parts = phrase.split()
    if len(parts) != 2 or not all(len(part) > 2 and part.isalpha() for part in parts):
        return False
    is_noun = any(key[0] == "n" for key in wordnet.senses(phrase))
    return is_noun and ("-".join(parts) in vectors or "".join(parts) in vectors)


def _is_lower_case(word: str, sizes: Mapping[str, int], wordnet: WordNet) -> bool:
    written = (lemma for key in wordnet.senses(word) for lemma in wordnet.synsets[key].lemmas)
    return sizes.get(word, 99) <= 50 or word in (lemma.replace("-", " ") for lemma in written)


def _is_familiar(word: str, sizes: Mapping[str, int], wordnet: WordNet) -> bool:
    """A well-known word, in its dictionary form, whose main sense is no name and no adverb."""
    senses = wordnet.senses(word)
    if (
        len(word) < 3
        or not senses
        or commonness(word) < _LEAST_FOR_A_CLUE.get(sizes.get(word, 0), 9)
    ):
        return False
    main = max(senses, key=senses.__getitem__)
    plain = [key for key in senses if word in wordnet.synsets[key].lemmas]
    if word.endswith("ed") and wordnet.base(word) != word:
        return bool(plain) and main[0] == "a" and commonness(word) > commonness(wordnet.base(word))
    return any(key[0] != "r" and senses[key] > 0.8 for key in plain) and main[0] != "r"
