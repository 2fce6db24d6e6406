"""A board, ready to value any clue: quickly for the whole list, and exactly for a few."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lexicon import Lexicon
from ..lexicon.evidence import Evidence, Indexes
from ..lexicon.listener import (
    CAREFUL,
    OWN,
    Reader,
    knowledge,
    link_discounts,
    noted_extra,
    real_chance,
    strangers,
)
from ..tuning import SEARCH_TUNING, SearchTuning
from .odds import Outlook, Reals, highest_number, outlook, pulls_of, split_pulls, turn_values, worth
from .stakes import Board, Stakes, sorted_board

_FEWEST_WRONG_CARDS = 3
_LAST_IN_LINE = 1000.0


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
    # Who may guess, as `strangers` lists them, which is the default.
    readers: Sequence[Reader] = ()
    # The first reader, our own guesser, takes exactly its listener's best cards.
    own_is_exact: bool = False
    # Own cards that every clue must be for, all of them and no others.
    targets: Sequence[str] = ()
    tuning: SearchTuning = SEARCH_TUNING


@dataclass(frozen=True)
class Suggestion:
    """A clue, in capitals, with the cards it is for and what to expect of it."""

    clue: str
    number: int
    targets: tuple[str, ...]
    quality: float
    assassin_chance: float
    expected_hits: float = 0.0


class Aim(NamedTuple):
    """What some clues point at. The first three are indexed by number - 1, and then by clue."""

    order: Indexes  # the own cards, strongest first
    allowed: NDArray[np.bool_]  # the cards counted lead every wrong card, and are really linked
    false_links: Reals  # how many of the cards counted are expected to have no real link
    misleading: NDArray[np.bool_]  # a wrong card comes first: a safe way to pass, but no clue


class Prospects(NamedTuple):
    """The clues on the list that have a real link to their first card, and no wrong card ahead."""

    columns: Indexes
    aim: Aim
    logits: Reals  # the careful reader's, by card and clue

    def chances(self, board: Board, sureness: float) -> tuple[Reals, list[Reals]]:
        """A careful reader's chance to find the cards counted, and the shares of its misses."""
        own, wrong, misses = split_pulls(pulls_of(self.logits * np.float32(sureness)), board)
        racing = np.take_along_axis(own, self.aim.order, axis=0)[::-1].cumsum(axis=0)[::-1]
        return (racing / (racing + wrong)).cumprod(axis=0), misses


class Position:
    def __init__(self, board: Board, options: SearchOptions, lexicon: Lexicon) -> None:
        if not board.own:
            raise ValueError("there is no own card left to give a clue for")
        self._highest = highest_number(board, options.max_number)
        self._lowest = len(board.own) if options.targets else 1
        # Among few wrong cards any word would do. Blank cards make a clue earn its targets.
        blanks = ("",) * (_FEWEST_WRONG_CARDS - len(board.words) + len(board.own))
        self.board = sorted_board(replace(board, neutral=(*board.neutral, *blanks)))
        self.options, self.lexicon = options, lexicon
        self._tuning = tuning = options.tuning
        self._readers = options.readers or strangers(lexicon, tuning)
        # The chance that the teammate takes exactly the cards that we expect.
        self.foreseen = self._readers[OWN].chance * options.own_is_exact
        self._aims_at = OWN if self.foreseen > self._readers[CAREFUL].chance else CAREFUL
        self._discounts = link_discounts(self.board.own, lexicon, tuning)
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
        # The spelling then chooses the clue, for one card, but its stated figures stay hedged.
        self._blind = len(guessed) == len(board.own)
        if self._blind:
            self._highest = self._lowest
        must_try = options.targets or self._blind
        self._guessed = [
            (card, knowledge(word, lexicon, tuning) if must_try else 0.0)
            for card, word in guessed.items()
        ]

    @cached_property
    def prospects(self) -> Prospects:
        columns = np.flatnonzero(self._standing >= max(self._tuning.least_link, -_LAST_IN_LINE / 2))
        logits = [rows[:, columns] for rows in self._clue_list]
        return Prospects(columns, self._aim(*logits), logits[CAREFUL])

    def shortlist(self, stakes: Stakes, size: int) -> Indexes:
        """The places on the list of about so many promising clues, for each number some."""
        columns, aim, _ = self.prospects
        strangers = self._readers[CAREFUL:]
        total = sum(reader.chance for reader in strangers)
        sureness = sum(r.chance * r.sureness for r in strangers) / total if total else 1.0
        reach, misses = self.prospects.chances(self.board, sureness)
        reach = reach[: int(aim.allowed.sum(axis=0).max(initial=1)) + self._lowest - 1]
        values = turn_values(reach, misses, stakes)
        values = worth(values, reach, aim.order, stakes, self.foreseen)[0]
        values = self._honest(values, aim, stakes)
        chosen = [columns[_best(values.max(axis=0), size // 2)]]
        chosen += [columns[_best(row, size // 2 // len(values))] for row in values]
        if len(columns) < size:
            chosen.append(_best(self._standing, size))
        return np.unique(np.concatenate(chosen))

    def values(self, evidence: Evidence, stakes: Stakes) -> Reals:
        """Each clue's expected value at its best number."""
        return np.asarray(self._outlook(evidence, stakes)[1].value.max(axis=0))

    def ranked(
        self, clues: Sequence[str], evidence: Evidence, stakes: Stakes
    ) -> Iterator[Suggestion]:
        """Each clue at its best number, best first; the earlier clue wins a tie."""
        aim, (values, hits, assassin) = self._outlook(evidence, stakes, by_spelling=self._blind)
        if self._blind or "" in self.board.words:
            _, hits, assassin = self._as_played(evidence, aim, len(values), stakes)
        for column in np.lexsort((-values.max(axis=0), aim.misleading)):
            best = int(values[:, column].argmax())
            yield Suggestion(
                clue=clues[column].upper(),
                number=best + 1,
                targets=tuple(self.board.own[card] for card in aim.order[: best + 1, column]),
                quality=float(values[best, column]),
                assassin_chance=float(assassin[best, column]),
                expected_hits=float(hits[best, column]),
            )

    def expect(self, clue: str, number: int, stakes: Stakes) -> tuple[float, float]:
        """Any clue's expected hits at this number, and its chance to meet an assassin."""
        evidence = self.lexicon.evidence(self.board.words, [clue])
        logits, number = self._logits(evidence), min(number, len(self.board.own))
        aim = self._aim(logits[:, OWN], logits[:, CAREFUL])
        aim = aim._replace(misleading=aim.misleading | ~aim.allowed[number - 1])
        _, hits, assassin = self._as_played(evidence, aim, number, stakes)
        return float(hits[-1, 0]), float(assassin[-1, 0])

    def _as_played(self, evidence: Evidence, aim: Aim, numbers: int, stakes: Stakes) -> Outlook:
        """The figures to state: hedged, and with no blank card to draw guesses off a real one."""
        logits = self._logits(evidence)
        logits[[not word for word in self.board.words]] = -np.inf
        return self._expect(logits, aim, numbers, stakes)

    @cached_property
    def _clue_list(self) -> list[Reals]:
        """Our own guesser's logits and the careful reader's, by card and clue."""
        fused = self.lexicon.clue_list_logits(self.board.words)
        real = fused.copy()
        self.lexicon.add_links(real, self.board.words, noted_extra(self.lexicon, self._tuning))
        return [self._hedged(logits, self._blind) for logits in (real, fused)]

    @cached_property
    def _standing(self) -> Reals:
        """For each clue on the list, its best link to an own card; far less if it misleads."""
        own, wrong = np.split(self._clue_list[self._aims_at], [len(self.board.own)])
        lead = own.min(axis=0) if self.options.targets else own.max(axis=0)
        standing = self._clue_list[OWN][: len(own)].max(axis=0)
        standing -= np.float32(_LAST_IN_LINE) * (lead <= wrong.max(axis=0))
        if not self.options.names:
            standing[self.lexicon.is_name] = -np.inf
        return np.asarray(standing)

    def _aim(self, real: Reals, careful: Reals) -> Aim:
        own, wrong = np.split(real if self._aims_at == OWN else careful, [len(self.board.own)])
        order = np.argsort(-own, axis=0, kind="stable")
        ahead = np.take_along_axis(own, order, axis=0) > wrong.max(axis=0)
        links = np.take_along_axis(real, order, axis=0) - self._discounts[order]
        false_links = (1 - real_chance(links, self._tuning)).cumsum(axis=0)
        counted = np.arange(1, len(links) + 1)[:, None]
        honest = false_links <= (1 - self._tuning.real_share) * counted
        allowed = np.logical_and.accumulate(ahead & honest & (links >= self._tuning.least_link))
        allowed[: self._lowest - 1] = allowed[self._highest :] = False
        allowed[self._lowest - 1] = True
        return Aim(order, allowed, false_links, ~ahead[self._lowest - 1])

    def _honest(self, values: Reals, aim: Aim, stakes: Stakes) -> Reals:
        numbers = len(values)
        cost = self._tuning.false_link_cost * stakes.clue_worth * aim.false_links[:numbers]
        return np.where(aim.allowed[:numbers], values - cost, -np.inf)

    def _outlook(
        self, evidence: Evidence, stakes: Stakes, by_spelling: bool = False
    ) -> tuple[Aim, Outlook]:
        logits = self._logits(evidence, by_spelling)
        aim = self._aim(logits[:, OWN], logits[:, CAREFUL])
        numbers = int(aim.allowed.sum(axis=0).max(initial=1)) + self._lowest - 1
        found = self._expect(logits, aim, numbers, stakes)
        return aim, found._replace(value=self._honest(found.value, aim, stakes))

    def _expect(self, logits: Reals, aim: Aim, numbers: int, stakes: Stakes) -> Outlook:
        """From logits by card, reader and clue."""
        chances = np.array([reader.chance for reader in self._readers])
        chances[OWN] -= self.foreseen
        chances[CAREFUL] += 1e-9  # somebody must read a misleading clue
        sureness = np.array([reader.sureness for reader in self._readers], np.float32)
        pulls = pulls_of(logits * sureness[:, None])
        order, foreseen = aim.order[:numbers], self.foreseen * ~aim.misleading
        return outlook(pulls, chances / chances.sum(), self.board, stakes, order, foreseen)

    def _logits(self, evidence: Evidence, by_spelling: bool = False) -> Reals:
        listeners = [reader.listener for reader in self._readers]
        return self._hedged(evidence.each_logits(listeners), by_spelling)

    def _hedged(self, logits: Reals, by_spelling: bool) -> Reals:
        """Changed in place, for the cards whose meaning the lexicon can only guess."""
        if self._unknown or self._guessed:
            average, unmeant = logits.mean(axis=0), logits[len(self.board.own) :].mean(axis=0)
            for card, margin in self._unknown:
                logits[card] = np.maximum(logits[card], average) + margin
            for card, share in () if by_spelling else self._guessed:
                logits[card] = unmeant + share * (logits[card] - unmeant)
        return logits


def _best(values: Reals, count: int) -> Indexes:
    """The places of the highest finite values; the earlier place wins a tie."""
    if 0 < count < len(values):
        places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    else:
        places = np.arange(len(values))
    places = places[np.argsort(-values[places], kind="stable")[:count]]
    return np.asarray(places[np.isfinite(values[places])])
