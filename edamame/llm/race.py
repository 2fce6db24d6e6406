"""Ask until a reply passes, and race two models at it. The caller supplies the judge."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, replace
from typing import Optional

import anyio

from ..deadline import Deadline
from .model import Fault
from .prompts import Question
from .replies import AnyShape
from .session import Session, Speaker

TRIES = 3

_FIRST_PAUSE = 0.25
_SHORTEST_TRY = 0.03


@dataclass(frozen=True)
class Rejection:
    """What the model is told when it is asked again."""

    clue: str | None
    reason: str


# A judge keeps what it passes, and returns None; or it says why not.
Judge = Callable[[Speaker, AnyShape], Awaitable[Optional[Rejection]]]


async def race(session: Session, question: Question[AnyShape], judge: Judge[AnyShape]) -> None:
    """Start both models together. End when the primary passes, or nothing more can arrive."""
    session.backup_is_spare = True
    async with anyio.create_task_group() as requests:
        requests.start_soon(persist, session, session.speaker("backup"), question, judge)
        if await persist(session, session.speaker("primary"), question, judge):
            requests.cancel_scope.cancel()
        else:
            session.backup_is_spare = False


async def persist(
    session: Session,
    speaker: Speaker,
    question: Question[AnyShape],
    judge: Judge[AnyShape],
    deadline: Deadline | None = None,
) -> bool:
    """Did a reply pass? All tries share `deadline`, by default the speaker's own timeout."""
    deadline = deadline or session.deadline.within(speaker.timeout)
    rejections: list[dict[str, str]] = []
    for attempt in range(TRIES):
        pause = 0.0
        try:
            rejection = await judge(speaker, await session.ask(speaker, question, deadline))
            if rejection is None:
                return True
        except Fault as fault:
            if fault.kind == "lasting":
                break
            rejection = Rejection(None, str(fault)) if fault.kind == "garbled" else None
            if fault.kind == "busy":
                pause = max(fault.wait, min(_FIRST_PAUSE * 2**attempt, deadline.left / 10))
        if attempt == TRIES - 1 or deadline.left < pause + _SHORTEST_TRY:
            break
        if rejection:
            rejections.append(asdict(rejection))
            question = replace(question, facts={**question.facts, "rejected": [*rejections]})
        await session.pause(speaker, pause)
    return False
