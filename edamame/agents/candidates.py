"""The clues that passed, in order: as candidates for `choose_clue`, or as the move to play."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from fallback.text import fold

from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.legal import ClueLimits
from ..llm.model import Fault
from ..trace import Attempt, Candidate, Decision, Trace, orders_of
from .policies import Policy

if TYPE_CHECKING:
    from ..strategy.cluing import Cluing
    from ..strategy.shortlist import Shortlist


def through_gate(
    shortlist: Shortlist, view: ClueView, limits: ClueLimits, gate: Callable[..., Decision] | None
) -> list[Attempt]:
    """A panel's verdicts, after an entrant's gate has rejected or lowered any of them."""
    verdicts = shortlist.verdicts()
    with suppress(Fault):  # it has been reported, and the panel's own verdicts stand
        for place, one in enumerate(verdicts):
            if gate and one.proposal and one.decision and (number := one.decision.number):
                proposal = replace(one.proposal, number=number, targets=_targets(one, view, number))
                ruling = gate(proposal, view, limits, orders_of(one.rankings), pace=view.pace)
                if ruling.verdict == "reject":
                    verdicts[place] = replace(one, decision=ruling)
                elif ruling.number < number:
                    verdicts[place] = shortlist.lowered(one, ruling.number, ruling.reason)
    return shortlist.with_one_winner(verdicts)


def best_first(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Best first: the primary's before the backup's, whichever came first, then the runners-up."""
    ruled = [(attempt, attempt.decision) for attempt in attempts if attempt.decision]
    passed = [attempt for attempt, decision in ruled if decision.verdict != "reject"]
    passed = [attempt for attempt in passed if attempt.source != "entrant"]
    passed.sort(key=lambda attempt: attempt.source != "primary")
    return [*passed, *(attempt for attempt, decision in ruled if decision.runner_up)]


def as_candidate(attempt: Attempt, view: ClueView, cluing: Cluing | None) -> Candidate:
    assert attempt.proposal is not None and attempt.decision is not None
    number = attempt.decision.number or attempt.proposal.number  # a runner-up's is its proposal's
    proposal = replace(attempt.proposal, number=number, targets=_targets(attempt, view, number))
    orders = tuple(ranking.words for ranking in attempt.rankings)
    figures = cluing.expect(proposal, attempt.rankings) if cluing else ()
    return Candidate(proposal, attempt.source, orders, *figures)


def _targets(attempt: Attempt, view: ClueView, number: int) -> tuple[str, ...]:
    """What the listeners would pick stands in for targets that the proposer did not name."""
    named = attempt.proposal.targets if attempt.proposal else ()
    heard = (word for ranking in attempt.rankings for word in ranking.words)
    return tuple(find_cards((*named, *heard), view.cards("own"))[:number])


def as_played(attempt: Attempt, view: ClueView, policy: Policy) -> Trace:
    proposal, decision = attempt.proposal, attempt.decision
    assert proposal is not None and decision is not None
    return Trace(
        "codemaster",
        policy.name,
        attempt.source,
        # The framework prints the clue, and an accent can crash a Windows console.
        clue=proposal.clue if proposal.clue.isascii() else fold(proposal.clue),
        number=decision.number,
        targets=_targets(attempt, view, decision.number),
        reasoning=proposal.reasoning,
    )
