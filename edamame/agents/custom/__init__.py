"""What an entrant brings: their own gate, prompts and notes. Only a setting ever names them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...llm.instructions import TASKS
from ...settings import Settings, SettingsError
from ...warn import Warn, warn
from ..policies import Policy, policy_for
from .gate import GateFailure, OwnGate
from .texts import instructions_for, lexicon_of, notes_text

__all__ = [
    "GateFailure",
    "OwnGate",
    "fingerprints",
    "instructions_for",
    "lexicon_of",
    "own_gate",
    "require_usable",
    "usable",
    "without_customs",
]

# Each is loaded once, so that an edit in the middle of a run does not change its players.
_gates: dict[tuple[str, int], OwnGate] = {}


def own_gate(settings: Settings, policy: Policy | None = None) -> OwnGate | None:
    """The gate that the settings name. Raises SettingsError unless it loads, and fits `policy`."""
    if settings.gate is None:
        return None
    key = (settings.gate, os.getpid())  # a forked worker cannot share its parent's pipes
    if key not in _gates:
        _gates[key] = OwnGate(settings.gate)
    if policy and policy.gate_arguments:
        _gates[key].require_fit(policy.name, policy.gate_arguments)
    return _gates[key]


def require_usable(settings: Settings, *, duet: bool = False, gives_clues: bool = True) -> None:
    """For the start of a command: raise SettingsError on a policy or a file of no use."""
    for check in _checks(duet, gives_clues, warn).values():
        try:
            check(settings)
        except SettingsError as error:
            raise SettingsError(settings.redact(str(error))) from None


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
    stock = replace(settings, gate=None, prompts=None, notes=None)
    return replace(stock, max_number=None, tuning=Settings.tuning)


def fingerprints(settings: Settings) -> dict[str, str]:
    """The gate, prompts and notes by their contents, since an edited one makes another player."""
    contents = {}
    if gate := own_gate(settings):
        contents["gate"] = f"{gate.function} {gate.digest}"
    if settings.prompts:
        texts = [instructions_for(settings).texts[task] for task in TASKS]
        contents["prompts"] = hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]
    if settings.notes:
        contents["notes"] = hashlib.sha256(notes_text(settings.notes).encode()).hexdigest()[:12]
    return contents


def _checks(duet: bool, gives_clues: bool, warn: Warn) -> dict[str, Callable[[Settings], object]]:
    def gate(settings: Settings) -> None:
        key = (settings.gate or "", os.getpid())
        if key in _gates and _gates[key].is_stale():
            del _gates[key]
        policy = policy_for(settings, duet=duet)
        loaded = gives_clues and own_gate(settings, policy)
        if loaded and policy.uses_models and not policy.gate_arguments:
            warn(f"the {policy.name} policy takes no gate of yours, so that setting is unused")

    return {
        "policy": partial(policy_for, duet=duet),
        "gate": gate,
        "prompts": partial(instructions_for, warn=warn, afresh=True),
        "notes": lambda settings: settings.notes and notes_text(settings.notes, afresh=True),
    }
