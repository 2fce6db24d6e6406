"""`report` and `regate` on 1,000 and 10,000 games: processor time and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from edamame.arena.lineup import Tournament
from edamame.arena.run import RunOptions, run_tournament
from edamame.testing import StandInServer
from tests.benchmarks.figures import forget_the_environment, team

PLAYED = 10  # games, which are then repeated under other seeds
SIZES = (1000, 10_000)
GATE = "from edamame.gates import allow\ndef gate(p, key, limits): return allow(p, 1, 'One.')\n"

# A child's peak memory counts its parent's at the fork, so a small process starts the command.
MEASURE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


def write_results(folder):
    played = folder / "played.jsonl"
    with StandInServer() as server:
        os.environ["OPENAI_BASE_URL"] = server.url
        tournament = Tournament("single-team", [team("forecast", "forecast")])
        run_tournament(tournament, range(PLAYED), RunOptions(played, warn=lambda _: None))
    forget_the_environment()
    header, *games = map(json.loads, played.read_text().splitlines())
    for size in SIZES:
        with (folder / f"{size}.jsonl").open("w") as file:
            print(json.dumps(header, separators=(",", ":")), file=file)
            for seed in range(size):
                game = games[seed % PLAYED]
                game["seed"] = game["record"]["seed"] = seed
                print(json.dumps(game), file=file)


def measure(*arguments):
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "edamame", *map(str, arguments)]
    seconds, peak = map(float, subprocess.check_output(command).split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    forget_the_environment()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_results(folder)
        (folder / "gate.py").write_text(GATE)
        for command, *flags in (["report"], ["regate", "--gate", f"{folder / 'gate.py'}:gate"]):
            few, many = (measure(command, folder / f"{size}.jsonl", *flags) for size in SIZES)
            print(
                f"{command}: {few[0]:.1f} s and {few[1]:.0f} MB, then {many[0]:.1f} s and"
                f" {many[1]:.0f} MB; {many[0] / few[0]:.1f} times as long for 10 times the games",
                flush=True,
            )
