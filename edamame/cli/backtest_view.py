"""Show a backtest in the terminal, and its assassin screen as a plot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fallback.errors import InputError
from fallback.text import count_of

from ..arena.report.plots import Axis, Plot, line_chart
from ..backtest.listening import ListenerReport
from ..backtest.report import Options, SourceReport
from ..backtest.resampling import FEWEST_BOARDS
from ..backtest.screen import ScreenReport
from .terminal import plain

_CURVE_WIDTH, _CURVE_HEIGHT = 50, 10
_Parts = Iterator[RenderableType]


def render(reports: Sequence[SourceReport], options: Options) -> Group:
    parts: list[RenderableType] = []
    for report in reports:
        size = f"{count_of(report.turns, 'turn')} on {count_of(report.boards, 'board')}"
        parts += [plain(f"{report.source}: {size}", "bold underline"), ""]
        parts += [*_listener(report.listener), *_scorers(report, options), *_screen(report.screen)]
    legend = f"Brackets are 95% intervals from resampling boards, given {FEWEST_BOARDS} or more."
    return Group(*parts, Text(legend, "dim"))


def screen_plot(reports: Sequence[SourceReport]) -> Plot:
    screens = {r.source: r.screen for r in reports if r.screen and r.screen.curve}
    if not screens:
        raise InputError("nothing to plot: that needs labelled turns with an assassin hit")
    marks = {
        f"{cut.flagged:.0%} flagged": (cut.good_clues_lost.estimate, cut.hits_caught.estimate)
        for screen in screens.values()
        for cut in screen.cuts
        if len(screens) == 1
    }
    return line_chart(
        {**{name: screen.curve for name, screen in screens.items()}, "chance": [(0, 0), (1, 1)]},
        Axis("Good clues lost", ".0%", 1),
        Axis("Assassin hits caught", ".0%", 1),
        marks,
    )


def _listener(report: ListenerReport | None) -> _Parts:
    if report is None:
        yield _absent("Listener", "no turn has a guess")
        return
    unknown = f"{count_of(report.unknown_clues, 'turn')} with a clue that it does not know"
    yield _heading("Listener", f"{report.turns:,} first guesses; {unknown}")
    rows = [
        ("Same first guess", report.agreement, f"chance {report.agreement_by_chance:.3f}"),
        ("Log loss", report.log_loss, f"chance {report.log_loss_by_chance:.3f}"),
        ("Calibration error", report.calibration_error, ""),
    ]
    if report.own_card and report.recorded_own_card:
        players = f"the players {report.recorded_own_card.estimate:.3f}"
        rows.insert(1, ("Picks an own card", report.own_card, players))
    yield _table((), [(name, figure.text(".3f"), aside) for name, figure, aside in rows])
    yield _table(
        ("Confidence", "Turns", "Predicted", "Observed"),
        [
            (
                f"{b.low:.0%} to {b.high:.0%}",
                f"{b.turns:,}",
                f"{b.predicted:.0%}",
                b.observed.text(".0%"),
            )
            for b in report.calibration
        ],
    )


def _scorers(report: SourceReport, options: Options) -> _Parts:
    clues = "clues that worked" if options.worked_only else "clues given"
    if not report.scorers:
        yield _absent("Scorers", f"no {clues} have labels or targets")
        return
    ranked = next(iter(report.scorers.values())).positions
    scope = count_of(report.positions, "position")
    if ranked < report.positions:
        scope = f"{ranked:,} of {scope} (--positions 0 takes all)"
    yield _heading("Scorers", f"{clues}, in {scope}")
    yield _table(
        ("Scorer", "NDCG", "MAP", "Median rank"),
        [
            (name, s.ndcg.text(".3f"), s.map.text(".3f"), f"{s.median_rank:,.0f}")
            for name, s in report.scorers.items()
        ],
    )


def _screen(report: ScreenReport | None) -> _Parts:
    if report is None:
        yield _absent("Assassin screen", "no turn has an assassin, a number and a guess")
        return
    counts = f"{count_of(report.hits, 'hit')} and {count_of(report.good_clues, 'good clue')}"
    if report.auc is None:
        yield _absent("Assassin screen", f"it needs one of each, and there are {counts}")
        return
    yield _heading("Assassin screen", f"{counts} in {report.turns:,} turns")
    yield _table((), [("AUC", report.auc.text(".3f"))])
    yield _table(
        ("Flagged", "Chance above", "Hits caught", "Good clues lost"),
        [
            (
                f"{c.flagged:.0%}",
                f"{c.threshold:.1%}",
                c.hits_caught.text(".0%"),
                c.good_clues_lost.text(".1%"),
            )
            for c in report.cuts
        ],
    )
    yield Padding(
        Text("\n".join(_text_curve(report.curve)), no_wrap=True), (0, 0, 1, 2), expand=False
    )


def _text_curve(curve: Sequence[tuple[float, float]]) -> Iterator[str]:
    """In ASCII, for any console. A cell is filled when the curve reaches its middle."""
    lost, caught = zip(*curve)
    heights = np.interp((np.arange(_CURVE_WIDTH) + 0.5) / _CURVE_WIDTH, lost, caught)
    yield "Hits caught"
    for row in range(_CURVE_HEIGHT, 0, -1):
        label = f"{row / _CURVE_HEIGHT:.0%}" if row % 2 == 0 else ""
        cells = "".join("#" if h * _CURVE_HEIGHT >= row - 0.5 else " " for h in heights)
        yield f"{label:>4} |{cells}"
    step = _CURVE_WIDTH // 5
    yield "     +" + "+".rjust(step, "-") * 5
    yield "     0%" + "".join(f"{fifth / 5:.0%}".rjust(step) for fifth in range(1, 6))
    yield "Good clues lost".rjust(_CURVE_WIDTH + 7)


def _heading(title: str, detail: str) -> Text:
    return Text.assemble((title, "bold"), f": {detail}")


def _absent(title: str, cause: str) -> Text:
    return Text(f"{title}: not measured, as {cause}.\n", "dim")


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> Padding:
    table = Table(*headers, box=None, show_header=bool(headers), header_style="dim")
    for row in rows:
        table.add_row(*row)
    for column in table.columns:
        column.overflow = "fold"
    return Padding(table, (0, 0, 1, 1), expand=False)
