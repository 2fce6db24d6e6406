"""Read a word list: the right reading, or a question."""

from __future__ import annotations

import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import zip_longest

from fallback.errors import InputError, found_in
from fallback.text import count_of

from .cards import as_card
from .headings import BOARD_CARDS, card_rows, table_rows
from .layout import Layout, lay_out
from .table import (
    CARD_HEADERS,
    NOTE_HEADERS,
    WEAK_CARD_HEADERS,
    Row,
    column_title,
    find_column,
    header_name,
    is_numeric,
    load_json,
    object_rows,
    some,
    without_markup,
)
from .text import read_text

MAX_WORD_FILE_BYTES = 5_000_000
EVERY_COLUMN = "all"

_GRID_WIDTH = 5
_TRAILING_COUNT = re.compile(r"\s\(?\d+(?:\.\d+)?\)?$")


@dataclass(frozen=True)
class Column:
    number: int
    name: str
    sample: tuple[str, ...]


@dataclass(frozen=True)
class WordReading:
    words: tuple[str, ...] = ()
    columns: tuple[Column, ...] = ()  # to choose from; none unless the list is a table
    column: int | None = None  # the number of the one that was read; None for every cell
    left_out: tuple[str, ...] = ()
    question: str = ""  # why a column must be chosen; there are then no words

    @property
    def summary(self) -> str:
        names = [column.name for column in self.columns]
        place = " from every column" if self.columns else ""
        if self.columns and self.column:
            place = f" from {column_title(self.column - 1, names)}"
        left_out = f" Left out: {'; '.join(self.left_out)}." if self.left_out else ""
        return f"Read {count_of(len(self.words), 'word')} ({some(self.words)}){place}.{left_out}"


def read_word_list(path: str | os.PathLike[str], column: str | None = None) -> WordReading:
    text = read_text(path, max_bytes=MAX_WORD_FILE_BYTES)
    with found_in(path):
        return parse_word_list(text, column)


def parse_word_list(text: str, column: str | None = None) -> WordReading:
    """`column` is a header, a number from 1, or "all" for every cell."""
    every = (column or "").strip().lower() == EVERY_COLUMN
    text = without_markup(text)
    data = load_json(text)
    layout = lay_out(text) if data is None else _json_layout(data)
    width, header = layout.width, layout.header
    cells = [[row.cell(place) for row in layout.rows] for place in range(width)]
    filled = [place for place in range(width) if any(cells[place])]
    columns = tuple(
        Column(place + 1, Row(0, header).cell(place), tuple(filter(None, cells[place]))[:3])
        for place in (filled if len(filled) > 1 else ())
    )
    if column and not every:
        chosen = [find_column(column, header, max(width, 1))]
    elif len(filled) < 2:
        chosen = filled
    elif every:
        chosen = [place for place in filled if not is_numeric(cells[place])] or filled
    elif not (chosen := _card_columns(layout, cells, filled)):
        choices = (f"{column_title(c.number - 1, header)} has {some(c.sample, 2)}" for c in columns)
        question = f"which column holds the cards? {'; '.join(list(choices)[:6])}"
        return WordReading(columns=columns, question=question)

    reading = WordReading(columns=columns, column=chosen[0] + 1 if len(chosen) == 1 else None)
    left_out = [*layout.left_out]
    if others := [column_title(place, header) for place in filled if place not in chosen]:
        left_out.append(some(others, 6))
    rows = table_rows(layout.rows, left_out) if len(filled) > 1 else layout.rows
    picked = (Row(row.line, list(map(row.cell, chosen))) if width else row for row in rows)
    rows = [Row(row.line, row.filled) for row in picked if row.filled]
    rows = card_rows(rows, left_out, guess=not (width or every))
    found = [(row.line, cell) for row in rows for cell in row.cells]
    try:
        if not column:
            _refuse_a_shifted_row(layout, cells, chosen)
        words = _cards(found, layout.unit, left_out)
        if not column and _are_row_numbers(words):
            raise InputError("holds row numbers, and no words")
    except InputError as error:
        if not columns:
            raise
        return replace(reading, question=f"{error}; correct it, or choose another column")
    return replace(reading, words=words, left_out=tuple(left_out))


def _card_columns(layout: Layout, cells: list[list[str]], filled: list[int]) -> list[int]:
    """The one column of cards, or all those of a grid of cards; none if it is unclear."""
    names = {place: header_name(Row(0, layout.header).cell(place)) for place in filled}
    worded = [place for place in filled if not is_numeric(cells[place])]
    for headers in (CARD_HEADERS, WEAK_CARD_HEADERS):
        if named := [place for place in worded if names[place] in headers]:
            return named if len(named) == 1 else []
    likely = [
        place for place in worded if names[place] not in NOTE_HEADERS and not _repeats(cells[place])
    ]
    # No one column of a short table could fill a board.
    grid = len(layout.rows) < BOARD_CARDS or len(likely) >= _GRID_WIDTH
    return likely if len(likely) == 1 or (grid and not layout.header) else []


def _repeats(cells: list[str]) -> bool:
    """A column of categories says the same few things."""
    filled = list(filter(None, cells))
    return len(filled) >= 4 and len(set(filled)) * 2 < len(filled)


def _refuse_a_shifted_row(layout: Layout, cells: list[list[str]], chosen: list[int]) -> None:
    """A comma in an earlier cell, without quotes, puts other text in the cards' column."""
    if layout.header and chosen and not all(map(is_numeric, cells[: chosen[0]])):
        for row in layout.rows:
            if any(row.cells[len(layout.header) :]):
                raise InputError(f"line {row.line} has more cells than the header")


def _are_row_numbers(words: tuple[str, ...]) -> bool:
    numbers = {str(number) for number in range(len(words) + 1)}
    return sum(word.rstrip(".)") in numbers for word in words) > max(10, len(words) * 0.9)


def _cards(found: list[tuple[int, str]], unit: str, left_out: list[str]) -> tuple[str, ...]:
    # One card can be AREA 51. When most are like that, the numbers are no part of them.
    if sum(bool(_TRAILING_COUNT.search(cell)) for _, cell in found) > max(2, len(found) * 0.6):
        found = [(line, _TRAILING_COUNT.sub("", cell)) for line, cell in found]
        left_out.append("the numbers after the words")
    counts: Counter[str] = Counter()
    for line, cell in found:
        with found_in(f"{unit} {line}"):
            counts[as_card(cell)] += 1
    del counts[""]
    if not counts:
        raise InputError("holds no words")
    if repeated := [card for card, count in counts.items() if count > 1]:
        repeats = sum(counts.values()) - len(counts)
        left_out.append(f"{count_of(repeats, 'repeat')} ({some(repeated)})")
    return tuple(counts)


def _json_layout(data: object) -> Layout:
    left_out = []
    if isinstance(data, dict):
        lists = {name: value for name, value in data.items() if isinstance(value, list)}
        if others := [repr(name) for name in data if name not in lists]:
            left_out.append(f"the fields {some(others)}")
        if len(lists) == 1:
            (data,) = lists.values()
        elif lists:
            data = [dict(zip(lists, row)) for row in zip_longest(*lists.values())]
    if isinstance(data, list) and data and all(isinstance(item, dict) for item in data):
        header, *rows = object_rows(data)
        return Layout(rows, len(header.cells), header.cells, left_out, "item")
    if not isinstance(data, list) or not all(type(item) in (str, int) for item in data):
        raise InputError('a JSON word list must be a list of words, such as ["whale", "ship"]')
    return Layout([Row(n, [str(item)]) for n, item in enumerate(data, 1)], 1, [], left_out, "item")
