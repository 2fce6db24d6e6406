"""How many guesses the published rules of `forecast` and `simulate` take."""

from __future__ import annotations

from collections.abc import Sequence

from ..game.views import GuessView, open_clues
from ..trace import Pick
from ..tuning import TUNED, Tuning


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
