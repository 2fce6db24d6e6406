"""Play the packed entry in the official framework, on a real Ollama and a real llama.cpp server.

The primary is on Ollama and the backup on llama.cpp. One game is played on each track, and one
server is killed in the middle of each. docs/providers.md says what must be installed.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.entry.framework import FRAMEWORK, copy_framework, pack, run_games

MODEL = "small"
SOURCES = ("primary", "backup", "lexicon", "last resort")
# The server that is killed, and the role that must carry on.
GAMES = {"single-team": ("Ollama", "backup"), "two-team": ("llama.cpp", "primary")}


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return "{}:{}".format(*listener.getsockname())


@contextmanager
def serving(command, address, log, environ=None):
    """Yields the id of the server's process group, once it answers."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environ, stdout=output, stderr=output, start_new_session=True
        )
    try:
        for _ in range(240):
            with suppress(OSError), direct.open(f"http://{address}/v1/models", timeout=5):
                break
            if server.poll() is not None:
                sys.exit(f"{command[0]} stopped:\n{log.read_text()[-2000:]}")
            time.sleep(0.5)
        else:
            sys.exit(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
        yield server.pid
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@contextmanager
def ollama(gguf, threads, folder):
    address = free_address()
    own = {"OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(folder / "models")}
    # Two slots keep the start of both seats' prompts in the server's cache.
    environ = {**os.environ, **own, "HOME": str(folder), "OLLAMA_NUM_PARALLEL": "2"}
    recipe = folder / "Modelfile"
    recipe.write_text(
        f"FROM {gguf.resolve()}\nPARAMETER num_thread {threads}\nPARAMETER num_ctx 2048\n"
    )
    with serving(["ollama", "serve"], address, folder / "ollama.log", environ) as group:
        create = ["ollama", "create", MODEL, "-f", str(recipe)]
        subprocess.run(create, env=environ, check=True, capture_output=True)
        yield f"http://{address}/v1", group


@contextmanager
def llama_cpp(gguf, threads, folder):
    address = free_address()
    host, port = address.split(":")
    command = ["llama-server", "-m", str(gguf), "--host", host, "--port", port]
    command += ["-t", str(threads), "-np", "2", "-c", "4096"]
    # conda-forge's build lacks the vector instructions that make a 16-bit cache quick.
    command += ["-ctk", "f32", "-ctv", "f32", "-fa", "off"]
    with serving(command, address, folder / "llama.log") as group:
        yield f"http://{address}/v1", group


def play(track, seed, arguments, folder):
    """The traces of one game's decisions, before the kill and after it."""
    home = copy_framework(folder)
    primary = ollama(arguments.primary, arguments.threads, folder)
    backup = llama_cpp(arguments.backup, arguments.threads, folder)
    with primary as (first, first_group), backup as (second, second_group):
        names = {"primary_model": MODEL, "backup_model": MODEL}
        file = pack(home, base_url=first, backup_base_url=second, **names).folder / "edamame.json"
        # Written after packing, which refuses a wall that the competition would not allow.
        times = dict.fromkeys(("primary_timeout", "backup_timeout", "wall"), arguments.wall)
        file.write_text(json.dumps({**json.loads(file.read_bytes()), **times}))
        group = first_group if GAMES[track][0] == "Ollama" else second_group
        kill = {"group": group, "after_clues": arguments.kill_after}
        plan = {"seed": seed, "single_team": track == "single-team", "kill": kill}
        limit = max(60, arguments.wall + 1)
        report = run_games(home, [{**plan, "turns": arguments.clues}], seconds=limit)
    [game] = report["games"]
    halves, clues = ([], []), 0
    for move in game["moves"]:
        clues += "clue" in move
        half = halves[clues > arguments.kill_after]
        if move["trace"] not in half[-1:]:  # a turn's guesses share one
            half.append(move["trace"])
            show_attempts(move["trace"])
        print(f"{move.get('clue') or move['guess']} from the {move['trace']['source']}")
    print(report["stderr"], end="")
    slowest = max(move["seconds"] for move in game["moves"])
    ending = f"{game['winner']} won" if game["winner"] else "stopped"
    print(f"{track}, seed {seed}: {ending} after {clues} clues, with no foul.")
    print(f"The slowest move took {slowest:.1f} s.")
    return halves


def show_attempts(trace):
    for attempt in trace["attempts"]:
        if attempt["model"] and attempt["proposal"]:
            clue, reason = attempt["proposal"]["clue"], attempt["decision"]["reason"]
            print(f"  the {attempt['source']} proposed {clue!a:.40}: {reason}")


def shares(traces, seat):
    counts = Counter(trace["source"] for trace in traces if trace["seat"] == seat)
    return ", ".join(f"{source} {counts[source]}" for source in SOURCES if counts[source]) or "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("primary", type=Path, help="a GGUF file for Ollama")
    parser.add_argument("backup", type=Path, help="a GGUF file for llama.cpp")
    parser.add_argument("--wall", type=float, default=50, help="seconds for a move")
    parser.add_argument("--clues", type=int, help="stop each game after so many")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--threads", type=int, default=1, help="for each server")
    parser.add_argument("--kill-after", type=int, default=2, metavar="CLUES")
    parser.add_argument("--track", choices=GAMES, action="append", help="both by default")
    arguments = parser.parse_args()
    missing = [name for name in ("ollama", "llama-server") if not shutil.which(name)]
    missing += [] if FRAMEWORK else ["CODENAMES_FRAMEWORK"]
    missing += [str(file) for file in (arguments.primary, arguments.backup) if not file.is_file()]
    if missing:
        parser.error(f"cannot find {', '.join(missing)}")

    sys.stdout.reconfigure(line_buffering=True)
    problems, everything = [], []
    for track in arguments.track or GAMES:
        with tempfile.TemporaryDirectory() as folder:
            before, after = play(track, arguments.seed, arguments, Path(folder))
        killed, survivor = GAMES[track]
        for when, traces in (("with both servers", before), (f"without {killed}", after)):
            clues, guesses = shares(traces, "codemaster"), shares(traces, "guesser")
            print(f"  {when}: clues from {clues}; turns of guesses from {guesses}")
        if survivor not in {trace["source"] for trace in after}:
            problems.append(f"{track}: the {survivor} played nothing after the kill")
        everything += before + after
    for seat in ("codemaster", "guesser"):
        print(f"In all, the {seat}: {shares(everything, seat)}")
        if not any(t["seat"] == seat and t["source"] in SOURCES[:2] for t in everything):
            problems.append(f"no model's move was played as {seat}")
    sys.exit("; ".join(problems) or 0)


if __name__ == "__main__":
    main()
