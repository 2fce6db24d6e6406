"""The one spelling under which words are compared, and the one way to count them aloud."""

from __future__ import annotations

import re
import unicodedata

# Letters and marks that Unicode does not decompose into ASCII.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014", "-")
)
_INVISIBLE = ("Mn", "Cf")  # accents; zero-width characters and byte order marks


def fold(text: str) -> str:
    """Lower-case `text`, strip its accents, and trim and collapse its spaces."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
        text = "".join(c for c in decomposed if unicodedata.category(c) not in _INVISIBLE)
    return " ".join(text.lower().split())


def count_of(number: int, noun: str) -> str:
    """Such as "1 clue" or "1,200 clues"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spelling(text: str) -> str:
    """How the lexicon spells a text: folded, with single spaces for all punctuation."""
    plain = re.sub(r"['\u2019]s\b|['\u2019.]", "", fold(text))
    return " ".join(re.findall(r"[^\W_]+", plain))
