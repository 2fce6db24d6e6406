"""The model that plays: the environment's, or one typed into the page. Keys stay in memory."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import anyio
from pydantic import BaseModel, Field, SecretStr, StringConstraints, TypeAdapter

from fallback.errors import InputError

from ..agents.policies import KEYLESS, OFFERED, POLICIES, policy_for
from ..llm.model import Fault
from ..settings import OPENAI_URL, Settings, load_settings
from .files import FileFormat
from .limits import Refusal

_MODELS = ("primary_model", "backup_model", "listener_model")
_LISTING_SECONDS = 15
_SHORTEST_SECRET = 8  # anything shorter is a local server's placeholder

_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
_Dollars = Annotated[float, Field(ge=0, le=1e6)]


class Price(BaseModel):
    """Dollars per million tokens."""

    input: _Dollars
    output: _Dollars


class Choices(BaseModel):
    """What the player typed, but for the key. A blank leaves the server's own setting."""

    base_url: _Text = ""
    primary_model: _Text = ""
    backup_model: _Text = ""
    listener_model: _Text = ""
    prices: dict[_Text, Price] = {}


class ChoicesWithKey(Choices):
    api_key: SecretStr = SecretStr("")


class _Stored(Choices):
    had_key: bool = False


_FORMAT = FileFormat("edamame-model", 1, TypeAdapter(_Stored))


@dataclass(frozen=True)
class _Typed:
    choices: _Stored
    key: SecretStr | None = None


class Provider:
    def __init__(self, started_with: Settings, path: Path) -> None:
        self._base = replace(started_with, track="auto")
        self._path = path
        self._lock = threading.Lock()
        self._typed = _Typed(_Stored())
        self.problem = ""
        try:
            if path.exists():
                self._typed = _Typed(_FORMAT.read(path))
                _validated(self._typed.choices.model_dump(include={"base_url", *_MODELS}))
        except InputError as error:
            self._typed = _Typed(_Stored())
            self.problem = f"The saved model settings are not used: {error}."

    @property
    def settings(self) -> Settings:
        return self._settings_for(self._typed)

    @property
    def key_lost(self) -> bool:
        """A key was typed before the last restart. Nothing is spent in its place."""
        typed = self._typed
        return typed.choices.had_key and typed.key is None

    @property
    def prices(self) -> dict[str, tuple[float, float]]:
        return {name: (p.input, p.output) for name, p in self._typed.choices.prices.items()}

    def policies(self, *, duet: bool) -> list[str]:
        """The policies that can play now, the default first."""
        settings = self.settings
        if not settings.has_model:
            return [KEYLESS.name]
        usable = [name for name in OFFERED if POLICIES[name].plays_duet or not duet]
        default = settings.policy if settings.policy in usable else None
        default = policy_for(replace(settings, policy=default), duet=duet).name
        return sorted(usable, key=lambda policy: policy != default)

    def choose(self, choices: ChoicesWithKey) -> None:
        with self._lock:
            self._keep(self._read(choices))

    def forget(self) -> None:
        """Drop the typed key and address. Model names and prices stay."""
        with self._lock:
            blanks = {"base_url": "", "had_key": False}
            self._keep(_Typed(self._typed.choices.model_copy(update=blanks)))

    async def model_names(self, choices: ChoicesWithKey) -> list[str]:
        from ..llm.client import list_models

        settings = self._settings_for(self._read(choices))
        if not settings.has_model:
            raise InputError("Type a key or a server address first.")
        try:
            with anyio.fail_after(_LISTING_SECONDS):
                return await list_models(settings)
        except TimeoutError:
            raise Refusal(502, f"The provider gave no list in {_LISTING_SECONDS} s.") from None
        except Fault as fault:
            raise Refusal(502, f"The provider gave no list: {fault}. {fault.advice}") from None

    def describe(self) -> dict[str, Any]:
        typed, settings = self._typed, self.settings
        default_address = self._base.base_url or OPENAI_URL
        if self.key_lost:
            source = "lost"
        elif typed.key or typed.choices.base_url:
            source = "typed"
        else:
            source = "environment" if settings.has_model else "none"
        return {
            "source": source,
            "ready": settings.has_model,
            "has_typed_key": typed.key is not None,
            "address": typed.choices.base_url or default_address,
            "default_address": default_address,
            "primary_model": settings.primary_model,
            "defaults": {name: getattr(self._base, name) for name in _MODELS},
            "typed": typed.choices.model_dump(exclude={"had_key"}),
            "problem": self.problem,
        }

    def _keep(self, typed: _Typed) -> None:
        _FORMAT.write(self._path, typed.choices.model_dump())
        self._typed, self.problem = typed, ""

    def _read(self, choices: ChoicesWithKey) -> _Typed:
        """A blank key keeps the one typed before, but only for the address it was typed for."""
        before = self._typed
        new_key = choices.api_key.get_secret_value().strip()
        secrets = [new_key, self._base.api_key, before.key and before.key.get_secret_value()]
        shown = choices.model_dump_json(exclude={"api_key"})
        if any(key and len(key) >= _SHORTEST_SECRET and key in shown for key in secrets):
            raise InputError("The API key is in another box too. It belongs only in its own.")
        given = choices.model_dump(include={"base_url", *_MODELS})
        checked = _validated({**given, "api_key": new_key})
        address = (checked.base_url or "") if choices.base_url else ""
        same_address = address == before.choices.base_url
        key = SecretStr(new_key) if new_key else before.key if same_address else None
        stored = {**given, "base_url": address, "prices": choices.prices}
        return _Typed(_Stored(**stored, had_key=key is not None), key)

    def _settings_for(self, typed: _Typed) -> Settings:
        choices = typed.choices
        named = {name: getattr(choices, name) for name in _MODELS if getattr(choices, name)}
        settings = replace(self._base, **named)
        if choices.had_key and typed.key is None:
            return replace(settings, api_key=None, base_url=None)
        if typed.key is None and not choices.base_url:
            return settings
        # The environment's key is left behind: it never goes to an address typed into the page.
        key = typed.key.get_secret_value() if typed.key else None
        return replace(settings, api_key=key, base_url=choices.base_url or settings.base_url)


def _validated(values: dict[str, Any]) -> Settings:
    try:
        return load_settings(values, environ={})
    except InputError as error:
        message = str(error).replace("api_key", "The key").replace("base_url", "The server")
        raise InputError(message) from None
