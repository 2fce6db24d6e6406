"""The guesser: one key-blind race for each clue, and a plan for the whole turn."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from fallback.legality.last_resort import last_resort_order

from ..deadline import Deadline
from ..game.views import GuessView
from ..trace import Pick, Source, Trace
from .base import Agent, Round
from .policies import policy_for

_SPARE_PICKS = 3  # kept in the trace beyond those that are played


class GuesserAgent(Agent):
    """Keeps nothing between moves: all that it knows of a game is in the view."""

    seat = "guesser"

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        """Play `guesses` in order for as long as they hit, then stop."""
        deadline = self._deadline(deadline)
        policy = policy_for(self.settings, duet=view.mode == "duet")
        asked, answer = None, None
        if policy.uses_models:
            for_models = self._for_models(deadline, entrant=self._last_word.is_set)
            asked, answer = self._ask(self._with_teammate(view), for_models)
        stated = answer.picks if answer else ()

        order = [pick.word for pick in stated]
        weighed = self.from_lexicon(lambda lexical: lexical.picks(view, stated))
        if weighed and (policy.weighs or view.none_of_ours):
            picks, take = weighed
        else:
            rest = weighed[0] if weighed else _last_resort(view)
            picks = (*stated, *(pick for pick in rest if pick.word not in order))
            lexical = self._lexical if weighed else None
            take = policy.count_guesses(view, picks, self.settings.tuning, lexical)

        source: Source = answer.source if answer else "lexicon" if weighed else "last resort"
        if self._last_word.is_set:
            offered = [replace(pick, chosen=place < take) for place, pick in enumerate(picks)]
            if words := self._last_word.guesses(self._with_teammate(view), offered, deadline):
                by_word = {pick.word: pick for pick in picks}
                picks, take = (*map(by_word.pop, words), *by_word.values()), len(words)
        trace = Trace(
            "guesser",
            policy.name,
            source,
            view.clue,
            view.number,
            picks=picks[: take + _SPARE_PICKS],
            take=take,
            reasoning=answer.reasoning if answer else "",
            fallback=asked.cause() if asked and not answer else "",
        )
        return self._finish(policy, trace, asked, deadline)

    def _ask(self, view: GuessView, deadline: Deadline) -> tuple[Round, Trace | None]:
        if self.no_model:
            return Round(failure=self.no_model), None
        from .asking.guesses import ask_for_guesses

        answers: dict[Source, Trace] = {}
        asked = self.consult(deadline, partial(ask_for_guesses, view, answers))
        return asked, answers.get("primary") or answers.get("backup")


def _last_resort(view: GuessView) -> tuple[Pick, ...]:
    order = last_resort_order(view.clue or "", view.words)
    order = order[::-1] if view.none_of_ours else order
    return tuple(Pick(word, 0.0, calibrated=False) for word in order)
