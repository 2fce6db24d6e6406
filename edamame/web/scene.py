"""A game as one seat may see it. Only this file turns a record into something for the page.

It starts from the public moves and adds what the seat is owed, so a new field stays private.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..arena.budget import cost_of
from ..engine import wording
from ..engine.players import JOBS
from ..engine.record import Move, Record
from ..engine.sight import Sight
from ..game.duet import AGENTS, DuetGame
from ..trace import Usage, total_usage
from .state import policies_in
from .table import Moment

Json = dict[str, Any]
Prices = Mapping[str, tuple[float, float]]


def summary(record: Record, own: tuple[str, ...] = ()) -> Json:
    sight = Sight(record, own)
    return {
        "title": wording.title(sight),
        "seed": str(record.seed),
        "turns": len(record.game.turns),
        "over": record.over,
        "state": wording.outcome(sight).title,
    }


def players(record: Record) -> str:
    """Who played, with the sides that had the same pair named once."""
    game = record.game
    pairs = {
        side: " and ".join(f"{record.seats[f'{side} {job}'].name} as {job}" for job in JOBS)
        for side in game.sides
        if game.plays(side)
    }
    if len(set(pairs.values())) == 1:
        return pairs[game.sides[0]]
    return "; ".join(f"{side}: {pair}" for side, pair in pairs.items())


def replay_scene(record: Record, prices: Prices) -> Json:
    """A file's game, seen by nobody who played in it."""
    sight = Sight(record)
    return {**_scene(sight), "outcome": wording.outcome(sight)._asdict(), **_bill(record, prices)}


def table_scene(moment: Moment, prices: Prices) -> Json:
    state, actions = moment.state, moment.actions
    record, game = state.record, state.record.game
    sight = Sight(record, state.setup.own_seats)
    last = record.moves[-1].trace if "lexicon" in actions else None
    return {
        **_scene(sight),
        **_bill(record, prices, state.referee),
        "version": state.version,
        "setup": state.setup.model_dump(),
        "policy": state.setup.policy,
        "headline": "No move yet" if last or moment.trouble else wording.headline(sight),
        "outcome": wording.outcome(sight)._asdict() if record.over else None,
        "actions": actions,
        **_faults(moment, sight),
        "thinking": moment.progress and moment.progress.describe(),
        "stalled": wording.notice(last) if last else moment.trouble,
        "guessable": sight.guessable if "guess" in actions else (),
        "guesses_left": game.guesses_left,
        "max_number": len(game.clue_view().cards("own")) if "clue" in actions else None,
        "partner_guess": _partner_guess(moment) if "let" in actions else None,
    }


def _scene(sight: Sight) -> Json:
    record, game = sight.record, sight.record.game
    seated = {seat.policy or seat.name for seat in record.seats.values() if seat.kind != "person"}
    changed = any(", then " in policy for policy in seated)
    scene: Json = {
        "title": wording.title(sight),
        "seed": str(record.seed),
        "played_by": policies_in(record.moves) if changed else ", ".join(sorted(seated)),
        "duet": game.cooperative,
        "solo": game.mode == "single-team",
        "words": game.words,
        "phase": "over" if record.over else game.phase,
        "side": game.side,
        "position": game.position(),
        "turns": _turns(sight),
        "keys": sight.keys,
        "fatal": game.fatal_card,
    }
    if isinstance(game, DuetGame):
        owners = {"A": "your", "B": "your partner's"} if sight.own else {"A": "A's", "B": "B's"}
        scene.update(owners=owners, tokens=game.rules.tokens, agents=AGENTS)
    return scene


def _turns(sight: Sight) -> list[Json]:
    turns = []
    for played in sight.turns:
        turn, before, moves = played
        guesser = before.teammate(turn.side)
        entry = {
            **asdict(turn),
            "before": before.position(),
            "giver": wording.name_of(f"{turn.side} codemaster", sight),
            "guesser": wording.name_of(f"{guesser} guesser", sight),
            "policy": policies_in(moves),
            "number_text": wording.number_text(turn),
            "remarks": wording.turn_remarks(played, sight),
            "notices": wording.notices(moves),
        }
        turns.append({**entry, **_traces(moves, guesser)} if sight.sees_all else entry)
    if sight.own and not sight.record.over and sight.record.game.phase == "guess":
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


def _faults(moment: Moment, sight: Sight) -> Json:
    """The server's own words go only to a reader from whom its request hid nothing."""
    lines = () if sight.record.over else moment.faults
    shown = [line.said if sight.sees_all or line.of_a_test else None for line in lines]
    return {
        "faults": [line.told for line in lines],
        "server_said": list(dict.fromkeys(filter(None, shown))),
        "words_withheld": any(line.said and not said for line, said in zip(lines, shown)),
    }


def _partner_guess(moment: Moment) -> Json:
    offer, moves = moment.state.offer, moment.state.record.moves
    plan = next((move.trace for move in reversed(moves) if move.kind == "plan"), None)
    assert offer is not None
    return {
        "confidence": offer.confidence,
        "calibrated": offer.calibrated,
        "notice": wording.notice(plan) if plan else "",
    }


def _bill(record: Record, prices: Prices, more: Iterable[Usage] = ()) -> Json:
    used = [*more, *(usage for move in record.moves if move.trace for usage in move.trace.usage)]
    totals = sorted(total_usage(used), key=lambda total: total.model)
    costs = [cost_of(total, prices) for total in totals]
    cost = None if None in costs else sum(filter(None, costs))
    return {"usage": {"models": [asdict(total) for total in totals], "cost": cost}}
