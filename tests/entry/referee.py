"""Play a job's games in the official framework, and write down what happened.

A program of its own, run in the framework's folder. It refuses to import this project, so a packed
entry has only what it brought.
"""

import importlib
import json
import os
import random
import signal
import sys
import time
from pathlib import Path

NETWORK_EVENTS = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")


class Absent:
    def __init__(self, names):
        self.names = names

    def find_spec(self, name, path=None, target=None):
        if name in self.names:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


class EnoughTurns(Exception):
    pass


def watch(game, moves, turns, kill):
    """Note each clue and guess with the board it was made on, its time and its source."""

    def watched(agent, callback, team):
        def call():
            clues = sum("clue" in move for move in moves)
            if callback == "get_clue" and clues == turns:
                raise EnoughTurns
            if callback == "get_clue" and kill and clues == kill["after_clues"]:
                os.killpg(kill["group"], signal.SIGKILL)  # a server that the job's author started
            board, luck, start = list(game.words_on_board), random.getstate(), time.monotonic()
            answer = original()
            trace = agent.last_trace
            moves.append(
                {
                    "clue" if callback == "get_clue" else "guess": answer,
                    "team": team,
                    "board": board,
                    "seconds": time.monotonic() - start,
                    "trace": trace and trace.to_json(),
                    "meddled": board != game.words_on_board or luck != random.getstate(),
                }
            )
            return answer

        original = getattr(agent, callback)
        setattr(agent, callback, call)

    for team in ("red", "blue"):
        watched(getattr(game, f"codemaster_{team}"), "get_clue", team)
        watched(getattr(game, f"guesser_{team}"), "get_answer", team)


def seats_of(team):
    classes = []
    for seat in ("Codemaster", "Guesser"):
        agent = getattr(importlib.import_module(f"players.{team}.{seat.lower()}"), f"AI{seat}")
        assert issubclass(agent, getattr(importlib.import_module(f"players.{seat.lower()}"), seat))
        classes.append(agent)
    return classes


def play(plan):
    from game import Game

    red, blue = plan.get("teams", ["Edamame", "Edamame"])
    if "settings" in plan:
        Path("players", red, "edamame.json").write_text(json.dumps(plan["settings"]))
    # Each game wraps the streams once more, which would overflow the stack in the end.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    options = {"seed": plan["seed"], "single_team": plan.get("single_team", True), "do_log": False}
    game = Game(*seats_of(red), *seats_of(blue), **options)
    moves = []
    watch(game, moves, plan.get("turns"), plan.get("kill"))
    try:
        game.run()
    except EnoughTurns:
        return {"moves": moves, "winner": None}
    return {"moves": moves, "winner": game.game_winner}


def main():
    job = json.load(sys.stdin)
    sys.path[0] = str(Path.cwd())
    rival = importlib.import_module("fallback") if Path("fallback.py").exists() else None
    sys.meta_path.insert(0, Absent({"edamame", "fallback", "typer", "rich", *job["absent"]}))
    network = []
    sys.addaudithook(lambda event, _: network.append(event) if event in NETWORK_EVENTS else None)
    importlib.import_module("game")
    path, modules = list(sys.path), set(sys.modules)

    games = [play(plan) for plan in job["games"]]

    def is_from_the_entry(name):
        file = getattr(sys.modules[name], "__file__", None) or ""
        return file.startswith(str(Path.cwd()))

    added = set(sys.modules) - modules
    report = {
        "games": games,
        "network_calls": len(network),
        "path_changed": sys.path != path,
        "top_level": sorted({name.split(".")[0] for name in added}),
        "our_top_level": sorted({n.split(".")[0] for n in added if is_from_the_entry(n)}),
        "rival_intact": sys.modules.get("fallback") is rival,
    }
    Path(job["report"]).write_text(json.dumps(report))


if __name__ == "__main__":
    main()
