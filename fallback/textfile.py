"""Read text and word lists as people save them."""

from __future__ import annotations

import codecs
import csv
import os
import re
import unicodedata
from pathlib import Path

from .errors import InputError
from .text import fold

MAX_TEXT_BYTES = 200_000_000
MAX_WORD_FILE_BYTES = 5_000_000
MAX_CARD_LENGTH = 40
MAX_CARD_WORDS = 5

# UTF-32 first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_LINE_BREAK = re.compile(r"\r\r?\n|\r")
_AS_CSV = str.maketrans({";": ",", "\t": ",", "|": ",", "\u201c": '"', "\u201d": '"'})
_LIST_MARKER = re.compile(r"^(?:[-*\u2022]|\d+[.)]) ")
_CARD_PUNCTUATION = " -'\u2019.&!?/:+"


def read_text(path: str | os.PathLike[str], *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """A file's text with Unix line ends, whether saved as UTF-8, UTF-16, UTF-32 or cp1252."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (OSError, ValueError, RuntimeError) as error:
        # Windows reports a folder as a lack of permission.
        cause = "it is a folder" if Path(path).is_dir() else getattr(error, "strerror", error)
        raise InputError(f"{path}: cannot be read: {cause}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: too large; the limit is {max_bytes / 1e6:g} MB")
    text = _decode(data)
    if text is None or _CONTROL.search(text):
        raise InputError(f"{path}: not a text file; save it as plain text or CSV, in UTF-8")
    return _LINE_BREAK.sub("\n", text)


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


def _decode(data: bytes) -> str | None:
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)]
    if marked:
        encodings = marked[:1]
    elif data.count(0) * 4 > len(data):  # UTF-16 with no mark: Latin letters have one zero byte
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding).rstrip("\x1a")  # the end-of-file mark of DOS tools
        except UnicodeDecodeError:
            continue
    return None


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
