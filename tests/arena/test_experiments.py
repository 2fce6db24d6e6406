"""Different experiments are compared on the boards that they share, and never merged."""

import csv
import json
import re
from pathlib import Path

import pytest

from edamame.arena.lineup import Tournament
from edamame.arena.results import Results
from edamame.arena.run import RunOptions, run_tournament
from edamame.engine.judge import Judge
from edamame.game.pool import default_pool
from tests.arena.lineups import team
from tests.cli.command import edamame

STORED = Path(__file__).parents[1] / "formats"


def run(path, pace, seeds, mode="single-team", **options):
    entries = [team(f"racer:pace={pace},name=pair", "racer:name=pair")]
    run_tournament(Tournament(mode, entries, **options), seeds, RunOptions(path))
    return path


def scores(path):
    return {game.fixture.seed: game.record.result.score for game in Results([path], print).games()}


def report(*arguments):
    return json.loads(edamame("report", *arguments, "--json").out)


def test_two_runs_are_paired_on_their_shared_boards_with_their_rows_apart(tmp_path):
    fast = run(tmp_path / "fast", 2.5, range(4))
    slow = run(tmp_path / "slow", 6, range(2, 5), judge=Judge(30))
    sheet, paper = tmp_path / "games.csv", tmp_path / "tables.md"
    summary = report(fast, slow, "--csv", sheet, "--markdown", paper)
    rows = [("pair (fast)", 4), ("pair (slow)", 3)]
    assert [(team["name"], team["games"]) for team in summary["teams"]] == rows
    [found] = summary["comparisons"]
    gap = sum(scores(fast)[seed] - scores(slow)[seed] for seed in (2, 3)) / 2
    assert (found["boards"], found["differences"]["score"]["estimate"]) == (2, gap)
    assert [change["what"] for change in found["changes"]] == ["pace", "time_limit"]
    said = "More than one thing differs, so the result cannot be put down to any one of these 2: "
    assert said + "pace of the codemaster (2.5 against 6.0)" in paper.read_text("utf-8")
    teams = [row["team"] for row in csv.DictReader(sheet.read_text("utf-8-sig").splitlines())]
    assert teams == ["pair (fast)"] * 4 + ["pair (slow)"] * 3


def test_two_team_runs_are_paired_by_side_and_name_their_opponents(tmp_path):
    slow, fast = (team(f"racer:pace={pace}", "racer") for pace in (6, 2.5))
    easy = run(tmp_path / "easy", 2.5, range(2), "two-team", baseline=slow)
    hard = run(tmp_path / "hard", 6, range(2), "two-team", baseline=fast)
    [found] = report(easy, hard)["comparisons"]
    assert found["distribution"] == {"1": 2}
    assert [change["what"] for change in found["changes"]] == ["pace", "the other side's pace"]
    assert "pair (easy) minus pair (hard)" in edamame("report", easy, hard).out


@pytest.mark.parametrize(
    "other",
    [{"seeds": range(1, 2)}, {"mode": "duet"}, {"pool": default_pool()[:100]}],
    ids=["seeds", "game", "words"],
)
def test_runs_that_share_no_board_are_refused(tmp_path, other):
    first = run(tmp_path / "a", 3, range(1))
    second = run(tmp_path / "b", 4, **{"seeds": range(1), **other})
    assert "share no board" in edamame("report", first, second, code=2).err


def test_results_that_name_a_retired_constant_still_open(tmp_path):
    header, *games = (STORED / "v2" / "cached_results.jsonl").read_text("utf-8").splitlines()
    changed, old = json.loads(header), tmp_path / "old.jsonl"
    for seat in changed["settings"]["teams"][0]["details"].values():
        seat["tuning"] = {"long_retired": 0.5}
    old.write_text("\n".join([json.dumps(changed), *games]), "utf-8")
    assert report(old, "--markdown", tmp_path / "old.md")["teams"][0]["games"] == 1
    assert edamame("replay", old).out and edamame("regate", old).out
    [found, *_] = report(old, STORED / "v2" / "cached_results.jsonl")["comparisons"]
    assert [change["what"] for change in found["changes"]] == ["long_retired"]


def test_the_stand_in_is_marked_in_every_table_and_export(server, tmp_path):
    path, exports = tmp_path / "run.jsonl", ("html", "csv", "markdown", "latex", "plots")
    tournament = Tournament("single-team", [team("forecast", "racer")], team("racer", "racer"))
    summary = run_tournament(tournament, range(1), RunOptions(path))
    assert [team["stand_in"] for team in summary["teams"]] == [True, False]
    shown = edamame("report", path, *(f"--{name}={tmp_path / name}" for name in exports)).out
    html, sheet, markdown, latex = ((tmp_path / name).read_text("utf-8") for name in exports[:4])

    pieces = [*markdown.split("\n## "), *latex.split(r"\begin{table}")[1:]]
    pieces += [part for part in html.split("<section>") if re.search("<table|<svg", part)]
    pieces += [svg.read_text("utf-8") for svg in tmp_path.glob("plots/*.svg")]
    assert len(pieces) > 25 and all("stand-in" in piece for piece in pieces)
    assert "stand-in for gpt" in markdown and shown.count("On the stand-in") > 4
    assert ["stand-in" in row for row in sheet.splitlines()[1:]] == [True, False]
