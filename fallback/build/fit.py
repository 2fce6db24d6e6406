"""Fit the listener's few weights to the guesses of recorded turns. Needs numpy alone."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..lexicon import Lexicon
from ..lexicon.evidence import Indexes
from ..lexicon.store import Floats
from ..lexicon.weights import Weights, source_of, weights_key

FEWEST_TURNS = 100

_FOLDS = 5
_GUESSES_PER_TURN = 3
# A later guess may be meant for an earlier clue, so it says less than the first.
_LATER_GUESS = 0.5
# How hard the fit pulls a new weight towards zero, and a refitted one towards its old value.
_PULL_TO_ZERO, _PULL_TO_OLD = 0.05, 1.0


class Fittable(Protocol):
    """A recorded turn. Turns of one `game` share a board."""

    @property
    def game(self) -> str: ...
    @property
    def words(self) -> Sequence[str]: ...
    @property
    def clue(self) -> str: ...
    @property
    def number(self) -> int | None: ...
    @property
    def guesses(self) -> Sequence[str]: ...


class Choices(NamedTuple):
    """One row for each guess: features by card and name, and which cards could be chosen."""

    names: list[str]
    features: Floats
    visible: NDArray[np.bool_]
    guessed: Indexes
    importance: Floats
    turn: Indexes
    is_first: NDArray[np.bool_]

    def subset(self, kept: NDArray[np.bool_]) -> Choices:
        arrays: list[Any] = [np.asarray(array)[kept] for array in self[1:]]
        return Choices(self.names, *arrays)

    def chances(self, weights: Weights) -> Floats:
        vector = np.array([weights.get(name, 0.0) for name in self.names], np.float32)
        return _softmax(self.features @ vector, self.visible)


def describe(turns: Sequence[Fittable], lexicon: Lexicon) -> Choices:
    """Each guess within its clue's number, as a choice among the cards that were left."""
    if (usable := sum(bool(turn.guesses) for turn in turns)) < FEWEST_TURNS:
        raise InputError(f"a fit needs {FEWEST_TURNS} turns with a guess, and there are {usable}")
    names = lexicon.evidence([""], [""]).features
    width = max(len(turn.words) for turn in turns)
    # Ten people who answer the same question say less than ten who answer different ones.
    repeats = Counter((turn.clue, frozenset(turn.words)) for turn in turns)
    rows = []
    for place, turn in enumerate(turns):
        features = np.zeros((width, len(names)), np.float32)
        features[: len(turn.words)] = lexicon.evidence(turn.words, [turn.clue]).stacked()[:, 0]
        visible = np.arange(width) < len(turn.words)
        importance = np.float32(repeats[turn.clue, frozenset(turn.words)] ** -0.5)
        most = min(turn.number or _GUESSES_PER_TURN, _GUESSES_PER_TURN)
        for order, guess in enumerate(list(dict.fromkeys(turn.guesses))[:most]):
            card, share = turn.words.index(guess), np.float32(_LATER_GUESS if order else 1)
            rows.append((features, visible, card, importance * share, place, not order))
            visible = visible & (np.arange(width) != card)
    return Choices(names, *map(np.array, zip(*rows)))


def held_out_chances(
    turns: Sequence[Fittable],
    choices: Choices,
    sources: Sequence[str],
    start: Weights | None = None,
) -> Floats:
    """Each choice's chances, under weights that were fitted without its board."""
    boards = sorted({turn.game for turn in turns})
    random.Random(0).shuffle(boards)
    fold_of = {board: place % _FOLDS for place, board in enumerate(boards)}
    folds = np.array([fold_of[turn.game] for turn in turns])[choices.turn]
    chances = np.empty(choices.visible.shape, np.float32)
    for fold in np.unique(folds):
        weights = fit(choices.subset(folds != fold), sources, start)
        chances[folds == fold] = choices.subset(folds == fold).chances(weights)
    return chances


def fit_every_subset(
    choices: Choices, sources: Sequence[str], starts: Mapping[str, Weights] | None = None
) -> dict[str, dict[str, float]]:
    """Weights for each choice of sources, so that each is a listener of its own."""
    subsets = (s for size in range(len(sources)) for s in combinations(sources, size + 1))
    return {
        weights_key(subset): fit(choices, subset, (starts or {}).get(weights_key(subset)))
        for subset in subsets
    }


def fit(choices: Choices, sources: Iterable[str], start: Weights | None = None) -> dict[str, float]:
    """The most likely weights under which a closer tie never counts against a card.

    Given the weights to `start` from, a few turns move them a little and many turns move them far.
    """
    wanted = set(sources)
    names = [name for name in choices.names if source_of(name) in wanted]
    centre, pull = (start, _PULL_TO_OLD) if start else ({}, _PULL_TO_ZERO)
    weights = dict(centre)
    while names:
        weights = _most_likely(choices, names, weights, centre, pull)
        perverse = [name for name in names if weights[name] < 0 and not name.endswith(".hubness")]
        if not perverse:
            return weights
        names.remove(min(perverse, key=weights.__getitem__))
    return {}


def _most_likely(
    choices: Choices, names: Sequence[str], guess: Weights, centre: Weights, pull: float
) -> dict[str, float]:
    """Newton's method on the softmax's log loss, which is convex."""
    features = np.take(choices.features, [choices.names.index(name) for name in names], axis=2)
    chosen = features[np.arange(len(features)), choices.guessed]
    weights, middle = (np.array([w.get(name, 0.0) for name in names]) for w in (guess, centre))
    for _ in range(60):
        chances = _softmax(features @ weights.astype(np.float32), choices.visible)
        means = (chances[:, None] @ features)[:, 0]
        gradient = choices.importance @ (means - chosen) + pull * (weights - middle)
        spread = features * np.sqrt(chances * choices.importance[:, None])[:, :, None]
        spread = spread.reshape(-1, len(names))
        curvature = spread.T @ spread - (means.T * choices.importance) @ means
        step = np.linalg.solve(curvature + pull * np.eye(len(names)), gradient)
        # A long step is cut short, since it would overshoot.
        weights -= step / max(np.abs(step).max() / 2, 1)
        if np.abs(step).max() < 0.02:
            break
    return dict(zip(names, weights.round(3).tolist()))


def _softmax(logits: Floats, visible: NDArray[np.bool_]) -> Floats:
    logits = np.where(visible, logits, -np.inf)
    pulls = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(pulls / pulls.sum(axis=1, keepdims=True), np.float32)
