"""Turn all the evidence on a clue into one distribution over guess orders, and play the best."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low

from fallback.search.odds import Reading, appraise
from fallback.search.stakes import Board, Stakes
from fallback.tuning import TUNED, Tuning

from ..chances import percent
from ..game.moves import find_cards
from ..game.views import ROLES
from ..gates.legal import NO_LIMITS, ClueLimits, Key, allow, objection, reject
from ..trace import Decision, Proposal


@dataclass(frozen=True)
class Candidate:
    """A proposal with its key-blind evidence: the lexicon's readings, and models' rankings."""

    proposal: Proposal
    readings: Sequence[Reading]
    rankings: Sequence[Sequence[str]] = ()
    doubt: float = 0.0  # from 0 to 1: how far the partner has shown itself unlike the listeners
    # For each card, from 0 to 1: how far the lexicon's reading counts beside a model's. Else 1.
    knowledge: Mapping[str, float] = field(default_factory=dict)


def panel_gate(
    candidates: Sequence[Candidate],
    key: Key,
    stakes: Stakes,
    limits: ClueLimits = NO_LIMITS,
    tuning: Tuning = TUNED,
) -> list[Decision]:
    """A decision for each candidate. Only the one with the best expected value is not rejected."""
    decisions = [weigh(candidate, key, stakes, limits, tuning) for candidate in candidates]
    valued = [(d.value, -place) for place, d in enumerate(decisions) if d.value is not None]
    best = -max(valued, default=(0, 0))[1]
    return [
        decision if place == best or decision.value is None else _runner_up(decision)
        for place, decision in enumerate(decisions)
    ]


def weigh(
    candidate: Candidate,
    key: Key,
    stakes: Stakes,
    limits: ClueLimits = NO_LIMITS,
    tuning: Tuning = TUNED,
) -> Decision:
    """One candidate at its best number. That is never raised: the rest would be luck."""
    if problem := objection(candidate.proposal, key, limits):
        return reject(problem)
    readings = blend(candidate, tuning)
    most = min(candidate.proposal.number, limits.max_number or len(key))
    appraisals = appraise(readings, board_of(key), stakes, most)
    best = max(appraisals[limits.least_number - 1 :], key=lambda appraisal: appraisal.value)
    reason = (
        f"For {best.number}, a teammate should find about {best.expected_hits:.1f}; "
        f"the assassin risk is {percent(best.assassin_chance)}."
    )
    decision = allow(candidate.proposal, best.number, reason)
    return replace(decision, value=best.value, assassin_chance=best.assassin_chance)


def blend(candidate: Candidate, tuning: Tuning = TUNED) -> list[Reading]:
    """Partners who read the clue as a model and the lexicon do together, or as the lexicon does."""
    readings = candidate.readings
    orders = [find_cards(ranking, readings[0].chances) for ranking in candidate.rankings]
    orders = [order for order in orders if order]
    trust = 1 - candidate.doubt / 2
    # What the lexicon cannot read, a partner will not read as it does.
    unaided = (1 - tuning.like_a_model * trust) * max(candidate.knowledge.values(), default=1.0)
    unaided = unaided if orders else 1.0
    return [
        *(Reading(weight * unaided, chances) for weight, chances in readings),
        *(
            Reading(
                weight * (1 - unaided) / len(orders),
                _fuse(chances, candidate.knowledge, order, trust, tuning),
            )
            for order in orders
            for weight, chances in readings
        ),
    ]


def _fuse(
    chances: Mapping[str, float],
    knowledge: Mapping[str, float],
    order: Sequence[str],
    trust: float,
    tuning: Tuning,
) -> dict[str, float]:
    """First-guess chances from the lexicon's chances and a model's order of the same cards."""
    last, middle = tuning.telling_places, max(median_low(chances.values()), 1e-30)
    places = {card: place for place, card in enumerate(order[:last])}
    pulls = {
        card: (chance / middle) ** (tuning.lexicon_power * knowledge.get(card, 1.0))
        * tuning.next_place ** (trust * places.get(card, last))
        for card, chance in chances.items()
    }
    total = sum(pulls.values())
    return {card: pull / total for card, pull in pulls.items()}


def board_of(key: Key) -> Board:
    return Board(*(tuple(card for card in key if key[card] == role) for role in ROLES))


def _runner_up(decision: Decision) -> Decision:
    return replace(decision, verdict="reject", number=0, reason=f"Outbid. {decision.reason}")
