"""Play the clue for as many leading forecast words as are ours."""

from __future__ import annotations

from ..game.moves import find_card
from ..trace import Decision, Proposal
from .legal import NO_LIMITS, ROLE_NAMES, ClueLimits, Key, allow, objection, reject

FORECAST_LENGTH = 2


def forecast_gate(proposal: Proposal, key: Key, limits: ClueLimits = NO_LIMITS) -> Decision:
    """`key` maps each visible card to "own", "opponent", "neutral" or "assassin"."""
    if problem := objection(proposal, key, limits):
        return reject(problem)

    ours: list[str] = []
    for place, word in zip(("first", "second"), (*proposal.forecast, "", "")):
        card = find_card(word, key)
        if card is None or card in ours or key[card] != "own":
            reason = _why_not(place, word, card, key)
            return allow(proposal, 1, reason) if ours else reject(reason)
        ours.append(card)
        if proposal.number == 1:
            return allow(proposal, 1, f"The first forecast guess, {card}, is ours.")

    reason = f"The forecast guesses, {ours[0]} and {ours[1]}, are both ours."
    if proposal.number > FORECAST_LENGTH:
        reason += " A forecast vouches for no more than two."
    return allow(proposal, min(proposal.number, FORECAST_LENGTH), reason)


def _why_not(place: str, word: str, card: str | None, key: Key) -> str:
    if not word.strip():
        return f"The forecast has no {place} guess."
    if card is None:
        return f"The {place} forecast guess, {word.strip()}, is not a visible card."
    if key[card] == "own":
        return f"The forecast names {card} twice."
    return f"The {place} forecast guess, {card}, is {ROLE_NAMES[key[card]]}."
