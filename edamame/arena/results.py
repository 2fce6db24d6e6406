"""The results file: a header line, then one line for each finished game."""

from __future__ import annotations

import codecs
import copy
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from fallback.errors import InputError, found_in

from ..agents.policies import policy_named
from ..engine.record import Record
from ..engine.record_file import parse_record
from ..files.versions import check_version
from ..warn import Warn
from .budget import Prices
from .lineup import Fixture, Setup

FORMAT = "edamame-results"
VERSION = 3

_HEADER_START = b'{"format":"edamame-results"'
_LONGEST_LINE = 50_000_000
VAGUE = "Results of version 1 do not name their prompts, addresses and constants."


class Played(NamedTuple):
    fixture: Fixture
    record: Record

    @property
    def on_fallback(self) -> bool:
        """A seat whose policy wants a model played none of its moves from one."""
        fell_back: dict[str, bool] = {}
        for move in self.record.moves:
            policy = policy_named(self.record.seats[move.seat].policy)
            if move.trace and policy.uses_models:
                fell_back[move.seat] = fell_back.get(move.seat, True) and bool(move.trace.fallback)
        return any(fell_back.values())


class Header(BaseModel):
    version: int = VERSION
    settings: Setup
    prices: dict[str, tuple[float, float]] = {}  # a convenience; they change no game

    def line(self) -> bytes:
        return _line({"format": FORMAT, **self.model_dump(mode="json")})

    @property
    def is_vague(self) -> bool:
        """Version 1 did not name all that changes the play of our own policies."""
        seats = (seat for team in self.settings.teams for seat in team.details.values())
        return self.version == 1 and any("policy" in seat for seat in seats)

    def difference(self, other: Header) -> str:
        if self.is_vague != other.is_vague:
            return (
                f"format has version {self.version}, not {other.version}, and version 1 does not "
                "name the prompts, addresses and constants, so no two can be shown to be the same"
            )
        return self.settings.difference(other.settings)


def game_line(fixture: Fixture, record: Record) -> bytes:
    place = {name: value for name, value in fixture._asdict().items() if value is not None}
    return _line({**place, "record": record.to_json()})


def is_unstarted(start: bytes) -> bool:
    """Is a file that begins so empty, or cut short within its header?"""
    ours = _HEADER_START.startswith(start[: len(_HEADER_START)])
    return not start.strip() or (ours and b"\n" not in start and _decode(start) is None)


def holds_results(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _stripped(file.read(100)).startswith(_HEADER_START)


class Results:
    """One or more results files, read as one. A game in several of them counts once."""

    def __init__(self, paths: Sequence[Path], warn: Warn) -> None:
        self.paths = paths
        self._warn = warn
        headers = [_read_header(path) for path in paths]
        self.header = headers[0]
        self.setup = self.header.settings
        self.prices: Prices = {m: p for header in headers for m, p in header.prices.items()}
        for path, header in zip(paths, headers):
            if difference := header.difference(self.header):
                raise InputError(f"{path} cannot be merged with {paths[0]}: its {difference}.")
        if self.header.is_vague and paths[1:]:
            warn(f"{VAGUE} They are merged on trust.")
        self.whole_bytes = 0  # of the file last read, up to a torn last line

    def quietly(self) -> Results:
        """For reading again, once whatever is wrong has been said."""
        again = copy.copy(self)
        again._warn = lambda message: None
        return again

    def games(self) -> Iterator[Played]:
        """In the order of the files."""
        return (played for played, _ in self._scan())

    def games_by_seed(self, seeds: range | None = None) -> Iterator[Played]:
        """Only the games' places are held in memory."""
        places = sorted(
            (played.fixture, place)
            for played, place in self._scan()
            if seeds is None or played.fixture.seed in seeds
        )
        for _, (path, offset) in places:
            with path.open("rb") as file:
                file.seek(offset)
                yield parse_game(_decode(file.readline()), self.setup)

    def _scan(self) -> Iterator[tuple[Played, tuple[Path, int]]]:
        seen: dict[Fixture, int] = {}
        repeats = 0
        for path in self.paths:
            for offset, played in self._read(path):
                moves = hash(tuple((move.word, move.number) for move in played.record.moves))
                if played.fixture not in seen:
                    seen[played.fixture] = moves
                    yield played, (path, offset)
                elif seen[played.fixture] != moves and self.header.is_vague:
                    raise InputError(
                        f"{path} has another game for {played.fixture} than the one before it, "
                        f"and may be another experiment. {VAGUE} Report each on its own."
                    )
                else:
                    repeats += 1
        if repeats:
            self._warn(f"{repeats} games are there more than once. The first of each counts.")

    def _read(self, path: Path) -> Iterator[tuple[int, Played]]:
        self.whole_bytes = 0
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                data = _decode(line)
                if data is None and _stripped(line):
                    if any(map(_stripped, file)):
                        raise InputError(
                            f"{path}: line {number} is damaged. "
                            "Delete that line, and `edamame arena` plays its game again."
                        )
                    self._warn(f"{path}: the last line is cut short, so its game does not count.")
                    return
                with found_in(f"{path}: line {number}"):
                    played = self._game_in(data)
                if played:
                    yield self.whole_bytes, played
                self.whole_bytes += len(line)

    def _game_in(self, data: Any) -> Played | None:
        if data is None:
            return None
        if data.get("format") != FORMAT:
            return parse_game(data, self.setup)
        # Files joined end to end have a header each.
        if difference := _parse_header(data).difference(self.header):
            raise InputError(f"other settings begin here: their {difference}.")
        return None


def parse_game(data: Any, setup: Setup) -> Played:
    fixture = Fixture(data.get("seed"), data.get("team"), data.get("side"), data.get("rival"))
    if tuple(map(type, fixture[:3])) != (int, int, str) or fixture not in setup.fixtures(
        fixture.seed
    ):
        raise InputError("this is no game of this tournament.")
    record = parse_record(data.get("record"))
    if not record.over or (record.seed, record.game.mode) != (fixture.seed, setup.mode):
        raise InputError("the record is not the finished game that its line names.")
    return Played(fixture, record)


def _read_header(path: Path) -> Header:
    with path.open("rb") as file:
        line = next(filter(_stripped, iter(lambda: file.readline(_LONGEST_LINE), b"")), b"")
    data = _decode(line)
    if data is None or data.get("format") != FORMAT:
        cause = "its first line is not the header of one" if line else "it is empty"
        cause = "it is not saved as UTF-8" if b"\0" in line[:8] else cause
        raise InputError(f"{path} is not a results file of `edamame arena --out`: {cause}.")
    with found_in(path):
        return _parse_header(data)


def _parse_header(data: dict[str, Any]) -> Header:
    check_version(data.get("version"), VERSION, "it")
    try:
        return Header.model_validate(data)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"the header is damaged at {place}.") from None


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode() + b"\n"


def _stripped(line: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8).strip()


def _decode(line: bytes) -> dict[str, Any] | None:
    try:
        data = json.loads(_stripped(line).decode())
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None
