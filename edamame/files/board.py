"""Read the four lists of a board from a file that a person wrote."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fallback.errors import InputError, found_in
from fallback.text import count_of

from .board_doubts import maybe_a_heading, refuse_a_hidden_heading, refuse_a_remark
from .board_table import Listing, table_entries
from .cards import split_cards
from .headings import marked_rows, unmarked
from .roles import ROLES, TEAMS, role_named
from .table import Row, csv_rows, load_json, object_rows, some, without_markup
from .text import read_text

MAX_BOARD_CARDS = 100
MAX_BOARD_BYTES = 100_000

_MOST_TITLES = 3
_FULL_STOP = re.compile(r"(?<=\w{3})\.$")
_NO_CARD = re.compile(
    r"[\W_]*(?:0|n/?a|nan|nil|null|no|nobody|nothing|empty|unknown|tb[acd])?\W*|\([^()]*\)"
    r"|\W*(?:none|no (?:one|idea|more|cards?|assassins?)|(?:not|don.t) (?:yet|known?|sure))\b.*",
    re.IGNORECASE,
)
_MARKDOWN_HEADING = re.compile(r"^ *#+([^:,\n]*):? *$", re.MULTILINE)


@dataclass(frozen=True)
class BoardReading:
    cards: dict[str, list[str]]
    left_out: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{len(self.cards[role])} {role}" for role in ROLES[:3])
        assassins = self.cards["assassin"]
        assassin = count_of(len(assassins), "assassin") + f" ({some(assassins)})"
        left_out = f" Left out: {'; '.join(self.left_out)}." if self.left_out else ""
        return f"Read {counts} and {assassin if assassins else 'no assassin'}.{left_out}"


def read_board(path: Path, team: str | None = None, column: str | None = None) -> BoardReading:
    """The cards of each role, from `own: a, b` lines, JSON, or a spreadsheet's CSV.

    `team` says whether red or blue is ours, and `column` which column holds the cards.
    """
    try:
        text = read_text(path, max_bytes=MAX_BOARD_BYTES)
    except InputError as error:
        limit = f", and a board has at most {MAX_BOARD_CARDS} cards" * ("too large" in str(error))
        raise InputError(f"{error}{limit}") from None
    left_out: list[str] = []
    with found_in(path):
        cards = _sorted_cards(_entries(text, column, left_out), team, left_out)
    return BoardReading(cards, tuple(left_out))


def cards_of_a_role(text: str) -> list[str]:
    """The cards that a person typed for one role, or none for such text as `none` or `-`."""
    text = _FULL_STOP.sub("", text.strip())
    return [] if len(text) < 60 and _NO_CARD.fullmatch(text) else split_cards(text)


def require_board_size(count: int) -> None:
    if count > MAX_BOARD_CARDS:
        raise InputError(f"a board has at most {MAX_BOARD_CARDS} cards, and this has {count:,}")


def _entries(text: str, column: str | None, left_out: list[str]) -> list[Listing]:
    text = without_markup(text)
    if (data := load_json(text)) is not None:
        return list(_from_json(data, column, left_out))
    # In Markdown, `## Assassin` is a heading and no comment.
    text = _MARKDOWN_HEADING.sub(lambda m: f"{m[1]}:" if role_named(m[1]) else m[0], text)
    try:
        rows = csv_rows(text)
    except InputError:
        if any(line.count('"') % 2 for line in text.split("\n")):
            raise
        lines = enumerate(text.split("\n"), 1)  # typed, with mixed separators
        rows = [Row(n, [line.strip()]) for n, line in lines if line.strip()[:1] not in ("", "#")]
    entries = table_entries(rows, column, left_out)
    if entries is None and column:
        raise InputError("--column is for a table with a row for each card")
    if entries is None:
        below = [row for row in rows if ":" not in "".join(row.cells)]
        bare = {row.line: unmarked(row) for row in marked_rows(below)}
        entries = list(_from_headings([bare.get(row.line, row) for row in rows], left_out))
    kinds = {role_named(entry.role) for entry in entries}
    if "assassin" not in kinds and None not in kinds:
        for entry in entries:
            if word := re.search(r"\bassassins?\b", entry.cards, re.IGNORECASE):
                raise maybe_a_heading(word[0], entry.place)
    refuse_a_remark(rows, entries)
    return entries


def _sorted_cards(
    entries: list[Listing], team: str | None, left_out: list[str]
) -> dict[str, list[str]]:
    board: dict[str, list[str]] = {role: [] for role in ROLES}
    kinds = {role_named(entry.role) for entry in entries}
    if team and kinds.isdisjoint(TEAMS):
        raise InputError("--team is for a board whose cards are marked red and blue")
    for place, name, text in entries:
        role = role_named(name)
        with found_in(place):
            if role is None:
                raise InputError(
                    f"{name.strip()[:40]!r} is not a kind of card; "
                    "use own, opponent, neutral or assassin"
                )
            if role in TEAMS and not team:
                raise InputError("which team is yours? Add --team red or --team blue")
            if role in TEAMS:
                role = "own" if role == team else "opponent"
            board[role] += (cards := cards_of_a_role(text))
        if (
            not cards
            and re.search(r"\w", text)
            and (note := repr(text.strip(", "))) not in left_out
        ):
            left_out.append(note)
    require_board_size(sum(map(len, board.values())))
    if not any(board.values()):
        raise InputError("holds no cards; write lines such as 'own: whale, ship'")
    repeats = [c for cards in board.values() for n, c in enumerate(cards) if c in cards[:n]]
    if repeats:
        left_out.append(f"{count_of(len(repeats), 'repeat')} ({some(repeats)})")
    return {role: list(dict.fromkeys(cards)) for role, cards in board.items()}


def _from_json(data: object, column: str | None, left_out: list[str]) -> Iterator[Listing]:
    if isinstance(data, list) and data and all(isinstance(item, dict) for item in data):
        for entry in table_entries(object_rows(data), column, left_out) or ():
            yield entry._replace(place=entry.place.replace("line", "item"))
        return
    if not isinstance(data, dict):
        raise InputError('a JSON board must be an object, such as {"own": ["whale", "ship"]}')
    if data and all(isinstance(role, str) and role_named(role) for role in data.values()):
        yield from (Listing("", role, card) for card, role in data.items())
        return
    for name, value in data.items():
        cards = [value] if isinstance(value, str) else [] if value is None else value
        if not isinstance(cards, list) or not all(isinstance(card, str) for card in cards):
            raise InputError(f"{name!r} must be a list of words")
        yield Listing("", name, ",".join(cards))


def _from_headings(rows: list[Row], left_out: list[str]) -> Iterator[Listing]:
    """`own: whale, ship`. The cards may go on below, and the next heading on the same line."""
    lines = [(f"line {row.line}", ",".join(row.filled)) for row in rows]
    lines = [(place, part) for place, line in lines for part in _before_each_heading(line)]
    kinds = [role_named(line.partition(":")[0]) if ":" in line else None for _, line in lines]
    start = next((n for n, kind in enumerate(kinds[: _MOST_TITLES + 1]) if kind), 0)
    # Text above the first heading is a title, unless it may be a list of cards.
    if start and not any(re.search(r"[,:]", line) for _, line in lines[:start]):
        left_out.append(f"the title {some(repr(line) for _, line in lines[:start])}")
        lines = lines[start:]
    heading = None
    for place, line in lines:
        name, colon, cards = line.partition(":")
        if colon or heading is None:
            heading = name
        else:
            cards = line
        if role_named(heading):
            refuse_a_hidden_heading(place, cards, set(kinds), starts_line=not colon)
        yield Listing(place, heading, cards)


def _before_each_heading(line: str) -> Iterator[str]:
    """Cut `own: whale; blue team: piano` in two. A heading is the longest name before its colon."""
    start = 0
    for colon in list(re.finditer(":", line))[1:]:
        cell = re.search(r"[^,;:|\t]*$", line[max(0, colon.start() - 60) : colon.start()])
        first = colon.start() - len(cell[0] if cell else "")
        words = re.finditer(r"\S+", line[first : colon.start()])
        cuts = (first + word.start() for word in words)
        cut = next((at for at in cuts if role_named(line[at : colon.start()])), first)
        yield line[start:cut].rstrip(" /-.")
        start = cut
    yield line[start:]
