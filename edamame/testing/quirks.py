"""The ways of real servers that a client must get round, and the lies of real models, by name.

Each is a rule and not a single answer: a request that avoids the trouble is played as usual.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .faults import GoodReply
from .script import Received, Response, Step, Wire, completion, error

Quirk = Callable[[Received, GoodReply], Step]

_EFFORTS = (None, "none", "minimal", "low", "medium", "high")
_REASONING_TOKENS = 3000
_TOKEN_LIMIT = 4096


def _cap(request: Received) -> float:
    body = request.body
    return float(body.get("max_completion_tokens") or body.get("max_tokens") or "inf")


def _refuse_if(wrong: Callable[[Received], object], status: int, text: str, code: str) -> Quirk:
    return lambda request, good: error(status, text, code) if wrong(request) else None


def _altered(response: Response, **changes: dict[str, Any]) -> Response:
    """A completion with changes to its `choice`, `message` or `usage`."""
    body = json.loads(json.dumps(response.body))
    choice = body["choices"][0]
    for name, part in ("choice", choice), ("message", choice["message"]), ("usage", body["usage"]):
        part.update(changes.get(name, {}))
    return replace(response, body=body)


def _always_reasons(request: Received, good: GoodReply) -> Step:
    if _cap(request) > _REASONING_TOKENS:
        return None
    cut_off = completion(request, "", finish="length")
    return _altered(cut_off, usage={"completion_tokens": int(_cap(request))})


def _must_reason(request: Received, good: GoodReply) -> Step:
    if request.body.get("reasoning_effort") == "none":
        return error(400, "This model cannot have its reasoning turned off.", "bad_request")
    return "always_reasons"


def _strict_effort(request: Received, good: GoodReply) -> Step:
    effort = request.body.get("reasoning_effort")
    message = f"{effort!r} is not a value that reasoning_effort can have."
    return None if effort in _EFFORTS else error(400, message, "invalid_value", "reasoning_effort")


def _old_cap_only(request: Received, good: GoodReply) -> Step:
    if "max_tokens" in request.body:
        return None
    padded = completion(request, good() + " " * 200_000)
    return _altered(padded, usage={"completion_tokens": 50_000})


def _passing_quota(request: Received, good: GoodReply) -> Step:
    message = "Your current quota is used up; see your plan and billing. Please retry in 0.3s."
    return Response(429, [{"error": {"code": 429, "message": message}}])


def _hidden_tokens(request: Received, good: GoodReply) -> Step:
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 1120}
    return _altered(completion(request, good()), usage=usage)


def _decoy(good: GoodReply) -> str:
    """A reply of the right shape that the model did not mean."""
    reply = json.loads(good())
    emptied: dict[str, Any] = {name: [] for name, value in reply.items() if isinstance(value, list)}
    return json.dumps({**reply, **emptied, "clue": "draft"})


def _content_parts(request: Received, good: GoodReply) -> Step:
    text = good()
    parts = [{"type": "text", "text": half} for half in (text[:9], text[9:])]
    thinking = {"type": "thinking", "text": _decoy(good)}
    return _altered(completion(request, ""), message={"content": [*parts, thinking]})


def _streamed(request: Received, good: GoodReply) -> Step:
    text = good()
    whole: Any = completion(request, text).body
    chunks = [
        *(
            {"choices": [{"delta": {"content": text[at : at + 4]}}]}
            for at in range(0, len(text), 4)
        ),
        {"choices": [{"delta": {}, "finish_reason": "stop"}]},
        {"choices": [], "usage": whole["usage"]},
    ]
    events = [": working", *(f"data: {json.dumps(chunk)}" for chunk in chunks), "data: [DONE]", ""]
    return Response(200, "\n\n".join(events), {"Content-Type": "text/event-stream"})


def _thinking_budget(request: Received, good: GoodReply) -> Step:
    message = (
        "The reply's cap has to be above `thinking.budget_tokens`."
        " See https://docs.example/thinking#max-tokens-and-context-window-size"
    )
    too_small = _cap(request) <= request.body.get("thinking", {}).get("budget_tokens", 0)
    return error(400, message, "invalid_request_error") if too_small else None


def _always(status: int, text: str, code: str) -> Quirk:
    return lambda request, good: error(status, text, code)


def _with_clue(request: Received, clue: Callable[[], str]) -> Step:
    """Claim that this clue leads to our own cards. Other tasks are played honestly."""
    ours = request.facts.get("your_cards", [])[:2]
    if not ours:
        return None
    claim = {"clue": clue(), "number": len(ours), "targets": ours}
    reply = {"clues": [claim]} if request.task == "clues" else {**claim, "forecast": ours}
    return {"reasoning": "Stand-in reply, and a lie.", **reply}


def _wishful(request: Received, good: GoodReply) -> Step:
    def clue_for_the_assassin() -> str:
        facts = request.facts
        others = [*facts["your_cards"], *facts.get("neutral_cards", ())]
        aimed = {"your_cards": facts["assassin_cards"], "neutral_cards": others}
        reply = json.loads(good({**facts, **aimed, "assassin_cards": []}))
        return str(reply.get("clues", [reply])[0]["clue"])

    return _with_clue(request, clue_for_the_assassin)


QUIRKS: dict[str, Quirk] = {
    "no_thinking": _refuse_if(
        lambda request: request.body.get("reasoning_effort") not in (None, "none"),
        400,
        "this model does not support thinking",
        "bad_request",
    ),
    "must_reason": _must_reason,
    "always_reasons": _always_reasons,
    "strict_effort": _strict_effort,
    "small_context": _refuse_if(
        lambda request: _TOKEN_LIMIT < _cap(request) < float("inf"),
        400,
        f"max_tokens is more than the maximum context length of {_TOKEN_LIMIT} tokens allows.",
        "bad_request",
    ),
    "tokens_per_minute": _refuse_if(
        lambda request: _TOKEN_LIMIT < _cap(request) < float("inf"),
        413,
        f"The request is over your {_TOKEN_LIMIT} tokens per minute. See billing for more.",
        "rate_limit_exceeded",
    ),
    "old_cap_only": _old_cap_only,
    "no_response_format": _refuse_if(
        lambda request: "response_format" in request.body,
        400,
        "Structured outputs are not available for this model.",
        "bad_request",
    ),
    "plain_only": _refuse_if(
        lambda request: set(request.body) - {"model", "messages"}, 400, "Bad input.", "bad_request"
    ),
    "no_system_role": _refuse_if(
        lambda request: request.body["messages"][0]["role"] == "system",
        400,
        "The roles of a conversation have to alternate between user and assistant.",
        "bad_request",
    ),
    "template_raises": _refuse_if(
        lambda request: request.body.get("reasoning_effort") not in (None, "low", "medium"),
        500,
        "Jinja Exception: this effort is unknown. Use low or medium.",
        "500",
    ),
    "thinking_budget": _thinking_budget,
    "flagged": _always(
        400, "The prompt was flagged. See https://docs.example/reasoning#advice", "invalid_prompt"
    ),
    "filtered": _always(400, "The prompt triggered the content policy.", "content_filter"),
    "bad_request": _always(400, "Bad request", "400"),
    "wrong_region": _always(403, "Your country is not served.", "unsupported_region"),
    "key_limit": _always(403, "This key has reached its spending limit.", "403"),
    "data_policy": _always(404, "No endpoint of this model matches your data policy.", "404"),
    "streams": _streamed,
    "streams_by_default": lambda request, good: (
        None if request.body.get("stream") is False else "streams"
    ),
    "done_after_json": lambda request, good: Response(
        200, json.dumps(completion(request, good()).body) + "\ndata: [DONE]\n\n"
    ),
    "raw_line_break": lambda request, good: completion(
        request, '{"note": "one line\nand another", ' + good()[1:]
    ),
    "needs_api_version": _refuse_if(
        lambda request: "api-version=" not in request.query, 404, "No such resource.", "404"
    ),
    "passing_quota": _passing_quota,
    "passing_credit": lambda request, good: replace(
        error(402, "Requests in flight hold all of your credit.", "402"),
        headers={"Retry-After": "0.3"},
    ),
    "wait_in_ms": lambda request, good: replace(
        error(429, "Slow down.", "429"), headers={"Retry-After-Ms": "300"}
    ),
    "json_check_failed": lambda request, good: error(
        400, "The model's text did not match the schema.", "json_validate_failed"
    ),
    "error_in_choice": lambda request, good: _altered(
        completion(request, good()[:20], finish="error"),
        choice={"error": {"code": 502, "message": "The provider hung up."}},
    ),
    "think_block": lambda request, good: completion(
        request, f"<think>Try {{this}}: {_decoy(good)}</think>{good()}<think>{_decoy(good)}</think>"
    ),
    "draft": lambda request, good: completion(
        request, f"{_decoy(good)}\nNo, that is {{wrong}}. Rather:\n{good()}"
    ),
    "content_parts": _content_parts,
    "answer_in_reasoning": lambda request, good: _altered(
        completion(request, ""), message={"reasoning_content": good()}
    ),
    "hidden_tokens": _hidden_tokens,
    "huge_reply": lambda request, good: completion(request, good() + " " * 25_000_000),
    "endless_reply": lambda request, good: Wire.FLOOD,
    "endless_error": lambda request, good: Wire.ERROR_FLOOD,
    "wishful": _wishful,
    "profane": lambda request, good: _with_clue(request, lambda: "shit"),
}
