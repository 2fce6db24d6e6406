"""The browser game's server: a keyless move when it is idle, and 50 games at once."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from edamame.engine.record_file import parse_record
from edamame.settings import Settings
from edamame.stats import percentile
from edamame.web.server import warm_up
from tests.web.serving import Site

SETUPS = [
    {"seat": "player", "table": "duet"},
    {"seat": "codemaster", "table": "solo"},
    {"seat": "guesser", "table": "teams"},
    {"seat": "spectator", "table": "teams"},
]


def play(site, number):
    """A whole game. Returns its id, and the seconds of each move."""
    game, times = site.deal(seed=str(number), **SETUPS[number % len(SETUPS)]), []
    while not game["outcome"]:
        action, details = site.next_move(game)
        start = time.perf_counter()
        game = site.move(game, action, **details)
        times.append(time.perf_counter() - start)
    return game["id"], times


def report(label, games):
    times = [seconds for _, moves in games for seconds in moves]
    median, slowest = (percentile(times, share) * 1e3 for share in (0.5, 1))
    print(f"{label}: {len(times)} moves, median {median:.0f} ms, slowest {slowest:.0f} ms")


def main():
    warm_up(Settings())
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        report("idle (target 300 ms)", [play(site, number) for number in range(8)])
        with ThreadPoolExecutor(50) as pool:
            games = list(pool.map(lambda number: play(site, number), range(50)))
        report("50 games at once", games)
        site.restart()
        lost = 0
        for game_id, moves in games:
            assert parse_record(site.http.get(f"/api/games/{game_id}/record").json()).over
            lost += abs(len(moves) - site.scene({"id": game_id})["version"])
        print(f"after a restart, moves lost or made twice: {lost}; target 0")
