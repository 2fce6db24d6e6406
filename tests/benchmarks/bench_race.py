"""The keyless pair on the two-team track: its pace alone, and its wins against the racer."""

from edamame.arena.lineup import Tournament
from tests.benchmarks.figures import figure, forget_the_environment, play, score_line, team

RACERS = {4: "55%", 3.2: "25%"}


def main():
    forget_the_environment()
    own = team("offline:teammate=own", "offline:teammate=own")
    [alone] = play(Tournament("single-team", [own]))["teams"]
    print(f"alone, with teammate=own: {score_line(alone)}; target 3.6", flush=True)
    for pace, target in RACERS.items():
        # Each board is played twice, with the colours swapped. Nobody is told the track.
        racer = team(f"racer:pace={pace}", "racer")
        summary = play(Tournament("two-team", [team("offline", "offline")], racer))
        wins = figure(summary["teams"][0], "win_rate")
        print(f"against a racer that needs {pace} clues: wins {wins}; target {target}", flush=True)
