"""The one settings model: arguments, then the environment, then a file, then defaults.

It uses the standard library alone, so an entry can read its settings whatever is installed.
"""

from .keys import holds_key
from .loading import FILE_NAME, load_settings, variable_for
from .model import (
    ADDRESS_SETTINGS,
    KEY_SETTINGS,
    OPENAI_URL,
    ROLES,
    Server,
    Settings,
    SettingsError,
)

__all__ = [
    "ADDRESS_SETTINGS",
    "FILE_NAME",
    "KEY_SETTINGS",
    "OPENAI_URL",
    "ROLES",
    "Server",
    "Settings",
    "SettingsError",
    "holds_key",
    "load_settings",
    "variable_for",
]
