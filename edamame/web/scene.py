"""A game as one seat may see it. Only this file turns a record into something for the page.

It starts from the public moves and adds what the seat is owed, so a new field stays private.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..arena.tournament.budget import cost_of
from ..engine.players import side_of
from ..engine.record import Game, Move, Record
from ..game.classic import ClassicGame
from ..game.duet import AGENTS, PLAYERS, DuetGame, partner_of
from ..trace import Usage
from . import wording
from .table import Moment

Json = dict[str, Any]
Prices = Mapping[str, tuple[float, float]]


def summary(record: Record, own: Sequence[str] = ()) -> Json:
    return {
        "title": wording.title(record, own),
        "seed": str(record.seed),
        "turns": len(record.game.turns),
        "over": record.over,
        "state": wording.outcome(record, own)["title"],
    }


def replay_scene(record: Record, prices: Prices) -> Json:
    """A file's game, seen by nobody who played in it."""
    return {**_scene(record, ()), "outcome": wording.outcome(record, ()), **_bill(record, prices)}


def table_scene(moment: Moment, prices: Prices) -> Json:
    state, actions = moment.state, moment.actions
    record, own = state.record, state.setup.own_seats
    game = record.game
    last = record.moves[-1].trace if "lexicon" in actions else None
    return {
        **_scene(record, own),
        **_bill(record, prices, state.referee),
        "version": state.version,
        "setup": state.setup.model_dump(),
        "policy": state.setup.policy,
        "headline": "No move yet" if last or moment.trouble else wording.headline(record, own),
        "outcome": wording.outcome(record, own) if record.over else None,
        "actions": actions,
        "thinking": moment.progress and moment.progress.describe(),
        "stalled": wording.notice(last) if last else moment.trouble,
        "guessable": _guessable(game, own) if "guess" in actions else (),
        "guesses_left": _guesses_left(game),
        "max_number": len(game.clue_view().cards("own")) if "clue" in actions else None,
        "partner_guess": _partner_guess(moment) if "let" in actions else None,
    }


def _scene(record: Record, own: Sequence[str]) -> Json:
    game = record.game
    sees_all = record.over or not own or own == ("Red codemaster",)
    policies = {seated.policy or seated.name for seated in record.seats.values()} - {"person"}
    scene: Json = {
        "title": wording.title(record, own),
        "seed": str(record.seed),
        "policy": ", ".join(sorted(policies)),
        "duet": game.mode == "duet",
        "solo": game.mode == "single-team",
        "words": game.words,
        "phase": "over" if record.over else game.phase,
        "side": game.side,
        "position": _position(game),
        "turns": _turns(record, own, sees_all),
    }
    if isinstance(game, ClassicGame):
        return {**scene, "keys": {"Red": game.key, "Blue": game.key} if sees_all else {}}
    sides = PLAYERS if sees_all else (side_of(own[0]),)
    return {
        **scene,
        "keys": {side: game.keys[side] for side in sides},
        "owners": {"A": "your", "B": "your partner's"} if own else {"A": "A's", "B": "B's"},
        "tokens": game.rules.tokens,
        "agents": AGENTS,
    }


def _position(game: Game) -> Json:
    """What lies on the table, for anyone to see."""
    if isinstance(game, ClassicGame):
        left = {team: game.left(team) for team in ("Red", "Blue")}
        return {"covered": game.covered, "left": left, "clues": len(game.turns)}
    found = game.found
    covered = set(game.words) - set(game.visible)
    return {
        "covered": {word: "Agent" if word in found else "Bystander" for word in sorted(covered)},
        "bystanders": {side: sorted(game.bystanders(side) - found) for side in PLAYERS},
        "tokens": game.tokens,
        "found": len(found),
    }


def _turns(record: Record, own: Sequence[str], sees_all: bool) -> list[Json]:
    """Each turn, with the moves that led up to it and those made in it."""
    starts: list[Game] = []
    groups: list[list[Move]] = []
    waiting: list[Move] = []
    before = record.start
    for move, game in record.replay():
        waiting.append(move)
        if len(game.turns) > len(groups):
            starts.append(before)
            groups.append([])
        if game is not before:
            groups[-1] += waiting
            waiting = []
        before = game

    turns = []
    for turn, start, moves in zip(record.game.turns, starts, groups):
        guesser = partner_of(turn.side) if isinstance(start, DuetGame) else turn.side
        entry = {
            **asdict(turn),
            "before": _position(start),
            "giver": wording.name_of(f"{turn.side} codemaster", record, own),
            "guesser": wording.name_of(f"{guesser} guesser", record, own),
            "notices": _notices(moves),
        }
        turns.append({**entry, **_traces(moves, guesser)} if sees_all else entry)
    if turns and own and not record.over and record.game.phase == "guess":
        turns[-1].pop("guesser_trace", None)  # it would tell the guesses still to come
    return turns


def _traces(moves: Sequence[Move], guesser: str) -> Json:
    traced = [(move.seat, move.trace.to_json()) for move in moves if move.trace]
    clues = [trace for seat, trace in traced if seat.endswith("codemaster")]
    plans = [trace for seat, trace in traced if seat == f"{guesser} guesser"]
    # The proposals of a try that gave up belong with the clue that was played in the end.
    attempts = [attempt for trace in clues for attempt in trace["attempts"]]
    return {
        "evidence": {**clues[-1], "attempts": attempts} if clues else None,
        "guesser_trace": plans[-1] if plans else None,
    }


def _notices(moves: Sequence[Move]) -> list[str]:
    notices, gave_up = [], False
    for move in moves:
        if move.doubt:
            notices.append(f"Allowed, but in doubt: {move.doubt}")
        if move.trace:
            notices.append(wording.notice(move.trace))
            if gave_up and move.kind == "clue" and move.trace.source == "lexicon":
                notices.append("The lexicon played instead.")
        gave_up = move.kind == "give up"
    return list(dict.fromkeys(filter(None, notices)))


def _guessable(game: Game, own: Sequence[str]) -> tuple[str, ...]:
    if isinstance(game, DuetGame):
        return game.guessable(partner_of(side_of(own[0])))
    return game.visible


def _guesses_left(game: Game) -> int | None:
    uncapped = isinstance(game, DuetGame) and not game.rules.capped
    if game.phase != "guess" or uncapped or game.turns[-1].number < 1:
        return None
    return game.turns[-1].number + 1 - len(game.turns[-1].guesses)


def _partner_guess(moment: Moment) -> Json:
    """The confidence without the card: the player's side of the key would say if it is right."""
    offer, moves = moment.state.offer, moment.state.record.moves
    plan = next((move.trace for move in reversed(moves) if move.kind == "plan"), None)
    assert offer is not None
    return {
        "confidence": round(offer.confidence, 2),
        "calibrated": offer.calibrated,
        "notice": wording.notice(plan) if plan else "",
    }


def _bill(record: Record, prices: Prices, more: Iterable[Usage] = ()) -> Json:
    used = [*more, *(usage for move in record.moves if move.trace for usage in move.trace.usage)]
    totals = [
        Usage(
            model,
            sum(usage.requests for usage in used if usage.model == model),
            sum(usage.prompt_tokens for usage in used if usage.model == model),
            sum(usage.completion_tokens for usage in used if usage.model == model),
        )
        for model in sorted({usage.model for usage in used})
    ]
    costs = [cost_of(total, prices) for total in totals]
    cost = None if None in costs else sum(filter(None, costs))
    return {"usage": {"models": [asdict(total) for total in totals], "cost": cost}}
