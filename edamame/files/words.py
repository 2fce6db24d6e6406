"""Read word lists as people save them."""

from __future__ import annotations

import csv
import os
import re
import unicodedata

from fallback.errors import InputError
from fallback.text import fold

from .text import read_text

MAX_WORD_FILE_BYTES = 5_000_000
MAX_CARD_LENGTH = 40
MAX_CARD_WORDS = 5

_AS_CSV = str.maketrans({";": ",", "\t": ",", "|": ",", "\u201c": '"', "\u201d": '"'})
_LIST_MARKER = re.compile(r"^(?:[-*\u2022]|\d+[.)]) ")
_CARD_PUNCTUATION = " -'\u2019.&!?/:+"


def read_words(path: str | os.PathLike[str]) -> list[str]:
    """The distinct cards in a word file, in upper case and in order."""
    text = read_text(path, max_bytes=MAX_WORD_FILE_BYTES)
    try:
        words = split_words(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not words:
        raise InputError(f"{path}: holds no words")
    return words


def split_words(text: str) -> list[str]:
    """The distinct cards in `text`, in upper case and in order.

    Line ends, commas, semicolons and tabs separate cards. Spaces do not: a card can be two words.
    Lines that start with # are comments.
    """
    cards: dict[str, str] = {}
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        try:
            for card in filter(None, map(_card, _cells(line))):
                cards.setdefault(fold(card), card)
        except (InputError, csv.Error) as error:
            raise InputError(f"line {number}: {error}" if len(lines) > 1 else str(error)) from None
    return list(cards.values())


def _cells(line: str) -> list[str]:
    line = line.lstrip("\ufeff").strip()
    if line.startswith("#") or re.fullmatch(r'"?sep=."?', line):  # the latter is Excel's hint
        return []
    return next(csv.reader([line.translate(_AS_CSV)], skipinitialspace=True), [])


def _card(cell: str) -> str:
    shown = "".join(c for c in cell if unicodedata.category(c) != "Cf").replace("_", " ")
    card = _LIST_MARKER.sub("", " ".join(shown.split()))
    if len(card) > 1 and card[0] in "'\u2018" and card[-1] in "'\u2019":
        card = card[1:-1].strip()
    card = unicodedata.normalize("NFC", card.upper())
    problem = _problem(card) if card else None
    if problem:
        raise InputError(f"{cell.strip()[:MAX_CARD_LENGTH]!r} cannot be a card: {problem}")
    return card


def _problem(card: str) -> str | None:
    if len(card) > MAX_CARD_LENGTH or len(card.split()) > MAX_CARD_WORDS:
        return "it is too long; separate cards with commas or line ends"
    if not any(c.isalnum() for c in card):
        return "it has no letters"
    for c in card:
        if c not in _CARD_PUNCTUATION and unicodedata.category(c)[0] not in "LMN":
            return f"it holds {c!r}"
    return None
