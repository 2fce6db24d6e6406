"""Two models race. Each proposes a clue, and forecasts what the teammate would guess for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...gates.forecast import FORECAST_LENGTH, forecast_gate
from ...trace import Decision, Proposal, Ranking
from .policy import Policy

if TYPE_CHECKING:
    from ..proposing import Proposer


class Forecast(Policy):
    name = "forecast"
    summary = "a model predicts the guesses"
    task = "clue"
    plays_duet = False
    max_number = FORECAST_LENGTH
    gate_arguments = ("proposal", "key", "limits")

    async def propose(self, proposer: Proposer) -> None:
        async def check(proposal: Proposal, _: list[Ranking]) -> Decision:
            decision = await proposer.ask_own_gate(proposal)
            decision = decision or forecast_gate(proposal, proposer.view.key, proposer.limits)
            return proposer.vetoed(proposal, decision)

        await proposer.race(proposer.forecast_question(), check)
