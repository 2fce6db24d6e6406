"""The JSON in a response's body, whether it came whole or as a stream of events."""

from __future__ import annotations

import json
from typing import Any

_DECODER = json.JSONDecoder(strict=False)


def leading_json(text: str) -> Any:
    """None if the text does not start with JSON. Some servers add `data: [DONE]` after it."""
    try:
        return _DECODER.raw_decode(text.lstrip())[0]
    except (ValueError, RecursionError):
        return None


def read_body(text: str) -> Any:
    """A stream is joined into the completion that it spells; None if there is no JSON."""
    if (whole := leading_json(text)) is not None:
        return whole
    events = (leading_json(line[5:]) for line in text.split("\n") if line.startswith("data:"))
    pieces: dict[str, list[str]] = {}
    ending: dict[str, Any] = {}
    usage = None
    for event in filter(lambda event: isinstance(event, dict), events):
        if event.get("error"):
            return event
        usage = event.get("usage") or usage
        choices = event.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices else None
        if isinstance(choice, dict):
            ending.update({n: choice[n] for n in ("finish_reason", "error") if choice.get(n)})
            delta = choice.get("delta") or choice.get("message")
            for name, piece in delta.items() if isinstance(delta, dict) else ():
                if isinstance(piece, str):
                    pieces.setdefault(name, []).append(piece)
    message = {name: "".join(texts) for name, texts in pieces.items()}
    return (
        {"choices": [{"message": message, **ending}], "usage": usage} if pieces or ending else None
    )
