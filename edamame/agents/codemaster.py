"""The codemaster: the policy's models first, then the lexicon, then the last resort."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fallback.legality import ClueCheck, check_clue
from fallback.legality.last_resort import last_resort_clue
from fallback.text import fold

from ..deadline import Deadline
from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.legal import ClueLimits, within_bounds
from ..llm.model import Fault
from ..settings import SettingsError
from ..trace import Attempt, Decision, Proposal, Trace
from .base import Agent, Round
from .custom import GateFailure, OwnGate, own_gate
from .policies import KEYLESS, WITHOUT_LEXICON, Policy, policy_for, wants_models

if TYPE_CHECKING:
    from ..llm.session import Session
    from .asking.move import ClueMove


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

        asked, unaided = self._ask(policy, view, deadline)
        if chosen := _passed(asked.attempts):
            trace = _played(chosen, view, policy)
        elif policy.may_give_up and not fall_back:
            trace = Trace("codemaster", policy.name, "none")
        else:
            trace = self._unaided(view, policy)
        cause = unaided if chosen else asked.cause()
        return self._finish(policy, replace(trace, fallback=cause), asked, deadline)

    def lexicon_clue(self, view: ClueView) -> Trace:
        deadline = self._deadline(None)
        return self._finish(KEYLESS, self._unaided(view, KEYLESS), None, deadline)

    def judge_clue(self, clue: str, view: ClueView) -> ClueCheck:
        """A person's clue. One that stays in doubt is legal under table rules, with its note."""
        checks = [check_clue(clue, view.visible, self.settings.rules)]

        async def ask(session: Session) -> None:
            from .asking.referee import rule_on

            checks.append(await rule_on(session, clue, view.visible))

        in_doubt = self.settings.rules == "table" and checks[0].legal and not checks[0].certain
        if in_doubt and wants_models(self.settings):
            asked = self.consult(self._deadline(None), ask)
            if asked.attempts:
                self.warn(f"the clue stays in doubt ({asked.cause()})")
        return checks[-1]

    def _ask(self, policy: Policy, view: ClueView, deadline: Deadline) -> tuple[Round, str]:
        """The judged proposals; and why no model had a part in the one that passed, if none had."""
        if self.no_model:
            return Round(failure=self.no_model), ""
        if policy.weighs:
            return self._hold_panel(policy, view, deadline)
        from .asking.proposer import ask_both, ask_primary_first

        # Listeners make a proposal cost three requests, so the backup's is not asked for lightly.
        ask = ask_primary_first if policy.has_listeners else ask_both
        move = partial(self._move, policy, view)
        return self.consult(deadline, lambda s: ask(move(s), policy.task, policy.propose)), ""

    def _hold_panel(self, policy: Policy, view: ClueView, deadline: Deadline) -> tuple[Round, str]:
        if self._lexical is None:
            return self._ask(WITHOUT_LEXICON, view, deadline)
        from ..strategy.shortlist import Shortlist

        limits = self.limits(policy, view)
        shortlist = self.from_lexicon(lambda lexical: Shortlist(lexical, view, limits))
        if shortlist is None:
            return self._ask(WITHOUT_LEXICON, view, deadline)
        move = partial(self._move, policy, view)
        asked = self.consult(deadline, lambda session: policy.deliberate(move(session), shortlist))
        verdicts = self.from_lexicon(lambda _: shortlist.verdicts()) or ()
        helped = any(
            attempt.source != "lexicon" or len(attempt.rankings) > 1
            for attempt in verdicts
            if attempt.decision and attempt.decision.value is not None
        )
        if helped and asked.attempts:
            self.warn(f"the panel decides on part of its evidence ({asked.cause()})")
        unaided = "" if helped else asked.cause()
        return replace(asked, attempts=(*asked.attempts, *verdicts)), unaided

    def _move(self, policy: Policy, view: ClueView, session: Session) -> ClueMove:
        from .asking.move import ClueMove

        gate = self.own_gate(policy, view)
        decide = partial(self._decide, gate) if gate else None
        return ClueMove(session, view, self.limits(policy, view), self.warn, self._lexical, decide)

    def _decide(
        self, gate: OwnGate, proposal: Proposal, view: ClueView, *evidence: Any, **keywords: Any
    ) -> Decision:
        try:
            decision = gate.decide(proposal, view.key, *evidence, **keywords)
        except GateFailure as failure:
            self.warn(f"{self.settings.redact(str(failure))}, so that clue is not played")
            # Its own words may name the assassin, and a fault is shown to a guesser.
            raise Fault("lasting", "the custom gate failed") from None
        return replace(decision, reason=self.settings.redact(decision.reason))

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
