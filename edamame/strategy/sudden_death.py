"""Calibrate a guesser's odds for sudden death, where what is left had only far-fetched clues.

The odds weigh how strongly a clue points at a card, and by then every pull is weak. What tells
is whether the card leads for a clue at all, and how well that test has foretold this partner.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from ..game.views import Role
from .beliefs import Hint

# In logits, fitted to generated games with like and unlike partners; see docs/policies.md.
_ANY_CARD = -0.3
_LEADS = 0.8
_LEADS_ON_A_CLEAN_RECORD = 2.8


def corrections(hints: Sequence[Hint], known: Mapping[str, Role]) -> dict[str, float]:
    """The extra logits of each card that is among the first n for some clue for n."""
    leading = {card for hint in hints for card in list(hint.chances)[: hint.number]}
    clean = bool(known) and all((role == "own") == (c in leading) for c, role in known.items())
    return dict.fromkeys(leading, _LEADS + _LEADS_ON_A_CLEAN_RECORD * clean)


def corrected(chance: float, correction: float) -> float:
    weight = chance * math.exp(_ANY_CARD + correction)
    return weight / (weight + max(1 - chance, 0))
