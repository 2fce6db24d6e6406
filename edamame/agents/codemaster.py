"""The codemaster: the policy's models first, then the lexicon, then the last resort."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from fallback.legality import ClueCheck, check_clue
from fallback.legality.last_resort import last_resort_clue
from fallback.text import fold

from ..deadline import Deadline
from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.legal import ClueLimits, within_bounds
from ..settings import SettingsError
from ..trace import Attempt, Decision, Proposal, Trace
from .base import Agent, Round
from .custom import OwnGate, own_gate
from .policies import KEYLESS, Policy, policy_for, wants_models
from .referee import needs_referee, rule_on

if TYPE_CHECKING:
    from ..llm.session import Session
    from .proposing import Proposer


class CodemasterAgent(Agent):
    """Keeps nothing between moves: all that it knows of a game is in the view."""

    _gate: OwnGate | None = None

    def give_clue(
        self, view: ClueView, deadline: Deadline | None = None, *, fall_back: bool = True
    ) -> Trace:
        """With `fall_back` off, a policy that may give up does so when its proposals fail."""
        deadline = self._deadline(deadline)
        policy = policy_for(self.settings, duet=view.mode == "duet")
        if not policy.uses_models:
            return self._finish(policy, self._unaided(view, policy), None, deadline)

        asked = policy.ask_for_clues(self, view, deadline)
        if chosen := _passed(asked.attempts):
            trace = _played(chosen, view, policy)
        elif policy.may_give_up and not fall_back:
            trace = Trace("codemaster", policy.name, "none")
        else:
            trace = self._unaided(view, policy)
        cause = asked.unaided if chosen else asked.cause()
        return self._finish(policy, replace(trace, fallback=cause), asked, deadline)

    def lexicon_clue(self, view: ClueView) -> Trace:
        deadline = self._deadline(None)
        return self._finish(KEYLESS, self._unaided(view, KEYLESS), None, deadline)

    def judge_clue(self, clue: str, view: ClueView) -> ClueCheck:
        """A person's clue. One that stays in doubt is legal under table rules, with its note."""
        checks = [check_clue(clue, view.visible, self.settings.rules)]

        async def ask(session: Session) -> None:
            checks.append(await rule_on(session, clue, view.visible))

        if needs_referee(checks[0], self.settings.rules) and wants_models(self.settings):
            asked = self.consult(self._deadline(None), ask)
            if asked.attempts:
                self.warn(f"the clue stays in doubt ({asked.cause()})")
        return checks[-1]

    def take_proposals(
        self,
        policy: Policy,
        view: ClueView,
        deadline: Deadline,
        propose: Callable[[Proposer], Awaitable[None]],
    ) -> Round:
        async def work(session: Session) -> None:
            from .proposing import Proposer

            await propose(Proposer(self, policy, session, view))

        return self.consult(deadline, work)

    def _unaided(self, view: ClueView, policy: Policy) -> Trace:
        limits = self.limits(policy, view)
        attempt = self.from_lexicon(lambda lexical: lexical.best_clue(view, limits.max_number))
        if attempt is None:
            avoid = (*view.given_clues, *self.settings.banned)
            proposal = Proposal(last_resort_clue(view.cards("own"), view.visible, avoid), 1)
            decision = Decision("accept", 1, "A legal clue that needs no lexicon.")
            attempt = Attempt("last resort", proposal=proposal, decision=decision)
        if attempt.proposal and attempt.decision:  # Duet's last clue may cover more than the cap
            decision = within_bounds(attempt.decision, attempt.proposal, view.key, limits)
            attempt = replace(attempt, decision=decision)
        return replace(_played(attempt, view, policy), attempts=(attempt,))

    def own_gate(self, policy: Policy, view: ClueView) -> OwnGate | None:
        """The entrant's gate, if it is for this policy. One that is of no use is reported."""
        chosen = policy_for(self.settings, duet=view.mode == "duet")
        if self._gate is None or policy is not chosen or not policy.gate_arguments:
            return None
        try:
            self._gate.require_fit(policy.name, policy.gate_arguments)
        except SettingsError as error:
            self.warn(f"{error} The stock gate decides.")
            return None
        return self._gate

    def _load_models(self) -> None:
        super()._load_models()
        try:
            self._gate = own_gate(self.settings)
        except SettingsError as error:
            self.warn(f"{self.settings.redact(str(error))} The stock gate decides.")

    def limits(self, policy: Policy, view: ClueView) -> ClueLimits:
        most = self.settings.max_number or policy.max_number
        misread = self.from_lexicon(lambda lexical: lexical.misread_clues(view)) or ()
        return ClueLimits(
            rules=self.settings.rules,
            failed=tuple(dict.fromkeys((*view.failed_clues, *misread))),
            banned=self.settings.banned,
            also_visible=view.also_visible,
            least_number=min(view.least_number, most or view.least_number),
            max_number=most,
        )


def _passed(attempts: Iterable[Attempt]) -> Attempt | None:
    """The attempt to play: the primary's if it passed, whichever came first."""
    passed = [a for a in attempts if a.decision and a.decision.verdict != "reject"]
    return min(passed, key=lambda attempt: attempt.source != "primary", default=None)


def _played(attempt: Attempt, view: ClueView, policy: Policy) -> Trace:
    proposal, decision = attempt.proposal, attempt.decision
    assert proposal is not None and decision is not None
    own = view.cards("own")
    # What the listeners would pick stands in for targets that the model did not name.
    heard = (word for ranking in attempt.rankings for word in ranking.words)
    targets = find_cards((*proposal.targets, *heard), own)[: decision.number]
    return Trace(
        "codemaster",
        policy.name,
        attempt.source,
        # The framework prints the clue, and an accent can crash a Windows console.
        clue=proposal.clue if proposal.clue.isascii() else fold(proposal.clue),
        number=decision.number,
        targets=tuple(targets),
        reasoning=proposal.reasoning,
    )
