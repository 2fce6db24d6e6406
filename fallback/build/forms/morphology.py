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
from os.path import commonprefix

from ... import affixes
from .sources import Sense
from .vocabulary import Sources, frequency


class Evidence(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


_Bases = Iterator[tuple[str, Evidence]]
_FAMILIAR_SIZE = 50
_PLAIN_PREFIXES = ("un", "non", "mis", "anti", "re", "pre", "semi", "multi", "mini", "cyber")
_SHORT_PARTS = ("up", "in", "on", "by", "ox", "go")
# Definitions use these whatever they define.
_EMPTY_WORDS = frozenset(
    ("the", "and", "for", "not", "are", "who", "was", "has", "its", "any", "that", "with", "her")
)
# WordNet lists only the irregular forms that are not words in their own right.
_OTHER_IRREGULAR = {"people": "person", "pence": "penny", "dice": "die", "worse": "bad"}


class Morphology:
    def __init__(self, sources: Sources, vocabulary: set[str]) -> None:
        self._sources = sources
        self._vocabulary = vocabulary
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
        return dict(found)

    def _by_spelling(self, word: str) -> _Bases:
        inflected = list(self._inflected(word))
        yield from inflected
        if inflected and not self._senses(word):
            return
        derived = list(self._derived(word))
        explained = any(evidence is Evidence.SURE for _, evidence in inflected + derived)
        others = [*derived, *self._prefixed(word), *self._compounded(word, explained)]
        yield from (pair for pair in others if pair[1] is Evidence.SURE or not explained)
        if word in self._sources.words:
            for other in affixes.respellings(word):
                if not self._senses(word) and other in self._sources.words:
                    yield other, Evidence.SURE

    def _inflected(self, word: str) -> _Bases:
        irregular = set(self._sources.irregular.get(word, ()))
        if word in irregular:  # WordNet's way to say that "bed" is not "be" with an ending
            return
        if word in _OTHER_IRREGULAR:
            yield _OTHER_IRREGULAR[word], Evidence.SURE
        regular = self._regular_bases(word)
        senses = self._senses(word)
        # GROUND is a noun in its own right, which only happens to look like a form of "grind".
        own_noun = any(sense.common and sense.part_of_speech == "n" for sense in senses)
        is_name = word in self._sources.names and word not in self._sources.words
        for base in sorted(irregular.union(regular)):
            outranked = base in regular[1:] and frequency(regular[0]) - frequency(base) > 1
            plural = word.endswith("s") and not word.endswith(("us", "is")) and len(base) > 3
            stands_alone = (own_noun and not plural) or (bool(senses) and word.endswith("er"))
            if is_name or outranked or stands_alone:
                yield base, max(self._evidence(word, base), Evidence.DOUBTFUL)
            else:
                yield base, Evidence.SURE

    def _regular_bases(self, word: str) -> list[str]:
        """The words that take the ending which `word` has, the most frequent first."""
        bases = set()
        for base, ending in affixes.inflections(word):
            tags = {sense.part_of_speech for sense in self._senses(base)}
            takes_ending = not tags.isdisjoint(affixes.INFLECTIONS[ending])
            unanalysed = not self._senses(word) and len(base) > 3 and ending not in ("er", "est")
            long_enough = len(base) > 2 or base in _SHORT_PARTS
            if base in self._vocabulary and long_enough and (takes_ending or unanalysed):
                bases.add(base)
        return sorted(bases, key=lambda base: (-frequency(base), base))

    def _derived(self, word: str) -> _Bases:
        undefined = not self._senses(word)
        for base, ending in affixes.derivations(word):
            if len(base) < 3 or base not in self._vocabulary or base in _EMPTY_WORDS:
                continue
            evidence = self._evidence(word, base)
            if not evidence and self._is_familiar(base):
                productive = ending in affixes.PRODUCTIVE
                if productive and not self._begins_with_sound(word, base):
                    continue
                if undefined and word in self._sources.words and (productive or len(base) > 4):
                    evidence = Evidence.SURE
                elif len(base) > 3 or productive:
                    evidence = Evidence.DOUBTFUL
            yield base, evidence

    def _prefixed(self, word: str) -> _Bases:
        for base, prefix in affixes.unprefixed(word):
            if self._is_familiar(base):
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
            if first in affixes.PREFIXES or not (self._is_part(first) and self._is_part(second)):
                continue
            if (explained or second in affixes.SUFFIXES) and not self._evidence(word, second):
                continue
            evidence = self._compound_evidence(word, first, second)
            yield from ((part, evidence) for part in (first, second) if len(part) > 2)

    def _compound_evidence(self, word: str, first: str, second: str) -> Evidence:
        if any(f"{first}{joint}{second}" in self._sources.senses for joint in "_-"):
            return Evidence.SURE
        meant = sum(len(p) > 2 and self._evidence(word, p) > 0 for p in (first, second))
        heard = self._sounds_like(word, first, second)
        shortest = min(len(first), len(second))
        if meant == 2 or (meant and (heard is not False or shortest > 3 or second == "man")):
            return Evidence.SURE
        if shortest < 3:
            return Evidence.NONE
        everyday = min(frequency(first), frequency(second)) > 3.5
        if heard and everyday and (shortest > 3 or not self._senses(word)):
            return Evidence.SURE
        if heard is None and everyday and shortest > 3:
            return Evidence.SURE
        plausible = meant or heard or shortest > 3 or (heard is None and everyday)
        return Evidence.DOUBTFUL if plausible else Evidence.NONE

    def _by_meaning(self, word: str, sense: Sense) -> Iterator[tuple[str, str, Evidence]]:
        """Relatives that no spelling rule finds: French, strength, grey, lab."""
        likely = Evidence.SURE if sense.common else Evidence.DOUBTFUL
        for symbol, other in sense.links:
            shared = len(commonprefix((word, other)))
            if symbol == "+" and shared and (len(other), other) < (len(word), word):
                yield word, other, likely
            elif symbol in ("\\", "<") and shared >= (1 if sense.capitalised else 3):
                yield word, other, likely
            elif symbol == "#m" and sense.capitalised and shared > 1:  # a Dane, a Swede
                is_noun_too = self._is_familiar(word)
                yield word, other, Evidence.DOUBTFUL if is_noun_too else likely
        for other in sense.synonyms:
            if len(other) > 2 and (len(other), other) < (len(word), word):
                yield word, other, self._variant_evidence(word, other, likely)
        for other in sense.definition:
            shared = len(commonprefix((word, other)))
            if len(word) > len(other) and shared >= max(4, len(other) - 2):
                yield word, other, likely if shared > 4 else Evidence.DOUBTFUL

    def _variant_evidence(self, word: str, synonym: str, likely: Evidence) -> Evidence:
        sounds = self._sounds(word)
        if synonym in affixes.respellings(word) or sounds & self._sounds(synonym):
            return Evidence.SURE
        if word.startswith(synonym) or word.endswith(synonym):  # a clipping: lab, phone
            return likely
        alike = word[0] == synonym[0] and SequenceMatcher(None, word, synonym).ratio() >= 0.8
        return Evidence.DOUBTFUL if alike else Evidence.NONE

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

    def _sounds(self, word: str) -> set[str]:
        """The word's pronunciations, without stress."""
        spoken = self._sources.sounds.get(word, ())
        return {"".join(f"{sound.rstrip('012')} " for sound in sounds) for sounds in spoken}

    def _begins_with_sound(self, word: str, base: str) -> bool:
        whole, parts = self._sounds(word), self._sounds(base)
        return not (whole and parts) or any(w.startswith(tuple(parts)) for w in whole)

    def _sounds_like(self, word: str, first: str, second: str) -> bool | None:
        """Is it said as the two parts, both stressed? True for snowshoe, false for carpet."""
        if not (self._sounds(word) and self._sounds(first) and self._sounds(second)):
            return None
        joined = {a + b for a in self._sounds(first) for b in self._sounds(second)}
        spoken = self._sources.sounds[word]
        stresses = max(sum(sound[-1] in "12" for sound in sounds) for sounds in spoken)
        return stresses > 1 and not joined.isdisjoint(self._sounds(word))
