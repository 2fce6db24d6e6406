"""A dead worker is replaced, and neither a worker nor an entrant's process outlives its run."""

import re
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest

from edamame.arena.budget import Budget, Meter, Spend
from edamame.arena.lineup import Fixture
from edamame.arena.playing import FixturePlayer
from edamame.arena.run import RunOptions, run_tournament
from edamame.arena.workers import Workers
from edamame.entry.sources import entry_files
from fallback import InputError
from tests.arena.lineups import keyless, quick, timeless
from tests.arena.tasks import die_on_odd_tasks, modules_after, refuse
from tests.engine.test_processes import alive, noted, soon


def workers_of(process):
    return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


def test_a_task_whose_worker_dies_goes_to_another(tmp_path):
    deaths, results = [], {}
    work = partial(die_on_odd_tasks, tmp_path, 1)
    with closing(Workers(work, 2, lambda slot, task: deaths.append(task))) as workers:
        for pair in ((0, 1), (2, 3)):
            for task in pair:
                workers.submit(task)
            results.update(workers.next_result() for _ in pair)
    assert results == {0: 0, 1: 1, 2: 4, 3: 9} and deaths == [1, 3]
    assert workers_of(psutil.Process()) == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_task_for_a_worker_that_dies_before_taking_it_goes_to_another(tmp_path, jobs):
    deaths, tasks = [], (2, 4)[:jobs]
    work = partial(die_on_odd_tasks, tmp_path, 1)
    with closing(Workers(work, jobs, lambda slot, task: deaths.append(task))) as workers:
        workers.submit(0)
        workers.next_result()
        [worker] = workers_of(psutil.Process())
        worker.suspend()
        for task in tasks:
            workers.submit(task)
        worker.kill()
        assert dict(workers.next_result() for _ in tasks) == {task: task**2 for task in tasks}
    assert deaths == [2] and workers_of(psutil.Process()) == []


def test_a_task_that_kills_two_workers_ends_the_run(tmp_path):
    with closing(Workers(partial(die_on_odd_tasks, tmp_path, 2), 1, print)) as workers:
        workers.submit(1)
        with pytest.raises(InputError, match="died twice on 1, with exit code 7"):
            workers.next_result()


def test_what_a_task_raises_reaches_the_run():
    with closing(Workers(refuse, 1, print)) as workers:
        workers.submit("this")
        with pytest.raises(InputError, match="not this"):
            workers.next_result()


def test_a_worker_that_has_played_holds_no_library_of_the_reports():
    work = partial(modules_after, FixturePlayer(keyless(), Meter(Budget(), 1, Spend()), None))
    with closing(Workers(work, 1, print)) as workers:
        workers.submit(Fixture(0, 0, "Red"))
        modules = workers.next_result()[1]
    assert "edamame.competition" in modules and not modules & {"matplotlib", "scipy"}


def test_neither_the_entry_nor_a_game_imports_a_library_of_the_reports():
    assert not any(
        re.search(rb"(import|from) (scipy|matplotlib)", c) for c in entry_files().values()
    )
    command = [sys.executable, "-X", "importtime", "-m", "edamame", "play", "--seed", "0"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imported and not re.search("scipy|matplotlib", imported)


def test_a_worker_killed_between_games_costs_no_game():
    def kill_the_worker(done, total):
        if done == 1:
            [worker] = workers_of(psutil.Process())
            worker.kill()

    warnings = []
    options = RunOptions(jobs=1, progress=kill_the_worker, warn=warnings.append)
    summary = run_tournament(quick(), range(3), options)
    assert timeless(summary) == timeless(run_tournament(quick(), range(3)))
    assert all("A worker died on seed 1" in warning for warning in warnings)


@pytest.mark.skipif(sys.platform != "linux", reason="it starts daemons")
def test_an_entrants_processes_end_with_a_dead_worker_and_with_a_killed_run(tmp_path):
    guesser = f"forking.FreezesAmongDaemons:folder={tmp_path}"
    command = [
        sys.executable,
        "-m",
        "edamame",
        "arena",
        "--jobs",
        "1",
        "-c",
        "racer",
        "-g",
        guesser,
    ]
    with psutil.Popen(command, cwd=Path(__file__).parents[1] / "engine") as run:
        try:
            assert soon(lambda: len(noted(tmp_path)) == 3)
            first = noted(tmp_path)
            workers_of(run)[0].kill()
            assert soon(lambda: len(noted(tmp_path)) == 6 and not any(map(alive, first)))
            [replacement] = workers_of(run)
        finally:
            run.kill()
    assert soon(lambda: not any(map(alive, [replacement.pid, *noted(tmp_path)])))
