"""Play real moves through an entrant's functions, with the lexicon in the models' place.

`doctor` and `pack` both do. As a module of a packed entry, it prints the first failure and exits.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fallback.text import count_of

from ..agents import CodemasterAgent, GuesserAgent
from ..agents.custom import FunctionFailure, own_gate, require_usable
from ..agents.custom.footprint import DATA_FOLDER
from ..agents.custom.function import FUNCTION_JOBS, FunctionJob, OwnFunction
from ..agents.custom.host.child import ROOT
from ..agents.custom.last_word import STOCK_PLAYS
from ..agents.custom.loaded import own_function
from ..agents.policies import KEYLESS, policy_for
from ..deadline import Deadline
from ..game.classic import ClassicGame
from ..game.views import ClueView
from ..gates import ClueLimits, Proposal
from ..settings import FILE_NAME, OPENAI_URL, Settings, SettingsError, load_settings
from ..trace import Trace
from ..warn import printable

_SEED = 1
_SECONDS_A_GAME = 10.0  # after which no further turn is begun, so a slow function is no long wait


@dataclass(frozen=True)
class Tried:
    job: FunctionJob
    file: Path
    text: str
    failed: bool
    notes: tuple[str, ...] = ()


def try_functions(settings: Settings) -> Iterator[Tried]:
    """A game on each track, and what came of each function that plays. They must be usable."""
    policy = policy_for(replace(settings, base_url=OPENAI_URL))  # the organisers may give a key
    settings = replace(
        settings,
        policy=policy.name,
        gate=settings.gate if policy.gate_arguments else None,
        max_number=settings.max_number or policy.max_number,
    )
    functions = [f for job in FUNCTION_JOBS if (f := own_function(settings, job))]
    warnings: dict[str, list[str]] = {job: [] for job in FUNCTION_JOBS}
    turns = _play(settings, warnings) if functions else 0
    for function in functions:
        said = [line for line in warnings[function.job] if line.startswith(function.title)]
        faults = [line.removesuffix(STOCK_PLAYS) for line in said if line.endswith(STOCK_PLAYS)]
        if problem := next(iter(faults), "") or _stray_file(function):
            yield Tried(function.job, function.file, settings.redact(problem), True)
        else:
            text = f"{function.name} answered on {count_of(turns, 'turn')} of real play"
            yield Tried(function.job, function.file, text, False, tuple(said[:1]))


def _play(settings: Settings, warnings: dict[str, list[str]]) -> int:
    """Returns the number of turns. A fault ends the play, since a hang takes a whole wall."""
    keyless = replace(settings, policy=KEYLESS.name, guesser_policy=None, gate=None)
    codemaster = CodemasterAgent(keyless, warn=warnings["choose_clue"].append)
    guesser = GuesserAgent(keyless, warn=warnings["choose_guesses"].append)
    turns = 0
    for single_team in (True, False):
        game = ClassicGame.deal(_SEED, single_team=single_team)
        deadline = Deadline.after(_SECONDS_A_GAME)
        while game.phase != "over" and deadline.left:
            if any(line.endswith(STOCK_PLAYS) for lines in warnings.values() for line in lines):
                return turns
            turns, view = turns + 1, game.clue_view()
            clue = codemaster.give_clue(view)
            try:
                _ask_gate(settings, view, clue)
            except FunctionFailure as failure:
                warnings["gate"].append(f"{failure}{STOCK_PLAYS}")
            game = game.give_clue(clue.clue or "", clue.number)
            for word in guesser.plan(game.guess_view()).guesses:
                game = game.guess(word) if game.phase == "guess" else game
            game = game.stop() if game.phase == "guess" else game
    return turns


def _ask_gate(settings: Settings, view: ClueView, clue: Trace) -> None:
    """The lexicon's clue, as though a model had proposed it and both listeners agreed."""
    policy = policy_for(settings)
    if gate := own_gate(settings, policy):
        order = tuple(dict.fromkeys((*clue.targets, *view.key)))[:10]
        proposal = Proposal(clue.clue or "", clue.number, clue.targets, order[: clue.number + 1])
        orders = [order, order] if "rankings" in policy.gate_arguments else None
        gate.decide(proposal, view, ClueLimits(max_number=settings.max_number), orders)


def _stray_file(function: OwnFunction) -> str:
    carried = {function.home / name for name in function.files()}
    try:
        stray = next((file for file in function.files_used() if file not in carried), None)
    except FunctionFailure as failure:
        return str(failure)
    advice = f"Put data in {function.home / DATA_FOLDER}, and import code with `import`"
    return (
        f"{function.title} uses {stray}, which an entry does not carry. {advice}" if stray else ""
    )


def _first_failure_in_this_entry() -> str:
    try:
        settings = load_settings(file=ROOT / FILE_NAME, packed=True)
        require_usable(settings)
    except SettingsError as error:
        return str(error).rstrip(".")
    return next((tried.text for tried in try_functions(settings) if tried.failed), "")


if __name__ == "__main__":
    failure = _first_failure_in_this_entry()
    print(printable(failure), end="")
    sys.exit(bool(failure))
