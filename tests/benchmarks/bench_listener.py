"""The listener on recorded turns, cross-validated over boards, and on model-written clues."""

import csv
import os
import random
from pathlib import Path

import numpy as np

from edamame.backtest.files import recorded_turns
from edamame.backtest.resampling import Bootstrap
from fallback import listen, load_lexicon
from fallback.build.fit import describe, held_out_chances

TARGETS = {"llm": 0.775, "salt": 0.71, "prescott-human-clue": 0.47, "prescott-gpt-clue": 0.55}
BOARDS_PER_CLUE = 5


def own_in_a_row(turn, order):
    labels = [turn.labels[card] for card in order[: min(turn.number, len(turn.words))]]
    return next((place for place, label in enumerate(labels) if label != "own"), len(labels))


def on_recorded_turns(paths, lexicon):
    turns = [turn for turn in recorded_turns(paths, print) if turn.guesses and not turn.by_lexicon]
    choices = describe(turns, lexicon)
    chances = held_out_chances(turns, choices, lexicon.sources)
    kinds = np.array([turn.source for turn in turns])[choices.turn]
    same = chances.argmax(axis=1) == choices.guessed
    loss = -np.log(chances[np.arange(len(chances)), choices.guessed])

    def show(what, rows, values):
        if len(rows):
            games = [turns[choices.turn[row]].game for row in rows]
            print(f"  {what}: {Bootstrap(games).mean(values).text('.3f')}")

    for kind in dict.fromkeys(kinds):
        first, later = (np.flatnonzero((kinds == kind) & (choices.is_first == f)) for f in (1, 0))
        print(f"{kind}, {len(first)} turns:")
        show(f"same first guess (target {TARGETS.get(kind, 'none')})", first, same[first])
        show("mean confidence", first, chances[first].max(axis=1))
        show("log loss", first, loss[first])
        show("same later guess", later, same[later])
        ranked = {row: (turns[choices.turn[row]], np.argsort(-chances[row])) for row in first}
        keyed = {row: pair for row, pair in ranked.items() if pair[0].labels}
        own = [turn.labels[order[0]] == "own" for turn, order in keyed.values()]
        show("first guess is an own card", list(keyed), own)
        long = {row: pair for row, pair in keyed.items() if (pair[0].number or 0) > 1}
        show(
            "own cards in a row, on 2 or more",
            list(long),
            [own_in_a_row(*p) for p in long.values()],
        )
    for source in lexicon.sources:
        agreed = held_out_chances(turns, choices, [source]).argmax(axis=1) == choices.guessed
        shares = (f"{k} {agreed[(kinds == k) & choices.is_first].mean():.3f}" for k in TARGETS)
        print(f"{source} alone:", ", ".join(shares))


def on_written_clues(name, lexicon):
    """A clue is understood if it picks out its cards, and them alone, from a board of 25."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        rows = [(row["cards"].split("+"), row["clue"]) for row in csv.DictReader(file)]
    pool = sorted({card for cards, _ in rows for card in cards})
    dice, found = random.Random(0), []
    for cards, clue in rows:
        others = [card for card in pool if card not in cards]
        boards = [cards + dice.sample(others, 25 - len(cards)) for _ in range(BOARDS_PER_CLUE)]
        picks = [list(listen(clue, board, lexicon=lexicon))[: len(cards)] for board in boards]
        found.append(np.mean([set(pick) == set(cards) for pick in picks]))
    known = np.array([all(map(lexicon.knows, [clue, *cards])) for cards, clue in rows])
    mean = Bootstrap(["+".join(cards) for cards, _ in rows]).mean(found)
    print(f"{name}: {len(rows)} clues for {len(pool)} cards, understood {mean.text('.3f')}")
    for label, kept in (("knows every word", known), ("says that it barely knows one", ~known)):
        if kept.any():
            print(f"  where it {label}: {np.array(found)[kept].mean():.3f} of {kept.sum()}")


def main():
    lexicon = load_lexicon(os.environ.get("EDAMAME_LEXICON"))
    if places := os.environ.get("EDAMAME_TURNS"):
        found = (Path(place) for place in places.split(os.pathsep))
        paths = [
            p for place in found for p in (place.glob("*.jsonl") if place.is_dir() else [place])
        ]
        on_recorded_turns(sorted(paths), lexicon)
    else:
        print("recorded turns: skipped; set EDAMAME_TURNS to files or folders of them")
    on_written_clues("pop_culture.csv", lexicon)
    on_written_clues("everyday_pairs.csv", lexicon)
