"""What the models are doing during one move, and how they failed. It never names a card."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import anyio

from ..agents.policies import wants_models
from ..llm.bill import Bill
from ..llm.model import Abandoned, Connect, Fault, Model, Reply, Request
from ..settings import Settings
from ..trace import Usage

_DOING = {
    "ranking": "is trying the clue, blind to the key",
    "guess": "is reading the board",
    "ruling": "is ruling on the clue",
}
_NEXT_STEP = "It is asked again on the next move; if this lasts, check the model settings."
_SKIP_POLL_SECONDS = 0.1
_SKIPPED = "you skipped the wait"


class Progress:
    def __init__(self, cards: Sequence[str]) -> None:
        self.usage: list[Usage] = []
        self.faults: dict[str, str] = {}  # by model, until that model answers
        self.skipped = threading.Event()
        self._started = time.monotonic()
        self._waiting: list[str] = []
        # A server's error may quote the request, and a codemaster's request holds the key.
        self._cards = re.compile("|".join(rf"(?<!\w){re.escape(card)}(?!\w)" for card in cards))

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

    def fault_lines(self) -> tuple[str, ...]:
        """Models that failed alike, as those on one account do, share a line."""
        alike: dict[str, list[str]] = {}
        for model, told in sorted(self.faults.items()):
            alike.setdefault(told, []).append(model)
        return tuple(f"{' and '.join(models)}: {told}" for told, models in alike.items())

    async def _ask(self, model: Model, request: Request) -> Reply:
        step = f"{request.model} {_DOING.get(request.task, 'is looking for a clue')}"
        if self.skipped.is_set():
            raise Fault("lasting", _SKIPPED)
        bill = Bill(request)
        self._waiting.append(step)
        try:
            reply = await bill.ask(partial(self._unless_skipped, model))
        except Abandoned:
            raise
        except Fault as fault:
            self.faults[request.model] = self._cards.sub("…", _told(fault))
            fault.args = (self._cards.sub("…", str(fault)),)  # the log shows this part
            raise
        finally:
            self._waiting.remove(step)
            self.usage.append(bill.usage)
        self.faults.pop(request.model, None)
        return reply

    async def _unless_skipped(self, model: Model, request: Request) -> Reply:
        async def cancel_when_skipped() -> None:
            while not self.skipped.is_set():  # set by another thread, which cannot wake this loop
                await anyio.sleep(_SKIP_POLL_SECONDS)
            tasks.cancel_scope.cancel()

        outcome: Reply | Fault = Abandoned("lasting", _SKIPPED)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(cancel_when_skipped)
            try:
                outcome = await model(request)
            except Fault as fault:  # raised here, the task group would wrap it
                outcome = fault
            tasks.cancel_scope.cancel()
        if isinstance(outcome, Fault):
            raise outcome
        return outcome


def _told(fault: Fault) -> str:
    """The cause, the server's own words, and what to do."""
    said = fault.said.rstrip(".: ")
    quote = f" The server said: {said}." if said and said[:40] not in str(fault) else ""
    is_a_step = fault.advice and not (said and said in fault.advice)
    return f"{fault}.{quote} {fault.advice if is_a_step else _NEXT_STEP}"
