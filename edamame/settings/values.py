"""Each kind of value that a setting can hold. A ValueError says what was expected."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ..tuning import Tuning

_LONGEST_WAIT = 86_400
_SECRET_PARAMETER = re.compile(r"key|token|secret|password|auth|^(sig|code)$", re.IGNORECASE)
_NOT_OPTIONS = ("model", "messages", "stream")


def one_of(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        text = str(value).strip().lower()
        if text not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return text

    return parse


def line(value: Any) -> str:
    if not isinstance(value, (str, Path)) or not str(value).strip().isprintable():
        raise ValueError("text on one line")
    return str(value).strip()


def name(value: Any) -> str:
    return line(value).lower()


def seconds(value: Any) -> float:
    if not 0 < _number(value) <= _LONGEST_WAIT:
        raise ValueError(f"a number of seconds above 0 and at most {_LONGEST_WAIT}")
    return _number(value)


def chance(value: Any) -> float:
    if not 0 <= _number(value) <= 1:
        raise ValueError("a chance from 0 to 1, such as 0.1")
    return _number(value)


def _number(value: Any) -> float:
    try:
        return float(str(value))
    except ValueError:
        return math.nan


def count(value: Any) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,11}", str(value).strip()):
        raise ValueError("a whole number above 0")
    return int(value)


def switch(value: Any) -> bool:
    return one_of("true", "false", "yes", "no", "1", "0")(value) in ("true", "yes", "1")


def words(value: Any) -> tuple[str, ...]:
    words = re.split(r"[,;\s]+", value) if isinstance(value, str) else value
    if not isinstance(words, (list, tuple)) or not all(isinstance(word, str) for word in words):
        raise ValueError("a list of words")
    return tuple(word.strip() for word in words if word.strip())


def key(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[!-~]+", value.strip()):
        raise ValueError("ASCII text with no spaces")
    return value.strip()


def clue_number(value: Any) -> int:
    if not re.fullmatch(r"[1-9]", str(value).strip()):
        raise ValueError("a whole number from 1 to 9")
    return int(value)


def function(value: Any) -> str:
    place, _, name = line(value).rpartition(":")
    if not place or not name.isidentifier():
        raise ValueError("file.py:function or module:function")
    return line(value)


def url(value: Any) -> str:
    text = str(value).strip()
    try:
        parts = urlsplit(text)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"[!-~]+", text) or "@" in parts.netloc or "#" in text:
        raise ValueError("an address such as http://localhost:8080/v1, with no password")
    if any(_SECRET_PARAMETER.search(name) for name, _ in parse_qsl(parts.query)):
        raise ValueError("an address with no key in its query; a key has a setting of its own")
    return text.partition("?")[0].rstrip("/") + (f"?{parts.query}" if parts.query else "")


def tuning(value: Any) -> Tuning:
    try:
        changes = options(value)
    except ValueError:
        raise ValueError('a JSON object such as {"least_link": 3}') from None
    return Tuning.changed(changes)


def options(value: Any) -> dict[str, Any]:
    try:
        parsed = json.loads(value) if isinstance(value, str) else value
        parsed = json.loads(json.dumps(parsed, allow_nan=False))
    except (ValueError, TypeError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise ValueError('a JSON object such as {"temperature": 0.2}')
    if any(name in parsed for name in _NOT_OPTIONS):
        raise ValueError(f"a JSON object that sets none of {', '.join(_NOT_OPTIONS)}")
    return parsed
