"""A report in the terminal."""

from __future__ import annotations

from rich import box
from rich.console import Console
from rich.table import Table

from ..arena.report import tables
from ..arena.report.outline import Outline
from .terminal import plain

_MOST_RULINGS = 20
_VERDICT_STYLES = {"better": "bold green", "worse": "bold red", "noise": "bold yellow"}


def print_outline(out: Console, outline: Outline) -> None:
    for warning in outline.warnings:
        out.print(plain(f"WARNING: {warning}", "bold red"), end="\n\n")
    fouls = outline.tiles["Disqualifications"]
    out.print(plain(f"{outline.title}: {fouls} disqualification{'s' * (fouls != '1')}", "bold"))
    for remark in outline.remarks:
        out.print(plain(remark, "yellow"))
    for conclusion in outline.verdicts:
        out.print()
        out.print(plain(conclusion.sentence, _VERDICT_STYLES[conclusion.verdict]))
        out.print(plain(conclusion.figures))
        out.print(plain(conclusion.changes))
    for table in (*outline.results, *outline.details):
        _print_table(out, table, len(table.rows))
    for table in outline.rulings:
        _print_table(out, table, _MOST_RULINGS)


def _print_table(out: Console, table: tables.Table, most: int) -> None:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = list(zip(*table.rows))
    # Names and reasons give way on a narrow screen, so that figures stay on one line if they can.
    needed = sum(max(map(len, cells)) + 2 if tables.is_figure(cells) else 9 for cells in columns)
    for heading, cells in zip(table.columns, columns):
        whole = tables.is_figure(cells) and needed <= out.width
        grid.add_column(plain(heading), overflow="fold", no_wrap=whole)
    for row in table.rows[:most]:
        grid.add_row(*map(plain, row))
    out.print()
    out.print(plain(table.title, "bold green"))
    out.print(grid)
    if table.rows[most:]:
        out.print(plain(f"And {len(table.rows) - most:,} more; --json and --html list all.", "dim"))
    if table.note:
        out.print(plain(table.note, "dim"))
