"""The settings, and the server that each role asks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from fallback.errors import InputError

from ..tuning import TUNED, Tuning
from . import keys, values

OPENAI_URL = "https://api.openai.com/v1"
FILE_VERSION = 1

# A role with no address of its own uses the server of the role before it.
ROLES = ("primary", "backup", "listener")
ADDRESS_SETTINGS = ("base_url", "backup_base_url", "listener_base_url")
KEY_SETTINGS = ("api_key", "backup_api_key", "listener_api_key")


class SettingsError(InputError):
    """A setting cannot be used. The message names it and where it came from."""


@dataclass(frozen=True)
class Server:
    """An address, and the key that was given for it."""

    url: str = OPENAI_URL
    key: str | None = field(default=None, repr=False)


def _setting(default: Any, parse: Callable[[Any], Any]) -> Any:
    secret, unhashable = parse is values.key, parse is values.options
    return field(default=default, repr=not secret, hash=not unhashable, metadata={"parse": parse})


@dataclass(frozen=True)
class Settings:
    """Build one with `load_settings`, which validates it. docs/settings.md explains each field."""

    policy: str | None = _setting(None, values.name)  # agents/policies knows the names
    api_key: str | None = _setting(None, values.key)
    base_url: str | None = _setting(None, values.url)
    primary_model: str = _setting("gpt-5.6-sol", values.line)
    backup_model: str = _setting("gpt-5.6-terra", values.line)
    listener_model: str | None = _setting(None, values.line)
    primary_effort: str = _setting("high", values.line)
    backup_effort: str = _setting("none", values.line)
    primary_timeout: float = _setting(45.0, values.seconds)
    backup_timeout: float = _setting(15.0, values.seconds)
    wall: float = _setting(50.0, values.seconds)
    move_requests: int = _setting(18, values.count)
    move_tokens: int = _setting(60_000, values.count)
    guesser_policy: str | None = _setting(None, values.name)
    teammate: str = _setting("auto", values.one_of("auto", "own", "stranger"))
    track: str = _setting("auto", values.one_of("auto", "single-team", "two-team"))
    rules: str = _setting("strict", values.one_of("strict", "table"))
    lexicon: str | None = _setting(None, values.line)
    banned: tuple[str, ...] = _setting((), values.words)
    names: bool = _setting(True, values.switch)
    backup_base_url: str | None = _setting(None, values.url)
    backup_api_key: str | None = _setting(None, values.key)
    listener_base_url: str | None = _setting(None, values.url)
    listener_api_key: str | None = _setting(None, values.key)
    primary_options: Mapping[str, Any] | None = _setting(None, values.options)
    backup_options: Mapping[str, Any] | None = _setting(None, values.options)
    listener_options: Mapping[str, Any] | None = _setting(None, values.options)
    assassin_veto: float = _setting(0.1, values.chance)
    gate: str | None = _setting(None, values.function)
    choose_clue: str | None = _setting(None, values.function)
    choose_guesses: str | None = _setting(None, values.function)
    max_number: int | None = _setting(None, values.clue_number)
    prompts: str | None = _setting(None, values.line)
    notes: str | None = _setting(None, values.line)
    tuning: Tuning = _setting(TUNED, values.tuning)  # noqa: RUF009

    @property
    def has_model(self) -> bool:
        """A base URL with no key counts, since local servers need none."""
        return any(getattr(self, name) for name in (*ADDRESS_SETTINGS, *KEY_SETTINGS))

    def for_guesser(self) -> Settings:
        """With the guesser's policy as `policy`."""
        return replace(self, policy=self.guesser_policy or self.policy)

    def server(self, role: str) -> Server:
        """Where a role's requests go. A key is inherited only along with its address."""
        servers: list[Server] = []
        for url_setting, key_setting in zip(ADDRESS_SETTINGS, KEY_SETTINGS):
            url = getattr(self, url_setting) or (servers[-1].url if servers else OPENAI_URL)
            inherited = next((known.key for known in reversed(servers) if known.url == url), None)
            servers.append(Server(url, getattr(self, key_setting) or inherited))
        return servers[ROLES.index(role)]

    def model(self, role: str) -> str:
        return getattr(self, f"{role}_model") or self.backup_model

    @property
    def secrets(self) -> tuple[str, ...]:
        """Every API key that is set."""
        return tuple(filter(None, (getattr(self, name) for name in KEY_SETTINGS)))

    def redact(self, text: str) -> str:
        return keys.redact(text, self.secrets)

    def without_keys(self) -> Settings:
        return replace(self, api_key=None, backup_api_key=None, listener_api_key=None)

    def without_servers(self) -> Settings:
        """With no key and no address, so that no request can be sent."""
        keyless = self.without_keys()
        return replace(keyless, base_url=None, backup_base_url=None, listener_base_url=None)

    def to_json(self, *, with_key: bool = False) -> dict[str, Any]:
        """The contents of a settings file."""
        shown = {n: getattr(self, n) for n in PARSERS if with_key or n not in KEY_SETTINGS}
        shown["tuning"] = self.tuning.changes() or None
        return {"version": FILE_VERSION, **{n: v for n, v in shown.items() if v is not None}}


PARSERS = {setting.name: setting.metadata["parse"] for setting in fields(Settings)}
