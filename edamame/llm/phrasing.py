"""What is sent for a request, given the changes that its server needs, and what to change next."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Union

from .model import Request
from .refusals import Refusal

# The name of what is left out, a smaller cap, or one of the two additions below.
Change = Union[str, int]
_MORE_ROOM, _BOTH_CAPS = "more room", "both caps"

_EFFORT, _SCHEMA, _SYSTEM = "reasoning_effort", "response_format", "system"
_CAPS = ("max_completion_tokens", "max_tokens")
_SMALLEST_CAP = 300


@dataclass(frozen=True)
class Phrasing:
    request: Request
    changes: frozenset[Change] = frozenset()

    @property
    def messages(self) -> list[dict[str, str]]:
        rules, facts = self.request.instructions, json.dumps(self.request.facts, ensure_ascii=False)
        if _SYSTEM in self.changes:
            return [{"role": "user", "content": f"{rules}\n\n{facts}"}]
        return [{"role": "system", "content": rules}, {"role": "user", "content": facts}]

    @property
    def parameters(self) -> dict[str, Any]:
        """Everything to send but the model and the messages."""
        request = self.request
        schema = {"name": request.task, "strict": True, "schema": request.schema}
        wanted = {
            _EFFORT: request.effort,
            _SCHEMA: {"type": "json_schema", "json_schema": schema},
            **request.options,
            **dict.fromkeys(self._cap_names, self.cap),
            "stream": False,
        }
        return {n: v for n, v in wanted.items() if v is not None and n not in self.changes}

    @property
    def cap(self) -> int:
        """A model that cannot be stopped from reasoning needs room to do it."""
        request = self.request
        reasons = self._effort != "none" or self.changes & {_EFFORT, _MORE_ROOM}
        ours = max(request.max_tokens, request.max_tokens_if_reasoning if reasons else 0)
        theirs = (cap for cap in map(request.options.get, _CAPS) if isinstance(cap, int))
        return min([next(theirs, ours), *(cap for cap in self.changes if isinstance(cap, int))])

    def after_refusal(self, refusal: Refusal) -> Change | None:
        """What the refusal names first, or else the next in order; None when nothing is left."""
        if refusal.wants_fewer_tokens:
            return self.cap // 2 if self.cap // 2 >= _SMALLEST_CAP else None
        sent = {*self.parameters, _SYSTEM} - self.changes
        left = [name for name in (_EFFORT, _SCHEMA, _SYSTEM, *self.parameters) if name in sent]
        return min(left, key=refusal.place_of) if left and refusal.is_about_the_request else None

    def after_reply(self, tokens: int, cut_off_reasoning: bool) -> Change | None:
        """A server may accept a parameter, and then ignore it."""
        if cut_off_reasoning and self.parameters.get(_EFFORT) == "none":
            return _MORE_ROOM
        overran = tokens > self.cap and "max_tokens" not in {*self._cap_names, *self.changes}
        return _BOTH_CAPS if overran else None

    def describe(self, change: Change) -> str:
        if isinstance(change, int):
            return f"replies are capped at {change:,} tokens."
        return {
            _MORE_ROOM: "it reasons although its effort is none, so its replies get a larger cap.",
            _BOTH_CAPS: "it ignores max_completion_tokens, so max_tokens is sent too.",
            _SYSTEM: "the instructions go in the user's message.",
            _EFFORT: f"dropped {_EFFORT}={self._effort}.",
        }.get(change, f"dropped {change}.")

    @property
    def _effort(self) -> object:
        return self.request.options.get(_EFFORT, self.request.effort)

    @property
    def _cap_names(self) -> list[str]:
        options = self.request.options
        # Self-hosted servers take both names, and Ollama heeds only the older. A hosted reasoning
        # model refuses the older, so over HTTPS it is sent only when it proves to be needed.
        both = self.request.server.url.startswith("http:") or self.changes & {_CAPS[0], _BOTH_CAPS}
        ours = [name for name in (_CAPS if both else _CAPS[:1]) if name not in options]
        return [name for name in _CAPS if isinstance(options.get(name), int)] or ours
