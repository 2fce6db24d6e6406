"""The results file: no game is lost, counted twice, or mixed with games from other settings."""

import json
import subprocess
import sys
import time
from contextlib import closing

import pytest

from edamame.arena.lineup import Tournament
from edamame.arena.results import Results
from edamame.arena.results_writer import ResultsWriter
from edamame.arena.run import RunOptions, run_tournament
from fallback import InputError
from tests.arena.lineups import quick, team, timeless
from tests.cli.command import edamame


def run(path, seeds, tournament=None):
    return run_tournament(tournament or quick(), seeds, RunOptions(path, warn=lambda _: None))


def seeds_in(path):
    return sorted(json.loads(line)["seed"] for line in path.read_text().splitlines()[1:])


@pytest.mark.parametrize("share", [0, 0.001, 0.3, 0.6, 0.9999, 1])
def test_a_file_cut_anywhere_resumes(tmp_path, share):
    path = tmp_path / "run.jsonl"
    whole = run(path, range(3))
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    assert timeless(run(path, range(3))) == timeless(whole) and seeds_in(path) == [0, 1, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL", "full disk"])
def test_an_interrupted_command_resumes(tmp_path, how):
    import resource
    import signal

    def prepare():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if how == "full disk":
            resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    path = tmp_path / "run.jsonl"
    command = [sys.executable, "-m", "edamame", "arena", "--games", "9999", "--out", str(path)]
    command += ["--policy", "racer", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=prepare) as process:
        while how != "full disk" and not (path.exists() and path.read_bytes().count(b"\n") > 2):
            assert process.poll() is None
            time.sleep(0.01)
        if how != "full disk":
            process.send_signal(getattr(signal, how))
        said = process.communicate()[1].decode()
    assert process.returncode and "Traceback" not in said
    assert how == "SIGKILL" or "resumes" in said
    kept = path.read_bytes().rpartition(b"\n")[0]
    count = kept.count(b"\n") + 5
    assert run(path, range(count))["games"] == count
    assert path.read_bytes().startswith(kept) and seeds_in(path) == list(range(count))


def test_a_file_from_other_settings_is_refused_untouched(tmp_path):
    path = tmp_path / "run.jsonl"
    run(path, range(1))
    before = path.read_bytes()
    with pytest.raises(InputError, match="other settings: its team 1 guesser"):
        run(path, range(2), Tournament("single-team", [team("racer", "random")]))
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", ["my notes", '{"format": "edamame-results", "version": 99}\n'])
def test_any_other_file_is_refused_untouched(tmp_path, content):
    path = tmp_path / "run.jsonl"
    path.write_text(content)
    with pytest.raises(InputError, match=r"not a results file|format version 99"):
        run(path, range(1))
    assert path.read_text() == content


def test_two_runs_cannot_share_a_file(tmp_path):
    path = tmp_path / "run.jsonl"
    with closing(ResultsWriter.open(path)), pytest.raises(InputError, match="another run"):
        run(path, range(1))


def test_files_from_overlapping_seeds_merge(tmp_path):
    paths = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    run(paths[0], range(3))
    run(paths[1], range(2, 5))
    merged = edamame("report", *paths, "--json")
    assert "more than once" in merged.err
    assert timeless(json.loads(merged.out)) == timeless(json.loads(json.dumps(run(None, range(5)))))


def test_a_damaged_line_is_named(tmp_path):
    path = tmp_path / "run.jsonl"
    run(path, range(2))
    header, first, second = path.read_text().splitlines()
    path.write_text("\n".join([header, first[:50], second]))
    with pytest.raises(InputError, match="line 2 is damaged"):
        list(Results([path], print).games())
