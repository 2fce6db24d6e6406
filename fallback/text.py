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

_SIGN = r"""[^\w\s:"'\u2018\u201c(\[]"""
_BEFORE_A_LETTER = r"(?=[^\W\d])"
_SURE = "|".join(
    (
        rf"{_SIGN}{{1,3}}\s+|[-+\u2013\u2022]{_BEFORE_A_LETTER}|\[[ x]?\]\s*",  # bullets and boxes
        rf"\d+[.)]+(?:\s+|{_BEFORE_A_LETTER})|\(?[a-z]\)\s+",  # 1. and a)
    )
)
_POSSIBLE = "|".join(
    (
        r"(?:no\.? ?)?[#(\[]?\d+(?:\.\d+)*(?:\s*[-.):\]/°\u2013\u2014]+\s*|\s+)",  # any number
        r"\(?(?:[a-z]|[ivxl]+)[.)]+\s+|[a-z]{1,2}\)",  # letters and Roman numerals
        rf"{_SIGN}{{1,3}}(?=\w)|o\t",  # the latter is one of Word's bullets
    )
)
_SURE_MARKER = re.compile(rf"^(?:{_SURE}){{1,3}}(?=\S)", re.IGNORECASE)
_ANY_MARKER = re.compile(rf"^(?:{_POSSIBLE}|{_SURE})(?:{_SURE}){{0,2}}(?=\S)", re.IGNORECASE)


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


def without_marker(line: str, *, in_a_list: bool = False) -> str:
    """The line without the bullets or numbers before it.

    Some openings, as in 7 UP or E. COLI, count only `in_a_list` whose other lines have them too.
    """
    return (_ANY_MARKER if in_a_list else _SURE_MARKER).sub("", line.strip())


def without_hashes(text: str) -> str:
    """In a list that runs `#1`, `#2` or is mostly like that, the hashes start no comments."""
    unhashed, count = re.subn(r"(?m)^ *# ?(?=\d)", "", text)
    most = count * 2 > len(re.findall(r"(?m)^ *(?:[^#\s]|# ?\d)", text))
    return unhashed if most or re.search(r"(?m)^ *#1 .*\n+ *#2 ", text) else text
