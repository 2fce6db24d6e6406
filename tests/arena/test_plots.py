import re
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from edamame.arena.report.plots import (
    FORMATS,
    Axis,
    bar_chart,
    file_kind,
    interval_chart,
    latency_chart,
    line_chart,
)
from edamame.arena.report.text import duration
from edamame.files.atomic import check_output
from edamame.stats import Interval

NASTY = '_<script>"&$\\frac$\x1b\ud800'


def drawn(plot):
    axes = Figure().subplots()
    plot.draw(axes)
    return axes


@pytest.mark.parametrize(
    "plot",
    [
        bar_chart([1], {NASTY: [1], "b": [0]}, Axis("x"), Axis("y")),
        line_chart({NASTY: [(0, 0), (1, 2)]}, Axis(NASTY), Axis(NASTY), {NASTY: (1, 1)}),
        latency_chart({NASTY: [0, 0.2, 90]}, 60),
        interval_chart({NASTY: Interval(0, 0, 0)}, Axis(NASTY), 0),
    ],
    ids=["bar", "line", "latency", "interval"],
)
def test_labels_stay_text(plot):
    svg = plot.inline()
    root = ElementTree.fromstring(svg.encode())
    assert not root.findall(".//{*}script") and not re.search(r"\b(src|href)=", svg)
    assert r'_<script>"&$\frac$' in "".join(root.itertext())


@pytest.mark.parametrize("form", FORMATS)
def test_a_saved_plot_may_be_replaced_and_says_if_its_font_lacks_a_name(tmp_path, form):
    file, said = tmp_path / f"plot.{form}", []
    plot = interval_chart({"\u679d\u8c46": Interval(1, 0, 2)}, Axis("x"))
    file.write_bytes(plot.save(form, said.append))
    assert file.read_bytes().startswith({"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}[form])
    assert check_output(file, file_kind(form)) == file.resolve()
    assert bool(said) == (form != "svg")


def test_bars_are_in_proportion():
    axes = drawn(bar_chart([1, 2, 3], {"games": [1, 4, 0]}, Axis("x"), Axis("y")))
    assert [bar.get_height() for bar in axes.patches] == [1, 4, 0] and axes.get_ylim()[0] == 0


def test_an_interval_is_drawn_to_scale_about_the_reference():
    axes = drawn(interval_chart({"a": Interval(-2, -3, 1)}, Axis("x"), 0))
    assert [list(line.get_xdata()) for line in axes.lines] == [[-3, 1], [0, 0]]
    dot = axes.patches[0].get_window_extent()
    assert (dot.x0 + dot.x1) / 2 == pytest.approx(axes.transData.transform((-2, 0))[0])


def test_an_axis_of_shares_stays_between_none_and_all():
    rows = {"a": Interval(1, 0.9, 1), "b": Interval(0.1, 0, 0.2)}
    root = ElementTree.fromstring(interval_chart(rows, Axis("x", ".0%")).inline())
    texts = [text.text for text in root.iterfind(".//{*}text")]
    assert texts[:7] == ["0%", "20%", "40%", "60%", "80%", "100%", "x"]


def test_durations_take_the_unit_that_suits_them():
    assert [duration(s) for s in (0, 0.0123, 0.9999, 60)] == ["<1 ms", "12.3 ms", "1 s", "60 s"]
