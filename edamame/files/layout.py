"""Tell a word list's table from a typed list, and find a table's header."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from fallback.errors import InputError, found_in

from .cards import typed_cells
from .headings import BOARD_CARDS, MOST_TITLES, stands_out
from .table import (
    CARD_HEADERS,
    NOTE_HEADERS,
    WEAK_CARD_HEADERS,
    Row,
    csv_rows,
    header_name,
    is_numeric,
    some,
)

_MOST_COLUMNS = 100
_LANGUAGES = {"english", "german", "french", "spanish", "italian", "dutch", "en", "de", "fr", "es"}
_HEADERS = CARD_HEADERS | WEAK_CARD_HEADERS | NOTE_HEADERS | _LANGUAGES
_DEFINITION = re.compile(r"([^,;\t|]{0,50}?[^\W\d][^,;\t|]{0,50}?)(?: [-=\u2013\u2014] |: )(.*)")
_HEADING = re.compile(r"\[([\w ]+)\]$|([^:,;]+):(?:$|\s(?=.*[,;]))")
_TOTAL = re.compile(r"(?:grand )?(?:total|count)\W*\d[\d.,\s]*(?:words|cards|rows)?\W*", re.I)
# In an outline, an item with an indented list below it is a heading.
_OUTER_ITEM = re.compile(
    r"^( *)(?:[-*+\u2022]|\w+[.)]) ([^:,;\n]+)$(?=\n+\1(?: {2,}|\t)\s*(?:[-*+\u2022]|\w+[.)])\s)",
    re.MULTILINE,
)
_UNDERLINE = re.compile(r"={3,}|-{4,}")


class Layout(NamedTuple):
    rows: list[Row]
    width: int  # 0 for a typed list, whose cells form no columns
    header: list[str]
    left_out: list[str]
    unit: str = "line"


def lay_out(text: str) -> Layout:
    if glossary := _glossary(text):
        return glossary
    try:
        rows = csv_rows(text) if re.search(r"[,;\t|]", text) else []
    except InputError:
        # A typed list may mix its separators, which is no CSV, but each line closes its quotes.
        if any(line.count('"') % 2 for line in text.split("\n")):
            raise
        rows = []
    return _table(rows) or _typed_list(text)


def _glossary(text: str) -> Layout | None:
    """`otter - a river animal` on nearly every line."""
    lines = _lines(text)
    if sum(bool(_DEFINITION.match(line)) for _, line in lines[:10]) < 5:
        return None
    defined = {n: found for n, line in lines if (found := _DEFINITION.match(line[:120]))}
    if len(defined) < max(BOARD_CARDS, len(lines) * 0.7):
        return None
    rows = [Row(n, list(defined[n].groups()) if n in defined else [line]) for n, line in lines]
    return Layout(rows, 2, ["word", "meaning"], [])


def _table(rows: list[Row]) -> Layout | None:
    if len(rows) < 2:
        return None
    left_out = []
    # A title fills one cell. Where most rows do, it is told by the header below it.
    wide = sum(len(row.filled) > 1 for row in rows) > len(rows) * 0.8
    start = next((n for n, row in enumerate(rows[:MOST_TITLES]) if _names_cards(row)), None)
    if start is None or len(rows[start].cells) < 2:
        start = next((n for n, r in enumerate(rows[:MOST_TITLES]) if len(r.filled) > 1), 0) * wide
        if start and _is_header(rows[start - 1], rows[start:]) and rows[start - 1].cell(0) == "":
            start -= 1  # pandas leaves the header of its index empty
    titles, (first, *body) = rows[:start], rows[start:]
    if body and _TOTAL.fullmatch(" ".join(body[-1].filled)[:80]):
        left_out.append(f"the total on line {body.pop().line}")
    width, count = Counter(len(row.cells) for row in [first, *body]).most_common(1)[0]
    named = len(first.cells) > 1 and _names_cards(first) and len(first.filled) > 1
    if not body or not (named or (width > 1 and count > (len(body) + 1) * 0.8)):
        return None
    if not any(len(row.filled) > 1 for row in rows):
        return None  # one column, with empty ones beside it
    width = max(len(row.cells) for row in [first, *body])
    if width > _MOST_COLUMNS and not named:
        return None
    if width > _MOST_COLUMNS:
        raise InputError(f"a table may have {_MOST_COLUMNS} columns, and this has {width:,}")
    if titles:
        left_out.append(f"the title {some(repr(row.filled[0]) for row in titles)}")
    if not _is_header(first, body):
        return Layout([first, *body], width, [], left_out)
    body = [row for row in body if row.cells != first.cells]  # files joined end to end
    return Layout(body, width, first.cells, [*left_out, f"the header ({some(first.filled)})"])


def _names_cards(row: Row) -> bool:
    names = [header_name(cell) for cell in row.filled]
    known = sum(name in _HEADERS for name in names)
    return (len(names) > 1 and known * 2 >= len(names) and not is_numeric(row.filled[:1])) or (
        len(names) > 1 and not CARD_HEADERS.isdisjoint(names) and len(names) < 5 + known
    )


def _is_header(first: Row, body: list[Row]) -> bool:
    for place, name in enumerate(first.cells):
        below = [row.cell(place) for row in body[:200]]
        if (
            is_numeric(below)
            and all(below)
            and name not in below
            and not any(map(str.isdigit, name))
        ):
            return True
        if any(below) and is_numeric([name]) and not is_numeric(below) and name == "0":
            return True
        # Above a column of categories stands the one name that never comes again.
        counts = Counter(below)
        if (
            len(below) >= BOARD_CARDS
            and name not in counts
            and min(counts.values()) > 1
            and all(below)
        ):
            return True
    cards = [cell for row in body[:200] for cell in row.filled]
    return _names_cards(first) or all(stands_out(cell, cards) for cell in first.filled)


def _typed_list(text: str) -> Layout:
    rows: list[Row] = []
    headings = []
    for number, line in _lines(_OUTER_ITEM.sub(r"\2:", text)):
        if _UNDERLINE.fullmatch(line) and rows and len(rows[-1].cells) == 1:
            headings += rows.pop().cells
            continue
        if heading := _HEADING.match(line.rstrip(",;\t")):
            headings.append(heading[1] or heading[2])
            line = line[heading.end() :]
        with found_in(f"line {number}"):
            cells = [cell.strip() for cell in typed_cells(line) if cell.strip()]
        if cells:
            rows.append(Row(number, cells))
    left_out = [f"the heading {some(map(repr, headings))}"] if headings else []
    if rows and _TOTAL.fullmatch(" ".join(rows[-1].cells)[:80]):
        left_out.append(f"the total on line {rows.pop().line}")
    return Layout(rows, 0, [], left_out)


def _lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]
