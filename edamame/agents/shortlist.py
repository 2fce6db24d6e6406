"""The clues before a panel, with the evidence on each so far, so that a choice is always ready."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import anyio

from fallback.text import fold

from ..game.views import ClueView
from ..gates.legal import ClueLimits
from ..gates.panel import Candidate, panel_gate, weigh
from ..llm.prompts import READINGS, ideas_question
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
    # The listeners that have not been sent it. The broad one is taken first.
    unasked: list[str] = field(default_factory=lambda: list(READINGS))

    @property
    def sent(self) -> bool:
        return len(self.unasked) < len(READINGS)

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
        self._record = lexical.record(view)
        self._hearings_left = self._tuning.panel_hearings
        self._entries: dict[str, _Listed] = {}
        for found in lexical.clues(view, self._stakes, self._tuning.panel_lexicon_ideas):
            self._enter(Attempt("lexicon"), Proposal(found.clue, found.number, found.targets))

    async def deliberate(self, proposer: Proposer) -> None:
        """Each source's best is heard as it arrives, so a slow model costs only its own ideas.

        The other hearings wait for all of those, so that no choice depends on who was quicker.
        """
        session, ideas = proposer.session, self._tuning.panel_ideas
        question = ideas_question(self._view, ideas, proposer.limits)

        async def judge(speaker: Speaker, reply: IdeasReply) -> Rejection | None:
            return await self._screen(proposer, tasks, speaker, reply)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(persist, session, session.speaker("primary"), question, judge)
            tasks.start_soon(persist, session, session.speaker("backup"), question, judge)
            self._have_heard(proposer, tasks, list(self._entries.values())[:1])
        legal = [entry for entry, decision in self._ranked() if decision.value is not None]
        if not any(entry.rankings for entry in legal):
            return  # the listeners are down
        # The clue about to be played comes first, then those unheard, then second opinions.
        queue = [legal[0], *(entry for entry in legal[1:] if not entry.sent), *legal]
        async with anyio.create_task_group() as tasks:
            for entry in queue:
                self._ask(proposer, tasks, entry)

    def verdicts(self) -> tuple[Attempt, ...]:
        """Every clue with the gate's decision on the evidence so far, best first."""
        return tuple(
            replace(
                entry.origin, decision=decision, rankings=(*entry.rankings, *entry.origin.rankings)
            )
            for entry, decision in self._ranked()
        )

    def _ranked(self) -> list[tuple[_Listed, Decision]]:
        entries = sorted(self._entries.copy().values(), key=lambda e: e.candidate.proposal.clue)
        candidates = [entry.evidence() for entry in entries]
        decisions = panel_gate(candidates, self._view.key, self._stakes, self._limits, self._tuning)
        return sorted(zip(entries, decisions), key=lambda pair: _best_first(pair[1]))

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
            decision = weigh(
                entry.candidate, self._view.key, self._stakes, self._limits, self._tuning
            )
            screened.append((entry, decision))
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
        heard = [favourite, *others[: speaker.source == "primary"]]
        self._have_heard(proposer, tasks, [entry for entry, _ in heard])
        return None

    def _have_heard(self, proposer: Proposer, tasks: TaskGroup, entries: list[_Listed]) -> None:
        for entry in entries:
            if not entry.sent:
                self._ask(proposer, tasks, entry)

    def _ask(self, proposer: Proposer, tasks: TaskGroup, entry: _Listed) -> None:
        if self._hearings_left and entry.unasked:
            self._hearings_left -= 1
            clue, reading = entry.candidate.proposal.clue, entry.unasked.pop()
            tasks.start_soon(proposer.hear, clue, entry.rankings, 0, [reading])

    def _enter(self, origin: Attempt, proposal: Proposal) -> _Listed:
        """The entry for this clue, which is an earlier one if the clue has come up before."""
        clue, lexical, view = proposal.clue, self._lexical, self._view
        known = self._entries.get(fold(clue))
        if known is None or known.candidate.proposal.number < self._limits.least_number:
            doubt, say = doubt_about_partner(view.history), self._record * lexical.knowledge(clue)
            knowledge = {card: say * lexical.knowledge(card) for card in view.key}
            known = self._entries[fold(clue)] = _Listed(
                replace(origin, proposal=proposal, rankings=(lexical.ranking(clue, view),)),
                Candidate(proposal, lexical.readings(clue, view), (), doubt, knowledge),
                Candidate(proposal, lexical.readings(clue, view, self._tuning.unheard_doubt)),
            )
        return known


def _best_first(decision: Decision) -> float:
    return float("inf") if decision.value is None else -decision.value
