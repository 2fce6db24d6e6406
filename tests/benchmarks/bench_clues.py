"""The share of 100 offline clues that is natural, as model-labelled."""

import csv
from pathlib import Path

from edamame.engine.match import Match
from edamame.engine.players import Edamame
from edamame.game.classic import ClassicGame
from tests.benchmarks.figures import share
from tests.engine.seating import seat_all

# A clue is a stretch if a player would question even one of its targets.
SAMPLE = Path(__file__).with_name("clue_sample.csv")


def clues_of(seed):
    record = Match(ClassicGame.deal(seed), seat_all(Edamame(), Edamame()), seed=seed).run()
    return [(m.word, "|".join(m.trace.targets)) for m in record.moves if m.kind == "clue"]


def main():
    with SAMPLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    given = [clue for seed in dict.fromkeys(row["seed"] for row in rows) for clue in clues_of(seed)]
    stale = [row["clue"] for row in rows if (row["clue"], row["targets"]) not in given]
    print(f"natural: {share(sum(row['label'] == 'natural' for row in rows), len(rows))}")
    print(f"no longer given, so in need of new labels: {len(stale)} of {len(rows)}")
