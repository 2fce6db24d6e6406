"""The codemaster's position: its teammate, its stakes in this game, and its best clues."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fallback.search.clues import best_clues
from fallback.search.position import Position, SearchOptions, Suggestion
from fallback.search.stakes import LOST_GAME, Board, Stakes, solo_stakes

from ..game.views import ROLES, ClueView, Role, Timer, open_clues
from ..trace import Proposal, Ranking
from .planning import MOST_CARDS, Horizon, members, planned
from .race import Race, duet_stakes, on_either_track
from .teammate import Teammate
from .weighing import Weighing

_PLANNED_CLUES = 6


class Cluing:
    def __init__(self, view: ClueView, teammate: Teammate, options: SearchOptions) -> None:
        self.view, self.teammate = view, teammate
        self._tuning = teammate.listeners.tuning
        self.board = board_of(view.key)
        options = replace(options, readers=teammate.readers, own_is_exact=teammate.pair != "other")
        self._position = Position(self.board, options, teammate.listeners.lexicon)
        self._own = len(self.board.own)
        self._pace = teammate.mean(self._tuning.kind_pace)
        self.stakes = self._stakes(self._position.foreseen)

    def clues(self, limit: int) -> list[Suggestion]:
        return best_clues(self._position, self.stakes, limit)

    def weigh(
        self, clue: str, rankings: Sequence[Ranking], vouched: Sequence[str] = ()
    ) -> Weighing:
        return Weighing(self.board, self.teammate, self.stakes, clue, rankings, vouched)

    def expect(self, proposal: Proposal, rankings: Sequence[Ranking]) -> tuple[float, float]:
        """The own cards that the teammate should find, and its chance to meet an assassin."""
        if any(ranking.listener != "lexicon" for ranking in rankings):
            odds = self.weigh(proposal.clue, rankings).appraisals[: proposal.number][-1]
            return odds.expected_hits, odds.assassin_chance
        return self._position.expect(proposal.clue, proposal.number, self.stakes)

    def _stakes(self, foreseen: float) -> Stakes:
        if self.view.timer:
            return self._duet(self.view.timer, foreseen)
        if self.view.mode == "two-team":
            return self._race(foreseen)
        share = self._tuning.two_team_share * self.view.track_unknown
        if not share:
            return self._alone(foreseen)
        # Our own guesser is likeliest on the two-team track, so that is where it is counted first.
        racing = min(foreseen / share, 1.0)
        alone = (foreseen - share * racing) / (1 - share) if share < 1 else 0.0
        return on_either_track(self._alone(alone), self._race(racing), share)

    def _alone(self, foreseen: float) -> Stakes:
        given = sum(turn.ours for turn in self.view.history)
        opponent = len(self.board.opponent)
        stakes = solo_stakes(self._own, opponent, clues_given=given, tuning=self._tuning)
        if self._own > MOST_CARDS:
            return stakes
        finished = (-(given + 1.0 + np.arange(_PLANNED_CLUES + 1))).tolist()
        unfinished = finished[-1] - 1.0 * members(self._own).sum(axis=1)
        horizon = Horizon(finished, unfinished, min(-LOST_GAME, *stakes.assassin))
        return planned(stakes, self._position, foreseen, horizon, self._tuning)

    def _race(self, foreseen: float) -> Stakes:
        race = Race.so_far(self.view.history, len(self.board.opponent), self._tuning)
        stakes = race.stakes(self._own, self._pace)
        if self._own > MOST_CARDS:
            return stakes
        chances = race.finishing_after()
        later = (_PLANNED_CLUES + members(self._own).sum(axis=1)).clip(max=len(chances) - 1)
        horizon = Horizon(chances[: _PLANNED_CLUES + 1].tolist(), chances[later], 0.0)
        plan = planned(stakes, self._position, foreseen, horizon, self._tuning)
        # A lost game is worth nothing, whatever the plan made of the position before it.
        helped = stakes.opponent if race.left == 1 else plan.opponent
        return replace(plan, opponent=helped, assassin=stakes.assassin)

    def _duet(self, timer: Timer, foreseen: float) -> Stakes:
        """The chance that this side's clues, and then sudden death, find all of its agents."""
        tuning = self._tuning
        stakes = duet_stakes(self._own, timer, tuning)
        if self._own > MOST_CARDS:
            return stakes
        # A clue to spare passes its turn to the teammate.
        spare = 0.0 if timer.other_side_done else tuning.spare_clue_worth
        finished = [1 + spare * clues for clues in range(timer.clues_left - 1, -1, -1)]
        owed, cards = self._owed(), self._position.board.own
        unaided = np.array([owed.get(card, 0.0) for card in cards]).clip(tuning.unclued_hit)
        horizon = Horizon(finished, (members(self._own) * (unaided - 1) + 1).prod(axis=1), 0.0)
        whole_plan = replace(tuning, plan_share=1.0)
        plan = planned(stakes, self._position, foreseen, horizon, whole_plan)
        # What a good clue leaves is what an assassin throws away, however little is found yet.
        worth = np.array(plan.stop)[(sizes := members(self._own).sum(axis=1))] + plan.set_bonus
        at_stake = float(worth[sizes <= 2].max())
        fatal = (-tuning.duet_clue_caution * at_stake,) * len(plan.stop)
        return replace(plan, assassin=fatal, clue_worth=tuning.clue_worth * at_stake)

    def _owed(self) -> dict[str, float]:
        """For the cards that earlier clues still point at, the chance that one finds each."""
        cards, owed = list(self.view.key), {}
        for clue, count in open_clues(self.view.history):
            for _ in range(min(count, len(cards))):
                heard = self.teammate.listeners.hear(clue, cards)
                card = heard.order[0]
                if self.view.key[card] == "own":
                    owed[card] = heard.chances()[card]
                    cards.remove(card)
        return owed


def board_of(key: Mapping[str, Role]) -> Board:
    return Board(*(tuple(card for card in key if key[card] == role) for role in ROLES))
