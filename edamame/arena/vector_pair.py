"""A codemaster and a guesser who go by the cosines of word vectors, and by nothing else."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Optional

import numpy as np
from numpy.typing import NDArray

from fallback.legality import check_clue
from fallback.legality.last_resort import last_resort_clue
from fallback.lexicon import load_lexicon

from ..deadline import Deadline
from ..game.views import ClueView, GuessView, open_clues
from ..trace import Pick, Trace

# By card and clue. With no clues named, for the whole clue list of the bundled lexicon.
Cosines = Callable[[Sequence[str], Optional[Sequence[str]]], NDArray[np.float32]]

_SHARPNESS = 12  # turns cosines into the chances that a trace shows


@dataclass(frozen=True)
class VectorGuesser:
    """Takes the cards nearest to the clue, as many as its number."""

    policy: str
    cosines: Cosines

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        clues = [view.clue or ""]
        if view.sudden_death:
            given = [turn.clue for turn in view.history if turn.ours and turn.clue]
            clues = [clue for clue, _ in open_clues(view.history)] or given or clues
        pulls = np.exp(_SHARPNESS * self.cosines(view.words, clues))
        chances = (pulls / pulls.sum(axis=0)).max(axis=1).tolist()
        picks = [Pick(word, chance, False) for word, chance in zip(view.words, chances)]
        return guess_in_order(self.policy, view, sorted(picks, key=lambda pick: -pick.confidence))


@dataclass(frozen=True)
class VectorCodemaster:
    """Gives the legal clue that is nearer to the most own cards than to any wrong one."""

    policy: str
    cosines: Cosines
    floor: float  # the cosine that a target must reach
    margins: Mapping[str, float]  # by how much it must beat each kind of wrong card
    most_targets: int = 9

    def give_clue(self, view: ClueView, deadline: Deadline | None = None) -> Trace:
        own, clues = view.cards("own"), load_lexicon().clues
        cosines = dict(zip(view.key, self.cosines(list(view.key), None)))
        bar = np.full(len(clues), self.floor)
        for word, role in view.key.items():
            if role != "own":
                bar = np.maximum(bar, cosines[word] + self.margins[role])
        leads = np.array([cosines[word] - bar for word in own])
        numbers = np.clip((leads > 0).sum(axis=0), 1, self.most_targets)
        weakest = -np.sort(-leads, axis=0)[numbers - 1, np.arange(len(numbers))]
        given = [turn.clue for turn in view.history if turn.clue]
        for column in np.lexsort((-weakest, -numbers)):
            clue = clues[column].upper()
            verdict = check_clue(clue, view.visible)
            if verdict.legal and verdict.certain and clue not in given:
                targets = tuple(own[i] for i in np.argsort(-leads[:, column])[: numbers[column]])
                return Trace("codemaster", self.policy, "lexicon", clue, len(targets), targets)
        clue = last_resort_clue(own, view.visible, given)
        return Trace("codemaster", self.policy, "last resort", clue, 1)


def guess_in_order(policy: str, view: GuessView, picks: Sequence[Pick]) -> Trace:
    take = len(picks) if view.sudden_death else min(max(1, view.number), len(picks))
    return Trace("guesser", policy, "lexicon", view.clue, view.number, (), tuple(picks), take)
