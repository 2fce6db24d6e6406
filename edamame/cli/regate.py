"""`edamame regate`: what another gate would have made of recorded proposals."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Optional

import typer

from fallback.text import count_of

from ..settings import FILE_NAME, load_settings
from ..trace import Decision
from .options import option, switch
from .output import note
from .terminal import say

if TYPE_CHECKING:
    from ..regate.trial import Change, Trial

_GATE_HELP = "file.py:function, module:function, an entry's folder, or stock. Else your settings'."
_CARDS = {"own": "ours", "opponent": "the opponent's", "assassin": "the assassin"}


def regate(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="An arena's results, or a saved game.")
    ],
    gate: Annotated[Optional[str], option(_GATE_HELP, "GATE", None, "--gate")] = None,
    max_number: Annotated[
        Optional[int], option("The highest number; else your settings', or the run's.", "N")
    ] = None,
    as_json: Annotated[bool, switch("--json", "Print one JSON object.")] = False,
) -> None:
    """Put recorded proposals through a gate, with no request, and list what would change."""
    from ..agents.custom import own_gate
    from ..regate import recorded_cases
    from ..regate.trial import Trial

    if gate and (Path(gate).is_dir() or gate.endswith(".json")):
        file = Path(gate, FILE_NAME) if Path(gate).is_dir() else Path(gate)
        settings = load_settings({"max_number": max_number}, file=file, packed=True)
    elif gate == "stock":
        settings = load_settings({"max_number": max_number})
        settings = replace(settings, gate=None, max_number=max_number)
    else:
        settings = load_settings({"gate": gate, "max_number": max_number})
    loaded = own_gate(settings)
    trial = Trial(loaded, settings.max_number)
    name = loaded.name if loaded else "the stock gate"
    changes = trial.changes(recorded_cases(results, warn=note))
    (_print_json if as_json else _print_text)(name, changes, trial)


def _print_json(gate: str, changes: Iterable["Change"], trial: "Trial") -> None:
    """A change at a time, since a long run has too many to hold."""
    opening = f'{{"gate": {json.dumps(gate)}, "changes": ['
    for change in changes:
        case = change.case
        place = {name: getattr(case, name) for name in ("seed", "turn", "seat", "player", "source")}
        what = {"proposal": asdict(case.proposal), "played": case.played, "stopped": change.stopped}
        decisions = {"before": asdict(case.decision), "after": asdict(change.decision)}
        typer.echo((opening or ", ") + json.dumps({**place, **what, **decisions}), nl=False)
        opening = ""
    rest: dict[str, Any] = {name: vars(totals) for name, totals in trial.totals.items()}
    rest = {"codemasters": rest, "skipped": trial.skipped}
    typer.echo(f"{opening}], {json.dumps(rest)[1:]}")


def _print_text(gate: str, changes: Iterable["Change"], trial: "Trial") -> None:
    gap = False
    for change in changes:
        case, gap = change.case, True
        say(f"{case.player}, {case}{' (played)' if case.played else ''}", "bold")
        before, after = map(_verdict, (case.decision, change.decision))
        say(f"  {before} becomes {after}. {change.decision.reason}")
        if change.stopped:
            cards = (f"{word} ({_CARDS.get(role, role)})" for word, role in change.stopped)
            say(f"  Would not have been guessed: {', '.join(cards)}", "dim")
    for player, totals in trial.totals.items():
        if gap:
            say()
        gap, stopped, guessed = True, totals.stopped, totals.guessed
        judged = count_of(totals.proposals, "decision")
        say(f"{player}: {gate} would change {totals.changed:,} of {judged}.", "bold green")
        say(
            f"  Of {count_of(totals.played, 'played clue')}, it would reject"
            f" {totals.played_rejected:,}, lower {totals.played_lowered:,} and raise"
            f" {totals.played_raised:,}."
        )
        say(
            f"  It would stop {stopped['misses']:,} of {guessed['misses']:,} misses and"
            f" {stopped['assassins']:,} of {guessed['assassins']:,} assassins, and cost"
            f" {stopped['good_cards']:,} of {guessed['good_cards']:,} good cards."
        )
    if not trial.totals:
        say(f"No recorded proposal is for {gate}.", "yellow")
    if trial.borrowed:
        say(
            f"{count_of(trial.borrowed, 'clue')} came from a policy that takes no gate of yours."
            " A listener's order stood in for the forecast, where one was recorded.",
            "yellow",
        )
    for reason, proposals in trial.skipped.items():
        say(f"Left out {count_of(proposals, 'proposal')}: {reason}.", "dim")
    if any(totals.changed for totals in trial.totals.values()):
        say("A game would go on differently after a change. Only the arena gives a score.", "dim")


def _verdict(decision: Decision) -> str:
    if decision.verdict == "reject":
        return "reject"
    return f"{decision.verdict} {'to ' if decision.verdict == 'shorten' else ''}{decision.number}"
