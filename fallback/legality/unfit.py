"""Words that the rules allow, but that we never give as a clue, whoever proposes them."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from ..text import fold


def why_unfit(clue: str) -> str | None:
    word = fold(clue).replace("-", "").replace("'", "")
    if word in offensive_words():
        return "That word may give offence."
    return "That word points at nothing." if word in empty_words() else None


@cache
def offensive_words() -> frozenset[str]:
    """Slurs, profanity and the like, in all their forms."""
    return frozenset(form for word in _listed("offensive_words.txt") for form in _forms(word))


@cache
def empty_words() -> frozenset[str]:
    return frozenset(_listed("empty_words.txt"))


def _forms(word: str) -> list[str]:
    if word.endswith("e"):
        return [word, f"{word}s", f"{word}d", f"{word[:-1]}ing", f"{word}ing"]
    if word.endswith("y") and word[-2] not in "aeiou":
        return [word, f"{word[:-1]}ies"]
    plural = f"{word}es" if word.endswith(("s", "x", "ch", "sh", "o")) else f"{word}s"
    stem = word + word[-1] if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", word) else word
    return [word, plural, f"{word}s", f"{stem}ed", f"{stem}ing"]


def _listed(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]
