"""What an entrant brings: their own functions, prompts and notes. Only a setting names them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...llm.instructions import TASKS
from ...settings import Settings, SettingsError
from ...warn import Warn, warn, warn_once
from ..policies import Policy, policy_for
from .function import FUNCTION_JOBS, FunctionFailure, FunctionJob
from .gate import OwnGate
from .last_word import LastWord
from .loaded import own_function
from .texts import instructions_for, lexicon_of, notes_text

__all__ = [
    "FunctionFailure",
    "LastWord",
    "OwnGate",
    "fingerprints",
    "instructions_for",
    "lexicon_of",
    "own_gate",
    "require_usable",
    "usable",
    "why_gate_is_idle",
    "without_customs",
]


def own_gate(settings: Settings, policy: Policy | None = None) -> OwnGate | None:
    """The gate that the settings name. Raises SettingsError unless it loads, and fits `policy`."""
    function = own_function(settings, "gate")
    if function is None:
        return None
    gate = OwnGate(function, (policy or policy_for(settings)).name)
    if policy and policy.gate_arguments:
        gate.require_fit(policy.name, policy.gate_arguments)
    return gate


def require_usable(settings: Settings, *, duet: bool = False, gives_clues: bool = True) -> None:
    """For the start of a command: raise SettingsError on a policy or a file of no use."""
    for check in _checks(duet, gives_clues, warn).values():
        try:
            check(settings)
        except SettingsError as error:
            raise SettingsError(settings.redact(str(error))) from None
    if gives_clues and (idle := why_gate_is_idle(settings)):
        warn_once(idle)


def why_gate_is_idle(settings: Settings) -> str:
    """Empty unless there is a gate, and the chosen policy never asks one."""
    if settings.gate and settings.policy and not policy_for(settings).gate_arguments:
        return f"the {settings.policy} policy takes no gate, so yours plays no part"
    return ""


def usable(settings: Settings, warn: Warn, *, gives_clues: bool = True) -> Settings:
    """For play that must go on: the settings, less those that cannot be used. Each is reported."""
    for name, check in _checks(False, gives_clues, warn).items():
        try:
            check(settings)
        except SettingsError as error:
            warn(f"{settings.redact(str(error))} It is ignored.")
            settings = replace(settings, **{name: None})  # type: ignore[arg-type]
    return settings


def without_customs(settings: Settings) -> Settings:
    """The same models and clock, playing as Edamame comes."""
    stock = replace(settings, gate=None, choose_clue=None, choose_guesses=None)
    return replace(stock, prompts=None, notes=None, max_number=None, tuning=Settings.tuning)


def fingerprints(settings: Settings) -> dict[str, str]:
    """The functions, prompts and notes by their contents, since an edit makes another player."""
    contents: dict[str, str] = {}
    for job in FUNCTION_JOBS:
        if function := own_function(settings, job):
            contents[job] = f"{function.function} {function.digest}"
    if settings.prompts:
        texts = [instructions_for(settings).texts[task] for task in TASKS]
        contents["prompts"] = hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]
    if settings.notes:
        contents["notes"] = hashlib.sha256(notes_text(settings.notes).encode()).hexdigest()[:12]
    return contents


def _checks(duet: bool, gives_clues: bool, warn: Warn) -> dict[str, Callable[[Settings], object]]:
    def gate(settings: Settings) -> None:
        own_function(settings, "gate", afresh=True)
        own_gate(settings, policy_for(settings, duet=duet))

    def guesser_policy(settings: Settings) -> None:
        try:
            policy_for(settings.for_guesser(), duet=duet)
        except SettingsError as error:
            text = str(error).replace("EDAMAME_POLICY", "EDAMAME_GUESSER_POLICY")
            raise SettingsError(f"For guesser_policy: {text}") from None

    def function(job: FunctionJob) -> Callable[[Settings], object]:
        return partial(own_function, job=job, afresh=True)

    return {
        "policy": partial(policy_for, duet=duet),
        "guesser_policy": guesser_policy,
        **({"gate": gate, "choose_clue": function("choose_clue")} if gives_clues else {}),
        "choose_guesses": function("choose_guesses"),
        "prompts": partial(instructions_for, warn=warn, afresh=True),
        "notes": lambda settings: settings.notes and notes_text(settings.notes, afresh=True),
    }
