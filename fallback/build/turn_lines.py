"""Read the turns that a build is fitted to, from JSON Lines."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, naming_file

_OTHER_FORMATS = "for any other format, build first and then run `edamame teach --turns`"


class TurnLine(NamedTuple):
    game: str
    words: tuple[str, ...]
    clue: str
    number: int | None
    guesses: tuple[str, ...]


def read_turn_lines(places: Sequence[Path], warn: Callable[[str], None]) -> list[TurnLine]:
    """A folder may hold other data too, so there a file with no turn is named and passed over."""
    turns: list[TurnLine] = []
    for place in map(Path.expanduser, places):
        for path in sorted(place.glob("*.json*")) if place.is_dir() else [place]:
            before = len(turns)
            try:
                for turn in _turns_in(path):
                    turns.append(turn)
            except InputError as error:
                if path == place or len(turns) > before:
                    raise
                warn(f"left out {error}")
    return turns


def _turns_in(path: Path) -> Iterator[TurnLine]:
    with naming_file(path), path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                # The lexicon's own guesses would only confirm its weights.
                if row.get("player") != "edamame":
                    yield _turn(**{field: row.get(field) for field in TurnLine._fields})
            except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
                raise InputError(
                    f"{path}, line {number}: not a JSON object with `words`, a `clue`, and"
                    f" `guesses` from those words; {_OTHER_FORMATS}"
                ) from None


def _turn(
    game: object, words: list[str], clue: str, number: int | None, guesses: list[str]
) -> TurnLine:
    """Raises on a field of the wrong type."""
    cards, guessed = (tuple(map(str.upper, list.copy(items))) for items in (words, guesses))
    if not set(guessed) <= set(cards) or int(number or 0) < 0:
        raise ValueError
    return TurnLine(str(game or sorted(cards)), cards, clue.upper(), int(number or 0), guessed)
