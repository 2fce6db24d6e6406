"""The primary proposes a clue, and two key-blind listeners try it before it is played."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...game.views import GuessView
from ...gates.legal import reject, target_objection
from ...gates.simulate import simulate_gate
from ...strategy.guessing import guess_limit, has_usable_number, plain_count
from ...trace import Pick
from ...tuning import Tuning
from .policy import Policy

if TYPE_CHECKING:
    from ...strategy.lexical import LexicalPlayer
    from ..asking.proposer import Proposer


class Simulate(Policy):
    name = "simulate"
    summary = "listeners try each clue"
    tasks = ("plan", "ranking")

    async def propose(self, proposer: Proposer) -> None:
        move = proposer.move
        key, pace = move.view.key, move.view.pace
        async for proposal in proposer:
            if problem := target_objection(proposal, key):
                proposer.rule(proposal, reject(problem))
                continue
            orders = await proposer.hear(proposal)
            decision = await move.ask_own_gate(proposal, orders, pace)
            decision = decision or simulate_gate(proposal, orders, key, move.limits, pace=pace)
            proposer.rule(proposal, move.vetoed(proposal, decision))

    def count_guesses(
        self, view: GuessView, picks: Sequence[Pick], tuning: Tuning, lexical: LexicalPlayer | None
    ) -> int:
        """Go past the number only for a card that is likely, and that an open clue points at."""
        take = plain_count(view, picks, tuning)
        if lexical is None or not has_usable_number(view):
            return take
        for pick in picks[take : guess_limit(view)]:
            taken = [earlier.word for earlier in picks[:take]]
            likely = pick.confidence >= tuning.bonus_confidence
            if not (likely and lexical.is_leftover(pick.word, view, taken)):
                break
            take += 1
        return take
