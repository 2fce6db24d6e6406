"""The guesser's gate: which cards to take, and when another guess is not worth its risk."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from fallback.search.stakes import Stakes
from fallback.tuning import TUNED, Tuning

from ..game.views import GuessView, Role, open_clues
from ..trace import Pick


def has_usable_number(view: GuessView) -> bool:
    return 1 <= view.number <= view.left("own")


def guess_limit(view: GuessView) -> int:
    """The number, and a bonus only while an earlier clue still owes a card."""
    most = min(view.left("own"), len(view.words))
    if view.sudden_death:
        return len(view.words)
    if not has_usable_number(view):
        return max(1, most)
    owed = sum(count for _, count in open_clues(view.history))
    uncapped = view.timer is not None and not view.timer.capped
    return min(most, view.number + (owed if uncapped else min(owed, 1)))


def plain_count(view: GuessView, picks: Sequence[Pick], tuning: Tuning = TUNED) -> int:
    """Exactly the number. If it is no use: one guess, and more only while confident."""
    if view.sudden_death:
        return len(picks)
    if has_usable_number(view):
        return min(view.number, len(picks))
    count, limit = 1, min(guess_limit(view), len(picks))
    while count < limit and picks[count].confidence >= tuning.open_number_confidence:
        count += 1
    return min(count, len(picks))


def gain_from_guess(odds: Mapping[Role, float], stakes: Stakes, found: int) -> float:
    """How much more a guess with these odds is worth than stopping at `found` cards."""
    return (
        odds["own"] * stakes.stop[found + 1]
        + odds["neutral"] * stakes.neutral[found]
        + odds["opponent"] * stakes.opponent[found]
        + odds["assassin"] * stakes.assassin[found]
        - stakes.stop[found]
    )
