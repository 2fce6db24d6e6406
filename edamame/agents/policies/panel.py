"""Gather many clues, have the best few heard, and play the one with the best expected value."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...deadline import Deadline
from ...game.views import ClueView
from .policy import Policy
from .simulate import Simulate

if TYPE_CHECKING:
    from ..base import Round
    from ..codemaster import CodemasterAgent


class Panel(Policy):
    name = "panel"
    summary = "many clues, the best value wins"
    task = "clues"
    has_listeners = True
    prefers_primary = False
    weighs_guesses = True

    def ask_for_clues(self, agent: CodemasterAgent, view: ClueView, deadline: Deadline) -> Round:
        shortlist = None
        if agent.has_lexicon and not agent.no_model:
            from ..shortlist import Shortlist

            limits = agent.limits(self, view)
            shortlist = agent.from_lexicon(lambda lexical: Shortlist(lexical, view, limits))
        if shortlist is None:  # a panel cannot sit, but the nearest thing to it still can
            return Simulate().ask_for_clues(agent, view, deadline)

        asked = agent.take_proposals(self, view, deadline, shortlist.deliberate)
        verdicts = agent.from_lexicon(lambda _: shortlist.verdicts()) or ()
        helped = any(
            attempt.source != "lexicon" or len(attempt.rankings) > 1
            for attempt in verdicts
            if attempt.decision and attempt.decision.value is not None
        )
        if helped and asked.attempts:
            agent.warn(f"the panel decides on part of its evidence ({asked.cause()})")
        unaided = "" if helped else asked.cause()
        return replace(asked, attempts=(*asked.attempts, *verdicts), unaided=unaided)
