"""The policies that take the first clue to pass: `forecast`, `simulate` and the baseline."""

from __future__ import annotations

from dataclasses import replace

import anyio

from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.forecast import FORECAST_LENGTH, forecast_gate
from ..gates.legal import ClueLimits, allow, objection, reject, target_objection
from ..gates.simulate import simulate_gate
from ..llm.model import Fault
from ..llm.prompts import READINGS, forecast_question, listener_question, plan_question
from ..llm.race import Rejection, persist, race
from ..llm.replies import ClueReply, PlanReply
from ..llm.session import Session, Speaker
from ..trace import Attempt, Decision, Proposal, Ranking
from .referee import rule_on


class Proposer:
    """One move's asking. Each judged proposal goes on the session's record as it arrives."""

    def __init__(self, session: Session, view: ClueView, limits: ClueLimits) -> None:
        self._session = session
        self._view = view
        self._limits = limits
        self._avoid = (*limits.failed, *limits.banned)
        self._hearings = 0

    async def forecast(self) -> None:
        async def judge(speaker: Speaker, reply: ClueReply) -> Rejection | None:
            proposal = replace(_proposal(reply), forecast=reply.forecast)
            limits = await refereed(self._session, proposal.clue, self._view, self._limits)
            return self._record(speaker, proposal, forecast_gate(proposal, self._view.key, limits))

        question = forecast_question(self._view, FORECAST_LENGTH, self._avoid)
        await race(self._session, question, judge)

    async def simulate(self) -> None:
        session, view = self._session, self._view
        own = len(view.cards("own"))
        pace = -(-own // view.timer.clues_left) if view.timer else 1

        async def judge(speaker: Speaker, reply: PlanReply) -> Rejection | None:
            proposal = _proposal(reply)
            limits = await refereed(session, proposal.clue, view, self._limits)
            rankings: list[Ranking] = []
            if not (objection(proposal, view.key, limits) or target_objection(proposal, view.key)):
                self._hearings += 1
                await hear(session, proposal.clue, tuple(view.key), rankings, self._hearings)
            orders = [ranking.words for ranking in rankings]
            decision = simulate_gate(proposal, orders, view.key, limits, pace=pace)
            return self._record(speaker, proposal, decision, tuple(rankings))

        question = plan_question(view, self._avoid)
        await persist(session, session.speaker("primary"), question, judge, session.deadline)

    async def ungated(self) -> None:
        async def judge(speaker: Speaker, reply: PlanReply) -> Rejection | None:
            proposal = _proposal(reply)
            problem = objection(proposal, self._view.key, self._limits)
            number = min(proposal.number, len(self._view.cards("own")))
            decision = reject(problem) if problem else allow(proposal, number, "It is legal.")
            return self._record(speaker, proposal, decision)

        await race(self._session, plan_question(self._view, self._avoid), judge)

    def _record(
        self,
        speaker: Speaker,
        proposal: Proposal,
        decision: Decision,
        rankings: tuple[Ranking, ...] = (),
    ) -> Rejection | None:
        judged = Attempt(speaker.source, speaker.model, 0.0, proposal, decision, rankings)
        self._session.record(judged)
        return Rejection(proposal.clue, decision.reason) if decision.verdict == "reject" else None


async def hear(
    session: Session, clue: str, cards: tuple[str, ...], into: list[Ranking], hearing: int = 0
) -> None:
    """Ask both key-blind listeners together, and add each ranking as it arrives."""
    listener = session.speaker("listener")

    async def ask(reading: str) -> None:
        try:
            reply = await session.ask(listener, listener_question(clue, cards, reading, hearing))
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


async def refereed(session: Session, clue: str, view: ClueView, limits: ClueLimits) -> ClueLimits:
    """The limits, with the clue cleared if it is surely legal or the referee says so."""
    check = await rule_on(session, clue, view.visible)
    return (
        replace(limits, cleared=(*limits.cleared, clue))
        if check.legal and check.certain
        else limits
    )


def _proposal(reply: PlanReply) -> Proposal:
    return Proposal(reply.clue, reply.number, reply.targets, reasoning=reply.reasoning)
