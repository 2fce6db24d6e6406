"""A player is named by all the code and data that it runs, and by nothing else."""

import json
import shutil
from pathlib import Path

import pytest

from edamame.arena import code_digest
from edamame.arena.changes import team_changes
from edamame.arena.contestants import PlayerParser
from edamame.arena.outsiders import inspect_class
from edamame.arena.rehearsal.entries import parse_entries
from edamame.engine.players import JOBS, Outsider
from tests.cli.command import edamame

ROOT = Path(__file__).parents[2]
FUNCTIONS = """
from helpers.limits import MOST

def gate(proposal, key, limits): ...
def choose_clue(view, candidates): ...
def choose_guesses(view, picks): ...
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def seats(text, parser=None):
    return {job: (parser or PlayerParser()).parse(text, job, both_seats=True) for job in JOBS}


def changes(entry, baseline):
    details = ({job: seat.details for job, seat in team.items()} for team in (entry, baseline))
    return {change.what: change.seats for change in team_changes(*details)}


def file_with(text):
    [path] = (p for p in (ROOT / "edamame").rglob("*.py") if text in p.read_text("utf-8"))
    return path.relative_to(ROOT).as_posix()


def test_our_policies_are_named_by_what_they_run():
    keyless, with_models = (
        {name for files in code_digest.agent_files(with_models=asks).values() for name in files}
        for asks in (False, True)
    )
    played = ("offensive_words.txt", "wordforms.tsv.gz", "/views.py", "/competition.py")
    assert all(any(name.endswith(end) for name in keyless) for end in played)
    assert {file_with("\nTRIES = "), "edamame/llm/client.py"} <= with_models - keyless
    idle = ("/arena/", "/cli/", "/web/", "/build/", "/testing/", "/words.txt")
    assert [name for name in with_models if any(part in name for part in idle)] == []
    no_notices = tuple(name for name in keyless if "NOTICE" not in name)
    assert code_digest.own_digest(no_notices) == code_digest.own_digest(tuple(keyless))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("players/mine.py", True),
        ("players/helpers/limits.py", True),
        ("players/weights.csv", True),
        ("players/data/table.txt", True),
        ("players/data/LICENSE.txt", False),
        ("players/other.py", False),
        ("moves.log", False),
    ],
)
def test_a_class_is_named_by_the_files_that_it_reaches(tmp_path, monkeypatch, name, counts):
    monkeypatch.chdir(tmp_path)
    source = "from players.helpers import limits\nFILES = 'players/weights.csv', 'moves.log'\n"
    write(tmp_path, {"players/mine.py": source, name: source})
    player = Outsider("players.mine.Guesser")
    before = inspect_class(player, "guesser")
    write(tmp_path, {name: source + "EDITED = 1\n"})
    assert (inspect_class(player, "guesser") != before) == counts


def test_a_packed_entry_is_named_by_its_settings_and_files_but_not_its_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edamame("pack", ".", "--team", "Beans", "--base-url", "http://127.0.0.1:9/v1")
    folder = tmp_path / "players" / "Beans"
    settings = json.loads((folder / "edamame.json").read_text())

    def details(**changed):
        (folder / "edamame.json").write_text(json.dumps(settings | changed))
        return inspect_class(Outsider("players.Beans.guesser.AIGuesser"), "guesser").details

    first = details()
    write(folder, {"README.md": "", "manifest.json": "", "fallback/data/english.NOTICE.txt": ""})
    assert details(api_key="sk-proj-secret-0123456789") == first
    for changed in ({"primary_model": "other"}, {"max_number": 1}, {"tuning": {"retired": 1}}):
        assert details(**changed) == first | changed
    write(folder, {"fallback/legality/offensive_words.txt": "piano\n"})
    assert details()["source code"] != first["source code"]


def test_each_function_counts_in_its_own_seat_and_stock_drops_it(tmp_path, server):
    functions = {job: f"own.py:{job}" for job in ("gate", "choose_clue", "choose_guesses")}
    settings = {"policy": "forecast", "max_number": 1, "teammate": "own", **functions}
    files = {"own.py": FUNCTIONS, "helpers/limits.py": "MOST = 2\n"}
    write(tmp_path, {**files, "edamame.json": json.dumps(settings)})
    parser = PlayerParser().beside([str(tmp_path)])
    mine, stock = seats(str(tmp_path), parser), seats("stock", parser)
    own = {"gate": JOBS[:1], "choose_clue": JOBS[:1], "choose_guesses": JOBS[1:]}
    assert changes(mine, stock) == {**own, "max_number": JOBS}
    assert changes(mine, seats("stock:max_number=1", parser)) == own
    write(tmp_path, {"helpers/limits.py": "MOST = 33\n"})
    assert changes(mine, seats(str(tmp_path))) == own


@pytest.mark.parametrize(
    ("entry", "baseline", "differing"),
    [
        ("forecast:max_number=2,name=twin", "forecast", {}),
        ("offline:primary_model=idle", "offline", {}),
        ("offline:teammate=own", "offline", {"teammate": JOBS}),
        ("offline:least_link=3.1", "offline", {"least_link": JOBS}),
        ("forecast:guesser_policy=offline", "forecast", {"policy": JOBS[1:]}),
        ("forecast:base_url=http://127.0.0.1:9/v1", "forecast", {"base_url": JOBS}),
        ("panel", "offline", {"policy": JOBS}),
        ("racer", "offline", {"player": JOBS}),
        ("racer:pace=3", "racer", {"pace": JOBS[:1]}),
    ],
)
def test_each_thing_that_differs_is_listed_once(server, entry, baseline, differing):
    assert changes(seats(entry), seats(baseline)) == differing


def test_a_policy_named_for_the_guesser_alone_beats_guesser_policy(server, monkeypatch):
    monkeypatch.setenv("EDAMAME_GUESSER_POLICY", "panel")
    assert [seat.name for seat in seats("offline").values()] == ["offline", "panel"]
    assert PlayerParser().parse("offline", "guesser").models == ()


def test_an_entry_goes_by_its_projects_name(tmp_path, monkeypatch):
    write(tmp_path, {"a/beans/notes.txt": "zorblax: whale\n"})
    write(tmp_path, {"a/beans/edamame.json": '{"policy": "offline", "notes": "notes.txt"}'})
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    monkeypatch.chdir(tmp_path / "a" / "beans")
    texts = [None, ".", "../beans/edamame.json", "offline", "stock"]
    names = [PlayerParser().parse(text, "guesser").name for text in texts]
    assert names == ["beans", "beans", "beans", "beans:policy=offline", "stock"]
    assert parse_entries([None], PlayerParser())[0].guesser.name == "beans"
    twins = ["../beans", "../../b/beans"]
    assert [PlayerParser().beside(twins).parse(text, "guesser").name for text in twins] == twins
