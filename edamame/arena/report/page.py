"""The HTML report: one file, with no script and nothing to fetch. Its templates escape all text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

import jinja2

from ...engine import explain, wording
from ...engine.sight import Sight
from ...game.classic import LOSS_SCORE
from ...game.duet import AGENTS
from ..lineup import Setup
from ..results import Played
from ..summary import Summary
from ..tally import outcome
from . import tables
from .plots import Axis, bar_chart, latency_chart, printable

_MOST_SERIES = 3


def write_page(out: TextIO, summary: Summary, games: Iterable[Played], setup: Setup) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.globals.update(explain=explain, tables=tables, wording=wording)
    templates.filters["split_figure"] = _split_figure
    pieces = templates.get_template("page.html").generate(
        title=tables.title(summary),
        summary=summary,
        tiles=_tiles(summary),
        plots=_plots(summary),
        losses=_losses(games, setup),
        settings=json.dumps(summary["settings"], indent=2),
    )
    out.writelines(map(printable, pieces))


def _losses(games: Iterable[Played], setup: Setup) -> Iterator[tuple[str, str, Sight]]:
    for fixture, record in games:
        won, how = outcome(record, record.result, fixture.side)
        if not won:
            side = f" as {fixture.side}" if setup.mode == "two-team" else ""
            yield setup.name(fixture.team) + side, how, Sight(record)


def _tiles(summary: Summary) -> dict[str, str]:
    entries = [team for team in tables.scored_teams(summary) if team["role"] == "entry"]
    tiles = {"Games": f"{summary['games']:,}"}
    if len(entries) == 1:
        names = {"score": "Mean score", "win_rate": "Win rate", "agents_found": "Agents found"}
        shown = entries[0]["intervals"].keys() - (
            {"score"} if summary["mode"] == "two-team" else set()
        )
        tiles |= {names[n]: tables.interval(entries[0], n) for n in names if n in shown}
    else:
        tiles["Entries"] = str(len(entries))
    tiles["Disqualifications"] = f"{summary['disqualifications']:,}"
    if summary["requests"]:
        tiles["Cost"] = f"{tables.dollars(summary['cost'])} ({summary['tokens']:,} tokens)"
    return tiles


def _split_figure(text: str) -> tuple[str, str]:
    """A figure stands out from its interval."""
    match = re.fullmatch(r"([-+$\d.,%]+|no price) \((.+)\)", text)
    return (match[1], match[2]) if match else (text, "")


def _plots(summary: Summary) -> Iterator[tuple[str, str, str]]:
    teams = tables.scored_teams(summary)
    duet = summary["mode"] == "duet"
    name, label = "Score distribution", f"clues given; {LOSS_SCORE} is a lost game"
    if duet:
        name, label = "Agents found", f"agents found; {AGENTS} is a win"
    values = [str(n) for n in (range(AGENTS + 1) if duet else range(1, LOSS_SCORE + 1))]
    for start in range(0, len(teams), _MOST_SERIES):
        series = {
            team["name"]: [team["distribution"].get(value, 0) / team["games"] for value in values]
            for team in teams[start : start + _MOST_SERIES]
        }
        chart = bar_chart(name, values, series, label, Axis("share of games", ".0%"))
        yield name, chart, "; ".join(series)
    seats = tables.seats(summary["teams"])
    times = {name: list(seat["seconds"].values()) for name, seat in seats if seat["seconds"]}
    if times and (limit := summary["settings"]["time_limit"]):
        name = "Latency against the limit"
        note = "From the left: the median, the 90th and 99th percentiles, and the slowest move."
        yield name, latency_chart(name, times, limit), note
