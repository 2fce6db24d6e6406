"""Plots by matplotlib, which is imported only when one is saved."""

from __future__ import annotations

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...files.atomic import FileKind
from ...stats import Interval
from ...warn import Warn, warn_once
from .text import duration, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Point = tuple[float, float]

_CREATOR = "Edamame plot"
_METADATA: dict[str, dict[str, Any]] = {  # with no date, so that the same plot has the same bytes
    "svg": {"Creator": _CREATOR, "Date": None},
    "pdf": {"Creator": _CREATOR, "CreationDate": None},
    "png": {"Software": _CREATOR},
}
FORMATS = tuple(_METADATA)

# The page's style sheet gives the text and the grid the colours of its theme.
_COLOURS = ("#3f8f4f", "#d9822b", "#4a78b8", "#9a5fa8", "#3a9c9c", "#8c7b5a")
_INK, _GRID, _ALARM = "#5b6660", "#e2e6df", "#c8402f"
_STYLE: dict[Any, Any] = {
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("xtick.bottom", "ytick.left", "legend.frameon", "text.parse_math"), False),
    **{"font.size": 9, "grid.color": _GRID, "axes.axisbelow": True, "savefig.dpi": 200},
    **{"svg.fonttype": "none", "svg.hashsalt": _CREATOR, "pdf.fonttype": 42},
}
_WIDTH, _ROW, _LINE = 5.8, 0.45, 0.17  # inches
_LONGEST_LINE = 78  # characters


def _tail(path: Path, mode: str) -> Any:
    """A PDF names its creator at its end."""
    return io.BytesIO(path.read_bytes()[-50_000:])


def file_kind(form: str) -> FileKind:
    mark = {
        "svg": rb'<dc:title>Edamame plot<|\A<svg [^>]*viewBox="0 0 560 \d+" role="img" aria-label=',
        "pdf": rb"/Creator \(Edamame plot\)",
        "png": rb"Software\x00Edamame plot",
    }[form]
    return FileKind("a plot by Edamame", mark, _tail if form == "pdf" else open)


@dataclass(frozen=True)
class Axis:
    label: str
    style: str = "g"  # how figures are formatted; ".0%" for shares
    top: float | None = None


class Plot(NamedTuple):
    draw: Callable[[Axes], None]
    height: float  # of its axes, in inches
    left: float = 0.25  # the room beside them, and above them
    top: float = 0.15
    footnote: str = ""

    def save(self, form: str, warn: Warn = warn_once) -> bytes:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            content = self._render(form, metadata=_METADATA[form])
        if form != "svg" and any("missing from" in str(each.message) for each in caught):
            warn("the font of PDF and PNG plots lacks some letters of a name; the SVG has them")
        return content

    def inline(self) -> str:
        """An `svg` element for a page, with no background. The browser brings the font."""
        nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            svg = self._render("svg", metadata=nothing, transparent=True).decode()
        # Every plot numbers its groups from 1, and a page may use an id only once.
        return re.sub(r'<g id="\w+">', "<g>", svg[svg.index("<svg") :])

    def _render(self, form: str, **options: Any) -> bytes:
        from matplotlib import style
        from matplotlib.figure import Figure

        footnote = textwrap.wrap(printable(self.footnote), _LONGEST_LINE)
        bottom = 0.5 + _LINE * len(footnote)
        height = bottom + self.height + self.top
        with style.context(["default", _STYLE]):  # whatever the user's matplotlibrc says
            figure = Figure(figsize=(_WIDTH, height))
            width = _WIDTH - self.left - 0.25
            box = (self.left / _WIDTH, bottom / height, width / _WIDTH, self.height / height)
            self.draw(figure.add_axes(box))
            figure.text(0.02, 0.06 / height, "\n".join(footnote), va="bottom", weight="bold")
            figure.savefig(out := io.BytesIO(), format=form, **options)
        return out.getvalue()


def bar_chart(
    places: Sequence[float], series: Mapping[str, Sequence[float]], x: Axis, y: Axis
) -> Plot:
    """A group of bars at each place, with a bar from each series."""

    def draw(axes: Axes) -> None:
        gap = min((b - a for a, b in zip(places, places[1:])), default=1)
        width = 0.8 * gap / len(series)
        for index, (name, values) in enumerate(series.items()):
            shift = (index - (len(series) - 1) / 2) * width
            shifted = [place + shift for place in places]
            axes.bar(shifted, values, width, color=_colour(index), label=_legend_label(name))
        axes.locator_params(axis="x", integer=gap >= 1)
        _frame(axes, x, y)

    return Plot(draw, 2.2, left=0.7, top=0.15 + _LINE * len(series))


def line_chart(
    series: Mapping[str, Sequence[Point]], x: Axis, y: Axis, marks: Mapping[str, Point]
) -> Plot:
    """One line for each series. `marks` are single labelled points."""

    def draw(axes: Axes) -> None:
        for index, (name, line) in enumerate(series.items()):
            axes.plot(*zip(*line), color=_colour(index), label=_legend_label(name), clip_on=False)
        for name, point in marks.items():
            _dot(axes, point, 3, _ALARM)
            axes.annotate(printable(name), point, (6, -11), textcoords="offset points")
        axes.set_xlim(0, x.top)
        _frame(axes, x, y)

    return Plot(draw, 2.6, left=0.7, top=0.15 + _LINE * len(series))


def latency_chart(rows: Mapping[str, Sequence[float]], limit: float) -> Plot:
    """Each row's percentiles in seconds, from the median to the slowest, on a log scale."""
    least = 1e-3

    def draw(axes: Axes) -> None:
        most = max(limit, 10 * least, *(seconds for row in rows.values() for seconds in row))
        axes.set(xscale="log", xlim=(least / 1.3, 1.6 * most), xlabel="time for a move")
        axes.minorticks_off()
        axes.xaxis.set_major_formatter(lambda seconds, _: duration(seconds))
        axes.axvline(limit, color=_ALARM, linestyle="--", linewidth=1)
        above = axes.get_xaxis_transform()
        axes.text(limit, 1, f"limit {duration(limit)}", transform=above, ha="right", va="bottom")
        for index, row in enumerate(rows.values()):
            times = [max(seconds, least) for seconds in row]
            axes.plot([times[0], times[-1]], [index, index], color=_colour(0))
            for place, time in enumerate(times):
                colour = _ALARM if time >= limit else _colour(0)
                _dot(axes, (time, index), 2.2 if place else 3.8, colour)
        _name_rows(axes, [_shorten(name) for name in rows])

    return Plot(draw, _ROW * len(rows), top=0.25)


def interval_chart(rows: Mapping[str, Interval], x: Axis, reference: float | None = None) -> Plot:
    """A dot and a bar for each row's estimate and interval, and a line at the `reference`."""

    def draw(axes: Axes) -> None:
        for index, row in enumerate(rows.values()):
            axes.plot([row.low, row.high], [index, index], color=_colour(0), linewidth=2.2)
            _dot(axes, (row.estimate, index), 3.8, _colour(0))
        if reference is not None:
            axes.plot([reference] * 2, [-1, len(rows)], color=_ALARM, linestyle="--", linewidth=1)
        _label(axes.xaxis, x)
        figures = {name: row.text(x.style) for name, row in rows.items()}
        _name_rows(axes, [f"{_shorten(name, len(text))}: {text}" for name, text in figures.items()])

    return Plot(draw, _ROW * len(rows))


def _frame(axes: Axes, x: Axis, y: Axis) -> None:
    _label(axes.xaxis, x)
    _label(axes.yaxis, y)
    axes.set_ylim(0, y.top)
    axes.grid(axis="y")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, labelspacing=0.3)


def _label(axis: Any, spec: Axis) -> None:
    scale, unit = (100, "%") if spec.style.endswith("%") else (1, "")
    axis.set_label_text(printable(spec.label))
    axis.set_major_formatter(lambda value, _: f"{round(value * scale, 9) + 0.0:g}{unit}")
    axis.get_major_locator().set_params(nbins=6, steps=[1, 2, 5, 10])


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Each name stands above its row, so that a long one takes no width from the plot."""
    axes.set(yticks=[], ylim=(len(names) - 0.7, -0.7))
    axes.grid(axis="x")
    for index, name in enumerate(names):
        axes.text(0.005, index - 0.25, name, transform=axes.get_yaxis_transform())


def _dot(axes: Axes, point: Point, radius: float, colour: str) -> None:
    """A circle of so many points. A marker would put links into the page, which has none."""
    from matplotlib.patches import Circle
    from matplotlib.transforms import ScaledTranslation

    place = axes.figure.dpi_scale_trans + ScaledTranslation(*point, axes.transData)  # type: ignore[arg-type]
    dot = Circle((0, 0), radius / 72, color=colour, transform=place, clip_on=False, zorder=3)
    axes.add_artist(dot)


def _legend_label(name: str) -> str:
    return f" {_shorten(name, 8)}"  # a legend leaves out a label that starts with an underscore


def _shorten(name: str, room_kept: int = 0) -> str:
    text, length = printable(" ".join(name.split())), _LONGEST_LINE - room_kept
    return text if len(text) <= length else text[: length - 1] + "\u2026"


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]
