"""Each entry against the baseline, board by board."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from ..engine.record import Result
from ..game.classic import LOSS_SCORE
from ..game.duet import AGENTS
from ..stats import Interval, is_settled, paired_difference
from .lineup import Fixture, Setup


class _Measure(NamedTuple):
    name: str
    of: Callable[[Result], int]
    bound: int
    more_is_better: bool = True


_WINS = _Measure("win rate", lambda result: result.won, 1)
# The first of each mode decides the verdict, so that it rests on one test.
_MEASURES = {
    "single-team": (_Measure("score", lambda r: r.score or 0, LOSS_SCORE - 1, False), _WINS),
    "two-team": (_WINS,),
    "duet": (_WINS, _Measure("agents found", lambda result: result.agents_found or 0, AGENTS)),
}


class Comparison:
    """A board counts once all of its games are in, in whatever order they come."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._measures = _MEASURES[setup.mode]
        self._baseline = next(iter(setup.places("baseline")), None)
        self._open_boards: dict[int, dict[Fixture, Result]] = defaultdict(dict)
        self._differences: dict[int, list[Counter[float]]] = {
            entry: [Counter() for _ in self._measures] for entry in setup.places("entry")
        }

    def add(self, fixture: Fixture, result: Result) -> None:
        if self._baseline is None:
            return
        board = self._open_boards[fixture.seed]
        board[fixture] = result
        if len(board) == len(self._setup.fixtures(fixture.seed)):
            del self._open_boards[fixture.seed]
            for entry, samples in self._differences.items():
                for measure, sample in zip(self._measures, samples):
                    sample[self._difference(board, entry, measure)] += 1

    @property
    def settled(self) -> bool:
        bound = self._measures[0].bound
        return all(is_settled(samples[0], bound) for samples in self._differences.values())

    def to_json(self) -> list[dict[str, Any]]:
        return [
            self._entry_json(entry, samples)
            for entry, samples in self._differences.items()
            if samples[0]
        ]

    def _difference(self, board: dict[Fixture, Result], entry: int, measure: _Measure) -> int:
        if self._setup.mode == "two-team":  # a win with each colour is +1, and one each is 0
            return sum(r.winner == f.side for f, r in board.items() if f.team == entry) - 1
        values = {fixture.team: measure.of(result) for fixture, result in board.items()}
        assert self._baseline is not None
        return values[entry] - values[self._baseline]

    def _entry_json(self, entry: int, samples: list[Counter[float]]) -> dict[str, Any]:
        assert self._baseline is not None
        intervals = {
            measure.name: paired_difference(
                sample, measure.bound, sequential=self._setup.stop_early
            )
            for measure, sample in zip(self._measures, samples)
        }
        deciding = self._measures[0]
        return {
            "entry": self._setup.name(entry),
            "baseline": self._setup.name(self._baseline),
            "boards": sum(samples[0].values()),
            "tied_boards": samples[0][0],
            "distribution": {str(value): n for value, n in sorted(samples[0].items())},
            "measure": deciding.name,
            "verdict": _verdict(intervals[deciding.name], deciding),
            "sequential": self._setup.stop_early,
            "differences": {name: interval._asdict() for name, interval in intervals.items()},
        }


def _verdict(difference: Interval, measure: _Measure) -> str:
    if not difference.excludes(0):
        return "noise"
    return "better" if (difference.estimate > 0) == measure.more_is_better else "worse"
