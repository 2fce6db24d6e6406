"""The HTML report: one file, with no script and nothing to fetch."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

from ...game.classic import LOSS_SCORE
from ...game.duet import AGENTS
from ..lineup import Setup
from ..results import Played
from ..summary import Summary
from . import tables
from .lost_games import lost_game
from .plots import Axis, bar_chart, escape, latency_chart

_MOST_SERIES = 3


def write_page(out: TextIO, summary: Summary, games: Iterable[Played], setup: Setup) -> None:
    title = escape(tables.title(summary))
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    out.write(
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>Edamame arena: {title}</title><style>{style}</style></head><body><main>"
        f"<header><p>Edamame arena</p><h1>{title}</h1></header>\n"
    )
    out.writelines(_findings(summary))
    out.writelines(map(_table, tables.results(summary)))
    out.write(_matrix(summary))
    out.write(f'<div class="plots">{"".join(_plots(summary))}</div>')
    out.writelines(map(_table, [*tables.details(summary), *tables.rulings(summary)]))
    out.write("<section><h2>Lost games, turn by turn</h2>")
    written = sum(out.write(lost_game(played, setup)) for played in games)
    note = "Covered cards are struck out." if written else "No game was lost."
    settings = escape(json.dumps(summary["settings"], indent=2))
    out.write(
        f'<p class="note">{note}</p></section><section><h2>Settings</h2><details>'
        f"<summary>Everything that changes a result</summary><pre>{settings}</pre></details>"
        "</section></main></body></html>\n"
    )


def _findings(summary: Summary) -> Iterator[str]:
    for warning in summary["warnings"]:
        yield f'<p class="banner worse" role="alert"><b>Warning</b>{escape(warning)}</p>'
    for remark in tables.remarks(summary):
        yield f'<p class="banner">{escape(remark)}</p>'
    for comparison in summary["comparisons"]:
        finding, figures = map(escape, tables.verdict(comparison))
        yield f'<p class="banner {comparison["verdict"]}"><b>{finding}</b>{figures}</p>'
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
    cells = (f"<div><dt>{name}</dt><dd>{_cell(value)}</dd></div>" for name, value in tiles.items())
    yield f'<dl class="tiles">{"".join(cells)}</dl>\n'


def _cell(text: str) -> str:
    """A figure stands out from its interval."""
    match = re.fullmatch(r"([-+$\d.,%]+|no price) \((.+)\)", text)
    return f"{match[1]} <small>{escape(match[2])}</small>" if match else escape(text)


def _table(table: tables.Table) -> str:
    rows = ("".join(f"<td>{_cell(cell)}</td>" for cell in row) for row in table.rows)
    return _section(table, rows)


def _section(table: tables.Table, rows: Iterable[str], kind: str = "") -> str:
    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in table.columns)
    note = table.note.replace("in brackets", "in grey")
    return (
        f'<section><h2>{escape(table.title)}</h2><div class="scroll"><table class="{kind}">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody>"
        f'</table></div><p class="note">{escape(note)}</p></section>\n'
    )


def _matrix(summary: Summary) -> str:
    """A heat map: the greener, the better."""
    measure = tables.matrix_measure(summary)

    def cell(team: Mapping[str, Any]) -> str:
        if not team["games"]:
            return "<td>-</td>"
        value = team["intervals"][measure]["estimate"]
        good = min(1, (LOSS_SCORE - value) / (LOSS_SCORE - 5)) if measure == "score" else value
        colour = f"hsl({12 + 118 * good**1.5:.0f} 60% 50% / .32)"
        return f'<td style="background:{colour}">{_cell(tables.interval(team, measure))}</td>'

    rows = [
        f'<th scope="row">{escape(codemaster)}</th>{"".join(map(cell, teams))}'
        for codemaster, teams in tables.matrix(summary)[1].items()
    ]
    return "".join(_section(table, rows, "matrix") for table in tables.cross_play(summary))


def _plots(summary: Summary) -> Iterator[str]:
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
        yield _figure(name, chart, "; ".join(series))
    seats = tables.seats(summary["teams"])
    times = {name: list(seat["seconds"].values()) for name, seat in seats if seat["seconds"]}
    if times and (limit := summary["settings"]["time_limit"]):
        name = "Latency against the limit"
        note = "From the left: the median, the 90th and 99th percentiles, and the slowest move."
        yield _figure(name, latency_chart(name, times, limit), note)


def _figure(title: str, svg: str, note: str) -> str:
    return f'<section><h2>{title}</h2>{svg}<p class="note">{escape(note)}</p></section>'
