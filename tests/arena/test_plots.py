from xml.etree import ElementTree

import pytest

from edamame.arena.report.plots import Axis, bar_chart, duration, latency_chart, line_chart

NASTY = '<script>"&\x1b\ud800'


@pytest.mark.parametrize(
    "svg",
    [
        bar_chart(NASTY, [NASTY], {NASTY: [1], "b": [0]}, NASTY, Axis(NASTY)),
        line_chart(NASTY, {NASTY: [(0, 0), (1, 2)]}, Axis(NASTY), Axis(NASTY), {NASTY: (1, 1)}),
        latency_chart(NASTY, {NASTY: [0, 0.2, 90]}, 60),
    ],
    ids=["bar", "line", "latency"],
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


def test_durations_take_the_unit_that_suits_them():
    assert [duration(s) for s in (0, 0.0123, 0.9999, 60)] == ["<1 ms", "12.3 ms", "1 s", "60 s"]
