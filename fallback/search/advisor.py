"""Advice for a person who gives the clues at a real table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..lexicon import Lexicon, load_lexicon
from ..text import fold
from .classic import ClassicScorer, similarities
from .clues import SearchOptions, Suggestion, choose, search
from .odds import appraise, as_strangers_read, highest_number, pulls_of
from .position import Position
from .reasons import reason_for, word_notes
from .stakes import Board, Stakes, sorted_board

__all__ = [
    "ClassicScorer",
    "Explanation",
    "appraise_clue",
    "clue_scores",
    "explain",
    "suggest",
    "word_notes",
]

_ROLES = ("own", "opponent", "neutral", "assassin")
_CLUES_AT_ONCE = 512
_CARDS_A_CLUE = 2.0


@dataclass(frozen=True)
class Explanation:
    """Why each target fits, and the wrong card most likely to be guessed first, if there is one."""

    reasons: dict[str, str]
    danger: str | None
    danger_role: str | None
    danger_chance: float


def suggest(
    own: Iterable[str],
    opponent: Iterable[str] = (),
    neutral: Iterable[str] = (),
    assassin: Iterable[str] = (),
    limit: int = 10,
    *,
    risk: float = 0.5,
    max_number: int | None = None,
    targets: Iterable[str] = (),
    scorer: str | ClassicScorer = "expected",
    banned: Iterable[str] = (),
    names: bool = True,
    rules: str = "strict",
    lexicon: Lexicon | None = None,
) -> list[Suggestion]:
    """Clues for the own cards, best first.

    The expected-value scorer's quality is in cards: those a clue should find, less its risks.
    `risk` runs from 0 (cautious) to 1 (bold), and the classic scorer ignores it.
    """
    board = Board(*map(_word_list, _ROLES, (own, opponent, neutral, assassin)))
    options = SearchOptions(
        limit=limit,
        max_number=max_number,
        rules=rules,
        avoid=_word_list("banned", banned),
        names=names,
        targets=_word_list("targets", targets),
    )
    _check_board(board)
    _check_options(board, options, risk)
    lexicon = lexicon or load_lexicon()
    if classic := _classic(scorer):
        chosen = choose(_classic_ranking(board, classic, options, lexicon), board.words, options)
        return [_with_odds(suggestion, board, lexicon) for suggestion in chosen]
    return search(board, _table_stakes(board, risk), options, lexicon)


def appraise_clue(
    clue: str, number: int, board: Board, *, risk: float = 0.5, lexicon: Lexicon | None = None
) -> Suggestion:
    """A person's own clue, scored as a suggestion is. Its legality is not checked."""
    _check_board(board)
    _check_options(board, SearchOptions(), risk)
    read = as_strangers_read(clue, board, lexicon or load_lexicon())
    odds = appraise(*read, _table_stakes(board, risk), number)[-1]
    return Suggestion(
        clue, number, odds.targets, odds.value, odds.assassin_chance, odds.expected_hits
    )


def explain(suggestion: Suggestion, board: Board, lexicon: Lexicon | None = None) -> Explanation:
    lexicon = lexicon or load_lexicon()
    reasons = {
        target: reason_for(suggestion.clue, target, lexicon) for target in suggestion.targets
    }
    logits, chances, board = as_strangers_read(suggestion.clue, board, lexicon)
    pulls = pulls_of(logits)
    first = dict(zip(board.words, (pulls / pulls.sum(axis=0) @ chances).tolist()))
    dangers = [(first[word], word, role) for role in _ROLES[1:] for word in getattr(board, role)]
    if not dangers:
        return Explanation(reasons, None, None, 0.0)
    chance, word, role = max(dangers)
    return Explanation(reasons, word, role, chance)


def clue_scores(
    board: Board,
    scorer: str | ClassicScorer,
    extra_clues: Iterable[str] = (),
    lexicon: Lexicon | None = None,
) -> dict[str, float]:
    """The score of every word on the clue list (in capitals) and of the extras (as given).

    Legality is not checked.
    """
    lexicon = lexicon or load_lexicon()
    classic = _classic(scorer)
    position, stakes = Position(board, SearchOptions(), lexicon), _table_stakes(board, 0.5)
    board = sorted_board(board) if classic else position.board
    extras = list(extra_clues)
    scores: list[float] = []
    for evidence in (lexicon.evidence(board.words), lexicon.evidence(board.words, extras)):
        if classic:
            scores += classic.scores(similarities(evidence), board).tolist()
            continue
        # In batches that fit the processor's cache.
        columns = np.arange(evidence.shape[1])
        for start in columns[::_CLUES_AT_ONCE]:
            batch = evidence.for_clues(columns[start : start + _CLUES_AT_ONCE])
            scores += position.values(batch, stakes).tolist()
    return dict(zip([*map(str.upper, lexicon.clues), *extras], scores))


def _word_list(name: str, words: Iterable[str]) -> tuple[str, ...]:
    if isinstance(words, str):
        raise InputError(f"{name} must be a list of words, such as [{words!r}], not one string")
    distinct: dict[str, str] = {}
    for word in words:
        if not isinstance(word, str) or not fold(word):
            raise InputError(f"{name} holds {word!r}, which is not a word")
        distinct.setdefault(fold(word), word)
    return tuple(distinct.values())


def _check_board(board: Board) -> None:
    if not board.own:
        raise InputError("the own team has no words: give at least one")
    seen: dict[str, str] = {}
    for role in _ROLES:
        for word in getattr(board, role):
            if (first := seen.setdefault(fold(word), role)) != role:
                raise InputError(f"{word.upper()} is in two lists: {first} and {role}")


def _check_options(board: Board, options: SearchOptions, risk: float) -> None:
    if not 0 <= risk <= 1:
        raise InputError(f"risk must be from 0 (cautious) to 1 (bold), not {risk}")
    if options.limit < 1:
        raise InputError(f"the limit must be at least 1, not {options.limit}")
    if options.rules not in ("strict", "table"):
        raise InputError(f"the rules must be 'strict' or 'table', not {options.rules!r}")
    for target in options.targets:
        if fold(target) not in map(fold, board.own):
            raise InputError(f"the target {target.upper()} is not one of the own words")
    needed = max(len(options.targets), 1)
    if options.max_number is not None and options.max_number < needed:
        raise InputError(f"the highest number must be at least {needed}, not {options.max_number}")


def _classic(scorer: str | ClassicScorer) -> ClassicScorer | None:
    if isinstance(scorer, ClassicScorer):
        return scorer
    if scorer not in ("expected", "classic"):
        raise InputError(f"the scorer must be 'expected' or 'classic', not {scorer!r}")
    return ClassicScorer() if scorer == "classic" else None


def _table_stakes(board: Board, risk: float) -> Stakes:
    """Stakes in cards. With a rival at the table, turning its card costs as much as ours gains."""
    fear = 9 ** (0.5 - risk)
    found = range(len(board.own) + 1)
    stop, neutral, opponent, assassin = (
        tuple(cards - fear * cost for cards in found) for cost in (0, 0.3, 1, 15)
    )
    return Stakes(stop, neutral, opponent, assassin, clue_worth=_CARDS_A_CLUE)


def _classic_ranking(
    board: Board, scorer: ClassicScorer, options: SearchOptions, lexicon: Lexicon
) -> Iterator[Suggestion]:
    board = sorted_board(board)
    closeness = similarities(lexicon.evidence(board.words))
    own = closeness[: len(board.own)]
    if wanted := set(map(fold, options.targets)):
        # Every target counts as the farthest of them does, and other own cards not at all.
        chosen = np.array([fold(word) in wanted for word in board.own])
        own[:] = np.where(chosen[:, None], own[chosen].min(axis=0), -1)
    order = np.argsort(-own, axis=0, kind="stable")
    np.put_along_axis(own, order[highest_number(board, options.max_number) :], -1, axis=0)
    numbers = (own > scorer.threshold_on(board)).sum(axis=0).clip(1)
    scores = scorer.scores(closeness, board)
    for column in np.lexsort((-own.max(axis=0), -scores))[: 200 * (options.limit + 5)]:
        if options.names or not lexicon.is_name[column]:
            number = len(wanted) or int(numbers[column])
            targets = tuple(board.own[card] for card in order[:number, column])
            clue = lexicon.clues[column].upper()
            yield Suggestion(clue, number, targets, float(scores[column]), 0.0)


def _with_odds(suggestion: Suggestion, board: Board, lexicon: Lexicon) -> Suggestion:
    odds = appraise_clue(suggestion.clue, suggestion.number, board, lexicon=lexicon)
    return replace(
        suggestion, assassin_chance=odds.assassin_chance, expected_hits=odds.expected_hits
    )
