"""A model is just an async function from a request to a reply. Standard library only.

This is the seam between the agents and the network: a cache, a meter or an injected fault wraps a
`Model`, and everything about HTTP and the ways of servers lies below it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, Literal

from ..settings import Server

FaultKind = Literal[
    "busy",  # 429, 5xx or a lost connection: wait a moment and retry
    "garbled",  # refused, cut off or off the schema: ask again at once
    "lasting",  # no retry fixes it: bad key, no credit, unknown model, a spent budget
    "late",  # no answer in time
]

_EXCERPT_END = 250


class Fault(Exception):
    """A request failed. The text is short, plain, and free of the API key.

    A server may quote the request, which a guesser must not see. So the cause is in our own words
    up to its first ": ", the advice is all ours, and `said` and `reply` are the server's.
    """

    def __init__(
        self, kind: FaultKind, cause: str, *, advice: str = "", wait: float = 0.0, reply: str = ""
    ) -> None:
        super().__init__(cause)
        self.kind = kind
        self.advice = advice  # what the user can do about it
        self.said = ""  # the server's own explanation, if it can be passed on
        self.wait = wait  # seconds that the server asked us to wait
        too_long = len(reply) > 2 * _EXCERPT_END
        # Both ends of what could not be read, for whoever looks for the cause.
        self.reply = f"{reply[:_EXCERPT_END]} [...] {reply[-_EXCERPT_END:]}" if too_long else reply


class Abandoned(Fault):
    """The request was sent, and then given up. It is billed like any that is cancelled."""


@dataclass(frozen=True)
class Request:
    model: str
    effort: str
    task: str  # the schema's name: "clue", "plan", "clues", "ranking", "guess" or "ruling"
    instructions: str
    facts: Mapping[str, Any]  # sent as JSON, so that no card or clue can pose as an instruction
    schema: Mapping[str, Any]
    max_tokens: int
    server: Server = field(default_factory=Server)
    options: Mapping[str, Any] = field(default_factory=dict)  # the user's own parameters
    # The cap that takes the place of `max_tokens` if the model reasons although told not to.
    max_tokens_if_reasoning: int = 0
    role: str = "primary"  # the job that the model does in this request
    move: int = 0  # the same for all the requests of one decision

    @property
    def characters(self) -> int:
        return len(self.instructions) + len(json.dumps([self.facts, self.schema]))

    def fingerprint(self) -> str:
        """Equal for two requests that ask the same of the same server. The key has no part."""
        asked = [self.model, self.effort, self.task, self.instructions, self.facts, self.schema]
        text = json.dumps([self.server.url, *asked, self.max_tokens, self.options])
        return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    problem: str = ""  # why the text is no use, when the server says so; its tokens still count
    counted: bool = True  # False when the server gave no count of tokens


Model = Callable[[Request], Awaitable[Reply]]

# Opened once for each decision, inside that decision's event loop.
Connect = Callable[[], AbstractAsyncContextManager[Model]]
