"""Read the four lists of a board from a file that a person wrote."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from fallback.errors import InputError
from fallback.text import fold

from ..files.text import read_text
from ..files.words import MAX_WORD_FILE_BYTES, split_words

_ROLE_NAMES = {
    "own": ("own", "ours", "friendly"),
    "opponent": ("opponent", "opposing", "theirs", "enemy"),
    "neutral": ("neutral", "civilian", "bystander"),
    "assassin": ("assassin",),
}
_ROLES = {
    name + s: role for role, names in _ROLE_NAMES.items() for name in names for s in ("", "s")
}
_CARD_COLUMNS = {"word", "words", "card", "cards"}
_ROLE_COLUMNS = {"role", "label", "type", "kind", "team"}
_USE_A_ROLE = "use own, opponent, neutral or assassin"

_Lines = list[tuple[int, str]]
# Where in the file, the role as written there, and the text of its cards.
_Entries = Iterator[tuple[str, str, str]]


def read_board(path: Path) -> dict[str, list[str]]:
    """The cards of each role, from `own: a, b` lines, a JSON object, or a spreadsheet's CSV."""
    text = read_text(path, max_bytes=MAX_WORD_FILE_BYTES)
    board: dict[str, list[str]] = {role: [] for role in _ROLE_NAMES}
    try:
        entries = list(_entries(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for place, name, cards in entries:
        try:
            role = _role(name)
            if role is None:
                raise InputError(f"{name.strip()[:40]!r} is not a kind of card; {_USE_A_ROLE}")
            board[role] += split_words(cards)
        except InputError as error:
            raise InputError(f"{path}{place}: {error}") from None
    if not any(board.values()):
        raise InputError(f"{path}: holds no cards; write lines such as 'own: whale, ship'")
    return board


def _entries(text: str) -> _Entries:
    if text.lstrip().startswith(("{", "[")):
        return _from_json(text)
    numbered = enumerate(text.split("\n"), 1)
    lines = [(n, line) for n, line in numbered if any(_cells(line)) and line.strip()[0] != "#"]
    if not any(_role(line.partition(":")[0]) for _, line in lines):
        for start, (_, line) in enumerate(lines):  # a title may stand above a table
            cells = _cells(line)
            names = set(map(fold, cells))
            if names & _CARD_COLUMNS and names & _ROLE_COLUMNS:
                return _from_named_columns(cells, lines[start + 1 :])
            roles = [_role(cell) for cell in cells if cell]
            if len(set(roles)) > 1 and all(roles) and not _is_card_row(lines[start:]):
                return _from_columns(cells, lines[start + 1 :])
            if any(roles):
                # Above the first card there may be titles, but no other card.
                above = [row for row in lines[:start] if sum(map(bool, _cells(row[1]))) > 1]
                return _from_rows(above + lines[start:])
    return _from_headings(lines)


def _from_json(text: str) -> _Entries:
    try:
        lists = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(lists, dict):
        raise InputError('a JSON board must be an object, such as {"own": ["whale", "ship"]}')
    for name, value in lists.items():
        cards = [value] if isinstance(value, str) else [] if value is None else value
        if not isinstance(cards, list) or not all(isinstance(card, str) for card in cards):
            raise InputError(f"{name!r} must be a list of words")
        yield "", name, ",".join(cards)


def _from_headings(lines: _Lines) -> _Entries:
    """`own: whale, ship`; the cards may also follow on the lines below."""
    heading = None
    for number, line in lines:
        name, colon, cards = line.partition(":")
        # Without a colon, ASSASSIN or ENEMY in a list could as well be a card.
        if colon or heading is None:
            heading = name
        else:
            cards = line
            first = re.split(r"[\s=]", line.strip())[0]
            if _role(first):
                raise InputError(f"is {first!r} on line {number} a heading? Add a colon after it")
        yield f", line {number}", heading, cards


def _from_columns(header: list[str], lines: _Lines) -> _Entries:
    """One column for each role."""
    for number, line in lines:
        for name, cell in zip_longest(header, _cells(line), fillvalue=""):
            if cell:
                yield f", line {number}", name, cell


def _from_named_columns(header: list[str], lines: _Lines) -> _Entries:
    """A column of cards and one of roles. Any others are notes, unless the header omits them."""
    card, role = (
        next(place for place, name in enumerate(header) if fold(name) in names)
        for names in (_CARD_COLUMNS, _ROLE_COLUMNS)
    )
    for number, line in lines:
        cells = _cells(line) + [""] * len(header)
        yield f", line {number}", cells[role], ",".join([cells[card], *cells[len(header) :]])


def _from_rows(lines: _Lines) -> _Entries:
    """`whale,own` for each card, or `own,whale,ship` for each role."""
    rows = [(number, [cell for cell in _cells(line) if cell]) for number, line in lines]
    role_last = sum(bool(_role(c[-1])) for _, c in rows) > sum(bool(_role(c[0])) for _, c in rows)
    for number, cells in rows:
        name, *cards = reversed(cells) if role_last else cells
        yield f", line {number}", name, ",".join(cards)


def _is_card_row(lines: _Lines) -> bool:
    """Is the first line a card such as ENEMY with its role, as every line has one?"""
    return all(any(map(_role, _cells(line))) for _, line in lines)


def _cells(line: str) -> list[str]:
    return [cell.strip().strip('"').strip() for cell in re.split("[,;\t|]", line)]


def _role(name: str) -> str | None:
    return _ROLES.get(fold(name))
