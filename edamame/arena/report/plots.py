"""Plots as SVG text. Each stands alone as a file, or takes its colours from a page around it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from ...stats import Interval

Point = tuple[float, float]

_WIDTH, _HEIGHT = 560, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, _WIDTH - 20, 34, _HEIGHT - 46
_COLOURS = ("#3f8f4f", "#d9822b", "#4a78b8", "#9a5fa8", "#3a9c9c", "#8c7b5a")
_INK, _GRID, _ALARM = "#5b6660", "#e2e6df", "#c8402f"
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Characters that would steer a display, or that no file can hold, are spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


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
    every = math.ceil((7 * max(map(len, labels), default=1) + 10) / group)
    anchor = len(labels) // 2 if labels[len(labels) // 2] == "0" else len(labels) - 1
    for place, label in enumerate(labels):
        middle = _LEFT + (place + 0.5) * group
        if (anchor - place) % every == 0:
            parts.append(_text(middle, _BOTTOM + 16, label))
        for index, (name, values) in enumerate(series.items()):
            left, top = middle + (index - len(series) / 2) * bar, height(values[place])
            tip = f"{name}, {label}: {values[place]:{y.style}}"
            size = {"width": bar * 0.94, "height": _BOTTOM - top}
            parts.append(_shape("rect", tip, x=left, y=top, rx=1.5, fill=_colour(index), **size))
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
        parts.append(_line([(across(a), height(b)) for a, b in line], _colour(index), 2))
    for name, (a, b) in marks.items():
        side, anchor = (8, "start") if a < ticks[-1] / 2 else (-8, "end")
        parts.append(_shape("circle", cx=across(a), cy=height(b), r=4, fill=_ALARM))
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
        parts.append(_line([(across(tick), _TOP), (across(tick), bottom)]))
        parts.append(_text(across(tick), bottom + 16, duration(tick)))
    parts.append(_line([(across(limit), _TOP - 6), (across(limit), bottom)], _ALARM, dashes="4 3"))
    parts.append(_text(across(limit), _TOP - 12, f"limit {duration(limit)}", "end"))
    for index, (name, row) in enumerate(rows.items()):
        y = _TOP + 40 * index + 27
        parts.append(_text(26, y - 11, _shorten(name, 76), "start"))
        parts.append(_line([(across(row[0]), y), (across(row[-1]), y)], _colour(0), 2))
        for place, time in enumerate(row):
            fill, size = _ALARM if time >= limit else _colour(0), 3 if place else 5
            parts.append(_shape("circle", duration(time), cx=across(time), cy=y, r=size, fill=fill))
    return _svg(title, parts, bottom + 28)


def interval_chart(
    title: str, rows: Mapping[str, Interval], x: Axis, reference: float | None = None
) -> str:
    """A dot and a bar for each row's estimate and interval, and a line at the `reference`."""
    ends = [end for row in rows.values() for end in row]
    ends += [] if reference is None else [reference]
    margin = 0 if max(ends) > min(ends) else 0.5
    step = _step(max(ends) - min(ends) + 2 * margin)
    first, last = math.floor((min(ends) - margin) / step), math.ceil((max(ends) + margin) / step)
    scale, bottom = _scale((last - first) * step, 30, _WIDTH - 30), 16 + 44 * len(rows)

    def across(value: float) -> float:
        return scale(value - first * step)

    parts = []
    for tick in (step * n for n in range(first, last + 1)):
        parts.append(_line([(across(tick), 10), (across(tick), bottom)]))
        text = f"{100 * tick:g}%" if x.style.endswith("%") else f"{tick:g}"
        parts.append(_text(across(tick), bottom + 16, text))
    if reference is not None:
        parts.append(
            _line([(across(reference), 10), (across(reference), bottom)], _ALARM, 1, "4 3")
        )
    for index, (name, row) in enumerate(rows.items()):
        y, figure = 42 + 44 * index, row.text(x.style)
        parts.append(_text(34, y - 14, f"{_shorten(name, 74 - len(figure))}: {figure}", "start"))
        parts.append(_line([(across(row.low), y), (across(row.high), y)], _colour(0), 3))
        parts.append(_shape("circle", cx=across(row.estimate), cy=y, r=5, fill=_colour(0)))
    return _svg(title, [*parts, _text(_WIDTH / 2, bottom + 38, x.label)], bottom + 48)


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.3g} s" if seconds < 999 else f"{seconds:,.0f} s"
    return f"{seconds * 1000:.3g} ms" if seconds >= 0.001 else "<1 ms"


def _ticks(axis: Axis, values: Sequence[float]) -> list[float]:
    top = axis.top or max(values, default=0) or 1
    return [_step(top) * n for n in range(math.ceil(top / _step(top) - 1e-9) + 1)]


def _step(span: float) -> float:
    """A round number that covers the span in five steps at most."""
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(power * n for n in (1, 2, 5, 10) if power * n * 5 >= span * (1 - 1e-9))


def _scale(top: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (end - start) * min(value, top) / top


def _y_axis(axis: Axis, values: Sequence[float]) -> tuple[Callable[[float], float], list[Element]]:
    ticks = _ticks(axis, values)
    height = _scale(ticks[-1], _BOTTOM, _TOP)
    parts = [_text(-(_TOP + _BOTTOM) / 2, 14, axis.label, transform="rotate(-90)")]
    for tick in ticks:
        parts.append(_line([(_LEFT, height(tick)), (_RIGHT, height(tick))]))
        parts.append(_text(_LEFT - 6, height(tick) + 4, f"{tick:{axis.style}}", "end"))
    return height, parts


def _x_label(label: str) -> Element:
    return _text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, label)


def _legend(names: Sequence[str]) -> list[Element]:
    parts, room = [], (_RIGHT - _LEFT) / max(1, len(names))
    for index, name in enumerate(names if len(names) > 1 else ()):
        parts.append(_shape("circle", cx=_LEFT + index * room + 5, cy=13, r=5, fill=_colour(index)))
        parts.append(_text(_LEFT + index * room + 15, 17, _shorten(name, room // 6.5 - 3), "start"))
    return parts


def _shorten(text: str, length: float) -> str:
    return text if len(text) <= length else text[: max(1, int(length) - 1)] + "\u2026"


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _line(
    points: Sequence[Point], colour: str = _GRID, width: int = 1, dashes: str = ""
) -> Element:
    path = " ".join(dict.fromkeys(f"{x:.1f},{y:.1f}" for x, y in points))
    stroke = {"stroke": colour, "stroke_width": str(width), "stroke_dasharray": dashes or "none"}
    return _shape("polyline", points=path, fill="none", **stroke)


def _text(x: float, y: float, text: str, anchor: str = "middle", **more: str) -> Element:
    element = _shape("text", "", x=x, y=y, text_anchor=anchor, fill=_INK, **more)
    element.text = text
    return element


def _shape(tag: str, tip: str = "", /, **attributes: str | float) -> Element:
    element = Element(tag)
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.1f}")
    if tip:
        SubElement(element, "title").text = tip
    return element


def _svg(title: str, parts: Sequence[Element], height: int = _HEIGHT) -> str:
    root = _shape("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {_WIDTH} {height}")
    root.attrib.update({"role": "img", "aria-label": title, "style": "background:#fff"})
    root.attrib.update({"font-family": "sans-serif", "font-size": "12"})
    root.extend(parts)
    return printable(tostring(root, encoding="unicode"))
