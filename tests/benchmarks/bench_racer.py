"""The clues that the racer needs at each pace, which check the floors in `arena/racer.py`."""

from edamame.arena.lineup import Tournament
from edamame.arena.racer import FLOOR_BY_PACE, Racer
from tests.benchmarks.figures import forget_the_environment, play, score_line, team


def main():
    forget_the_environment()
    paces = sorted({*FLOOR_BY_PACE, Racer().pace})
    entries = [team(f"racer:pace={pace}", "racer") for pace in paces]
    results = play(Tournament("single-team", entries))["teams"]
    for pace, result in zip(paces, results):
        print(f"pace {pace}, floor {Racer(pace).floor:.3f}: {score_line(result)}")
