"""The turns of whole games: saved ones, the browser's, and those in an arena's results."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from fallback.errors import InputError

from ..engine.record import Record, Seated
from ..engine.record_file import parse_record, stored_games
from .turns import RecordedTurn, board_name


def stored_turns(
    path: Path, warn: Callable[[str], None], bad: Callable[[str, str], None]
) -> Iterator[RecordedTurn]:
    """`bad` is told the place and the fault of each game that cannot be read."""
    for number, data in enumerate(stored_games(path, warn), 1):
        try:
            record = parse_record(data)
        except InputError as error:
            bad(f"game {number}", str(error))
        else:
            yield from turns_of(record)


def turns_of(record: Record) -> list[RecordedTurn]:
    """Each clue that drew a guess. Sudden death's guesses answer no one clue, and are left out."""
    turns: list[RecordedTurn] = []
    for before, move, _ in record.replay():
        if move.kind == "clue":
            key = before.clue_view().key
            targets = move.trace.targets if move.trace else ()
            turns.append(
                RecordedTurn(
                    source="",
                    game=board_name(record.start.words),
                    words=tuple(key),
                    clue=move.word.upper(),
                    guesses=(),
                    number=max(move.number, 0),
                    labels=tuple(key.values()),
                    targets=tuple(card for card in targets if card in key),
                )
            )
        elif move.kind == "guess" and before.phase == "guess":
            turn, seated = turns[-1], record.seats[move.seat]
            keyless = move.trace is not None and move.trace.source == "lexicon"
            ours = turn.by_lexicon or (keyless and seated.kind == "edamame")
            player = _name(seated)
            turn = replace(turn, source=f"guesses by {player}", player=player, by_lexicon=ours)
            turns[-1] = replace(turn, guesses=(*turn.guesses, move.word))
    return [turn for turn in turns if turn.guesses]


def _name(seated: Seated) -> str:
    if seated.kind == "person":
        return "a person"
    return seated.name if seated.policy in seated.name else f"{seated.name} ({seated.policy})"
