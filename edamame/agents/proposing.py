"""One move's asking, in the steps that a policy builds on: propose, referee, listen, record."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import anyio

from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.legal import ClueLimits
from ..llm.model import Fault
from ..llm.prompts import READINGS, Question, forecast_question, listener_question, plan_question
from ..llm.race import Judge, Rejection, persist, race
from ..llm.replies import ClueReply, PlanReply
from ..llm.session import Session, Speaker
from ..trace import Attempt, Decision, Proposal, Ranking
from .referee import rule_on

if TYPE_CHECKING:
    from .codemaster import CodemasterAgent

# Decides on a proposal. It adds any rankings that it gathers to the list, for the trace.
Check = Callable[[Proposal, list[Ranking]], Awaitable[Decision]]


class Proposer:
    """Each judged proposal goes on the session's record as it arrives."""

    def __init__(self, agent: CodemasterAgent, session: Session, view: ClueView) -> None:
        self.session = session
        self.view = view
        self.limits = agent.limits(view)
        self.instructions = agent.instructions
        self.avoid = (*self.limits.failed, *self.limits.banned)

    def forecast_question(self, max_number: int) -> Question[ClueReply]:
        return forecast_question(self.view, max_number, self.avoid, self.instructions)

    def plan_question(self) -> Question[PlanReply]:
        return plan_question(self.view, self.avoid, self.instructions)

    async def race(self, question: Question[Any], check: Check) -> None:
        """Ask the primary and the backup together, each until one of its clues passes."""
        await race(self.session, question, self._judge(check))

    async def ask_primary(self, question: Question[Any], check: Check) -> None:
        """Ask the primary for as long as the move allows, and the backup only if it is down."""
        session, judge = self.session, self._judge(check)
        for role in ("primary", "backup"):
            passed = await persist(
                session, session.speaker(role), question, judge, session.deadline
            )
            own = [attempt for attempt in session.notes.attempts if attempt.source == role]
            if passed or any(attempt.proposal for attempt in own) or not session.deadline.left:
                return

    async def refereed(self, clue: str) -> ClueLimits:
        """The limits, with the clue cleared if it is surely legal or the referee says so."""
        check = await rule_on(self.session, clue, self.view.visible, self.instructions)
        if check.legal and check.certain:
            self.limits = replace(self.limits, cleared=(*self.limits.cleared, clue))
        return self.limits

    async def hear(self, clue: str, into: list[Ranking], hearing: int = 0) -> None:
        """Ask both key-blind listeners together, and add each ranking as it arrives."""
        session, cards = self.session, tuple(self.view.key)
        listener = session.speaker("listener")

        async def ask(reading: str) -> None:
            question = listener_question(clue, cards, reading, hearing, self.instructions)
            try:
                reply = await session.ask_listener(question)
            except Fault:
                return  # it is on record, and each gate allows for a missing listener
            if order := find_cards(reply.ranking, cards):
                into.append(Ranking(reading, tuple(order[:10])))
                into.sort(key=lambda ranking: READINGS.index(ranking.listener))
            else:
                session.record_fault(listener, "the ranking named no visible card")

        async with anyio.create_task_group() as listeners:
            for reading in READINGS:
                listeners.start_soon(ask, reading)

    def _judge(self, check: Check) -> Judge[Any]:
        async def judge(speaker: Speaker, reply: PlanReply) -> Rejection | None:
            forecast = reply.forecast if isinstance(reply, ClueReply) else ()
            proposal = Proposal(reply.clue, reply.number, reply.targets, forecast, reply.reasoning)
            rankings: list[Ranking] = []
            decision = await check(proposal, rankings)
            self.session.record(
                Attempt(speaker.source, speaker.model, 0.0, proposal, decision, tuple(rankings))
            )
            passed = decision.verdict != "reject"
            return None if passed else Rejection(proposal.clue, decision.reason)

        return judge
