"""Read recorded turns from JSON Lines, a JSON array or CSV, naming each bad row by its line."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Union

from fallback.errors import InputError
from fallback.text import fold

from .turns import REQUIRED_FIELDS, RecordedTurn, parse_turn

# A row's first line, with its fields or what is wrong with it.
_Rows = Iterator[tuple[int, Union[dict[str, Any], str]]]

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_JSON_LINE = re.compile(r"^[ \t\[]*\{", re.MULTILINE)
_SAMPLE_SIZE = 10_000


def row_turns(
    path: Path, text: str, warn: Callable[[str], None], bad: Callable[[str, str], None]
) -> Iterator[RecordedTurn]:
    """`bad` is told the place and the fault of each row that cannot be read."""
    for line, row in _csv_rows(text, path) if _is_csv(text) else _json_rows(text):
        remarks: list[str] = []
        try:
            if isinstance(row, str):
                raise InputError(row)
            fields = {fold(name): value for name, value in row.items()}
            turn = parse_turn(fields, path.stem, remarks.append)
        except InputError as error:
            bad(f"line {line}", str(error))
            continue
        for remark in remarks:
            warn(f"{path}, line {line}: {remark}")
        yield turn


def _is_csv(text: str) -> bool:
    return bool(text.strip("[] \t\n")) and not _JSON_LINE.search(text[:_SAMPLE_SIZE])


def _json_rows(text: str) -> _Rows:
    """Objects one after another, so that an array or indented objects read as JSON Lines do."""
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while True:
        gap = _BETWEEN_VALUES.match(text, end)
        end = gap.end() if gap else end
        if end >= len(text):
            return
        line, start = line + text.count("\n", start, end), end
        end = text.find("\n", start) + 1 or len(text)
        if text.startswith(("#", "//"), start):
            continue
        if text[start] != "{":
            yield line, "a turn must be a JSON object"
            continue
        try:
            row, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            row = f"not valid JSON: {getattr(error, 'msg', 'too large')}"
        yield line, row


def _csv_rows(text: str, path: Path) -> _Rows:
    lines = io.StringIO(text).readlines()
    above, delimiter = _find_header(lines[:_LINES_ABOVE_HEADER], path)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=delimiter != "\t")
    header = [fold(name) for name in next(reader)]
    for name in filter(None, header):
        if header.count(name) > 1:
            raise InputError(f"{path}, line {above + 1}: two columns are named '{name}'")
    needed = max(map(header.index, REQUIRED_FIELDS)) + 1
    while True:
        line = above + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield line, f"not valid CSV: {error}"
            continue
        if cells is None:
            return
        if _is_blank(cells) or cells[0].startswith("# ") or list(map(fold, cells)) == header:
            continue
        if not _is_blank(cells[len(header) :]):
            yield (
                line,
                f"{len(cells)} cells for {len(header)} columns; quote lists that hold commas",
            )
        elif len(cells) < needed:
            yield line, f"only {len(cells)} of the {len(header)} columns are there"
        else:
            yield line, dict(zip(header, cells))


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """The count of lines above the header, such as a title, and the header's delimiter."""
    for above, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            names = {fold(name).strip("\"' ") for name in line.split(delimiter)}
            if names.issuperset(REQUIRED_FIELDS):
                return above, delimiter
    columns = ", ".join(REQUIRED_FIELDS)
    raise InputError(
        f"{path}: neither saved games, a framework log, JSON Lines, "
        f"nor CSV with a header that names {columns}"
    )


def _is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.strip, cells))
