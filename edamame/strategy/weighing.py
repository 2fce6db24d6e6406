"""Turn all the evidence on one clue into its best number, and what that is worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fallback.lexicon.listener import CAREFUL, OWN, link_discounts, real_chance
from fallback.search.odds import Appraisal, Reals, appraise
from fallback.search.stakes import Board, Stakes, sorted_board

from ..chances import percent
from ..game.moves import find_cards
from ..gates.legal import ClueLimits, allow
from ..trace import Decision, Proposal, Ranking
from .models import fused, order_logits
from .teammate import Teammate

_CERTAIN_LOGITS = 15.0


class Weighing:
    """`rankings` are the key-blind models'. `vouched` are the cards that a model meant it for."""

    def __init__(
        self,
        board: Board,
        teammate: Teammate,
        stakes: Stakes,
        clue: str,
        rankings: Sequence[Ranking],
        vouched: Sequence[str] = (),
    ) -> None:
        self._teammate, self._stakes = teammate, stakes
        self._board = board = sorted_board(board)
        self._rankings = [ranking for ranking in rankings if ranking.listener != "lexicon"]
        self._vouched = find_cards(vouched, board.own)
        listeners = teammate.listeners
        self._tuning = listeners.tuning
        heard = listeners.hear(clue, board.words)
        self._lexicon = heard.logits[:, [heard.cards.index(card) for card in board.words]]
        self._known = listeners.knowledge(clue) * np.array([*map(listeners.knowledge, board.words)])
        logits, chances = self._readers()
        self.appraisals = appraise(logits, chances, board, stakes)
        for number in range(1, len(board.own) + 1):
            if foreseen := teammate.foreseen(heard, number):
                taken = [[_CERTAIN_LOGITS * (card in foreseen)] for card in board.words]
                logits[:, OWN :: len(teammate.readers)] = taken
                self.appraisals[number - 1] = appraise(logits, chances, board, stakes, number)[-1]
        self._real = dict(zip(board.words, self._link_chances().tolist()))

    def ruling(self, proposal: Proposal, limits: ClueLimits) -> tuple[Proposal, Decision]:
        """The clue at its best number, with the cards that this counts as its first targets."""
        most = min(max(proposal.number, self._found_by_listeners()), limits.max_number or 99)
        least = min(limits.least_number, most, len(self.appraisals))
        allowed = [one for one in self.appraisals[least:most] if not self._unlinked(one)]
        best = max([self.appraisals[least - 1], *allowed], key=self._value)
        reason = (
            f"For {best.number}, a teammate should find about {best.expected_hits:.1f}; "
            f"the assassin risk is {percent(best.assassin_chance)}."
        )
        if best.number > proposal.number:
            reason = f"The listeners find more of ours, with real links. {reason}"
        elif best.number < min(most, proposal.number, len(self.appraisals)):
            reason = f"{self._why_not(self.appraisals[best.number])} {reason}"
        decision = allow(proposal, best.number, reason)
        decision = replace(decision, value=self._value(best), assassin_chance=best.assassin_chance)
        targets = tuple(dict.fromkeys((*best.targets, *proposal.targets)))
        return replace(proposal, targets=targets[: max(best.number, proposal.number)]), decision

    def _readers(self) -> tuple[Reals, Reals]:
        """Logits by card and reader, and each reader's chance. Each model's order makes a set."""
        teammate, tuning = self._teammate, self._tuning
        sureness = np.array([[reader.sureness] for reader in teammate.readers])
        if not self._rankings:
            return (tuning.unheard_sureness * sureness * self._lexicon).T, teammate.chances
        sureness[OWN] = tuning.own_model_sureness
        say = teammate.each(tuning.kind_lexicon_say)[:, None] * self._known
        lexicon = self._lexicon - np.median(self._lexicon, axis=1, keepdims=True)
        orders = [order_logits(one.words, self._board.words, tuning) for one in self._rankings]
        logits = np.vstack([sureness * fused(order, lexicon, say) for order in orders])
        return logits.T, np.tile(teammate.chances, len(orders)) / len(orders)

    def _link_chances(self) -> Reals:
        """The lexicon's chance that each link is real, moved by each model's word on it."""
        discounts = link_discounts(
            self._board.words, self._teammate.listeners.lexicon, self._tuning
        )
        chances = real_chance(self._lexicon[OWN].astype(np.float32) - discounts, self._tuning)
        chances = chances.clip(self._tuning.link_floor, self._tuning.lexicon_ceiling)
        chances = fused(np.full(len(chances), 0.5), chances, self._known)
        votes = np.array([card in self._vouched for card in self._board.words], float)
        for one in self._rankings:
            if one.linked is None:  # it did not say, but it saw no link to a card that it left out
                leading = one.words[: self._tuning.telling_places]
                votes -= [card not in leading for card in self._board.words]
            else:
                votes += [1 if card in one.linked else -1 for card in self._board.words]
        odds = chances / (1 - chances) * np.exp(self._tuning.vouched_logits * votes)
        return np.asarray(odds / (1 + odds))

    def _found_by_listeners(self) -> int:
        """How many own cards every listener takes before a wrong one."""
        runs = [[w in self._board.own for w in one.words] for one in self._rankings]
        return min(([*run, False].index(False) for run in runs), default=0)

    def _unlinked(self, appraisal: Appraisal) -> list[str]:
        least = real_chance(np.array(self._tuning.least_link), self._tuning)
        return [card for card in appraisal.targets if self._real[card] < least]

    def _value(self, appraisal: Appraisal) -> float:
        false_links = sum(1 - self._real[card] for card in appraisal.targets)
        cost = self._tuning.false_link_cost * self._stakes.clue_worth
        return appraisal.value - cost * false_links

    def _why_not(self, higher: Appraisal) -> str:
        if unlinked := self._unlinked(higher):
            return f"Its link to {unlinked[0]} is too weak to count."
        heard = [word for one in self._rankings for word in one.words[: higher.number + 1]]
        by_pull = [self._board.words[card] for card in np.argsort(-self._lexicon[CAREFUL])]
        rival = next((word for word in (*heard, *by_pull) if word not in self._board.own), None)
        return f"A teammate might take {rival} before {higher.targets[-1]}." if rival else ""
