"""The checks that come before any gate's own: may this proposal be played at all?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from fallback.legality import check_clue
from fallback.legality.unfit import why_unfit
from fallback.text import fold

from ..game.moves import find_card
from ..game.views import Role
from ..trace import Decision, Proposal

Key = Mapping[str, Role]

ROLE_NAMES: dict[Role, str] = {
    "own": "ours",
    "opponent": "the opponent's",
    "neutral": "neutral",
    "assassin": "the assassin",
}


@dataclass(frozen=True)
class ClueLimits:
    rules: str = "strict"
    failed: tuple[str, ...] = ()  # clues that went wrong earlier in the game
    banned: tuple[str, ...] = ()
    also_visible: tuple[str, ...] = ()  # cards outside the key that a clue must avoid too
    cleared: tuple[str, ...] = ()  # doubtful clues that a referee has allowed
    least_number: int = 1
    max_number: int | None = None  # a higher number is lowered to this after any gate


NO_LIMITS = ClueLimits()


def reject(reason: str) -> Decision:
    return Decision("reject", 0, reason)


def allow(proposal: Proposal, number: int, reason: str) -> Decision:
    return Decision("shorten" if number < proposal.number else "accept", number, reason)


def within_bounds(decision: Decision, proposal: Proposal, key: Key, limits: ClueLimits) -> Decision:
    """No gate may allow more than was proposed, than there are own cards, or than the cap."""
    own = sum(role == "own" for role in key.values())
    most = max(1, min(proposal.number, own, limits.max_number or own))
    if decision.verdict == "reject" or decision.number <= most:
        return decision
    return allow(
        proposal, most, f"{decision.reason} The number can be no more than {most}.".strip()
    )


def objection(proposal: Proposal, key: Key, limits: ClueLimits) -> str | None:
    """Why the clue or its number cannot be played, whatever a teammate would guess."""
    check = check_clue(proposal.clue, (*key, *limits.also_visible), limits.rules)
    if not check.legal:
        return f"Not a legal clue: {check.reason}"
    if not check.certain and not _among(proposal.clue, limits.cleared):
        return f"Not surely a legal clue: {check.reason}"
    if unfit := why_unfit(proposal.clue):
        return unfit
    if _among(proposal.clue, limits.failed):
        return "That clue has already failed in this game."
    if _among(proposal.clue, limits.banned):
        return "That clue is on the banned list."
    if proposal.number < 1:
        return "The number must be at least 1."
    if proposal.number < limits.least_number:
        return f"This is the last clue, and {limits.least_number} agents have had none yet."
    return None


def target_objection(proposal: Proposal, key: Key) -> str | None:
    """Why the targets are not distinct own cards, as many as the number."""
    cards = [find_card(target, key) for target in proposal.targets]
    for target, card in zip(proposal.targets, cards):
        if card is None or key[card] != "own":
            return f"The target {target} is not one of our visible cards."
        if cards.count(card) > 1:
            return f"The target {card} is listed twice."
    if len(cards) != proposal.number:
        return f"The number is {proposal.number}, but the targets count {len(cards)}."
    return None


def _among(clue: str, words: Iterable[str]) -> bool:
    return fold(clue) in map(fold, words)
