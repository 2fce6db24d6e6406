"""The codemaster's search: the legal clues and numbers with the best expected value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..legality import check_clue
from ..legality.last_resort import last_resort_clue
from ..lexicon import Lexicon, load_lexicon
from ..text import fold
from .position import Position, SearchOptions, Suggestion
from .stakes import Board, Stakes

__all__ = ["SearchOptions", "Suggestion", "best_clues", "choose", "search"]

_PLAIN = SearchOptions()
_SHORTLIST = 180
_CLUES_PER_TARGET_SET = 2


def search(
    board: Board,
    stakes: Stakes,
    options: SearchOptions = _PLAIN,
    lexicon: Lexicon | None = None,
) -> list[Suggestion]:
    """The best clues, best first: all surely legal, at least one, and the same in every process."""
    if options.targets:
        options = replace(options, also_visible=(*options.also_visible, *board.own))
        board, stakes = _for_targets(board, stakes, options.targets)
    return best_clues(Position(board, options, lexicon or load_lexicon()), stakes, options.limit)


def best_clues(position: Position, stakes: Stakes, limit: int) -> list[Suggestion]:
    if limit < 1:
        raise ValueError(f"the limit must be at least 1, not {limit}")
    lexicon, cards = position.lexicon, position.board.words
    options = replace(position.options, limit=limit)
    visible = (*filter(None, cards), *options.also_visible)
    size = _SHORTLIST + 20 * limit
    while True:
        columns = position.shortlist(stakes, size)
        clues = [lexicon.clues[column] for column in columns.tolist()]
        ranked = position.ranked(clues, lexicon.evidence_on_clue_list(cards, columns), stakes)
        if chosen := choose(ranked, visible, options):
            return chosen
        if size >= len(lexicon.clues):
            clue = last_resort_clue(position.board.own, visible, options.avoid)
            return list(position.ranked([clue], lexicon.evidence(cards, [clue]), stakes))
        size *= 8


def choose(
    ranked: Iterable[Suggestion], visible: Sequence[str], options: SearchOptions
) -> list[Suggestion]:
    """The first suggestions that are surely legal, not avoided, and unlike those before them."""
    chosen: list[Suggestion] = []
    repeats: list[Suggestion] = []
    for suggestion in ranked:
        alike = sum(set(other.targets) == set(suggestion.targets) for other in chosen)
        pile = repeats if alike >= _CLUES_PER_TARGET_SET else chosen
        if len(pile) < options.limit and _is_playable(suggestion.clue, visible, options):
            taken = [other.clue for other in (*chosen, *repeats)]
            if not _is_form_of_any(suggestion.clue, [*options.avoid, *taken]):
                pile.append(suggestion)
        if len(chosen) == options.limit:
            break
    # More clues for the same cards only fill places that nothing else wants.
    chosen += repeats[: options.limit - len(chosen)]
    return sorted(chosen, key=lambda suggestion: -suggestion.quality)


def _is_playable(clue: str, visible: Sequence[str], options: SearchOptions) -> bool:
    verdict = check_clue(clue, visible, options.rules)
    return verdict.legal and verdict.certain


def _is_form_of_any(clue: str, words: Sequence[str]) -> bool:
    return bool(words) and not check_clue(clue, words, "table").legal


def _for_targets(board: Board, stakes: Stakes, targets: Sequence[str]) -> tuple[Board, Stakes]:
    """The game in which only finding every target counts. Other own cards do no harm."""
    wanted = set(map(fold, targets))
    if strays := wanted - set(map(fold, board.own)):
        raise ValueError(f"the target {min(strays).upper()} is not an own card")
    own = tuple(word for word in board.own if fold(word) in wanted)
    misses = (stakes.neutral, stakes.opponent, stakes.assassin)
    neutral, opponent, assassin = ((values[0],) * (len(own) + 1) for values in misses)
    return replace(board, own=own), Stakes(stakes.stop, neutral, opponent, assassin)
