"""Moves under every model fault: time past the wall, exit time, leaks, and the real 45/15/50 s."""

import contextlib
import io
import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from edamame.agents import CodemasterAgent, GuesserAgent
from edamame.competition import Codemaster, Guesser
from edamame.game.pool import default_pool
from edamame.settings import load_settings
from edamame.testing import FAULTS, Delayed, Response, StandInServer
from tests.benchmarks.figures import forget_the_environment

POLICIES = ("forecast", "simulate", "panel")
WORDS = list(default_pool()[::15][:25])
KEY = ["Red"] * 9 + ["Blue"] * 8 + ["Civilian"] * 7 + ["Assassin"]
WALL = 0.4

LAST_MOVE = """
import socket, sys, threading, time
if sys.argv[1] == "blocked name lookup":
    socket.getaddrinfo = lambda *_, **__: print("looking up") or threading.Event().wait()
from edamame.competition import Codemaster
codemaster = Codemaster("Red")
codemaster.set_game_state(["WHALE", "PIANO"], ["Red", "Assassin"])
start = time.time()
codemaster.get_clue()
print(start, time.time())
"""


def seats(server, **choices):
    settings = load_settings({"base_url": server.url, **choices}, environ={})
    codemaster = Codemaster._around(CodemasterAgent(settings), "Red")
    codemaster.set_game_state(WORDS, KEY)
    guesser = Guesser._around(GuesserAgent(settings), "Red")
    guesser.set_board(WORDS)
    return codemaster, guesser


def time_a_turn(codemaster, guesser):
    """The seconds of the clue and of the first guess, which must both be legal."""
    start = time.perf_counter()
    clue, number = codemaster.get_clue()
    middle = time.perf_counter()
    guesser.set_clue(clue, number)
    answer = guesser.get_answer()
    end = time.perf_counter()
    assert answer in WORDS and number >= 1
    assert not any(clue.upper() in word or word in clue.upper() for word in WORDS)
    return middle - start, end - middle


def overshoot(server):
    """The models' own 45 s and 15 s stay, so that only the wall can end a move."""
    for policy in POLICIES:
        times = []
        for fault, roles in itertools.product(FAULTS, ["primary", "backup", "primary+backup"]):
            models = {f"{role}_model": fault for role in roles.split("+")}
            turn = time_a_turn(*seats(server, policy=policy, wall=WALL, **models))
            times += [(seconds, f"{fault} on {roles}") for seconds in turn]
        worst, case = max(times)
        print(
            f"{policy}: the slowest of {len(times)} moves ended {worst - WALL:+.3f} s from the wall"
            f" ({case}); target +0.25 s"
        )


def floods(server):
    """Replies that are huge, or slow to check, and that start just before the wall."""
    parts = Response(200, {"choices": [{"message": {"content": [{}] * 240_000}}]})
    braces = Response(200, {"choices": [{"message": {"content": '{"a":' * 140_000}}]})
    steps = {"endless_reply": "endless_reply", "parts": parts, "braces": braces}
    for name, step in steps.items():
        server.always(Delayed(WALL * 0.7, step), model=name)
        turn = time_a_turn(*seats(server, wall=WALL, primary_model=name, backup_model=name))
        print(f"{name}: ended {max(turn) - WALL:+.3f} s from the wall; target +0.25 s")


def exit_times(server):
    for case in ("hang", "drip", "blocked name lookup"):
        model = case if case in FAULTS else "any"
        environ = {
            "OPENAI_BASE_URL": server.url.replace("127.0.0.1", "localhost"),
            "NO_PROXY": "*",
            "EDAMAME_WALL": str(WALL),
            "EDAMAME_PRIMARY_MODEL": model,
            "EDAMAME_BACKUP_MODEL": model,
        }
        command = [sys.executable, "-c", LAST_MOVE, case]
        done = subprocess.run(
            command, env={**os.environ, **environ}, capture_output=True, check=True, timeout=60
        )
        exited = time.time()
        assert case in FAULTS or b"looking up" in done.stdout
        start, moved = map(float, done.stdout.split()[-2:])
        print(
            f"{case}: moved {moved - start - WALL:+.3f} s from the wall, and the process exited"
            f" {exited - moved:.2f} s later; target 1 s"
        )


def leaks(server):
    """The counts include the stand-in's side of any connection that is left open."""
    process = psutil.Process()

    def counts():
        return process.num_threads(), len(process.net_connections("all"))

    time.sleep(0.5)
    before, peak = counts(), (0, 0)
    for _, policy, fault in zip(range(250), itertools.cycle(POLICIES), itertools.cycle(FAULTS)):
        models = {"primary_model": fault, "backup_model": fault}
        time_a_turn(*seats(server, policy=policy, wall=WALL / 2, **models))
        peak = tuple(map(max, peak, counts()))
    time.sleep(0.5)
    print(
        f"threads and sockets over 500 moves: {before} before, at most {peak} between moves,"
        f" {counts()} after; target no growth"
    )


def real_clock(server):
    models = {"primary_model": "hang", "backup_model": "drip"}
    teams = [seats(server, policy=policy, **models) for policy in POLICIES]
    with ThreadPoolExecutor() as pool:
        turns = pool.map(lambda team: time_a_turn(*team), teams)
    for policy, (clue, guess) in zip(POLICIES, turns):
        print(
            f"{policy} at 45/15/50 s with no reply: clue after {clue:.2f} s, guess after"
            f" {guess:.2f} s; target 50.25 s"
        )


def main() -> None:
    forget_the_environment()
    # Every fault is warned of, which here would only bury the figures.
    with StandInServer() as server, contextlib.redirect_stderr(io.StringIO()):
        server.always(lambda request: request.model if request.model in FAULTS else None)
        for measure in (overshoot, floods, exit_times, leaks, real_clock):
            measure(server)
            sys.stdout.flush()
