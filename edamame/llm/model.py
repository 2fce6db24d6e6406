"""A model is just an async function from a request to a reply. Standard library only."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Literal

FaultKind = Literal[
    "busy",  # 429, 5xx or a lost connection: wait a moment and retry
    "garbled",  # refused, cut off or off the schema: ask again at once
    "lasting",  # no retry fixes it: bad key, no credit, unknown model, a spent budget
    "late",  # no answer in time
]


class Fault(Exception):
    """A request failed. The text is short, plain, and free of the key."""

    def __init__(self, kind: FaultKind, cause: str, *, advice: str = "", wait: float = 0.0) -> None:
        super().__init__(cause)
        self.kind = kind
        self.advice = advice  # what the user can do about a lasting fault
        self.wait = wait  # seconds that the server asked us to wait


@dataclass(frozen=True)
class Request:
    model: str
    effort: str
    task: str  # the schema's name: "clue", "plan", "clues", "ranking", "guess" or "ruling"
    instructions: str
    facts: Mapping[str, Any]  # sent as JSON, so that no card or clue can pose as an instruction
    schema: Mapping[str, Any]
    max_tokens: int


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    problem: str = ""  # why the text is no use, when the server says so; its tokens still count


Model = Callable[[Request], Awaitable[Reply]]

# Opened once for each decision, inside that decision's event loop.
Connect = Callable[[], AbstractAsyncContextManager[Model]]
