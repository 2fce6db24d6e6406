"""False alarms and misses of the warning that a keyless partner would be guessing blindly."""

import csv
import random
from dataclasses import replace
from pathlib import Path

from edamame.engine.judge import Judge
from edamame.engine.match import Match
from edamame.engine.players import Edamame, seat_people
from edamame.game.duet import DuetGame
from tests.benchmarks.bench_legality import share

# Model-written, and not used to choose the rule.
SETS = ("name_clues.csv", "everyday_pairs.csv", "pop_culture.csv")
MOST_CLUES = 200


def outcome(seed, cards, clue):
    """Was the person warned, and what did the partner guess first? None for an illegal clue."""
    game = DuetGame.deal(seed)
    agents = [word for word in game.agents_left("A") if word not in cards]
    swaps = dict(zip(agents, cards))
    words = tuple(swaps.get(word, word) for word in game.words)
    if len(set(words)) < len(words):
        return None
    game = replace(game, words=words)
    people = seat_people(game, ("A codemaster", "A guesser"), Edamame())
    match = Match(game, people, seed=seed, judge=Judge(rules="table"))
    if not match.check_clue(clue).legal:
        return None
    warned = bool(match.clue_warning(clue))
    match.give_clue(clue, len(cards))
    guess = match.step()
    return warned, guess.word in cards, guess.card == "Agent"


def main():
    for name in SETS:
        with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        rows = random.Random(0).sample(rows, min(len(rows), MOST_CLUES))
        tried = (outcome(n, r["cards"].upper().split("+"), r["clue"]) for n, r in enumerate(rows))
        turns = list(filter(None, tried))
        print(f"{name}, each clue on a Duet board of its own:")
        print(
            "  a meant card came first, yet warned ", share([w for w, meant, _ in turns if meant])
        )
        print(
            "  a wrong card came first, not warned ",
            share([not w for w, _, hit in turns if not hit]),
        )
