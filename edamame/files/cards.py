"""What a card may be, and how typed cards are told apart."""

from __future__ import annotations

import csv
import re
import unicodedata

from fallback.errors import InputError, found_in
from fallback.text import without_marker

MAX_CARD_LENGTH = 40
MAX_CARD_WORDS = 5

_AS_CSV = str.maketrans({";": ",", "\t": ",", "|": ",", "\u201c": '"', "\u201d": '"'})
_PUNCTUATION = " -'.&!?/:+()%$@€£°™¿¡·\u30fb\u2010\u2011\u2013\u2014\u2018\u2019\u2026"


def split_words(text: str) -> list[str]:
    """The distinct cards in `text`, in upper case and in order. Accents tell cards apart."""
    return list(dict.fromkeys(split_cards(text)))


def split_cards(text: str) -> list[str]:
    """The cards in `text`, in upper case and in order, with any repeats.

    Line ends, commas, semicolons and tabs separate cards. Spaces do not: a card can be two words.
    Lines that start with # are comments.
    """
    cards: list[str] = []
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        with found_in(f"line {number}" if len(lines) > 1 else ""):
            cards += filter(None, map(as_card, typed_cells(line)))
    return cards


def typed_cells(line: str) -> list[str]:
    """The items of a typed line, which may mix its separators."""
    line = line.lstrip("\ufeff").strip()
    if line.startswith("#") or re.fullmatch(r'"?sep=."?', line):  # the latter is Excel's hint
        return []
    try:
        return next(csv.reader([line.translate(_AS_CSV)], skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(str(error)) from None


def as_card(cell: str) -> str:
    """The cell as a board shows it; empty for an empty cell."""
    shown = cell if cell.isascii() else "".join(c for c in cell if unicodedata.category(c) != "Cf")
    card = without_marker(" ".join(shown.replace("_", " ").split()))
    if len(card) > 1 and card[0] in "'\u2018\u201c" and card[-1] in "'\u2019\u201d":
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
        if c not in _PUNCTUATION and unicodedata.category(c)[0] not in "LMN":
            return f"it holds {c!r}"
    if card.count("(") != card.count(")"):
        return "its brackets do not match"
    return None
