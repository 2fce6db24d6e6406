"""A tournament's summary in the terminal."""

from __future__ import annotations

from rich import box
from rich.console import Console
from rich.table import Table

from fallback.text import count_of

from ..arena.report import tables
from ..arena.summary import Summary
from .terminal import plain

_MOST_RULINGS = 20
_VERDICT_STYLES = {"better": "bold green", "worse": "bold red", "noise": "bold yellow"}


def print_summary(out: Console, summary: Summary) -> None:
    for warning in summary["warnings"]:
        out.print(plain(f"WARNING: {warning}", "bold red"), end="\n\n")
    fouls = count_of(summary["disqualifications"], "disqualification")
    out.print(plain(f"{tables.title(summary)}: {fouls}", "bold"))
    for remark in tables.remarks(summary):
        out.print(plain(remark, "yellow"))
    for comparison in summary["comparisons"]:
        finding, figures = tables.verdict(comparison)
        out.print()
        out.print(plain(finding, _VERDICT_STYLES[comparison["verdict"]]))
        out.print(plain(figures))
    for table in (*tables.results(summary), *tables.cross_play(summary), *tables.details(summary)):
        _print_table(out, table, len(table.rows))
    for table in tables.rulings(summary):
        _print_table(out, table, _MOST_RULINGS)


def _print_table(out: Console, table: tables.Table, most: int) -> None:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(table.columns):
        # Names and reasons give way on a narrow screen, so that figures stay on one line.
        is_figure = all(
            row[index][:1] in "0123456789<$-" and len(row[index]) < 28 for row in table.rows
        )
        grid.add_column(plain(column), overflow="fold", no_wrap=is_figure and out.width >= 80)
    for row in table.rows[:most]:
        grid.add_row(*map(plain, row))
    out.print()
    out.print(plain(table.title, "bold green"))
    out.print(grid)
    if table.rows[most:]:
        out.print(plain(f"And {len(table.rows) - most:,} more; --json and --html list all.", "dim"))
    if table.note:
        out.print(plain(table.note, "dim"))
