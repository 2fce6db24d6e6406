"""The erratic guesser's calibration, and each policy with erratic partners. Models are stand-ins.

ERRATIC_BOARDS sets the boards for each row. The default takes about two minutes on one core.
"""

import os
import tempfile
from functools import partial
from pathlib import Path

from edamame.arena.contestants import Contestant, PlayerParser
from edamame.arena.erratic import RIGHT_WHEN_READING, Habits
from edamame.arena.lineup import Team, Tournament
from edamame.arena.results import Results
from edamame.engine.players import Edamame
from edamame.settings import Settings
from tests.benchmarks.bench_policies import connect
from tests.benchmarks.figures import forget_the_environment, play, score_line, share, team

SEEDS = range(int(os.environ.get("ERRATIC_BOARDS", 25)))
POLICIES = ("offline", "ungated", "forecast", "simulate", "panel")


def seat(policy, job, dice):
    return Edamame(Settings(policy=policy), policy, connect)


def first_guesses(result):
    first = result["guess_accuracy"]["1"]
    return first["hits"], first["guesses"]


def calibration():
    print("the erratic guesser with the offline codemaster; the real field lost 30% at 57%")
    accuracies = (0.47, 0.57, 0.7, 1)
    entries = [team("offline", f"erratic:accuracy={accuracy}") for accuracy in accuracies]
    results = play(Tournament("single-team", entries), seeds=SEEDS)["teams"]
    slips = slipped_right = 0
    for accuracy, result in zip(accuracies, results):
        hits, guesses = first_guesses(result)
        print(f"set to {accuracy:.0%}: {share(hits, guesses)} of {guesses}; {score_line(result)}")
        its_slips = Habits(accuracy).slip_chance * guesses
        slips += its_slips
        slipped_right += hits - RIGHT_WHEN_READING * (guesses - its_slips) if its_slips else 0
    print(
        f"these suggest RIGHT_WHEN_READING = {hits / guesses:.2f} "
        f"and RIGHT_WHEN_SLIPPING = {slipped_right / slips:.2f}",
        flush=True,
    )


def with_erratic(partner_job, out=None):
    partner = PlayerParser().parse("erratic", partner_job)
    pairs = [(Contestant(policy, partial(seat, policy)), partner) for policy in POLICIES]
    entries = [Team(*pair[:: 1 if partner_job == "guesser" else -1]) for pair in pairs]
    print(f"with the erratic {partner_job}; all but offline ask a stand-in, not a language model")
    for policy, result in zip(
        POLICIES, play(Tournament("single-team", entries), out, SEEDS)["teams"]
    ):
        right = share(*first_guesses(result))
        print(f"{policy}: {score_line(result)}; first guess right {right}", flush=True)


def main():
    forget_the_environment()
    print(f"{len(SEEDS)} boards for each row")
    calibration()
    with_erratic("guesser")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run.jsonl")
        with_erratic("codemaster", out)
        games = [played.record.game for played in Results([out], print).games()]
    clues = [[turn.clue for turn in game.turns] for game in games]
    repeats = sum(len(given) - len(set(given)) for given in clues)
    print(f"it repeated {share(repeats, sum(map(len, clues)))} of its clues; it is set to 27%")
