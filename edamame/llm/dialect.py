"""How one model on one server must be asked, as learnt from what it has refused."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from .model import Request
from .refusals import Refusal

_EFFORT = "reasoning_effort"
_CAPS = ("max_completion_tokens", "max_tokens")
_SMALLEST_CAP = 300
# How a server speaks of a parameter without naming it.
_HINTS = {
    _EFFORT: re.compile(r"thinking|reasoning|effort", re.I),
    "response_format": re.compile(r"schema|response.format|structured.output|json.mode", re.I),
}


@dataclass(frozen=True)
class Dialect:
    refused: frozenset[str] = frozenset()  # parameters that are left out
    refused_efforts: frozenset[str] = frozenset()
    largest_cap: int | None = None
    ignores_cap: bool = False  # when it is sent by its newer name alone
    reasons_anyway: bool = False
    unexplained: str = ""  # a refusal that no change got round
    changes: tuple[str, ...] = ()  # all of the above, for people

    def parameters(self, request: Request) -> dict[str, Any]:
        """Everything to send but the model and the messages."""
        schema = {"name": request.task, "strict": True, "schema": request.schema}
        wanted = {
            _EFFORT: request.effort,
            **dict.fromkeys(self._cap_names(request), self.cap(request)),
            "response_format": {"type": "json_schema", "json_schema": schema},
            **request.options,
        }
        if str(wanted[_EFFORT]) in self.refused_efforts:
            del wanted[_EFFORT]
        for name in _CAPS:
            if self.largest_cap and isinstance(wanted.get(name), int):
                wanted[name] = min(wanted[name], self.largest_cap)
        return {n: v for n, v in wanted.items() if v is not None and n not in self.refused}

    def cap(self, request: Request) -> int:
        """A model that cannot be stopped from reasoning needs room to do it."""
        effort = request.options.get(_EFFORT, request.effort)
        reasons = effort != "none" or "none" in self.refused_efforts or self.reasons_anyway
        cap = max(request.max_tokens, request.max_tokens_if_reasoning if reasons else 0)
        return min(cap, self.largest_cap or cap)

    def after_refusal(self, refusal: Refusal, sent: dict[str, Any]) -> Dialect | None:
        """The dialect that avoids what the server complains of; None if it names nothing."""
        if _gist(refusal) == self.unexplained:
            return None
        said = f'The server said: "{refusal.message[:160]}"'
        if refusal.wants_fewer_tokens and (cap := _cap_in(sent) // 2) >= _SMALLEST_CAP:
            change = f"replies are capped at {cap:,} tokens. {said}"
            earlier = [text for text in self.changes if not text.startswith("replies are capped")]
            return replace(self, largest_cap=cap, changes=(*earlier, change))
        if refusal.is_about_the_request and not refusal.wants_fewer_tokens:
            name = _parameter_at_fault(refusal, sent)
            return self._without([name], sent, said) if name else None
        return None

    def plainest(self, refusal: Refusal, sent: dict[str, Any]) -> Dialect | None:
        """The last step, for a refusal that nothing explains: the model and the messages alone."""
        if not (sent and refusal.is_about_the_request) or _gist(refusal) == self.unexplained:
            return None
        said = f'The server refused it with no clear cause: "{refusal.message[:160]}"'
        plain = self._without(list(sent), sent, said)
        return replace(plain, refused=plain.refused.union(_CAPS))

    def giving_up_on(self, refusal: Refusal) -> Dialect:
        return replace(self, unexplained=_gist(refusal))

    def after_reply(self, sent: dict[str, Any], tokens: int, cut_off_reasoning: bool) -> Dialect:
        """Learn from parameters that a server accepts, and then ignores."""
        if cut_off_reasoning and sent.get(_EFFORT) == "none" and not self.reasons_anyway:
            change = "it reasons although its effort is none, so its replies get a larger cap."
            return replace(self, reasons_anyway=True, changes=(*self.changes, change))
        overran = "max_tokens" not in {*sent, *self.refused} and tokens > _cap_in(sent) > 0
        if overran and not self.ignores_cap:
            change = "it ignores max_completion_tokens, so max_tokens is sent too."
            return replace(self, ignores_cap=True, changes=(*self.changes, change))
        return self

    def _cap_names(self, request: Request) -> tuple[str, ...]:
        if any(request.options.get(name) is not None for name in _CAPS):
            return ()
        # Self-hosted servers take both names, and Ollama heeds only the older. A hosted reasoning
        # model refuses the older, so over HTTPS it is sent only when it proves to be needed.
        self_hosted = request.server.url.startswith("http:")
        return _CAPS if self_hosted or self.ignores_cap or _CAPS[0] in self.refused else _CAPS[:1]

    def _without(self, names: list[str], sent: dict[str, Any], why: str) -> Dialect:
        """An effort is refused by its value, since a model may allow one and not another."""
        efforts = [str(sent[_EFFORT])] if _EFFORT in names else []
        shown = [f"{name}={sent[name]}" if name == _EFFORT else name for name in names]
        return replace(
            self,
            refused=self.refused.union(names) - {_EFFORT},
            refused_efforts=self.refused_efforts.union(efforts),
            changes=(*self.changes, f"dropped {', '.join(shown)}. {why}"),
        )


# By address and model, for as long as the process lives.
_learnt: dict[tuple[str, str], Dialect] = {}


def dialect_of(request: Request) -> Dialect:
    return _learnt.get((request.server.url, request.model), Dialect())


def remember(request: Request, dialect: Dialect) -> None:
    _learnt[request.server.url, request.model] = dialect


def _parameter_at_fault(refusal: Refusal, sent: dict[str, Any]) -> str | None:
    """Of several that are named, the first: the others are what the server suggests instead."""
    if refusal.param in sent:
        return refusal.param
    text = f"{refusal.param} {refusal.message}"
    mentions = (re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in sent)
    if first := min(filter(None, mentions), key=lambda mention: mention.start(), default=None):
        return first[0]
    return next((name for name, hint in _HINTS.items() if name in sent and hint.search(text)), None)


def _cap_in(sent: dict[str, Any]) -> int:
    return max((sent[name] for name in _CAPS if isinstance(sent.get(name), int)), default=0)


def _gist(refusal: Refusal) -> str:
    """A message without its counts and request ids."""
    return " ".join(word for word in f"refused {refusal.message}".split() if word.isalpha())
