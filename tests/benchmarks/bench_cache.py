"""The cache: 200 games against an unsteady stand-in, and then again with no request."""

import os
import random
import tempfile
import time
from pathlib import Path

from edamame.arena.lineup import Tournament
from edamame.arena.run import RunOptions, run_tournament
from edamame.llm.cache.folder import Cache
from edamame.testing import Delayed, StandInPlayer, StandInServer
from tests.arena.lineups import games_in
from tests.benchmarks.figures import forget_the_environment, team

GAMES = 200
FAILING = 0.04
SAME = ("games", "wins", "mean_score", "assassin_hits", "rejected_clues", "fallback_games")


def unsteady(request):
    """Either model may be first, some requests fail, and no two replies are alike."""
    if random.random() < FAILING:
        return random.choice(["rate_limit", "refusal"])
    reply = StandInPlayer()(request.task, request.facts)
    if "forecast" in reply and random.random() < 0.15:
        reply["forecast"] = request.facts["assassin_cards"]
    return Delayed(random.uniform(0, 0.05), {**reply, "reasoning": f"Thought {random.random()}."})


def main():
    forget_the_environment()
    with StandInServer() as server, tempfile.TemporaryDirectory() as folder:
        os.environ["OPENAI_BASE_URL"] = server.url
        server.always(unsteady)
        tournament = Tournament("single-team", [team("forecast", "forecast")])
        cache = Cache.open(Path(folder, "cache"))

        def run(name, jobs):
            out, before, start = Path(folder, name), len(server.requests), time.perf_counter()
            options = RunOptions(out, jobs, warn=lambda _: None, cache=cache)
            summary = run_tournament(tournament, range(GAMES), options)
            sent, seconds = len(server.requests) - before, time.perf_counter() - start
            figures = {name: summary[name] for name in SAME}
            print(
                f"{name}, --jobs {jobs}: {sent:,} requests, {seconds:.0f} s, {figures}", flush=True
            )
            return sent, games_in(out), figures

        _, games, figures = run("paid", 2)
        size = sum(path.stat().st_size for path in cache.folder.rglob("*.json"))
        print(f"the cache holds {size / GAMES / 1e3:.0f} kB a game")
        for jobs in (1, 2):
            sent, its_games, its_figures = run(f"cached-{jobs}", jobs)
            same = sum(its_games[fixture] == moves for fixture, moves in games.items())
            print(f"{same} of {GAMES} games are the same, move for move")
            assert (sent, same, its_figures) == (0, GAMES, figures)
