"""What is saved of a game on the server."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Optional

from pydantic import BaseModel, TypeAdapter

from fallback.errors import InputError

from ..engine.record import Move, Record
from ..engine.record_file import parse_record
from ..trace import Pick, Usage
from .files import FileFormat
from .setup import Setup


class _StoredTable(BaseModel):
    setup: Setup
    moves_made: int
    offer: Optional[Pick]
    referee: tuple[Usage, ...]
    record: dict[str, Any]


_FORMAT = FileFormat("edamame-table", 1, TypeAdapter(_StoredTable))


@dataclass(frozen=True)
class State:
    setup: Setup
    record: Record
    version: int = 0
    offer: Pick | None = None  # the partner's next guess in sudden death
    referee: tuple[Usage, ...] = ()  # requests that no move holds: rulings, tests, dropped moves

    @classmethod
    def load(cls, path: Path) -> State:
        stored = _FORMAT.read(path)
        try:
            record = parse_record(stored.record)
        except InputError as error:
            raise InputError(f"{path}: {str(error).rstrip('.')}") from None
        if stored.setup.duet != record.game.cooperative:
            raise InputError(f"{path} is damaged: its setup is for another game")
        return cls(stored.setup, credited(record), stored.moves_made, stored.offer, stored.referee)

    def save(self, path: Path) -> None:
        content = {
            "setup": self.setup.model_dump(),
            "moves_made": self.version,
            "offer": self.offer and asdict(self.offer),
            "referee": [asdict(usage) for usage in self.referee],
            "record": self.record.to_json(),
        }
        _FORMAT.write(path, content)

    def with_policy(self, policy: str) -> State:
        setup = self.setup.model_copy(update={"policy": policy})
        return replace(self, setup=setup, version=self.version + 1)

    def billed(self, usage: Iterable[Usage]) -> State:
        return replace(self, referee=(*self.referee, *usage))


def policies_in(moves: Iterable[Move]) -> str:
    """The policies that made these moves, in order, such as "offline, then forecast"."""
    played = (move.trace.policy for move in moves if move.trace and move.kind != "give up")
    return ", then ".join(dict.fromkeys(played))


def credited(record: Record) -> Record:
    """The AI can be changed during a game, so each seat is credited from its own moves."""
    seats = dict(record.seats)
    for seat, seated in record.seats.items():
        played = policies_in(move for move in record.moves if move.seat == seat)
        if played and seated.kind == "edamame":
            seats[seat] = replace(seated, policy=played)
    return replace(record, seats=seats)
