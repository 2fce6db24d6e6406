"""Calibrate a guesser's odds for sudden death, where what is left had only far-fetched clues.

The odds weigh how strongly a clue points at a card, and by then every pull is weak. What tells
is whether the card leads for a clue at all, and how well that test has foretold this partner.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from fallback.tuning import TUNED, Tuning

from ..game.views import Role
from .beliefs import Hint


def corrections(
    hints: Sequence[Hint], known: Mapping[str, Role], tuning: Tuning = TUNED
) -> dict[str, float]:
    """The extra logits of each card that is among the first n for some clue for n."""
    leading = {card for hint in hints for card in list(hint.chances)[: hint.number]}
    clean = bool(known) and all((role == "own") == (c in leading) for c, role in known.items())
    return dict.fromkeys(leading, tuning.sudden_death_lead + tuning.sudden_death_foretold * clean)


def corrected(chance: float, correction: float, tuning: Tuning = TUNED) -> float:
    weight = chance * math.exp(tuning.sudden_death_any + correction)
    return weight / (weight + max(1 - chance, 0))
