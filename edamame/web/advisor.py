"""The advisor, for a game on a real table: its words as typed, and clues for its marks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints

from fallback.errors import InputError
from fallback.lexicon import Lexicon, barely_known
from fallback.search.advisor import explain, suggest, word_notes
from fallback.search.stakes import Board

from ..files.cards import split_cards
from ..game.moves import BOARD_SIZE
from ..game.pool import default_pool
from ..settings import Settings
from .limits import ADVISOR_CARDS, Refusal

_ADVISED_CLUES = 8
_NOTED_CARDS = 3  # more unknown cards than this share one note, to keep the clues in sight
_SEPARATOR = re.compile(r"[,;|\t]")
_TWO_WORD_CARDS = ("ICE CREAM", "LOCH NESS", "NEW YORK", "SCUBA DIVER")  # in the boxed game
_NO_ASSASSIN = "No assassin is marked, so these clues do not avoid it, and no risk is shown."

_Cards = list[Annotated[str, StringConstraints(max_length=60)]]


class RealTable(BaseModel):
    own: _Cards
    opponent: _Cards = []
    neutral: _Cards = []
    assassin: _Cards = []
    layout: _Cards = []  # every card, covered or not, row by row
    risk: float = 0.5
    rules: Literal["table", "strict"] = "table"


def read_cards(text: str) -> dict[str, Any]:
    """A board pasted as a grid often has only spaces between its cards."""
    rows = [line.split() for line in text.splitlines() if line.strip()]
    notes = []
    if not _SEPARATOR.search(text) and sum(map(len, rows)) >= 3 * len(rows):
        wide = [cell for line in text.splitlines() for cell in re.split(r"\s{2,}", line.strip())]
        cells = wide if len(list(filter(None, wide))) == BOARD_SIZE else text.split()
        if len(cells) != BOARD_SIZE and rows:
            notes.append("With no commas, each space was taken to end a card.")
        text = "\n".join(cells)
    cards = Counter(split_cards(text))
    if len(cards) < 2:
        raise InputError("A board needs at least two cards.")
    _require_few(len(cards))
    repeats = [card for card, count in cards.items() if count > 1]
    return {"words": list(cards), "repeats": repeats, "notes": notes}


def advise(table: RealTable, settings: Settings, lexicon: Lexicon) -> dict[str, Any]:
    roles = (table.own, table.opponent, table.neutral, table.assassin)
    board = Board(tuple(roles[0]), tuple(roles[1]), tuple(roles[2]), tuple(roles[3]))
    _require_few(max(len(board.words), len(table.layout)))
    notes = word_notes(board.words, lexicon)
    if len(notes) > _NOTED_CARDS:
        notes = [
            f"The lexicon barely knows {', '.join(barely_known(board.words, lexicon=lexicon))}."
        ]
    if table.layout and len(table.layout) != BOARD_SIZE:
        notes.insert(0, f"This board has {len(table.layout)} cards; a full one has {BOARD_SIZE}.")
    clues = []
    if board.own:
        found = suggest(
            *roles,
            _ADVISED_CLUES,
            risk=table.risk,
            banned=settings.banned,
            names=settings.names,
            rules=table.rules,
            lexicon=lexicon,
        )
        clues = [{**asdict(clue), **asdict(explain(clue, board, lexicon))} for clue in found]
    if clues and not board.assassin:
        notes.insert(0, _NO_ASSASSIN)
    # Of a card that it barely knows, the lexicon cannot say what will be taken for it.
    unread = [word for word in board.assassin if not lexicon.knows(word)]
    if clues and unread:
        notes.insert(0, f"The lexicon barely knows the assassin {unread[0]}, so no risk is shown.")
    return {
        "clues": clues,
        "notes": notes,
        "split": _split_cards(table.layout, lexicon),
        "risk_known": bool(board.assassin) and not unread,
    }


def _split_cards(layout: Sequence[str], lexicon: Lexicon) -> list[tuple[str, str]]:
    """Neighbours that may be one card. On a board of the right size, only a well-known card."""
    too_many = len(layout) > BOARD_SIZE
    return [
        (first, second)
        for first, second in zip(layout, layout[1:])
        if (card := f"{first} {second}".upper()) in {*default_pool(), *_TWO_WORD_CARDS}
        or (too_many and card.lower() in lexicon.vocabulary.words)
    ]


def _require_few(cards: int) -> None:
    if cards > ADVISOR_CARDS:
        raise Refusal(413, f"That is {cards} cards; the advisor's limit is {ADVISOR_CARDS}.")
