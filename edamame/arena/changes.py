"""What differs between two teams, and between two experiments."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..agents.policies import policy_named
from ..engine.players import JOBS
from .identity import is_for_models

_MOST_DIFFERENCES = 8
_UNSET = "unset"

_Details = Mapping[str, Any]
_Seats = Mapping[str, _Details]


class Contrast(NamedTuple):
    """One thing that differs, with its value for the entry and for the baseline."""

    what: str
    entry: str
    baseline: str
    seats: tuple[str, ...] = ()  # those that it differs in; none for a rule of the run


def team_changes(entry: _Seats, baseline: _Seats) -> list[Contrast]:
    """Everything that differs, and each thing once, however many details follow from it."""
    seats: dict[tuple[str, str, str], list[str]] = {}
    for job in JOBS:
        ours, theirs = _choices(entry, job), _choices(baseline, job)
        names = list({**ours, **theirs})
        if ours["player"] != theirs["player"]:
            names = ["player"]
            for seat in (ours, theirs):
                seat["player"] = seat["player"] or seat.get("policy")
        elif ("base_url" in ours) != ("base_url" in theirs):  # only one of them asks models
            names = [name for name in names if not is_for_models(name) and name != "model client"]
        for name in names:
            values = _shown(ours.get(name)), _shown(theirs.get(name))
            if values[0] != values[1]:
                seats.setdefault((name, *values), []).append(job)
    changes = [Contrast(*change, tuple(jobs)) for change, jobs in seats.items()]
    if any(change.what == "policy" and change.seats == ("guesser",) for change in changes):
        return [change for change in changes if change.what != "guesser_policy"]
    return changes


def rule_changes(entry: Mapping[str, Any], baseline: Mapping[str, Any]) -> list[Contrast]:
    """Between the descriptions of two experiments, apart from their teams."""
    names = (name for name in entry if name not in ("teams", "stop_early"))
    values = ((name, _shown(entry[name]), _shown(baseline[name])) for name in names)
    return [Contrast(*change) for change in values if change[1] != change[2]]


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


def _choices(team: _Seats, job: str) -> dict[str, Any]:
    """A seat's details as a user would have set them, without those that others imply."""
    choices = dict(team.get(job, {}))
    partner, path = choices.pop("partner", None), choices.pop("class", None)
    choices["player"] = "a packed entry" if choices.pop("packed", None) else partner or path
    choices.pop("constants", None)
    choices.pop("slips", None)
    for group in ("tuning", "keywords"):
        if isinstance(choices.get(group), dict):
            choices.update(choices.pop(group))
    for role, before in (("listener", "backup_base_url"), ("backup", "base_url")):
        if choices.get(f"{role}_base_url") == choices.get(before):
            choices.pop(f"{role}_base_url", None)
    # A value that only spells out the default is no change, nor is a setting that a release added.
    cap = policy_named(str(team.get("codemaster", {}).get("policy"))).max_number
    for name, default in (("max_number", cap), ("teammate", "auto")):
        if choices.get(name) == default:
            choices.pop(name, None)
    return choices


def _shown(value: Any) -> str:
    if value is None:
        return _UNSET
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True)
