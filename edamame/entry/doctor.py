"""Is the entry ready? This runs in a packed entry too, so it starts on the standard library."""

from __future__ import annotations

import platform
import re
import sys
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path

from fallback.legality.wordforms import TABLE_PATH, WordForms
from fallback.notes import parse_notes
from fallback.search.stakes import Board, solo_stakes
from fallback.text import count_of

from ..agents.custom import GateFailure, instructions_for, lexicon_of, own_gate, usable
from ..agents.custom.texts import notes_text
from ..agents.policies import policy_for, wants_models
from ..game.views import ClueView, Role
from ..gates import ClueLimits, Proposal
from ..llm.instructions import STOCK, TASKS
from ..settings import FILE_NAME, Settings, load_settings
from ..warn import printable

CALLBACK_LIMIT = 60.0
OLDEST = {"numpy": "1.24", "anyio": "4.4", "openai": "1.99", "pydantic": "2.7"}

_REINSTALL = "Install or unzip it afresh."
_BOARD = Board(("WHALE", "SHIP", "PIANO"), ("BANK", "APPLE"), ("CHAIR", "MOON"), ("KNIFE",))
_KEY: dict[str, Role] = {"WHALE": "own", "SHIP": "own", "BANK": "opponent", "KNIFE": "assassin"}
_PROPOSAL = Proposal("ocean", 2, ("WHALE", "SHIP"), ("WHALE", "SHIP"))


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    fix: str = ""  # empty when all is well
    notes: tuple[str, ...] = ()


def run_doctor(
    packed_file: Path | None = None, arguments: Mapping[str, object] | None = None
) -> int:
    """Print each finding as it is made, and return the exit code."""
    problems = 0
    for finding in examine(packed_file, arguments):
        problems += bool(finding.fix)
        _say(f"{'FAIL' if finding.fix else 'ok':<5} {finding.topic:<9} {finding.text}")
        for note in finding.notes:
            _say(f"{'':<15} Note: {note}")
        if finding.fix:
            _say(f"{'':<15} Fix: {finding.fix}")
    _say("")
    _say(f"Not ready: {problems} to fix." if problems else "Ready.")
    return 1 if problems else 0


def examine(
    packed_file: Path | None = None, arguments: Mapping[str, object] | None = None
) -> Iterator[Finding]:
    """Check the settings that a packed entry's agents would read, or else the user's own."""
    yield Finding("Python", f"{platform.python_version()}, {sys.executable}")
    complaints: list[str] = []
    packed = packed_file is not None
    settings = load_settings(arguments, file=packed_file, packed=packed, warn=complaints.append)
    settings = usable(settings, complaints.append)
    for complaint in complaints:
        yield Finding("Settings", complaint, "Correct it, or remove it.")
    yield _policy(settings)
    yield from _customs(settings)

    missing = yield from _packages(list(OLDEST) if wants_models(settings) else ["numpy"])
    if "numpy" not in missing:
        yield _lexicon(settings)
    yield _word_forms()
    if wants_models(settings) and settings.has_model and missing <= {"numpy"}:
        yield from _models(settings)


def unfit_to_compete(settings: Settings) -> str:
    """Why valid settings are still no use in the competition; empty if they are fine."""
    if not policy_for(settings).competes:
        return f"{settings.policy} plays clues unchecked, and is only a yardstick for the arena."
    if settings.wall >= CALLBACK_LIMIT and wants_models(settings):
        return f"the wall is {settings.wall:g} s, but a move must take under {CALLBACK_LIMIT:g} s."
    return ""


def _policy(settings: Settings) -> Finding:
    if problem := unfit_to_compete(settings):
        return Finding("Policy", problem, "Change that setting.")
    if not wants_models(settings):
        return Finding("Policy", f"{settings.policy}, as chosen: it uses no outside service")
    if not settings.has_model:
        return Finding(
            "Policy",
            "there is no API key, so every move would come from the fallback",
            f'Set OPENAI_API_KEY, or "api_key" in {FILE_NAME}. To play without a model on'
            " purpose, choose the policy offline.",
        )
    return Finding("Policy", f"{policy_for(settings).name}, {settings.wall:g} s a move")


def _customs(settings: Settings) -> Iterator[Finding]:
    """The entrant's own gate, prompts and notes. The settings must be usable."""
    yield from try_gate(settings)
    if settings.prompts:
        texts = instructions_for(settings).texts
        changed = [f"{task}.txt" for task in TASKS if texts[task] != STOCK.texts[task]]
        found = f"changed from stock: {', '.join(changed)}" if changed else "all are as stock"
        yield Finding("Prompts", f"{settings.prompts}; {found}")
    if settings.notes:
        notes = parse_notes(notes_text(settings.notes), settings.notes)
        yield Finding("Notes", f"{settings.notes}; {count_of(len(notes), 'word')}")


def try_gate(settings: Settings) -> Iterator[Finding]:
    """What the entrant's gate, if they have one, makes of a plain proposal."""
    policy = policy_for(settings)
    gate = own_gate(settings)
    if gate and policy.gate_arguments:
        rankings = [tuple(_KEY)] * 2 if "rankings" in policy.gate_arguments else None
        limits = ClueLimits(max_number=settings.max_number or policy.max_number)
        try:
            decision = gate.decide(_PROPOSAL, ClueView("single-team", _KEY), limits, rankings)
            said = f"{decision.verdict} {decision.number}"
            yield Finding("Gate", f"{gate.name} says {said} to OCEAN 2 for WHALE and SHIP")
        except GateFailure as failure:
            yield Finding("Gate", settings.redact(str(failure)), f"Correct {gate.function.file}.")


def _packages(names: list[str]) -> Generator[Finding, None, set[str]]:
    """Returns the names of those that cannot be used."""
    versions, unusable = [], set()
    for name in names:
        try:
            version = getattr(import_module(name), "__version__", "") or metadata.version(name)
        except Exception as error:  # a broken install can raise anything
            problem = f"{name} cannot be imported: {error}"
        else:
            if _numbers(version) >= _numbers(OLDEST[name]):
                versions.append(f"{name} {version}")
                continue
            problem = f"{name} {version} is too old"
        unusable.add(name)
        fix = f'python -m pip install --upgrade "{name}>={OLDEST[name]}"'
        yield Finding("Packages", problem, fix)
    if versions:
        yield Finding("Packages", ", ".join(versions))
    return unusable


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def _lexicon(settings: Settings) -> Finding:
    try:
        from fallback.search.clues import search

        lexicon = lexicon_of(settings)
        stakes = solo_stakes(len(_BOARD.own), len(_BOARD.opponent))
        best = search(_BOARD, stakes, lexicon=lexicon)[0]
    except Exception as error:
        fix = "Correct that setting." if settings.lexicon or settings.notes else _REINSTALL
        return Finding("Lexicon", str(error), fix)
    sample = f"{best.clue} for {', '.join(best.targets)}"
    return Finding("Lexicon", f"{len(lexicon.clues):,} clues, such as {sample}")


def _word_forms() -> Finding:
    try:
        WordForms.read(TABLE_PATH)
    except (OSError, ValueError) as error:
        return Finding("Legality", f"cannot use {TABLE_PATH}: {error}", _REINSTALL)
    return Finding("Legality", "the table of word forms is in place")


def _models(settings: Settings) -> Iterator[Finding]:
    from .round_trip import round_trip, speakers

    for speaker in speakers(settings):
        server, outcome = speaker.server, round_trip(settings, speaker, _BOARD)
        where = f"{speaker.model} on {server.url}, with {'a' if server.key else 'no'} key"
        topic = speaker.source.capitalize()
        yield Finding(topic, f"{where}: {outcome.text}", outcome.fix, outcome.notes)


def _say(line: str) -> None:
    print(printable(line), flush=True)
