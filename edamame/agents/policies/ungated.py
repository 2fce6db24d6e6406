"""A model's first legal clue is played: the arena's yardstick for the gates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...gates.legal import allow
from .policy import Policy

if TYPE_CHECKING:
    from ..asking.proposer import Proposer


class Ungated(Policy):
    name = "ungated"
    summary = "a model's first legal clue"
    competes = False

    async def propose(self, proposer: Proposer) -> None:
        async for proposal in proposer:
            proposer.rule(proposal, allow(proposal, proposal.number, "It is legal."))
