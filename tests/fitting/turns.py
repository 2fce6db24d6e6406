"""Recorded turns as whole games, so that a guesser can be shown each turn with its history."""

import json
from collections import Counter
from itertools import groupby
from pathlib import Path

from edamame.game.views import CardGroup, GuessView, PastTurn


def read_rows(paths, field="labels"):
    """The rows that have this field: by default, the turns that have a key."""
    lines = (line for path in paths for line in Path(path).read_text("utf-8").splitlines())
    return [row for row in map(json.loads, filter(str.strip, lines)) if row.get(field)]


def games(rows):
    for _, turns in groupby(rows, lambda row: (row["source"], row["game"], row["player"])):
        yield list(turns)


def clues(links):
    for _, rows in groupby(sorted(links, key=lambda row: row["clue"]), lambda row: row["clue"]):
        yield list(rows)


def guess_views(turns):
    """Each turn's row, its key, and what its guesser saw."""
    history = ()
    for row in turns:
        key = dict(zip(row["words"], row["labels"]))
        groups = (CardGroup(tuple(key), Counter(key.values())),)
        clue, number = row["clue"], row["number"] or 0
        yield row, key, GuessView("single-team", tuple(key), clue, number, groups, history)
        history += (PastTurn(True, clue, number, tuple((w, key[w]) for w in row["guesses"])),)
