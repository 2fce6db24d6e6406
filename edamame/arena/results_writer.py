"""Add games to a results file, after making sure that it holds the same experiment."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from filelock import BaseFileLock

from fallback.errors import InputError
from fallback.text import count_of

from ..files.atomic import naming_file, write_atomically
from ..files.lock import lock_file
from ..warn import Warn
from .results import Header, Played, Results, game_line, is_unstarted

_LONGEST_HEADER = 10_000_000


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

    def resume(self, header: Header, warn: Warn) -> Iterator[Played]:
        """The games so far. Once they are all read, the file is ready for more."""
        with naming_file(self.path):
            yield from self._resume(header, warn)

    def _resume(self, header: Header, warn: Warn) -> Iterator[Played]:
        if self._is_unstarted():
            self._file.truncate(0)
            self.append(header.line())
            return
        results = Results([self.path], warn)
        self._require_same(results.header, header)
        yield from results.games()
        self._file.truncate(results.whole_bytes)
        self._file.seek(-1, os.SEEK_END)
        if self._file.read(1) != b"\n":
            self.append(b"\n")

    def set_aside_fallback_games(self, header: Header, seeds: range, warn: Warn) -> None:
        """Move them to a file beside this one, so that they count as still to be played."""
        if self._is_unstarted():
            return
        results = Results([self.path], lambda _: None)
        before = results.header.model_copy(deep=True)

        def is_unwanted(played: Played) -> bool:
            return played.on_fallback and played.fixture.seed in seeds

        staying = (played.fixture for played in results.games() if not is_unwanted(played))
        with_games = {team for game in staying for team in before.settings.seating(game).values()}
        for place, (old, new) in enumerate(zip(before.settings.teams, header.settings.teams)):
            if place not in with_games:  # it may be mended in any way, and no games will mix
                old.details = new.details
            for job, seat in old.details.items():
                # A forgotten key is the usual cause, and setting it makes no other experiment.
                if seat.get("has_model") is False and new.details[job].get("has_model"):
                    seat["has_model"] = True
        self._require_same(before, header)

        def lines(unwanted: bool) -> Iterator[bytes]:
            for played in results.games():
                if is_unwanted(played) == unwanted:
                    yield game_line(*played)

        if not (games := sum(1 for _ in lines(unwanted=True))):
            warn(f"No game of these seeds in {self.path} was played on a fallback.")
            return
        names = (self.path.with_name(f"{self.path.name}.fallback-{n}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        write_atomically(aside, chain([results.header.line()], lines(unwanted=True)))
        self._file.close()
        try:
            kept = chain([before.line()], lines(unwanted=False))
            write_atomically(self.path.resolve(), kept)
        finally:
            self._file = self.path.open("a+b", buffering=0)
        warn(f"{count_of(games, 'game')} on a fallback went to {aside}, to be played again.")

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

    def _is_unstarted(self) -> bool:
        with self.path.open("rb") as file:
            line = file.readline(_LONGEST_HEADER)
            return is_unstarted(line if line.strip() else line + file.read(_LONGEST_HEADER))

    def _require_same(self, stored: Header, header: Header) -> None:
        if stored.is_vague:
            raise InputError(
                f"{self.path} is from an earlier release, which did not name the prompts, "
                "addresses and constants that were played, so its games may be from other "
                "settings. `edamame report` reads it. Choose another --out file."
            )
        if difference := stored.difference(header):
            raise InputError(
                f"{self.path} holds games from other settings: its {difference}. "
                "Choose another --out file."
            )
