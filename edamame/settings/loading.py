"""Read the settings from their three layers, and keep each key with its address."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from fallback.errors import InputError

from ..files.text import read_text
from ..files.versions import check_version
from ..warn import Warn, warn_once
from .efforts import default_efforts
from .keys import holds_key, redact
from .model import (
    ADDRESS_SETTINGS,
    FILE_VERSION,
    KEY_SETTINGS,
    PARSERS,
    ROLES,
    Settings,
    SettingsError,
)

FILE_NAME = "edamame.json"

_SDK_VARIABLES = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL"}
_UNUSABLE_URL = "unusable"
_PATHS = ("lexicon", "notes", "prompts")
_FUNCTIONS = ("gate", "choose_clue", "choose_guesses")

_Layer = dict[str, Any]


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
    arguments = arguments or {}
    variables = {name: environ.get(variable_for(name)) for name in PARSERS}
    keys = [*_keys_in(arguments), *_keys_in(variables)]

    def complain(problem: str) -> None:
        if warn is None:
            raise SettingsError(redact(problem, keys)) from None
        warn(f"{redact(problem, keys)} It is ignored.")

    file = file or find_file(environ)
    written = _read_file(file, complain)
    keys += _keys_in(written)
    given = _parse(arguments, str, keys, complain)
    exported = _parse(variables, variable_for, keys, complain)
    stored = _parse(written, lambda name: f"{name} in {file}", keys, complain)
    if file is not None:
        stored.update(_paths_beside(file, stored))

    if packed:
        for address, key in zip(ADDRESS_SETTINGS, KEY_SETTINGS):
            if key in stored:
                exported.pop(address, None)
    layers = [given, stored, exported] if packed else [given, exported, stored]
    values = {name: value for layer in reversed(layers) for name, value in layer.items()}

    merged = Settings(**values)
    for role, address, key in zip(ROLES, ADDRESS_SETTINGS, KEY_SETTINGS):
        origin = next((layer for layer in layers if key in layer), None)
        url = merged.server(role).url
        bound = origin is stored or address in (origin or {})
        if url == _UNUSABLE_URL:
            values.pop(address, None)
            values.pop(key, None)  # it was meant for that server, not for the default one
        elif origin and bound and url != Settings(**origin).server(role).url:
            del values[key]
            place = file if origin is stored else variable_for(key)
            (warn or warn_once)(
                f"the key in {place} is not sent to the {role}'s server, whose address was given"
                f" somewhere else. If it needs a key, set {key} where {address} is set."
            )
    return Settings(**{**default_efforts(merged), **values})


def _keys_in(raw: Mapping[str, Any]) -> list[str]:
    typed = (raw.get(name) for name in KEY_SETTINGS)
    return [key.strip() for key in typed if isinstance(key, str) and key.strip()]


def find_file(environ: Mapping[str, str]) -> Path | None:
    """The settings file that applies when none is named."""
    if environ.get("EDAMAME_SETTINGS"):
        return Path(environ["EDAMAME_SETTINGS"])
    return Path(FILE_NAME) if Path(FILE_NAME).is_file() else None


def _read_file(file: Path | None, complain: Warn) -> _Layer:
    if file is None:
        return {}
    try:
        values = json.loads(read_text(file))
        if not isinstance(values, dict):
            raise InputError(f"{file} must hold one JSON object.")
        check_version(values.pop("version", FILE_VERSION), FILE_VERSION, file)
        return values
    except InputError as error:
        complain(str(error))
    except json.JSONDecodeError as error:
        complain(f"{file} is not valid JSON: {error.msg}, at line {error.lineno}.")
    except (OSError, UnicodeError) as error:
        complain(f"{file} cannot be read: {getattr(error, 'strerror', 'it is not UTF-8')}.")
    return {}


def _parse(
    raw: Mapping[str, Any], label: Callable[[str], str], keys: list[str], complain: Warn
) -> _Layer:
    values: _Layer = {}
    for name, value in raw.items():
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        if name not in PARSERS:
            complain(f"{label(name)} is not a setting. The settings are {', '.join(PARSERS)}.")
            continue
        if name in ADDRESS_SETTINGS:
            values[name] = _UNUSABLE_URL  # until it passes
        if name not in KEY_SETTINGS and holds_key(str(value), keys):
            complain(f"{label(name)} holds an API key, which belongs only in a key's own setting.")
            continue
        try:
            values[name] = PARSERS[name](value)
        except ValueError as expected:
            # A key, an address or options are never echoed: any of them may hold a secret.
            private = name in (*KEY_SETTINGS, *ADDRESS_SETTINGS) or name.endswith("_options")
            shown = "" if private else f", not {value!r:.60}"
            complain(f"{label(name)} must be {expected}{shown}.")
    return values


def _paths_beside(file: Path, stored: _Layer) -> _Layer:
    """The paths in a settings file, made absolute from that file's folder."""

    def beside(path: str) -> str:
        return str(file.absolute().parent / os.path.expanduser(path))  # noqa: PTH111

    paths: _Layer = {name: beside(stored[name]) for name in _PATHS if name in stored}
    for name in _FUNCTIONS:
        place, _, function = stored.get(name, "").rpartition(":")
        if place.endswith(".py"):
            paths[name] = f"{beside(place)}:{function}"
    return paths
