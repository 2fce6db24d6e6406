"""Word notes: plain text that says what people would say for a card.

    # edamame-notes 1
    VADER, DARTH VADER: sith skywalker lightsaber | star force mask

Names stand before the colon. After it come the associations, strongest first, and after an optional
bar the cards that the name would be a clue for. A list that holds commas is split at them alone.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .errors import LexiconError
from .text import spelling

# More would hold up the first move. `edamame teach` builds any number into a lexicon file.
MOST_AT_START = 2000

_VERSION = 1
_VERSION_LINE = re.compile(r"#\s*edamame-notes (\d{1,9})\b")
_LONGEST_LINE = 2000
_EXAMPLE = "write it as `CARD: word word word`"


class Note(NamedTuple):
    """All as the lexicon spells them."""

    names: tuple[str, ...]
    associations: tuple[str, ...]
    clue_for: tuple[str, ...]


def parse_notes(text: str, origin: str, limit: int | None = None) -> list[Note]:
    """Every note in a text. `origin` names the text in errors."""
    notes = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if (stated := _VERSION_LINE.match(line)) and int(stated[1]) > _VERSION:
                raise ValueError(f"version {stated[1]} is newer than {_VERSION}: upgrade Edamame")
            if spelling(line) and not line.startswith("#"):
                notes.append(_note(line))
            if limit and len(notes) > limit:
                raise ValueError(f"more than {limit:,} notes; `edamame teach` takes any number")
        except ValueError as error:
            raise LexiconError(f"{origin}, line {number}: {error}") from None
    if not notes:
        raise LexiconError(f"{origin} holds no notes; for each card, {_EXAMPLE}")
    return notes


def _note(line: str) -> Note:
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"it is longer than {_LONGEST_LINE:,} characters")
    # The last colon counts, since a title may hold one.
    names, colon, lists = line.partition(" #")[0].replace("\uff1a", ":").rpartition(":")
    associations, _, clue_for = lists.partition("|")
    note = Note(_spelled(names.split(",")), _words(associations), _words(clue_for))
    if not colon:
        raise ValueError(f"it has no colon; {_EXAMPLE}")
    if not note.names:
        raise ValueError(f"no card stands before the colon; {_EXAMPLE}")
    if not note.associations and not note.clue_for:
        raise ValueError(f"no word follows the colon; {_EXAMPLE}")
    return note


def _words(text: str) -> tuple[str, ...]:
    items = re.split("[,;]", text.strip().strip(",;"))
    return _spelled(items if len(items) > 1 else items[0].split())


def _spelled(items: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(spelling, items))))
