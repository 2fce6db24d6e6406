"""The lexicon as a player: the `offline` policy, and every other policy's screen and fallback."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from fallback.lexicon import Lexicon, barely_known
from fallback.search.position import SearchOptions, Suggestion

from ..chances import percent
from ..game.views import ClueView, GuessView, open_clues
from ..gates.legal import ClueLimits
from ..settings import Settings
from ..trace import Attempt, Decision, Pick, Proposal, Ranking
from .beliefs import Beliefs
from .cluing import Cluing
from .hints import read_clues
from .listening import Listeners
from .picking import plan_turn
from .shortlist import Shortlist
from .teammate import Pair, Teammate


class LexicalPlayer:
    def __init__(self, settings: Settings, lexicon: Lexicon, pair: Pair = "keyless") -> None:
        self._settings = settings
        self._pair = pair
        self._listeners = Listeners(lexicon, settings.tuning)
        _warm_up(lexicon)

    def teammate(self, view: ClueView | GuessView) -> Teammate:
        """Who the teammate is, by all that this seat has seen."""
        teammate = self._by_guesses(view)
        if isinstance(view, ClueView):
            return teammate
        return Beliefs(view.groups, *read_clues(view, self._listeners), teammate).teammate()

    def picks(self, view: GuessView, stated: Sequence[Pick] = ()) -> tuple[tuple[Pick, ...], int]:
        """The cards, best first, and how many are worth guessing, given any picks of a model's."""
        return plan_turn(view, self._by_guesses(view), stated)

    def cluing(self, view: ClueView, max_number: int | None = None) -> Cluing:
        options = SearchOptions(
            max_number=max_number or self._settings.max_number,
            rules=self._settings.rules,
            # A clue that would be our best again did not find its targets, whatever else it hit.
            avoid=(*view.given_clues, *self._settings.banned),
            also_visible=view.also_visible,
            names=self._settings.names,
            tuning=self._settings.tuning,
        )
        return Cluing(view, self._by_guesses(view), options)

    def shortlist(self, view: ClueView, limits: ClueLimits) -> Shortlist:
        return Shortlist(self.cluing(view, limits.max_number), limits)

    def attempts(self, cluing: Cluing, limit: int) -> list[Attempt]:
        """The best clues, best first, as a trace holds them."""
        return [self._attempt(clue, cluing) for clue in cluing.clues(limit)]

    def ranking(self, clue: str, view: ClueView) -> Ranking:
        return self._by_guesses(view).ranking(clue, view.key)

    def assassin_chance(self, clue: str, view: ClueView) -> tuple[str, float] | None:
        """The likeliest assassin, and the chance that one is guessed first; None if unknown."""
        if not self._listeners.lexicon.knows(clue):
            return None
        chances = self._listeners.hear(clue, view.key).chances()
        deadly = {card: chances[card] for card in view.cards("assassin")}
        return (max(deadly, key=deadly.__getitem__), sum(deadly.values())) if deadly else None

    def misread_clues(self, view: ClueView) -> tuple[str, ...]:
        """Earlier clues whose best cards include an own card that was not found."""
        return tuple(
            turn.clue
            for turn, heard in self._listeners.earlier(view.history, view.key, ours=True)
            if turn.clue and any(view.key.get(card) == "own" for card in heard.order[: turn.number])
        )

    def is_leftover(self, word: str, view: GuessView, taken: Sequence[str]) -> bool:
        """Might an earlier clue that still owes a card have meant this one?"""
        words = [card for card in view.words if card not in taken]
        places = self._settings.tuning.leftover_places
        return any(
            word in self._listeners.hear(clue, words).order[: owed + places]
            for clue, owed in open_clues(view.history)
        )

    def _by_guesses(self, view: ClueView | GuessView) -> Teammate:
        """The teammate that the track promises, after the guesses that it has made."""
        told, tuning = self._settings.teammate, self._settings.tuning
        promised = 1.0 if view.mode == "two-team" else tuning.two_team_share * view.track_unknown
        promised = promised if told == "auto" else float(told == "own")
        own = promised * tuning.own_promised
        teammate = Teammate.expected(self._listeners, own, self._pair)
        if isinstance(view, ClueView):
            turns = self._listeners.earlier(view.history, view.key, ours=True)
        else:  # only in Duet does the teammate who gives this clue also guess
            history = view.history if view.timer else ()
            turns = self._listeners.earlier(history, view.words, ours=False)
        return teammate.after_guesses(turns)

    def _attempt(self, best: Suggestion, cluing: Cluing) -> Attempt:
        reason = (
            f"The best clue in the lexicon. A teammate should find about {best.expected_hits:.1f} "
            f"of the right cards; the assassin risk is {percent(best.assassin_chance)}."
        )
        if unknown := barely_known(best.targets, lexicon=self._listeners.lexicon):
            reason += f" That is a guess, since it barely knows {', '.join(unknown)}."
        return Attempt(
            "lexicon",
            proposal=Proposal(best.clue, best.number, best.targets),
            decision=Decision("accept", best.number, reason, best.quality, best.assassin_chance),
            rankings=(cluing.teammate.ranking(best.clue, cluing.view.key),),
        )


@lru_cache(maxsize=16)
def _warm_up(lexicon: Lexicon) -> None:
    """The first search unpacks tables, which should not happen on a move's clock."""
    lexicon.evidence(["APPLE"])
