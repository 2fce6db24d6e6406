import subprocess
import sys

import numpy
import pytest

from edamame.entry.doctor import run_doctor
from edamame.testing import FAULTS, StandInServer
from tests.entry.framework import pack

KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def examine(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(**settings):
        code = run_doctor(arguments=settings)
        out, errors = capsys.readouterr()
        assert KEY not in out + errors and out.isascii()
        assert code == ("FAIL" in out) == ("Fix: " in out) == ("Not ready" in out)
        return code, out

    return run


@pytest.fixture
def server():
    with StandInServer(models=["one", "two"]) as server:
        yield server


def test_no_key_is_an_accident_unless_offline_was_chosen(examine):
    code, out = examine()
    assert code == 1 and "OPENAI_API_KEY" in out
    assert examine(policy="offline")[0] == 0


def test_it_asks_each_model_once(examine, server):
    models = {"primary_model": "a", "backup_model": "b", "listener_model": "c"}
    assert examine(api_key=KEY, base_url=server.url, policy="panel", **models)[0] == 0
    asked = [(request.model, request.task, request.key) for request in server.requests]
    assert asked == [("a", "clue", KEY), ("b", "clue", KEY), ("c", "ranking", KEY)]


def test_offline_asks_no_model(examine, server):
    assert examine(api_key=KEY, base_url=server.url, policy="offline")[0] == 0
    assert server.requests == []


ADVICE = {
    "hang": "quicker model",
    "drip": "quicker model",
    "bad_key": "key was refused",
    "no_credit": "Add credit",
    "unknown_model": "offers one, two.",
    "off_schema": "JSON schema",
    "html_page": "base URL",
}


@pytest.mark.parametrize("fault", sorted(set(FAULTS) - {"code_fence", "bad_parameter"}))
def test_a_failing_backup_is_named_with_what_to_do(examine, server, monkeypatch, fault):
    monkeypatch.setattr("edamame.llm.conversation._FIRST_PAUSE", 0)
    server.always(fault, model="b")
    timeout = 0.1 if fault in ("hang", "drip") else 15
    code, out = examine(api_key=KEY, base_url=server.url, backup_model="b", backup_timeout=timeout)
    assert code == 1 and "FAIL  Backup" in out and "ok    Primary" in out
    assert ADVICE.get(fault, "") in out


def test_a_passing_fault_is_mentioned_but_is_no_failure(examine, server):
    server.script("rate_limit")
    code, out = examine(base_url=server.url)
    assert code == 0 and "HTTP 429" in out


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ({"wall": "\u6d77\x1b[2J"}, "FAIL  Settings  wall must be"),
        ({"policy": "ungated"}, "FAIL  Policy    ungated"),
        ({"policy": "panel"}, "FAIL  Policy    there is no API key"),
        ({"policy": "panel", "wall": 75}, "FAIL  Policy    the wall is 75 s"),
        ({"lexicon": "nowhere.lexicon"}, "FAIL  Lexicon"),
    ],
)
def test_a_bad_setting_is_named(examine, settings, line):
    assert line in examine(**{"policy": "offline", **settings})[1]


def test_a_missing_or_old_package_comes_with_its_install_command(examine, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.setattr(numpy, "__version__", "1.9.3")
    out = examine(base_url=server.url)[1]
    assert "openai cannot be imported" in out and "numpy 1.9.3 is too old" in out
    assert 'pip install --upgrade "openai>=' in out and server.requests == []


def test_a_packed_entry_checks_itself_without_the_project_typer_or_rich(tmp_path, server):
    pack(tmp_path, with_key=True, api_key=KEY, base_url=server.url)
    program = """if True:
        import runpy, sys
        sys.modules.update(edamame=None, fallback=None, typer=None, rich=None)
        runpy.run_module("players.Edamame.doctor", run_name="__main__")
    """
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done
    assert [request.key for request in server.requests] == [KEY, KEY]


def test_by_its_path_and_on_the_standard_library_alone_it_lists_what_is_missing(tmp_path):
    entry = pack(tmp_path, policy="offline")
    next(entry.folder.glob("fallback/data/wordforms*.gz")).write_bytes(b"damaged")
    command = [sys.executable, "-S", "-E", str(entry.folder / "doctor.py")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "numpy cannot be imported" in done.stdout and "FAIL  Legality" in done.stdout


def test_the_notes_are_named(examine, tmp_path):
    (tmp_path / "ours.txt").write_text("ZORBLAX: wizard spell\nQUINDLE: tractor\n")
    code, out = examine(policy="offline", notes="ours.txt")
    assert code == 0 and "ours.txt; 2 words" in out
