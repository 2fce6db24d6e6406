"""The offline policy on 500 boards: with itself, with strangers, and playing for the win."""

from importlib.util import find_spec

from edamame.arena.lineup import Tournament
from edamame.arena.report.tables import verdict
from tests.benchmarks.figures import figure, forget_the_environment, play, score_line, team

PAIRS = [
    ("offline", "offline", "6.5, at most 1% lost"),
    ("offline:without=spacy", "offline:only=spacy", "7.5"),
    ("offline:without=mpnet", "offline:only=mpnet", "9"),
    ("offline", "wordllama", "12"),
    ("wordllama", "offline", "none"),
    ("offline", "random", "none"),
]


def single_team():
    for codemaster, guesser, target in PAIRS:
        if "wordllama" in (codemaster, guesser) and not find_spec("wordllama"):
            print(f"{codemaster} + {guesser}: skipped; it needs the sparring extra")
            continue
        [result] = play(Tournament("single-team", [team(codemaster, guesser)]))["teams"]
        print(f"{codemaster} + {guesser}: {score_line(result)}; target {target}", flush=True)


def two_team():
    """Each board is played twice, with the colours swapped."""
    racing, saving = "offline:name=for the win", "offline:track=single-team,name=for few clues"
    summary = play(Tournament("two-team", [team(racing, racing)], team(saving, saving)))
    print(*verdict(summary["comparisons"][0]))
    print(f"playing for the win wins {figure(summary['teams'][0], 'win_rate')}")


def main():
    forget_the_environment()
    single_team()
    two_team()
