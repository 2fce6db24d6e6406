"""One model's tries at one question, and the race between two models."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, Generic

import anyio

from ..deadline import Deadline
from ..trace import Source
from .model import Fault
from .prompts import Question
from .replies import AnyShape
from .session import Session, Speaker

TRIES = 3

_FIRST_PAUSE = 0.25
_SHORTEST_TRY = 0.03


class Conversation(Generic[AnyShape]):
    """All tries share `deadline`, which is by default the speaker's own timeout."""

    def __init__(
        self,
        session: Session,
        speaker: Speaker,
        question: Question[AnyShape],
        deadline: Deadline | None = None,
    ) -> None:
        self._session = session
        self._speaker = speaker
        self._question = question
        self._deadline = deadline or session.deadline.within(speaker.timeout)
        self._tries = 0

    async def reply(self) -> AnyShape | None:
        """The next reply that can be read. None when the tries or the time are spent."""
        pause = 0.0
        while self._tries < TRIES:
            if self._tries:
                if self._deadline.left < pause + _SHORTEST_TRY:
                    break
                await anyio.sleep(pause)
            self._tries += 1
            try:
                return await self._session.ask(self._speaker, self._question, self._deadline)
            except Fault as fault:
                if fault.kind == "lasting":
                    break
                if fault.kind == "garbled":
                    self.refuse(str(fault))
                backoff = min(_FIRST_PAUSE * 2 ** (self._tries - 1), self._deadline.left / 10)
                pause = max(fault.wait, backoff) if fault.kind == "busy" else 0.0
        return None

    def refuse(self, reason: str, clue: str | None = None) -> None:
        """The next try tells the model why its answer was not taken."""
        facts = self._question.facts
        rejected = [*facts.get("rejected", ()), {"clue": clue, "reason": reason}]
        self._question = replace(self._question, facts={**facts, "rejected": rejected})


async def race(session: Session, ask: Callable[[Source], Coroutine[Any, Any, bool]]) -> None:
    """Ask both models together. End when the primary succeeds, or nothing more can arrive."""
    session.backup_is_spare = True
    async with anyio.create_task_group() as requests:
        requests.start_soon(ask, "backup")
        if await ask("primary"):
            requests.cancel_scope.cancel()
        else:
            session.backup_is_spare = False
