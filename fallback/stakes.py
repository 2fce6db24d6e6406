"""A position as the clue search sees it: whose cards are whose, and what each ending is worth."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Board:
    """The visible cards, sorted by what they are to the clue giver."""

    own: tuple[str, ...]
    opponent: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()
    assassin: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        return self.own + self.opponent + self.neutral + self.assassin


@dataclass(frozen=True)
class Stakes:
    """The worth of each way a turn can end, in any unit; higher is better.

    Each tuple is indexed by the own cards found in the turn, from none to all that are left.
    """

    stop: tuple[float, ...]
    neutral: tuple[float, ...]
    opponent: tuple[float, ...]
    assassin: tuple[float, ...]
    # Extra worth of finding a given own card now, such as one that is hard to clue later.
    card_bonus: Mapping[str, float] = field(default_factory=dict)
