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
from typing import Any

from fallback.errors import InputError
from fallback.lexicon import Lexicon
from fallback.tuning import CONSTANTS, Tuning

from ..agents.custom import lexicon_of, require_usable, without_customs
from ..agents.policies import POLICIES, policy_for
from ..engine.isolation import framework_folder, require_loadable
from ..engine.players import Edamame, Job, Outsider, Player, ViewPlayer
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
from . import sparring
from .erratic import Habits
from .identity import contents_of, details_of, file_digest, keyless_details
from .options import split_options
from .racer import Racer

_SECRET = re.compile(r"(^|_)(api_?key|key|token|secret|password)$", re.IGNORECASE)
_NAMES = (*POLICIES, "stock", "wordllama", "random", "erratic", "racer")


@dataclass(frozen=True)
class Contestant:
    """`make` builds a player for one seat of one game; its dice are seeded for that seat alone.

    To reach a worker it must be picklable: a module's function, or a `partial` of one.
    """

    name: str
    make: Callable[[Job, random.Random], Player]
    details: Mapping[str, Any] = field(default_factory=dict)  # whatever else changes its play
    models: tuple[str, ...] = ()  # those that it sends requests to


@dataclass(frozen=True)
class PlayerParser:
    duet: bool = False
    framework: Path | None = None
    rules: str | None = None
    cache: Cache | None = None
    stock_file: Path | None = None  # the entry whose models and timeouts `stock` takes

    def beside(self, texts: Iterable[str | None]) -> PlayerParser:
        """A parser for which `stock` follows the first of these players that is an entry."""
        kinds = (_kind_and_options(text)[0] for text in texts if text)
        files = (
            _settings_file(kind)
            for kind in kinds
            if kind.lower() not in _NAMES and not holds_key(kind)
        )
        return replace(self, stock_file=next(filter(None, files), None))

    def parse(self, text: str | None, job: Job, **more_options: str) -> Contestant:
        """With no text, the default policy."""
        kind, rest = _kind_and_options(text or "")
        entry = None if text is None or kind.lower() in _NAMES else _settings_file(kind)
        if entry:
            kind = Path(kind).as_posix() if Path(kind).name else Path(kind).resolve().name
        elif "." not in kind:
            kind = kind.lower()
        if holds_key(kind):
            raise InputError("An API key is not a player. Put it in the environment.")
        if text is not None and not entry and "." not in kind and kind not in _NAMES:
            raise InputError(
                f"{kind.partition('=')[0][:24]!r} is not a player. Name one of "
                f"{', '.join(_NAMES)}; a folder or file of settings; or a class such as "
                "players.mine.AIGuesser. Options follow a colon."
            )
        options = split_options(rest, kind) | more_options
        _refuse_secrets(kind, options)
        label = options.pop("name", "")
        spelled = ",".join(f"{name}={value}" for name, value in sorted(options.items()))
        name = label or (f"{kind}:{spelled}" if spelled else kind)
        if entry:
            return self._ours(name, None, job, options, entry)
        if "." in kind:
            return self._outsider(name, kind, options)
        if kind in ("wordllama", "random"):
            return _sparring_partner(name, kind, job, options)
        if kind in ("erratic", "racer"):
            partner = Habits.parse(options) if kind == "erratic" else Racer.parse(options)
            details = {**partner.details(job), **keyless_details(Settings())}
            return Contestant(name, partial(partner.player, name), details)
        return self._ours(name, kind or None, job, options)

    def _ours(
        self,
        name: str,
        kind: str | None,
        job: Job,
        options: dict[str, str],
        entry: Path | None = None,
    ) -> Contestant:
        only, without = (_plus_list(options.pop(word, "")) for word in ("only", "without"))
        settings = self._settings(kind, options, entry)
        policy = policy_for(settings, duet=self.duet)
        require_usable(settings, duet=self.duet, gives_clues=job == "codemaster")
        if job != "codemaster" or not policy.gate_arguments:
            settings = replace(settings, gate=None)
        if not policy.uses_models:
            settings = replace(settings, prompts=None)
        details = details_of(settings, policy)
        details["sources"] = _lexicon(settings, only, without).sources
        models: tuple[str, ...] = ()
        if policy.uses_models and settings.has_model:
            models = tuple(dict.fromkeys(map(settings.model, ROLES)))
        name = name or policy.name
        make = partial(_make_ours, name, settings, only, without, contents_of(settings))
        return Contestant(name, make, details, models)

    def _settings(self, kind: str | None, options: dict[str, str], entry: Path | None) -> Settings:
        if kind == "stock" and "settings" not in options:
            entry = self.stock_file
        file = entry
        if named := options.pop("settings", None):
            file = Path(named, FILE_NAME) if Path(named).is_dir() else Path(named)
        constants = {name: options.pop(name) for name in CONSTANTS if name in options}
        keys = {key: _from_environment(options.pop(f"{key}_env", None)) for key in KEY_SETTINGS}
        arguments = {"rules": self.rules, **options, **keys}
        if kind not in (None, "stock"):
            arguments["policy"] = kind
        if "banned" in options:
            arguments["banned"] = options["banned"].replace("+", " ")
        # An entry's file beats the environment, or one variable would make all entries alike.
        settings = load_settings(arguments, file=file, file_first=entry is not None)
        if kind == "stock":
            settings = without_customs(settings)
        try:
            tuning = Tuning.changed({**settings.tuning.changes(), **constants})
        except ValueError as expected:
            raise InputError(f"{kind or file} needs {expected}.") from None
        settings = replace(settings, tuning=tuning)
        return self.cache.with_a_model(settings) if self.cache else settings

    def _outsider(self, name: str, path: str, options: Mapping[str, str]) -> Contestant:
        if self.duet:
            raise InputError(f"{path} is written for the framework, which has no Duet.")
        keywords = {keyword: _number_or_text(value) for keyword, value in options.items()}
        player = Outsider(path, self.framework, keywords)
        require_loadable(player)
        # An edited class is another player, and must not inherit the games of its earlier self.
        folders = [*([framework_folder(self.framework)] if self.framework else []), Path.cwd()]
        modules = (folder.joinpath(*path.split(".")[:-1]) for folder in folders)
        files = (f for m in modules for f in (m / "__init__.py", m.with_suffix(".py")))
        source = next((file_digest(file) for file in files if file.is_file()), "")
        details = {"class": path, "keywords": keywords, "source code": source}
        return Contestant(name, partial(_make_same, player), details)


def _sparring_partner(name: str, kind: str, job: Job, options: Mapping[str, str]) -> Contestant:
    if options:
        raise InputError(f"{kind} takes no option but name, so not {next(iter(options))}.")
    if (kind, job) == ("random", "codemaster"):
        raise InputError("random only guesses. Give it a guesser's seat, as in --guesser random.")
    if kind == "wordllama":
        sparring.require_wordllama()
    return Contestant(name, partial(_make_sparring_partner, name, kind), {"partner": kind})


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
    name: str,
    settings: Settings,
    only: tuple[str, ...],
    without: tuple[str, ...],
    contents: Mapping[str, str],
    *_: object,
) -> Player:
    # A worker reads the files for itself, and one that replaces another may do so hours later.
    for what, digest in contents_of(settings).items():
        if digest != contents[what]:
            raise InputError(f"The {what} of {name} changed during the run, so it stops here.")
    return Edamame(settings, name, lexicon=_lexicon(settings, only, without))


def _make_sparring_partner(name: str, kind: str, job: Job, dice: random.Random) -> Player:
    if kind == "random":
        return ViewPlayer(sparring.RandomGuesser(dice), name)
    return ViewPlayer(sparring.wordllama_agent(job), name)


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
