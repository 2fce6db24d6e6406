"""The player syntax: `NAME[:option=value,...]`, for a policy, an entry, a partner or a class."""

from __future__ import annotations

import json
import os
import random
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fallback.errors import InputError
from fallback.lexicon import Lexicon

from ..agents.custom import lexicon_of, require_usable, without_customs
from ..agents.policies import POLICIES, policy_for
from ..engine.isolation import require_loadable
from ..engine.players import JOBS, Edamame, Job, Outsider, Player
from ..llm.cache.folder import Cache
from ..settings import (
    FILE_NAME,
    KEY_SETTINGS,
    ROLES,
    Settings,
    holds_key,
    load_settings,
    variable_for,
)
from ..settings.loading import find_file
from ..tuning import CONSTANTS, RETIRED, Tuning
from .code_digest import Files, agent_files
from .erratic import Habits
from .identity import contents_of, details_of, partner_details
from .key_claims import KeyClaim, claims_of, environment_without_keys
from .options import split_options
from .outsiders import inspect_class
from .racer import Racer
from .sparring import Sparring

_SECRET = re.compile(r"(^|_)(api_?key|key|token|secret|password)$", re.IGNORECASE)
_PARTNERS: dict[str, Callable[[Mapping[str, str]], Habits | Racer | Sparring]] = {
    "wordllama": partial(Sparring.parse, "wordllama"),
    "random": partial(Sparring.parse, "random"),
    "erratic": Habits.parse,
    "racer": Racer.parse,
}
_NAMES = (*POLICIES, "stock", *_PARTNERS)


@dataclass(frozen=True)
class Contestant:
    """`make` builds a player for one seat of one game; its dice are seeded for that seat alone.

    To reach a worker it must be picklable: a module's function, or a `partial` of one.
    """

    name: str
    make: Callable[[Job, random.Random], Player]
    details: Mapping[str, Any] = field(default_factory=dict)  # whatever else changes its play
    models: tuple[str, ...] = ()  # those that it sends requests to
    key_claims: tuple[KeyClaim, ...] = ()


class _Draft(NamedTuple):
    """A contestant whose `make` takes its final name first."""

    name: str
    make: Callable[[str, Job, random.Random], Player]
    details: Mapping[str, Any]
    models: tuple[str, ...] = ()
    key_claims: tuple[KeyClaim, ...] = ()


@dataclass(frozen=True)
class PlayerParser:
    duet: bool = False
    framework: Path | None = None
    rules: str | None = None
    cache: Cache | None = None
    entries: tuple[Path, ...] = ()  # the run's settings files; `stock` follows the first

    def beside(self, texts: Iterable[str | None]) -> PlayerParser:
        """A parser that knows which of these players are entries."""
        kinds = (_kind_and_options(text)[0] for text in texts if text)
        files = (
            _settings_file(kind)
            for kind in kinds
            if kind.lower() not in _NAMES and not holds_key(kind)
        )
        return replace(self, entries=tuple(filter(None, files)))

    def parse(
        self, text: str | None, job: Job, *, both_seats: bool = False, **more_options: str
    ) -> Contestant:
        """With no text, the default policy.

        A policy that is named for `both_seats` leaves the guesser to `guesser_policy`, if set.
        """
        kind, rest = _kind_and_options(text or "")
        entry = None if text is None or kind.lower() in _NAMES else _settings_file(kind)
        if holds_key(kind):
            raise InputError("An API key is not a player. Put it in the environment.")
        if entry:
            kind = self._entry_name(entry, kind)
        elif "." not in kind:
            kind = kind.lower()
        if text is not None and not entry and "." not in kind and kind not in _NAMES:
            raise InputError(
                f"{kind.partition('=')[0][:24]!r} is not a player. Name one of "
                f"{', '.join(_NAMES)}; a folder or file of settings; or a class such as "
                "players.mine.AIGuesser. Options follow a colon."
            )
        options = split_options(rest, kind) | more_options
        _refuse_secrets(kind, options)
        label = options.pop("name", "")
        name = _spelled(kind, options)
        if entry:
            player = self._ours(name, "", job, options, entry)
        elif "." in kind:
            player = self._outsider(kind, job, options)
        elif kind in _PARTNERS:
            player = _partner(name, kind, job, options)
        else:
            player = self._ours(name, kind, job, options, both_seats=both_seats)
        name = label or player.name
        make = partial(player.make, name)
        return Contestant(name, make, player.details, player.models, player.key_claims)

    def _entry_name(self, file: Path, typed: str) -> str:
        """Its project's name, unless another entry in the run has that too."""
        name = project_name(file)
        namesakes = {other.resolve() for other in self.entries if project_name(other) == name}
        return Path(typed).as_posix() if len(namesakes) > 1 else name

    def _ours(
        self,
        name: str,
        kind: str,
        job: Job,
        options: Mapping[str, str],
        entry: Path | None = None,
        *,
        both_seats: bool = False,
    ) -> _Draft:
        only, without = (_plus_list(options.get(word, "")) for word in ("only", "without"))
        given = {n: value for n, value in options.items() if n not in ("only", "without")}
        settings = self._settings(kind, given, entry, os.environ)
        if kind in POLICIES and not both_seats and "guesser_policy" not in given:
            settings = replace(settings, guesser_policy=None)
        require_usable(settings, duet=self.duet, gives_clues=job == "codemaster")
        project = None if entry or "settings" in given else find_file(os.environ)
        if project and _brings_own_work(settings, kind, self.duet):
            name = _spelled(
                project_name(project), {**options, **({"policy": kind} if kind else {})}
            )
        settings = _for_seat(settings, job, self.duet)
        policy = policy_for(settings, duet=self.duet)
        if name in ("", kind) and kind != "stock":
            name = policy.name
        details = details_of(settings, policy)
        details["sources"] = _lexicon(settings, only, without).sources
        code = agent_files(with_models=policy.uses_models)
        make = partial(_make_ours, settings, only, without, code, contents_of(settings, code))
        if not (policy.uses_models and settings.has_model):
            return _Draft(name, make, details)
        models = tuple(dict.fromkeys(map(settings.model, ROLES)))
        told = self._settings(kind, given, entry, environment_without_keys())
        claims = () if self.cache and self.cache.only else tuple(claims_of(settings, told))
        return _Draft(name, make, details, models, claims)

    def _settings(
        self, kind: str, given: Mapping[str, str], entry: Path | None, environ: Mapping[str, str]
    ) -> Settings:
        options = dict(given)
        if kind == "stock" and "settings" not in options:
            entry = next(iter(self.entries), None)
        file = entry
        if named := options.pop("settings", None):
            file = Path(named, FILE_NAME) if Path(named).is_dir() else Path(named)
        constants = {name: options.pop(name) for name in (*CONSTANTS, *RETIRED) if name in options}
        keys = {key: _from_environment(options.pop(f"{key}_env", None)) for key in KEY_SETTINGS}
        arguments = {"rules": self.rules, **options, **keys}
        if kind in POLICIES:
            arguments["policy"] = kind
        if "banned" in options:
            arguments["banned"] = options["banned"].replace("+", " ")
        # An entry's file beats the environment, or one variable would make all entries alike.
        settings = load_settings(arguments, environ=environ, file=file, packed=bool(entry))
        if kind == "stock":  # what its own options ask for stays
            asked = {name: getattr(settings, name) for name in options}
            settings = replace(without_customs(settings), **asked)
        try:
            tuning = Tuning.changed({**settings.tuning.changes(), **constants})
        except ValueError as expected:
            raise InputError(f"{kind or file} needs {expected}.") from None
        settings = replace(settings, tuning=tuning)
        return self.cache.with_a_model(settings) if self.cache else settings

    def _outsider(self, path: str, job: Job, options: Mapping[str, str]) -> _Draft:
        if self.duet:
            raise InputError(f"{path} is written for the framework, which has no Duet.")
        keywords = {keyword: _number_or_text(value) for keyword, value in options.items()}
        player = Outsider(path, self.framework, keywords)
        require_loadable(player)
        details, team, claims = inspect_class(player, job)
        name = _spelled(team or path, options)
        return _Draft(name, partial(_make_same, player), details, key_claims=claims)


def project_name(file: Path) -> str:
    return file.resolve().parent.name if file.name == FILE_NAME else file.name


def _brings_own_work(settings: Settings, kind: str, duet: bool) -> bool:
    """Would the policy's name hide that an entrant's work plays?"""
    if not kind:
        return settings != without_customs(settings)
    seats = (_for_seat(settings, job, duet) for job in JOBS)
    return kind != "stock" and any(
        seat.gate or seat.choose_clue or seat.choose_guesses or seat.prompts or seat.notes
        for seat in seats
    )


def _for_seat(settings: Settings, job: Job, duet: bool) -> Settings:
    """Without what this seat never runs, which would otherwise count in its identity."""
    if job == "guesser":
        settings = replace(settings.for_guesser(), guesser_policy=None, choose_clue=None, gate=None)
    else:
        settings = replace(settings, choose_guesses=None)
    policy = policy_for(settings, duet=duet)
    gate = settings.gate if policy.gate_arguments else None
    return replace(settings, gate=gate, prompts=settings.prompts if policy.uses_models else None)


def _partner(name: str, kind: str, job: Job, options: Mapping[str, str]) -> _Draft:
    partner = _PARTNERS[kind](options)
    details = {**partner.details(job), **partner_details(type(partner).__module__)}
    return _Draft(name, partner.player, details)


def _spelled(kind: str, options: Mapping[str, str]) -> str:
    text = ",".join(f"{name}={value}" for name, value in sorted(options.items()))
    return f"{kind}:{text}" if text else kind


def _kind_and_options(text: str) -> tuple[str, str]:
    drive = text[:2] if re.match(r"[A-Za-z]:[\\/]", text) else ""
    kind, _, rest = text.removeprefix(drive).partition(":")
    return drive + kind.strip(), rest.strip()


def _settings_file(place: str) -> Path | None:
    """The settings that a path names; None if the text is no path."""
    path = Path(os.path.expanduser(place))  # noqa: PTH111
    is_folder = bool(place) and os.path.isdir(path)  # noqa: PTH112
    if not (is_folder or place.lower().endswith(".json") or re.search(r"[\\/]", place)):
        return None
    file = path / FILE_NAME if is_folder else path
    if not file.is_file():
        raise InputError(
            f"There is no file {file}. An entry is a settings file, or a folder with {FILE_NAME}"
            " in it, such as `edamame new` makes."
        )
    return file


def _refuse_secrets(kind: str, options: Mapping[str, str]) -> None:
    known = list(filter(None, (os.environ.get(variable_for(key)) for key in KEY_SETTINGS)))
    for name, value in options.items():
        if holds_key(name, known):
            raise InputError(f"{kind}: an API key is not the name of an option.")
        if _SECRET.search(name) or holds_key(value, known):
            how = f"name its variable with {name}_env=" if name in KEY_SETTINGS else "leave it out"
            raise InputError(
                f"{kind}: {name} would be stored with the results. Put a key in a settings file,"
                f" or in the environment and {how}."
            )


def _from_environment(variable: str | None) -> str | None:
    if variable and not os.environ.get(variable, "").strip():
        # Not echoed, since the key itself may have been typed in its place.
        raise InputError("An option that ends in _key_env names a variable that is not set.")
    return os.environ[variable] if variable else None


def _make_ours(
    settings: Settings,
    only: tuple[str, ...],
    without: tuple[str, ...],
    code: Mapping[str, Files],
    contents: Mapping[str, str],
    name: str,
    *_: object,
) -> Player:
    # A worker reads the files for itself, and one that replaces another may do so hours later.
    for what, digest in contents_of(settings, code).items():
        if digest != contents[what]:
            raise InputError(f"The {what} of {name} changed during the run, so it stops here.")
    return Edamame(settings, name, lexicon=_lexicon(settings, only, without))


def _make_same(player: Player, *_: object) -> Player:
    return player


def _lexicon(settings: Settings, only: tuple[str, ...], without: tuple[str, ...]) -> Lexicon:
    lexicon = lexicon_of(settings)
    lexicon = lexicon.only(*only) if only else lexicon
    return lexicon.without(*without) if without else lexicon


def _plus_list(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace("+", " ").split())


def _number_or_text(text: str) -> Any:
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?|true|false", text.lower()):
        return json.loads(text.lower())
    return text
