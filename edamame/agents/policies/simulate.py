"""The primary proposes a clue, and two key-blind listeners try it before it is played."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from ...game.views import GuessView
from ...gates.legal import objection, target_objection
from ...gates.simulate import simulate_gate
from ...strategy.guessing import guess_limit, has_usable_number
from ...trace import Decision, Pick, Proposal, Ranking
from .policy import Policy

if TYPE_CHECKING:
    from ..base import Agent
    from ..proposing import Proposer


class Simulate(Policy):
    name = "simulate"
    summary = "listeners try each clue"
    has_listeners = True
    may_give_up = True

    async def propose(self, proposer: Proposer) -> None:
        view, hearings = proposer.view, count(1)
        pace = -(-len(view.cards("own")) // view.timer.clues_left) if view.timer else 1

        async def check(proposal: Proposal, rankings: list[Ranking]) -> Decision:
            limits = await proposer.refereed(proposal.clue)
            if not (objection(proposal, view.key, limits) or target_objection(proposal, view.key)):
                await proposer.hear(proposal.clue, rankings, next(hearings))
            orders = [ranking.words for ranking in rankings]
            return simulate_gate(proposal, orders, view.key, limits, pace=pace)

        await proposer.ask_primary(proposer.plan_question(), check)

    def count_guesses(self, agent: Agent, view: GuessView, picks: Sequence[Pick]) -> int:
        """Go past the number only for a card that is likely, and that an open clue points at."""

        def is_leftover() -> bool:
            word, taken = picks[take].word, [pick.word for pick in picks[:take]]
            return bool(agent.from_lexicon(lambda lexical: lexical.is_leftover(word, view, taken)))

        take, likely = (
            super().count_guesses(agent, view, picks),
            agent.settings.tuning.bonus_confidence,
        )
        limit = min(guess_limit(view), len(picks)) if has_usable_number(view) else take
        while take < limit and picks[take].confidence >= likely and is_leftover():
            take += 1
        return take
