"""Find what each word is made from.

Spelling proposes a base (corner: corn) and the dictionaries confirm it or not. A base with good
evidence is sure, one with some is doubtful, and the rest are coincidences of spelling.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cache
from itertools import takewhile
from pathlib import Path

from ...legality import affixes
from .sources import Sense
from .speech import Speech
from .vocabulary import Sources, frequency


class Evidence(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


_Bases = Iterator[tuple[str, Evidence]]
_FAMILIAR_SIZE = 50
_PLAIN_PREFIXES = ("un", "non", "mis", "anti", "re", "pre", "semi", "multi", "mini", "cyber")
_LATIN_PREFIXES = ("con", "pro", "cum", "per", "com")  # words too, but rarely as parts
_PLAIN_ENDINGS = ("ness", "ism", "ist", "ive", "ious", "ous", "ior", "th", "ess", "ship", "hood")
_DESCRIBING_ENDINGS = ("ful", "less", "like", "y", "ly")
# What a word may lose when another is made from it: pirat(e), comed(y), bacteri(um).
_LOST_ENDINGS = ("", "e", "y", "a", "o", "t", "um", "us", "is", "le", "er", "ce", "ic", "al")
_SHORT_PARTS = ("up", "in", "on", "by", "ox", "go")
# Definitions use these whatever they define.
_EMPTY_WORDS = frozenset(
    ("the", "and", "for", "not", "are", "who", "was", "has", "its", "any", "that", "with", "her")
)
_FAMILIES = Path(__file__).with_name("families.txt")


def _shared_start(word: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(word, other))))


class Morphology:
    def __init__(self, sources: Sources, vocabulary: set[str]) -> None:
        self._sources = sources
        self._vocabulary = vocabulary
        self._speech = Speech(sources.sounds)
        self._lemmas = cache(self._find_lemmas)

    def bases(self) -> dict[str, dict[str, Evidence]]:
        """For each word, the words that it is made from in one step."""
        found: dict[str, dict[str, Evidence]] = defaultdict(dict)

        def add(word: str, base: str, evidence: Evidence) -> None:
            if evidence and base != word and {word, base} <= self._vocabulary:
                found[word][base] = max(evidence, found[word].get(base, evidence))

        for word in sorted(self._vocabulary):
            for base, evidence in self._by_spelling(word):
                add(word, base, evidence)
            for sense in self._senses(word):
                for derived, base, evidence in self._by_meaning(word, sense):
                    add(derived, base, evidence)
        for line in _FAMILIES.read_text("utf-8").splitlines()[1:]:
            base, *relatives = line.split()
            for relative in relatives:
                add(relative, base, Evidence.SURE)
        return dict(found)

    def _by_spelling(self, word: str) -> _Bases:
        inflected = list(self._inflected(word))
        yield from inflected
        if inflected and not self._senses(word):
            return
        derived = list(self._derived(word))
        explained = any(evidence is Evidence.SURE for _, evidence in inflected + derived)
        others = [*derived, *self._prefixed(word), *self._compounded(word, explained)]
        if not explained:
            others += self._embedded(word)
        yield from (pair for pair in others if pair[1] is Evidence.SURE or not explained)
        if word in self._sources.words:
            for other in affixes.respellings(word):
                if not self._senses(word) and other in self._sources.words:
                    yield other, Evidence.SURE

    def _inflected(self, word: str) -> _Bases:
        if self._is_plain_plural(word):
            yield word[:-1], Evidence.SURE
        irregular = set(self._sources.irregular.get(word, ()))
        if word in irregular:  # WordNet's way to say that "bed" is not "be" with an ending
            return
        regular = self._regular_bases(word)
        senses = self._senses(word)
        # GROUND is a noun in its own right, which only happens to look like a form of "grind".
        own_noun = any(sense.attested and sense.part_of_speech == "n" for sense in senses)
        is_name = word in self._sources.names and word not in self._sources.words
        for base in sorted(irregular.union(regular)):
            outranked = base in regular[1:] and frequency(regular[0]) - frequency(base) > 1
            plural = word.endswith("s") and not word.endswith(("us", "is")) and len(base) > 3
            stands_alone = (own_noun and not plural) or (bool(senses) and word.endswith("er"))
            named_group = plural and len(base) > 5  # Americans, but not Downs
            if (is_name and not named_group) or outranked or stands_alone:
                yield base, max(self._evidence(word, base), Evidence.DOUBTFUL)
            else:
                yield base, Evidence.SURE

    def _is_plain_plural(self, word: str) -> bool:
        """DAYS and TAXIS have entries of their own, yet anyone hears a plural in them."""
        base = word[:-1]
        is_noun = any(s.common and s.part_of_speech == "n" for s in self._senses(base))
        spelt_so = word == f"{base}s" and len(base) > 2 and not base.endswith("s")
        return spelt_so and is_noun and self._is_familiar(base) and word in self._sources.words

    def _regular_bases(self, word: str) -> list[str]:
        """The words that take the ending which `word` has, the most frequent first."""
        bases = set()
        for base, ending in affixes.inflections(word):
            tags = {sense.part_of_speech for sense in self._senses(base)}
            takes_ending = not tags.isdisjoint(affixes.INFLECTIONS[ending])
            unanalysed = (
                not (tags and self._senses(word)) and len(base) > 3 and ending not in ("er", "est")
            )
            long_enough = len(base) > 2 or base in _SHORT_PARTS
            if base in self._vocabulary and long_enough and (takes_ending or unanalysed):
                bases.add(base)
        return sorted(bases, key=lambda base: (-frequency(base), base))

    def _derived(self, word: str) -> _Bases:
        for base, ending in affixes.derivations(word):
            if ending == "n" and not word.endswith(("an", "en")):  # Kenyan, woven; not pawn
                continue
            if len(base) > 2 and base in self._vocabulary and base not in _EMPTY_WORDS:
                yield base, self._derivation_evidence(word, base, ending)

    def _derivation_evidence(self, word: str, base: str, ending: str) -> Evidence:
        productive = ending in affixes.PRODUCTIVE
        evidence = self._evidence(word, base)
        if evidence:  # a rare sense will do, except that a letter is not one who lets
            return Evidence.SURE if productive and ending not in ("er", "ers") else evidence
        # A Latin ending may change a long base's sound, as in nation and national.
        keeps_sound = self._speech.begins_with(word, base) or (len(base) > 5 and not productive)
        if not (keeps_sound and self._is_familiar(base)):
            return Evidence.NONE
        senses = self._senses(word)
        if word in self._sources.words:
            coined = not senses and (productive or len(base) > 4)
            describes = ending in _DESCRIBING_ENDINGS and any(
                sense.common and sense.part_of_speech in "ar" for sense in senses
            )
            plain = ending in _PLAIN_ENDINGS and len(base) > 3
            if (
                coined
                or describes
                or plain
                or (productive and len(base) > 5)
                or self._defined_alike(word, base)
            ):
                return Evidence.SURE
        return Evidence.DOUBTFUL if len(base) > 3 or productive else Evidence.NONE

    def _defined_alike(self, word: str, base: str) -> bool:
        """Do their definitions share a telling word, as "royal" for prince and princess?"""
        first, second = (
            {used for sense in self._senses(w) if sense.common for used in sense.definition}
            for w in (word, base)
        )
        return any(frequency(used) < 4.3 for used in first & second)

    def _prefixed(self, word: str) -> _Bases:
        for base, prefix in affixes.unprefixed(word):
            if self._is_familiar(base) or (len(base) > 6 and base in self._sources.words):
                evidence = self._evidence(word, base)
                if not evidence and prefix in _PLAIN_PREFIXES and len(base) > 3:
                    if not self._senses(word) and word in self._sources.words:
                        evidence = Evidence.SURE
                    elif prefix not in ("re", "pre"):
                        evidence = Evidence.DOUBTFUL
                yield base, evidence

    def _compounded(self, word: str, explained: bool) -> _Bases:
        for cut in range(2, len(word) - 1):
            first, second = word[:cut], word[cut:]
            if first in affixes.PREFIXES or first in _LATIN_PREFIXES:
                continue
            if not (self._is_part(first) and self._is_part(second)):
                continue
            if (explained or second in affixes.SUFFIXES) and not self._evidence(word, second):
                continue
            evidence = self._compound_evidence(word, first, second)
            yield from ((part, evidence) for part in (first, second) if len(part) > 2)

    def _embedded(self, word: str) -> _Bases:
        """A long word at either end is rarely chance, whatever the rest is: infra-structure."""
        for size in range(5, len(word) - 2):
            start, end = word[:size], word[-size:]
            likely = Evidence.SURE if size > 5 else Evidence.DOUBTFUL
            if self._is_familiar(start) and self._speech.begins_with(word, start):
                yield start, likely
            if self._is_familiar(end) and self._speech.ends_with(word, end):
                yield end, likely

    def _compound_evidence(self, word: str, first: str, second: str) -> Evidence:
        heard = self._speech.is_said_as(word, first, second)
        meant = sum(len(p) > 2 and self._evidence(word, p) > 0 for p in (first, second))
        also_two_words = any(f"{first}{joint}{second}" in self._sources.senses for joint in "_-")
        if also_two_words and (meant or heard is not False):
            return Evidence.SURE
        shortest = min(len(first), len(second))
        if meant == 2 or (meant and (heard is not False or shortest > 3 or second == "man")):
            return Evidence.SURE
        if shortest < 3:
            return Evidence.NONE
        everyday = min(frequency(first), frequency(second)) > 3.5
        senses = self._senses(word)
        old_name = bool(senses) and all(sense.capitalised for sense in senses)  # Norway
        if (
            everyday
            and not old_name
            and (heard or (shortest > 3 and self._speech.has_consonants_of(word, first, second)))
        ):
            return Evidence.SURE
        if everyday and second == "man" and len(first) > 3:  # its vowel is swallowed
            return Evidence.SURE
        plausible = meant or heard or shortest > 3 or (heard is None and everyday)
        return Evidence.DOUBTFUL if plausible else Evidence.NONE

    def _by_meaning(self, word: str, sense: Sense) -> Iterator[tuple[str, str, Evidence]]:
        """Relatives that no spelling rule finds: French, strength, grey, lab."""
        likely = Evidence.SURE if sense.common else Evidence.DOUBTFUL
        for symbol, other in sense.links:
            shared = _shared_start(word, other)
            derived = symbol == "+" and shared and (len(other), other) < (len(word), word)
            # "French" is a form of France, but "solar" only pertains to the sun.
            pertains = symbol in ("\\", "<") and shared >= (1 if sense.capitalised else 3)
            if derived or pertains:
                yield word, other, likely
            elif symbol == "#m" and sense.capitalised and shared > 1:  # a Dane, a Swede
                is_noun_too = self._is_familiar(word)
                yield word, other, Evidence.DOUBTFUL if is_noun_too else likely
        for other in sense.synonyms:
            if len(other) > 2 and (len(other), other) < (len(word), word):
                yield word, other, self._variant_evidence(word, other, likely)
        for other in sense.definition:
            shared = _shared_start(word, other)
            close = shared > 3 and other[shared:] in _LOST_ENDINGS and other not in _EMPTY_WORDS
            if close and len(word) > len(other):
                yield word, other, likely if shared > 4 else Evidence.DOUBTFUL

    def _variant_evidence(self, word: str, synonym: str, likely: Evidence) -> Evidence:
        respelt = synonym in affixes.respellings(word) or synonym == word.replace("y", "i")
        if respelt or self._speech.are_alike(word, synonym):
            return Evidence.SURE
        if word.startswith(synonym) or word.endswith(synonym):  # a clipping: lab, phone
            # Sharing "lab" is a sure tie only if that is what "lab" usually means.
            usual = any(word in sense.synonyms for sense in self._senses(synonym)[:1])
            return likely if usual else Evidence.DOUBTFUL
        alike = word[0] == synonym[0] and SequenceMatcher(None, word, synonym).ratio() > 0.8
        return Evidence.DOUBTFUL if alike and likely is Evidence.SURE else Evidence.NONE

    def _evidence(self, word: str, base: str) -> Evidence:
        """Does WordNet link the two, or use one to define the other?"""
        best = Evidence.NONE
        for sense in self._senses(word):
            linked = any(base in other.split("_") for _, other in sense.links)
            if linked or any(base in self._lemmas(used) for used in sense.definition - {word}):
                best = max(best, Evidence.SURE if sense.common else Evidence.DOUBTFUL)
        if any(sense.common and word in sense.definition for sense in self._senses(base)):
            return Evidence.SURE
        return best

    def _find_lemmas(self, word: str) -> set[str]:
        return {word, *self._regular_bases(word), *self._sources.irregular.get(word, ())}

    def _senses(self, word: str) -> list[Sense]:
        return self._sources.senses.get(word, [])

    def _is_familiar(self, word: str) -> bool:
        size = self._sources.words.get(word, 100)
        return size <= _FAMILIAR_SIZE and word not in _EMPTY_WORDS and frequency(word) > 2.7

    def _is_part(self, word: str) -> bool:
        return self._is_familiar(word) and (len(word) > 2 or word in _SHORT_PARTS)
