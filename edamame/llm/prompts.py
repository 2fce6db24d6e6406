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
from ..gates import ClueLimits
from .replies import (
    AnyShape,
    ClueReply,
    GuessReply,
    IdeasReply,
    PlanReply,
    RankingReply,
    RulingReply,
)

_OUTCOMES: dict[Role, str] = {
    "own": "the clue giver's card",
    "opponent": "a card of the clue giver's opponent",
    "neutral": "neutral",
    "assassin": "the assassin",
}
_NONE_OF_OURS = {
    "meaning": "A warning: no card that this clue points at is the clue giver's. Avoid those"
    " cards. Guess the cards that earlier clues still owe, or else the safest card."
}
_TEAMMATES = {
    "own": "Your own team's other seat, which knows the same words and culture as you. Each clue is"
    " tested on key-blind listeners, so its whole number is meant to be taken, and loose links work"
    " if they are real and lead the wrong cards. The best pairs finish in three clues.",
    "careful": "A stranger, who seems to read clues as a careful person does.",
    "vectors": "A stranger, who seems to go by plain similarity of meaning, and to miss phrases,"
    " second senses and culture.",
    "erratic": "A stranger, whose moves have been erratic.",
}
_DUET_KINDS: dict[Role, str] = {"own": "agent", "neutral": "bystander", "assassin": "assassin"}


@dataclass(frozen=True)
class Question(Generic[AnyShape]):
    task: str
    facts: Mapping[str, Any]
    shape: type[AnyShape]
    mode: Mode = "single-team"  # the game whose rules its instructions state


def forecast_question(view: ClueView, limits: ClueLimits) -> Question[ClueReply]:
    facts = {**_clue_facts(view, limits), "forecast_length": limits.max_number or 2}
    return Question("clue", facts, ClueReply, view.mode)


def plan_question(view: ClueView, limits: ClueLimits) -> Question[PlanReply]:
    facts = _clue_facts(view, limits)
    return Question("plan", facts, PlanReply, view.mode)


def ideas_question(view: ClueView, how_many: int, limits: ClueLimits) -> Question[IdeasReply]:
    facts = {**_clue_facts(view, limits), "how_many": how_many}
    return Question("clues", facts, IdeasReply, view.mode)


def listener_question(
    clue: str, cards: Iterable[str], reading: str, hearing: int = 0
) -> Question[RankingReply]:
    """Each reading, and each new `hearing` of a move, gets the cards in a new order."""
    facts = {"clue": clue, "cards": _shuffled(cards, clue, reading, hearing), "reading": reading}
    return Question("ranking", facts, RankingReply)


def guess_question(view: GuessView) -> Question[GuessReply]:
    facts: dict[str, Any] = {
        "clue": view.clue,
        "number": view.number,
        **(_NONE_OF_OURS if view.none_of_ours else {}),
        "teammate": _teammate(view.teammate),
        "cards": _shuffled(view.words, view.clue),
        "score": _score(view.timer, view.left("own"), view.left("opponent")),
        "history": _history(view.history, view.mode, "partner", "your"),
        "open_clues": _open_clues(view),
    }
    if view.timer:
        facts["your_side"] = {
            _DUET_KINDS[group.shown_as]: [word for word in group.words if word in view.words]
            for group in view.groups
            if group.shown_as
        }
    return Question("guess", facts, GuessReply, view.mode)


def referee_question(clue: str, cards: Iterable[str], doubt: str) -> Question[RulingReply]:
    facts = {"clue": clue, "cards": sorted(cards), "doubt": doubt}
    return Question("ruling", facts, RulingReply)


def _clue_facts(view: ClueView, limits: ClueLimits) -> dict[str, Any]:
    own = len(view.cards("own"))
    facts: dict[str, Any] = {
        **{f"{'your' if role == 'own' else role}_cards": list(view.cards(role)) for role in ROLES},
        "other_visible_cards": list(view.also_visible),
        "teammate": _teammate(view.teammate),
        "max_number": min(limits.max_number or own, own),
        "do_not_repeat": [*limits.failed, *limits.banned],
        "score": _score(view.timer, own, len(view.cards("opponent"))),
        "history": _history(view.history, view.mode, "your", "partner"),
    }
    if view.rulings:
        facts["last_rulings"] = [{"clue": clue, "ruling": why} for clue, why in view.rulings]
    if view.timer:
        facts["min_number"] = limits.least_number
        facts["score"]["your_clues_left"] = view.timer.clues_left
    return facts


def _teammate(chances: Mapping[str, float]) -> str:
    """The likeliest kind; or both, where it is an open question whether this is our own seat."""
    if 1 / 3 < chances["own"] < 2 / 3:
        return f"Either of these. 1: {_TEAMMATES['own']} 2: {_TEAMMATES['careful']}"
    return _TEAMMATES[max(chances, key=chances.__getitem__)]


def _open_clues(view: GuessView) -> list[dict[str, Any]]:
    """Which clue a card was meant for is never shown, so later finds may have paid any of them."""
    ours = [turn for turn in view.history if turn.ours]
    rows = []
    for clue, owed in open_clues(view.history):
        given = max(place for place, turn in enumerate(ours) if turn.clue == clue)
        found = [word for turn in ours[given + 1 :] for word, role in turn.guesses if role == "own"]
        most = min(owed, view.left("own"))
        rows.append({"clue": clue, "owes_at_most": most, "found_since": found})
    return rows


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
        meaning = _NONE_OF_OURS if turn.none_of_ours else {}
        return {**whose, "clue": turn.clue, "number": turn.number, **meaning, "guesses": guesses}

    return [describe(turn) for turn in turns]


def _shuffled(cards: Iterable[str], *salt: object) -> list[str]:
    """Models favour places in a list. Sorting first erases any order that came from the key."""
    order = sorted(cards)
    random.Random(ascii((order, salt))).shuffle(order)
    return order
