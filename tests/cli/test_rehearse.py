import csv
import json
import shutil
from unittest import mock

import pytest

from edamame.arena.contestants import PlayerParser
from edamame.arena.rehearsal.entries import parse_entries
from edamame.testing import StandInServer
from tests.arena.lineups import timeless
from tests.cli.command import edamame

CLASSES = "tests.engine.agents.Crashes+tests.engine.agents.Guesser"
FIELD = ["offline", "sharp=erratic:accuracy=0.9"]


def rehearse(*arguments, code=0):
    """In this process unless --jobs is given, since workers are slow to start."""
    with mock.patch("edamame.cli.arena_run._cores", return_value=0):
        return edamame("rehearse", *arguments, code=code)


def summary_of(outcome):
    return timeless(json.loads(outcome.out))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rehearsal") / "run"
    return folder, summary_of(rehearse(*FIELD, "--games", 2, "--out", folder, "--json"))


def test_it_plays_every_pair_and_every_meeting(played):
    _, summary = played
    solo, duels = summary["tracks"].values()
    assert {(t["codemaster"], t["guesser"]): t["games"] for t in solo["teams"]} == {
        (codemaster, guesser): 2
        for codemaster in ("offline", "sharp")
        for guesser in ("offline", "sharp")
    }
    assert summary["games"] == 12 and summary["boards"] == {"single-team": 2, "two-team": 2}
    rates = {entry["name"]: entry["two-team"]["win_rate"] for entry in summary["standings"]}
    for team in duels["teams"]:
        assert (team["games"], team["wins"] / 4) == (4, rates[team["name"]]["estimate"])


def test_its_results_feed_report_and_replay(played, tmp_path):
    folder, summary = played
    assert summary_of(edamame("report", folder, "--json")) == summary
    assert summary_of(edamame("report", *folder.glob("*.jsonl"), "--json")) == summary
    assert "Cross-play" in edamame("report", folder / "single-team.jsonl").out
    assert "sharp" in edamame("replay", folder / "two-team.jsonl", "--seed", 1).out

    page, sheet, paper = (tmp_path / name for name in ("a.html", "a.csv", "a.tex"))
    exports = ["--html", page, "--csv", sheet, "--latex", paper, "--plots", tmp_path]
    shown = edamame("report", folder, *exports).out
    for text in (shown, page.read_text("utf-8"), paper.read_text("utf-8")):
        assert all(title in text for title in ("Overall standings", "By role", "Head to head"))
    assert page.read_text("utf-8").count(", against ") == 4
    assert (tmp_path / "two-team-win-rate.svg").is_file()
    with sheet.open(encoding="utf-8-sig") as file:
        tracks = [row["track"] for row in csv.DictReader(file)]
    assert tracks == ["single-team"] * 8 + ["two-team"] * 4


def test_a_killed_run_resumes_to_the_same_standings(played, tmp_path):
    folder = shutil.copytree(played[0], tmp_path / "run")
    duels = folder / "two-team.jsonl"
    duels.write_bytes(duels.read_bytes()[:-50])
    assert "rest on the 1 board" in edamame("report", folder).out
    resumed = rehearse(*FIELD, "--games", 2, "--out", folder, "--json", "--jobs", 1)
    assert summary_of(resumed) == played[1]


def test_two_rehearsals_never_mix(played, tmp_path):
    folder, other = shutil.copytree(played[0], tmp_path / "run"), tmp_path / "other"
    changed = ["offline", "sharp=erratic:accuracy=0.8"]
    assert "accuracy" in rehearse(*changed, "--out", folder, code=2).err
    rehearse(*changed, "--games", 1, "--seed", 9, "--out", other)
    assert "accuracy" in edamame("report", folder, other, code=2).err
    rehearse(*changed, "--games", 1, "--out", other)
    compared = json.loads(edamame("report", folder, other, "--json").out)
    assert compared["experiments"]["run"]["standings"] == played[1]["standings"]
    assert [each["boards"] for each in compared["comparisons"]] == [1] * 6
    shown = edamame("report", folder, other).out
    assert "Overall standings (other)" in shown and "accuracy of the guesser" in shown
    halves = [folder / "single-team.jsonl", other / "two-team.jsonl"]
    assert "not from the same rehearsal" in edamame("report", *halves, code=2).err
    assert "lacks single-team.jsonl" in edamame("report", tmp_path, code=2).err


def test_a_lone_entry_meets_both_partners():
    summary = summary_of(rehearse("Solo=racer:pace=3", "--games", 1, "--json"))
    assert {entry["name"] for entry in summary["standings"]} == {"Solo", "erratic", "racer"}


def test_a_framework_class_that_crashes_is_charged_with_it(tmp_path):
    page = tmp_path / "report.html"
    summary = summary_of(rehearse("offline", CLASSES, "--games", 1, "--json", "--html", page))
    assert page.read_text("utf-8").count('<p class="foul">') == 4
    fouls = {entry["name"]: entry["disqualifications"] for entry in summary["standings"]}
    assert list(fouls.items()) == [("offline", 0), ("agents", 4)]


def test_one_cap_covers_both_tracks_and_a_cache_pays_once(tmp_path, monkeypatch):
    flags = ["forecast+offline", "offline", "--cache", tmp_path / "cache", "--json"]
    with StandInServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        first = rehearse(*flags, "--games", 1)
        paid, sent = summary_of(first), len(server.requests)
        assert first.err.count("Estimate for") == 2 and paid["tokens"] > 0
        again = summary_of(rehearse(*flags, "--games", 1))
        assert (len(server.requests), again["standings"]) == (sent, paid["standings"])

        cap = paid["tokens"] * 3 // 2
        capped = summary_of(rehearse(*flags, "--games", 50, "--seed", 1, "--max-tokens", cap))
    assert capped["tokens"] < 1.2 * cap and "share of the cap" in capped["stopped"]
    assert all(track["tokens"] for track in capped["tracks"].values())


def test_entries_go_by_short_and_distinct_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edamame("new", "mine")
    (tmp_path / "a+b=c.json").write_text('{"policy": "offline", "max_number": 1}')
    texts = ["mine/", "a+b=c.json", "offline", "offline", "Bo=offline+random", "mine + erratic"]
    texts += ["offline:only=spacy+wordnet", "offline:name=Al"]
    entries = parse_entries(texts, PlayerParser())
    assert [entry.guesser.name for entry in entries] == [
        *("mine", "a+b=c", "offline", "offline #2", "Bo", "mine + erratic"),
        *("offline:only=spacy+wordnet", "Al"),
    ]
    assert entries[0].codemaster.details["gate"]
    assert entries[1].codemaster.details["max_number"] == 1
    assert entries[4].guesser.details["partner"] == "random"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tests.engine.agents.Codemaster"], "fills one seat"),
        (["ofline"], "not a player"),
        (["offline+"], "not a player"),
        (["missing.json"], "no file missing.json"),
        (["offline"] * 25, "at most 24"),
        (["offline", "--out", "run.jsonl"], "needs a folder"),
        (["sk-proj-abcdefgh12345678=offline"], "holds an API key"),
    ],
)
def test_bad_input_is_refused_before_any_game(arguments, cause):
    error = rehearse(*arguments, code=2).err
    assert cause in error and "abcdefgh" not in error and "track has" not in error
