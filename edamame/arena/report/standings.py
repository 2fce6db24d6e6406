"""A rehearsal's standings in words, tables and plots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fallback.text import count_of

from ...stats import Interval
from ..rehearsal.standings import FEWEST_BOARDS, KNOCKOUT_PLACES
from ..summary import Summary
from . import charts, tables
from .charts import Chart
from .outline import Outline, totals
from .plots import Axis, interval_chart
from .tables import MODES, NOTHING, Table

_Entry = Mapping[str, Any]


def rehearsal_outline(summary: Summary) -> Outline:
    entries, tracks, boards = summary["standings"], summary["tracks"], summary["boards"]
    results = [_overall(entries)] if all(boards.values()) else []
    if boards["single-team"]:
        [pairs] = tables.cross_play(tracks["single-team"])
        results += [_single_team(entries), _roles(entries), replace(pairs, title="Every pair")]
    if boards["two-team"]:
        results += [_two_team(entries), _head_to_head(entries)]
    return Outline(
        title=f"A rehearsal of {len(entries)} entries, {tables.boards(tracks['single-team'])}",
        warnings=summary["warnings"],
        remarks=list(dict.fromkeys(_remarks(summary))),
        verdicts=[],
        tiles={"Entries": str(len(entries)), "Games": f"{summary['games']:,}", **totals(summary)},
        results=results,
        differences=[],
        details=[_spending(summary)] if summary["requests"] else [],
        rulings=[
            replace(table, title=f"{table.title} on the {track} track")
            for track, part in tracks.items()
            for table in tables.rulings(part)
        ],
        charts=[*_charts(entries), *charts.latency(tracks["two-team"])],
    )


def _remarks(summary: Summary) -> Iterator[str]:
    if summary["stopped"]:
        yield summary["stopped"]
    size = len(summary["standings"])
    for track, games in (("single-team", size**2), ("two-team", size**2 - size)):
        part, boards = summary["tracks"][track], summary["boards"][track]
        yield from tables.remarks(part)
        if part["games"] > boards * games or boards < max(1, *summary["boards"].values()):
            yield (
                f"The {track} standings rest on the {count_of(boards, 'board')} "
                "whose games are all in."
            )
    if 0 < min(summary["boards"].values()) < FEWEST_BOARDS:
        yield f"With fewer than {FEWEST_BOARDS} boards, no rank can be ruled out."


def _overall(entries: Sequence[_Entry]) -> Table:
    rows = [
        [
            entry["name"],
            _text(entry["mean_rank"], "g"),
            *(_text(entry[track]["rank"], "g") for track in ("single-team", "two-team")),
            _share(entry["first_share"]),
            f"{entry['disqualifications']:,}",
        ]
        for entry in entries
    ]
    note = (
        "The mean of an entry's ranks on the two tracks, with 95% intervals in brackets. "
        "First is how often it comes first when the boards are resampled."
    )
    if any(entry["disqualifications"] for entry in entries):
        note += " A foul lost one game here; in the competition it would end the entry's run."
    columns = ["Entry", "Mean rank", "Single-team", "Two-team", "First", "Fouls"]
    return Table("Overall standings", columns, rows, note)


def _single_team(entries: Sequence[_Entry]) -> Table:
    rows = [
        [name, _text(track["score"]), _text(track["mixed_pairs"]), _text(track["loss_rate"], ".0%")]
        for name, track in _ranked(entries, "single-team")
    ]
    note = (
        "The score is clues given, or 25 for a loss: lower is better. It covers both of an "
        "entry's seats with every partner; With others leaves out its own pair. 95% intervals in "
        "brackets."
    )
    columns = ["Entry", "Mean score", "With others", "Lost"]
    return _with_knockout(Table(MODES["single-team"], columns, rows, note), entries, "single-team")


def _roles(entries: Sequence[_Entry]) -> Table:
    rows = [
        [entry["name"]]
        + [
            _text(entry[job][figure], style)
            for job in ("codemaster", "guesser")
            for figure, style in (("score", ".2f"), ("rank", "g"))
        ]
        for entry in sorted(entries, key=lambda entry: entry["single-team"]["rank"]["estimate"])
    ]
    note = "Each seat's mean single-team score over every partner. 95% intervals in brackets."
    return Table("By role", ["Entry", "Codemaster", "Rank", "Guesser", "Rank"], rows, note)


def _two_team(entries: Sequence[_Entry]) -> Table:
    rows = [
        [name, _text(track["win_rate"], ".1%"), _text(track["rank"], "g")]
        for name, track in _ranked(entries, "two-team")
    ]
    note = "Every two entries meet on each board as Red and as Blue. 95% intervals in brackets."
    table = Table(MODES["two-team"], ["Entry", "Win rate", "Rank"], rows, note)
    return _with_knockout(table, entries, "two-team")


def _head_to_head(entries: Sequence[_Entry]) -> Table:
    ranked = dict(_ranked(entries, "two-team"))
    grid = [[track["against"].get(rival) for rival in ranked] for track in ranked.values()]
    rows = [[name, *(_text(cell, ".0%") for cell in row)] for name, row in zip(ranked, grid)]
    merits = [[cell and cell["estimate"] for cell in row] for row in grid]
    note = "How often the entry of each row beat that of each column."
    return Table("Head to head", ["Entry", *ranked], rows, note, merits)


def _with_knockout(table: Table, entries: Sequence[_Entry], track: str) -> Table:
    if len(entries) <= KNOCKOUT_PLACES:
        return table
    shares = (_share(figures["knockout_share"]) for _, figures in _ranked(entries, track))
    return replace(
        table,
        columns=[*table.columns, "Top four"],
        rows=[[*row, share] for row, share in zip(table.rows, shares)],
        note=f"{table.note} Top four is how often it makes the knockout, with boards resampled.",
    )


def _spending(summary: Summary) -> Table:
    rows = [
        [track, f"{p['games']:,}", f"{p['requests']:,}", tables.tokens(p), tables.cost(p)]
        for track, p in summary["tracks"].items()
    ]
    columns = ["Track", "Games", "Requests", "Tokens", "Cost"]
    return Table("Tokens and cost", columns, rows, tables.spending_note(summary))


def _charts(entries: Sequence[_Entry]) -> Iterator[Chart]:
    score = Axis("mean score; lower is better", ".2f")
    for title, part, figure, axis in (
        ("Single-team score", "single-team", "score", score),
        ("Two-team win rate", "two-team", "win_rate", Axis("share of games won", ".0%")),
        ("Codemasters", "codemaster", "score", score),
        ("Guessers", "guesser", "score", score),
    ):
        if part in entries[0]:
            rows = {name: Interval(**figures[figure]) for name, figures in _ranked(entries, part)}
            yield Chart(title, interval_chart(rows, axis), "Bars are 95% intervals.")


def _ranked(entries: Sequence[_Entry], part: str) -> list[tuple[str, Mapping[str, Any]]]:
    rows = [(entry["name"], entry[part]) for entry in entries]
    return sorted(rows, key=lambda row: row[1]["rank"]["estimate"])


def _text(figure: Mapping[str, float] | None, style: str = ".2f") -> str:
    return Interval(**figure).text(style) if figure else NOTHING


def _share(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.0%}"
