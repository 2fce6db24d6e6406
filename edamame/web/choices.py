"""What a player may type into the model dialog. No field names a file or code to load."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Optional

from pydantic import BaseModel, ConfigDict, Field, SecretStr, StringConstraints

from fallback.errors import InputError

from ..settings import ADDRESS_SETTINGS, KEY_SETTINGS, ROLES, Settings, holds_key, load_settings

MODEL_SETTINGS = tuple(f"{role}_model" for role in ROLES)
OPTION_SETTINGS = tuple(f"{role}_options" for role in ROLES)

_BOXES = {
    setting: f"The {role}'s {box}"
    for settings, box in (
        (ADDRESS_SETTINGS, "server address"),
        (KEY_SETTINGS, "API key"),
        (MODEL_SETTINGS, "model name"),
        (OPTION_SETTINGS, "request options"),
    )
    for role, setting in zip(ROLES, settings)
}

_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
_Json = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]
_Dollars = Annotated[float, Field(ge=0, le=1e6)]


class Price(BaseModel):
    """Dollars per million tokens."""

    input: _Dollars
    output: _Dollars


class Choices(BaseModel):
    """All but the keys. A blank leaves the setting that the server was started with."""

    base_url: _Text = ""
    backup_base_url: _Text = ""
    listener_base_url: _Text = ""
    primary_model: _Text = ""
    backup_model: _Text = ""
    listener_model: _Text = ""
    primary_options: _Json = ""
    backup_options: _Json = ""
    listener_options: _Json = ""
    prices: dict[_Text, Price] = {}

    def parsed(self, keys: Iterable[str] = ()) -> Settings:
        """The typed values as settings. A message names the box at fault, and never a key."""
        typed: dict[str, Any] = {name: getattr(self, name, "") for name in _BOXES}
        secrets = {n: typed.pop(n) for n in KEY_SETTINGS}
        secrets = {n: key.get_secret_value().strip() for n, key in secrets.items() if key}
        known = [*keys, *filter(None, secrets.values())]
        for name, text in typed.items():
            refuse_key(text, _BOXES[name], known)
        for model in self.prices:
            refuse_key(model, "A priced model's name", known)
        try:
            return load_settings({**typed, **secrets}, environ={})
        except InputError as error:
            name, _, rest = str(error).partition(" ")
            raise InputError(f"{_BOXES.get(name, name)} {rest}") from None


class ChoicesWithKeys(Choices):
    model_config = ConfigDict(extra="forbid")

    revision: Optional[str] = None  # of the settings that these were typed over
    api_key: SecretStr = SecretStr("")
    backup_api_key: SecretStr = SecretStr("")
    listener_api_key: SecretStr = SecretStr("")


def refuse_key(text: str, box: str, keys: Iterable[str]) -> None:
    """Whatever is typed outside a key's own box is saved or shown."""
    if holds_key(text, keys) or holds_key(text.lower(), map(str.lower, keys)):
        raise InputError(f"{box} holds an API key. A key belongs only in a box for a key.")
