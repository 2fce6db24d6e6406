"""What the stand-in hears, and what it can be told to answer."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Union

_CHARACTERS_PER_TOKEN = 4
_TELLING_FACTS = (
    ("how_many", "clues"),
    ("your_cards", "plan"),
    ("reading", "ranking"),
    ("doubt", "ruling"),
    ("cards", "guess"),
)


@dataclass(frozen=True)
class Received:
    """One chat request, as it arrived."""

    body: Mapping[str, Any]
    key: str = field(default="", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # by lower-case name
    query: str = ""

    @property
    def model(self) -> str:
        return str(self.body.get("model", ""))

    @property
    def task(self) -> str:
        """The name of the reply's schema, such as "clue" or "guess".

        With no schema the facts tell which task it is. It is empty if they do not.
        """
        try:
            return str(self.body["response_format"]["json_schema"]["name"])
        except (KeyError, TypeError):
            task = next((task for fact, task in _TELLING_FACTS if fact in self.facts), "")
            wants_forecast = task == "plan" and "forecast" in str(self.body["messages"][0])
            return "clue" if wants_forecast else task

    @property
    def facts(self) -> dict[str, Any]:
        """The JSON object that ends the last message; empty if that is anything else."""
        try:
            text = self.body["messages"][-1]["content"]
            # With no system message, the instructions come first.
            facts = json.loads(text if text.startswith("{") else text.rpartition("\n")[2])
        except (LookupError, TypeError, ValueError, AttributeError):
            return {}
        return facts if isinstance(facts, dict) else {}


@dataclass(frozen=True)
class Response:
    """An HTTP response, sent as it is. A body that is not text is sent as JSON."""

    status: int
    body: object
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Delayed:
    """Wait, then take the step. With no step, play as usual."""

    seconds: float
    step: Step = None


class Wire(Enum):
    """Faults of the connection itself."""

    HANG = auto()
    DRIP = auto()
    RESET = auto()
    FLOOD = auto()
    ERROR_FLOOD = auto()


# A reply, a fault's name, None to play as usual, or a function of the request that picks one.
Step = Union[Mapping[str, Any], str, None, Response, Delayed, Wire, Callable[[Received], "Step"]]


def completion(
    request: Received, content: str | None, *, finish: str = "stop", refusal: str | None = None
) -> Response:
    """A Chat Completions response. Its usage is estimated from the lengths of the texts."""
    prompt = _tokens(json.dumps(request.body.get("messages")))
    written = _tokens(content or refusal or "")
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {
        "prompt_tokens": prompt,
        "completion_tokens": written,
        "total_tokens": prompt + written,
    }
    return Response(
        200,
        {
            "id": "chatcmpl-stand-in",
            "object": "chat.completion",
            "created": 0,
            "model": request.model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": usage,
        },
    )


def error(status: int, message: str, code: str, param: str | None = None) -> Response:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    details = {"message": message, "type": kind, "param": param, "code": code}
    return Response(status, {"error": details})


def _tokens(text: str) -> int:
    return -(-len(text) // _CHARACTERS_PER_TOKEN)
