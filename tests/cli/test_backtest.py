import json
import re
from xml.etree import ElementTree

import pytest

from tests.cli.command import edamame

SOURCE = "[bold]<club>"
PLAYS = [("OCEAN", "WHALE"), ("FRUIT", "APPLE"), ("MUSIC", "PIANO")]


@pytest.fixture
def turns(tmp_path):
    board = {
        "source": SOURCE,
        "words": ["WHALE", "APPLE", "PIANO", "TIGER"],
        "labels": ["own", "own", "assassin", "neutral"],
        "number": 1,
    }
    rows = [
        {**board, "game": game, "clue": clue, "guesses": [guess]}
        for game in range(5)
        for clue, guess in PLAYS
    ]
    path = tmp_path / "turns.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def figures(*arguments):
    (report,) = json.loads(edamame("backtest", *arguments, "--json").out)["sources"]
    return report


def test_json_holds_every_figure(turns):
    report = figures(turns, "--positions", 2)
    assert (report["turns"], report["boards"], report["positions"]) == (15, 5, 5)
    assert report["listener"]["agreement"] == {"estimate": 1, "low": None, "high": None}
    assert report["screen"]["auc"]["estimate"] == 1
    assert {name: s["clues"] for name, s in report["scorers"].items()} == {
        "expected": 6,
        "classic": 6,
    }


def test_the_clues_that_worked_rank_higher(turns):
    every, worked = (
        figures(turns, "--scorer", "classic", *flag)["scorers"]["classic"]
        for flag in ([], ["--worked"])
    )
    assert (every["clues"], worked["clues"]) == (15, 10)
    assert worked["ndcg"]["estimate"] > every["ndcg"]["estimate"]


def test_the_report_and_its_plot_keep_names_as_text(turns, tmp_path):
    plot = tmp_path / "screen.svg"
    shown = edamame("backtest", turns, "--positions", 1, "--plot", plot).out
    for part in (SOURCE, "Same first guess", "NDCG", "AUC", "#####", "1 of 5 positions"):
        assert part in shown
    assert SOURCE in "".join(ElementTree.parse(plot).getroot().itertext())


def test_it_says_what_it_could_not_measure(tmp_path):
    path = tmp_path / "few.csv"
    path.write_text("words,clue,guesses\nwhale|piano,ocean,whale\nwhale|piano,ocean,ship")
    _, out, err = edamame("backtest", path, "--skip-bad-rows")
    shown = out + err
    for part in ("line 3", "Scorers: not measured", "Assassin screen: not measured"):
        assert part in shown
    assert re.search(
        "nothing to plot",
        edamame("backtest", path, "--skip-bad-rows", "--plot", tmp_path / "screen.svg", code=2).err,
    )


def test_the_plot_cannot_overwrite_the_turns(turns):
    assert re.search(r"ends in \.svg", edamame("backtest", turns, "--plot", turns, code=2).err)
    logo = turns.with_name("logo.svg")
    logo.write_text("<svg/>")
    assert "not a plot by Edamame" in edamame("backtest", turns, "--plot", logo, code=2).err
    assert logo.read_text() == "<svg/>"
