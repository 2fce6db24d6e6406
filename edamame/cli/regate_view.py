"""What `edamame regate` prints: each change, and then the totals for each codemaster."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any

import typer

from fallback.text import count_of

from ..chances import percent
from ..regate.cases import RecordedClue
from ..regate.choice_trial import ChangedChoice, ChoiceTrial
from ..regate.gate_trial import Change, GateTrial
from ..trace import Decision
from .terminal import say

ReadClues = Callable[[], Iterable[RecordedClue]]

_CARDS = {"own": "ours", "opponent": "the opponent's", "assassin": "the assassin"}


def print_text(gates: GateTrial | None, choices: ChoiceTrial | None, clues: ReadClues) -> None:
    changed = 0
    if gates:
        _print_changes(gates.changes(clues()), gates)
        changed += sum(totals.changed for totals in gates.totals.values())
    if choices:
        _print_choices(choices.changes(clues()), choices, gap=gates is not None)
        changed += sum(totals.changed for totals in choices.totals.values())
    if changed:
        say("A game would go on differently after a change. Only the arena gives a score.", "dim")


def print_json(gates: GateTrial, choices: ChoiceTrial | None, clues: ReadClues) -> None:
    _open_object({"gate": gates.name}, map(_change_as_json, gates.changes(clues())), gates.totals)
    typer.echo(f', "skipped": {json.dumps(gates.skipped)}', nl=False)
    if choices:
        typer.echo(', "choose_clue": ', nl=False)
        changes = map(_choice_as_json, choices.changes(clues()))
        _open_object({"function": choices.name}, changes, choices.totals)
    typer.echo("}}" if choices else "}")


def _open_object(head: dict[str, str], changes: Iterable[Any], totals: Mapping[str, Any]) -> None:
    """Print all but its last brace, a change at a time, since a long run has too many to hold."""
    opening = f'{json.dumps(head)[:-1]}, "changes": ['
    for change in changes:
        typer.echo((opening or ", ") + json.dumps(change), nl=False)
        opening = ""
    codemasters = json.dumps({name: vars(each) for name, each in totals.items()})
    typer.echo(f'{opening}], "codemasters": {codemasters}', nl=False)


def _change_as_json(change: Change) -> dict[str, Any]:
    case = change.case
    place = {name: getattr(case, name) for name in ("seed", "turn", "seat", "player", "source")}
    what = {"proposal": asdict(case.proposal), "played": case.played, "stopped": change.stopped}
    return {**place, **what, "before": asdict(case.decision), "after": asdict(change.decision)}


def _choice_as_json(choice: ChangedChoice) -> dict[str, Any]:
    clue, chosen = choice.clue, choice.chosen
    return {
        "seed": clue.record.seed,
        "turn": clue.turn,
        "seat": clue.move.seat,
        "player": clue.player,
        "before": {"clue": clue.move.word, "number": clue.move.number},
        "after": {"clue": chosen.clue, "number": chosen.number},
        "guesses": clue.guesses,
        "stopped": choice.stopped,
        "remarks": choice.remarks,
    }


def _print_choices(changes: Iterable[ChangedChoice], trial: ChoiceTrial, gap: bool) -> None:
    for place, choice in enumerate(changes):
        if gap and not place:
            say()
        clue, chosen, gap = choice.clue, choice.chosen, True
        before = f"{clue.move.word.upper()} {clue.move.number}"
        after = f"{chosen.clue.upper()} {chosen.number}"
        becomes = "stays" if before == after else f"becomes {after}"
        say(f"{clue.player}, seed {clue.record.seed}, turn {clue.turn}: {before} {becomes}", "bold")
        for remark in choice.remarks:
            say(f"  {remark[0].upper()}{remark[1:]}.", "yellow")
        if choice.figures and not choice.same_word:
            old, new = choice.figures
            say(
                f"  Expected hits go from {old.expected_hits:.2f} to {new.expected_hits:.2f},"
                f" and the assassin from {percent(old.assassin_chance)}"
                f" to {percent(new.assassin_chance)}."
            )
        if choice.stopped:
            say(f"  Would not have been guessed: {_cards(choice.stopped)}", "dim")
        elif clue.guesses and not choice.same_word:
            say(f"  The played clue drew: {_cards(clue.guesses)}", "dim")
    for player, totals in trial.totals.items():
        if gap:
            say()
        gap, judged = True, count_of(totals.clues, "played clue")
        say(f"{player}: {trial.name} would change {totals.changed:,} of {judged}.", "bold green")
        if totals.changed:
            say(
                f"  It would choose another word for {totals.other_clue:,}, lower"
                f" {totals.lowered:,} and raise {totals.raised:,}."
            )
        if totals.other_clue:
            say(f"  The clues that it passes over drew {_share(totals.displaced, totals.guessed)}.")
        if totals.lowered:
            say(f"  The lower numbers would stop {_share(totals.stopped, totals.guessed)}.")
        if totals.faults:
            say(f"  It failed on {count_of(totals.faults, 'turn')}.", "yellow")
    if not trial.totals:
        say(f"No recorded clue is for {trial.name}.", "yellow")


def _share(part: Mapping[str, int], whole: Mapping[str, int]) -> str:
    kinds = ("misses", "assassins", "good_cards")
    shares = [f"{part[kind]:,} of {whole[kind]:,} {kind.replace('_', ' ')}" for kind in kinds]
    return "{}, {} and {}".format(*shares)


def _cards(guesses: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{word} ({_CARDS.get(role, role)})" for word, role in guesses)


def _print_changes(changes: Iterable[Change], trial: GateTrial) -> None:
    gate, gap = trial.name, False
    for change in changes:
        case, gap = change.case, True
        say(f"{case.player}, {case}{' (played)' if case.played else ''}", "bold")
        before, after = map(_verdict, (case.decision, change.decision))
        say(f"  {before} becomes {after}. {change.decision.reason}")
        if change.stopped:
            say(f"  Would not have been guessed: {_cards(change.stopped)}", "dim")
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


def _verdict(decision: Decision) -> str:
    if decision.verdict == "reject":
        return "reject"
    return f"{decision.verdict} {'to ' if decision.verdict == 'shorten' else ''}{decision.number}"
