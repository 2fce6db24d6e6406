"""Fit the listener's few weights to the first guesses of recorded turns. Needs numpy alone."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edamame.files.text import read_text

from ..errors import InputError
from ..lexicon import Lexicon, source_of, weights_key
from ..odds import Reals

_SHRINKAGE = 0.05
_FEWEST_TURNS = 100


@dataclass(frozen=True)
class Turns:
    """Features by turn, card and name; `visible` marks the cards that are not padding."""

    names: list[str]
    features: Reals
    visible: NDArray[np.bool_]
    guessed: NDArray[np.intp]
    importance: Reals

    def subset(self, kept: NDArray[np.bool_]) -> Turns:
        arrays = (self.features, self.visible, self.guessed, self.importance)
        return Turns(self.names, *(array[kept] for array in arrays))  # type: ignore[arg-type]

    def chances(self, weights: dict[str, float]) -> Reals:
        vector = np.array([weights.get(name, 0.0) for name in self.names])
        return _softmax(self.features @ vector, self.visible)


def read_turns(folder: Path) -> list[dict[str, Any]]:
    """The turns in a folder's JSON Lines files whose first guess is a visible word."""
    turns = []
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if line.strip():
                try:
                    turn = json.loads(line)
                    "".join([turn["clue"], *turn["words"], *turn["guesses"]])
                except (ValueError, KeyError, TypeError):
                    problem = "a turn is a JSON object with a clue, words and guesses"
                    raise InputError(f"{path}, line {number}: {problem}") from None
                if turn["guesses"] and turn["guesses"][0] in turn["words"]:
                    turns.append(turn)
    if len(turns) < _FEWEST_TURNS:
        raise InputError(
            f"{folder}: a fit needs {_FEWEST_TURNS} turns in *.jsonl files, and it has {len(turns)}"
        )
    return turns


def describe(turns: Sequence[dict[str, Any]], lexicon: Lexicon) -> Turns:
    names = lexicon.evidence([""], [""]).features
    sizes = np.array([len(turn["words"]) for turn in turns])
    features = np.zeros((len(turns), sizes.max(), len(names)))
    for place, turn in enumerate(turns):
        evidence = lexicon.evidence(turn["words"], [turn["clue"]])
        features[place, : sizes[place]] = np.hstack([evidence.logits({n: 1.0}) for n in names])
    # Ten people who answer the same question say less than ten who answer different ones.
    questions = [(turn["clue"], frozenset(turn["words"])) for turn in turns]
    repeats = Counter(questions)
    return Turns(
        names,
        features,
        visible=np.arange(sizes.max()) < sizes[:, None],
        guessed=np.array([turn["words"].index(turn["guesses"][0]) for turn in turns]),
        importance=np.array([repeats[question] ** -0.5 for question in questions]),
    )


def fit_every_subset(turns: Turns, sources: Sequence[str]) -> dict[str, dict[str, float]]:
    """Weights for each choice of sources, so that each is a calibrated listener of its own."""
    subsets = (s for size in range(len(sources)) for s in combinations(sources, size + 1))
    return {weights_key(subset): fit(turns, subset) for subset in subsets}


def fit(turns: Turns, sources: Iterable[str]) -> dict[str, float]:
    """The most likely weights under which a closer tie never counts against a card."""
    wanted = set(sources)
    names = [name for name in turns.names if source_of(name) in wanted]
    while True:
        weights = dict(zip(names, _most_likely(turns, names).round(3).tolist()))
        perverse = [name for name in names if weights[name] < 0 and not name.endswith(".hubness")]
        if not perverse:
            return weights
        names.remove(min(perverse, key=weights.__getitem__))


def _most_likely(turns: Turns, names: Sequence[str]) -> Reals:
    """Newton's method on the softmax's log loss, which is convex."""
    features = turns.features[:, :, [turns.names.index(name) for name in names]]
    chosen = features[np.arange(len(features)), turns.guessed]
    weights = np.zeros(len(names))
    for iteration in range(40):
        chances = _softmax(features @ weights, turns.visible)
        means = np.einsum("tc,tcf->tf", chances, features)
        gradient = turns.importance @ (means - chosen) + _SHRINKAGE * weights
        spread = (features - means[:, None]) * np.sqrt(chances.T * turns.importance).T[:, :, None]
        spread = spread.reshape(-1, len(names))
        step = np.linalg.solve(spread.T @ spread + _SHRINKAGE * np.eye(len(names)), gradient)
        # The first steps are cut short, since full ones overshoot from so far away.
        weights -= step * min(0.2 * (iteration + 1), 1)
        if np.abs(step).max() < 1e-3:
            break
    return weights


def _softmax(logits: Reals, visible: NDArray[np.bool_]) -> Reals:
    pulls = np.exp(logits - logits.max(axis=1, keepdims=True)) * visible
    return np.asarray(pulls / pulls.sum(axis=1, keepdims=True))
