"""What each model is asked. Instructions are fixed text; all that varies travels as JSON facts.

A listener's question is built from a clue and cards alone, and a guesser's from a GuessView,
so neither can hold the key.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from ..game.views import ROLES, ClueView, GuessView, Mode, PastTurn, Role, Timer, open_clues
from .instructions import STOCK, Instructions
from .replies import (
    AnyShape,
    ClueReply,
    GuessReply,
    IdeasReply,
    PlanReply,
    RankingReply,
    RulingReply,
)

READINGS = ("literal", "broad")

_OUTCOMES: dict[Role, str] = {
    "own": "the clue giver's card",
    "opponent": "a card of the clue giver's opponent",
    "neutral": "neutral",
    "assassin": "the assassin",
}
_DUET_KINDS: dict[Role, str] = {"own": "agent", "neutral": "bystander", "assassin": "assassin"}


@dataclass(frozen=True)
class Question(Generic[AnyShape]):
    task: str
    instructions: str
    facts: Mapping[str, Any]
    shape: type[AnyShape]


def forecast_question(
    view: ClueView, max_number: int, avoid: Iterable[str], texts: Instructions = STOCK
) -> Question[ClueReply]:
    facts = _clue_facts(view, max_number, avoid)
    return Question("clue", texts.for_task("clue", view.mode), facts, ClueReply)


def plan_question(
    view: ClueView, avoid: Iterable[str], texts: Instructions = STOCK
) -> Question[PlanReply]:
    facts = _clue_facts(view, len(view.key), avoid)
    return Question("plan", texts.for_task("plan", view.mode), facts, PlanReply)


def ideas_question(
    view: ClueView, how_many: int, avoid: Iterable[str], texts: Instructions = STOCK
) -> Question[IdeasReply]:
    facts = {**_clue_facts(view, len(view.key), avoid), "how_many": how_many}
    return Question("clues", texts.for_task("clues", view.mode), facts, IdeasReply)


def listener_question(
    clue: str, cards: Iterable[str], reading: str, hearing: int = 0, texts: Instructions = STOCK
) -> Question[RankingReply]:
    """Each reading, and each new `hearing` of a move, gets the cards in a new order."""
    facts = {"clue": clue, "cards": _shuffled(cards, clue, reading, hearing), "reading": reading}
    return Question("ranking", texts.for_task("ranking"), facts, RankingReply)


def guess_question(view: GuessView, texts: Instructions = STOCK) -> Question[GuessReply]:
    facts: dict[str, Any] = {
        "clue": view.clue,
        "number": view.number,
        "cards": _shuffled(view.words, view.clue),
        "score": _score(view.timer, view.left("own"), view.left("opponent")),
        "history": _history(view.history, view.mode, "partner", "your"),
        "open_clues": [{"clue": clue, "owes": count} for clue, count in open_clues(view.history)],
    }
    if view.timer:
        facts["your_side"] = {
            _DUET_KINDS[group.shown_as]: [word for word in group.words if word in view.words]
            for group in view.groups
            if group.shown_as
        }
    return Question("guess", texts.for_task("guess", view.mode), facts, GuessReply)


def referee_question(
    clue: str, cards: Iterable[str], doubt: str, texts: Instructions = STOCK
) -> Question[RulingReply]:
    facts = {"clue": clue, "cards": sorted(cards), "doubt": doubt}
    return Question("ruling", texts.for_task("ruling"), facts, RulingReply)


def _clue_facts(view: ClueView, max_number: int, avoid: Iterable[str]) -> dict[str, Any]:
    own = len(view.cards("own"))
    facts: dict[str, Any] = {
        **{f"{'your' if role == 'own' else role}_cards": list(view.cards(role)) for role in ROLES},
        "other_visible_cards": list(view.also_visible),
        "max_number": min(max_number, own),
        "do_not_repeat": list(avoid),
        "score": _score(view.timer, own, len(view.cards("opponent"))),
        "history": _history(view.history, view.mode, "your", "partner"),
    }
    if view.timer:
        facts["min_number"] = view.least_number
        facts["score"]["your_clues_left"] = view.timer.clues_left
    return facts


def _score(timer: Timer | None, own: int, opponent: int) -> dict[str, int]:
    if timer:
        return {"tokens_left": timer.tokens, "agents_left_on_both_sides": timer.agents_left}
    return {"your_cards_left": own, "opponent_cards_left": opponent}


def _history(turns: Iterable[PastTurn], mode: Mode, ours: str, theirs: str) -> list[dict[str, Any]]:
    """`ours` and `theirs` name Duet's two sides, as the reader would."""

    def describe(turn: PastTurn) -> dict[str, Any]:
        if mode == "duet":
            whose = {"judged_on": f"{ours if turn.ours else theirs} side"}
        else:
            whose = {"team": "yours" if turn.ours else "opponent"}
        names = _DUET_KINDS if mode == "duet" else _OUTCOMES
        guesses = [{"word": word, "was": names[role]} for word, role in turn.guesses]
        return {**whose, "clue": turn.clue, "number": turn.number, "guesses": guesses}

    return [describe(turn) for turn in turns]


def _shuffled(cards: Iterable[str], *salt: object) -> list[str]:
    """Models favour places in a list. Sorting first erases any order that came from the key."""
    order = sorted(cards)
    random.Random(ascii((order, salt))).shuffle(order)
    return order
