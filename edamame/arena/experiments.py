"""Read results files as experiments. Files of one merge; different ones are compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from fallback.errors import InputError

from ..warn import Warn
from .budget import Prices
from .comparison import BoardResults, compare_runs
from .rehearsal import summary as rehearsals
from .results import VAGUE, Results
from .summary import Scoreboard, Summary

FORMAT = "edamame-comparison"
VERSION = 1

_SUMS = "games fallback_games disqualifications cached_moves requests tokens estimated_tokens"


@dataclass(frozen=True)
class Experiment:
    """One tournament, or the two tracks of a rehearsal."""

    tracks: Sequence[Results]

    @property
    def name(self) -> str:
        return self.tracks[0].setup.label

    @property
    def place(self) -> Path:
        """Its first file, or a rehearsal's folder."""
        file = self.tracks[0].paths[0]
        return file.parent if self.tracks[1:] and file.stem in rehearsals.TRACKS else file

    def summary(self, prices: Prices) -> Summary:
        if self.tracks[1:]:
            return rehearsals.summarise(self.tracks, prices)
        scoreboard = Scoreboard(self.tracks[0].setup)
        for played in self.tracks[0].games():
            scoreboard.add(played)
        return scoreboard.summary(prices)


def open_experiments(paths: Sequence[Path], warn: Warn) -> list[Experiment]:
    """Where there are several, each one's teams are labelled with its file or folder."""
    groups: list[list[Results]] = []
    for file in (file for path in paths for file in rehearsals.files_in(path)):
        one = Results([file], warn)
        group = next((g for g in groups if not g[0].header.difference(one.header)), [])
        groups += [] if group else [group]
        group.append(one)
    runs = [Results([one.paths[0] for one in group], warn) for group in groups]
    experiments = [Experiment(tracks) for tracks in rehearsals.pair_tracks(runs)]
    if experiments[1:]:
        if any(run.header.is_vague for run in runs):
            warn(f"{VAGUE} More may differ than a verdict lists.")
        places = [experiment.place for experiment in experiments]
        names = [place.resolve().name for place in places]
        for experiment, place, name in zip(experiments, places, names):
            for track in experiment.tracks:
                track.setup.label = name if names.count(name) == 1 else place.as_posix()
    return experiments


def summarise(experiments: Sequence[Experiment], prices: Prices) -> Summary:
    if not experiments[1:]:
        return experiments[0].summary(prices)
    summaries = {experiment.name: experiment.summary(prices) for experiment in experiments}
    parts = list(summaries.values())
    costs = [part["cost"] for part in parts]
    return {
        "format": FORMAT,
        "version": VERSION,
        "warnings": [f"{name}: {w}" for name, part in summaries.items() for w in part["warnings"]],
        "stopped": "",
        "stand_in": any(part["stand_in"] for part in parts),
        **{name: sum(part[name] for part in parts) for name in _SUMS.split()},
        "cost": None if None in costs else sum(costs),
        "comparisons": _comparisons(experiments),
        "teams": [team for part in parts for team in part.get("teams", ())],
        "experiments": summaries,
        "settings": {name: part["settings"] for name, part in summaries.items()},
    }


def _comparisons(experiments: Sequence[Experiment]) -> list[dict[str, Any]]:
    """Each experiment against each later one. One that shares no board with any is refused."""
    runs = [(e.name, BoardResults.read(t.quietly())) for e in experiments for t in e.tracks]
    found: list[dict[str, Any]] = []
    compared: set[str] = set()
    for (name, run), (other_name, other) in combinations(runs, 2):
        if comparisons := compare_runs(run, other):
            found += comparisons
            compared |= {name, other_name}
    if apart := [experiment for experiment in experiments if experiment.name not in compared]:
        lone = apart[-1].tracks[-1]
        first = next(e for e in experiments if e is not apart[-1]).tracks[-1]
        raise InputError(
            f"{lone.paths[0]} cannot be merged with {first.paths[0]}: its "
            f"{lone.header.difference(first.header)}. They share no board to be compared on, "
            "so report each on its own."
        )
    return found
