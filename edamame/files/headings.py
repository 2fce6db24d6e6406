"""Tell a list's cards from its titles, headings and closing lines: cards are written alike."""

from __future__ import annotations

import re
from itertools import takewhile

from fallback.text import without_marker

from .table import CARD_HEADERS, WEAK_CARD_HEADERS, Row, header_name, note_lines, paragraphs

BOARD_CARDS = 25
MOST_TITLES = 5
SENTENCE = re.compile(r"\w,? .*\w\w[.!?]\W*$")

_SAMPLE = 200
_KINDS = re.compile(r"(?P<number>\d+)|(?P<small>[a-z]+)|(?P<capital>[A-Z]+)|\s")
_TITLE = re.compile(r"\b(codenames?|words|word ?list|cards)\b|:$|^0$", re.IGNORECASE)


def card_rows(rows: list[Row], left_out: list[str], *, guess: bool) -> list[Row]:
    """Where most lines carry a number or a bullet, the others are no cards.

    With `guess`, neither are the lines that stand out at either end, or above each group.
    """
    marked = marked_rows(rows)
    kept = marked or rows
    if guess and marked:
        kept = _without(kept, _marked_headings(kept))
    elif guess:
        for find in (_closing_lines, _headings):
            kept = _without(kept, find(kept))
        kept = kept[_count_titles(kept) :]
    note_lines(rows, kept, left_out)
    return list(map(unmarked, kept)) if marked else kept


def marked_rows(rows: list[Row]) -> list[Row]:
    """Those with a number or a bullet, if they are the most. One alone may be a card: 7 UP."""
    marked = [row for row in rows if _marker(*row.cells)]
    marks = sum(max(1, sum(map(bool, map(_marker, row.cells)))) for row in marked)
    return marked if marks > 2 and len(marked) * 2 > len(rows) else []


def unmarked(row: Row) -> Row:
    """A marker may be a cell of its own, or each cell may have one."""
    each = all(map(_marker, row.cells))
    first, *others = without_marker("\t".join(row.cells), in_a_list=True).split("\t")
    return Row(row.line, [first, *(without_marker(cell, in_a_list=each) for cell in others)])


def table_rows(rows: list[Row], left_out: list[str]) -> list[Row]:
    """Without the headings of a table in several parts."""
    kept = _without(rows, _headings(rows)) if len(paragraphs(rows)) > 1 else rows
    note_lines(rows, kept, left_out)
    return kept


def stands_out(cell: str, cards: list[str]) -> bool:
    """Is it alone in its use of capitals?"""
    return cell.lower() != cell.upper() and any(
        not style(cell)
        and len(cards) > 3
        and all(style(card) or card.lower() == card.upper() for card in cards)
        and any(map(style, cards))
        for style in (str.islower, str.isupper)
    )


def _marker(*cells: str) -> str:
    text = "\t".join(cells).strip()
    return text.removesuffix(without_marker(text, in_a_list=True))


def _cells(rows: list[Row]) -> list[str]:
    return [cell for row in rows for cell in row.filled]


def _without(rows: list[Row], doubtful: list[Row]) -> list[Row]:
    """A doubtful line could be a card, and is one if the list needs it to fill a board."""
    lines = {row.line for row in doubtful}
    kept = [row for row in rows if row.line not in lines]
    return kept if len(_cells(kept)) >= BOARD_CARDS else rows


def _marked_headings(rows: list[Row]) -> list[Row]:
    """Lines with a kind of marker that comes before the cards' own, and never twice running."""
    kinds = [_KINDS.sub(lambda run: run.lastgroup or "", _marker(*row.cells)) for row in rows]
    running = {kind for kind, following in zip(kinds, kinds[1:]) if kind == following}
    outer = set(takewhile(lambda kind: kind not in running, kinds))
    return [row for row, kind in zip(rows, kinds) if kind in outer]


def _headings(rows: list[Row]) -> list[Row]:
    """Lines that open a paragraph, and are unlike all the lines that open none."""
    groups = paragraphs(rows)
    usual = [row for group in groups for row in group[1:]]
    if len(usual) < len(groups):
        return []
    cards, wide = _cells(usual[: _SAMPLE * 10]), all(len(row.filled) > 1 for row in usual)
    plain = not any(map(_is_decorated, cards))

    def is_odd(row: Row) -> bool:
        text, *more = row.filled
        return not more and (wide or (plain and _is_decorated(text)) or stands_out(text, cards))

    tops = [group[0] for group in groups if len(group) > 1]
    alone = [group[0] for group in groups if len(group) == 1]
    return [*filter(is_odd, alone[:_SAMPLE]), *(tops if all(map(is_odd, tops[:_SAMPLE])) else ())]


def _is_decorated(text: str) -> bool:
    return text[0] in "*=_~" or without_marker(text) != text


def _closing_lines(rows: list[Row]) -> list[Row]:
    """A last line or two, if they are the one sentence, or a phrase that a blank line sets off."""
    groups = paragraphs(rows)
    set_off = 1 < len(groups) < len(rows) / 3 and len(groups[-1]) <= 2
    tail = groups[-1] if set_off else rows[-1:]
    sentences = [row for row in rows if SENTENCE.search(" ".join(row.cells)[-_SAMPLE:])]
    phrase = set_off and len(_cells(tail)) == 1 and " " in tail[0].cells[0]
    return tail if phrase or (sentences and sentences[0] in tail) else []


def _count_titles(rows: list[Row]) -> int:
    top = next((n for n, row in enumerate(rows) if len(row.cells) > 1), len(rows))
    for place in reversed(range(min(top, MOST_TITLES, len(rows) - 1))):
        cell, below = rows[place].cells[0], rows[place + 1 :]
        name, cards = header_name(cell), _cells(below)
        set_off = below[0].line > rows[place].line + 1 and len(paragraphs(below)) == 1
        doubtful = name in (*WEAK_CARD_HEADERS, "x") or stands_out(cell, cards)
        if (
            (name in CARD_HEADERS and (place == 0 or rows[place].line > rows[place - 1].line + 1))
            or (place == 0 and _TITLE.search(cell) and len(cards) != BOARD_CARDS - 1)
            or (len(cards) >= BOARD_CARDS and (set_off or (place == 0 and doubtful)))
        ):
            return place + 1
    return 0
