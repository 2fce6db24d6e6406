"""The classic clue score: cosine similarity times a coefficient, summed over the close cards."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass

import numpy as np

from ..errors import InputError
from ..lexicon.evidence import Evidence
from ..lexicon.store import Floats
from .stakes import Board


@dataclass(frozen=True)
class ClassicScorer:
    """A coefficient for each kind of card, and the similarity above which a card counts.

    A scaling of s multiplies by 1 + s * (the share of cards already covered): each coefficient by
    its own kind's share, of 9, 8, 7 and 1 cards, and the threshold by the share of all 25.
    """

    own: float = 1.0
    opponent: float = -1.0
    neutral: float = -0.5
    assassin: float = -3.0
    threshold: float = 0.15
    coefficient_scaling: float = 0.0
    threshold_scaling: float = 0.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not math.isfinite(value):
                raise InputError(f"the classic scorer's {name} must be a number, not {value}")

    def threshold_on(self, board: Board) -> float:
        return self.threshold * _scale(self.threshold_scaling, len(board.words), 25)

    def scores(self, similarities: Floats, board: Board) -> Floats:
        """One score per clue, from similarities by card (as in `board.words`) and clue."""
        kinds = (
            (self.own, board.own, 9),
            (self.opponent, board.opponent, 8),
            (self.neutral, board.neutral, 7),
            (self.assassin, board.assassin, 1),
        )
        coefficients = [
            coefficient * _scale(self.coefficient_scaling, len(cards), dealt)
            for coefficient, cards, dealt in kinds
            for _ in cards
        ]
        counted = similarities * (similarities > self.threshold_on(board))
        return np.asarray(np.einsum("wc,w->c", counted, coefficients), np.float32)


def similarities(evidence: Evidence) -> Floats:
    """The mean of the tables' cosines, which is the cosine of their vectors laid end to end."""
    if not evidence.cosines:
        raise InputError("the classic scorer needs a source of vectors, and notes are links alone")
    return np.asarray(sum(evidence.cosines.values()) / len(evidence.cosines), np.float32)


def _scale(scaling: float, left: int, dealt: int) -> float:
    return 1 + scaling * max(1 - left / dealt, 0)
