"""One move's asking, in the steps that a policy builds on: propose, referee, listen, veto."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import anyio
import anyio.to_thread

from ..game.moves import find_cards
from ..game.views import ClueView
from ..gates.legal import ClueLimits, objection, reject, within_bounds
from ..llm.model import Fault
from ..llm.prompts import READINGS, Question, forecast_question, listener_question, plan_question
from ..llm.race import Judge, Rejection, persist, race
from ..llm.replies import ClueReply, PlanReply
from ..llm.session import Session, Speaker
from ..trace import Attempt, Decision, Proposal, Ranking
from .custom import GateFailure
from .policies import Policy
from .referee import rule_on

if TYPE_CHECKING:
    from .codemaster import CodemasterAgent

# Decides on a legal proposal. It adds any rankings that it gathers to the list, for the trace.
Check = Callable[[Proposal, list[Ranking]], Awaitable[Decision]]


class Proposer:
    """Each judged proposal goes on the session's record as it arrives."""

    def __init__(
        self, agent: CodemasterAgent, policy: Policy, session: Session, view: ClueView
    ) -> None:
        self.session = session
        self.view = view
        self.limits = agent.limits(policy, view)
        self._agent = agent
        self._own_gate = agent.own_gate(policy, view)

    def forecast_question(self) -> Question[ClueReply]:
        return forecast_question(self.view, self.limits)

    def plan_question(self) -> Question[PlanReply]:
        return plan_question(self.view, self.limits)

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
        check = await rule_on(self.session, clue, self.view.visible)
        if check.legal and check.certain:
            self.limits = replace(self.limits, cleared=(*self.limits.cleared, clue))
        return self.limits

    async def hear(
        self, clue: str, into: list[Ranking], hearing: int = 0, readings: Sequence[str] = READINGS
    ) -> None:
        """Ask the key-blind listeners together, and add each ranking as it arrives."""
        session, cards = self.session, tuple(self.view.key)
        listener = session.speaker("listener")

        async def ask(reading: str) -> None:
            question = listener_question(clue, cards, reading, hearing)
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
            for reading in readings:
                listeners.start_soon(ask, reading)

    def orders(self, rankings: Sequence[Ranking]) -> list[tuple[str, ...]]:
        """One for each listener, as a gate takes them. A listener that failed has an empty one."""
        heard = {ranking.listener: ranking.words for ranking in rankings}
        return [heard.get(reading, ()) for reading in READINGS]

    async def ask_own_gate(
        self, proposal: Proposal, orders: Sequence[Sequence[str]] | None = None, pace: int = 1
    ) -> Decision | None:
        """What the entrant's gate decides on a legal proposal; None if they have no gate."""
        if self._own_gate is None:
            return None
        arguments = (proposal, self.view.key, self.limits, orders)
        decide = partial(
            self._own_gate.decide, *arguments, pace=pace, deadline=self.session.deadline
        )
        decision = await anyio.to_thread.run_sync(decide, abandon_on_cancel=True)
        return replace(decision, reason=self.session.settings.redact(decision.reason))

    def vetoed(self, proposal: Proposal, decision: Decision) -> Decision:
        """The decision, unless the lexicon expects the first guess to be the assassin."""
        threshold = self.session.settings.assassin_veto
        if decision.verdict == "reject" or not threshold:
            return decision
        danger = self._agent.from_lexicon(lambda lex: lex.assassin_chance(proposal.clue, self.view))
        if danger is None or danger[1] < threshold:
            return decision
        card, chance = danger
        reason = (
            f"Vetoed: the lexicon puts the first guess on an assassin, {card}, at {chance:.0%}."
        )
        return replace(reject(reason), assassin_chance=chance)

    def _judge(self, check: Check) -> Judge[Any]:
        async def judge(speaker: Speaker, reply: PlanReply) -> Rejection | None:
            forecast = reply.forecast if isinstance(reply, ClueReply) else ()
            proposal = Proposal(reply.clue, reply.number, reply.targets, forecast, reply.reasoning)
            attempt = Attempt(speaker.source, speaker.model, proposal=proposal)
            rankings: list[Ranking] = []
            try:
                problem = objection(proposal, self.view.key, await self.refereed(proposal.clue))
                decision = reject(problem) if problem else await check(proposal, rankings)
            except GateFailure as failure:
                cause = self.session.settings.redact(str(failure))
                self._agent.warn(f"{cause}, so the {speaker.source}'s clue is not played")
                # Its own words may name the assassin, and a fault is shown to a guesser.
                fault = "the custom gate failed"
                self.session.record(replace(attempt, rankings=tuple(rankings), fault=fault))
                raise Fault("lasting", fault) from None
            decision = within_bounds(decision, proposal, self.view.key, self.limits)
            self.session.record(replace(attempt, decision=decision, rankings=tuple(rankings)))
            passed = decision.verdict != "reject"
            return None if passed else Rejection(proposal.clue, decision.reason)

        return judge
