"""What the models are doing during one move. It names tasks and models, never a card or a clue."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from ..agents.policies import wants_models
from ..llm.bill import Bill
from ..llm.model import Connect, Model, Reply, Request
from ..settings import Settings
from ..trace import Usage

_DOING = {
    "ranking": "is trying the clue, blind to the key",
    "guess": "is reading the board",
    "ruling": "is ruling on the clue",
}


class Progress:
    def __init__(self) -> None:
        self.usage: list[Usage] = []
        self._started = time.monotonic()
        self._waiting: list[str] = []

    def connect(self, settings: Settings) -> Connect | None:
        """The usual connection, watched. None when no model is to play."""
        if not wants_models(settings):
            return None
        from ..llm.client import connect_openai

        @asynccontextmanager
        async def watched() -> AsyncIterator[Model]:
            async with connect_openai(settings)() as model:
                yield partial(self._ask, model)

        return watched

    def describe(self) -> dict[str, Any]:
        seconds = int(time.monotonic() - self._started)
        return {"seconds": seconds, "steps": sorted(set(self._waiting))}

    async def _ask(self, model: Model, request: Request) -> Reply:
        step = f"{request.model} {_DOING.get(request.task, 'is looking for a clue')}"
        bill = Bill(request)
        self._waiting.append(step)
        try:
            return await bill.ask(model)
        finally:
            self._waiting.remove(step)
            self.usage.append(bill.usage)
