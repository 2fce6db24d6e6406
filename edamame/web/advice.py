"""Help for the person to move. It reads their seat's view, and so knows no more than they do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from pydantic import BaseModel, Field

from fallback.errors import InputError

from ..agents import GuesserAgent
from ..agents.custom import lexicon_of
from ..agents.policies import KEYLESS, wants_models
from ..engine import wording
from ..engine.match import Match
from ..engine.players import side_of
from ..game.views import GuessView
from ..settings import Settings
from ..strategy.lexical import LexicalPlayer
from ..trace import Trace
from .limits import Refusal
from .prediction import predict
from .table import Table

_HINTS = 4


class Clue(BaseModel):
    clue: str = Field(max_length=200)
    number: int = Field(1, ge=0)
    none_of_ours: bool = False


def board_notes(words: Sequence[str], settings: Settings) -> list[str]:
    return list(filter(None, [wording.barely_known_cards(words, lexicon_of(settings))]))


def check(table: Table, tried: Clue) -> dict[str, Any]:
    match = _at_seat(table, "clue")
    warning = match.clue_warning(tried.clue, none_of_ours=tried.none_of_ours)
    return {**asdict(match.check_clue(tried.clue)), "warning": warning}


def try_clue(table: Table, tried: Clue) -> dict[str, Any]:
    game, clue = _at_seat(table, "clue").game, tried.clue.strip()
    verdict = check(table, tried)
    if not verdict["legal"]:
        raise InputError(f"Not allowed: {verdict['reason']}")
    if tried.number > (most := len(game.clue_view().cards("own"))):
        raise InputError(f"The number must be from 0 to {most}.")
    traces: list[Trace] = []
    with table.teammate() as teammate:

        def plan(view: GuessView) -> Trace:
            traces.append(teammate.plan(view))
            return traces[-1]

        clued = game.give_clue(clue, tried.number, none_of_ours=tried.none_of_ours)
        settings = teammate.settings.for_guesser()
        prediction = predict(
            clued, plan, repeatable=not (settings.has_model and wants_models(settings))
        )
    if prediction.basis == "trial" and traces[-1].fallback:
        prediction = prediction.unanswered()
    return {
        "clue": clue.upper(),
        "check": verdict,
        "notes": list(filter(None, [wording.notice(traces[-1])])),
        **prediction.to_json(),
    }


def hints(table: Table) -> dict[str, Any]:
    """The lexicon's own, for a pair of whom one is a person."""
    match = _at_seat(table, "clue", "guess")
    settings = replace(table.settings, policy=KEYLESS.name, teammate="stranger")
    game = match.game
    if game.phase == "clue":
        view, lexical = game.clue_view(), LexicalPlayer(settings, lexicon_of(settings))
        return {"clues": list(map(asdict, lexical.cluing(view).clues(_HINTS)))}
    seen = game.guess_view(side_of(match.person_to_move or ""))
    made = {guess.word for guess in game.turns[-1].guesses} if game.phase == "guess" else set()
    picks = (
        GuesserAgent(replace(settings, guesser_policy=None, choose_guesses=None)).plan(seen).picks
    )
    left = [{"word": p.word, "confidence": p.confidence} for p in picks if p.word not in made]
    return {"picks": left[:_HINTS]}


def _at_seat(table: Table, *actions: str) -> Match:
    moment = table.moment()
    if not set(actions) & set(moment.actions):
        raise Refusal(409, "That is only for your own turn.")
    return table.match(moment.state)
