"""The requests of one decision: their clock, their budget, and their record."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import anyio

from ..deadline import Deadline
from ..settings import ROLES, Server, Settings
from ..trace import Attempt, Source, Usage, total_usage
from .bill import Bill
from .dialect import dialect_of
from .instructions import STOCK
from .model import Fault, Model, Reply, Request
from .prompts import Question
from .replies import AnyShape, Shape, parse, schema_of
from .route import through_proxy

# Reply limits. Hidden reasoning counts against them.
_THINKING_TOKENS = 12_000
_PLAIN_TOKENS = 1_500
_HELPER_TOKENS = 4_000  # for a listener that reasons unasked; ten may be out at once
_FEWEST_TOKENS = 200
_CHARACTERS_PER_TOKEN = 3  # on the safe side for English and JSON

_moves = count(1)
_told: set[tuple[str, str]] = set()


@dataclass(frozen=True)
class Speaker:
    """A model in one of its jobs."""

    source: Source
    model: str
    effort: str
    timeout: float
    server: Server
    options: Mapping[str, Any]

    @classmethod
    def of(cls, settings: Settings, source: Source) -> Speaker:
        """Listeners and the referee must be quick, so they have the backup's effort and timeout."""
        role = source if source in ROLES else "listener"
        pace = "primary" if role == "primary" else "backup"
        return cls(
            source,
            settings.model(role),
            getattr(settings, f"{pace}_effort"),
            getattr(settings, f"{pace}_timeout"),
            settings.server(role),
            getattr(settings, f"{role}_options") or {},
        )


class Notes:
    """What has happened so far. The caller may read it while requests are still out."""

    def __init__(self) -> None:
        self.attempts: list[Attempt] = []
        self.bills: list[Bill] = []
        self.cached = 0  # requests that a cache answered
        self.advised: dict[str, Fault] = {}  # each fault that has some advice, by its cause

    @property
    def usage(self) -> tuple[Usage, ...]:
        return total_usage(bill.usage for bill in self.bills.copy())

    def changes(self) -> list[tuple[Request, str]]:
        """How the requests had to be changed, with one request that each change applies to."""
        asked = {(b.request.role, b.request.model): b.request for b in self.bills.copy()}
        return [(one, note) for one in asked.values() for note in dialect_of(one).notes(one)]

    def news(self, settings: Settings) -> Iterator[str]:
        """The changes and the advice that this process has not told yet."""
        # By subject, which leaves out the server's own words: they may hold a new id each time.
        news = {}
        for request, note in self.changes():
            text = f"{request.model}: {note}"
            news[request.server.url, text.partition("The server ")[0]] = text
        for cause, fault in self.advised.copy().items():
            lasts = ", and no retry will fix that" if fault.kind == "lasting" else ""
            subject = (settings.base_url or "", cause.partition(": ")[0])
            news[subject] = f"{cause}{lasts}. {fault.advice}"
        for subject, text in news.items():
            if subject not in _told:
                _told.add(subject)
                yield text


class Session:
    def __init__(self, model: Model, settings: Settings, deadline: Deadline, notes: Notes) -> None:
        self.settings = settings
        self.deadline = deadline
        self.notes = notes
        self.instructions = STOCK
        self.backup_is_spare = False  # its reply is played only if the primary's fail
        self._model = model
        self._move = next(_moves)
        self._requests_left = settings.move_requests
        self._tokens_left = settings.move_tokens

    def speaker(self, source: Source) -> Speaker:
        return Speaker.of(self.settings, source)

    async def ask(
        self, speaker: Speaker, question: Question[AnyShape], deadline: Deadline | None = None
    ) -> AnyShape:
        """One request. A Fault is put on record, then raised."""
        limit = (deadline or self.deadline).within(speaker.timeout).left
        try:
            with anyio.move_on_after(limit):
                return await self._send(speaker, question)
            raise Fault("late", f"timed out after {limit:.1f} s{through_proxy(speaker.server.url)}")
        except Fault as fault:
            self.record(Attempt(speaker.source, speaker.model, fault=str(fault), reply=fault.reply))
            if fault.advice:
                self.notes.advised[str(fault)] = fault
            raise

    async def ask_listener(self, question: Question[AnyShape]) -> AnyShape:
        """When the listener's server is down, the primary's model listens on its own server.

        That model is as blind to the key as any other, since no request remembers another.
        """
        listener, primary = self.speaker("listener"), self.speaker("primary")
        try:
            return await self.ask(listener, question)
        except Fault as fault:
            same_server = listener.server.url == primary.server.url
            if fault.kind == "garbled" or same_server or not self.deadline.left:
                raise
        relief = replace(
            primary, source="listener", effort=listener.effort, timeout=listener.timeout
        )
        return await self.ask(relief, question)

    def record(self, attempt: Attempt) -> None:
        self.notes.attempts.append(replace(attempt, seconds=round(self.deadline.elapsed, 4)))

    def record_fault(self, speaker: Speaker, fault: str) -> None:
        self.record(Attempt(speaker.source, speaker.model, fault=fault))

    async def _send(self, speaker: Speaker, question: Question[AnyShape]) -> AnyShape:
        request = Request(
            model=speaker.model,
            effort=speaker.effort,
            task=question.task,
            instructions=self.instructions.for_task(question.task, question.mode),
            facts=question.facts,
            schema=schema_of(question.shape),
            max_tokens=0,
            server=speaker.server,
            options=speaker.options,
            role=speaker.source,
            move=self._move,
        )
        prompt_tokens = request.characters // _CHARACTERS_PER_TOKEN
        room = self._tokens_left - prompt_tokens
        if self._requests_left < 1:
            raise Fault("lasting", "the cap on requests per move was reached")
        if room < _FEWEST_TOKENS:
            raise Fault("lasting", "the cap on tokens per move was reached")
        wanted = _PLAIN_TOKENS if speaker.effort == "none" else _THINKING_TOKENS
        unasked = _THINKING_TOKENS if speaker.source in ("primary", "backup") else _HELPER_TOKENS
        request = replace(
            request, max_tokens=min(wanted, room), max_tokens_if_reasoning=min(unasked, room)
        )

        # Set the most aside first, so that requests out together cannot overrun the cap.
        reserved = prompt_tokens + dialect_of(request).phrasing(request).cap
        self._requests_left -= 1
        self._tokens_left -= reserved
        bill = Bill(request)
        try:
            reply = await self._fetch(speaker, bill, question.shape)
        finally:
            self._tokens_left += reserved - bill.usage.tokens
        return parse(reply, question.shape)

    async def _fetch(self, speaker: Speaker, bill: Bill, shape: type[Shape]) -> Reply:
        """From the model. A session with a cache looks there first."""
        self.notes.bills.append(bill)
        return await bill.ask(self._model)
