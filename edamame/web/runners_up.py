"""The clues that the lexicon passed over, for a spectator. An agent spends no time on them."""

from __future__ import annotations

from dataclasses import replace

from fallback.search.clues import Suggestion

from ..agents.custom import lexicon_of
from ..engine.record import Record
from ..game.views import ClueView
from ..settings import Settings
from ..strategy.lexical import LexicalPlayer
from ..trace import Attempt, Decision, Proposal

_RUNNERS_UP = 3
_CLEARLY_FEWER = 0.1  # cards
_CLEARLY_RISKIER = 0.005


def with_runners_up(record: Record, view: ClueView, settings: Settings) -> Record:
    """Add them to the last move, if the lexicon alone chose it. `view` is what it chose from."""
    move = record.moves[-1]
    trace = move.trace
    if not trace or move.kind != "clue" or trace.source != "lexicon" or len(trace.attempts) > 1:
        return record
    lexical = LexicalPlayer(settings, lexicon_of(settings))
    found = lexical.cluing(view).clues(_RUNNERS_UP + 1)
    best = next((clue for clue in found if clue.clue.upper() == move.word.upper()), None)
    losers = [
        Attempt(
            "lexicon",
            proposal=Proposal(clue.clue, clue.number, clue.targets),
            decision=Decision("reject", 0, _why(clue, best), clue.quality, clue.assassin_chance),
            rankings=(lexical.ranking(clue.clue, view),),
        )
        for clue in found
        if clue is not best
    ]
    trace = replace(trace, attempts=(*trace.attempts, *losers[:_RUNNERS_UP]))
    return replace(record, moves=(*record.moves[:-1], replace(move, trace=trace)))


def _why(clue: Suggestion, best: Suggestion | None) -> str:
    finds = f"It should find about {clue.expected_hits:.1f} of the team's cards"
    if best is None:
        return f"{finds}."
    if clue.expected_hits < best.expected_hits - _CLEARLY_FEWER:
        return f"{finds}, and {best.clue} about {best.expected_hits:.1f}."
    if clue.assassin_chance > best.assassin_chance + _CLEARLY_RISKIER:
        return f"{finds}, but it is likelier than {best.clue} to lead to the assassin."
    return f"{finds}, but {best.clue} is worth more once wrong guesses and the cards left count."
