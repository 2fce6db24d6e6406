"""Plots as SVG text. Each stands alone as a file, or takes its colours from a page around it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape as _escape

Point = tuple[float, float]

_WIDTH, _HEIGHT = 560, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, _WIDTH - 20, 34, _HEIGHT - 46
_COLOURS = ("#3f8f4f", "#d9822b", "#4a78b8", "#9a5fa8", "#3a9c9c", "#8c7b5a")
_STYLE = (
    "<style>.plot{font:12px system-ui,sans-serif;background:var(--card,#fff)}"
    ".plot text{fill:var(--soft,#5b6660)}.plot .grid{stroke:var(--line,#e2e6df)}"
    ".plot .limit{stroke:#c8402f;stroke-dasharray:4 3}</style>"
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def escape(text: object) -> str:
    """Any text, made inert and encodable for HTML and SVG."""
    return _escape(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text)))


@dataclass(frozen=True)
class Axis:
    """From 0 to `top`, which by default is a round number above the data."""

    label: str
    style: str = "g"  # how ticks are formatted; ".0%" for shares
    top: float | None = None


def bar_chart(
    title: str, labels: Sequence[str], series: Mapping[str, Sequence[float]], x: str, y: Axis
) -> str:
    """One group of bars for each label, with a bar from each series."""
    height, parts = _y_axis(y, [value for values in series.values() for value in values])
    group = (_RIGHT - _LEFT) / max(1, len(labels))
    bar = min(40, 0.8 * group / max(1, len(series)))
    every = math.ceil((7 * max(map(len, labels), default=1) + 4) / group)
    for place, label in enumerate(labels):
        middle = _LEFT + (place + 0.5) * group
        if (len(labels) - 1 - place) % every == 0:
            parts.append(_text(middle, _BOTTOM + 16, label))
        for index, (name, values) in enumerate(series.items()):
            top = height(values[place])
            parts.append(
                f'<rect x="{middle + (index - len(series) / 2) * bar:.1f}" y="{top:.1f}" rx="1.5" '
                f'width="{bar * 0.94:.1f}" height="{_BOTTOM - top:.1f}" fill="{_colour(index)}">'
                f"<title>{escape(f'{name}, {label}: {values[place]:{y.style}}')}</title></rect>"
            )
    return _svg(title, [*parts, _x_label(x), *_legend(list(series))])


def line_chart(
    title: str,
    series: Mapping[str, Sequence[Point]],
    x: Axis,
    y: Axis,
    marks: Mapping[str, Point] | None = None,
) -> str:
    """One line for each series. `marks` are single labelled points."""
    marks = marks or {}
    points = [*(point for line in series.values() for point in line), *marks.values()]
    height, parts = _y_axis(y, [point[1] for point in points])
    ticks = _ticks(x, [point[0] for point in points])
    across = _scale(ticks[-1], _LEFT, _RIGHT)
    parts += [_text(across(tick), _BOTTOM + 16, f"{tick:{x.style}}") for tick in ticks]
    for index, line in enumerate(series.values()):
        path = " ".join(dict.fromkeys(f"{across(a):.1f},{height(b):.1f}" for a, b in line))
        parts.append(
            f'<polyline points="{path}" fill="none" stroke="{_colour(index)}" stroke-width="2"/>'
        )
    for name, (a, b) in marks.items():
        side, anchor = (8, "start") if a < ticks[-1] / 2 else (-8, "end")
        parts.append(f'<circle cx="{across(a):.1f}" cy="{height(b):.1f}" r="4" fill="#c8402f"/>')
        parts.append(_text(across(a) + side, height(b) + 14, name, anchor))
    return _svg(title, [*parts, _x_label(x.label), *_legend(list(series))])


def latency_chart(title: str, rows: Mapping[str, Sequence[float]], limit: float) -> str:
    """Each row's percentiles in seconds, from the median to the slowest, on a log scale."""
    least = 1e-3
    most = 1.6 * max(limit, 10 * least, *(seconds for row in rows.values() for seconds in row))
    bottom = _TOP + 40 * len(rows)
    scale = _scale(math.log(most / least), 24, _RIGHT)

    def across(seconds: float) -> float:
        return scale(math.log(max(seconds, least) / least))

    parts = []
    for tick in (10.0**power for power in range(-3, math.floor(math.log10(most)) + 1)):
        parts.append(_line((across(tick), _TOP), (across(tick), bottom), "grid"))
        parts.append(_text(across(tick), bottom + 16, duration(tick)))
    parts.append(_line((across(limit), _TOP - 6), (across(limit), bottom), "limit"))
    parts.append(_text(across(limit), _TOP - 12, f"limit {duration(limit)}", "end"))
    for index, (name, row) in enumerate(rows.items()):
        level = _TOP + 40 * index + 27
        parts.append(_text(26, level - 11, _shorten(name, 76), "start"))
        parts.append(
            f'<path d="M{across(row[0]):.1f} {level}H{across(row[-1]):.1f}" '
            f'stroke="{_colour(0)}" stroke-width="2"/>'
        )
        parts += [
            f'<circle cx="{across(seconds):.1f}" cy="{level}" r="{3 if place else 5}" '
            f'fill="{"#c8402f" if seconds >= limit else _colour(0)}">'
            f"<title>{escape(duration(seconds))}</title></circle>"
            for place, seconds in enumerate(row)
        ]
    return _svg(title, parts, bottom + 28)


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.3g} s" if seconds < 999 else f"{seconds:,.0f} s"
    return f"{seconds * 1000:.3g} ms" if seconds >= 0.001 else "<1 ms"


def _ticks(axis: Axis, values: Sequence[float]) -> list[float]:
    top = axis.top or max(values, default=0) or 1
    power = 10.0 ** math.floor(math.log10(top / 5))
    step = next(power * n for n in (1, 2, 5, 10) if power * n * 5 >= top * (1 - 1e-9))
    return [step * n for n in range(math.ceil(top / step - 1e-9) + 1)]


def _scale(top: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (end - start) * min(value, top) / top


def _y_axis(axis: Axis, values: Sequence[float]) -> tuple[Callable[[float], float], list[str]]:
    ticks = _ticks(axis, values)
    height = _scale(ticks[-1], _BOTTOM, _TOP)
    label = _text(-(_TOP + _BOTTOM) / 2, 14, axis.label)
    parts = [f'<g transform="rotate(-90)">{label}</g>']
    for tick in ticks:
        parts.append(_line((_LEFT, height(tick)), (_RIGHT, height(tick)), "grid"))
        parts.append(_text(_LEFT - 6, height(tick) + 4, f"{tick:{axis.style}}", "end"))
    return height, parts


def _x_label(label: str) -> str:
    return _text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, label)


def _legend(names: Sequence[str]) -> list[str]:
    if len(names) < 2:
        return []
    room = (_RIGHT - _LEFT) / len(names)
    return [
        f'<circle cx="{_LEFT + index * room + 5:.1f}" cy="13" r="5" fill="{_colour(index)}"/>'
        + _text(_LEFT + index * room + 15, 17, _shorten(name, int(room / 6.5) - 3), "start")
        for index, name in enumerate(names)
    ]


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(1, length - 1)] + "\u2026"


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _line(start: Point, end: Point, kind: str) -> str:
    return f'<path class="{kind}" d="M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(title: str, parts: Sequence[str], height: int = _HEIGHT) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {_WIDTH} {height}" '
        f'role="img" aria-label="{escape(title)}">{_STYLE}{"".join(parts)}</svg>'
    )
