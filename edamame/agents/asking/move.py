"""One clue's asking, in the steps that a policy builds on: referee, listen, gate and veto."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import anyio
import anyio.to_thread

from ...chances import percent
from ...game.moves import find_cards
from ...game.views import ClueView
from ...gates.legal import ClueLimits, objection, reject
from ...llm.conversation import Conversation
from ...llm.model import Fault
from ...llm.prompts import ideas_question, listener_question
from ...llm.replies import IdeasReply
from ...llm.session import Session
from ...trace import READINGS, Decision, Proposal, Ranking, Source
from .referee import rule_on


@dataclass
class ClueMove:
    """What the primary's and the backup's proposals share."""

    session: Session
    view: ClueView
    limits: ClueLimits
    # For a clue, the lexicon's likeliest assassin and the chance of one; None if it cannot say.
    assassin_chance: Callable[[str], tuple[str, float] | None]
    own_gate: Callable[..., Decision] | None = None  # the entrant's; it fails with a Fault

    @staticmethod
    async def together(*steps: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async with anyio.create_task_group() as tasks:
            for step in steps:
                tasks.start_soon(step)

    def ask_for_ideas(self, role: Source) -> Conversation[IdeasReply]:
        question = ideas_question(self.view, self.session.settings.tuning.panel_ideas, self.limits)
        return Conversation(self.session, self.session.speaker(role), question)

    async def objection(self, proposal: Proposal) -> str | None:
        """Why the proposal is not legal. The referee decides a clue that word forms cannot."""
        check = await rule_on(self.session, proposal.clue, self.view.visible)
        if check.legal and check.certain:
            self.limits = replace(self.limits, cleared=(*self.limits.cleared, proposal.clue))
        return objection(proposal, self.view.key, self.limits)

    async def hear(
        self, clue: str, into: list[Ranking], hearing: int = 0, readings: Sequence[str] = READINGS
    ) -> None:
        """Ask the key-blind listeners together, and add each ranking as it arrives."""
        session, cards = self.session, tuple(self.view.key)

        async def ask(reading: str) -> None:
            question = listener_question(clue, cards, reading, hearing)
            try:
                reply = await session.ask_listener(question)
            except Fault:
                return  # it is on record, and each gate allows for a missing listener
            if order := find_cards(reply.ranking, cards):
                linked = None if reply.linked is None else tuple(find_cards(reply.linked, cards))
                into.append(Ranking(reading, tuple(order[:10]), linked))
                into.sort(key=lambda ranking: READINGS.index(ranking.listener))
            else:
                listener = session.speaker("listener")
                session.record_fault(listener, "the ranking named no visible card")

        await self.together(*(partial(ask, reading) for reading in readings))

    async def ask_own_gate(
        self, proposal: Proposal, orders: Sequence[Sequence[str]] | None = None, pace: int = 1
    ) -> Decision | None:
        """What the entrant's gate decides on a legal proposal; None if they have no gate."""
        if self.own_gate is None:
            return None
        arguments = (proposal, self.view, self.limits, orders)
        decide = partial(self.own_gate, *arguments, pace=pace, deadline=self.session.deadline)
        return await anyio.to_thread.run_sync(decide, abandon_on_cancel=True)

    def vetoed(self, proposal: Proposal, decision: Decision) -> Decision:
        """The decision, unless the lexicon expects the first guess to be the assassin."""
        threshold = self.session.settings.assassin_veto
        if decision.verdict == "reject" or not threshold:
            return decision
        danger = self.assassin_chance(proposal.clue)
        if danger is None or danger[1] < threshold:
            return decision
        card, chance = danger[0], percent(danger[1])
        reason = f"Vetoed: the lexicon puts the first guess on an assassin, {card}, at {chance}."
        return replace(reject(reason), assassin_chance=danger[1])
