"""Every known way for a model server to fail, by name."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace

from .script import Received, Response, Step, Wire, completion, error

# Gives the text of the reply that would have been sent, for faults that spoil a good one.
# Given facts, it answers those instead of the request's.
GoodReply = Callable[..., str]

_OPTIONAL_PARAMETERS = ("reasoning_effort", "temperature", "max_tokens")


def _cut_off(request: Received, good: GoodReply) -> Step:
    text = good()
    return completion(request, text[: len(text) // 2], finish="length")


def _off_schema(request: Received, good: GoodReply) -> Step:
    return dict.fromkeys(json.loads(good()), [{"unexpected": None}])  # noqa: RUF024 (only read)


def _bad_parameter(request: Received, good: GoodReply) -> Step:
    for name in _OPTIONAL_PARAMETERS:
        if name in request.body:
            message = f"Unsupported parameter: '{name}' is not supported with this model."
            return error(400, message, "unsupported_parameter", name)
    return None


def _rate_limit(request: Received, good: GoodReply) -> Step:
    response = error(429, "Rate limit reached. Try again shortly.", "rate_limit_exceeded")
    return replace(response, headers={"Retry-After": "0", "Retry-After-Ms": "20"})


CATALOGUE: dict[str, Callable[[Received, GoodReply], Step]] = {
    "hang": lambda request, good: Wire.HANG,
    "drip": lambda request, good: Wire.DRIP,
    "reset": lambda request, good: Wire.RESET,
    "refusal": lambda request, good: completion(request, None, refusal="I cannot help with that."),
    "empty": lambda request, good: completion(request, ""),
    "length": _cut_off,
    "content_filter": lambda request, good: completion(request, None, finish="content_filter"),
    "invalid_json": lambda request, good: completion(request, "Sure! My answer is {clue: ocean"),
    "code_fence": lambda request, good: completion(request, f"```json\n{good()}\n```"),
    "endless_newlines": lambda request, good: completion(
        request, "{" + "\n" * 16_000, finish="length"
    ),
    "off_schema": _off_schema,
    "html_page": lambda request, good: Response(
        200, "<html><body>Please sign in.</body></html>", {"Content-Type": "text/html"}
    ),
    "error_in_200": lambda request, good: replace(
        error(502, "The upstream provider failed.", "upstream_error"), status=200
    ),
    "bad_key": lambda request, good: error(
        401, f"Incorrect API key provided: {request.key}.", "invalid_api_key"
    ),
    "unknown_model": lambda request, good: error(
        404, f"The model `{request.model}` does not exist.", "model_not_found"
    ),
    "rate_limit": _rate_limit,
    "no_credit": lambda request, good: error(
        429, "You exceeded your current quota. Check your billing details.", "insufficient_quota"
    ),
    "server_error": lambda request, good: error(500, "The server had an error.", "server_error"),
    "bad_gateway": lambda request, good: Response(
        502, "<html><body>502 Bad Gateway</body></html>", {"Content-Type": "text/html"}
    ),
    "bad_parameter": _bad_parameter,
}

FAULTS = tuple(CATALOGUE)
