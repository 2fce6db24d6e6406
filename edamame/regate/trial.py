"""Put recorded cases through a gate, and count what it would have changed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fallback.errors import InputError

from ..agents.custom import GateFailure, OwnGate
from ..agents.policies import POLICIES, Policy, policy_named
from ..gates import ClueView, Decision, forecast_gate, reject, simulate_gate
from ..gates.legal import objection, target_objection, within_bounds
from ..settings import SettingsError
from .cases import Case

_MOST_FAILURES_IN_A_ROW = 5
_SHAPES = {policy.gate_arguments: policy for policy in POLICIES.values() if policy.gate_arguments}
_OUTCOMES = {
    "own": "good_cards",
    "assassin": "assassins",
    "neutral": "misses",
    "opponent": "misses",
}


class Change(NamedTuple):
    case: Case
    decision: Decision

    @property
    def stopped(self) -> tuple[tuple[str, str], ...]:
        """The guesses that a lower number would not have asked for."""
        lower = self.decision.number < self.case.decision.number
        return self.case.guesses[self.decision.number :] if lower else ()


def _no_guesses() -> Counter[str]:
    return Counter(dict.fromkeys(_OUTCOMES.values(), 0))


@dataclass
class Totals:
    """For one codemaster. `guessed` and `stopped` count good cards, misses and assassins."""

    proposals: int = 0
    changed: int = 0
    played: int = 0
    played_rejected: int = 0
    played_lowered: int = 0
    played_raised: int = 0
    guessed: Counter[str] = field(default_factory=_no_guesses)
    stopped: Counter[str] = field(default_factory=_no_guesses)


class Trial:
    """With no gate, each case meets the stock gate of its policy."""

    def __init__(self, gate: OwnGate | None = None, max_number: int | None = None) -> None:
        self.totals: dict[str, Totals] = defaultdict(Totals)
        self.skipped: Counter[str] = Counter()  # by the reason
        self.borrowed = 0  # clues of a policy with no gate to replace, judged all the same
        self._gate = gate
        self._max_number = max_number
        self._fits = [policy for policy in _SHAPES.values() if gate and _fits(gate, policy)]
        self._failures = 0
        if gate and not self._fits:
            policy = next(iter(_SHAPES.values()))
            gate.require_fit(policy.name, policy.gate_arguments)

    def changes(self, cases: Iterable[Case]) -> Iterator[Change]:
        """The totals are whole once this is exhausted."""
        for case in cases:
            policy = policy_named(case.policy)
            if reason := self._why_skipped(case, policy):
                self.skipped[reason] += 1
                continue
            if not policy.gate_arguments:
                self.borrowed += 1
                policy, case = self._fits[0], _with_a_forecast(case)
            change = Change(case, self._decide(case, "rankings" in policy.gate_arguments))
            self._count(change)
            if change.decision.number != case.decision.number:
                yield change

    def _why_skipped(self, case: Case, policy: Policy) -> str:
        if not policy.gate_arguments:
            if self._gate is None:
                return f"{case.policy} has no gate that can be replaced; name one with --gate"
            return "" if case.played else f"{case.policy} did not play them"
        if case.source not in ("primary", "backup"):
            return "they are the fallback's clues, which meet no gate"
        if self._gate and policy not in self._fits:
            return f"{case.policy} calls its gate with other arguments than {self._gate.name} takes"
        return ""

    def _decide(self, case: Case, with_rankings: bool) -> Decision:
        """As in a game: legality comes first, and the bounds and the veto follow."""
        proposal, key, limits = case.proposal, case.key, case.limits
        if self._max_number:
            least = min(limits.least_number, self._max_number)
            limits = replace(limits, max_number=self._max_number, least_number=least)
        problem = objection(proposal, key, limits)
        if problem := problem or (with_rankings and target_objection(proposal, key)) or "":
            return reject(problem)
        if self._gate:
            rankings = case.rankings if with_rankings else None
            decision = self._ask(
                self._gate.decide,
                proposal,
                ClueView("single-team", key),
                limits,
                rankings,
                pace=case.pace,
            )
        elif with_rankings:
            decision = simulate_gate(proposal, case.rankings, key, limits, pace=case.pace)
        else:
            decision = forecast_gate(proposal, key, limits)
        return case.decision if case.vetoed else within_bounds(decision, proposal, key, limits)

    def _ask(self, decide: Callable[..., Decision], *arguments: Any, pace: int) -> Decision:
        try:
            decision = decide(*arguments, pace=pace)
        except GateFailure as failure:
            self._failures += 1
            if self._failures == _MOST_FAILURES_IN_A_ROW:
                raise InputError(f"{self._failures} times in a row, {failure}.") from None
            return reject(f"Not played, since {failure}.")
        self._failures = 0
        return decision

    def _count(self, change: Change) -> None:
        case, number = change.case, change.decision.number
        totals = self.totals[case.player]
        totals.proposals += 1
        totals.changed += number != case.decision.number
        if case.played:
            totals.played += 1
            totals.played_rejected += number == 0
            totals.played_lowered += 0 < number < case.decision.number
            totals.played_raised += number > case.decision.number
            totals.guessed.update(_OUTCOMES[role] for _, role in case.guesses)
            totals.stopped.update(_OUTCOMES[role] for _, role in change.stopped)


def _fits(gate: OwnGate, policy: Policy) -> bool:
    try:
        gate.require_fit(policy.name, policy.gate_arguments)
    except SettingsError:
        return False
    return True


def _with_a_forecast(case: Case) -> Case:
    """The first listener's order stands in for the forecast that such a policy never asks for."""
    forecast = case.proposal.forecast or next(iter(case.rankings), ())
    return replace(case, proposal=replace(case.proposal, forecast=forecast))
