"""How high a scorer ranks the clues that were really given, among all that it could give."""

from __future__ import annotations

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fallback.legality import check_clue
from fallback.search.stakes import Board

from ..stats import Interval
from .resampling import Bootstrap
from .turns import RecordedTurn

# Illegal clues gather at the top of a ranking. Lower down they are too few to move a figure.
_CHECKED_FOR_LEGALITY = 200


class Position(NamedTuple):
    """A board at one moment, with every distinct clue that was given on it."""

    game: str
    board: Board
    clues: tuple[str, ...]


@dataclass(frozen=True)
class ScorerReport:
    positions: int
    clues: int
    ndcg: Interval
    map: Interval
    median_rank: float


def find_positions(turns: Iterable[RecordedTurn], *, worked_only: bool = False) -> list[Position]:
    given: dict[tuple[str, Board], set[str]] = defaultdict(set)
    for turn in turns:
        if (board := turn.board) and (turn.worked or not worked_only):
            given[turn.game, board].add(turn.clue)
    positions = [Position(*place, tuple(sorted(clues))) for place, clues in given.items()]
    return sorted(positions, key=repr)


def sample_positions(positions: list[Position], most: int) -> list[Position]:
    """At most `most` of them, the same on every run; 0 keeps all."""
    return random.Random(0).sample(positions, most) if 0 < most < len(positions) else positions


def ranks_of_given(position: Position, scores: Mapping[str, float]) -> list[int]:
    """The ranks of the given clues, from 1 and in order. A tie counts against them."""
    given = set(position.clues)
    lowest = min(scores[clue] for clue in given)
    contenders = [clue for clue, score in scores.items() if score >= lowest]
    contenders.sort(key=lambda clue: (-scores[clue], clue in given, clue))
    ranks, rank = [], 0
    for place, clue in enumerate(contenders):
        if clue in given:
            rank += 1
            ranks.append(rank)
        elif place >= _CHECKED_FOR_LEGALITY or check_clue(clue, position.board.words).legal:
            rank += 1
    return ranks


def ndcg(ranks: Collection[int]) -> float:
    """Discounted gain over the whole ranking, as a share of the best possible."""
    best = range(1, len(ranks) + 1)
    return sum(1 / math.log2(r + 1) for r in ranks) / sum(1 / math.log2(r + 1) for r in best)


def average_precision(ranks: Sequence[int]) -> float:
    return statistics.fmean(found / rank for found, rank in enumerate(ranks, 1))


def scorer_report(positions: Sequence[Position], ranks: Sequence[Sequence[int]]) -> ScorerReport:
    bootstrap = Bootstrap([position.game for position in positions])
    return ScorerReport(
        positions=len(positions),
        clues=sum(map(len, ranks)),
        ndcg=bootstrap.mean([ndcg(found) for found in ranks]),
        map=bootstrap.mean([average_precision(found) for found in ranks]),
        median_rank=statistics.median(rank for found in ranks for rank in found),
    )
