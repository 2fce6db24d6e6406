"""What makes one experiment another: the details of a player, and how two descriptions differ."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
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

_KEYLESS_SETTINGS = ("track", "rules", "banned", "names", "tuning", "max_number")
_ROOT = Path(__file__).parents[2]
# A checkout can be edited, its gates included, with no change of version.
_CODE_THAT_PLAYS = (
    *(f"edamame/{package}/**/*.py" for package in ("agents", "gates", "strategy")),
    "edamame/llm/prompts.py",
    "edamame/llm/replies.py",
    "fallback/*.py",
    "fallback/legality/*.py",
    "fallback/lexicon/*.py",
    "fallback/search/*.py",
    "fallback/data/*.txt",
)
_MOST_DIFFERENCES = 8


def details_of(settings: Settings, policy: Policy) -> dict[str, Any]:
    """All that changes how one of our policies plays, and no key. A file counts by its contents."""
    details = {
        name: value
        for name, value in settings.to_json().items()
        if name != "version" and (policy.uses_models or name in _KEYLESS_SETTINGS)
    }
    details.update(fingerprints(settings), policy=policy.name, **keyless_details(settings))
    if policy.uses_models:
        texts = instructions_for(settings)
        prompts = [texts.for_task(task, mode) for task in TASKS for mode in get_args(Mode)]
        details.update(prompts=_digest(ascii(prompts).encode()), has_model=settings.has_model)
        details.update(zip(ADDRESS_SETTINGS, (settings.server(role).url for role in ROLES)))
    return details


def keyless_details(settings: Settings) -> dict[str, str]:
    return {
        "lexicon": file_digest(Path(settings.lexicon or BUNDLED).expanduser()),
        "constants": _digest(ascii(asdict(settings.tuning)).encode()),
        "source code": _code_digest(),
    }


def contents_of(settings: Settings) -> dict[str, str]:
    """What each process reads from disk for itself, and so may find changed."""
    return {**fingerprints(settings), "source code": _code_digest()}


def file_digest(*files: Path) -> str:
    def contents(file: Path) -> bytes:
        data = file.read_bytes()
        # Git gives text other line ends on Windows.
        return data.replace(b"\r\n", b"\n") if file.suffix in (".py", ".txt") else data

    return _digest(b"".join(map(contents, files)))


def differences(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str:
    """What differs between two tournaments' descriptions, with both values. Empty if nothing."""
    first, second = dict(_leaves(ours)), dict(_leaves(theirs))
    places: dict[tuple[str, str, str], list[str]] = {}  # one change often shows in every seat
    for place, name in {**first, **second}:
        values = [str(side.get((place, name), "not set")) for side in (first, second)]
        if values[0] != values[1]:
            places.setdefault((name, values[0], values[1]), []).append(place)
    found = [
        f"{where[0]}{name} is {old}, not {'unset' if new == 'not set' else new}"
        for (name, old, new), where in places.items()
    ]
    if len(ours["teams"]) != len(theirs["teams"]):
        found = [f"number of teams is {len(ours['teams'])}, not {len(theirs['teams'])}"]
    more = [f"and {len(found) - _MOST_DIFFERENCES} more"] if found[_MOST_DIFFERENCES:] else []
    return "; ".join([*found[:_MOST_DIFFERENCES], *more])


def _leaves(setup: Mapping[str, Any]) -> Iterator[tuple[tuple[str, str], Any]]:
    def flat(place: str, items: Iterable[tuple[str, Any]]) -> Iterator[tuple[tuple[str, str], Any]]:
        for name, value in items:
            if isinstance(value, dict):
                yield (place, name), json.dumps(value, sort_keys=True)
            elif value is not None:
                yield (place, name), value

    yield from flat("", (item for item in setup.items() if item[0] != "teams"))
    for number, team in enumerate(setup["teams"], 1):
        yield from flat(f"team {number} ", (item for item in team.items() if item[0] != "details"))
        for job, details in team["details"].items():
            yield from flat(f"team {number} {job} ", details.items())


@cache
def _code_digest() -> str:
    files = (file for pattern in _CODE_THAT_PLAYS for file in _ROOT.glob(pattern))
    return file_digest(*sorted(files, key=Path.as_posix))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
