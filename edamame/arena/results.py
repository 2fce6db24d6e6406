"""The results file: a header line, then one line for each finished game. It only ever grows."""

from __future__ import annotations

import codecs
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import BaseFileLock
from pydantic import BaseModel, ValidationError

from fallback.errors import InputError

from ..engine.record import Record
from ..engine.record_file import parse_record
from ..files.lock import lock_file
from ..files.versions import check_version
from ..warn import Warn
from .budget import Prices
from .lineup import Fixture, Setup

FORMAT = "edamame-results"
VERSION = 1

_HEADER_START = b'{"format":"edamame-results"'
_LONGEST_LINE = 50_000_000


class Played(NamedTuple):
    fixture: Fixture
    record: Record


class Header(BaseModel):
    settings: Setup
    prices: dict[str, tuple[float, float]] = {}  # a convenience; they change no game


def game_line(fixture: Fixture, record: Record) -> bytes:
    return _line({**fixture._asdict(), "record": record.to_json()})


def holds_results(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _stripped(file.read(100)).startswith(_HEADER_START)


class Results:
    """One or more results files, read as one. A game in several of them counts once."""

    def __init__(self, paths: Sequence[Path], warn: Warn) -> None:
        self._paths = paths
        self._warn = warn
        headers = [_read_header(path) for path in paths]
        self.setup = headers[0].settings
        self.prices: Prices = {m: p for header in headers for m, p in header.prices.items()}
        for path, header in zip(paths, headers):
            if difference := header.settings.difference(self.setup):
                raise InputError(f"{path} cannot be merged with {paths[0]}: its {difference}.")
        self.whole_bytes = 0  # of the file last read, up to a torn last line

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
        seen: set[Fixture] = set()
        repeats = 0
        for path in self._paths:
            for offset, played in self._read(path):
                if played.fixture in seen:
                    repeats += 1
                else:
                    seen.add(played.fixture)
                    yield played, (path, offset)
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
                try:
                    played = self._game_in(data)
                except InputError as error:
                    raise InputError(f"{path}: line {number}: {error}") from None
                if played:
                    yield self.whole_bytes, played
                self.whole_bytes += len(line)

    def _game_in(self, data: Any) -> Played | None:
        if data is None:
            return None
        if data.get("format") != FORMAT:
            return parse_game(data, self.setup)
        # Files joined end to end have a header each.
        if difference := _parse_header(data).settings.difference(self.setup):
            raise InputError(f"other settings begin here: their {difference}.")
        return None


def parse_game(data: Any, setup: Setup) -> Played:
    fixture = Fixture(data.get("seed"), data.get("team"), data.get("side"))
    if tuple(map(type, fixture)) != (int, int, str) or fixture not in setup.fixtures(fixture.seed):
        raise InputError("this is no game of this tournament.")
    record = parse_record(data.get("record"))
    if not record.over or (record.seed, record.game.mode) != (fixture.seed, setup.mode):
        raise InputError("the record is not the finished game that its line names.")
    return Played(fixture, record)


@dataclass
class ResultsWriter:
    """The one run that may add to a file. The system drops its lock however it ends."""

    path: Path
    _file: BinaryIO
    _lock: BaseFileLock

    @classmethod
    def open(cls, path: Path) -> ResultsWriter:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file that results can be kept in.")
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = lock_file(
            path,
            f"{path} is in use by another run. Give each run its own file and seeds; "
            "`edamame report` merges them.",
        )
        return cls(path, path.open("a+b", buffering=0), lock)

    def resume(self, setup: Setup, prices: Prices, warn: Warn) -> Iterator[Played]:
        """The games so far. Once they are all read, the file is ready for more."""
        header = Header(settings=setup, prices=dict(prices)).model_dump(mode="json")
        line = _line({"format": FORMAT, "version": VERSION, **header})
        self._file.seek(0)
        start = self._file.read(len(line) + 100_000)
        ours = _HEADER_START.startswith(start[: len(_HEADER_START)])
        if not start.strip() or (ours and b"\n" not in start and _decode(start) is None):
            self._file.truncate(0)  # it is empty, or was cut short within its header
            self.append(line)
            return
        results = Results([self.path], warn)
        if difference := results.setup.difference(setup):
            raise InputError(
                f"{self.path} holds games from other settings: its {difference}. "
                "Choose another --out file."
            )
        yield from results.games()
        self._file.truncate(results.whole_bytes)
        self._file.seek(-1, os.SEEK_END)
        if self._file.read(1) != b"\n":
            self.append(b"\n")

    def append(self, line: bytes) -> None:
        size = self._file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[self._file.write(line) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(size)
            raise InputError(
                f"{self.path} cannot be written: {error.strerror}. "
                "Its games are safe, and the same command resumes."
            ) from None

    def close(self) -> None:
        with self._file, suppress(OSError):
            os.fsync(self._file.fileno())
        self._lock.release()


def _read_header(path: Path) -> Header:
    with path.open("rb") as file:
        line = next(filter(_stripped, iter(lambda: file.readline(_LONGEST_LINE), b"")), b"")
    data = _decode(line)
    if data is None or data.get("format") != FORMAT:
        cause = "its first line is not the header of one" if line else "it is empty"
        cause = "it is not saved as UTF-8" if b"\0" in line[:8] else cause
        raise InputError(f"{path} is not a results file of `edamame arena --out`: {cause}.")
    try:
        return _parse_header(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
