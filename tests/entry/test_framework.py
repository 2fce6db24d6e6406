"""The packed entry in the unchanged official framework, where this project cannot be imported."""

import shutil
import subprocess

import pytest

from edamame.agents.custom.function import FUNCTION_JOBS
from edamame.testing import FAULTS, StandInServer
from tests.entry.framework import (
    PYTHON,
    copy_framework,
    fouls,
    needs_framework,
    pack,
    run_games,
    sources,
    traces,
)

KEY = "sk-test-0123456789abcdef"
# The client reads fenced JSON, and asks again without a refused parameter.
HARMLESS = ("code_fence", "bad_parameter")
# Its helper has the name of one of the framework's modules.
OWN_FUNCTIONS = """
from edamame.gates import Proposal, allow, reject
from game import most

def gate(proposal, key, limits):
    return reject("Mine.") if len(proposal.clue) % 3 == most() else allow(proposal, 9, "")

def choose_clue(view, candidates):
    return Proposal(candidates[0].proposal.clue, most())

def choose_guesses(view, picks):
    return [pick.word for pick in picks[: most()]]
"""


@pytest.fixture
def home(tmp_path):
    return copy_framework(tmp_path)


def both_tracks(count):
    return [{"seed": seed, "single_team": seed % 2 == 0} for seed in range(count)]


@pytest.mark.parametrize(
    "move",
    [
        {"clue": ["whales", 1]},
        {"clue": ["hale", 1]},
        {"clue": ["blue sea", 1]},
        {"clue": ["sea", 0]},
        {"clue": ["sea", 1], "seconds": 61},
        {"clue": ["sea", 1], "meddled": True},
        {"guess": "*Red*"},
        {"guess": "MOON"},
    ],
)
def test_the_judge_of_these_tests_sees_a_foul(move):
    usual = {"board": ["WHALE", "*Red*"], "seconds": 0, "meddled": False}
    fair = [{**usual, "clue": ["red", 1]}, {**usual, "guess": "whale"}]
    assert fouls([*fair, {**usual, **move}]) == [{**usual, **move}]


@needs_framework
def test_200_keyless_games(home):
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    pack(home)
    assert all(path.read_bytes() == content for path, content in before.items())
    report = run_games(home, both_tracks(200))
    assert sources(*report["games"]) == {"lexicon"} and report["network_calls"] == 0
    assert {game["winner"] for game in report["games"][1::2]} == {"R", "B"}
    solo = [len(traces(game)) if game["winner"] == "R" else 25 for game in report["games"][::2]]
    print(f"single-team scores: {solo}")


@needs_framework
def test_50_games_through_the_stand_in(home):
    with StandInServer() as server:
        pack(home, with_key=True, api_key=KEY, base_url=server.url)
        # The organisers' own key and policy must not displace the entry's.
        environ = {"OPENAI_API_KEY": "sk-organisers", "EDAMAME_PRIMARY_MODEL": "theirs"}
        report = run_games(home, both_tracks(50), environ=environ)
    played = traces(*report["games"])
    assert {trace["policy"] for trace in played} == {"forecast"}
    assert sum(trace["source"] == "primary" for trace in played) > 0.9 * len(played)
    assert {trace["number"] for trace in played} == {1, 2}
    assert {request.key for request in server.requests} == {KEY}
    assert "theirs" not in {request.model for request in server.requests}
    assert report["network_calls"] > 0


@needs_framework
def test_an_entry_with_functions_of_its_own(home, tmp_path):
    project = tmp_path / "my project"
    (project / "data").mkdir(parents=True)
    (project / "data" / "most.txt").write_text("1")
    (project / "game.py").write_text("def most(): return int(open('data/most.txt').read())")
    (project / "mine.py").write_text(OWN_FUNCTIONS)
    functions = {job: f"{project / 'mine.py'}:{job}" for job in FUNCTION_JOBS}
    with StandInServer() as server:
        pack(home, policy="panel", base_url=server.url, **functions)
        shutil.rmtree(project)
        doctor = [PYTHON, "-m", "players.Edamame.doctor"]
        examined = subprocess.run(doctor, cwd=home, input=b"", capture_output=True)
        report = run_games(home, [{"seed": 0}, {"seed": 1, "single_team": False, "turns": 4}])
    assert examined.returncode == 0 and examined.stdout.count(b"of real play") == 3, examined
    moves = [move for game in report["games"] for move in game["moves"]]
    assert ["clue" in move for move in moves] == [True, False] * (len(moves) // 2)
    assert {move["clue"][1] for move in moves[::2]} == {1}
    attempts = [attempt for trace in traces(*report["games"]) for attempt in trace["attempts"]]
    assert any(a["decision"] and a["decision"]["reason"] == "Mine." for a in attempts)
    assert report["stderr"] == "" and report["network_calls"] > 0
    assert report["our_top_level"] == ["players"]


@needs_framework
def test_a_key_supplied_after_packing_gives_the_forecast_policy(home):
    pack(home)
    with StandInServer() as server:
        environ = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.url}
        [game] = run_games(home, [{"seed": 1, "turns": 1}], environ=environ)["games"]
    assert [(t["policy"], t["source"]) for t in traces(game)] == [("forecast", "primary")]


@needs_framework
def test_it_runs_by_the_command_in_its_readme(home):
    readme = (pack(home, "Beans", policy="offline").folder / "README.md").read_text("utf-8")
    commands = [line.split()[1:] for line in readme.splitlines() if line.startswith("python ")]
    endings = [
        subprocess.run([PYTHON, *command], cwd=home, capture_output=True, check=True).stdout.strip()
        for command in commands[1:]  # the first installs packages
    ]
    assert endings[0].endswith(b"Ready.") and endings[1].endswith(b"Game Over")


@needs_framework
def test_beside_another_teams_fallback_and_a_second_copy(home):
    for folder in (home, home / "players"):
        (folder / "fallback.py").write_text("TEAM = 'someone else'\n")
    with StandInServer() as server:
        pack(home, base_url=server.url)
        pack(home, "Twin", policy="offline")
        games = [{"seed": 3, "single_team": False, "teams": ["Edamame", "Twin"]}]
        report = run_games(home, games)
    moves = report["games"][0]["moves"]
    policies = {(move["team"], move["trace"]["policy"]) for move in moves}
    assert policies == {("red", "forecast"), ("blue", "offline")}
    assert report["rival_intact"] and not report["path_changed"]
    assert report["our_top_level"] == ["players"]


@needs_framework
def test_an_offline_entry_needs_only_numpy_and_ignores_a_key(home):
    pack(home, policy="offline", rules="table")
    with StandInServer() as server:
        environ = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.url, "EDAMAME_POLICY": "panel"}
        bare = run_games(home, both_tracks(2), absent=["openai", "pydantic", "anyio"])
        tempted = run_games(home, both_tracks(2), environ=environ)
    for report in (bare, tempted):
        assert sources(*report["games"]) == {"lexicon"}
        assert (report["network_calls"], report["stderr"]) == (0, "")
        assert "openai" not in report["top_level"]


@needs_framework
@pytest.mark.parametrize(
    "absent", [["numpy"], ["openai"], ["pydantic"], ["anyio"], ["numpy", "openai"]], ids="+".join
)
def test_with_a_package_missing(home, absent):
    with StandInServer() as server:
        pack(home, base_url=server.url)
        report = run_games(home, both_tracks(2), absent=absent)
    assert any(name in report["stderr"] for name in absent)


@needs_framework
@pytest.mark.parametrize("harm", ["missing", "cut short", "scrambled"])
@pytest.mark.parametrize("pattern", ["*.lexicon", "wordforms*.gz", "*"])
def test_with_damaged_data(home, pattern, harm):
    paths = list((pack(home, policy="offline").folder / "fallback" / "data").glob(pattern))
    assert paths
    for path in paths:
        content = path.read_bytes()
        path.unlink()
        if harm != "missing":
            path.write_bytes(content[:999] + (content[:998:-1] if harm == "scrambled" else b""))
    warnings = run_games(home, both_tracks(2))["stderr"]
    assert any(path.name in warnings for path in paths)


@needs_framework
@pytest.mark.parametrize(
    "content",
    [None, b"", b"{oops", b"[]", b"\xff\x00\x01", b'{"version": 99}', b'{"wall": "soon"}'],
)
def test_with_a_bad_settings_file(home, content):
    file = pack(home).folder / "edamame.json"
    file.unlink()
    if content is not None:
        file.write_bytes(content)
    report = run_games(home, [{"seed": 1}])
    assert "edamame.json" in report["stderr"] and sources(*report["games"]) == {"lexicon"}


@needs_framework
def test_on_a_cp1252_console(home):
    sea = "\u6d77\U0001f30a"
    reply = {"reasoning": sea, "clue": sea, "number": 1, "forecast": [sea], "guesses": []}
    with StandInServer() as server:
        server.script(*[reply] * 6)
        server.always("unknown_model")
        pack(home, base_url=server.url, primary_model=sea)
        report = run_games(home, both_tracks(2), environ={"PYTHONIOENCODING": "cp1252"})
    assert "\\u6d77" in report["stderr"]


@needs_framework
@pytest.mark.parametrize("failing", ["primary", "backup", "primary+backup"])
@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel"])
def test_every_fault_gives_legal_moves(home, policy, failing):
    pack(home)
    with StandInServer() as server:
        # A model named after a fault has it always.
        server.always(lambda request: request.model if request.model in FAULTS else None)
        plans = []
        for seed, fault in enumerate(FAULTS):
            settings = {"policy": policy, "api_key": KEY, "base_url": server.url, "wall": 20}
            for role in failing.split("+"):
                timeout = 0.3 if fault in ("hang", "drip") else 0.9
                settings.update({f"{role}_model": fault, f"{role}_timeout": timeout})
            plans.append({"seed": seed, "single_team": seed % 2, "turns": 2, "settings": settings})
        report = run_games(home, plans)

    assert set(FAULTS) <= {request.model for request in server.requests}
    assert KEY not in str(report)
    for fault, game in zip(FAULTS, report["games"]):
        assert {trace["policy"] for trace in traces(game)} == {policy}
        if fault not in HARMLESS:
            assert sources(game).isdisjoint(failing.split("+")) or policy != "forecast", fault
            if failing == "primary+backup":
                assert sources(game) == {"lexicon"}, fault
                assert all(trace["fallback"] for trace in traces(game)), fault
    if policy == "forecast" and "+" not in failing:
        assert sources(*report["games"]) >= {"primary", "backup"} - {failing}
