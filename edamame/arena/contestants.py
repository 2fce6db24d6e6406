"""The player syntax: `NAME[:option=value,...]`, for a policy, a sparring partner or a class."""

from __future__ import annotations

import hashlib
import json
import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from fallback.errors import InputError
from fallback.lexicon import BUNDLED, Lexicon
from fallback.tuning import CONSTANTS, Tuning

from ..agents.custom import fingerprints, lexicon_of, require_usable, without_customs
from ..agents.policies import POLICIES, policy_for
from ..engine.isolation import framework_folder, require_loadable
from ..engine.players import Edamame, Job, Outsider, Player, ViewPlayer
from ..llm.session import Speaker
from ..settings import ADDRESS_SETTINGS, Settings, load_settings
from . import sparring
from .erratic import Habits
from .options import split_options

_SECRET = re.compile(r"(^|_)(api_?key|key|token|secret|password)$", re.IGNORECASE)
_KEYLESS_SETTINGS = ("track", "rules", "banned", "names", "tuning", "max_number")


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

    def parse(self, text: str | None, job: Job, **more_options: str) -> Contestant:
        """With no text, the default policy."""
        kind, _, rest = (part.strip() for part in (text or "").partition(":"))
        kind = kind if "." in kind else kind.lower()
        if (
            "." not in kind
            and kind not in (*POLICIES, "stock", "wordllama", "random", "erratic")
            and text is not None
        ):
            raise InputError(
                f"{kind.partition('=')[0][:24]!r} is not a player. Name a policy "
                f"({', '.join(POLICIES)}), stock, wordllama, random, erratic, or a class such "
                "as players.mine.AIGuesser. Options follow a colon."
            )
        options = split_options(rest, kind) | more_options
        if secret := next(filter(_SECRET.search, options), None):
            raise InputError(
                f"{kind}: {secret} would be stored with the results. "
                "Put it in the environment, or in a settings file."
            )
        label = options.pop("name", "")
        spelled = ",".join(f"{name}={value}" for name, value in sorted(options.items()))
        name = label or (f"{kind}:{spelled}" if spelled else kind)
        if "." in kind:
            return self._outsider(name, kind, options)
        if kind in ("wordllama", "random"):
            return _sparring_partner(name, kind, job, options)
        if kind == "erratic":
            habits = Habits.parse(options)
            return Contestant(name, partial(habits.player, name), habits.details(job))
        return self._ours(name, kind or None, job, options)

    def _ours(self, name: str, kind: str | None, job: Job, options: dict[str, str]) -> Contestant:
        file = options.pop("settings", None)
        only, without = (_plus_list(options.pop(word, "")) for word in ("only", "without"))
        constants = {name: options.pop(name) for name in CONSTANTS if name in options}
        arguments = {"rules": self.rules, **options, "policy": kind}
        if kind == "stock":
            arguments["policy"] = options.get("policy")
        if "banned" in options:
            arguments["banned"] = options["banned"].replace("+", " ")
        settings = load_settings(arguments, file=Path(file) if file else None)
        if kind == "stock":
            settings = without_customs(settings)
        try:
            tuning = Tuning.changed({**settings.tuning.changes(), **constants})
        except ValueError as expected:
            raise InputError(f"{kind} needs {expected}.") from None
        settings = replace(settings, tuning=tuning)
        policy = policy_for(settings, duet=self.duet)
        require_usable(settings, duet=self.duet, gives_clues=job == "codemaster")
        if job != "codemaster" or not policy.gate_arguments:
            settings = replace(settings, gate=None)
        details = {
            setting: value
            for setting, value in settings.to_json().items()
            # Where a server or a file is says nothing of how it plays, and differs by machine.
            if setting not in ("version", *ADDRESS_SETTINGS)
            and (policy.uses_models or setting in _KEYLESS_SETTINGS)
        }
        details.update(policy=policy.name, sources=_lexicon(settings, only, without).sources)
        details.update(lexicon=_fingerprint(Path(settings.lexicon or BUNDLED).expanduser()))
        models: tuple[str, ...] = ()
        if policy.uses_models:
            details.update(fingerprints(settings), has_model=settings.has_model)
        if policy.uses_models and settings.has_model:
            speakers = (Speaker.of(settings, job) for job in ("primary", "backup", "listener"))
            models = tuple(dict.fromkeys(speaker.model for speaker in speakers))
        make = partial(_make_ours, name or policy.name, settings, only, without)
        return Contestant(name or policy.name, make, details, models)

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
        source = next((_fingerprint(file) for file in files if file.is_file()), "")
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


def _make_ours(
    name: str, settings: Settings, only: tuple[str, ...], without: tuple[str, ...], *_: object
) -> Player:
    return Edamame(settings, name, lexicon=_lexicon(settings, only, without))


def _make_sparring_partner(name: str, kind: str, job: Job, dice: random.Random) -> Player:
    if kind == "random":
        return ViewPlayer(sparring.RandomGuesser(dice), name)
    build = sparring.WordLlamaCodemaster if job == "codemaster" else sparring.WordLlamaGuesser
    return ViewPlayer(build(), name)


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


def _fingerprint(file: Path) -> str:
    data = file.read_bytes()
    # Git gives source code other line ends on Windows.
    data = data.replace(b"\r\n", b"\n") if file.suffix == ".py" else data
    return hashlib.sha256(data).hexdigest()[:12]
