"""The three ways in which a spreadsheet holds a board."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fallback.errors import InputError

from .roles import ROLES, TEAMS, role_misspelt, role_named
from .table import (
    CARD_HEADERS,
    NOTE_HEADERS,
    WEAK_CARD_HEADERS,
    Row,
    column_title,
    find_column,
    header_name,
    is_numeric,
    some,
)

_ROLE_HEADERS = {"role", "label", "type", "kind", "team", "color", "colour", "key", "owner", "side"}
_MOST_ROWS_ABOVE = 10


class Listing(NamedTuple):
    place: str
    role: str  # as the file writes it
    cards: str


def table_entries(rows: list[Row], column: str | None, left_out: list[str]) -> list[Listing] | None:
    """None if the rows are no table, as `own: whale, ship` is not."""
    for start, row in enumerate(rows[:_MOST_ROWS_ABOVE]):
        body = rows[start + 1 :]
        if any(role_named(c.partition(":")[0]) and c.partition(":")[2] for c in row.cells):
            return None
        others = [cell for cell in row.filled if header_name(cell) not in _ROLE_HEADERS]
        if len(row.filled) > max(1, len(others)) and not any(map(role_named, others)):
            entries = _card_rows(row.cells, body, column, left_out)
        elif _heads_columns(row, body):
            if column:
                return None
            entries = _role_columns(row.cells, body, left_out)
        elif any(":" in cell and role_named(cell) for cell in row.cells):
            return None
        elif any(map(role_named, row.cells)) and len(row.cells) > 1:
            headed = start and _is_header(rows[start - 1])
            start -= bool(headed)
            header = rows[start].cells if headed else []
            # Above the first card there may be titles, but no other card.
            above = [other for other in rows[:start] if len(other.filled) > 1]
            entries = _card_rows(header, [*above, row, *body], column, left_out)
        else:
            continue
        found = list(entries)
        if start:
            left_out.insert(0, f"the title {some(repr(other.filled[0]) for other in rows[:start])}")
        return found
    return None


def _is_header(row: Row) -> bool:
    names = set(map(header_name, row.cells))
    return len(row.cells) > 1 and bool(names & (CARD_HEADERS | WEAK_CARD_HEADERS) or names == {""})


def _heads_columns(row: Row, body: list[Row]) -> bool:
    """Not so `red,own` or `own,red,blue`, where each row below names a role in one same column."""
    places = [place for place, cell in enumerate(row.cells) if role_named(cell)]
    sure = all(role_named(row.cell(place), sure=True) for place in places)
    roles_below = bool(body) and any(
        all(role_named(other.cell(place), sure=sure) for other in body) for place in places
    )
    if sum(cell.endswith(":") for cell in row.cells) == 1:
        return False
    return len(places) > 1 and not roles_below and len(places) * 2 >= len(row.filled) - 2


def _role_columns(header: list[str], body: list[Row], left_out: list[str]) -> Iterator[Listing]:
    """A column for each role."""
    headed = {role_named(name) for name in header}
    complete = headed >= set(ROLES) or headed >= {*TEAMS, *ROLES[2:]}
    body = [row for row in body if row.cells != header]
    for place in range(max(len(row.cells) for row in [Row(0, header), *body])):
        name = Row(0, header).cell(place)
        cells = [(row.line, row.cell(place)) for row in body if row.cell(place)]
        if role_named(name):
            yield from (Listing(f"line {line}", name, cell) for line, cell in cells)
        elif not cells:
            continue
        elif is_numeric(cell for _, cell in cells) or _is_aside(name, place):
            left_out.append(column_title(place, header))
        elif not name:
            raise InputError(
                f"line {cells[0][0]}: {cells[0][1]!r:.40} stands under no header; "
                "put quotes around a cell that holds commas"
            )
        elif complete and not role_misspelt(name):
            left_out.append(column_title(place, header))
        else:
            raise InputError(
                f"what does {column_title(place, header)} hold? "
                "Head it own, opponent, neutral or assassin; or notes, to leave it out"
            )


def _is_aside(header: str, place: int) -> bool:
    """A column of notes, or a first one with no name, which is an index."""
    name = header_name(header)
    return name in NOTE_HEADERS or (place == 0 and not name)


def _card_rows(
    header: list[str], body: list[Row], column: str | None, left_out: list[str]
) -> Iterator[Listing]:
    """`whale,own` for each card, or `own,whale,ship` for each role."""
    body = [row for row in body if row.cells != header]
    if not body:
        return
    width = max(len(row.cells) for row in [Row(0, header), *body])
    cells = [[row.cell(place) for row in body] for place in range(width)]
    names = [header_name(Row(0, header).cell(place)) for place in range(width)]
    if not header and not column and _ends_with_its_role(body):
        yield from (Listing(f"line {r.line}", r.filled[-1], ",".join(r.filled[:-1])) for r in body)
        return
    role = _role_column(cells, names, header)
    others = [p for p in range(width) if p != role and any(cells[p])]
    worded = [p for p in others if not is_numeric(cells[p]) and names[p] not in NOTE_HEADERS]
    named = [p for p in worded if names[p] in CARD_HEADERS] or [
        p for p in worded if names[p] in WEAK_CARD_HEADERS
    ]
    one_row_a_role = len(set(map(role_named, cells[role]))) == len(body)
    if column:
        chosen = [find_column(column, header, width)]
    elif len(named) == 1:
        # In `role,words` the words of a role run on past the header.
        runs_on = one_row_a_role and named[0] == len(header) - 1
        chosen = [p for p in worded if p >= named[0]] if runs_on else named
    elif len(worded) < 2 or (one_row_a_role and role < worded[0]):
        chosen = worded
    else:
        choices = "; ".join(
            f"{column_title(p, header)} has {some(filter(None, cells[p]), 2)}" for p in worded[:6]
        )
        raise InputError(f"which column holds the cards? Choose with --column: {choices}")
    for place in others:
        if place not in chosen and place >= len(header) > 0 and not column:
            row = next(row for row in body if row.cell(place))
            raise InputError(f"line {row.line}: {row.cell(place)!r:.40} stands under no header")
    left_out += [column_title(place, header) for place in others if place not in chosen]
    for row in body:
        yield Listing(f"line {row.line}", row.cell(role), ",".join(map(row.cell, chosen)))


def _ends_with_its_role(body: list[Row]) -> bool:
    """`whale,ship,own`, in rows of different lengths."""
    roles = [role_named(row.filled[-1]) for row in body]
    ragged = len({len(row.filled) for row in body}) > 1
    leads = all(role_named(row.filled[0]) for row in body)
    return ragged and not leads and all(roles) and len(set(roles)) == len(roles)


def _role_column(cells: list[list[str]], names: list[str], header: list[str]) -> int:
    counts = [sum(bool(role_named(cell)) for cell in column) for column in cells]
    best = [place for place, count in enumerate(counts) if count == max(counts)]
    best = [place for place in best if names[place] in _ROLE_HEADERS] or best
    # RED can be a card, so a column that says "own" is the likelier.
    sure = {p: sum(role_named(cell, sure=True) is not None for cell in cells[p]) for p in best}
    plain = [place for place in best if sure[place] == max(sure.values())]
    if len(plain) > 1 and max(counts) > 1:
        first, second = (column_title(place, header) for place in plain[:2])
        raise InputError(f"{first} and {second} both say whose a card is; keep one of them")
    return plain[0]
