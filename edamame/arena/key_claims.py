"""A key in the environment that names no address goes to one address in a run, or to none."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fallback.errors import InputError

from ..settings import ADDRESS_SETTINGS, KEY_SETTINGS, ROLES, Settings, variable_for


class KeyClaim(NamedTuple):
    """A player would send the environment's key for this setting to this address."""

    setting: str
    url: str
    guessed: bool  # nobody said that the key is for this address


def environment_without_keys() -> dict[str, str]:
    variables = set(map(variable_for, KEY_SETTINGS))
    return {name: value for name, value in os.environ.items() if name not in variables}


def claims_of(settings: Settings, told: Settings) -> Iterator[KeyClaim]:
    """`told` is the same player, loaded with no key from the environment but those it names."""
    for role, address, setting in zip(ROLES, ADDRESS_SETTINGS, KEY_SETTINGS):
        key, url = (os.environ.get(variable_for(name), "").strip() for name in (setting, address))
        if key and key == getattr(settings, setting):
            guessed = not url and getattr(told, setting) != key
            yield KeyClaim(setting, settings.server(role).url, guessed)


def require_no_guess(players: Iterable[tuple[str, Iterable[KeyClaim]]]) -> None:
    claims = [(name, claim) for name, its_claims in players for claim in its_claims]
    for address, setting in zip(ADDRESS_SETTINGS, KEY_SETTINGS):
        rivals = [(name, claim) for name, claim in claims if claim.setting == setting]
        users = {claim.url: name for name, claim in reversed(rivals)}
        if len(users) > 1 and any(claim.guessed for _, claim in rivals):
            places = " or ".join(f"{url} ({users[url]})" for url in sorted(users))
            raise InputError(
                f"{variable_for(setting)} could be meant for {places}, so nothing was sent. "
                f"Name each player's key: put {setting} in its settings file, or its variable "
                f"after its name, as in mine.json:{setting}_env=MY_KEY. Or set "
                f"{variable_for(address)} to the one address that this key is for."
            )
