"""A lost game in HTML: its key, then every turn."""

from __future__ import annotations

from collections.abc import Iterator

from ...engine.record import Record
from ...engine.sight import Sight
from ...engine.wording import foul_line, key_title
from ...trace import Trace
from ..lineup import Setup
from ..results import Played
from ..tally import outcome
from .plots import escape


def lost_game(played: Played, setup: Setup) -> str:
    """Empty if the fixture's team won."""
    fixture, record = played
    won, how = outcome(record, record.result, fixture.side)
    if won:
        return ""
    who = setup.name(fixture.team) + (f" as {fixture.side}" if setup.mode == "two-team" else "")
    fouls = "".join(f'<p class="foul">{escape(foul_line(foul))}</p>' for foul in record.fouls)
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
    for name, key in {key_title(game, s): key for s, key in Sight(record).keys.items()}.items():
        cards = (
            _card(word, kind, gone=word in game.covered) for word, kind in zip(game.words, key)
        )
        yield f'<h4>{escape(name)}</h4><div class="board">{"".join(cards)}</div>'


def _turns(record: Record) -> Iterator[str]:
    for turn, before, moves in Sight(record).turns:
        heading = f"{turn.clue} {turn.number}" if turn.clue else "no clue"
        heading = "Sudden death" if before.phase == "sudden death" else f"{turn.side}: {heading}"
        guesses = "".join(_card(guess.word, guess.kind) for guess in turn.guesses)
        notes = [note for move in moves for note in (*_notes(move.trace), move.doubt) if note]
        small = "".join(f"<small>{escape(note)}</small>" for note in notes)
        yield f"<li><b>{escape(heading)}</b>{guesses}{small}</li>"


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
        yield f"The {trace.seat} fell back: {trace.fallback}"


def _card(word: str, kind: str, *, gone: bool = False) -> str:
    kind = escape(kind.lower())
    return f'<i class="{kind}{" gone" if gone else ""}" title="{kind}">{escape(word)}</i>'
