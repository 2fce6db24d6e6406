"""Word notes: plain text that says what people would say for a card.

    # edamame-notes 1
    VADER, DARTH VADER: sith skywalker lightsaber | star force mask

Names stand before the colon. After it come the associations, strongest first, and after an optional
bar the cards that the name would be a clue for. A list is split at its commas, or else at its
spaces, and at any slashes too.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .errors import LexiconError
from .text import spelling, without_hashes, without_marker

# More would hold up the first move. `edamame teach` builds any number into a lexicon file.
MOST_AT_START = 2000

_VERSION = 1
_VERSION_LINE = re.compile(r"#\s*edamame-notes (\d{1,9})\b")
_LONGEST_LINE = 2000
# A slash between single letters or pairs, as in AC/DC, is part of a name.
_SEPARATOR = re.compile(r"[,;\u00b7\u2022\u3001\uff0c]|(?<=[\w ]{2}\w)/|/(?=\w{3})| ?/ |\+(?= ?\w)")
_COUNTING = re.compile(
    r"^\W{0,9}(?:0?1|a)\b[^:\n]*:.*\n+\W{0,9}(?:0?2|b)\b", re.MULTILINE | re.IGNORECASE
)
_EXAMPLE = "write it as `CARD: word word word`"


class Note(NamedTuple):
    """All as the lexicon spells them."""

    names: tuple[str, ...]
    associations: tuple[str, ...]
    clue_for: tuple[str, ...]


def parse_notes(text: str, origin: str, limit: int | None = None) -> list[Note]:
    """Every note in a text. `origin` names the text in errors."""
    return list(notes_by_line(text, origin, limit).values())


def notes_by_line(text: str, origin: str, limit: int | None = None) -> dict[int, Note]:
    notes = {}
    text = without_hashes(text)
    numbered = bool(_COUNTING.search(text))
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if (stated := _VERSION_LINE.match(line)) and int(stated[1]) > _VERSION:
                raise ValueError(f"version {stated[1]} is newer than {_VERSION}: upgrade Edamame")
            if spelling(line) and not line.startswith(("#", "//")):
                notes[number] = _note(without_marker(line, in_a_list=numbered))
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
    names, colon, lists = line.partition(" #")[0].replace("\uff1a", ":").rpartition(":")
    if ":" in names and not _is_a_title(names, lists):
        raise ValueError("it has two colons; keep only the one after the card's name")
    associations, _, clue_for = lists.partition("|")
    aliases = _SEPARATOR.split(names)
    # A note on MERCURY (PLANET) is one on MERCURY too.
    aliases += [re.split(r"\(| - ", alias)[0] for alias in aliases]
    note = Note(_spelled(aliases), _words(associations), _words(clue_for))
    if not colon:
        raise ValueError(f"it has no colon; {_EXAMPLE}")
    if not note.names:
        raise ValueError(f"no card stands before the colon; {_EXAMPLE}")
    if not note.associations and not note.clue_for:
        raise ValueError(f"no word follows the colon; {_EXAMPLE}")
    return note


def _is_a_title(names: str, lists: str) -> bool:
    """As in `STAR WARS: A NEW HOPE: jedi`, where only the last colon ends the capitals."""
    head, _, rest = names.partition(":")
    alike = rest.isupper() if head.isupper() else rest.strip()[:1].isupper() and "," not in rest
    return alike and lists.strip()[:1].islower()


def _words(text: str) -> tuple[str, ...]:
    text = text.strip().strip(",;")
    items = [text] if re.search(r"[,;]| [/\u00b7\u2022] ", text) else text.split()
    return _spelled([word for item in items for word in _SEPARATOR.split(item)])


def _spelled(items: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(spelling, items))))
