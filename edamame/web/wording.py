"""A game in a player's words. Nothing here quotes a clue that was not played, or an unseen card."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..agents.policies import POLICIES, Policy
from ..engine.players import job_of, side_of
from ..engine.record import Record, seats_to_move
from ..game.duet import AGENTS
from ..trace import Trace

_GAMES = {"duet": "Duet", "single-team": "Classic, one team", "two-team": "Classic, two teams"}


def title(record: Record, own: Sequence[str]) -> str:
    mode = record.game.mode
    if not own or mode == "duet":
        return _GAMES[mode]
    return f"{job_of(own[0]).capitalize()}, {'solo' if mode == 'single-team' else 'against Blue'}"


def name_of(seat: str, record: Record, own: Sequence[str]) -> str:
    if seat in own:
        return "You"
    if record.game.mode == "duet":
        return "Your partner" if own else f"Player {side_of(seat)}"
    if own and side_of(seat) == side_of(own[0]):
        return "Your codemaster" if job_of(seat) == "codemaster" else "Your teammate"
    return seat


def headline(record: Record, own: Sequence[str]) -> str:
    if record.over:
        return f"{outcome(record, own)['title']}. Here is the key."
    if record.game.phase == "sudden death":
        return "Sudden death: any miss loses"
    seat, cluing = seats_to_move(record.game)[0], record.game.phase == "clue"
    if seat in own:
        return "Your turn: give a clue" if cluing else "Your turn: guess"
    return f"{name_of(seat, record, own)} is {'thinking' if cluing else 'guessing'}"


def outcome(record: Record, own: Sequence[str]) -> dict[str, Any]:
    result, game = record.result, record.game
    if not record.over:
        return {"won": False, "title": "Unfinished", "detail": "The record stops here."}
    if own:
        verdict = "You won" if result.won else "You lost"
    elif game.mode == "two-team":
        verdict = f"{result.winner} won"
    else:
        verdict = "They won" if result.won else "They lost"
    details = [_cause(record, own)]
    if result.score is not None:
        details.append(f"The score is {result.score}; lower is better.")
    if result.agents_found is not None and not result.won:
        details.append(f"{result.agents_found} of {AGENTS} agents were found.")
    return {"won": result.won, "title": verdict, "detail": " ".join(details)}


def _cause(record: Record, own: Sequence[str]) -> str:
    result = record.result
    if foul := record.forfeit:
        return f"{name_of(foul.seat, record, own)} fouled ({foul.kind}): {foul.reason}"
    last = record.moves[-1]
    guessed = f"{name_of(last.seat, record, own)} guessed {last.word}"
    if result.ending == "assassin":
        return f"{guessed}: the assassin."
    if result.ending == "sudden death miss":
        return f"{guessed}, a bystander, in sudden death."
    if result.winner:
        return f"Every {result.winner.lower()} card is covered."
    when = "in sudden death" if result.sudden_death else f"in {result.turns} turns"
    return f"All {AGENTS} agents were found, {when}."


def notice(trace: Trace) -> str:
    """What went wrong, and what played instead. `Trace.fallback` would give the key away."""
    causes = [f"{a.model or a.source}: {a.fault}" for a in trace.attempts if a.fault]
    passed_over = trace.source == "backup" and POLICIES.get(trace.policy, Policy).prefers_primary
    rejected = sum(
        bool(attempt.decision and attempt.decision.verdict == "reject")
        for attempt in trace.attempts
        if attempt.source not in (trace.source, "lexicon")
    )
    if rejected and (trace.fallback or passed_over):
        causes.append(f"the gate rejected {rejected} {'clue' if rejected == 1 else 'clues'}")
    why = "; ".join(dict.fromkeys(causes)) or "no model answered in time"
    if trace.source == "none":
        return f"No clue passed ({why})."
    if trace.source == "last resort":
        return "The lexicon is unavailable, so the last resort played. Reinstall Edamame."
    if trace.fallback or passed_over:
        player = "backup model" if passed_over else trace.source
        return f"The {player} {'guessed' if trace.seat == 'guesser' else 'played'} instead ({why})."
    return f"A request failed on the way ({why})." if causes else ""
