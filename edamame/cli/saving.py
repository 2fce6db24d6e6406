"""The file that `edamame play` keeps a game in."""

from __future__ import annotations

from pathlib import Path

from fallback.errors import InputError

from ..engine.record import Record
from ..engine.record_file import load_record, save_record, whole_game
from ..files.atomic import FileKind, check_output
from ..files.text import read_text

_SAVED_GAME = FileKind("a saved game", b"")  # no mark is needed, since the file is read whole


class SaveFile:
    """Replaces nothing but an empty file, a finished game, or the game being resumed."""

    def __init__(self, path: Path, *, resumed: Record | None) -> None:
        self._name = str(path)
        self._path = check_output(path, _SAVED_GAME)
        if not self._path.exists() or not self._path.stat().st_size:
            return
        try:
            there = whole_game(read_text(self._path))
        except InputError:
            raise InputError(f"{path} is not a saved game, so it is not replaced.") from None
        if there.moves and not there.over and there != resumed:
            raise InputError(f"{path} holds an unfinished game. Use --resume, or another name.")

    def keep(self, record: Record) -> None:
        save_record(record, self._path)

    def farewell(self, record: Record) -> str:
        name = f'"{self._name}"' if " " in self._name else self._name
        if record.over:
            return f"Saved. To see it again: edamame replay {name}"
        return f"Saved. To go on: edamame play --resume {name}"


def unfinished_game(path: Path) -> Record:
    record = load_record(path)
    if record.over:
        raise InputError(f"The game in {path} is over. To see it: edamame replay {path}")
    if others := [seated.name for seated in record.seats.values() if seated.kind == "other"]:
        raise InputError(f"{path} seats {others[0]}; play seats only people and Edamame.")
    return record
