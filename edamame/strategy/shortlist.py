"""The clues before a panel, with the evidence on each so far, so that a choice is always ready.

Nothing here depends on the order in which replies arrive.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from fallback.text import fold

from ..gates.legal import ClueLimits, objection, reject
from ..trace import READINGS, Attempt, Decision, Proposal, Ranking, Source
from .cluing import Cluing

_SOURCES: tuple[Source, ...] = ("primary", "backup", "lexicon")
# Whose ideas the first hearings go to, as far as `panel_hearings` reaches.
_FIRST_HEARINGS = ("primary", "backup", "lexicon", "primary")


@dataclass
class Listed:
    """One clue, however many sources proposed it."""

    clue: str
    origins: list[Attempt] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    # The listeners that have not been sent it. The broad one is taken first.
    unasked: list[str] = field(default_factory=lambda: list(READINGS))

    @property
    def sent(self) -> bool:
        return len(self.unasked) < len(READINGS)


Hearing = tuple[Listed, str]


class Shortlist:
    def __init__(self, cluing: Cluing, limits: ClueLimits) -> None:
        self._cluing = cluing
        self._limits = limits
        self._tuning = cluing.teammate.listeners.tuning
        self._hearings_left = self._tuning.panel_hearings
        self._entries: dict[str, Listed] = {}
        self._proposed: list[Attempt] = []
        for found in cluing.clues(self._tuning.panel_lexicon_ideas):
            proposal = Proposal(found.clue, found.number, found.targets)
            self.enter(Attempt("lexicon", proposal=proposal), limits)

    def enter(self, origin: Attempt, limits: ClueLimits) -> None:
        """`limits` holds the referee's rulings so far."""
        clue, self._limits = _proposal(origin).clue, limits
        self._proposed.append(origin)
        self._entries.setdefault(fold(clue), Listed(fold(clue))).origins.append(origin)

    def first_hearings(self, source: Source) -> list[Hearing]:
        """A model's favourite is always heard: the lexicon may not know why it is good."""
        ideas = [self._judged([one], ()) for one in self._proposed if one.source == source]
        legal = [idea for idea in ideas if _decision(idea).value is not None]
        share = _FIRST_HEARINGS[: self._tuning.panel_hearings].count(source)
        chosen = [*legal[:1], *sorted(legal[1:], key=_best_first)][:share]
        return self._hearings([entry for entry in map(self._entry, chosen) if not entry.sent])

    def last_hearings(self) -> list[Hearing]:
        """The clue about to be played comes first, then those unheard, then second opinions."""
        legal = [self._entry(one) for one in self.verdicts() if _decision(one).value is not None]
        if not any(entry.rankings for entry in legal):
            return []  # the listeners are down
        return self._hearings([legal[0], *(entry for entry in legal[1:] if not entry.sent), *legal])

    def verdicts(self) -> list[Attempt]:
        """Every clue, weighed on the evidence so far, best first."""
        entries = self._entries.copy().values()
        judged = [self._judged(list(one.origins), tuple(one.rankings)) for one in entries]
        return sorted(judged, key=_best_first)

    def lowered(self, attempt: Attempt, number: int, reason: str) -> Attempt:
        """A clue weighed again, for at most the number that an entrant's gate allows."""
        entry = self._entry(attempt)
        least = min(number, self._limits.least_number)
        limits = replace(self._limits, max_number=number, least_number=least)
        again = self._judged(list(entry.origins), tuple(entry.rankings), limits)
        return replace(again, decision=replace(_decision(again), reason=reason))

    @staticmethod
    def with_one_winner(verdicts: list[Attempt]) -> list[Attempt]:
        """Best first. The others that passed become runners-up, at the number that passed."""
        best, *others = sorted(verdicts, key=_best_first)
        return [best, *(one if _decision(one).value is None else _outbid(one) for one in others)]

    def _judged(
        self,
        origins: list[Attempt],
        rankings: tuple[Ranking, ...],
        limits: ClueLimits | None = None,
    ) -> Attempt:
        """The boldest proposal of the clue stands for all of them."""
        view, limits = self._cluing.view, limits or self._limits
        origin = min(origins, key=lambda o: (-_proposal(o).number, _SOURCES.index(o.source)))
        proposal = _proposal(origin)
        by_lexicon = self._cluing.teammate.ranking(proposal.clue, view.key)
        origin = replace(origin, rankings=(*rankings, by_lexicon))
        if problem := objection(proposal, view.key, limits):
            return replace(origin, decision=reject(problem))
        vouched = [t for one in origins if one.source != "lexicon" for t in _proposal(one).targets]
        weighing = self._cluing.weigh(proposal.clue, rankings, vouched)
        proposal, decision = weighing.ruling(proposal, limits)
        return replace(origin, proposal=proposal, decision=decision)

    def _entry(self, attempt: Attempt) -> Listed:
        return self._entries[fold(_proposal(attempt).clue)]

    def _hearings(self, entries: list[Listed]) -> list[Hearing]:
        hearings = []
        for entry in entries:
            if self._hearings_left and entry.unasked:
                self._hearings_left -= 1
                hearings.append((entry, entry.unasked.pop()))
        return hearings


def _outbid(attempt: Attempt) -> Attempt:
    proposal, decision = _proposal(attempt), _decision(attempt)
    passed = replace(proposal, number=decision.number, targets=proposal.targets[: decision.number])
    outbid = replace(decision, verdict="reject", number=0, reason=f"Outbid. {decision.reason}")
    return replace(attempt, proposal=passed, decision=outbid)


def _best_first(attempt: Attempt) -> tuple[float, str]:
    value = _decision(attempt).value
    return float("inf") if value is None else -value, fold(_proposal(attempt).clue)


def _proposal(attempt: Attempt) -> Proposal:
    assert attempt.proposal is not None
    return attempt.proposal


def _decision(attempt: Attempt) -> Decision:
    assert attempt.decision is not None
    return attempt.decision
