"""The clues before a panel, with the evidence on each so far, so that a choice is always ready."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import anyio

from fallback.text import fold

from ..game.views import ClueView
from ..gates.legal import ClueLimits
from ..gates.panel import Candidate, panel_gate, weigh
from ..llm.prompts import ideas_question
from ..llm.race import Rejection, persist
from ..llm.replies import IdeasReply
from ..llm.session import Speaker
from ..strategy.value import doubt_about_partner
from ..trace import Attempt, Decision, Proposal, Ranking
from .lexical import LexicalPlayer
from .proposing import Proposer

if TYPE_CHECKING:
    from anyio.abc import TaskGroup


@dataclass
class _Listed:
    origin: Attempt
    candidate: Candidate  # as the lexicon reads it
    unheard: Candidate
    rankings: list[Ranking] = field(default_factory=list)
    sent: bool = False  # to the model listeners

    def evidence(self) -> Candidate:
        orders = [ranking.words for ranking in list(self.rankings)]
        return replace(self.candidate, rankings=orders) if orders else self.unheard


class Shortlist:
    def __init__(self, lexical: LexicalPlayer, view: ClueView, limits: ClueLimits) -> None:
        self._lexical = lexical
        self._view = view
        self._limits = limits
        self._tuning = lexical.tuning
        self._stakes = lexical.stakes(view)
        self._entries: dict[str, _Listed] = {}
        for found in lexical.clues(view, self._stakes, self._tuning.panel_heard):
            self._enter(Attempt("lexicon"), Proposal(found.clue, found.number, found.targets))

    async def deliberate(self, proposer: Proposer) -> None:
        """No step waits for another source, so a slow model costs only its own ideas."""
        session, ideas = proposer.session, self._tuning.panel_ideas
        question = ideas_question(self._view, ideas, proposer.limits, proposer.instructions)

        async def judge(speaker: Speaker, reply: IdeasReply) -> Rejection | None:
            return await self._screen(proposer, tasks, speaker, reply)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(persist, session, session.speaker("primary"), question, judge)
            tasks.start_soon(persist, session, session.speaker("backup"), question, judge)
            self._have_heard(proposer, tasks, list(self._entries.values()))

    def verdicts(self) -> tuple[Attempt, ...]:
        """Every clue with the gate's decision on the evidence so far, best first."""
        entries = sorted(self._entries.copy().values(), key=lambda e: e.candidate.proposal.clue)
        candidates = [entry.evidence() for entry in entries]
        decisions = panel_gate(candidates, self._view.key, self._stakes, self._limits, self._tuning)
        ranked = sorted(zip(entries, decisions), key=lambda pair: _best_first(pair[1]))
        return tuple(
            replace(
                entry.origin, decision=decision, rankings=(*entry.rankings, *entry.origin.rankings)
            )
            for entry, decision in ranked
        )

    async def _screen(
        self, proposer: Proposer, tasks: TaskGroup, speaker: Speaker, reply: IdeasReply
    ) -> Rejection | None:
        session = proposer.session
        origin = Attempt(speaker.source, speaker.model, round(session.deadline.elapsed, 4))
        screened: list[tuple[_Listed, Decision]] = []
        for idea in reply.clues[: self._tuning.panel_ideas]:
            self._limits = await proposer.refereed(idea.clue)
            proposal = Proposal(idea.clue, idea.number, idea.targets, reasoning=reply.reasoning)
            entry = self._enter(origin, proposal)
            screened.append(
                (
                    entry,
                    weigh(
                        entry.candidate, self._view.key, self._stakes, self._limits, self._tuning
                    ),
                )
            )
        legal = [pair for pair in screened if pair[1].verdict != "reject"]
        if not legal:
            reasons = [
                f"{e.candidate.proposal.clue}: {decision.reason}" for e, decision in screened
            ]
            if not reasons:
                session.record_fault(speaker, "the reply held no clue")
            return Rejection(None, " ".join(reasons) or "The list of clues was empty.")
        # The model's own favourite is always heard: the lexicon may not know why it is good.
        favourite, others = legal[0], sorted(legal[1:], key=lambda pair: _best_first(pair[1]))
        fresh = [entry for entry, _ in (favourite, *others) if not entry.sent]
        self._have_heard(proposer, tasks, fresh[: self._tuning.panel_heard])
        return None

    def _have_heard(self, proposer: Proposer, tasks: TaskGroup, entries: list[_Listed]) -> None:
        for entry in entries:
            if not entry.sent:
                entry.sent = True
                tasks.start_soon(proposer.hear, entry.candidate.proposal.clue, entry.rankings)

    def _enter(self, origin: Attempt, proposal: Proposal) -> _Listed:
        """The entry for this clue, which is an earlier one if the clue has come up before."""
        clue, lexical, view = proposal.clue, self._lexical, self._view
        known = self._entries.get(fold(clue))
        if known is None or known.candidate.proposal.number < self._limits.least_number:
            known = self._entries[fold(clue)] = _Listed(
                replace(origin, proposal=proposal, rankings=(lexical.ranking(clue, view),)),
                Candidate(
                    proposal, lexical.readings(clue, view), (), doubt_about_partner(view.history)
                ),
                Candidate(proposal, lexical.readings(clue, view, self._tuning.unheard_doubt)),
            )
        return known


def _best_first(decision: Decision) -> float:
    return float("inf") if decision.value is None else -decision.value
