"""Ask about a board's text that could pass for a card, and may be none."""

from __future__ import annotations

import re
from collections import Counter

from fallback.errors import InputError
from fallback.text import without_marker

from .board_table import Listing
from .headings import SENTENCE
from .roles import TEAMS, role_misspelt, role_named
from .table import Row, paragraphs

_DUET_ASSASSINS = 3


def refuse_a_remark(rows: list[Row], listings: list[Listing]) -> None:
    """A line that adds to the cards above it must look like them, most of all for the assassin."""
    texts = {f"line {row.line}": ", ".join(row.filled) for row in rows}
    groups = paragraphs(rows)
    # Blank lines mean nothing in a file that has one after every line.
    set_off = [f"line {group[0].line}" for group in groups if len(groups) < len(rows)]
    closing = [] if not groups or any(":" in row.cells[0] for row in groups[-1]) else set_off[-1:]
    per_line = Counter(listing.place for listing in listings)
    places: dict[str, list[str]] = {}
    for place, name, cards in listings:
        if re.search(r"\w", cards) and (role := role_named(name)):
            places.setdefault(role, []).append(place)
    for role, (first, *later) in places.items():
        wraps = ":" in texts[first]  # its cards began on the heading's own line
        for place in later:
            text, cells = texts[place], texts[place].split(", ")
            if (
                per_line[place] == 1
                and _is_bare(text)
                and (
                    SENTENCE.search(text.removesuffix(".")[-200:])
                    or place in (set_off if wraps else closing)
                    or (place == listings[-1].place and len(cells[0].split()) > (1 if wraps else 2))
                    or (role == "assassin" and (1 + len(later), len(cells)) != (_DUET_ASSASSINS, 1))
                )
            ):
                raise InputError(
                    f"is {text!r:.60} on {place} a card? If so, put it on one line with the others"
                    " of its kind. If not, start its line with #"
                )


def _is_bare(text: str) -> bool:
    """No heading, role or bullet says that it holds cards."""
    has_role = ":" in text or any(map(role_named, text.split(", ")))
    return not has_role and without_marker(text, in_a_list=True) == text


def refuse_a_hidden_heading(
    place: str, text: str, kinds: set[str | None], *, starts_line: bool
) -> None:
    """Without its colon, a heading would pass for a card, and its cards for the last heading's."""
    cells = [cell.strip() for cell in re.split(r"[,;|\t]", text) if cell.strip()]
    for number, cell in enumerate(cells):
        words = [word for word in re.split(r"[\s=()\[\]-]+", cell) if word]
        leads = starts_line and number == 0
        for word in dict.fromkeys([cell, *words[:1], *words[-1:]]):
            role = role_named(word, sure=True) or role_misspelt(word)
            if role == "assassin":
                hidden = leads or role not in kinds or f"({word})" in cell
            elif role:
                hidden = leads or (role not in kinds and number < len(cells) - 1)
            else:
                role = role_named(cell) if leads else None
                in_use = role == "assassin" or not kinds.isdisjoint(TEAMS)
                hidden = bool(role) and role not in kinds and in_use
            if hidden:
                raise maybe_a_heading(word, place)


def maybe_a_heading(word: str, place: str) -> InputError:
    return InputError(
        f"is {word!r} on {place} a heading? Put it before its cards, with a colon."
        " If it is a card, give it with a flag such as --own"
    )
