"""An entrant's path: new, edit, test, compare with stock, pack, and the packed result in play."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edamame.agents import CodemasterAgent, GuesserAgent
from edamame.entry.new import start_project
from edamame.game.classic import ClassicGame
from edamame.settings import load_settings
from edamame.testing import StandInServer
from tests.cli.command import edamame
from tests.entry.framework import PYTHON

ROOT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"

MY_CHOICES = """
import json

import fallback


def choose_clue(view, candidates):
    print("thinking about", candidates[0].proposal.clue, "\\N{WATER WAVE}")
    assert fallback.listen(candidates[0].proposal.clue, view.key)
    with open("data/numbers.json") as file:
        return Proposal(candidates[0].proposal.clue, json.load(file)["clue"])


def choose_guesses(view, picks):
    with open("data/numbers.json") as file:
        return [picks[json.load(file)["pick"]].word]
"""

MY_GATE = """
from game import reason_for


def gate(proposal, key, limits, view):
    return allow(proposal, proposal.number, "") if reason_for(view) else reject("No.")
"""

PLAY = """
import importlib.util, json, sys
for package in ("edamame", "fallback"):  # an editable install leaves a folder, with no origin
    assert not getattr(importlib.util.find_spec(package), "origin", None)
path = list(sys.path)
from players.Beans.codemaster import AICodemaster
from players.Beans.guesser import AIGuesser

words = ["WHALE", "SHIP", "WAVE", "PIANO", "BANK", "CHAIR"]
codemaster, guesser = AICodemaster("Red"), AIGuesser("Red")
codemaster.set_game_state(words, ["Red", "Red", "Red", "Assassin", "Blue", "Civilian"])
clue, number = codemaster.get_clue()
guesser.set_clue("ocean", 3)
guesser.set_board(words)
assert guesser.get_answer() in words and sys.path == path
assert not {"edamame", "fallback", "gate", "choose", "game", "own"} & set(sys.modules)
print(json.dumps([codemaster.last_trace.policy, number, guesser.keep_guessing()]))
"""


def python_without_the_project(folder, base=sys.executable):
    """A new environment that sees the libraries of `base`, but not the checkout."""
    run(ROOT, base, "-m", "venv", "--without-pip", folder)
    python = folder / SCRIPTS / "python"
    ask = ("-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    ours, theirs = (run(folder, each, *ask).stdout.strip() for each in (python, base))
    Path(ours, "libraries.pth").write_text(theirs)
    return python


def run(folder, *command, **environ):
    environ = {**os.environ, "PYTHONPATH": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **environ}
    environ.update(PYTEST_ADDOPTS="", PYTHONIOENCODING="utf-8")
    done = subprocess.run(command, cwd=folder, env=environ, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def change_settings(project, **changes):
    file = project / "edamame.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), **changes}))


def append(file, text, encoding="utf-8"):
    file.write_text(file.read_text("utf-8") + text, encoding)


def test_from_an_installed_wheel_to_the_organisers_python(tmp_path):
    """CODENAMES_PYTHON names the organisers' Python. In CI that is 3.9."""
    run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    python = python_without_the_project(tmp_path / "entrant")
    run(tmp_path, python, "-m", "installer", "--no-compile-bytecode", *tmp_path.glob("*.whl"))
    command, project = python.with_name("edamame"), tmp_path / "my project"
    run(tmp_path, command, "new", project)
    change_settings(project, policy="panel")
    assert " passed" in run(project, python, "-m", "pytest", "-q").stdout

    (project / "data").mkdir()
    (project / "data" / "numbers.json").write_text('{"clue": 1, "pick": 0}')
    (project / "game.py").write_text("def reason_for(view): return view.mode")
    append(project / "choose.py", MY_CHOICES)
    append(project / "gate.py", MY_GATE)
    append(project / "prompts" / "clues.txt", "Be brave, olé.", "utf-16")

    with StandInServer() as server:
        model = {"OPENAI_BASE_URL": server.url}
        arena = ("arena", "--games", "1", "--jobs", "1", "--versus", "stock", "--out", "run.jsonl")
        run(project, command, *arena, **model)
        games = map(json.loads, (project / "run.jsonl").read_text("utf-8").splitlines()[1:])
        highest = {
            game["team"]: max(move.get("number") or 0 for move in game["record"]["moves"])
            for game in games
        }
        assert highest[0] == 1 < highest[1]

        listed = run(project, command, "pack", "entry", "--team", "Beans").stdout
        assert "own/data/numbers.json" in listed and "own/game.py" in listed
        home = tmp_path / "organisers"
        shutil.unpack_archive(project / "entry" / "Beans.zip", home)
        shutil.rmtree(project)
        (home / "game.py").write_text("class Game: pass")
        for seat in ("Codemaster", "Guesser"):
            (home / "players" / f"{seat.lower()}.py").write_text(f"class {seat}: pass")
        theirs = python_without_the_project(tmp_path / "bare", PYTHON)
        played = run(home, theirs, "-c", PLAY, **model)
        assert json.loads(played.stdout) == ["panel", 1, False] and "edamame:" not in played.stderr
        asked = [request for request in server.requests if request.task == "clues"][-1]
        assert "Be brave, olé." in asked.body["messages"][0]["content"]
        examined = run(home, theirs, "-m", "players.Beans.doctor", **model).stdout
        assert examined.count("of real play") == 3


def test_a_project_of_an_earlier_release_still_tests_plays_and_packs(tmp_path, monkeypatch):
    shutil.unpack_archive(ROOT / "tests" / "formats" / "v1" / "project.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "8 passed" in run(tmp_path, sys.executable, "-m", "pytest", "-q").stdout
    with StandInServer() as server:
        agent = CodemasterAgent(load_settings({"base_url": server.url}))
        trace = agent.give_clue(ClassicGame.deal(1).clue_view())
    reasons = [attempt.decision.reason for attempt in trace.attempts if attempt.decision]
    assert trace.source == "primary" and "The forecast begins with ours" in reasons[0]
    assert "own/gate.py" in edamame("pack", "entry", "--policy", "panel").out


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    start_project(folder)
    return folder


def test_the_starter_plays_as_stock_under_every_policy(starter):
    game = ClassicGame.deal(2, single_team=False)
    with StandInServer() as server:
        for policy in ("forecast", "simulate", "panel", "offline"):
            chosen, warnings, moves = {"policy": policy, "base_url": server.url}, [], []
            for file in (starter / "edamame.json", None):
                settings = load_settings(chosen, file=file)
                clue = CodemasterAgent(settings, warn=warnings.append).give_clue(game.clue_view())
                view = game.give_clue(clue.clue, clue.number).guess_view()
                plan = GuesserAgent(settings, warn=warnings.append).plan(view)
                moves.append((clue.clue, clue.number, clue.source, plan.guesses))
            assert moves[0] == moves[1] and not warnings, policy


@pytest.mark.parametrize("name", ["gate.py", "prompts", "choose.py"])
def test_new_overwrites_nothing(tmp_path, name):
    if name == "choose.py" and os.name == "posix":
        (tmp_path / name).symlink_to("not there yet")
    else:
        (tmp_path / name).write_text("mine")
    assert name in edamame("new", tmp_path, code=2).err
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).is_symlink() or (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("job", ["gate", "choose_guesses"])
@pytest.mark.parametrize(
    "command", ["play", "arena --games 1", "serve --no-open --port 0 --data data", "pack out"]
)
def test_every_command_stops_on_a_broken_function(tmp_path, monkeypatch, command, job):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("import nowhere")
    (tmp_path / "edamame.json").write_text(json.dumps({"policy": "forecast", job: "mine.py:mine"}))
    assert "No module named 'nowhere'" in edamame(*command.split(), code=2).err
