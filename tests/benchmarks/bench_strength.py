"""The offline policy on 200 boards: with itself, and with strangers."""

from importlib.util import find_spec

from edamame.arena.lineup import Tournament
from tests.benchmarks.figures import forget_the_environment, play, score_line, team

PAIRS = [
    ("offline", "offline", "6.5, at most 1% lost"),
    ("offline:without=spacy", "offline:only=spacy", "7.5"),
    ("offline:without=mpnet", "offline:only=mpnet", "9"),
    ("offline", "wordllama", "12"),
    ("wordllama", "offline", "none"),
    ("offline", "random", "none"),
]


def main():
    forget_the_environment()
    for codemaster, guesser, target in PAIRS:
        if "wordllama" in (codemaster, guesser) and not find_spec("wordllama"):
            print(f"{codemaster} + {guesser}: skipped; it needs the sparring extra")
            continue
        [result] = play(Tournament("single-team", [team(codemaster, guesser)]))["teams"]
        print(f"{codemaster} + {guesser}: {score_line(result)}; target {target}", flush=True)
