"""Two models race. Each proposes a clue, and forecasts what the teammate would guess for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...gates.forecast import FORECAST_LENGTH, forecast_gate
from .policy import Policy

if TYPE_CHECKING:
    from ..asking.proposer import Proposer


class Forecast(Policy):
    name = "forecast"
    summary = "a model predicts the guesses"
    tasks = ("clue",)
    max_number = FORECAST_LENGTH

    async def propose(self, proposer: Proposer) -> None:
        move = proposer.move
        async for proposal in proposer:
            decision = await move.ask_own_gate(proposal)
            decision = decision or forecast_gate(proposal, move.view.key, move.limits)
            proposer.rule(proposal, move.vetoed(proposal, decision))
