"""The codemaster: the policy's models first, then the lexicon, then the last resort."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from fallback.last_resort import last_resort_clue
from fallback.legality import ClueCheck, check_clue
from fallback.text import fold

from ..deadline import Deadline
from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.forecast import FORECAST_LENGTH
from ..gates.legal import ClueLimits
from ..trace import Attempt, Decision, Proposal, Trace
from .base import Agent, Round
from .referee import needs_referee, rule_on

if TYPE_CHECKING:
    from ..llm.session import Session


class CodemasterAgent(Agent):
    """Keeps nothing between moves: all that it knows of a game is in the view."""

    def give_clue(
        self, view: ClueView, deadline: Deadline | None = None, *, fall_back: bool = True
    ) -> Trace:
        """With `fall_back` off, a `simulate` whose three proposals fail gives no clue."""
        deadline = self._deadline(deadline)
        policy = self.settings.policy_for(duet=view.mode == "duet")
        if policy == "offline":
            return self._finish(self._unaided(view, policy), None, deadline)

        if policy == "panel" and self._lexical and not self._no_model:
            asked, cause = self._convene_panel(view, deadline)
        else:
            # Without the lexicon a panel cannot sit; the nearest thing to it still can.
            method = "simulate" if policy == "panel" else policy
            asked, cause = self._take_proposals(view, deadline, method), ""
        chosen = _passed(asked.attempts)
        if chosen is not None:
            trace = replace(_played(chosen, view, policy), fallback=cause)
        elif policy == "simulate" and not fall_back:
            trace = Trace("codemaster", policy, "none", fallback=asked.cause())
        else:
            trace = replace(self._unaided(view, policy), fallback=asked.cause())
        return self._finish(trace, asked, deadline)

    def lexicon_clue(self, view: ClueView) -> Trace:
        deadline = self._deadline(None)
        return self._finish(self._unaided(view, "offline"), None, deadline)

    def judge_clue(self, clue: str, view: ClueView) -> ClueCheck:
        """A person's clue. One that stays in doubt is legal under table rules, with its note."""
        checks = [check_clue(clue, view.visible, self.settings.rules)]

        async def ask(session: Session) -> None:
            checks.append(await rule_on(session, clue, view.visible))

        if needs_referee(checks[0], self.settings.rules) and self.settings.policy != "offline":
            asked = self._consult(self._deadline(None), ask)
            if asked.attempts:
                self._warn(f"the clue stays in doubt ({asked.cause()})")
        return checks[-1]

    def _take_proposals(self, view: ClueView, deadline: Deadline, method: str) -> Round:
        async def propose(session: Session) -> None:
            from .proposing import Proposer

            await getattr(Proposer(session, view, self._limits(view)), method)()

        return self._consult(deadline, propose)

    def _convene_panel(self, view: ClueView, deadline: Deadline) -> tuple[Round, str]:
        """The round, and a cause if no model had any part in the choice."""
        from .panel import Panel

        panel = self._from_lexicon(lambda lexical: Panel(lexical, view, self._limits(view)))
        if panel is None:
            return self._take_proposals(view, deadline, "simulate"), ""
        asked = self._consult(deadline, panel.deliberate)
        verdicts = self._from_lexicon(lambda _: panel.verdicts()) or ()
        helped = any(
            attempt.source != "lexicon" or len(attempt.rankings) > 1
            for attempt in verdicts
            if attempt.decision and attempt.decision.value is not None
        )
        if helped and asked.attempts:
            self._warn(f"the panel decides on part of its evidence ({asked.cause()})")
        cause = "" if helped else asked.cause()
        return replace(asked, attempts=(*asked.attempts, *verdicts)), cause

    def _unaided(self, view: ClueView, policy: str) -> Trace:
        most = FORECAST_LENGTH if policy == "forecast" else None
        attempt = self._from_lexicon(lambda lexical: lexical.best_clue(view, most))
        if attempt is None:
            avoid = (*view.failed_clues, *self.settings.banned)
            proposal = Proposal(last_resort_clue(view.cards("own"), view.visible, avoid), 1)
            decision = Decision("accept", 1, "A legal clue that needs no lexicon.")
            attempt = Attempt("last resort", proposal=proposal, decision=decision)
        return replace(_played(attempt, view, policy), attempts=(attempt,))

    def _limits(self, view: ClueView) -> ClueLimits:
        return ClueLimits(
            rules=self.settings.rules,
            failed=view.failed_clues,
            banned=self.settings.banned,
            also_visible=view.also_visible,
            least_number=view.least_number,
        )


def _passed(attempts: Iterable[Attempt]) -> Attempt | None:
    """The attempt to play: the primary's if it passed, whichever came first."""
    passed = [a for a in attempts if a.decision and a.decision.verdict != "reject"]
    return min(passed, key=lambda attempt: attempt.source != "primary", default=None)


def _played(attempt: Attempt, view: ClueView, policy: str) -> Trace:
    proposal, decision = attempt.proposal, attempt.decision
    assert proposal is not None and decision is not None
    own = view.cards("own")
    # What the listeners would pick stands in for targets that the model did not name.
    heard = (word for ranking in attempt.rankings for word in ranking.words)
    targets = find_cards((*proposal.targets, *heard), own)[: decision.number]
    return Trace(
        "codemaster",
        policy,
        attempt.source,
        # The framework prints the clue, and an accent can crash a Windows console.
        clue=proposal.clue if proposal.clue.isascii() else fold(proposal.clue),
        number=decision.number,
        targets=tuple(targets),
        reasoning=proposal.reasoning,
    )
