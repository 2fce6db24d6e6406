"""The lexicon as a player: the `offline` policy, and every other policy's screen and fallback."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from fallback.lexicon import Lexicon, barely_known
from fallback.lexicon.listener import knowledge, listen, readings
from fallback.search.clues import Position, SearchOptions, Suggestion, card_ease, search
from fallback.search.odds import Appraisal, Reading, appraise
from fallback.search.stakes import Board, Stakes

from ..chances import percent
from ..game.views import ClueView, GuessView, PastTurn, Timer, open_clues
from ..settings import Settings
from ..strategy.planning import MOST_CARDS, best_covers, chances_to_finish
from ..trace import Attempt, Decision, Pick, Proposal, Ranking
from .picking import plan_turn
from .value import doubt_about_partner, either_track, planned_stakes, stakes_for
from .weighing import board_of

SHOWN_GUESSES = 6

_CREDIT = 3  # guesses that the lexicon is taken to have foretold before the game


class LexicalPlayer:
    def __init__(self, settings: Settings, lexicon: Lexicon) -> None:
        self._settings = settings
        self.tuning = settings.tuning
        self._lexicon = lexicon
        _warm_up(self._lexicon)

    def listen(self, clue: str, words: Sequence[str]) -> Mapping[str, float]:
        return _listen(self._lexicon, clue, tuple(sorted(words)))

    def knowledge(self, word: str) -> float:
        return knowledge(word, self._lexicon, self.tuning)

    def assassin_chance(self, clue: str, view: ClueView) -> tuple[str, float] | None:
        """The likeliest assassin, and the chance that one is guessed first; None if unknown."""
        if not self._lexicon.knows(clue):
            return None
        chances = self.listen(clue, tuple(view.key))
        deadly = {card: chances[card] for card in chances if view.key[card] == "assassin"}
        return (next(iter(deadly)), sum(deadly.values())) if deadly else None

    def ranking(self, clue: str, view: ClueView) -> Ranking:
        return Ranking("lexicon", tuple(self.listen(clue, tuple(view.key)))[:SHOWN_GUESSES])

    def readings(self, clue: str, view: ClueView, extra_doubt: float = 0.0) -> list[Reading]:
        doubt = min(1.0, doubt_about_partner(view.history) + extra_doubt)
        return readings(clue, view.key, doubt=doubt, lexicon=self._lexicon, tuning=self.tuning)

    def stakes(self, view: ClueView) -> Stakes:
        """The game's stakes, with a bonus for leaving cards that later clues can find."""
        board, tuning = board_of(view.key), self.tuning
        score = (len(board.own), len(board.opponent), view.history, view.timer, tuning)
        stakes = stakes_for(view.mode, *score)
        if view.track_unknown and board.own:
            stakes = either_track(stakes, stakes_for("two-team", *score), tuning.two_team_share)
        position = Position(board, stakes, SearchOptions(tuning=tuning), self._lexicon)
        if view.timer is not None and len(board.own) <= MOST_CARDS:
            return self._planned(view, position, view.timer)
        if len(board.own) < 3:
            return stakes
        ease = card_ease(position)
        mean = sum(ease.values()) / len(ease)
        worth = tuning.hard_card_share * (stakes.stop[2] - stakes.stop[1])
        return replace(stakes, card_bonus={card: worth * (mean - ease[card]) for card in ease})

    def clues(
        self, view: ClueView, stakes: Stakes, limit: int, max_number: int | None = None
    ) -> list[Suggestion]:
        last = view.timer is not None and view.timer.clues_left == 1
        doubt = doubt_about_partner(view.history) + last * self.tuning.last_clue_doubt
        options = SearchOptions(
            limit=limit,
            max_number=max_number or self._settings.max_number,
            rules=self._settings.rules,
            # A clue that would be our best again did not find its targets, whatever else it hit.
            avoid=(*view.given_clues, *self._settings.banned),
            also_visible=view.also_visible,
            names=self._settings.names,
            doubt=min(doubt, 1.0),
            far_fetched=last,
            tuning=self.tuning,
        )
        board, tuning = board_of(view.key), self.tuning
        found = search(board, stakes, options, self._lexicon)
        if found[0].number == 1 and len(board.own) >= tuning.sparse_cards:
            lenient = replace(tuning, least_link=tuning.least_link - tuning.sparse_leeway)
            return search(board, stakes, replace(options, tuning=lenient), self._lexicon)
        return found

    def teammate(self, view: ClueView | GuessView) -> Mapping[str, float]:
        return view.teammate

    def appraise(self, view: ClueView, proposal: Proposal, _: Sequence[Ranking]) -> Appraisal:
        readings = self.readings(proposal.clue, view)
        return appraise(readings, board_of(view.key), self.stakes(view), proposal.number)[-1]

    def attempts(self, view: ClueView, limit: int, max_number: int | None = None) -> list[Attempt]:
        found = self.clues(view, self.stakes(view), limit, max_number)
        return [self._attempt(clue, view) for clue in found]

    def _attempt(self, best: Suggestion, view: ClueView) -> Attempt:
        reason = (
            f"The best clue in the lexicon. A teammate should find about {best.expected_hits:.1f} "
            f"of the right cards; the assassin risk is {percent(best.assassin_chance)}."
        )
        if unknown := barely_known(best.targets, lexicon=self._lexicon):
            reason += f" That is a guess, since it barely knows {', '.join(unknown)}."
        return Attempt(
            "lexicon",
            proposal=Proposal(best.clue, best.number, best.targets),
            decision=Decision("accept", best.number, reason, best.quality, best.assassin_chance),
            rankings=(self.ranking(best.clue, view),),
        )

    def record(self, view: ClueView) -> float:
        """From 0 to 1: how well the lexicon has foretold the partner's guesses in this game."""
        foretold = [
            word in order[: turn.number]
            for turn, order in self._earlier_readings(view)
            for word, _ in turn.guesses[: turn.number]
        ]
        return (sum(foretold) + _CREDIT) / (len(foretold) + _CREDIT)

    def misread_clues(self, view: ClueView) -> tuple[str, ...]:
        """Earlier clues that left an own card which they pointed at more than at one they found."""
        return tuple(
            turn.clue
            for turn, order in self._earlier_readings(view)
            if turn.clue and any(view.key.get(card) == "own" for card in order[: turn.number])
        )

    def picks(self, view: GuessView, stated: Sequence[Pick] = ()) -> tuple[tuple[Pick, ...], int]:
        """The cards, best first, and how many are worth guessing, given any picks of a model's."""
        return plan_turn(view, self, stated)

    def is_leftover(self, word: str, view: GuessView, taken: Sequence[str]) -> bool:
        """Might an earlier clue that still owes a card have meant this one?"""
        words = [card for card in view.words if card not in taken]
        return any(
            word in list(self.listen(clue, words))[: owed + self.tuning.leftover_places]
            for clue, owed in open_clues(view.history)
        )

    def _earlier_readings(self, view: ClueView) -> Iterator[tuple[PastTurn, list[str]]]:
        """Each of our turns, with the lexicon's order of the cards that were visible then."""
        visible = set(view.key)
        for turn in reversed(view.history):
            visible.update(word for word, _ in turn.guesses)
            if turn.ours and turn.clue:
                yield turn, list(self.listen(turn.clue, tuple(visible)))

    def _planned(self, view: ClueView, position: Position, timer: Timer) -> Stakes:
        tuning, unclued = self.tuning, self._unclued(view)
        covers = best_covers(*position.clue_list_pulls(tuning.plan_sharpness))
        unaided = [
            tuning.unclued_hit if card in unclued else tuning.pointed_hit
            for card in position.board.own
        ]
        spare = 0.0 if timer.other_side_done else tuning.spare_clue_worth
        worth = chances_to_finish(covers, timer.clues_left - 1, unaided, spare, tuning)
        return planned_stakes(worth, timer.clues_left == 1, tuning)

    def _unclued(self, view: ClueView) -> tuple[str, ...]:
        """Own cards, less those that earlier clues still point at.

        A clue that fell short may owe nothing now, since later clues can find its cards.
        """
        cards = list(view.key)
        for clue, owed in open_clues(view.history):
            for _ in range(min(owed, len(cards))):
                card, chance = next(iter(self.listen(clue, cards).items()))
                if view.key[card] == "own" and chance >= self.tuning.still_pointing:
                    cards.remove(card)
        return tuple(card for card in cards if view.key[card] == "own")


@lru_cache(maxsize=256)
def _listen(lexicon: Lexicon, clue: str, words: tuple[str, ...]) -> Mapping[str, float]:
    """A guesser weighs every earlier clue again on each turn."""
    return listen(clue, words, lexicon=lexicon)


@lru_cache(maxsize=16)
def _warm_up(lexicon: Lexicon) -> None:
    """The first search unpacks tables, which should not happen on a move's clock."""
    search(
        Board(("APPLE",), neutral=("RIVER",)),
        stakes_for("two-team", 1, 9, (), None),
        lexicon=lexicon,
    )
