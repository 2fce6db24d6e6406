"""The efforts that a model gets when none is set."""

from __future__ import annotations

from .model import Settings

# gpt-oss cannot turn its thinking off, and at "high" it may think for longer than a move lasts.
_GPT_OSS = {"primary": "medium", "backup": "low"}


def default_efforts(settings: Settings) -> dict[str, str]:
    """By setting, for each role whose model the stock effort does not suit."""
    return {
        f"{role}_effort": effort
        for role, effort in _GPT_OSS.items()
        if "gpt-oss" in settings.model(role).lower()
    }
