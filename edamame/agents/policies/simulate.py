"""The primary proposes a clue, and two key-blind listeners try it before it is played."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from ...game.views import GuessView
from ...gates.legal import reject, target_objection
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
    gate_arguments = ("proposal", "rankings", "key", "limits")

    async def propose(self, proposer: Proposer) -> None:
        view, key, hearings = proposer.view, proposer.view.key, count(1)
        pace = -(-len(view.cards("own")) // view.timer.clues_left) if view.timer else 1

        async def check(proposal: Proposal, rankings: list[Ranking]) -> Decision:
            if problem := target_objection(proposal, key):
                return reject(problem)
            await proposer.hear(proposal.clue, rankings, next(hearings))
            orders = proposer.orders(rankings)
            decision = await proposer.ask_own_gate(proposal, orders, pace)
            decision = decision or simulate_gate(proposal, orders, key, proposer.limits, pace=pace)
            return proposer.vetoed(proposal, decision)

        await proposer.ask_primary(proposer.plan_question(), check)

    def count_guesses(self, agent: Agent, view: GuessView, picks: Sequence[Pick]) -> int:
        """Go past the number only for a card that is likely, and that an open clue points at."""

        def is_leftover() -> bool:
            word, taken = picks[take].word, [pick.word for pick in picks[:take]]
            return bool(agent.from_lexicon(lambda lexical: lexical.is_leftover(word, view, taken)))

        take = super().count_guesses(agent, view, picks)
        likely = agent.settings.tuning.bonus_confidence
        limit = min(guess_limit(view), len(picks)) if has_usable_number(view) else take
        while take < limit and picks[take].confidence >= likely and is_leftover():
            take += 1
        return take
