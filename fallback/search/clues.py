"""The codemaster's search: the legal clues and numbers with the best expected value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..legality import check_clue
from ..legality.last_resort import last_resort_clue
from ..lexicon import Lexicon, load_lexicon
from ..lexicon.evidence import Evidence, Indexes
from ..lexicon.listener import decisiveness, knowledge, partners
from ..text import fold
from ..tuning import TUNED, Tuning
from .odds import (
    Outlook,
    Reals,
    bonuses,
    highest_number,
    outlook,
    own_by_pull,
    sorted_board,
    split_pulls,
    turn_values,
)
from .stakes import Board, Stakes

_SHORTLIST = 160
_CLUES_PER_TARGET_SET = 2
_FEWEST_WRONG_CARDS = 3
_LAST_IN_LINE = 1000.0
_FAINTEST_LINK = 1.5  # logits above the average card


@dataclass(frozen=True)
class SearchOptions:
    limit: int = 1
    max_number: int | None = None
    rules: str = "strict"
    # Banned words and failed clues. Their forms are ruled out with them.
    avoid: Sequence[str] = ()
    # More words that the clue must be legal against.
    also_visible: Sequence[str] = ()
    names: bool = True
    doubt: float = 0.0
    # Own cards that every clue must be for, all of them and no others.
    targets: Sequence[str] = ()
    # No clue will follow, so the number may count a card whose link is weak or does not lead.
    far_fetched: bool = False
    tuning: Tuning = TUNED


@dataclass(frozen=True)
class Suggestion:
    """A clue, in capitals, with the cards it is for and what to expect of it."""

    clue: str
    number: int
    targets: tuple[str, ...]
    quality: float
    assassin_chance: float
    expected_hits: float = 0.0


def search(
    board: Board,
    stakes: Stakes,
    options: SearchOptions = SearchOptions(),
    lexicon: Lexicon | None = None,
) -> list[Suggestion]:
    """The best clues, best first: all surely legal, at least one, and the same in every process."""
    lexicon = lexicon or load_lexicon()
    visible = (*board.words, *options.also_visible)
    position = Position(board, stakes, options, lexicon)
    cards = position.board.words
    promise = position.promise()
    if not options.names:
        promise[lexicon.is_name] = -np.inf
    size = _SHORTLIST + 20 * options.limit
    while True:
        columns = _best_columns(promise, size)
        clues = [lexicon.clues[column] for column in columns.tolist()]
        ranked = position.ranked(clues, lexicon.evidence_on_clue_list(cards, columns))
        if chosen := choose(ranked, visible, options):
            return chosen
        if size >= len(promise):
            clue = last_resort_clue(position.board.own, visible, options.avoid)
            return list(position.ranked([clue], lexicon.evidence(cards, [clue])))
        size *= 8


def card_ease(position: Position) -> dict[str, float]:
    """For each own card, the best chance that one clue finds both it and another own card."""
    own, wrong = position.clue_list_pulls(1.0)
    if len(own) < 2:
        return dict.fromkeys(position.board.own, 1.0)
    second, best = _strongest_rows(own, 2)[::-1]
    other = np.where(own == best, second, best)
    either_order = own / (own + wrong) * (other / (other + wrong))
    either_order *= 1 + wrong / (own + other + wrong)
    return dict(zip(position.board.own, either_order.max(axis=1).clip(max=1).tolist()))


class Position:
    """A board and its stakes, ready to value any clues."""

    def __init__(
        self, board: Board, stakes: Stakes, options: SearchOptions, lexicon: Lexicon
    ) -> None:
        if not board.own:
            raise ValueError("there is no own card left to give a clue for")
        if options.limit < 1:
            raise ValueError(f"the limit must be at least 1, not {options.limit}")
        self._lowest = 1
        self._highest = highest_number(board, options.max_number)
        if options.targets:
            board, stakes = _for_targets(board, stakes, options.targets)
            self._lowest = self._highest = len(board.own)
        # Among few wrong cards any word would do. Blank cards make a clue earn its targets.
        blanks = ("",) * (_FEWEST_WRONG_CARDS - len(board.words) + len(board.own))
        self.board = sorted_board(replace(board, neutral=(*board.neutral, *blanks)))
        self._stakes = stakes
        tuning = options.tuning
        self._partners = partners(lexicon, options.doubt, tuning)
        self._lexicon = lexicon
        self._sharpness = decisiveness(options.doubt, tuning)
        self._least_link = (tuning.least_link + tuning.doubt_link * options.doubt) * self._sharpness
        self._far_fetched = options.far_fetched
        self._shares = np.array([partner.share for partner in self._partners])
        self._unknown = [
            (card, tuning.unknown_assassin if word in board.assassin else tuning.unknown_card)
            for card, word in enumerate(self.board.words)
            if card >= len(board.own) and word and not lexicon.knows(word)
        ]
        # A clue for a card that we barely know would go by its spelling, so such a card waits.
        # When it cannot, its links count only as far as we know it.
        own = enumerate(self.board.own)
        guessed = {card: word for card, word in own if not lexicon.knows(word)}
        # With only such cards left, the safest clue would point at a wrong card, and so mislead.
        # The spelling then chooses the clue, for one card, but its figures stay hedged.
        self._blind = len(guessed) == len(board.own)
        if self._blind:
            self._highest = self._lowest
        must_try = options.targets or options.far_fetched or self._blind
        self._guessed = [
            (card, knowledge(word, lexicon, tuning) if must_try else 0.0)
            for card, word in guessed.items()
        ]

    def clue_list_pulls(self, sharpness: float) -> tuple[Reals, Reals]:
        """For every clue on the list: the own cards' pulls, and all the others' together."""
        return split_pulls(_pulls(self._clue_list_logits(sharpness)), self.board)[:2]

    def promise(self) -> Reals:
        """A quick value for each clue: one reading, and own cards found strongest first."""
        logits = self._clue_list_logits(self._sharpness, self._blind)
        most, misleading = self._pointing(logits)
        promise = np.full(len(most), -_LAST_IN_LINE, np.float32)
        # Most clues point at a wrong card first, and are valued only if hardly any other is left.
        if len(most) - misleading.sum() >= _SHORTLIST:
            columns = np.flatnonzero(~misleading)
            logits, most, misleading = logits[:, columns], most[columns], misleading[columns]
        else:
            columns = np.arange(len(most))
        own, wrong, misses = split_pulls(_pulls(logits), self.board)
        reach = _strongest_rows(own, len(own))[::-1].cumsum(axis=0)[::-1][: most.max()]
        reach = (reach / (reach + wrong)).cumprod(axis=0)
        values = turn_values(reach, misses, self._stakes)
        if self._stakes.set_bonus:
            values = values + bonuses(own, reach, self.board, self._stakes)
        promise[columns] = self._allowed(values, most).max(axis=0) - _LAST_IN_LINE * misleading
        return promise

    def values(self, evidence: Evidence) -> Reals:
        """Each clue's expected value at its best number."""
        return np.asarray(self._outlook(evidence)[1].value.max(axis=0))

    def ranked(self, clues: Sequence[str], evidence: Evidence) -> Iterator[Suggestion]:
        """Each clue at its best number, best first; the earlier clue wins a tie."""
        pulls, (values, hits, assassin), misleading = self._outlook(evidence, self._blind)
        if self._blind or "" in self.board.words:
            _, hits, assassin = self._as_played(evidence, len(values))
        for column in np.lexsort((-values.max(axis=0), misleading)):
            best = int(values[:, column].argmax())
            yield Suggestion(
                clue=clues[column].upper(),
                number=best + 1,
                targets=own_by_pull(pulls[:, :1, column], self._shares[:1], self.board)[: best + 1],
                quality=float(values[best, column]),
                assassin_chance=float(assassin[best, column]),
                expected_hits=float(hits[best, column]),
            )

    def _clue_list_logits(self, sharpness: float, by_spelling: bool = False) -> Reals:
        logits = self._lexicon.clue_list_logits(self.board.words)
        logits *= np.float32(sharpness)
        return self._hedged(logits, by_spelling)

    def _pointing(self, logits: Reals) -> tuple[Indexes, NDArray[np.bool_]]:
        """Each clue's highest honest number, and whether it points at a wrong card first.

        Such a clue may be a safe way to pass, but is no clue.
        """
        own, wrong = np.split(logits, [len(self.board.own)])
        ahead = own > wrong.max(axis=0)
        linked = (ahead & (own >= self._least_link)).sum(axis=0)
        if self._far_fetched:
            linked = (own >= logits.mean(axis=0) + _FAINTEST_LINK).sum(axis=0)
        return linked.clip(self._lowest, self._highest), ahead.sum(axis=0) < self._lowest

    def _allowed(self, values: Reals, most: Indexes) -> Reals:
        numbers = np.arange(1, len(values) + 1)[:, None]
        return np.where((self._lowest <= numbers) & (numbers <= most), values, -np.inf)

    def _outlook(
        self, evidence: Evidence, by_spelling: bool = False
    ) -> tuple[Reals, Outlook, NDArray[np.bool_]]:
        logits = np.stack([evidence.logits(p.weights) for p in self._partners], axis=1)
        logits = self._hedged(logits, by_spelling)
        most, misleading = self._pointing(logits[:, 0])
        pulls = _pulls(logits)
        found = outlook(pulls, self._shares, self.board, self._stakes, int(most.max(initial=1)))
        return pulls, found._replace(value=self._allowed(found.value, most)), misleading

    def _as_played(self, evidence: Evidence, numbers: int) -> Outlook:
        """The figures to state: hedged, and with no blank card to draw guesses off a real one."""
        logits = np.stack([evidence.logits(p.weights) for p in self._partners], axis=1)
        logits = self._hedged(logits)
        logits[[not word for word in self.board.words]] = -np.inf
        return outlook(_pulls(logits), self._shares, self.board, self._stakes, numbers)

    def _hedged(self, logits: Reals, by_spelling: bool = False) -> Reals:
        """Changed in place, for the cards whose meaning the lexicon can only guess."""
        if self._unknown or self._guessed:
            average, unmeant = logits.mean(axis=0), logits[len(self.board.own) :].mean(axis=0)
            for card, margin in self._unknown:
                logits[card] = np.maximum(logits[card], average) + margin
            for card, share in () if by_spelling else self._guessed:
                logits[card] = unmeant + share * (logits[card] - unmeant)
        return logits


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


def _pulls(logits: Reals) -> Reals:
    """Exponentiate in place. The floor keeps every ratio of pulls within single precision."""
    logits -= logits.max(axis=0)
    return np.exp(np.maximum(logits, -30, out=logits), out=logits)


def _strongest_rows(rows: Reals, count: int) -> Reals:
    """Each column's highest values, falling. On a few long rows this is quicker than `np.sort`."""
    best = np.zeros((count, rows.shape[1]), rows.dtype)
    for seen, row in enumerate(rows, 1):
        for place in best[:seen]:
            lower = np.minimum(place, row)
            np.maximum(place, row, out=place)
            row = lower
    return best


def _best_columns(promise: Reals, size: int) -> Indexes:
    """The allowed clues that promise at least as much as the `size`-th best, in list order."""
    place = max(len(promise) - size, 0)
    return np.flatnonzero((promise >= np.partition(promise, place)[place]) & (promise > -np.inf))
