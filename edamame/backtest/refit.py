"""Refit a lexicon's weights to recorded turns, and score the change on held-out boards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fallback.build.fit import FEWEST_TURNS, describe, fit_every_subset, held_out_chances
from fallback.errors import InputError
from fallback.lexicon import Lexicon

from ..stats import Interval
from .resampling import FEWEST_BOARDS, Bootstrap
from .turns import RecordedTurn


class Score(NamedTuple):
    name: str
    before: float
    after: float
    change: Interval


def refit(lexicon: Lexicon, turns: Sequence[RecordedTurn]) -> tuple[Lexicon, list[Score]]:
    """The lexicon's own guesses are left out, since they would only confirm its weights."""
    others = [turn for turn in turns if not turn.by_lexicon]
    if len(others) < FEWEST_TURNS <= len(turns):
        raise InputError(
            f"a fit needs {FEWEST_TURNS} turns that a person or a model guessed, and in"
            f" {len(turns) - len(others):,} of these {len(turns):,} the lexicon itself did"
        )
    turns = others
    choices = describe(turns, lexicon)
    games = np.array([turn.game for turn in turns])[choices.turn]
    if (boards := len(set(games))) < FEWEST_BOARDS:
        raise InputError(f"a fit needs turns on {FEWEST_BOARDS} boards, and these are on {boards}")
    both = np.stack(
        [
            choices.chances(lexicon.weights),
            held_out_chances(turns, choices, lexicon.sources, lexicon.weights),
        ]
    )
    same = (both.argmax(axis=2) == choices.guessed).astype(float)
    loss = -np.log(both[:, np.arange(len(games)), choices.guessed].clip(1e-12))
    figures = {
        "Same first guess": (same, choices.is_first),
        "Same later guess": (same, ~choices.is_first),
        "Log loss (lower is better)": (loss, np.ones_like(choices.is_first)),
    }
    scores = []
    for name, (values, kept) in figures.items():
        if kept.any():
            before, after = values[:, kept]
            change = Bootstrap(games[kept].tolist()).mean(after - before)
            scores.append(Score(name, float(before.mean()), float(after.mean()), change))
    weights = fit_every_subset(choices, lexicon.sources, lexicon.header["weights"])
    return Lexicon({**lexicon.header, "weights": weights}, lexicon.arrays), scores
