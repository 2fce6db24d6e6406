"""An entrant's path: new, edit, test, compare with stock, pack, and the packed result in play."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from edamame.testing import StandInPlayer, StandInServer
from fallback import InputError
from tests.cli.command import edamame
from tests.entry.framework import pack

ROOT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"

MY_GATE = """
from edamame.gates import allow
import fallback
from my_rule import REASON

stock_gate = gate


def gate(proposal, key, limits):
    print("thinking about", proposal.clue)
    decision = stock_gate(proposal, key, limits)
    heard = fallback.listen(proposal.clue, key)
    return allow(proposal, 3, REASON) if decision.number == 3 and heard else decision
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
clue = codemaster.get_clue()
guesser.set_clue(*clue)
guesser.set_board(words)
assert guesser.get_answer() in words and sys.path == path
assert not {"edamame", "fallback", "gate", "my_rule", "own"} & set(sys.modules)
reasons = [a.decision.reason for a in codemaster.last_trace.attempts if a.decision]
print(json.dumps([*clue, reasons[-1]]))
"""


def python_without_the_project(folder):
    """A new environment that sees this one's libraries, but not the checkout."""
    venv.create(folder, symlinks=os.name != "nt")
    python = folder / SCRIPTS / "python"
    asked = run(folder, python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    Path(asked.stdout.strip(), "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return python


def run(folder, *command, **environ):
    environ = {**os.environ, "PYTHONPATH": "", **environ}
    done = subprocess.run(command, cwd=folder, env=environ, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def bold(request):
    """A model that always claims as many of its own cards as it may."""
    if request.task != "clue":
        return None
    ours = request.facts["your_cards"][: request.facts["max_number"]]
    clue = StandInPlayer()("clue", request.facts)["clue"]
    return {"clue": clue, "number": len(ours), "targets": ours, "forecast": ours}


def test_the_four_steps_from_an_installed_wheel(tmp_path):
    """CI runs this on Python 3.9 too. CODENAMES_PYTHON names another Python for the entry."""
    run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    python = python_without_the_project(tmp_path / "entrant")
    run(tmp_path, python, "-m", "installer", "--no-compile-bytecode", *tmp_path.glob("*.whl"))
    command, project = python.with_name("edamame"), tmp_path / "my project"
    run(tmp_path, command, "new", project)

    settings = json.loads((project / "edamame.json").read_text())
    (project / "edamame.json").write_text(json.dumps({**settings, "max_number": 3}))
    (project / "my_rule.py").write_text("REASON = 'Three in a row.'")
    (project / "gate.py").write_text((project / "gate.py").read_text() + MY_GATE)
    prompt = project / "prompts" / "clue.txt"
    prompt.write_text(prompt.read_text() + "Be brave, olé.", "utf-16")

    assert " passed" in run(project, python, "-m", "pytest", "-q").stdout

    with StandInServer() as server:
        server.always(bold)
        model = {"OPENAI_BASE_URL": server.url}
        arena = ("arena", "--games", "1", "--jobs", "1", "--versus", "stock", "--out", "run.jsonl")
        run(project, command, *arena, **model)
        games = map(json.loads, (project / "run.jsonl").read_text("utf-8").splitlines()[1:])
        highest = {
            game["team"]: max(move.get("number") or 0 for move in game["record"]["moves"])
            for game in games
        }
        assert highest == {0: 3, 1: 2}

        assert "gate.py:gate" in run(project, command, "pack", "entry", "--team", "Beans").stdout
        home = tmp_path / "organisers"
        shutil.unpack_archive(project / "entry" / "Beans.zip", home)
        shutil.rmtree(project)
        for seat in ("Codemaster", "Guesser"):
            (home / "players" / f"{seat.lower()}.py").write_text(f"class {seat}: pass")
        theirs = os.environ.get("CODENAMES_PYTHON") or python_without_the_project(tmp_path / "bare")
        reply = {"clue": "ocean", "number": 3, "forecast": ["WHALE", "SHIP", "WAVE"]}
        server.always(lambda request: reply if request.task == "clue" else None)
        played = run(home, theirs, "-c", PLAY, **model)
        assert json.loads(played.stdout) == ["ocean", 3, "Three in a row."], played.stderr
        asked = [request for request in server.requests if request.task == "clue"][-1]
        assert "Be brave, olé." in asked.body["messages"][0]["content"]
        assert (
            "gate.py:gate says accept 2"
            in run(home, theirs, "players/Beans/doctor.py", **model).stdout
        )


@pytest.fixture
def project(tmp_path, monkeypatch):
    edamame("new", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def add_to_gate(project, code):
    with (project / "gate.py").open("a") as file:
        file.write(f"\n{code}\n")


def test_new_overwrites_nothing(project):
    (project / "gate.py").write_text("mine")
    assert "already holds" in edamame("new", project, code=2).err
    assert (project / "gate.py").read_text() == "mine"


@pytest.mark.parametrize(
    "command", ["play", "arena --games 1", "serve --no-open --port 0 --data data", "pack out"]
)
def test_every_command_stops_on_a_broken_gate(project, command):
    add_to_gate(project, "import nowhere")
    assert "No module named 'nowhere'" in edamame(*command.split(), code=2).err


@pytest.mark.parametrize("code", ["import nowhere", "def gate(a, b, c): import nowhere"])
def test_the_doctor_tries_the_gate(project, code):
    add_to_gate(project, code)
    assert "No module named 'nowhere'" in edamame("doctor", code=1).out


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("import rich", "gate.py imports rich, which the entry would lack"),
        ("def later():\n    from scipy import stats", "imports scipy"),
        ("from edamame.arena import report", "imports edamame.arena"),
        ("import helper", "helper.py imports typer"),
        ("open('weights.json').close()", "only its Python files are packed.*weights.json"),
    ],
)
def test_pack_refuses_a_gate_that_needs_what_the_entry_lacks(project, code, complaint):
    (project / "helper.py").write_text("import typer")
    (project / "weights.json").write_text("{}")
    add_to_gate(project, code)
    with pytest.raises(InputError, match=complaint):
        pack(project / "out")
    assert not (project / "out").exists()


def test_pack_warns_of_what_a_gate_may_miss(project):
    (project / "weights.json").write_text("{}")
    add_to_gate(project, "import json, numpy\nWEIGHTS = 'weights.json'")
    add_to_gate(project, "try:\n    import rich\nexcept ImportError:\n    rich = None")
    optional, data, _ = pack(project / "out").warnings
    assert "imports rich" in optional and "weights.json" in data


def test_pack_carries_a_gate_in_a_package_and_the_notes(project):
    (project / "mine").mkdir()
    (project / "mine" / "__init__.py").write_text("")
    (project / "mine" / "rules.py").write_text("from .inner import gate")
    (project / "gate.py").rename(project / "mine" / "inner.py")
    (project / "words.txt").write_text("ZORBLAX: alien café", "cp1252")
    entry = pack(project / "out", gate="mine.rules:gate", notes="words.txt")
    assert (entry.folder / "own" / "notes.txt").read_text("utf-8") == "ZORBLAX: alien café"
    assert str(project) not in (entry.folder / "edamame.json").read_text()
    shutil.rmtree(project / "mine")
    doctor = subprocess.run([sys.executable, entry.folder / "doctor.py"], capture_output=True)
    assert b"mine.rules:gate says accept 2" in doctor.stdout


def test_an_offline_entry_says_that_it_leaves_the_gate_and_prompts_out(project):
    entry = pack(project / "out", policy="offline")
    assert len(entry.warnings) == 2 and not (entry.folder / "own").exists()


def test_pack_warns_of_a_gate_that_loads_but_fails_on_a_clue(project):
    assert not any("trial clue" in warning for warning in pack(project / "good").warnings)
    add_to_gate(project, "def gate(proposal, key, limits):\n    return 1 / 0")
    [warning] = [warning for warning in pack(project / "bad").warnings if "trial clue" in warning]
    assert "ZeroDivisionError" in warning
