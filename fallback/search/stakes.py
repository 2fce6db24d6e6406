"""A position as the clue search sees it: whose cards are whose, and what each ending is worth."""

from __future__ import annotations

from dataclasses import dataclass

from ..tuning import SEARCH_TUNING, SearchTuning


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


def sorted_board(board: Board) -> Board:
    """The same board whatever order its cards came in, so that sums round the same way."""
    roles = (board.own, board.opponent, board.neutral, board.assassin)
    return Board(*(tuple(sorted(cards, key=lambda word: (word.lower(), word))) for cards in roles))


@dataclass(frozen=True)
class Stakes:
    """The worth of each way a turn can end, in any unit; higher is better.

    Each tuple is indexed by the own cards found in the turn, from none to all that are left.
    """

    stop: tuple[float, ...]
    neutral: tuple[float, ...]
    opponent: tuple[float, ...]
    assassin: tuple[float, ...]
    # What one clue is worth in that unit, which prices a link that is not real.
    clue_worth: float = 1.0
    # Extra worth of finding a given set of own cards, by what it leaves for later clues. A set is
    # an index whose bits are its cards, in the order of a sorted board.
    set_bonus: tuple[float, ...] = ()


LOST_GAME = 25.0


def solo_stakes(
    own_left: int,
    opponent_left: int,
    *,
    clues_given: int = 0,
    risk: float = 0.5,
    tuning: SearchTuning = SEARCH_TUNING,
) -> Stakes:
    """Single-team stakes: minus the clues that the game is expected to take, 25 if it is lost.

    `risk` runs from 0, which triples the cost of every mistake, to 1, which cuts it to a third.
    """
    if not 0 <= risk <= 1:
        raise ValueError(f"risk must be from 0 (cautious) to 1 (bold), not {risk}")
    fear = 9 ** (0.5 - risk)
    to_find = [1 + tuning.clues_per_card * (left - 1) for left in range(own_left, 0, -1)]
    stop = tuple(-(clues_given + 1 + clues) for clues in (*to_find, 0.0))
    # However long the game has run, losing it is never a way to save clues.
    lost = tuple(value - fear * max(LOST_GAME + value, 5.0) for value in stop)
    neutral = tuple(value - fear * tuning.neutral_cost for value in stop)
    opponent = tuple(value - fear * tuning.opponent_cost for value in stop)
    return Stakes(stop, neutral, lost if opponent_left == 1 else opponent, lost)
