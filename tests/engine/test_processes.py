"""An entrant's own processes cannot stall or crash a run, and none outlives it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from edamame.engine.isolation import stop_idle_processes
from edamame.engine.players import Outsider
from tests.engine.test_judging import play

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks, and starts daemons")

PATIENCE = 60


def forking(name, folder):
    return Outsider(
        f"forking.{name}", keywords={"folder": str(folder)}, folders=(Path(__file__).parent,)
    )


def noted(folder):
    return [int(path.name) for path in folder.iterdir()]


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def soon(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize("name", ["WaitsForItsChild", "ReturnsTwice", "HasAChildThatRaises"])
def test_a_guesser_that_forks_plays_a_clean_game(name, tmp_path):
    record = play("Red guesser", forking(name, tmp_path))
    assert record.over and not record.fouls


@pytest.mark.parametrize("name", ["LeavesItsChildToAnswer", "KillsItsGroup", "KillsItsParent"])
def test_an_agent_that_ends_itself_is_blamed_without_a_wait_for_the_clock(name, tmp_path):
    assert play("Red guesser", forking(name, tmp_path), limit=PATIENCE).forfeit.kind == "exit"
    assert noted(tmp_path) and soon(lambda: not any(map(alive, noted(tmp_path))))


def test_no_daemon_outlives_a_run(tmp_path):
    assert not play("Red guesser", forking("StartsDaemons", tmp_path)).fouls
    assert len(noted(tmp_path)) == 3 and all(map(alive, noted(tmp_path)))
    stop_idle_processes()
    assert soon(lambda: not any(map(alive, noted(tmp_path))))


def test_nothing_outlives_a_killed_run_though_the_agent_is_frozen(tmp_path):
    script = (
        "import sys; from tests.engine.test_processes import forking, play;"
        "play('Red guesser', forking('FreezesAmongDaemons', sys.argv[1]))"
    )
    root = Path(__file__).parents[2]
    run = subprocess.Popen([sys.executable, "-c", script, os.fspath(tmp_path)], cwd=root)
    try:
        assert soon(lambda: len(noted(tmp_path)) == 3)
        assert soon(lambda: any(psutil.Process(p).status() == "stopped" for p in noted(tmp_path)))
    finally:
        run.kill()
        run.wait()
    assert soon(lambda: not any(map(alive, noted(tmp_path))))
