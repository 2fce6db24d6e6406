"""Play the clue for as many leading steps as two key-blind listeners make safe."""

from __future__ import annotations

from collections.abc import Sequence

from ..game.moves import find_cards
from ..trace import Decision, Proposal
from .legal import (
    NO_LIMITS,
    ROLE_NAMES,
    ClueLimits,
    Key,
    allow,
    objection,
    reject,
    target_objection,
)


def simulate_gate(
    proposal: Proposal,
    rankings: Sequence[Sequence[str]],
    key: Key,
    limits: ClueLimits = NO_LIMITS,
    *,
    pace: int = 1,
) -> Decision:
    """A step is safe when either listener's card there is ours, and neither's is an assassin.

    A listener that failed has an empty ranking. `pace` is the number that Duet's timer demands:
    up to it, a later step may risk a bystander, though never an assassin.
    """
    if problem := objection(proposal, key, limits) or target_objection(proposal, key):
        return reject(problem)
    orders = [order for ranking in rankings if (order := find_cards(ranking, key))]
    if not orders:
        return reject("No listener answered, so the clue is unchecked.")

    limit = proposal.number if len(orders) > 1 else 1
    risked = False
    for step in range(limit):
        cards = [order[step] for order in orders if step < len(order)]
        deadly = [card for card in cards if key[card] == "assassin"]
        ours = any(key[card] == "own" for card in cards)
        if deadly or not (ours or (cards and 0 < step < pace)):
            reason = _why_unsafe(step + 1, deadly or cards, key)
            return allow(proposal, step, reason) if step else reject(reason)
        risked = risked or not ours

    if limit < proposal.number:
        return allow(proposal, limit, "Only one listener answered, which vouches for one card.")
    if risked:
        return allow(proposal, limit, "No step is an assassin, and the timer is worth a bystander.")
    return allow(proposal, limit, "At every step a listener picks one of ours, and no assassin.")


def _why_unsafe(step: int, cards: Sequence[str], key: Key) -> str:
    if not cards:
        return f"No listener has a guess {step}."
    named = " or ".join(f"{card} ({ROLE_NAMES[key[card]]})" for card in dict.fromkeys(cards))
    return f"Guess {step} would be {named}."
