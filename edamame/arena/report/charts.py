"""The plots of a tournament's summary."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...game.classic import LOSS_SCORE
from ...game.duet import AGENTS
from ...stats import Interval
from ..summary import Summary
from . import tables
from .plots import Axis, bar_chart, interval_chart, latency_chart

_MOST_SERIES = 3


class Chart(NamedTuple):
    title: str
    svg: str
    note: str


def differences(summary: Summary) -> Iterator[Chart]:
    comparisons = summary["comparisons"]
    if not comparisons:
        return
    measure = comparisons[0]["measure"]
    names = [f"{each['entry']} minus {each['baseline']}" for each in comparisons]
    rows = {n: Interval(**each["differences"][measure]) for n, each in zip(names, comparisons)}
    better = "left" if measure == "score" else "right"
    label = f"difference in {measure}; {better} of 0 is better"
    title, axis = "Paired difference", Axis(label, "+.2f" if measure == "score" else "+.1%")
    note = "The mean over boards, with its 95% interval. One that crosses 0 is noise."
    yield Chart(title, interval_chart(title, rows, axis, reference=0), note)
    for name, each in zip(names, comparisons):
        boards = {int(value): count for value, count in each["distribution"].items()}
        reach = max(1, *map(abs, boards))
        values = range(-reach, reach + 1)
        series = {name: [boards.get(value, 0) / each["boards"] for value in values]}
        labels = [f"{value:+}" if value else "0" for value in values]
        title = "Difference by board"
        svg = bar_chart(title, labels, series, label, Axis("share of boards", ".0%"))
        yield Chart(title, svg, name)


def scores(summary: Summary) -> Iterator[Chart]:
    teams = tables.scored_teams(summary)
    duet = summary["mode"] == "duet"
    title, label = "Score distribution", f"clues given; {LOSS_SCORE} is a lost game"
    if duet:
        title, label = "Agents found", f"agents found; {AGENTS} is a win"
    values = [str(n) for n in (range(AGENTS + 1) if duet else range(1, LOSS_SCORE + 1))]
    for start in range(0, len(teams), _MOST_SERIES):
        series = {
            team["name"]: [team["distribution"].get(value, 0) / team["games"] for value in values]
            for team in teams[start : start + _MOST_SERIES]
        }
        svg = bar_chart(title, values, series, label, Axis("share of games", ".0%"))
        yield Chart(title, svg, "; ".join(series))


def latency(summary: Summary) -> Iterator[Chart]:
    seats = tables.seats(summary["teams"])
    times = {name: list(seat["seconds"].values()) for name, seat in seats if seat["seconds"]}
    if times and (limit := summary["settings"]["time_limit"]):
        title = "Latency against the limit"
        note = "From the left: the median, the 90th and 99th percentiles, and the slowest move."
        yield Chart(title, latency_chart(title, times, limit), note)
