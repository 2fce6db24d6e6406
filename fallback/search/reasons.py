"""Why a clue fits a card, and what the lexicon makes of a word, in words that claim no more."""

from __future__ import annotations

from collections.abc import Iterable

from ..lexicon import Lexicon, load_lexicon
from ..lexicon.listener import OWN, real_chance, strangers
from ..lexicon.vocabulary import BORROWED
from ..text import spelling
from ..tuning import SEARCH_TUNING

_REASONS = {
    "notes.tie": "the word notes tie them together",
    "notes.loose": "a loose link in the word notes",
    "spacy": "turns up in the same contexts",
    "smollm.association": "one brings the other to mind",
    "smollm": "they bring the same things to mind",
    "wordnet": "close in the dictionary",
    "wordnet.category": "one is a kind of the other",
    "wordnet.definition": "one helps to define the other",
    "wordnet.phrase": "they form a phrase or compound",
    "wordnet.related": "related in the dictionary",
    "wordnet.synonym": "synonyms",
}
# These say more to a person than any closeness does, so one is named whenever it is strong.
_TELLING_LINKS = ("wordnet.synonym", "wordnet.category", "wordnet.phrase", "notes.tie")
_STRONG_LINK = 0.7
_LIKELY_REAL = 0.75


def reason_for(clue: str, target: str, lexicon: Lexicon) -> str:
    """Name the feature that does most to tie the target to the clue, if any really does."""
    for word in (target, clue):
        if not lexicon.knows(word):
            return f"a guess: the lexicon barely knows {word.upper()}"
    evidence, weights = lexicon.evidence([target], [clue]), lexicon.weights
    for kind in _TELLING_LINKS:
        if evidence.logits({kind: 1.0}).item() >= _STRONG_LINK:
            return _REASONS[kind]
    if real_chance(evidence.logits(strangers(lexicon)[OWN].listener), SEARCH_TUNING) < _LIKELY_REAL:
        return "a weak link, which a teammate may not see"
    parts = {
        name: evidence.logits({n: weights.get(n, 0.0) for n in (name, f"{name}.excess")}).item()
        for name in (*evidence.cosines, *evidence.link_kinds)
    }
    return _REASONS.get(max(parts, key=parts.__getitem__), "close in meaning")


def word_notes(words: Iterable[str], lexicon: Lexicon | None = None) -> list[str]:
    """One message for each word that the lexicon barely knows, with a likely typo's fix."""
    lexicon = lexicon or load_lexicon()
    return [_note(word, lexicon) for word in dict.fromkeys(words) if not lexicon.knows(word)]


def _note(word: str, lexicon: Lexicon) -> str:
    vocabulary, name = lexicon.vocabulary, word.upper()
    rows, familiarity = vocabulary.entry(word)
    read_as = [vocabulary.words[row].upper() for row in rows]
    plain = spelling(word)
    if len(rows) == 1 and vocabulary.words[rows[0]].replace(" ", "") == plain.replace(" ", ""):
        return f"{name} is barely known: the lexicon has met the word, but may mistake its meaning."
    if correction := vocabulary.correction(word):
        return f"{name} is not in the lexicon: did you mean {correction.upper()}?"
    if not rows:
        return f"{name} is not in the lexicon: clues cannot take its meaning into account."
    if " " in plain:
        return f"{name} is barely known: it is read word by word, as {' + '.join(read_as)}."
    if familiarity >= BORROWED:
        return f"{name} is barely known: its meaning is borrowed from {', '.join(read_as)}."
    return f"{name} is not in the lexicon: it is read as {' + '.join(read_as)}, by its spelling."
