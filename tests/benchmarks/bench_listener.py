"""The listener on recorded turns, cross-validated over boards, and on pop culture."""

import csv
import os
import random
from pathlib import Path

import numpy as np

from edamame.backtest.resampling import Bootstrap
from fallback import listen, load_lexicon
from fallback.build.fit import describe, fit, read_turns
from tests.benchmarks.figures import share

FOLDS = 5
TARGETS = {"llm": 0.68, "salt": 0.66, "prescott-human-clue": 0.47, "prescott-gpt-clue": 0.53}


def held_out_chances(turns, described, sources):
    """Each turn's chances, under weights fitted without its board."""
    boards = sorted({turn["game"] for turn in turns})
    random.Random(0).shuffle(boards)
    fold_of = {board: place % FOLDS for place, board in enumerate(boards)}
    folds = np.array([fold_of[turn["game"]] for turn in turns])
    chances = np.empty(described.visible.shape)
    for fold in range(FOLDS):
        weights = fit(described.subset(folds != fold), sources)
        chances[folds == fold] = described.subset(folds == fold).chances(weights)
    return chances


def recorded_turns(folder, lexicon):
    turns = read_turns(folder)
    described = describe(turns, lexicon)
    kinds = np.array([turn["source"] for turn in turns])
    chances = held_out_chances(turns, described, lexicon.sources)
    picks = chances.argmax(axis=1)
    for kind in dict.fromkeys(kinds):
        rows = np.flatnonzero(kinds == kind)
        mean = Bootstrap([turns[row]["game"] for row in rows]).mean
        loss = -np.log(chances[rows, described.guessed[rows]])
        print(
            f"{kind}: same first guess {mean(picks[rows] == described.guessed[rows]).text('.3f')},"
            f" target {TARGETS.get(kind)}; mean confidence {chances[rows].max(axis=1).mean():.3f};"
            f" log loss {mean(loss).text('.2f')}"
        )
        if all(turns[row]["labels"] for row in rows):
            own = [turns[row]["labels"][picks[row]] == "own" for row in rows]
            print(f"{kind}: first guess is an own card {mean(own).text('.3f')}, target 0.83")
    for source in lexicon.sources:
        agreed = held_out_chances(turns, described, [source]).argmax(axis=1) == described.guessed
        figures = (f"{kind} {agreed[kinds == kind].mean():.3f}" for kind in dict.fromkeys(kinds))
        print(f"{source} alone:", ", ".join(figures))


def pop_culture(lexicon):
    """A card is understood if its clue picks it out from 24 other cards of the pool."""
    with Path(__file__).with_name("pop_culture.csv").open(encoding="utf-8", newline="") as file:
        clues = {row["card"]: row["clue"] for row in csv.DictReader(file)}
    dice, missed = random.Random(0), []
    for card, clue in clues.items():
        board = [card, *dice.sample([other for other in clues if other != card], 24)]
        if next(iter(listen(clue, board))) != card:
            missed.append(card)
    unknown = [card for card in clues if not lexicon.knows(card)]
    print(f"pop culture: an entry for {len(clues) - len(unknown)} of {len(clues)}; not {unknown}")
    print(f"pop culture: understood {share(len(clues) - len(missed), len(clues))}; not {missed}")


def main():
    lexicon = load_lexicon()
    if folder := os.environ.get("EDAMAME_TURNS"):
        recorded_turns(Path(folder), lexicon)
    else:
        print("recorded turns: skipped; set EDAMAME_TURNS to a folder of them")
    pop_culture(lexicon)
