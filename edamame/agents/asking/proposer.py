"""One model's proposals for one clue. Each goes on the session's record as it is judged."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import anyio

from ...gates.legal import reject, within_bounds
from ...llm.conversation import Conversation, race
from ...llm.model import Fault
from ...llm.prompts import Question, forecast_question, plan_question
from ...llm.replies import ClueReply
from ...trace import Attempt, Decision, Proposal, Ranking, Source, orders_of
from .move import ClueMove

_QUESTIONS: dict[str, Callable[..., Question[Any]]] = {
    "clue": forecast_question,
    "plan": plan_question,
}


class Proposer:
    """Iterating gives legal proposals until one passes. Each needs a `rule` before the next."""

    def __init__(self, move: ClueMove, task: str, role: Source, *, patient: bool = False) -> None:
        """A patient one has the whole move for its tries, and not only its model's timeout."""
        self.move = move
        self.passed = False
        self._speaker = move.session.speaker(role)
        self._conversation: Conversation[Any] = Conversation(
            move.session,
            self._speaker,
            _QUESTIONS[task](move.view, move.limits),
            move.session.deadline if patient else None,
        )
        self._attempt = Attempt(role, self._speaker.model)
        self._rankings: list[Ranking] = []
        self._hearings = 0

    def __aiter__(self) -> Proposer:
        return self

    async def __anext__(self) -> Proposal:
        while not self.passed and (reply := await self._conversation.reply()):
            forecast = reply.forecast if isinstance(reply, ClueReply) else ()
            proposal = Proposal(reply.clue, reply.number, reply.targets, forecast, reply.reasoning)
            self._attempt, self._rankings = replace(self._attempt, proposal=proposal), []
            problem = await self.move.objection(proposal)
            if problem is None:
                return proposal
            self.rule(proposal, reject(problem))
        raise StopAsyncIteration

    async def hear(self, proposal: Proposal) -> list[tuple[str, ...]]:
        """Each key-blind listener's order of the cards, from a fresh shuffle."""
        self._hearings += 1
        await self.move.hear(proposal.clue, self._rankings, self._hearings)
        return orders_of(self._rankings)

    def rule(self, proposal: Proposal, decision: Decision) -> None:
        decision = within_bounds(decision, proposal, self.move.view.key, self.move.limits)
        self._record(decision=decision)
        self.passed = decision.verdict != "reject"
        if not self.passed:
            self._conversation.refuse(decision.reason, proposal.clue)

    async def run(self, propose: Propose) -> bool:
        """Did a clue pass?"""
        try:
            await propose(self)
        except Fault as fault:  # only the entrant's gate raises one here
            self._record(fault=str(fault))
        return self.passed

    def _record(self, **ruling: Any) -> None:
        self.move.session.record(replace(self._attempt, rankings=tuple(self._rankings), **ruling))


Propose = Callable[[Proposer], Awaitable[None]]


async def ask_both(move: ClueMove, task: str, propose: Propose) -> None:
    """Ask the primary and the backup together, each until one of its clues passes."""
    await race(move.session, lambda role: Proposer(move, task, role).run(propose))


async def ask_primary_first(move: ClueMove, task: str, propose: Propose) -> None:
    """The backup joins when the primary fails, or at the last moment at which it can be heard.

    It does not join once the primary's clue has passed, or the gate has refused its last try.
    """
    session, primary_ended = move.session, anyio.Event()

    async def stand_by() -> None:
        left = session.deadline.left
        # It needs one timeout for its clue, and one for the listeners.
        wait = max(left - 2 * session.settings.backup_timeout, left / 3)
        with anyio.move_on_after(wait):
            await primary_ended.wait()
        tried = [attempt for attempt in session.notes.attempts if attempt.source == "primary"]
        # By the session's clock, which a cache moves on as it replays.
        if left - session.deadline.left < wait and tried and tried[-1].proposal:
            return
        await Proposer(move, task, "backup", patient=True).run(propose)

    async with anyio.create_task_group() as requests:
        requests.start_soon(stand_by)
        if await Proposer(move, task, "primary", patient=True).run(propose):
            requests.cancel_scope.cancel()
        else:
            primary_ended.set()
