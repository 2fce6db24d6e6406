"""A results file names its experiment, and no other experiment's games join it."""

import json
import shutil
from pathlib import Path

import pytest

from edamame.arena.contestants import PlayerParser
from edamame.arena.lineup import Tournament
from edamame.arena.run import RunOptions, run_tournament
from edamame.testing import StandInServer
from fallback import InputError
from tests.arena.lineups import games_in, keyless, team
from tests.cli.command import edamame

KEY = "sk-proj-secret-0123456789"
STORED = Path(__file__).parents[1] / "formats" / "v1" / "results.jsonl"


def run(path, *players, seeds=range(0), **options):
    tournament = Tournament("single-team", [team(*players)])
    return run_tournament(tournament, seeds, RunOptions(path, warn=print, **options))


@pytest.fixture
def entry(tmp_path, server):
    folder = tmp_path / "mine"
    edamame("new", folder)
    (folder / "notes.txt").write_text("zorblax: whale, ocean\n")
    change(folder, notes="notes.txt", api_key=KEY, base_url=server.url)
    return folder


def change(folder, **settings):
    file = folder / "edamame.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), **settings}))


def append(file, text):
    file.write_text(file.read_text() + text)


CHANGES = {
    "prompts": lambda folder: append(folder / "prompts" / "clue.txt", "Be brief."),
    "gate": lambda folder: append(folder / "gate.py", "LIMIT = 3\n"),
    "notes": lambda folder: append(folder / "notes.txt", "quux: piano\n"),
    "base_url": lambda folder: change(folder, base_url="http://127.0.0.1:9/v1"),
    "listener_base_url": lambda folder: change(folder, listener_base_url="http://127.0.0.1:9/v1"),
    "backup_options": lambda folder: change(folder, backup_options={"reasoning_effort": None}),
    "assassin_veto": lambda folder: change(folder, assassin_veto=0.5),
    "constants": lambda folder: change(folder, tuning={"least_link": 3.123}),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_is_named_and_neither_resumed_nor_merged(entry, tmp_path, what):
    first, second = tmp_path / "first", tmp_path / "second"
    run(first, str(entry))
    before = first.read_text()
    run(first, str(entry))
    CHANGES[what](entry)
    with pytest.raises(InputError, match=f"other settings: .*codemaster {what} is"):
        run(first, str(entry))
    run(second, str(entry))
    assert f"codemaster {what} is" in edamame("report", first, second, code=2).err
    assert first.read_text() == before and KEY not in before


def test_another_key_is_the_same_experiment(entry, tmp_path):
    run(tmp_path / "run", str(entry))
    header = (tmp_path / "run").read_text()
    change(entry, api_key="sk-proj-another-0123456789")
    run(tmp_path / "run", str(entry))
    assert (tmp_path / "run").read_text() == header


def test_a_worker_that_finds_other_prompts_stops_the_run(entry):
    tournament = Tournament("single-team", [team(str(entry))])
    CHANGES["prompts"](entry)
    with pytest.raises(InputError, match=r"prompts of .* changed during the run"):
        run_tournament(tournament, range(1), RunOptions(jobs=1))


def test_each_entry_has_its_own_servers_keys_and_options(server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-proj-everyones-0123456789")
    monkeypatch.setenv("SECOND_KEY", "sk-proj-second-0123456789")
    with StandInServer() as own, StandInServer() as second:
        file = tmp_path / "mine.json"
        file.write_text(json.dumps({"policy": "forecast", "base_url": own.url, "api_key": KEY}))
        options = 'backup_options={"temperature": 0.25, "seed": 7}'
        inline = f"forecast:{options},backup_base_url={second.url},backup_api_key_env=SECOND_KEY"
        server.always("refusal")  # so that the backup is waited for
        tournament = Tournament("single-team", [team(str(file))], team(inline))
        run_tournament(tournament, range(1), RunOptions(tmp_path / "run", warn=print))
    keys = [{request.key for request in one.requests} for one in (own, second, server)]
    assert keys == [{KEY}, {"sk-proj-second-0123456789"}, {"sk-proj-everyones-0123456789"}]
    assert {(r.body["temperature"], r.body["seed"]) for r in second.requests} == {(0.25, 7)}
    assert "sk-proj" not in (tmp_path / "run").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"forecast:name={KEY}", "would be stored"),
        (f"forecast:backup_api_key={KEY}", "backup_api_key_env="),
        (f"players.mine.Guesser:version={KEY}", "would be stored"),
        (KEY, "API key is not a player"),
        ("forecast:api_key_env=NOT_SET_ANYWHERE", "variable that is not set"),
        ("./nowhere", "There is no file nowhere"),
        ("nowhere.json", "There is no file nowhere.json"),
        ('forecast:primary_options={"seed": 1', "must be a JSON object"),
    ],
)
def test_a_bad_entry_is_explained_without_its_key(text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        PlayerParser().parse(text, "guesser")
    assert "secret-01" not in str(raised.value)


@pytest.mark.parametrize("cause", ["an outage", "no key"])
def test_games_on_the_fallback_are_counted_and_played_again(server, tmp_path, monkeypatch, cause):
    path = tmp_path / "run.jsonl"
    if cause == "no key":
        monkeypatch.delenv("OPENAI_BASE_URL")
        monkeypatch.setattr("edamame.settings.model.OPENAI_URL", server.url)
    else:
        run(path, "forecast", seeds=range(1))
        server.always("no_credit")
    good = games_in(path) if path.exists() else {}
    summary = run(path, "forecast", seeds=range(2))
    assert summary["fallback_games"] == 2 - len(good)
    assert f"{2 - len(good)} of 2 games" in edamame("report", path).out.splitlines()[0]

    server.clear()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    summary = run(path, "forecast", seeds=range(2), retry_fallbacks=True)
    assert (summary["games"], summary["fallback_games"], summary["warnings"]) == (2, 0, [])
    assert games_in(path).items() >= good.items() and len(path.read_text().splitlines()) == 3
    assert len(games_in(tmp_path / "run.jsonl.fallback-1")) == 2 - len(good)


@pytest.mark.parametrize(("track", "games"), [("single-team", 3), ("two-team", 4)])
def test_a_repeated_versus_plays_each_opponent(tmp_path, track, games):
    path, rivals = tmp_path / "run", ["--versus", "offline:name=a", "--versus", "offline:name=b"]
    flags = ["--games", 1, "--track", track, "--out", path, "--json"]
    summary = json.loads(edamame("arena", *flags, *rivals).out)
    assert [(c["baseline"], c["tied_boards"]) for c in summary["comparisons"]] == [
        ("a", 1),
        ("b", 1),
    ]
    assert len(games_in(path)) == games
    assert json.loads(edamame("report", path, "--json").out) == summary


def test_each_opponent_has_its_own_verdict():
    rivals = [team(), team(guesser="random")]
    summary = run_tournament(keyless("two-team", baseline=rivals), range(2))
    assert [c["distribution"] for c in summary["comparisons"]] == [{"0": 2}, {"1": 2}]


def test_results_of_version_1_are_not_resumed_and_none_of_their_games_is_dropped(tmp_path):
    old, other = shutil.copy(STORED, tmp_path / "old"), tmp_path / "other"
    refusal = edamame("arena", "--versus-guesser", "random", "--out", old, code=2).err
    assert "from an earlier release" in refusal and old.read_bytes() == STORED.read_bytes()
    assert "more than once" in edamame("report", old, old).err

    header, first, second = map(json.loads, STORED.read_text().splitlines())
    first["record"] = second["record"]
    other.write_text("\n".join(map(json.dumps, (header, first))))
    assert "may be another experiment" in edamame("report", old, other, code=2).err


def test_stock_takes_the_servers_of_the_entry_beside_it(entry, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    change(entry, primary_model="mine-large", max_number=3)
    stock = PlayerParser().beside(["stock", None, str(entry)]).parse("stock", "codemaster").details
    mine = PlayerParser().parse(str(entry), "codemaster").details
    assert stock["base_url"] == mine["base_url"] and stock["primary_model"] == "mine-large"
    assert stock.get("max_number") != 3 and stock.get("gate") != mine["gate"]


def test_a_team_may_be_mended_only_if_all_its_games_are_played_again(entry, server, tmp_path):
    lost, partly = tmp_path / "lost", tmp_path / "partly"
    run(partly, str(entry), seeds=range(1))
    server.always("no_credit")
    for path in (lost, partly):
        run(path, str(entry), seeds=range(2))
    server.clear()
    change(entry, primary_model="another")

    summary = run(lost, str(entry), seeds=range(2), retry_fallbacks=True)
    assert (summary["games"], summary["fallback_games"]) == (2, 0)
    assert "another" not in (tmp_path / "lost.fallback-1").read_text()
    with pytest.raises(InputError, match="primary_model is"):
        run(partly, str(entry), seeds=range(2), retry_fallbacks=True)
