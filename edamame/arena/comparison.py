"""Each entry against each baseline, board by board: within one run, or between two."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from ..engine.record import Result
from ..game.classic import LOSS_SCORE
from ..game.duet import AGENTS
from ..stats import Interval, is_settled, paired_difference
from .changes import Contrast, rule_changes, team_changes
from .lineup import Fixture, Setup
from .results import Results

_Pair = tuple[int, int]  # the places of an entry and a baseline


class _Measure(NamedTuple):
    name: str
    of: Callable[[Result], int]
    bound: int
    more_is_better: bool = True


class _Compared(NamedTuple):
    """A team, by its place in a run."""

    setup: Setup
    place: int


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
            _pair_json(_Compared(self._setup, entry), _Compared(self._setup, baseline), samples)
            for (entry, baseline), samples in self._differences.items()
            if samples[0]
        ]

    def _difference(self, board: dict[Fixture, Result], pair: _Pair, measure: _Measure) -> int:
        entry, baseline = pair
        if self._setup.mode == "two-team":  # a win with each colour is +1, and one each is 0
            meetings = (f for f in board if f.team == entry and f.rival in (baseline, None))
            return sum(board[fixture].winner == fixture.side for fixture in meetings) - 1
        values = {fixture.team: measure.of(result) for fixture, result in board.items()}
        return values[entry] - values[baseline]


@dataclass(frozen=True)
class BoardResults:
    """A run's figures for each team: by seed and side, the mean of each measure."""

    setup: Setup
    teams: dict[int, dict[int, dict[str, list[float]]]]

    @classmethod
    def read(cls, results: Results) -> BoardResults:
        setup = results.setup
        games: dict[tuple[int, int, str], list[list[int]]] = defaultdict(list)
        counts: Counter[int] = Counter()
        for fixture, record in results.games():
            result = record.result
            counts[fixture.seed] += 1
            for side, place in setup.seating(fixture).items():
                values = [measure.of(result) for measure in _MEASURES[setup.mode]]
                if side == fixture.side or setup.round_robin:
                    won = [int(result.winner == side)]
                    games[place, fixture.seed, side].append(
                        won if setup.mode == "two-team" else values
                    )
        teams: dict[int, dict[int, dict[str, list[float]]]] = defaultdict(dict)
        per_board = len(setup.fixtures(0))
        for (place, seed, side), rows in games.items():
            if counts[seed] == per_board:
                teams[place].setdefault(seed, {})[side] = list(map(fmean, zip(*rows)))
        return cls(setup, teams)


def compare_runs(first: BoardResults, second: BoardResults) -> list[dict[str, Any]]:
    """The first run's entries against the second's, on the boards and sides that both played."""
    if (first.setup.mode, first.setup.pool) != (second.setup.mode, second.setup.pool):
        return []
    found = []
    for entry, baseline in _counterparts(first.setup, second.setup):
        ours, theirs = first.teams[entry], second.teams[baseline]
        samples: list[Counter[float]] = [Counter() for _ in _MEASURES[first.setup.mode]]
        for seed in ours.keys() & theirs.keys():
            sides = ours[seed].keys() & theirs[seed].keys()
            for index, sample in enumerate(samples):
                gaps = (ours[seed][side][index] - theirs[seed][side][index] for side in sides)
                sample[round(fmean(gaps), 9) + 0.0] += 1  # adding turns -0.0 into 0.0
        if samples[0]:
            pair = _Compared(first.setup, entry), _Compared(second.setup, baseline)
            found.append(_pair_json(*pair, samples))
    return found


def _counterparts(first: Setup, second: Setup) -> list[_Pair]:
    """An entry meets its namesake in the other run. The rest pair off in order, if they can."""
    ours, theirs = (
        {setup.model_copy(update={"label": ""}).name(p): p for p in setup.places("entry")}
        for setup in (first, second)
    )
    pairs = [(place, theirs[name]) for name, place in ours.items() if name in theirs]
    lone = [place for name, place in ours.items() if name not in theirs]
    others = [place for name, place in theirs.items() if name not in ours]
    if len(lone) == len(others):
        return [*pairs, *zip(lone, others)]
    return [*pairs, *product(lone or ours.values(), others or theirs.values())]


def _pair_json(
    entry: _Compared, baseline: _Compared, samples: Sequence[Counter[float]]
) -> dict[str, Any]:
    measures = _MEASURES[entry.setup.mode]
    sequential = entry.setup.stop_early or baseline.setup.stop_early
    intervals = {
        measure.name: paired_difference(sample, measure.bound, sequential=sequential)
        for measure, sample in zip(measures, samples)
    }
    return {
        "entry": entry.setup.name(entry.place),
        "baseline": baseline.setup.name(baseline.place),
        "boards": sum(samples[0].values()),
        "tied_boards": samples[0][0],
        "distribution": {f"{value:.9g}": n for value, n in sorted(samples[0].items())},
        "measure": measures[0].name,
        "verdict": _verdict(intervals[measures[0].name], measures[0]),
        "sequential": sequential,
        "differences": {name: interval._asdict() for name, interval in intervals.items()},
        "changes": [
            {**change._asdict(), "seats": list(change.seats)}
            for change in dict.fromkeys(_changes(entry, baseline))
        ],
    }


def _changes(entry: _Compared, baseline: _Compared) -> Iterator[Contrast]:
    ours, theirs = entry.setup, baseline.setup
    own = team_changes(ours.teams[entry.place].details, theirs.teams[baseline.place].details)
    yield from own
    if ours is theirs:
        return
    yield from rule_changes(ours.model_dump(mode="json"), theirs.model_dump(mode="json"))
    met, they_met = _other_side(entry), _other_side(baseline)
    if len(met) != len(they_met):
        names = (map(ours.name, met), map(theirs.name, they_met))
        one, other = (", ".join(each) or "itself" for each in names)
        yield Contrast("the other side", one, other)
        return
    for first, second in zip(met, they_met):
        for change in team_changes(ours.teams[first].details, theirs.teams[second].details):
            # An edit to Edamame itself shows in every team, and is one thing.
            if change not in own:
                yield change._replace(what=f"the other side's {change.what}")


def _other_side(team: _Compared) -> list[int]:
    """The other teams that it plays with or against."""
    seatings = (team.setup.seating(fixture).values() for fixture in team.setup.fixtures(0))
    return sorted({p for places in seatings if team.place in places for p in places} - {team.place})


def _verdict(difference: Interval, measure: _Measure) -> str:
    if not difference.excludes(0):
        return "noise"
    return "better" if (difference.estimate > 0) == measure.more_is_better else "worse"
