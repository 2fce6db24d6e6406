"""A lost game in HTML: its key, then every turn."""

from __future__ import annotations

from collections.abc import Iterator

from ....engine.players import side_of
from ....engine.record import Move, Record
from ....game.duet import DuetGame
from ....trace import Trace
from ...plots import escape
from ..lineup import Setup
from ..results import Played
from ..tally import outcome


def lost_game(played: Played, setup: Setup) -> str:
    """Empty if the fixture's team won."""
    fixture, record = played
    won, how = outcome(record, record.result, fixture.side)
    if won:
        return ""
    who = setup.name(fixture.team) + (f" as {fixture.side}" if setup.mode == "two-team" else "")
    fouls = "".join(
        f'<p class="foul">{escape(f"{foul.seat} ({foul.player}), {foul.kind}: {foul.reason}")}</p>'
        for foul in record.fouls
    )
    return (
        f"<details><summary><b>Seed {fixture.seed}</b><span>{escape(who)}</span>"
        f'<span class="tag">{escape(how)}</span><span>{escape(_last_words(record))}</span>'
        f'</summary><div class="game"><div>{"".join(_boards(record))}</div>'
        f"<div><ol>{''.join(_turns(record))}</ol>{fouls}</div></div></details>\n"
    )


def _last_words(record: Record) -> str:
    if record.forfeit:
        return record.forfeit.kind
    turn = record.game.turns[-1]
    clue = f"{turn.clue} {turn.number}" if turn.clue else "no clue"
    return f"{clue} \u2192 {', '.join(guess.word for guess in turn.guesses)}"


def _boards(record: Record) -> Iterator[str]:
    game = record.game
    if isinstance(game, DuetGame):
        keys = {f"Player {side}'s side": key for side, key in game.keys.items()}
    else:
        keys = {"The key": game.key}
    for name, key in keys.items():
        covered = set(game.words) - set(game.visible)
        cards = (_card(word, kind, gone=word in covered) for word, kind in zip(game.words, key))
        yield f'<h4>{escape(name)}</h4><div class="board">{"".join(cards)}</div>'


def _turns(record: Record) -> Iterator[str]:
    turns: list[list[Move]] = []
    for move in record.moves:
        sudden = bool(turns) and turns[-1][0].kind == "plan"
        if move.kind in ("clue", "pass") or (move.kind == "plan" and not sudden) or not turns:
            turns.append([])
        turns[-1].append(move)
    for first, *rest in turns:
        side = "" if record.game.mode == "single-team" else f"{side_of(first.seat)}: "
        headings = {"clue": f"{side}{first.word} {first.number}", "pass": f"{side}no clue"}
        guesses = "".join(_card(move.word, move.card) for move in rest if move.kind == "guess")
        notes = [*_notes(first.trace if first.kind == "clue" else None), first.doubt]
        plans = (move.trace for move in rest if move.trace)
        notes += [f"The guesser fell back: {plan.fallback}" for plan in plans if plan.fallback]
        small = "".join(f"<small>{escape(note)}</small>" for note in notes if note)
        yield f"<li><b>{escape(headings.get(first.kind, 'Sudden death'))}</b>{guesses}{small}</li>"


def _notes(trace: Trace | None) -> Iterator[str]:
    if trace is None:
        return
    if trace.targets:
        yield f"For {', '.join(trace.targets)}. Source: {trace.source}."
    for attempt in trace.attempts:
        proposal, decision = attempt.proposal, attempt.decision
        if proposal and decision and decision.verdict != "accept" and not decision.runner_up:
            yield f"{decision.verdict}: {proposal.clue} {proposal.number}. {decision.reason}"
    if trace.fallback:
        yield f"Fell back: {trace.fallback}"


def _card(word: str, kind: str, *, gone: bool = False) -> str:
    kind = escape(kind.lower())
    return f'<i class="{kind}{" gone" if gone else ""}" title="{kind}">{escape(word)}</i>'
