"""Save a game record, and load one from a saved game or from an arena's results."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from fallback.errors import InputError, found_in, naming_file

from ..files.atomic import write_atomically
from ..files.text import read_text
from ..files.versions import check_version
from ..game.base import Game
from ..game.classic import CARD_COUNTS, ClassicGame
from ..game.duet import KEY_TABLE, PLAYERS, DuetGame, DuetRules
from ..game.moves import BOARD_SIZE, Guess, IllegalMove
from ..game.views import Mode
from ..trace import Trace
from .record import FORMAT, VERSION, ForfeitRule, Foul, Move, Record, Seated, apply_move

_LONGEST_HEADER = 1_000_000

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class _Stored:
    seed: int | str
    mode: Mode
    words: tuple[str, ...]
    seats: dict[str, Seated]
    moves: tuple[Move, ...]
    fouls: tuple[Foul, ...]
    rules: Literal["strict", "table"]
    time_limit: float | None
    key: tuple[str, ...] = ()
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)
    duet: DuetRules | None = None
    first: Literal["A", "B"] = "A"
    forfeit_rule: ForfeitRule = "first"  # the only rule of version 1


def save_record(record: Record, path: Path) -> None:
    """All or nothing: an interrupted save leaves the earlier file whole."""
    try:
        write_atomically(path, json.dumps(record.to_json(), indent=1) + "\n")
    except OSError as error:
        raise InputError(f"{path}: cannot be saved: {error.strerror}") from None


def load_record(path: Path, number: int = 1) -> Record:
    """The game in a saved file, or the `number`th game of a results file."""
    count = 0
    for count, data in enumerate(stored_games(path), 1):
        if count == number:
            with found_in(path):
                return parse_record(data)
    raise InputError(f"{path} has no game {number}; it holds {count}.")


def stored_games(path: Path, warn: Callable[[str], None] | None = None) -> Iterator[dict[str, Any]]:
    """The unchecked JSON of each game in a file, in order."""
    found, damaged = False, 0
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        if damaged:
            break
        data = _object(line)
        if data is None:
            damaged = number
        elif _is_game(game := data.get("record", data)):
            found = True
            yield game
    else:
        if found and damaged and warn:
            warn(f"{path}: the last line is cut short, so its game does not count.")
        if found:
            return  # a last line that is cut short is a killed run's; its other games are whole
    if damaged > 1:
        raise InputError(f"{path}: line {damaged} is damaged.")
    problem = "it is not whole JSON" if damaged else "it holds no games"
    raise InputError(f"{path} is not a saved game or an arena's results: {problem}.")


def whole_game(text: str) -> Record:
    """The record in a saved game's text; a results file is refused."""
    return parse_record(_object(text))


def parse_record(data: object) -> Record:
    """Checks the shape, and every move against the rules. Raises InputError."""
    if not isinstance(data, dict) or not _is_game(data):
        raise InputError("This is not an Edamame game record.")
    check_version(data.get("version"), VERSION, "The record")
    try:
        stored: _Stored = _adapter(_Stored).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"The record is damaged at {place}: {first['msg']}.") from None
    start = game = _start(stored)
    if not {foul.seat for foul in stored.fouls} <= set(stored.seats) == set(start.seats):
        raise InputError(f"The record is damaged: its seats are not those of {stored.mode}.")
    for number, move in enumerate(stored.moves, 1):
        try:
            game = apply_move(game, move)
            if move.kind == "guess" and game.turns[-1].guesses[-1] != Guess(move.word, move.card):
                raise IllegalMove("The card differs from the key.")
        except IllegalMove as error:
            raise InputError(f"The record is damaged at move {number}: {error}") from None
    details = stored.seats, stored.moves, stored.fouls, stored.rules, stored.time_limit
    return Record(stored.seed, start, game, *details, stored.forfeit_rule)


def read_trace(trace: object) -> Trace | None:
    """An agent's `last_trace`, if it is one of ours. From another process it comes as JSON."""
    with suppress(ValidationError):
        trace = _adapter(Trace).validate_python(trace) if isinstance(trace, dict) else trace
    return trace if isinstance(trace, Trace) else None


def _start(stored: _Stored) -> Game:
    if not len(stored.words) == len(set(stored.words)) == BOARD_SIZE:
        raise InputError(f"The record is damaged: a board has {BOARD_SIZE} different words.")
    if stored.mode != "duet" and Counter(stored.key) == CARD_COUNTS:
        return ClassicGame(stored.words, stored.key, stored.mode == "single-team")
    sides = [stored.keys.get(player, ()) for player in PLAYERS]
    table = {(a, b): count for a, row in KEY_TABLE.items() for b, count in row.items()}
    if stored.mode == "duet" and stored.duet and Counter(zip(*sides)) == table:
        rules = stored.duet
        return DuetGame(stored.words, stored.keys, rules, rules.tokens, side=stored.first)
    raise InputError("The record is damaged: no game deals this key.")


def _lines(path: Path) -> Iterator[str]:
    """A results file can be huge, so it is streamed. A saved game counts as one line."""
    if path.is_file():
        with (
            naming_file(path),
            path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file,
        ):
            if _object(header := file.readline(_LONGEST_HEADER)) and "edamame-results" in header:
                yield from chain([header], file)
                return
    text = read_text(path)
    yield from [text] if _object(text) is not None else text.split("\n")


def _is_game(data: object) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


def _object(text: str) -> dict[str, Any] | None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None
