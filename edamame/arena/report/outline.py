"""What a report holds, in plain text. The terminal, the page and the exports each draw this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..summary import Summary
from . import charts, tables
from .charts import Chart
from .tables import Conclusion, Table


@dataclass(frozen=True)
class Outline:
    title: str
    warnings: Sequence[str]  # why the figures may not measure what they seem to
    remarks: Sequence[str]
    verdicts: Sequence[Conclusion]
    tiles: Mapping[str, str]  # the few figures that head a page
    results: Sequence[Table]
    differences: Sequence[Table]  # the verdicts' figures again, for a paper
    details: Sequence[Table]
    rulings: Sequence[Table]  # a row for each incident, so of any length
    charts: Sequence[Chart]


def tournament_outline(summary: Summary) -> Outline:
    comparisons = summary["comparisons"]
    return Outline(
        title=tables.title(summary),
        warnings=summary["warnings"],
        remarks=list(tables.remarks(summary)),
        verdicts=tables.verdicts(comparisons),
        tiles=_tiles(summary),
        results=[*tables.results(summary), *tables.cross_play(summary)],
        differences=tables.differences(comparisons),
        details=tables.details(summary),
        rulings=tables.rulings(summary),
        charts=[
            *charts.differences(comparisons),
            *charts.scores(summary),
            *charts.latency(summary),
        ],
    )


def totals(summary: Summary) -> dict[str, str]:
    tiles = {"Disqualifications": f"{summary['disqualifications']:,}"}
    if summary["requests"]:
        tiles["Cost"] = f"{tables.cost(summary)} ({tables.tokens(summary)} tokens)"
    return tiles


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
    return tiles | totals(summary)
