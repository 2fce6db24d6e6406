"""Gather many clues, have the best few heard, and play the one with the best expected value."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ...trace import Attempt, Proposal, Source
from .policy import Policy

if TYPE_CHECKING:
    from ...strategy.shortlist import Hearing, Shortlist
    from ..asking.move import ClueMove


class Panel(Policy):
    name = "panel"
    summary = "many clues, the best value wins"
    tasks = ("clues", "ranking")
    weighs = True

    async def deliberate(self, move: ClueMove, shortlist: Shortlist) -> None:
        # Each source's best is heard as it arrives, so a slow model costs only its own ideas.
        await move.together(
            partial(_take_ideas, move, shortlist, "primary"),
            partial(_take_ideas, move, shortlist, "backup"),
            partial(_hear, move, shortlist.first_hearings("lexicon")),
        )
        # The other hearings wait for all of those, so no choice depends on who was quicker.
        await _hear(move, shortlist.last_hearings())


async def _take_ideas(move: ClueMove, shortlist: Shortlist, role: Source) -> None:
    speaker = move.session.speaker(role)
    conversation = move.ask_for_ideas(role)
    while reply := await conversation.reply():
        origin = Attempt(role, speaker.model, round(move.session.deadline.elapsed, 4))
        problems = []
        ideas = reply.clues[: move.session.settings.tuning.panel_ideas]
        for idea in ideas:
            proposal = Proposal(idea.clue, idea.number, idea.targets, reasoning=reply.reasoning)
            problem = await move.objection(proposal)
            shortlist.enter(replace(origin, proposal=proposal), move.limits)
            problems += [f"{idea.clue}: {problem}"] if problem else []
        if len(problems) < len(ideas):
            return await _hear(move, shortlist.first_hearings(role))
        if not ideas:
            move.session.record_fault(speaker, "the reply held no clue")
        conversation.refuse(" ".join(problems) or "The list of clues was empty.")


async def _hear(move: ClueMove, hearings: list[Hearing]) -> None:
    await move.together(
        *(partial(move.hear, one.clue, one.rankings, 0, [reading]) for one, reading in hearings)
    )
