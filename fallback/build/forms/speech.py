"""Pronunciation as evidence: a real part of a word keeps its sound."""

from __future__ import annotations

import re
from collections.abc import Mapping


class Speech:
    def __init__(self, pronunciations: Mapping[str, list[list[str]]]) -> None:
        self._pronunciations = pronunciations

    def are_alike(self, word: str, other: str) -> bool:
        return not self._sounds(word).isdisjoint(self._sounds(other))

    def begins_with(self, word: str, base: str) -> bool:
        """False for mother and moth; true if either pronunciation is unknown."""
        whole, starts = self._sounds(word), tuple(self._sounds(base))
        return not (whole and starts) or any(sound.startswith(starts) for sound in whole)

    def ends_with(self, word: str, base: str) -> bool:
        whole, ends = self._sounds(word), tuple(self._sounds(base))
        return not (whole and ends) or any(sound.endswith(ends) for sound in whole)

    def is_said_as(self, word: str, first: str, second: str) -> bool | None:
        """Is it the two parts, both stressed? True for snowshoe, false for carpet."""
        whole, starts, ends = map(self._sounds, (word, first, second))
        if not (whole and starts and ends):
            return None
        stresses = max(sum(s[-1] in "12" for s in spoken) for spoken in self._pronunciations[word])
        return stresses > 1 and any(start + end in whole for start in starts for end in ends)

    def has_consonants_of(self, word: str, first: str, second: str) -> bool:
        """True for scarecrow, whose vowels drift, or an unknown word; false for plea-sure."""
        whole, starts, ends = (
            {re.sub(r"[AEIOU]\w ", "", sound) for sound in self._sounds(part)}
            for part in (word, first, second)
        )
        return not whole or any(start + end in whole for start in starts for end in ends)

    def _sounds(self, word: str) -> set[str]:
        """The word's pronunciations, without stress."""
        spoken = self._pronunciations.get(word, ())
        return {"".join(f"{sound.rstrip('012')} " for sound in sounds) for sounds in spoken}
