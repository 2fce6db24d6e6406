"""The models that play: the environment's, or those typed into the page. Keys stay in memory."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import anyio
from pydantic import TypeAdapter

from fallback.errors import InputError

from ..agents.policies import KEYLESS, OFFERED, POLICIES, policy_for
from ..llm.model import Fault
from ..settings import ADDRESS_SETTINGS, KEY_SETTINGS, OPENAI_URL, ROLES, Settings
from ..testing.server import is_stand_in
from .choices import MODEL_SETTINGS, OPTION_SETTINGS, Choices, ChoicesWithKeys, refuse_key
from .files import FileFormat
from .limits import Refusal

_LISTING_SECONDS = 15
_SERVERS = tuple(zip(ROLES, ADDRESS_SETTINGS, KEY_SETTINGS))
_KEY_FLAGS = ("had_key", "had_backup_key", "had_listener_key")


class _StoredChoices(Choices):
    had_key: bool = False
    had_backup_key: bool = False
    had_listener_key: bool = False


_FORMAT = FileFormat("edamame-model", 2, TypeAdapter(_StoredChoices))


@dataclass(frozen=True)
class _Typed:
    choices: _StoredChoices
    values: Settings  # the choices, parsed
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)  # by role

    @property
    def lost(self) -> list[str]:
        """The roles whose key was typed before the last restart."""
        had = (role for role, flag in zip(ROLES, _KEY_FLAGS) if getattr(self.choices, flag))
        return [role for role in had if role not in self.keys]


class Provider:
    def __init__(self, started_with: Settings, path: Path) -> None:
        self._base = replace(started_with, track="auto")
        self._path = path
        self._lock = threading.Lock()
        self._typed = _Typed(_StoredChoices(), Settings())
        self.problem = ""
        self.revision = secrets.token_hex(8)  # new at every change, and at every start
        try:
            if path.exists():
                stored = _FORMAT.read(path)
                self._typed = _Typed(stored, stored.parsed())
        except InputError as error:
            self.problem = f"The saved model settings are not used: {str(error).rstrip('.')}."

    @property
    def settings(self) -> Settings:
        """While a typed key is lost there is no model, so that nothing is spent in its place."""
        typed = self._typed
        settings = self._merged(typed)
        return settings.without_servers() if typed.lost else settings

    @property
    def key_lost(self) -> bool:
        return bool(self._typed.lost)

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

    def require_policy(self, name: str, *, duet: bool) -> None:
        if name not in (policies := self.policies(duet=duet)):
            need = "" if self.settings.has_model else " The others need a model."
            raise InputError(f"The policies for this game are: {', '.join(policies)}.{need}")

    def refuse_key(self, text: str, box: str) -> None:
        refuse_key(text, box, self._secrets)

    def choose(self, choices: ChoicesWithKeys) -> list[str]:
        """Returns a line for each key that a change of address left behind."""
        with self._lock:
            self._require_revision(choices.revision)
            before = self._merged(self._typed)
            self._keep(self._read(choices))
            after = self._merged(self._typed)
        moves = ((before.server(role), after.server(role)) for role in ROLES)
        left = (old.url for old, new in moves if old.key and not new.key and old.url != new.url)
        return [
            f"The key for {url} was dropped, since a key never goes to another address."
            for url in dict.fromkeys(left)
        ]

    def forget(self, revision: str | None = None) -> None:
        """Drop the typed keys and addresses. Model names, options and prices stay."""
        with self._lock:
            self._require_revision(revision)
            kept = _StoredChoices(
                **self._typed.choices.model_dump(exclude={*ADDRESS_SETTINGS, *_KEY_FLAGS})
            )
            self._keep(_Typed(kept, kept.parsed()))

    async def model_names(self, choices: ChoicesWithKeys, role: str) -> list[str]:
        from ..llm.client import list_models

        settings = self._merged(self._read(choices))
        if not settings.has_model:
            raise InputError("Type a key or a server address first.")
        try:
            with anyio.fail_after(_LISTING_SECONDS):
                return await list_models(settings, role)
        except TimeoutError:
            raise Refusal(502, f"The provider gave no list in {_LISTING_SECONDS} s.") from None
        except Fault as fault:
            raise Refusal(502, f"The provider gave no list: {fault}. {fault.advice}") from None

    def describe(self) -> dict[str, Any]:
        revision = self.revision  # read first, so that it is never newer than what it describes
        typed, settings = self._typed, self.settings
        if typed.lost:
            source = "lost"
        elif typed.keys or typed.values.has_model:
            source = "typed"
        else:
            source = "environment" if settings.has_model else "none"
        roles = [self._describe_role(typed, *names) for names in _SERVERS]
        return {
            "revision": revision,
            "source": source,
            "ready": settings.has_model,
            "has_typed_key": bool(typed.keys),
            "address": roles[0]["address"],
            "default_address": roles[0]["default_address"],
            "primary_model": settings.primary_model,
            "stand_in": is_stand_in(settings.server("primary").url),
            "defaults": {name: getattr(self._base, name) for name in MODEL_SETTINGS},
            "typed": typed.choices.model_dump(exclude=set(_KEY_FLAGS)),
            "roles": roles,
            "problem": self.problem,
        }

    def _describe_role(self, typed: _Typed, role: str, address: str, key: str) -> dict[str, Any]:
        settings = self._merged(typed)
        origin = "environment" if getattr(settings, key) else "none"
        first = role == ROLES[0]
        return {
            "name": role,
            "address_setting": address,
            "key_setting": key,
            "address": settings.server(role).url,
            "default_address": getattr(self._base, address) or (OPENAI_URL if first else None),
            "key": "lost" if role in typed.lost else "typed" if role in typed.keys else origin,
            "has_default_options": bool(getattr(self._base, f"{role}_options")),
        }

    @property
    def _secrets(self) -> tuple[str, ...]:
        return (*self._base.secrets, *self._typed.keys.values())

    def _keep(self, typed: _Typed) -> None:
        _FORMAT.write(self._path, typed.choices.model_dump())
        self._typed, self.problem, self.revision = typed, "", secrets.token_hex(8)

    def _require_revision(self, revision: str | None) -> None:
        if revision not in (None, self.revision):
            raise Refusal(412, "The model settings have changed since, so nothing was saved.")

    def _read(self, choices: ChoicesWithKeys) -> _Typed:
        """A blank key keeps the one typed before, but only for the address it was typed for."""
        before = self._typed
        values = choices.parsed(self._secrets)
        addresses = {name: getattr(values, name) or "" for name in ADDRESS_SETTINGS}
        stored = _StoredChoices(
            **{**choices.model_dump(exclude={*KEY_SETTINGS, "revision"}), **addresses}
        )
        keyless = _Typed(stored, values.without_keys())
        old, new = self._merged(before), self._merged(keyless)
        keys = {}
        for role, _, setting in _SERVERS:
            unmoved = old.server(role).url == new.server(role).url
            if key := getattr(values, setting) or (unmoved and before.keys.get(role)):
                keys[role] = key
        flags = {flag: role in keys for role, flag in zip(ROLES, _KEY_FLAGS)}
        return _Typed(stored.model_copy(update=flags), keyless.values, keys)

    def _merged(self, typed: _Typed) -> Settings:
        """A key of the environment never goes to an address that was typed into the page."""
        names = (*MODEL_SETTINGS, *OPTION_SETTINGS, *ADDRESS_SETTINGS)
        changes = {n: getattr(typed.values, n) for n in names if getattr(typed.choices, n)}
        on_typed_address = False
        for role, address, key in _SERVERS:
            own_address = getattr(self._base, address)
            on_typed_address = address in changes or (on_typed_address and not own_address)
            has_own = (own_address or getattr(self._base, key)) and not on_typed_address
            changes[key] = typed.keys.get(role) or (
                self._base.server(role).key if has_own else None
            )
        return replace(self._base, **changes)
