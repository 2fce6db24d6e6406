from xml.etree import ElementTree

import pytest

from edamame.arena.report.plots import (
    Axis,
    bar_chart,
    duration,
    interval_chart,
    latency_chart,
    line_chart,
)
from edamame.stats import Interval

NASTY = '<script>"&\x1b\ud800'


@pytest.mark.parametrize(
    "svg",
    [
        bar_chart(NASTY, [NASTY], {NASTY: [1], "b": [0]}, NASTY, Axis(NASTY)),
        line_chart(NASTY, {NASTY: [(0, 0), (1, 2)]}, Axis(NASTY), Axis(NASTY), {NASTY: (1, 1)}),
        latency_chart(NASTY, {NASTY: [0, 0.2, 90]}, 60),
        interval_chart(NASTY, {NASTY: Interval(0, 0, 0)}, Axis(NASTY), 0),
    ],
    ids=["bar", "line", "latency", "interval"],
)
def test_labels_stay_text(svg):
    root = ElementTree.fromstring(svg.encode())
    assert not root.findall(".//{*}script")
    assert "<script>" in "".join(root.itertext())


def test_bars_are_in_proportion():
    svg = bar_chart("t", ["a", "b", "c"], {"games": [1, 4, 0]}, "x", Axis("y"))
    small, tall, none = (
        float(r.get("height")) for r in ElementTree.fromstring(svg).findall("{*}rect")
    )
    assert (tall, none) == pytest.approx((4 * small, 0), abs=0.3)


def test_an_interval_is_drawn_to_scale_about_the_reference():
    root = ElementTree.fromstring(interval_chart("t", {"a": Interval(-2, -3, 1)}, Axis("x"), 0))
    (zero, _), (low, high) = (
        [float(point.split(",")[0]) for point in line.get("points").split()]
        for line in root.findall("{*}polyline")[-2:]
    )
    dot = float(root.find("{*}circle").get("cx"))
    assert [(x - zero) / (high - zero) for x in (low, dot)] == pytest.approx([-3, -2], abs=0.01)


def test_an_axis_of_shares_stays_between_none_and_all():
    rows = {"a": Interval(1, 0.9, 1), "b": Interval(0.1, 0, 0.2)}
    texts = list(ElementTree.fromstring(interval_chart("t", rows, Axis("x", ".0%"))).itertext())
    assert texts[:6] == ["0%", "20%", "40%", "60%", "80%", "100%"]


def test_durations_take_the_unit_that_suits_them():
    assert [duration(s) for s in (0, 0.0123, 0.9999, 60)] == ["<1 ms", "12.3 ms", "1 s", "60 s"]
