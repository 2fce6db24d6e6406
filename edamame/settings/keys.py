"""Recognise an API key where it does not belong, and strike it out."""

from __future__ import annotations

import re
from collections.abc import Iterable

# Shorter keys are placeholders for local servers, and might be a word in an honest reply.
SHORTEST_SECRET = 8

_LONGEST_PLACEHOLDER = 11  # such as "lm-studio", which may well be part of a model's name
_KEY_SHAPE = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"sk-(?:proj|ant|or|svcacct|admin)-[\w-]{8,}"  # OpenAI, Anthropic and OpenRouter
    r"|(?:sk-|csk-|gsk_|xai-|hf_|pplx-|nvapi-|AIza)(?=[\w-]{0,40}[A-Z0-9])[\w-]{20,}"
    r")"
    r"|^(?:[0-9a-f]{32}|[A-Za-z0-9]{84})$"  # Azure's keys have no prefix
)


def holds_key(text: str, keys: Iterable[str] = ()) -> bool:
    """Does the text hold one of these keys, or anything in the shape of a provider's key?"""
    real = (key for key in keys if len(key) > _LONGEST_PLACEHOLDER or key.startswith("sk-"))
    return any(key in text for key in real) or bool(_KEY_SHAPE.search(text.strip()))


def redact(text: str, keys: Iterable[str]) -> str:
    """Strike out these keys, and anything in the shape of one."""
    for key in sorted(keys, key=len, reverse=True):
        whole_word = r"(?<!\w){}(?!\w)" if len(key) < SHORTEST_SECRET else "{}"
        text = re.sub(whole_word.format(re.escape(key)), "[key]", text)
    return _KEY_SHAPE.sub("[key]", text)
