"""Turn all the evidence on a clue into one distribution over guess orders, and play the best."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fallback.odds import Reading, appraise
from fallback.stakes import Board, Stakes

from ..game.moves import find_cards
from ..game.views import ROLES
from ..trace import Decision, Proposal
from .legal import NO_LIMITS, ClueLimits, Key, allow, objection, reject

# A model gives an order and no odds. Each place counts this much of the one before it, down to
# the place past which an order says little.
_NEXT_PLACE = 0.3
_TELLING_PLACES = 6
# Model and lexicon know much the same things, so beside a model the lexicon counts in part.
_LEXICON_POWER = 0.5
# The chance that the partner follows the model listeners at all.
_LIKE_A_MODEL = 0.9


@dataclass(frozen=True)
class Candidate:
    """A proposal with its key-blind evidence: the lexicon's readings, and models' rankings."""

    proposal: Proposal
    readings: Sequence[Reading]
    rankings: Sequence[Sequence[str]] = ()
    doubt: float = 0.0  # from 0 to 1: how far the partner has shown itself unlike the listeners


def panel_gate(
    candidates: Sequence[Candidate], key: Key, stakes: Stakes, limits: ClueLimits = NO_LIMITS
) -> list[Decision]:
    """A decision for each candidate. Only the one with the best expected value is not rejected."""
    decisions = [weigh(candidate, key, stakes, limits) for candidate in candidates]
    valued = [(d.value, -place) for place, d in enumerate(decisions) if d.value is not None]
    best = -max(valued, default=(0, 0))[1]
    return [
        decision if place == best or decision.value is None else _runner_up(decision)
        for place, decision in enumerate(decisions)
    ]


def weigh(
    candidate: Candidate, key: Key, stakes: Stakes, limits: ClueLimits = NO_LIMITS
) -> Decision:
    """One candidate at its best number. That is never raised: the rest would be luck."""
    if problem := objection(candidate.proposal, key, limits):
        return reject(problem)
    appraisals = appraise(blend(candidate), board_of(key), stakes, candidate.proposal.number)
    best = max(appraisals[limits.least_number - 1 :], key=lambda appraisal: appraisal.value)
    reason = (
        f"For {best.number} it finds {best.expected_hits:.1f} on average, "
        f"with a {best.assassin_chance:.1%} chance of the assassin."
    )
    decision = allow(candidate.proposal, best.number, reason)
    return replace(decision, value=best.value, assassin_chance=best.assassin_chance)


def blend(candidate: Candidate) -> list[Reading]:
    """Partners who read the clue as a model and the lexicon do together, or as the lexicon does."""
    readings = candidate.readings
    orders = [find_cards(ranking, readings[0].chances) for ranking in candidate.rankings]
    orders = [order for order in orders if order]
    like_a_model = _LIKE_A_MODEL * (1 - candidate.doubt / 2) if orders else 0.0
    trust = 1 - candidate.doubt / 2
    return [
        *(Reading(weight * (1 - like_a_model), chances) for weight, chances in readings),
        *(
            Reading(weight * like_a_model / len(orders), fuse(chances, order, trust))
            for order in orders
            for weight, chances in readings
        ),
    ]


def fuse(
    chances: Mapping[str, float], order: Sequence[str], trust: float = 1.0
) -> dict[str, float]:
    """First-guess chances from the lexicon's chances and a model's order of the same cards."""
    places = {card: place for place, card in enumerate(order[:_TELLING_PLACES])}
    pulls = {
        card: chance**_LEXICON_POWER * _NEXT_PLACE ** (trust * places.get(card, _TELLING_PLACES))
        for card, chance in chances.items()
    }
    total = sum(pulls.values())
    return {card: pull / total for card, pull in pulls.items()}


def board_of(key: Key) -> Board:
    return Board(*(tuple(card for card in key if key[card] == role) for role in ROLES))


def _runner_up(decision: Decision) -> Decision:
    return replace(decision, verdict="reject", number=0, reason=f"Outbid. {decision.reason}")
