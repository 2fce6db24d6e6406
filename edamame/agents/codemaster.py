"""The codemaster: the policy's models first, then the lexicon, then the last resort."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fallback.legality import ClueCheck, check_clue
from fallback.legality.last_resort import last_resort_clue
from fallback.text import fold

from ..deadline import LAST_MOMENT, Deadline
from ..game.views import ClueView
from ..gates.legal import ClueLimits
from ..llm.model import Fault
from ..settings import SettingsError
from ..trace import Attempt, Candidate, Decision, Proposal, Ranking, Trace
from .base import Agent, Round
from .candidates import as_candidate, as_played, best_first, through_gate
from .custom import FunctionFailure, OwnGate, own_gate
from .policies import KEYLESS, WITHOUT_LEXICON, Policy, policy_for, policy_named, wants_models

if TYPE_CHECKING:
    from ..llm.session import Session
    from .asking.move import ClueMove

_OFFERED = 8  # of the lexicon's clues, to `choose_clue`


class CodemasterAgent(Agent):
    """Keeps nothing between moves: all that it knows of a game is in the view."""

    seat = "codemaster"
    _has_gate = False

    def give_clue(
        self, view: ClueView, deadline: Deadline | None = None, *, fall_back: bool = True
    ) -> Trace:
        """With `fall_back` off, a policy that may give up does so when its proposals fail."""
        deadline = self._deadline(deadline)
        policy = policy_for(self.settings, duet=view.mode == "duet")
        asked, unaided = None, ""
        if policy.uses_models:
            for_models = self._for_models(deadline, entrant=self._last_word.is_set)
            asked, unaided = self._ask(policy, self._with_teammate(view), for_models)
        passed = best_first(asked.attempts) if asked else []
        if passed:
            trace = replace(as_played(passed[0], view, policy), fallback=unaided)
        elif asked and policy.may_give_up and not fall_back:
            trace = Trace("codemaster", policy.name, "none", fallback=asked.cause())
        else:
            trace = replace(self._unaided(view, policy), fallback=asked.cause() if asked else "")
        if self._last_word.is_set and trace.clue:
            trace = self._after_last_word(trace, view, (*passed, *trace.attempts), deadline)
        return self._finish(policy, trace, asked, deadline)

    def offer(
        self, view: ClueView, attempts: Iterable[Attempt]
    ) -> tuple[ClueView, list[Candidate], ClueLimits]:
        """What `choose_clue` is given after these attempts: stock's clue is the first candidate."""
        policy = policy_for(self.settings, duet=view.mode == "duet")
        limits = self.limits(policy, view)
        cluing = self.from_lexicon(lambda lexical: lexical.cluing(view, limits.max_number))
        more = cluing and self.from_lexicon(lambda lexical: lexical.attempts(cluing, _OFFERED))
        candidates: dict[str, Candidate] = {}
        for attempt in (*best_first(attempts), *(more or ())):
            candidate = as_candidate(attempt, view, cluing)
            candidates.setdefault(fold(candidate.proposal.clue), candidate)
        return self._with_teammate(view), list(candidates.values()), limits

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

    def _after_last_word(
        self, stock: Trace, view: ClueView, attempts: Iterable[Attempt], deadline: Deadline
    ) -> Trace:
        view, candidates, limits = self.offer(view, attempts)
        chosen = self._last_word.clue(view, candidates, limits, deadline)
        if chosen is None or chosen == candidates[0].proposal:
            return stock
        offered = next((c for c in candidates if c.proposal.clue == chosen.clue), None)
        decision = Decision("accept", chosen.number, "It is the choice of choose_clue.")
        attempt = Attempt("entrant", proposal=chosen, decision=decision)
        orders = offered.rankings if offered else ()
        heard = replace(attempt, rankings=tuple(Ranking("", order) for order in orders))
        trace = as_played(heard, view, policy_named(stock.policy))
        return replace(trace, attempts=(*stock.attempts, attempt))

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
        limits = self.limits(policy, view)
        shortlist = self.from_lexicon(lambda lexical: lexical.shortlist(view, limits))
        if shortlist is None:
            return self._ask(WITHOUT_LEXICON, view, deadline)
        gate, move = self.own_gate(policy, view), partial(self._move, policy, view)
        asked = self.consult(
            self._for_models(deadline, entrant=gate is not None),
            lambda session: policy.deliberate(move(session), shortlist),
        )
        decide = (
            partial(self._decide, gate, policy, deadline=deadline.sparing(LAST_MOMENT))
            if gate
            else None
        )
        verdicts = self.from_lexicon(lambda _: through_gate(shortlist, view, limits, decide)) or ()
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
        decide = partial(self._decide, gate, policy) if gate else None

        def assassin_chance(clue: str) -> tuple[str, float] | None:
            return self.from_lexicon(lambda lexical: lexical.assassin_chance(clue, view))

        return ClueMove(session, view, self.limits(policy, view), assassin_chance, decide)

    def _decide(self, gate: OwnGate, policy: Policy, *arguments: Any, **keywords: Any) -> Decision:
        try:
            decision = gate.decide(*arguments, **keywords)
        except FunctionFailure as failure:
            outcome = "stock's verdicts stand" if policy.weighs else "that clue is not played"
            self.warn(f"{self.settings.redact(str(failure))}, so {outcome}")
            # Its own words may name the assassin, and a fault is shown to a guesser.
            raise Fault("lasting", "the custom gate failed") from None
        return replace(decision, reason=self.settings.redact(decision.reason))

    def _unaided(self, view: ClueView, policy: Policy) -> Trace:
        most = self.settings.max_number or policy.max_number
        found = self.from_lexicon(lambda lexical: lexical.attempts(lexical.cluing(view, most), 1))
        if found:
            attempt = found[0]
        else:
            avoid = (*view.given_clues, *self.settings.banned)
            proposal = Proposal(last_resort_clue(view.cards("own"), view.visible, avoid), 1)
            decision = Decision("accept", 1, "A legal clue that needs no lexicon.")
            attempt = Attempt("last resort", proposal=proposal, decision=decision)
        return replace(as_played(attempt, view, policy), attempts=(attempt,))

    def own_gate(self, policy: Policy, view: ClueView) -> OwnGate | None:
        """The entrant's gate, if it is for this policy. One that is of no use is reported."""
        chosen = policy_for(self.settings, duet=view.mode == "duet")
        if not self._has_gate or policy is not chosen or not policy.gate_arguments:
            return None
        try:
            return own_gate(self.settings, policy)
        except SettingsError as error:
            self.warn(f"{error} The stock gate decides.")
            return None

    def _load_models(self) -> None:
        super()._load_models()
        try:
            self._has_gate = own_gate(self.settings) is not None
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


def after_own_move(view: ClueView, last: Trace | None) -> ClueView:
    """The view with what this seat saw of its last clue, if `last` is the trace of that clue."""
    given = view.given_clues[-1:]
    if last is None or not given or fold(given[0]) != fold(last.clue or ""):
        return view
    return replace(view, rulings=last.rulings)
