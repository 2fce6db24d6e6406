"""The requests of one decision: their clock, their budget, and their record."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

import anyio

from ..deadline import Deadline
from ..settings import Settings
from ..trace import Attempt, Source, Usage
from .model import Fault, Model, Request
from .prompts import Question
from .replies import AnyShape, parse, schema_of

# Reply limits. Hidden reasoning counts against them.
_THINKING_TOKENS = 12_000
_PLAIN_TOKENS = 1_500
_FEWEST_TOKENS = 200
_CHARACTERS_PER_TOKEN = 3  # on the safe side for English and JSON


@dataclass(frozen=True)
class Speaker:
    """A model in one of its jobs."""

    source: Source
    model: str
    effort: str
    timeout: float

    @classmethod
    def of(cls, settings: Settings, source: Source) -> Speaker:
        """Listeners and the referee must be quick, so they follow the backup's settings."""
        if source == "primary":
            effort, timeout = settings.primary_effort, settings.primary_timeout
            return cls(source, settings.primary_model, effort, timeout)
        model = settings.backup_model if source == "backup" else settings.listener_model
        effort, timeout = settings.backup_effort, settings.backup_timeout
        return cls(source, model or settings.backup_model, effort, timeout)


class Notes:
    """What has happened so far. The caller may read it while requests are still out."""

    def __init__(self) -> None:
        self.attempts: list[Attempt] = []
        self.usage: dict[str, Usage] = {}
        self.advice: dict[str, str] = {}  # by the cause of each lasting fault

    def count(self, model: str, requests: int, prompt: int = 0, completion: int = 0) -> None:
        old = self.usage.get(model, Usage(model))
        self.usage[model] = Usage(
            model,
            old.requests + requests,
            old.prompt_tokens + prompt,
            old.completion_tokens + completion,
        )


class Session:
    def __init__(self, model: Model, settings: Settings, deadline: Deadline, notes: Notes) -> None:
        self.settings = settings
        self.deadline = deadline
        self.notes = notes
        self._model = model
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
            raise Fault("late", f"timed out after {limit:.1f} s")
        except Fault as fault:
            self.record_fault(speaker, str(fault))
            if fault.advice:
                self.notes.advice[str(fault)] = fault.advice
            raise

    def record(self, attempt: Attempt) -> None:
        self.notes.attempts.append(replace(attempt, seconds=round(self.deadline.elapsed, 4)))

    def record_fault(self, speaker: Speaker, fault: str) -> None:
        self.record(Attempt(speaker.source, speaker.model, fault=fault))

    async def _send(self, speaker: Speaker, question: Question[AnyShape]) -> AnyShape:
        schema = schema_of(question.shape)
        size = len(question.instructions) + len(json.dumps([question.facts, schema]))
        prompt_tokens = size // _CHARACTERS_PER_TOKEN
        wanted = _PLAIN_TOKENS if speaker.effort == "none" else _THINKING_TOKENS
        reply_tokens = min(wanted, self._tokens_left - prompt_tokens)
        if self._requests_left < 1:
            raise Fault("lasting", "the cap on requests per move was reached")
        if reply_tokens < _FEWEST_TOKENS:
            raise Fault("lasting", "the cap on tokens per move was reached")

        # Set the most aside first, so that requests out together cannot overrun the cap.
        reserved = prompt_tokens + reply_tokens
        self._requests_left -= 1
        self._tokens_left -= reserved
        self.notes.count(speaker.model, 1)
        request = Request(
            model=speaker.model,
            effort=speaker.effort,
            task=question.task,
            instructions=question.instructions,
            facts=question.facts,
            schema=schema,
            max_tokens=reply_tokens,
        )
        try:
            reply = await self._model(request)
        except Fault:
            self._tokens_left += reserved
            raise
        self._tokens_left += reserved - reply.prompt_tokens - reply.completion_tokens
        self.notes.count(speaker.model, 0, reply.prompt_tokens, reply.completion_tokens)
        return parse(reply, question.shape)
