"""Why a move was made and why a game was lost, in words for a terminal or a page.

All of it gives the key away, so show it only where `Sight.sees_all`. Nothing here is escaped.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from fallback.text import count_of

from ..agents.policies import POLICIES
from ..chances import percent
from ..trace import NEAR_TIE, Attempt, Pick, Trace
from .players import side_of
from .record import Record
from .sight import PlayedTurn, Sight
from .wording import clue_text, whose_figure

Tone = Literal["plain", "aside", "warning", "accept", "shorten", "reject"]

_ORDER_SHOWN = 4
_SPARES_SHOWN = 2
_LONGEST_REASONING = 600


class Line(NamedTuple):
    label: str  # empty when the line goes on from the one above
    text: str
    tone: Tone = "plain"


def player_name(trace: Trace) -> str:
    """What made the move. A sparring partner is none of our policies, and has its own name."""
    return trace.source if trace.policy in POLICIES or trace.source != "lexicon" else trace.policy


def explain(trace: Trace) -> list[Line]:
    """A codemaster's proposals, listeners and verdicts, or a guesser's reasoning and ranking."""
    lines: list[Line] = []
    runners_up = []
    for attempt in trace.attempts:
        if attempt.proposal and verdict_of(attempt) is None and not attempt.fault:
            runners_up.append(f"{attempt.proposal.clue.upper()} {attempt.proposal.number}")
        else:
            lines += _attempt_lines(attempt)
    if runners_up:
        lines.append(Line("runners-up", ", ".join(runners_up), "aside"))
    if trace.reasoning not in (a.proposal.reasoning for a in trace.attempts if a.proposal):
        lines += _reasoning(trace.reasoning, trace.seat)
    if trace.fallback:
        lines.append(Line("Fallback", trace.fallback, "warning"))
    return [*lines, *_ranking_lines(trace)]


def near_ties(trace: Trace, pick: Pick) -> tuple[str, ...]:
    """The cards that the guesser left, though it thought them nearly as likely as this one."""
    spares = trace.picks[trace.take :]
    # The lexicon's figures for spare cards assume that the picks hit, so it names its own ties.
    alike = (s for s in spares if not s.calibrated and not pick.calibrated)
    close = [
        s.word for s in alike if abs(pick.confidence - s.confidence) < NEAR_TIE * pick.confidence
    ]
    return tuple(word for word in (*pick.near_ties, *close) if word not in trace.guesses)[:2]


def why_lost(record: Record) -> list[str]:
    """Sentences on how the losing side lost. None for a game that nobody lost by its play."""
    game, result = record.game, record.result
    if not record.over or record.forfeit:
        return []
    turns = Sight(record).turns
    if game.fatal_card:
        return list(_fatal_turn(turns[-1], game.fatal_card, record))
    losers = [s for s in game.sides if game.plays(s) and result.winner not in (s, None)]
    return [_outrun(side, turns) for side in losers]


def verdict_of(attempt: Attempt) -> Tone | None:
    """None for a clue that was not judged, or that only met a better one."""
    decision = attempt.decision
    return decision.verdict if decision and not decision.runner_up else None


def meant_for(targets: Sequence[str]) -> str:
    return f" for {', '.join(targets)}" if targets else ""


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.1 else f"{seconds:.1f} s"


def _attempt_lines(attempt: Attempt) -> Iterator[Line]:
    proposal, decision = attempt.proposal, attempt.decision
    when = f" (after {duration(attempt.seconds)})" if attempt.seconds else ""
    if proposal is None:
        if attempt.fault:
            yield Line(attempt.source, f"failed: {attempt.fault}{when}", "warning")
        return
    said = f"{proposal.clue.upper()} {proposal.number}{meant_for(proposal.targets)}"
    yield Line(attempt.source, said + when)
    yield from _reasoning(proposal.reasoning)
    if proposal.forecast:
        yield Line("", f"forecast: {', then '.join(proposal.forecast)}", "aside")
    for ranking in attempt.rankings:
        heard = ", ".join(ranking.words[: max(_ORDER_SHOWN, proposal.number + 1)])
        yield Line("", f"{ranking.listener} listener: {heard or 'no answer'}", "aside")
    if decision:
        number = f" to {decision.number}" if decision.verdict == "shorten" else ""
        yield Line("", f"{decision.verdict.upper()}{number}  {decision.reason}", decision.verdict)
    elif attempt.fault:
        yield Line("", f"not played: {attempt.fault}", "warning")


def _reasoning(text: str, label: str = "") -> list[Line]:
    cut = "..." if len(text) > _LONGEST_REASONING else ""
    return [Line(label, f"reasoning: {text[:_LONGEST_REASONING]}{cut}", "aside")] if text else []


def _ranking_lines(trace: Trace) -> Iterator[Line]:
    if not trace.picks:
        return
    sudden = trace.clue is None  # the plan is then every card, in order
    chosen = trace.picks[: _ORDER_SHOWN if sudden else trace.take]
    spares = () if sudden else trace.picks[trace.take :][:_SPARES_SHOWN]
    text = ", then ".join(f"{pick.word} {percent(pick.confidence)}" for pick in chosen)
    if chosen and len({pick.calibrated for pick in (*chosen, *spares)}) > 1:
        # The lexicon's figures are on another scale, and would seem to beat the model's choice.
        spares = tuple(spare for spare in spares if spare.calibrated == chosen[-1].calibrated)
    if spares:
        left = ", ".join(f"{spare.word} {percent(spare.confidence)}" for spare in spares)
        text += f"; it would leave {left}"
    figures = ", then ".join(dict.fromkeys(map(whose_figure, (*chosen, *spares))))
    if trace.policy not in POLICIES:
        figures = f"{player_name(trace)}'s own figures"
    yield Line("ranking", f"{text} ({figures})", "aside")
    for pick in () if sudden else chosen:
        if rivals := near_ties(trace, pick):
            yield Line("near tie", f"{pick.word} over {' and '.join(rivals)}", "warning")


def _fatal_turn(played: PlayedTurn, card: str, record: Record) -> Iterator[str]:
    turn, _, moves = played
    if turn.clue is None:
        yield f"{card} was guessed in sudden death, with no fresh clue."
        if unclued := record.result.never_clued:
            yield f"No clue is on record for {', '.join(unclued)}."
    else:
        beyond = ", beyond the number" if 1 <= turn.number < len(turn.guesses) else ""
        yield f"{card} was guess {len(turn.guesses)} for {clue_text(turn)}{beyond}."
    for move in moves:
        if move.kind == "clue" and move.trace:
            yield from _what_the_codemaster_saw(move.trace, card, record.seats[move.seat].name)
    plans = (m.trace for m in reversed(record.moves) if m.seat == moves[-1].seat)
    if turn.clue is not None:
        plans = (m.trace for m in reversed(moves) if m.seat == moves[-1].seat)
    plan = next(filter(None, plans), None)
    for pick in plan.picks if plan else ():
        if plan and pick.word == card:
            rivals = near_ties(plan, pick)
            tie = f", and nearly chose {' or '.join(rivals)}" if rivals else ""
            name = record.seats[moves[-1].seat].name
            yield f"The guesser ({name}) put {card} at {percent(pick.confidence)}{tie}."


def _what_the_codemaster_saw(trace: Trace, card: str, name: str) -> Iterator[str]:
    if trace.targets:
        yield f"The codemaster ({name}) meant {', '.join(trace.targets)}."
    judged = [a for a in trace.attempts if a.proposal and a.proposal.clue == trace.clue]
    for ranking in judged[-1].rankings if judged else ():
        if card in ranking.words:
            place = ranking.words.index(card) + 1
            yield f"Its {ranking.listener} listener had {card} in place {place}."
        elif ranking.words:
            yield f"Its {ranking.listener} listener did not name {card}."


def _outrun(side: str, turns: Sequence[PlayedTurn]) -> str:
    own = [played.turn for played in turns if side_of(played.moves[0].seat) == side]
    hits = sum(turn.is_hit(guess.kind) for turn in own for guess in turn.guesses)
    misses = sum(len(turn.guesses) for turn in own) - hits
    return (
        f"{side} was too slow: it found {count_of(hits, 'card')} in {count_of(len(own), 'turn')},"
        f" and missed {count_of(misses, 'time')}."
    )
