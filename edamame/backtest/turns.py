"""A recorded turn, and the checks that make one from a row of a file."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from fallback.errors import InputError
from fallback.search.stakes import Board
from fallback.text import fold

from ..game.views import ROLES

REQUIRED_FIELDS = ("words", "clue", "guesses")

_OTHER_ROLE_NAMES = {"civilian": "neutral", "bystander": "neutral"}
_NOTHING = ("", "null", "none", "na", "n/a", "#n/a", "nan", "-")
_MOST_CARDS = 100


@dataclass(frozen=True)
class RecordedTurn:
    """Every word is in capitals, and each guess and target is one of `words`."""

    source: str
    game: str
    words: tuple[str, ...]
    clue: str
    guesses: tuple[str, ...]
    number: int | None = None  # 0 is unlimited
    labels: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    player: str = ""  # who guessed
    by_lexicon: bool = False  # our own lexicon guessed, so the turn is no evidence about it

    @property
    def board(self) -> Board | None:
        """The key; or, where only the targets are known, they are own and the rest neutral."""
        labels = self.labels or ["own" if w in self.targets else "neutral" for w in self.words]
        cards = sorted(zip(self.words, labels))
        board = Board(*(tuple(w for w, label in cards if label == role) for role in ROLES))
        return board if board.own else None

    @property
    def worked(self) -> bool:
        """Did the guesser find as many own cards as the clue asked for, before any miss?"""
        board = self.board
        if board is None:
            return False
        wanted = min(self.number or len(self.targets) or 1, len(board.own))
        return len(self.guesses) >= wanted and set(self.guesses[:wanted]) <= set(board.own)


def parse_turn(
    row: Mapping[str, object], default_source: str, warn: Callable[[str], None]
) -> RecordedTurn:
    for name in REQUIRED_FIELDS:
        if name not in row:
            raise InputError(f"the field '{name}' is missing")
    words = _words(row, "words")
    if not 0 < len(words) <= _MOST_CARDS:
        raise InputError(f"'words' must hold 1 to {_MOST_CARDS} cards, not {len(words)}")
    cards = {fold(word): word for word in words} | {word: word for word in words}
    clue = row["clue"]
    if not isinstance(clue, str) or not fold(clue):
        raise InputError(f"'clue' must be a word, not {_shown(clue)}")
    guesses, stray = _cards(row, "guesses", cards)
    if stray:
        raise InputError(f"the guess {_shown(stray)} is not among the 'words'")
    # People misreport what they meant, and the rest of such a turn is still good.
    targets, stray = _cards(row, "targets", cards)
    if stray:
        warn(f"the target {_shown(stray)} is not among the 'words', so the targets are ignored")
    return RecordedTurn(
        source=_name(row.get("source")) or default_source,
        game=_name(row.get("game")) or board_name(words),
        words=words,
        clue=_capitals(clue),
        guesses=guesses,
        number=_number(row.get("number")),
        labels=_labels(row.get("labels"), len(words)),
        targets=() if stray else targets,
        player=_name(row.get("player")),
    )


def board_name(words: Iterable[str]) -> str:
    """A board with no name of its own is known by its cards."""
    return " ".join(sorted(map(fold, words)))


def _items(value: object, field: str) -> list[str]:
    """A list, or one written in a cell: as JSON, as Python prints it, or with separators."""
    if isinstance(value, str):
        text = value.strip()
        if text.lower() in _NOTHING:
            return []
        try:
            value = json.loads(text) if text.startswith("[") else _split(text)
        except (ValueError, RecursionError):
            value = [item.strip("'\"") for item in _split(text.strip("[]"))]
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(v, str) and fold(v) for v in value):
        raise InputError(f"'{field}' must be a list of words, not {_shown(value)}")
    return value


def _split(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[|;,\n]", text) if fold(item)]


def _words(row: Mapping[str, object], field: str) -> tuple[str, ...]:
    words = tuple(map(_capitals, _items(row.get(field), field)))
    for word, count in Counter(words).items():
        if count > 1:
            raise InputError(f"'{field}' holds {word} twice")
    return words


def _cards(
    row: Mapping[str, object], field: str, cards: Mapping[str, str]
) -> tuple[tuple[str, ...], str | None]:
    """The field's words as the board spells them, and the first that is not on the board."""
    words = _words(row, field)
    stray = next((word for word in words if fold(word) not in cards), None)
    return tuple(cards.get(word) or cards.get(fold(word), word) for word in words), stray


def _labels(value: object, count: int) -> tuple[str, ...]:
    labels = tuple(_OTHER_ROLE_NAMES.get(name, name) for name in map(fold, _items(value, "labels")))
    for label in labels:
        if label not in ROLES:
            raise InputError(f"the label {_shown(label)} is not one of {', '.join(ROLES)}")
    if labels and len(labels) != count:
        raise InputError(f"there are {len(labels)} labels for {count} words")
    return labels


def _number(value: object) -> int | None:
    text = str(value).strip().lower()
    if text in _NOTHING:
        return None
    if text == "unlimited":
        return 0
    whole = re.fullmatch(r"\+?([0-9]{1,6})(?:[.,]0{1,2})?", text)
    if not whole:
        raise InputError(f"'number' must be a whole number from 0 up, not {_shown(value)}")
    return int(whole[1])


def _name(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())


def _capitals(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word.upper()).split())


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 50 else f"{text[:47]}..."
