"""A game in a player's words. Nothing here quotes a clue that was not played, or an unseen card."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from fallback.lexicon import Lexicon, barely_known
from fallback.text import count_of

from ..agents.policies import policy_named
from ..chances import percent
from ..game.base import Game
from ..game.duet import AGENTS
from ..game.moves import Turn
from ..trace import Pick, Trace
from .players import job_of, side_of
from .record import Foul, Move, apply_move
from .sight import PlayedTurn, Sight

_GAMES = {"duet": "Duet", "single-team": "Classic, one team", "two-team": "Classic, two teams"}


class GameEnd(NamedTuple):
    won: bool
    title: str
    detail: str


def title(sight: Sight) -> str:
    game = sight.record.game
    if not sight.own or game.cooperative:
        return _GAMES[game.mode]
    rival = next(side for side in game.sides if side != side_of(sight.own[0]))
    company = f"against {rival}" if game.plays(rival) else "solo"
    return f"{job_of(sight.own[0]).capitalize()}, {company}"


def name_of(seat: str, sight: Sight) -> str:
    if seat in sight.own:
        return "You"
    if sight.record.game.cooperative:
        return "Your partner" if sight.own else f"Player {side_of(seat)}"
    if sight.own and side_of(seat) == side_of(sight.own[0]):
        return "Your codemaster" if job_of(seat) == "codemaster" else "Your teammate"
    return seat


def key_title(game: Game, side: str) -> str:
    finder = game.teammate(side)
    return "The key" if finder == side else f"{side}'s side of the key: what {finder} must find"


def headline(sight: Sight) -> str:
    record = sight.record
    if record.over:
        return f"{outcome(sight).title}. Here is the key."
    if record.game.phase == "sudden death":
        return "Sudden death: any miss loses"
    cluing = record.game.phase == "clue"
    if sight.seat_to_move:
        return "Your turn: give a clue" if cluing else "Your turn: guess"
    return f"{name_of(record.to_move[0], sight)} is {'thinking' if cluing else 'guessing'}"


def outcome(sight: Sight) -> GameEnd:
    result, game = sight.record.result, sight.record.game
    if not sight.record.over:
        return GameEnd(False, "Unfinished", f"The game stops here, with {game.standing()}.")
    won = result.winner == side_of(sight.own[0]) if sight.own and result.winner else result.won
    if sight.own:
        verdict = "You won" if won else "You lost"
    elif result.winner is None:
        verdict = "They won" if won else "They lost"
    else:
        verdict = f"{result.winner} wins" if game.plays(result.winner) else "Red loses"
    details = [_cause(sight)]
    if result.score is not None:
        details.append(f"Score {result.score}; lower is better.")
    if result.agents_found is not None and not won:
        details.append(f"{result.agents_found} of {AGENTS} agents found.")
    return GameEnd(won, verdict, " ".join(details))


def _cause(sight: Sight) -> str:
    result = sight.record.result
    if foul := sight.record.forfeit:
        return f"{name_of(foul.seat, sight)} fouled ({foul.kind}): {foul.reason}"
    last = sight.record.moves[-1]
    guessed = f"{name_of(last.seat, sight)} guessed {last.word}"
    if result.ending == "assassin":
        return f"{guessed}: the assassin."
    if result.ending == "sudden death miss":
        return f"{guessed}, a bystander, in sudden death."
    when = "sudden death" if result.sudden_death else count_of(result.turns, "turn")
    if result.winner:
        return f"Every {result.winner.lower()} card is covered, in {when}."
    return f"All {AGENTS} agents were found, in {when}."


def number_text(clue: Turn) -> str:
    """An AI in the framework lifts the cap with 0 or less. Only a table's 0 is shown as 0."""
    return str(clue.number) if clue.number > 0 or clue.none_of_ours else "unlimited"


def clue_text(turn: Turn) -> str:
    if turn.clue is None:
        return "no clue"
    meaning = " (none of ours)" if turn.none_of_ours else ""
    return f"{turn.clue.upper()} {number_text(turn)}{meaning}"


def remarks(before: Game, move: Move, sight: Sight) -> list[str]:
    """What anyone at the table would notice about a move, beyond the card that it uncovers."""
    after = apply_move(before, move)
    if move.kind == "stop":
        turn = before.turns[-1]
        made = len(turn.guesses)
        short = f", {turn.number - made} short of the number" if made < turn.number else ""
        return [f"{name_of(move.seat, sight)} stopped after {count_of(made, 'card')}{short}."]
    return [
        f"{name_of(f'{side} codemaster', sight)} will give no more clues: "
        "every agent on that side of the key is found."
        for side in after.sides
        if after.phase != "over" and before.agents_left(side) and not after.agents_left(side)
    ]


def turn_remarks(played: PlayedTurn, sight: Sight) -> list[str]:
    games = accumulate(played.moves, apply_move, initial=played.before)
    return [said for game, move in zip(games, played.moves) for said in remarks(game, move, sight)]


def barely_known_cards(words: Iterable[str], lexicon: Lexicon | None = None) -> str:
    """For before the first turn. Empty if the lexicon knows every card."""
    unknown = barely_known(words, lexicon=lexicon)
    if not unknown:
        return ""
    them = "it" if len(unknown) == 1 else "them"
    return f"The lexicon barely knows {', '.join(unknown)}, so it will clue and guess {them} badly."


def foul_line(foul: Foul) -> str:
    return f"{foul.seat} ({foul.player}), {foul.kind}: {foul.reason}"


def whose_figure(pick: Pick) -> str:
    return "the lexicon's estimate" if pick.calibrated else "the model's own figure"


def partner_offer(pick: Pick) -> str:
    """The confidence without the card: the player's side of the key would say if it is right."""
    sure = percent(pick.confidence)
    return f"Your partner is {sure} sure of its next guess ({whose_figure(pick)})."


def notices(moves: Sequence[Move]) -> list[str]:
    """For one turn. A try that gave up is told only if no later try found a clue."""
    told, gave_up = [], None
    for move in moves:
        if move.doubt:
            told.append(f"Allowed, but in doubt: {move.doubt}")
        if gave_up and move.kind == "pass":
            told.append(f"No clue was found ({_causes(gave_up)}), so the turn was passed.")
        elif gave_up and move.trace and move.trace.source == "lexicon":
            told.append(f"The lexicon played instead ({_causes(gave_up)}).")
        elif move.trace and move.kind != "give up":
            told.append(notice(move.trace))
        gave_up = move.trace if move.kind == "give up" else None
    return list(dict.fromkeys(filter(None, told)))


def notice(trace: Trace) -> str:
    """What went wrong, and what played instead. `Trace.fallback` would give the key away."""
    why = _causes(trace)
    if trace.source == "none":
        return f"No clue passed ({why})."
    if trace.source == "last resort":
        return "The lexicon is unavailable, so the last resort played. Reinstall Edamame."
    if trace.fallback or _passed_over(trace):
        player = "backup model" if _passed_over(trace) else trace.source
        return f"The {player} {'guessed' if trace.seat == 'guesser' else 'played'} instead ({why})."
    return f"A request failed on the way ({why})." if any(a.fault for a in trace.attempts) else ""


def own_words(fault: str) -> str:
    """A fault without the server's words after its colon, which may quote a key card."""
    return fault.partition(": ")[0]


def _causes(trace: Trace) -> str:
    causes = [f"{a.model or a.source}: {own_words(a.fault)}" for a in trace.attempts if a.fault]
    rejected = sum(
        bool(attempt.decision and attempt.decision.verdict == "reject")
        for attempt in trace.attempts
        if attempt.source not in (trace.source, "lexicon")
    )
    if rejected and (trace.fallback or _passed_over(trace)):
        causes.append(f"the gate rejected {count_of(rejected, 'clue')}")
    return "; ".join(dict.fromkeys(causes)) or "no model answered in time"


def _passed_over(trace: Trace) -> bool:
    return trace.source == "backup" and policy_named(trace.policy).prefers_primary
