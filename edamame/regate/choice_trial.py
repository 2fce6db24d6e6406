"""Put recorded turns through `choose_clue`, and count what it would have played instead."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fallback.text import fold

from ..agents.custom import FunctionFailure
from ..agents.custom.function import OwnFunction
from ..agents.custom.last_word import STOCK_PLAYS, ask_for_clue
from ..deadline import Deadline
from ..gates import Candidate, Proposal
from ..settings import Settings
from .cases import RecordedClue
from .shared import Codemasters, Patience, outcomes


class ChangedChoice(NamedTuple):
    clue: RecordedClue
    chosen: Proposal
    remarks: tuple[str, ...]  # a fault, or a number that was lowered
    figures: tuple[Candidate, ...]  # the played clue's and the chosen one's, if both were offered

    @property
    def same_word(self) -> bool:
        return fold(self.chosen.clue) == fold(self.clue.move.word)

    @property
    def stopped(self) -> tuple[tuple[str, str], ...]:
        """The guesses that a lower number would not have asked for."""
        lower = self.same_word and self.chosen.number < self.clue.move.number
        return self.clue.guesses[self.chosen.number :] if lower else ()


@dataclass
class ChoiceTotals:
    """For one codemaster. `displaced` counts what the clues that it would not play drew."""

    clues: int = 0
    changed: int = 0
    other_clue: int = 0
    lowered: int = 0
    raised: int = 0
    faults: int = 0
    guessed: Counter[str] = field(default_factory=outcomes)
    stopped: Counter[str] = field(default_factory=outcomes)
    displaced: Counter[str] = field(default_factory=outcomes)


class ChoiceTrial:
    def __init__(self, function: OwnFunction, settings: Settings) -> None:
        self.name = function.name
        self.totals: dict[str, ChoiceTotals] = defaultdict(ChoiceTotals)
        self._function = function
        self._settings = settings
        self._codemasters = Codemasters(settings)
        self._patience = Patience()

    def changes(self, clues: Iterable[RecordedClue]) -> Iterator[ChangedChoice]:
        """Each fault counts as one too. The totals are whole once this is exhausted."""
        for clue in clues:
            if clue.move.kind != "clue":
                continue
            choice, totals = self._choose(clue), self.totals[clue.player]
            rise = choice.chosen.number - clue.move.number if choice.same_word else 0
            totals.clues += 1
            totals.changed += bool(rise) or not choice.same_word
            totals.other_clue += not choice.same_word
            totals.lowered += rise < 0
            totals.raised += rise > 0
            totals.guessed.update(outcomes(clue.guesses))
            totals.stopped.update(outcomes(choice.stopped))
            totals.displaced.update(outcomes(() if choice.same_word else clue.guesses))
            if rise or choice.remarks or not choice.same_word:
                yield choice

    def _choose(self, clue: RecordedClue) -> ChangedChoice:
        view, candidates, limits = self._codemasters.offer(clue)
        remarks: list[str] = []
        deadline = Deadline.after(self._settings.wall)
        try:
            with self._patience:
                chosen = ask_for_clue(
                    self._function, view, candidates, limits, deadline, remarks.append
                )
        except FunctionFailure as failure:
            self.totals[clue.player].faults += 1
            remarks.append(f"{failure}{STOCK_PLAYS}")
            chosen = candidates[0].proposal
        figures = _offered(
            candidates, (clue.move.word, clue.move.number), (chosen.clue, chosen.number)
        )
        return ChangedChoice(clue, chosen, tuple(map(self._settings.redact, remarks)), figures)


def _offered(candidates: Sequence[Candidate], *clues: tuple[str, int]) -> tuple[Candidate, ...]:
    by_clue = {(fold(c.proposal.clue), c.proposal.number): c for c in candidates}
    wanted = [(fold(word), number) for word, number in clues]
    return tuple(map(by_clue.__getitem__, wanted)) if set(wanted) <= set(by_clue) else ()
