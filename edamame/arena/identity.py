"""A player's details: all the settings, code and data that it runs, and no key."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, get_args

from fallback.lexicon import BUNDLED

from ..agents.custom import fingerprints, instructions_for
from ..agents.policies import Policy
from ..game.views import Mode
from ..llm.instructions import TASKS
from ..settings import ADDRESS_SETTINGS, ROLES, Settings
from .code_digest import Files, agent_files, own_digest, own_files

# Whatever does not start like this counts for every policy, so a new setting cannot be forgotten.
_FOR_MODELS = (*ROLES, "base_url", "move_", "wall", "assassin_veto", "prompts", "has_model")


def is_for_models(detail: str) -> bool:
    return detail.startswith(_FOR_MODELS)


def details_of(settings: Settings, policy: Policy) -> dict[str, Any]:
    """For one of our policies. A file counts by its contents, and not by its place."""
    details = {
        **settings_details(settings, with_models=policy.uses_models),
        **contents_of(settings, agent_files(with_models=policy.uses_models)),
        "policy": policy.name,
        "lexicon": _lexicon_digest(settings.lexicon),
        "constants": _digest(ascii(asdict(settings.tuning)).encode()),
    }
    if policy.uses_models:
        texts = instructions_for(settings)
        prompts = [texts.for_task(task, mode) for task in TASKS for mode in get_args(Mode)]
        details["prompts"] = _digest(ascii(prompts).encode())
    return details


def settings_details(settings: Settings, *, with_models: bool) -> dict[str, Any]:
    details = {name: value for name, value in settings.to_json().items() if name != "version"}
    details.update(zip(ADDRESS_SETTINGS, (settings.server(role).url for role in ROLES)))
    details["has_model"] = settings.has_model
    return {name: v for name, v in details.items() if with_models or not is_for_models(name)}


def partner_details(module: str) -> dict[str, str]:
    """For a partner of the arena's own, which lives in this module."""
    return {"lexicon": _lexicon_digest(None), "source code": own_digest(own_files(module))}


def contents_of(settings: Settings, code: Mapping[str, Files]) -> dict[str, str]:
    """What each process reads from disk for itself, and so may find changed."""
    return {**fingerprints(settings), **{name: own_digest(files) for name, files in code.items()}}


def _lexicon_digest(path: str | None) -> str:
    return _digest(Path(path).expanduser().read_bytes()) if path else _bundled_digest()


@cache
def _bundled_digest() -> str:
    """A process keeps the lexicon that it has loaded, so it reads the file once."""
    return _digest(BUNDLED.read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
