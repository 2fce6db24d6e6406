"""Each entry against each baseline, board by board."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

from ..engine.record import Result
from ..game.classic import LOSS_SCORE
from ..game.duet import AGENTS
from ..stats import Interval, is_settled, paired_difference
from .lineup import Fixture, Setup

_Pair = tuple[int, int]  # the places of an entry and a baseline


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
        self._open_boards: dict[int, dict[Fixture, Result]] = defaultdict(dict)
        self._differences: dict[_Pair, list[Counter[float]]] = {
            pair: [Counter() for _ in self._measures]
            for pair in product(setup.places("entry"), setup.places("baseline"))
        }

    def add(self, fixture: Fixture, result: Result) -> None:
        if not self._differences:
            return
        board = self._open_boards[fixture.seed]
        board[fixture] = result
        if len(board) == len(self._setup.fixtures(fixture.seed)):
            del self._open_boards[fixture.seed]
            for pair, samples in self._differences.items():
                for measure, sample in zip(self._measures, samples):
                    sample[self._difference(board, pair, measure)] += 1

    @property
    def settled(self) -> bool:
        bound = self._measures[0].bound
        return all(is_settled(samples[0], bound) for samples in self._differences.values())

    def to_json(self) -> list[dict[str, Any]]:
        return [
            self._pair_json(pair, samples)
            for pair, samples in self._differences.items()
            if samples[0]
        ]

    def _difference(self, board: dict[Fixture, Result], pair: _Pair, measure: _Measure) -> int:
        entry, baseline = pair
        if self._setup.mode == "two-team":  # a win with each colour is +1, and one each is 0
            meetings = (f for f in board if f.team == entry and f.rival in (baseline, None))
            return sum(board[fixture].winner == fixture.side for fixture in meetings) - 1
        values = {fixture.team: measure.of(result) for fixture, result in board.items()}
        return values[entry] - values[baseline]

    def _pair_json(self, pair: _Pair, samples: list[Counter[float]]) -> dict[str, Any]:
        entry, baseline = pair
        intervals = {
            measure.name: paired_difference(
                sample, measure.bound, sequential=self._setup.stop_early
            )
            for measure, sample in zip(self._measures, samples)
        }
        deciding = self._measures[0]
        return {
            "entry": self._setup.name(entry),
            "baseline": self._setup.name(baseline),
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
