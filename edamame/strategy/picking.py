"""A whole turn's guesses: the best card, then the best if that one hit, while it is worth it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..game.views import GuessView, Role
from ..trace import NEAR_TIE, Pick
from .advice import Advice
from .beliefs import Beliefs
from .guessing import gain_from_guess, guess_limit, has_usable_number
from .hints import Ear, read_clues
from .value import stakes_for

_MOST_TIES = 4
_ASSASSIN_TIE_BREAK = 0.3


def plan_turn(
    view: GuessView, ear: Ear, stated: Sequence[Pick] = ()
) -> tuple[tuple[Pick, ...], int]:
    """The cards, best first, and how many are worth guessing. `stated` are a model's picks.

    Each confidence assumes that the picks before it were hits.
    """
    tuning = ear.tuning
    hints, known = read_clues(view, ear)
    beliefs = Beliefs(view.groups, hints, known, tuning)
    if view.none_of_ours and view.clue:
        # A model that took the warning for a clue must not lead us to its card.
        stated = [pick for pick in stated if hints[0].links[pick.word] < tuning.warned_link]
    advice = None
    if stated:
        advice = Advice(view, stated, hints, 1 - beliefs.codemaster()["erratic"], tuning)

    left = sorted(view.words)
    odds: Mapping[str, Mapping[Role, float]] = beliefs.odds()
    own = max(1, round(sum(odds[word]["own"] for word in left)))
    own = max(own, view.number) if has_usable_number(view) else own
    limit = min(own, guess_limit(view))
    # What a model is sure of needs no debt to explain it, only the rules' leave.
    most = max(limit, min(view.number + 1, view.left("own"))) if advice else limit
    own = max(own, most)
    stopping = replace(tuning, clues_per_card=tuning.clues_per_card_left)
    stakes = stakes_for(view.mode, own, view.left("opponent"), view.history, view.timer, stopping)

    def merit(word: str) -> float:
        if view.sudden_death:  # any miss loses, but the assassin is the worse way to
            return odds[word]["own"] - _ASSASSIN_TIE_BREAK * odds[word]["assassin"]
        return gain_from_guess(odds[word], stakes, len(picks))

    picks: list[Pick] = []
    while True:
        if advice:
            odds = {word: advice.pooled(word, odds[word]) for word in left}
        choices = advice.choices(left) if advice else left
        sure = [word for word in choices if advice and advice.insists_on(word)]
        if not choices or len(picks) >= (most if sure else limit):
            break
        best = max(sure or choices, key=merit)
        if picks and not sure and not view.sudden_death and merit(best) <= 0:
            break
        floor = (1 - NEAR_TIE) * odds[best]["own"]
        ties = sorted((w for w in left if w != best and odds[w]["own"] > floor), key=merit)
        picks.append(Pick(best, odds[best]["own"], True, tuple(reversed(ties[-_MOST_TIES:]))))
        left.remove(best)
        beliefs.assume(best, "own")
        odds = beliefs.odds()
    spares = sorted(left, key=lambda word: -odds[word]["own"])
    take = len(view.words) if view.sudden_death else len(picks)
    return (*picks, *(Pick(word, odds[word]["own"], True) for word in spares)), take
