"""The arena: speed on one and two cores, memory over 10,000 games, and the engine's overhead."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from edamame.engine.match import Match
from edamame.game.classic import ClassicGame
from tests.benchmarks.figures import forget_the_environment
from tests.engine.agents import Codemaster, Guesser
from tests.engine.official import official_engine
from tests.engine.seating import in_process, seat_all
from tests.entry.framework import FRAMEWORK

OVERHEAD_GAMES = 500


def arena(games, jobs):
    """Print a keyless run's time and its processes' peak memory, and return the time."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "summary").open("w+") as summary:
        flags = ["--games", games, "--jobs", jobs, "--out", Path(folder, "run.jsonl"), "--json"]
        command = [sys.executable, "-m", "edamame", "arena", *map(str, flags)]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=summary, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
            time.sleep(0.2)
        seconds = time.perf_counter() - start
        summary.seek(0)
        assert json.load(summary)["games"] == games
    print(f"{games:,} games, --jobs {jobs}: {seconds:.0f} s, peak {peak / 1e6:.0f} MB", flush=True)
    return seconds


def overhead():
    if not FRAMEWORK:
        print("overhead: skipped; set CODENAMES_FRAMEWORK to a checkout of the framework")
        return
    players = seat_all(in_process(Codemaster, "trivial"), in_process(Guesser, "trivial"))
    with official_engine() as (pool, play):
        engines = {
            "official engine": lambda seed: play(Codemaster, Guesser, seed, True),
            "our engine, judge included": lambda seed: Match(
                ClassicGame.deal(seed, pool), players, seed=seed
            ).run(),
        }
        for name, engine in engines.items():
            engine(0)
            start = time.perf_counter()
            for seed in range(OVERHEAD_GAMES):
                engine(seed)
            print(f"{name}: {(time.perf_counter() - start) / OVERHEAD_GAMES * 1e3:.1f} ms a game")


def main():
    forget_the_environment()
    overhead()
    two, one = arena(1000, 2), arena(1000, 1)
    print(f"two cores are {one / two:.2f} times as fast; targets 1.6, and 120 s on two")
    arena(10_000, 2)
