"""Files as a release wrote them. They must open, whole, for good: never regenerate them."""

import json
import shutil
from pathlib import Path

import pytest

from edamame.engine.record import VERSION
from edamame.engine.record_file import load_record
from edamame.settings import load_settings
from fallback import listen, load_lexicon
from tests.cli.command import edamame
from tests.web.serving import Site

FOLDER = Path(__file__).with_name("v1")


def stored(name):
    return json.loads((FOLDER / name).read_text("utf-8"))


@pytest.mark.parametrize("name", ["classic.json", "duet.json", "zero_clue.json"])
def test_a_game(name):
    upgraded = {**stored(name), "version": VERSION, "forfeit_rule": "first"}
    assert json.loads(json.dumps(load_record(FOLDER / name).to_json())) == upgraded


def test_a_persons_zero_stays_unlimited():
    assert "OCEAN unlimited" in edamame("replay", FOLDER / "zero_clue.json").out


def test_results():
    summary = json.loads(edamame("report", FOLDER / "results.jsonl", "--json").out)
    assert [(team["guesser"], team["games"]) for team in summary["teams"]] == [
        ("offline", 1),
        ("random", 1),
    ]


def test_settings():
    loaded = json.loads(json.dumps(load_settings(file=FOLDER / "settings.json").to_json()))
    written = stored("settings.json") | {"lexicon": str(FOLDER / "mine.lexicon")}
    assert loaded.items() >= written.items()


def test_a_lexicon():
    chances = listen("ocean", ["PIANO", "WHALE"], lexicon=load_lexicon(FOLDER / "own.lexicon"))
    assert chances["WHALE"] > 0.9


def test_the_servers_data_folder(tmp_path):
    with Site(shutil.copytree(FOLDER / "served", tmp_path / "data")) as site:
        status = site.http.get("/api/status").json()
        [game] = site.http.get("/api/games").json()["games"]
        assert status["model"]["typed"]["prices"] == {"big": {"input": 1.5, "output": 3}}
        assert [(words["name"], words["count"]) for words in status["wordlists"]] == [("mine", 25)]
        assert site.finish(site.scene(game))["seed"] == "rhino"
