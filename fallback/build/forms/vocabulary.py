"""Decide which spellings are English words or names, which abbreviations, and which foreign."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from wordfreq import top_n_list, zipf_frequency

from ...legality.wordforms import Kind
from ...text import fold
from ..bundled_notes import bundled_notes, mentions, one_word_names, run_together
from .sources import Sense

_LANGUAGES = ("es", "fr", "de", "it", "pt", "nl", "sv", "pl", "id", "tr")
_RECENT_WORDS = Path(__file__).with_name("recent.txt")
_LETTERS = re.compile("[a-z]+")
# Frequencies are on the Zipf scale: 3 is once in a million words, 2 once in ten million.
_EVERYDAY = 3.4
_IN_USE = 2.2
_IN_USE_AS_ONE_WORD = 1.8
_EVERYDAY_SIZE = 35
_DICTIONARY_SIZE = 70


@dataclass(frozen=True)
class Sources:
    senses: Mapping[str, list[Sense]]
    irregular: Mapping[str, list[str]]
    words: Mapping[str, int]  # SCOWL sizes
    names: Mapping[str, int]
    abbreviations: Mapping[str, int]
    sounds: Mapping[str, list[list[str]]]
    foreign_words: Set[str]
    foreign_names: Set[str]


def frequency(word: str, language: str = "en") -> float:
    return float(zipf_frequency(word, language))


def classify(sources: Sources) -> dict[str, Kind]:
    """The kind of every spelling that the table lists. The first source to claim one wins."""
    dictionary = {word for word, size in sources.words.items() if size <= _DICTIONARY_SIZE}
    dictionary.update(_RECENT_WORDS.read_text("utf-8").split())
    kinds = {word: Kind.WORD for word in dictionary if len(word) > 1 or word in "aio"}

    def claim(word: str) -> None:
        kinds.setdefault(word, Kind.ABBREVIATION if _is_spelled_out(word, sources) else Kind.WORD)

    for word, size in sources.names.items():
        if size <= 60:
            claim(word)
    for word, senses in sources.senses.items():
        if frequency(word) > 0 or not all(sense.capitalised for sense in senses):
            claim(word)
    for word in _noted_words(kinds):
        claim(word)
    for word in _foreign_words():
        kinds.setdefault(
            word, Kind.NAME_OR_FOREIGN if _may_be_a_name(word, sources) else Kind.FOREIGN
        )
    for word in (*sources.words, *sources.names, *sources.abbreviations):
        if word not in kinds and frequency(word) >= 1.5:
            claim(word)
    for word in top_n_list("en", 120_000):
        plain = fold(word)
        in_use = plain not in kinds and frequency(word) >= _IN_USE
        if in_use and not _is_mostly_foreign(word) and not _is_misspelt(plain, sources):
            claim(plain)
    for word, size in sources.words.items():
        if size <= _EVERYDAY_SIZE and len(word) > 2 and frequency(word) >= _EVERYDAY:
            kinds[word] = Kind.EVERYDAY
    return {word: kind for word, kind in kinds.items() if _LETTERS.fullmatch(word)}


def _is_spelled_out(word: str, sources: Sources) -> bool:
    """FBI and "blvd" are abbreviations; NASA is said as a word, and counts as one."""
    if len(word) < 3 or not re.search("[aeiouy]", word):
        return True
    spoken = sources.sounds.get(word)
    if not spoken:
        return len(word) == 3 or word in sources.abbreviations
    syllables = sum(sound[-1].isdigit() for sound in spoken[0])
    said_in_full = word in sources.abbreviations and len(spoken[0]) > len(word) + 1
    return syllables >= len(word) or said_in_full


def _noted_words(known: Mapping[str, Kind]) -> list[str]:
    """The names and slang that the notes describe or agree on, except phrases run together."""
    notes = bundled_notes()
    listed = {word for word, count in mentions(notes).items() if count > 1} - run_together(notes)

    def is_a_phrase(word: str) -> bool:
        halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        return any(all(w in known and frequency(w) > 3 for w in half) for half in halves)

    described = one_word_names(notes)
    return [
        word
        for word in sorted(described | listed)
        if (frequency(word) >= _IN_USE_AS_ONE_WORD or not is_a_phrase(word))
        and (word in described or (frequency(word) > 0 and not _is_mostly_foreign(word)))
        and not (f"{word}s" in known and frequency(f"{word}s") > 3)  # CANVAS is no plural of CANVA
    ]


def _foreign_words() -> Iterator[str]:
    for language in _LANGUAGES:
        for word in top_n_list(language, 8000):
            # One that English also uses often, such as "grande", is left in doubt.
            rare_in_english = frequency(fold(word)) < _EVERYDAY
            if len(word) > 2 and rare_in_english and _is_mostly_foreign(word, margin=1.5):
                yield fold(word)


def _may_be_a_name(word: str, sources: Sources) -> bool:
    """A spelling list tells SARKOZY from FROMAGE. HOLLANDE is a word too, but one that travels."""
    if word not in sources.foreign_words or word in sources.foreign_names or word in sources.names:
        return True
    abroad = _frequencies_abroad(word)
    return abroad[4] > 0 and abroad[0] - abroad[4] < 2


def _frequencies_abroad(word: str) -> list[float]:
    return sorted((frequency(word, language) for language in _LANGUAGES), reverse=True)


def _is_mostly_foreign(word: str, margin: float = 1.2) -> bool:
    abroad = _frequencies_abroad(word)
    # A famous name is about as frequent in many languages; a word belongs to a few.
    is_name = abroad[4] >= 2.8 and abroad[0] - abroad[4] < 1.5
    return abroad[0] - frequency(fold(word)) >= margin and not is_name


def _is_misspelt(word: str, sources: Sources) -> bool:
    """Drawn out ("sooo"), run together ("ofthe"), or one slip from a far more frequent word."""
    if re.search(r"(.)\1\1", word):
        return True
    cuts = range(2, len(word) - 1)
    if any(min(frequency(word[:cut]), frequency(word[cut:])) > 6.3 for cut in cuts):
        return True
    return len(word) > 6 and any(
        slip in sources.words and slip[0] == word[0] and frequency(slip) - frequency(word) > 1.5
        for slip in _slips(word)
        if not word.startswith(slip)
    )


def _slips(word: str) -> Iterator[str]:
    for cut in range(len(word)):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[0] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
