"""What can be known of a framework class from its files. It may be an entry that `pack` wrote."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..agents.policies import policy_named
from ..engine.isolation import framework_folder
from ..engine.players import Job, Outsider
from ..files.text import read_text
from ..settings import FILE_NAME, Settings, load_settings
from .code_digest import class_digest, folder_digest
from .identity import settings_details
from .key_claims import KeyClaim, claims_of, environment_without_keys

_MANIFEST = "manifest.json"
# The settings count one by one, and without their keys. The others play no part.
_NOT_PLAYED = (FILE_NAME, _MANIFEST, "doctor.py", "requirements.txt")
# These count as they were packed: loading makes a path absolute, and drops a retired constant.
_AS_PACKED = ("gate", "choose_clue", "choose_guesses", "prompts", "notes", "lexicon", "tuning")


class Known(NamedTuple):
    details: dict[str, Any]
    team: str = ""  # a packed entry's name
    claims: tuple[KeyClaim, ...] = ()


def inspect_class(player: Outsider, job: Job) -> Known:
    module = player.name.split(".")[:-1]
    homes = [*([framework_folder(player.framework)] if player.framework else []), Path.cwd()]
    homes += [Path(place) for place in sys.path if place]
    ends = ("/".join(module) + ".py", "/".join(module) + "/__init__.py")
    home = next((h for h in homes if any((h / end).is_file() for end in ends)), homes[0])
    details: dict[str, Any] = {"class": player.name, "keywords": dict(player.keywords)}
    folder = home.joinpath(*module[:-1])
    if not all((folder / name).is_file() for name in (FILE_NAME, _MANIFEST)):
        return Known(details | {"source code": class_digest(home, module)})

    def load(environ: Mapping[str, str]) -> Settings:
        arguments, file = {"primary_model": player.keywords.get("version")}, folder / FILE_NAME
        # The entry gives its own warnings when it plays.
        return load_settings(
            arguments, environ=environ, file=file, packed=True, warn=lambda _: None
        )

    settings = load(os.environ)
    policy = (settings.for_guesser() if job == "guesser" else settings).policy
    with_models = settings.has_model and policy_named(policy or "").uses_models
    details |= settings_details(settings, with_models=with_models)
    with suppress(ValueError, TypeError):
        packed = json.loads(read_text(folder / FILE_NAME))
        details |= {name: packed[name] for name in _AS_PACKED if name in packed}
    details |= {"packed": True, "source code": folder_digest(folder, without=_NOT_PLAYED)}
    claims = claims_of(settings, load(environment_without_keys())) if with_models else ()
    return Known(details, folder.name, tuple(claims))
