"""The packed entry's costs: a gate decision, start-up, memory and size."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from edamame.entry.pack import pack_entry
from edamame.game.pool import default_pool
from edamame.gates import forecast_gate
from edamame.settings import Settings
from edamame.testing import StandInServer
from edamame.trace import Proposal

WORDS = list(default_pool()[::15][:25])
RUNS = 7

# Four seats, as in the framework, which builds Blue's on both tracks.
FIRST_TURN = """
import sys, time
start = time.perf_counter()
from players.Edamame.codemaster import AICodemaster
from players.Edamame.guesser import AIGuesser
codemaster, guesser, *blue = (s(t) for t in ("Red", "Blue") for s in (AICodemaster, AIGuesser))
words, key = sys.argv[1:], ["Red"] * 9 + ["Blue"] * 8 + ["Civilian"] * 7 + ["Assassin"]
codemaster.set_game_state(words, key)
guesser.set_clue(*codemaster.get_clue())
seconds = time.perf_counter() - start
guesser.set_board(words)
guesser.get_answer()
assert codemaster.last_trace.source != "last resort"
if sys.platform == "linux":  # there, ru_maxrss starts from the parent's
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
elif sys.platform == "win32":
    import psutil
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(seconds, peak / 1e6)
"""


def gate():
    key = dict(zip(WORDS, ["own"] * 9 + ["opponent"] * 8 + ["neutral"] * 7 + ["assassin"]))
    clues = ["ocean", "garden", "music", "winter", "kitchen", "journey", "metal", "sport"]
    times = []
    for clue in ["start", *clues]:  # the first loads the word forms
        proposal = Proposal(clue, 2, forecast=(WORDS[0], WORDS[1]))
        times.append(timeit.timeit(lambda p=proposal: forecast_gate(p, key), number=1))
    print(
        f"gate decision on a new clue: median {statistics.median(times[1:]) * 1e3:.3f} ms,"
        f" slowest {max(times[1:]) * 1e3:.3f} ms; target 1 ms"
    )


def first_turn(label, settings, target):
    environ = {n: v for n, v in os.environ.items() if not n.startswith(("OPENAI_", "EDAMAME_"))}
    with tempfile.TemporaryDirectory() as name:
        entry = pack_entry(Path(name), settings)
        for seat in ("Codemaster", "Guesser"):
            (entry.folder.parent / f"{seat.lower()}.py").write_text(f"class {seat}: pass")
        command = [sys.executable, "-c", FIRST_TURN, *WORDS]
        runs = [
            subprocess.run(command, cwd=name, env=environ, capture_output=True, check=True).stdout
            for _ in range(RUNS)
        ]
        size = entry.archive.stat().st_size / 1e6
    seconds, memory = zip(*(map(float, run.split()) for run in runs))
    print(
        f"{label}: import to first clue {statistics.median(seconds):.2f} s (median of {RUNS};"
        f" {seconds[0]:.2f} s the first time){target}"
    )
    print(f"{label}: peak memory {max(memory):.0f} MB; target 300 MB. The zip is {size:.1f} MB")


def main() -> None:
    gate()
    first_turn("keyless", Settings(), "; target 1 s")
    with StandInServer() as server:
        first_turn("panel, on the stand-in", Settings(policy="panel", base_url=server.url), "")
