"""The one settings model: arguments, then the environment, then a file, then defaults.

It uses the standard library alone, so an entry can read its settings whatever is installed.
"""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fallback.errors import InputError
from fallback.textfile import read_text

from .warn import Warn
from .warn import warn as _warn

POLICIES = ("forecast", "simulate", "panel", "offline")
BASELINE_POLICY = "ungated"  # checks legality alone; the arena's yardstick for the gates
OPENAI_URL = "https://api.openai.com/v1"
FILE_NAME = "edamame.json"
FILE_VERSION = 1

_LONGEST_WAIT = 86_400
_UNUSABLE_URL = ""


class SettingsError(InputError):
    """A setting cannot be used. The message names it and where it came from."""


def _one_of(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        text = str(value).strip().lower()
        if text not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return text

    return parse


def _text(value: Any) -> str:
    if not isinstance(value, (str, Path)) or not str(value).strip().isprintable():
        raise ValueError("text on one line")
    return str(value).strip()


def _seconds(value: Any) -> float:
    try:
        seconds = float(str(value))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _LONGEST_WAIT:
        raise ValueError(f"a number of seconds above 0 and at most {_LONGEST_WAIT}")
    return seconds


def _count(value: Any) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,11}", str(value).strip()):
        raise ValueError("a whole number above 0")
    return int(value)


def _switch(value: Any) -> bool:
    return _one_of("true", "false", "yes", "no", "1", "0")(value) in ("true", "yes", "1")


def _words(value: Any) -> tuple[str, ...]:
    words = re.split(r"[,;\s]+", value) if isinstance(value, str) else value
    if not isinstance(words, (list, tuple)) or not all(isinstance(word, str) for word in words):
        raise ValueError("a list of words")
    return tuple(word.strip() for word in words if word.strip())


def _key(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[!-~]+", value.strip()):
        raise ValueError("ASCII text with no spaces")
    return value.strip()


def _url(value: Any) -> str:
    text = str(value).strip()
    try:
        parts = urlsplit(text)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"[!-~]+", text) or "@" in parts.netloc or parts.query:
        raise ValueError("an address such as http://localhost:8080/v1, with no password or query")
    return text.rstrip("/")


def _setting(default: Any, parse: Callable[[Any], Any], *, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"parse": parse})


@dataclass(frozen=True)
class Settings:
    """Build one with `load_settings`, which validates it. docs/settings.md explains each field."""

    policy: str | None = _setting(None, _one_of(*POLICIES, BASELINE_POLICY))
    api_key: str | None = _setting(None, _key, secret=True)
    base_url: str | None = _setting(None, _url)
    primary_model: str = _setting("gpt-5.6-sol", _text)
    backup_model: str = _setting("gpt-5.6-terra", _text)
    listener_model: str | None = _setting(None, _text)
    primary_effort: str = _setting("high", _text)
    backup_effort: str = _setting("none", _text)
    primary_timeout: float = _setting(45.0, _seconds)
    backup_timeout: float = _setting(15.0, _seconds)
    wall: float = _setting(50.0, _seconds)
    move_requests: int = _setting(18, _count)
    move_tokens: int = _setting(60_000, _count)
    track: str = _setting("auto", _one_of("auto", "single-team", "two-team"))
    rules: str = _setting("strict", _one_of("strict", "table"))
    lexicon: str | None = _setting(None, _text)
    banned: tuple[str, ...] = _setting((), _words)
    names: bool = _setting(True, _switch)

    @property
    def has_model(self) -> bool:
        """A base URL with no key counts, since local servers need none."""
        return bool(self.api_key or self.base_url)

    def policy_for(self, *, duet: bool = False) -> str:
        """The chosen policy, or the default for this game."""
        if duet and self.policy == "forecast":
            raise SettingsError("forecast plays classic only; for Duet choose simulate or panel.")
        if self.policy:
            return self.policy
        if not self.has_model:
            return "offline"
        return "simulate" if duet else "forecast"

    def to_json(self, *, with_key: bool = False) -> dict[str, Any]:
        """The contents of a settings file."""
        values = {name: getattr(self, name) for name in _PARSERS if with_key or name != "api_key"}
        return {"version": FILE_VERSION, **{n: v for n, v in values.items() if v is not None}}


_PARSERS = {setting.name: setting.metadata["parse"] for setting in fields(Settings)}
_SDK_VARIABLES = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL"}


def variable_for(name: str) -> str:
    return _SDK_VARIABLES.get(name, f"EDAMAME_{name.upper()}")


def load_settings(
    arguments: Mapping[str, Any] | None = None,
    *,
    environ: Mapping[str, str] | None = None,
    file: Path | None = None,
    packed: bool = False,
    warn: Warn | None = None,
) -> Settings:
    """Merge and validate every layer. Arguments that are None count as not given.

    `packed` puts the file above the environment, which then belongs to the organisers.
    A bad setting raises SettingsError; given `warn`, it is reported and left out instead.
    """
    environ = os.environ if environ is None else environ

    def complain(problem: str) -> None:
        if warn is None:
            raise SettingsError(problem)
        warn(f"{problem} It is ignored.")

    file = file or _find_file(environ)
    given = _parse(arguments or {}, str, complain)
    variables = {name: environ.get(variable_for(name)) for name in _PARSERS}
    exported = _parse(variables, variable_for, complain)
    stored = _parse(_read_file(file, complain), lambda name: f"{name} in {file}", complain)

    if packed and "api_key" in stored:
        exported.pop("base_url", None)
    values = {**exported, **stored, **given} if packed else {**stored, **exported, **given}
    key_is_stored = "api_key" not in given and (packed or "api_key" not in exported)
    home = stored.get("base_url", OPENAI_URL)
    if key_is_stored and "api_key" in stored and values.get("base_url", home) != home:
        del values["api_key"]
        (warn or _warn)(f"the key in {file} is not sent to a base URL from anywhere else")
    if values.get("base_url") == _UNUSABLE_URL:
        del values["base_url"]
        values.pop("api_key", None)  # it was meant for that server, not for the default one
    return Settings(**values)


def _find_file(environ: Mapping[str, str]) -> Path | None:
    if environ.get("EDAMAME_SETTINGS"):
        return Path(environ["EDAMAME_SETTINGS"])
    return Path(FILE_NAME) if Path(FILE_NAME).is_file() else None


def _read_file(file: Path | None, complain: Warn) -> dict[str, Any]:
    if file is None:
        return {}
    try:
        values = json.loads(read_text(file))
    except InputError as error:
        complain(str(error))
        return {}
    except json.JSONDecodeError as error:
        complain(f"{file} is not valid JSON: {error.msg}, at line {error.lineno}.")
        return {}
    if not isinstance(values, dict):
        complain(f"{file} must hold one JSON object.")
        return {}
    version = values.pop("version", FILE_VERSION)
    if version != FILE_VERSION:
        complain(f"{file} has format version {version!r}; this Edamame reads {FILE_VERSION}.")
        return {}
    return values


def _parse(raw: Mapping[str, Any], label: Callable[[str], str], complain: Warn) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in raw.items():
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        if name not in _PARSERS:
            complain(f"{label(name)} is not a setting. The settings are {', '.join(_PARSERS)}.")
            continue
        try:
            values[name] = _PARSERS[name](value)
        except ValueError as expected:
            # A key or an address is never echoed: either may hold a secret.
            shown = "" if name in _SDK_VARIABLES else f", not {value!r:.60}"
            complain(f"{label(name)} must be {expected}{shown}.")
            if name == "base_url":
                values[name] = _UNUSABLE_URL
    return values
