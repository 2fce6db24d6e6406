"""The clues before a panel, with the evidence on each so far, so that a choice is always ready."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from fallback.text import fold

from ..game.views import ClueView
from ..gates.legal import ClueLimits
from ..trace import READINGS, Attempt, Decision, Proposal, Ranking, Source
from .lexical import LexicalPlayer
from .value import doubt_about_partner
from .weighing import Candidate, panel_gate, weigh


@dataclass
class Listed:
    origin: Attempt
    candidate: Candidate  # as the lexicon reads it
    unheard: Candidate
    rankings: list[Ranking] = field(default_factory=list)
    # The listeners that have not been sent it. The broad one is taken first.
    unasked: list[str] = field(default_factory=lambda: list(READINGS))

    @property
    def clue(self) -> str:
        return self.candidate.proposal.clue

    @property
    def sent(self) -> bool:
        return len(self.unasked) < len(READINGS)

    def evidence(self) -> Candidate:
        orders = [ranking.words for ranking in list(self.rankings)]
        return replace(self.candidate, rankings=orders) if orders else self.unheard


class Shortlist:
    def __init__(self, lexical: LexicalPlayer, view: ClueView, limits: ClueLimits) -> None:
        self._lexical = lexical
        self._view = view
        self._limits = limits
        self._tuning = lexical.tuning
        self._stakes = lexical.stakes(view)
        self._record = lexical.record(view)
        self._hearings_left = self._tuning.panel_hearings
        self._entries: dict[str, Listed] = {}
        self._proposed: dict[Source, list[Listed]] = {}
        for found in lexical.clues(view, self._stakes, self._tuning.panel_lexicon_ideas):
            self.enter(
                Attempt("lexicon"), Proposal(found.clue, found.number, found.targets), limits
            )

    def enter(self, origin: Attempt, proposal: Proposal, limits: ClueLimits) -> None:
        self._limits = limits
        self._proposed.setdefault(origin.source, []).append(self._enter(origin, proposal))

    def first_hearings(self, source: Source) -> list[tuple[Listed, str]]:
        """A model's favourite is always heard: the lexicon may not know why it is good."""
        arguments = (self._view.key, self._stakes, self._limits, self._tuning)
        weighed = [(one, weigh(one.candidate, *arguments)) for one in self._proposed[source]]
        legal = [pair for pair in weighed if pair[1].verdict != "reject"]
        others = sorted(legal[1:], key=lambda pair: _best_first(pair[1]))
        heard = [*legal[:1], *others[: source == "primary"]]
        return self._hearings([entry for entry, _ in heard if not entry.sent])

    def last_hearings(self) -> list[tuple[Listed, str]]:
        """The clue about to be played comes first, then those unheard, then second opinions."""
        legal = [entry for entry, decision in self._ranked() if decision.value is not None]
        if not any(entry.rankings for entry in legal):
            return []  # the listeners are down
        return self._hearings([legal[0], *(entry for entry in legal[1:] if not entry.sent), *legal])

    def verdicts(self) -> tuple[Attempt, ...]:
        """Every clue with the gate's decision on the evidence so far, best first."""
        return tuple(
            replace(
                entry.origin, decision=decision, rankings=(*entry.rankings, *entry.origin.rankings)
            )
            for entry, decision in self._ranked()
        )

    def _ranked(self) -> list[tuple[Listed, Decision]]:
        entries = sorted(self._entries.copy().values(), key=lambda e: e.candidate.proposal.clue)
        candidates = [entry.evidence() for entry in entries]
        decisions = panel_gate(candidates, self._view.key, self._stakes, self._limits, self._tuning)
        return sorted(zip(entries, decisions), key=lambda pair: _best_first(pair[1]))

    def _hearings(self, entries: list[Listed]) -> list[tuple[Listed, str]]:
        hearings = []
        for entry in entries:
            if self._hearings_left and entry.unasked:
                self._hearings_left -= 1
                hearings.append((entry, entry.unasked.pop()))
        return hearings

    def _enter(self, origin: Attempt, proposal: Proposal) -> Listed:
        """The entry for this clue, which is an earlier one if the clue has come up before."""
        clue, lexical, view = proposal.clue, self._lexical, self._view
        known = self._entries.get(fold(clue))
        if known is None or known.candidate.proposal.number < self._limits.least_number:
            doubt, say = doubt_about_partner(view.history), self._record * lexical.knowledge(clue)
            knowledge = {card: say * lexical.knowledge(card) for card in view.key}
            known = self._entries[fold(clue)] = Listed(
                replace(origin, proposal=proposal, rankings=(lexical.ranking(clue, view),)),
                Candidate(proposal, lexical.readings(clue, view), (), doubt, knowledge),
                Candidate(proposal, lexical.readings(clue, view, self._tuning.unheard_doubt)),
            )
        return known


def _best_first(decision: Decision) -> float:
    return float("inf") if decision.value is None else -decision.value
