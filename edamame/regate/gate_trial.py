"""Put recorded cases through a gate, and count what it would have changed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..agents.custom import FunctionFailure, OwnGate
from ..agents.custom.loaded import own_function
from ..agents.policies import POLICIES, Policy, policy_named
from ..gates import Decision, forecast_gate, reject, simulate_gate
from ..gates.legal import objection, target_objection, within_bounds
from ..settings import Settings
from .cases import Case, RecordedClue, cases_of
from .shared import Codemasters, Patience, outcomes

_GATED = [policy for policy in POLICIES.values() if policy.gate_arguments]


class Change(NamedTuple):
    case: Case
    decision: Decision

    @property
    def stopped(self) -> tuple[tuple[str, str], ...]:
        """The guesses that a lower number would not have asked for."""
        lower = self.decision.number < self.case.decision.number
        return self.case.guesses[self.decision.number :] if lower else ()


@dataclass
class Totals:
    """For one codemaster. `guessed` and `stopped` count good cards, misses and assassins."""

    proposals: int = 0
    changed: int = 0
    played: int = 0
    played_rejected: int = 0
    played_lowered: int = 0
    played_raised: int = 0
    guessed: Counter[str] = field(default_factory=outcomes)
    stopped: Counter[str] = field(default_factory=outcomes)


class GateTrial:
    """With no gate, each case meets the stock gate of its policy."""

    def __init__(self, settings: Settings) -> None:
        self.totals: dict[str, Totals] = defaultdict(Totals)
        self.skipped: Counter[str] = Counter()  # by the reason
        self.borrowed = 0  # clues of a policy that takes no gate, judged all the same
        self._max_number = settings.max_number
        self._codemasters = Codemasters(settings)
        self._patience = Patience()
        self._function = own_function(settings, "gate")
        self.name = self._function.name if self._function else "the stock gate"
        self._fits: list[tuple[str, ...]] = []
        if self._function:
            gate = OwnGate(self._function, "")
            self._fits = [p.gate_arguments for p in _GATED if gate.fits(p.gate_arguments)]
            if not self._fits:
                gate.require_fit(_GATED[0].name, _GATED[0].gate_arguments)

    def changes(self, clues: Iterable[RecordedClue]) -> Iterator[Change]:
        """The totals are whole once this is exhausted."""
        for clue in clues:
            for case in cases_of(clue):
                if reason := self._why_skipped(case):
                    self.skipped[reason] += 1
                    continue
                change = Change(case, self._decide(case, clue))
                self._count(change)
                if change.decision.number != case.decision.number:
                    yield change

    def _why_skipped(self, case: Case) -> str:
        policy = policy_named(case.policy)
        if case.source == "entrant":
            return "they are the choices of choose_clue, which meet no gate"
        if self._function and policy.gate_arguments not in (*self._fits, ()):
            return f"{case.policy} calls its gate with other arguments than {self.name} takes"
        if _only_filters(policy):
            if self._function is None:
                return f"{case.policy} has no stock gate to try; name yours with --gate"
            return "" if case.played else f"{case.policy} did not play them"
        if case.source not in ("primary", "backup"):
            return "they are the fallback's clues, which meet no gate"
        return ""

    def _decide(self, case: Case, clue: RecordedClue) -> Decision:
        """As in a game: legality comes first, and the bounds and the veto follow."""
        policy = policy_named(case.policy)
        proposal, key, limits = case.proposal, case.key, case.limits
        if not policy.gate_arguments:
            self.borrowed += 1
            heard = next(iter(case.rankings), ())
            proposal = replace(proposal, forecast=proposal.forecast or heard)
        if self._max_number:
            least = min(limits.least_number, self._max_number)
            limits = replace(limits, max_number=self._max_number, least_number=least)
        orders = case.rankings if "rankings" in (policy.gate_arguments or self._fits[0]) else None
        needs_targets = orders is not None and not _only_filters(policy)
        problem = objection(proposal, key, limits)
        if problem := problem or (needs_targets and target_objection(proposal, key)) or "":
            return reject(problem)
        if self._function:
            sees = any(parameter.name == "view" for parameter in self._function.parameters)
            view = self._codemasters.offer(clue)[0] if sees else case.view
            gate = OwnGate(self._function, case.policy)
            try:
                with self._patience:
                    decision = gate.decide(proposal, view, limits, orders, pace=case.pace)
            except FunctionFailure as failure:
                decision = reject(f"Not played, since {failure}.")
        elif orders is not None:
            decision = simulate_gate(proposal, orders, key, limits, pace=case.pace)
        else:
            decision = forecast_gate(proposal, key, limits)
        filtered = policy.gate_arguments and _only_filters(policy)
        let_through = decision.verdict == "accept" or decision.number >= case.decision.number
        if case.vetoed or (filtered and let_through):
            return case.decision
        return within_bounds(decision, proposal, key, limits)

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
            totals.guessed.update(outcomes(case.guesses))
            totals.stopped.update(outcomes(change.stopped))


def _only_filters(policy: Policy) -> bool:
    """Something other than a gate chooses its clue, so only the played one is worth a trial."""
    return policy.weighs or not policy.gate_arguments
