"""A whole turn's guesses: the best card, then the best if that one hit, while it is worth it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fallback.lexicon.listener import CAREFUL
from fallback.search.stakes import Stakes, solo_stakes

from ..game.views import GuessView, Role
from ..trace import NEAR_TIE, Pick
from .beliefs import Beliefs
from .guessing import has_usable_number
from .hints import read_clues
from .models import StatedOdds
from .race import Race, duet_stakes, on_either_track
from .teammate import Teammate

_MOST_TIES = 4


def plan_turn(
    view: GuessView, teammate: Teammate, stated: Sequence[Pick] = ()
) -> tuple[tuple[Pick, ...], int]:
    """The cards, best first, and how many are worth guessing. `stated` are a model's picks.

    Each confidence assumes that the picks before it were hits.
    """
    hints, known = read_clues(view, teammate.listeners)
    beliefs = Beliefs(view.groups, hints, known, teammate)
    teammate = beliefs.teammate()
    if view.none_of_ours and view.clue:
        # A model that took the warning for a clue must not lead us to its card.
        links = dict(zip(hints[0].heard.cards, hints[0].heard.links[CAREFUL]))
        stated = [p for p in stated if links[p.word] < teammate.listeners.tuning.warned_link]
    model = StatedOdds(view, stated, hints, teammate) if stated else None

    left = sorted(view.words)
    odds: Mapping[str, Mapping[Role, float]] = beliefs.odds()
    # In Duet the count is an estimate, since a covered card may have been one of these agents.
    own = max(1, round(sum(odds[word]["own"] for word in left)))
    own = max(own, view.number) if has_usable_number(view) else own
    capped = view.number > 0 and (view.timer is None or view.timer.capped)
    most = min(own, len(left), view.number + 1 if capped else own)
    stakes = _stakes(view, own, teammate)

    def gain(word: str) -> float:
        if view.sudden_death:  # any miss loses, but the assassin is the worse way to
            return odds[word]["own"] + stakes.assassin[0] * odds[word]["assassin"]
        return _gain_from_guess(odds[word], stakes, len(picks))

    picks: list[Pick] = []
    while True:
        if model:
            extra = has_usable_number(view) and len(picks) >= view.number
            odds = {word: model.beside(word, odds[word], extra=extra) for word in left}
        if len(picks) == most:
            break
        best = max(left, key=gain)
        if picks and not view.sudden_death and gain(best) <= 0:
            break
        floor = (1 - NEAR_TIE) * odds[best]["own"]
        ties = sorted((w for w in left if w != best and odds[w]["own"] > floor), key=gain)
        picks.append(Pick(best, odds[best]["own"], True, tuple(reversed(ties[-_MOST_TIES:]))))
        left.remove(best)
        beliefs.assume(best, "own")
        odds = beliefs.odds()
    spares = sorted(left, key=lambda word: -odds[word]["own"])
    take = len(view.words) if view.sudden_death else len(picks)
    return (*picks, *(Pick(word, odds[word]["own"], True) for word in spares)), take


def _stakes(view: GuessView, own: int, teammate: Teammate) -> Stakes:
    tuning, opponent = teammate.listeners.tuning, view.left("opponent")
    pace = teammate.mean(tuning.kind_pace)
    if view.timer:
        return duet_stakes(own, view.timer, tuning)
    if view.mode == "two-team":
        return Race.so_far(view.history, opponent, tuning).stakes(own, pace)
    stopping = replace(tuning, clues_per_card=tuning.clues_per_card_left)
    given = sum(turn.ours for turn in view.history)
    alone = solo_stakes(own, opponent, clues_given=given, tuning=stopping)
    if not view.track_unknown:
        return alone
    race = Race.so_far((), opponent, tuning).stakes(own, pace)
    return on_either_track(alone, race, tuning.two_team_share)


def _gain_from_guess(odds: Mapping[Role, float], stakes: Stakes, found: int) -> float:
    """How much more a guess with these odds is worth than stopping at `found` cards."""
    return (
        odds["own"] * stakes.stop[found + 1]
        + odds["neutral"] * stakes.neutral[found]
        + odds["opponent"] * stakes.opponent[found]
        + odds["assassin"] * stakes.assassin[found]
        - stakes.stop[found]
    )
