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

from ..agents.custom import instructions_for, lexicon_of, usable, why_gate_is_idle
from ..agents.custom.texts import notes_text
from ..agents.policies import policy_for, wants_models
from ..llm.instructions import STOCK, TASKS
from ..settings import FILE_NAME, Settings, load_settings
from ..warn import printable
from .own_moves import try_functions

CALLBACK_LIMIT = 60.0
OLDEST = {"numpy": "1.24", "anyio": "4.4", "openai": "1.99", "pydantic": "2.7"}

_REINSTALL = "Install or unzip it afresh."
_AS_CHECKED = "Install requirements.txt, with the Python and the versions that README.md names."
_TOPICS = {"gate": "Gate", "choose_clue": "Clues", "choose_guesses": "Guesses"}
_BOARD = Board(("WHALE", "SHIP", "PIANO"), ("BANK", "APPLE"), ("CHAIR", "MOON"), ("KNIFE",))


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
        unloaded = packed and "cannot be loaded" in complaint
        yield Finding(
            "Settings", complaint, _AS_CHECKED if unloaded else "Correct it, or remove it."
        )
    yield _policy(settings)
    yield from _customs(settings, packed)

    missing = yield from _packages(list(OLDEST) if asks_models(settings) else ["numpy"])
    if packed_file:
        yield from _own_packages(packed_file.with_name("requirements.txt"))
    if "numpy" not in missing:
        yield _lexicon(settings)
    yield _word_forms()
    if asks_models(settings) and settings.has_model and missing <= {"numpy"}:
        yield from _models(settings)


def asks_models(settings: Settings) -> bool:
    """Would either seat, given a key?"""
    return wants_models(settings) or wants_models(settings.for_guesser())


def policies_of(settings: Settings) -> str:
    codemaster, guesser = (policy_for(each).name for each in (settings, settings.for_guesser()))
    return codemaster if guesser == codemaster else f"{codemaster}, with a guesser under {guesser}"


def unfit_to_compete(settings: Settings) -> str:
    """Why valid settings are still no use in the competition; empty if they are fine."""
    for policy in map(policy_for, (settings, settings.for_guesser())):
        if not policy.competes:
            return f"{policy.name} plays clues unchecked, and is only a yardstick for the arena."
    waits = asks_models(settings) or settings.choose_clue or settings.choose_guesses
    if settings.wall >= CALLBACK_LIMIT and waits:
        return f"the wall is {settings.wall:g} s, but a move must take under {CALLBACK_LIMIT:g} s."
    return ""


def _policy(settings: Settings) -> Finding:
    if problem := unfit_to_compete(settings):
        return Finding("Policy", problem, "Change that setting.")
    if not asks_models(settings):
        return Finding("Policy", f"{settings.policy}, as chosen: it uses no outside service")
    if not settings.has_model:
        return Finding(
            "Policy",
            "there is no API key, so every move would come from the fallback",
            f'Set OPENAI_API_KEY, or "api_key" in {FILE_NAME}. To play without a model on'
            " purpose, choose the policy offline.",
        )
    return Finding("Policy", f"{policies_of(settings)}, {settings.wall:g} s a move")


def _customs(settings: Settings, packed: bool) -> Iterator[Finding]:
    """The entrant's own functions, prompts and notes. The settings must be usable."""
    if idle := why_gate_is_idle(settings):
        yield Finding("Gate", idle)
    for tried in try_functions(settings):
        fix = (_AS_CHECKED if packed else f"Correct {tried.file}.") if tried.failed else ""
        yield Finding(_TOPICS[tried.job], tried.text, fix, tried.notes)
    if settings.prompts:
        texts = instructions_for(settings).texts
        changed = [f"{task}.txt" for task in TASKS if texts[task] != STOCK.texts[task]]
        found = f"changed from stock: {', '.join(changed)}" if changed else "all are as stock"
        yield Finding("Prompts", f"{settings.prompts}; {found}")
    if settings.notes:
        notes = parse_notes(notes_text(settings.notes), settings.notes)
        yield Finding("Notes", f"{settings.notes}; {count_of(len(notes), 'word')}")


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


def _own_packages(requirements: Path) -> Iterator[Finding]:
    """Those that the entrant added. A function may import one only late in some game."""
    text = requirements.read_text("utf-8") if requirements.is_file() else ""
    unconditional = re.findall(r"^([\w.-]+)[^;\n]*$", text, re.MULTILINE)
    for name in (name for name in unconditional if name not in OLDEST):
        try:
            yield Finding("Packages", f"{name} {metadata.version(name)}")
        except metadata.PackageNotFoundError:
            yield Finding("Packages", f"{name} is not installed", _AS_CHECKED)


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
