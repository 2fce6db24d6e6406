"""Keyless Duet on 200 boards: with itself, with strangers, and its sudden-death confidences."""

import tempfile
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from edamame.arena.lineup import Tournament
from edamame.arena.results import Results
from edamame.game.duet import DuetRules
from tests.benchmarks.figures import figure, forget_the_environment, play, share, team

PARTNERS = [
    ("offline", "offline", 9),
    ("offline", "offline", 7),  # with the usual timer, sudden death is too rare to measure
    ("offline:teammate=own", "offline:teammate=own", 7),
    ("offline:without=spacy", "offline:only=spacy", 9),
    ("offline", "wordllama", 9),
]
EDGES = (0.4, 0.6, 0.8, 1.0)


def calibration(path, sides):
    bins = defaultdict(list)
    for _, record in Results([path], print).games():
        plans = {}
        for move in record.moves:
            if move.kind == "plan" and move.seat[0] in sides:
                plans[move.seat] = {pick.word: pick.confidence for pick in move.trace.picks}
            elif move.kind == "guess" and move.seat in plans:
                confidence = plans[move.seat][move.word]
                edge = next(edge for edge in EDGES if confidence <= edge + 1e-9)
                bins[edge].append((confidence, move.card == "Agent"))
    for edge, guesses in sorted(bins.items()):
        stated, hits = zip(*guesses)
        print(
            f"  sudden death, confidence up to {edge:.0%}: {len(hits)} guesses,"
            f" stated {fmean(stated):.1%}, hit {share(sum(hits), len(hits))}; target within 10%"
        )


def main():
    forget_the_environment()
    print("targets for self-play: 75% won, at most 3% assassins")
    for ours, partner, tokens in PARTNERS:
        if partner == "wordllama" and not find_spec("wordllama"):
            print("wordllama: skipped; it needs the sparring extra")
            continue
        first, second = (team(name, name, duet=True) for name in (ours, partner))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "duet.jsonl")
            tournament = Tournament("duet", [first], company=second, duet=DuetRules(tokens))
            result = play(tournament, path)["teams"][0]
            print(
                f"{ours} with {partner}, {tokens} tokens: won {figure(result, 'win_rate')},"
                f" in normal time {share(result['wins_in_normal_time'], result['games'])},"
                f" assassins {figure(result, 'assassin_rate')},"
                f" agents found {figure(result, 'agents_found')}",
                flush=True,
            )
            calibration(path, "AB" if ours == partner else "A")
