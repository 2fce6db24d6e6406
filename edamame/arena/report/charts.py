"""The plots of a tournament's summary."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...game.classic import LOSS_SCORE
from ...game.duet import AGENTS
from ...stats import Interval
from ..summary import Summary
from . import tables
from .plots import Axis, Plot, bar_chart, interval_chart, latency_chart

# A plot's file is named after its title, so these are all that `--plots` can write.
TITLES = (
    *("Paired difference", "Difference by board", "Score distribution", "Agents found"),
    *("Latency against the limit", "Single-team score", "Two-team win rate"),
    *("Codemasters", "Guessers"),
)

_MOST_SERIES = 3


class Chart(NamedTuple):
    title: str
    plot: Plot
    note: str = ""


def differences(comparisons: Sequence[Mapping[str, Any]]) -> Iterator[Chart]:
    for measure in dict.fromkeys(each["measure"] for each in comparisons):
        alike = {
            f"{c['entry']} minus {c['baseline']}": c for c in comparisons if c["measure"] == measure
        }
        rows = {name: Interval(**each["differences"][measure]) for name, each in alike.items()}
        better, style = ("left", "+.2f") if measure == "score" else ("right", "+.1%")
        label = f"difference in {measure}; {better} of 0 is better"
        note = "The mean over boards, with its 95% interval. One that crosses 0 is noise."
        yield Chart("Paired difference", interval_chart(rows, Axis(label, style), 0), note)
        for name, each in alike.items():
            boards = {float(value): count for value, count in each["distribution"].items()}
            reach = int(max(1, *map(abs, boards)))
            values = sorted({*boards, *range(-reach, reach + 1)})
            series = {name: [boards.get(value, 0) / each["boards"] for value in values]}
            plot = bar_chart(values, series, Axis(label), Axis("share of boards", ".0%"))
            yield Chart("Difference by board", plot)


def scores(summary: Summary) -> Iterator[Chart]:
    teams = tables.scored_teams(summary)
    duet = summary["mode"] == "duet"
    title, label = "Score distribution", f"clues given; {LOSS_SCORE} is a lost game"
    if duet:
        title, label = "Agents found", f"agents found; {AGENTS} is a win"
    values = range(AGENTS + 1) if duet else range(1, LOSS_SCORE + 1)
    for start in range(0, len(teams), _MOST_SERIES):
        series = {
            team["name"]: [team["distribution"].get(str(n), 0) / team["games"] for n in values]
            for team in teams[start : start + _MOST_SERIES]
        }
        yield Chart(title, bar_chart(values, series, Axis(label), Axis("share of games", ".0%")))


def latency(summary: Summary) -> Iterator[Chart]:
    seats = tables.seats(summary["teams"])
    times = {name: list(seat["seconds"].values()) for name, seat in seats if seat["seconds"]}
    if times and (limit := summary["settings"]["time_limit"]):
        note = "From the left: the median, the 90th and 99th percentiles, and the slowest move."
        yield Chart("Latency against the limit", latency_chart(times, limit), note)
