"""What the models are doing during one move, and how they failed."""

from __future__ import annotations

import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Literal, NamedTuple

import anyio

from ..agents.policies import wants_models
from ..engine.wording import own_words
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


class FaultLine(NamedTuple):
    """How some models failed. A server's words may quote the request, and so a key card."""

    told: str  # in our own words alone
    said: str  # by the server
    of_a_test: bool  # whose request holds nothing that the player may not see


class Progress:
    def __init__(self, settings: Settings, purpose: Literal["ai", "person", "test"]) -> None:
        self.settings = settings
        self.purpose = purpose  # whose move it is, if it is one
        self.usage: list[Usage] = []
        self.skipped = threading.Event()
        self._faults: dict[str, Fault] = {}  # by model, until that model answers
        self._started = time.monotonic()
        self._waiting: list[str] = []

    def connect(self) -> Connect | None:
        """The usual connection, watched. None when no model is to play."""
        if not (wants_models(self.settings) or wants_models(self.settings.for_guesser())):
            return None
        from ..llm.client import connect_openai

        @asynccontextmanager
        async def watched() -> AsyncIterator[Model]:
            async with connect_openai(self.settings)() as model:
                yield partial(self._ask, model)

        return watched

    def describe(self) -> dict[str, Any]:
        seconds = int(time.monotonic() - self._started)
        return {"seconds": seconds, "steps": sorted(set(self._waiting)), "purpose": self.purpose}

    def fault_lines(self) -> tuple[FaultLine, ...]:
        """Models that failed alike, as those on one account do, share a line."""
        alike: dict[tuple[str, str], list[str]] = {}
        for model, fault in sorted(self._faults.items()):
            alike.setdefault((_told(fault), fault.said.rstrip(".: ")), []).append(model)
        return tuple(
            FaultLine(f"{' and '.join(models)}: {told}", said, self.purpose == "test")
            for (told, said), models in alike.items()
        )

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
            self._faults[request.model] = fault
            raise
        finally:
            self._waiting.remove(step)
            self.usage.append(bill.usage)
        self._faults.pop(request.model, None)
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
    """The cause, and what to do."""
    return f"{own_words(str(fault))}. {fault.advice or _NEXT_STEP}"
