"""What is packed is what was tested: `pack` carries all of an entrant's work, or stops."""

import json
import platform
import shutil
import subprocess
import sys
from importlib import metadata

import pytest

from edamame.entry.old_python import too_new
from fallback import InputError
from tests.cli.command import edamame
from tests.entry.framework import pack, pack_lightly

KEY = "sk-test-0123456789abcdef"
GATE = """
from edamame.gates import allow

def gate(proposal, key, limits):
    when_called()
    return allow(proposal, 1, "One.")

def when_called():
    pass
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(code="", **files):
        for name, text in {"gate.py": f"{GATE}\n{code}\n", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path

    return write


def called(code):
    return f"def when_called():\n    {code}"


@pytest.mark.parametrize(
    ("code", "files", "complaint"),
    [
        ("import rich", {}, "gate.py imports rich, which the entry would lack"),
        ("def later():\n    from scipy import stats", {}, "imports scipy.*requirements.txt"),
        ("def later():\n    from edamame.arena import report", {}, "imports edamame.arena"),
        ("import helper", {"helper.py": "import typer"}, "helper.py imports typer"),
        ("open('w.json').close()", {"w.json": ""}, "names the file w.json.*open it as data/w.json"),
        ("def rare(): open('sets/w.json')", {"sets/w.json": ""}, "names the file sets/w.json"),
        ("def rare(): open(r'HERE/data/w')", {"data/w": ""}, "by its place on this computer"),
        (called("open('w' + '.json')"), {"w.json": ""}, r"uses .*w\.json, which an entry does not"),
        (called("open('data/.' + 'w')"), {"data/.w": ""}, r"uses .*\.w, which an entry does not"),
        (called("__import__('helper')"), {"helper.py": ""}, r"uses .*helper\.py"),
        (called("1 / 0"), {}, "Nothing is packed.*ZeroDivisionError"),
        (called("open(r'HERE' + '/data/w')"), {"data/w": ""}, "In a copy of the entry.* uses "),
        ("def later(): zip([], strict=True)", {}, "fails on Python 3.9.*line 11"),
        (f"TOKEN = '{KEY}'", {}, "gate.py holds an API key"),
        ("", {"data/k": "gsk_ABCDEFGHIJ0123456789xyz".encode("utf-16")}, "data/k holds an API key"),
        ("", {"requirements.txt": "no-such-package"}, "line 1 .* it is not installed"),
        ("", {"requirements.txt": "# Old.\nnumpy<1"}, "line 2 asks for numpy<1, but"),
        ("", {"requirements.txt": "-e ../mine"}, "install by name"),
        ("", {"requirements.txt": "x @ https://me:pw@127.0.0.1/x.whl"}, "^((?!:pw).)*by name"),
    ],
)
def test_pack_stops_rather_than_leave_work_out(project, tmp_path, code, files, complaint):
    folder = project(code.replace("HERE", str(tmp_path)), **files)
    with pytest.raises(InputError, match=complaint):
        pack(folder / "out", gate="gate.py:gate", api_key=KEY, base_url="http://127.0.0.1:1/v1")
    assert not (folder / "out").exists()


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ("match x:\n    case 1: pass", True),
        ("def f(x: int | None): pass", True),
        ("def f() -> Proposal | Decision: pass", True),
        ("isinstance(x, int | str)", True),
        ("from itertools import pairwise", True),
        ("import dataclasses\n@dataclasses.dataclass(slots=True)\nclass A: pass", True),
        ("import tomllib", True),
        ("f'{x['a']}'", True),
        ("f'{\"\\n\".join(x)}'", True),
        ("import tomllib  # novermin", False),
        ("from __future__ import annotations\ndef f(x: int | None): pass", False),
        (
            "def f(a: dict[str, int], b): return a | b, set(a) | set(b), f'{a[\"x\"]!r:>3}\\n'",
            False,
        ),
    ],
)
def test_code_that_needs_a_newer_python_is_found(code, fails):
    try:
        assert bool(too_new(code.encode())) == fails
    except SyntaxError:  # this Python is too old for it as well
        assert fails


def test_pack_carries_code_data_notes_and_requirements_and_nothing_else(project):
    files = {
        "mine/__init__.py": "",
        "mine/rules.py": "from .inner import gate",
        "mine/inner.py": f"{GATE}\ntry:\n    import rich\nexcept ImportError:\n    pass",
        "mine/data/w.json": "{}",
        "mine/unused.py": "",
        "seat/guess.py": (
            "import filelock\n"
            "def choose(view, picks): return [picks[int(open('data/n').read())].word]"
            "\nif __name__ == '__main__':\n    import typer\n    open('notes.md')"
        ),
        "seat/data/n": "0",
        "seat/data/.env": KEY,
        "seat/notes.md": "",
        "requirements.txt": "filelock>=3  # for show\nedamame\nwinonly; os_name == 'plan9'",
        "words.txt": "ZORBLAX: alien café".encode("cp1252"),
    }
    folder = project(**files)
    chosen = {"gate": "mine.rules:gate", "choose_guesses": "seat/guess.py:choose"}
    entry = pack(folder / "out", notes="words.txt", **chosen)
    assert entry.carried == [
        *(f"own/mine/{name}" for name in ("__init__.py", "data/w.json", "inner.py", "rules.py")),
        *("own/notes.txt", "own_2/data/n", "own_2/guess.py"),
    ]
    assert any("imports rich" in warning for warning in entry.warnings)
    assert (entry.folder / "own" / "notes.txt").read_text("utf-8") == "ZORBLAX: alien café"
    assert str(folder) not in (entry.folder / "edamame.json").read_text()
    required = (entry.folder / "requirements.txt").read_text().splitlines()
    assert required[4:] == ["filelock>=3", "winonly; os_name == 'plan9'"]
    readme = (entry.folder / "README.md").read_text("utf-8")
    assert f"Python {platform.python_version()}, numpy {metadata.version('numpy')}" in readme
    assert f"filelock {metadata.version('filelock')}" in readme

    shutil.rmtree(folder / "mine")
    (entry.folder / "own_2" / "data" / "n").unlink()
    (entry.folder / "requirements.txt").write_text("\n".join([*required, "absent-here==1"]))
    doctor = subprocess.run([sys.executable, entry.folder / "doctor.py"], capture_output=True)
    assert b"absent-here is not installed" in doctor.stdout and b"winonly" not in doctor.stdout
    assert b"ok    Gate      mine.rules:gate answered" in doctor.stdout
    assert b"FAIL  Guesses   the function guess.py:choose raised FileNotFound" in doctor.stdout


def test_an_offline_entry_keeps_the_gate_and_prompts_and_says_that_they_play_no_part(project):
    folder = project(**{"prompts/clue.txt": "Be brief."})
    chosen = {"policy": "offline", "gate": "gate.py:gate", "prompts": "prompts"}
    (folder / "edamame.json").write_text(json.dumps(chosen))
    # In a process of its own, since a process gives this warning once.
    command = [sys.executable, "-m", "edamame", "pack", "out"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "own/gate.py" in done.stdout and "own/prompts/clue.txt" in done.stdout
    assert "yours plays no part" in done.stderr and "prompts play no part" in done.stderr
    assert "yours plays no part" in edamame("doctor").out


def test_an_offline_entry_whose_function_could_hang_past_the_limit_is_refused(project):
    folder = project("def choose(view, picks): pass")
    with pytest.raises(InputError, match="under 60 s"):
        pack(folder / "out", policy="offline", wall=75, choose_guesses="gate.py:choose")


def test_a_guesser_with_a_model_keeps_the_server_and_its_packages(tmp_path):
    entry = pack_lightly(
        tmp_path, policy="offline", guesser_policy="panel", base_url="http://127.0.0.1:1"
    )
    assert "openai" in (entry.folder / "requirements.txt").read_text()
    assert entry.summary["Policy"] == "offline, with a guesser under panel"
    assert json.loads((entry.folder / "edamame.json").read_text())["base_url"]


@pytest.mark.parametrize("code", ["import nowhere", called("import nowhere")])
def test_the_doctor_tries_the_gate(project, monkeypatch, code):
    project(code)
    monkeypatch.setenv("EDAMAME_GATE", "gate.py:gate")
    assert "No module named 'nowhere'" in edamame("doctor", code=1).out
