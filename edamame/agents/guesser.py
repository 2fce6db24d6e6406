"""The guesser: one key-blind race for each clue, and a plan for the whole turn."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from fallback.legality.last_resort import last_resort_order

from ..deadline import Deadline
from ..game.moves import find_card
from ..game.views import GuessView
from ..trace import Attempt, Pick, Ranking, Source, Trace
from .base import Agent, Round
from .policies import policy_for

if TYPE_CHECKING:
    from ..llm.race import Rejection
    from ..llm.replies import GuessReply, StatedGuess
    from ..llm.session import Session, Speaker

_SPARE_PICKS = 3  # kept in the trace beyond those that are played


class GuesserAgent(Agent):
    """Keeps nothing between moves: all that it knows of a game is in the view."""

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        """Play `guesses` in order for as long as they hit, then stop."""
        deadline = self._deadline(deadline)
        policy = policy_for(self.settings, duet=view.mode == "duet")
        asked, answer = self._ask(view, deadline) if policy.uses_models else (None, None)
        stated = answer.picks if answer else ()

        order = [pick.word for pick in stated]
        weighed = self.from_lexicon(lambda lexical: lexical.picks(view, stated))
        if weighed and (policy.weighs_guesses or view.none_of_ours):
            picks, take = weighed
        else:
            rest = weighed[0] if weighed else _last_resort(view)
            picks = (*stated, *(pick for pick in rest if pick.word not in order))
            take = policy.count_guesses(self, view, picks)

        source: Source = answer.source if answer else "lexicon" if weighed else "last resort"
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
        answers: dict[Source, Trace] = {}

        async def work(session: Session) -> None:
            from ..llm.prompts import guess_question
            from ..llm.race import Rejection, race

            async def judge(speaker: Speaker, reply: GuessReply) -> Rejection | None:
                picks = _playable(reply.guesses, view)
                if not picks:
                    session.record_fault(speaker, "no guess was a card that can be guessed")
                    return Rejection(None, 'No guess was one of the "cards" that can be found.')
                ranking = Ranking(speaker.source, tuple(pick.word for pick in picks))
                session.record(Attempt(speaker.source, speaker.model, rankings=(ranking,)))
                answer = Trace("guesser", "", speaker.source, picks=picks)
                answers[speaker.source] = replace(answer, reasoning=reply.reasoning)
                return None

            await race(session, guess_question(view), judge)

        asked = self.consult(deadline, work)
        return asked, answers.get("primary") or answers.get("backup")


def _playable(guesses: Iterable[StatedGuess], view: GuessView) -> tuple[Pick, ...]:
    """Without off-board, covered and repeated words, or those that Duet's key rules out."""
    ruled_out = {
        word
        for group in view.groups
        if group.shown_as and not group.counts["own"]
        for word in group.words
    }
    picks: dict[str, Pick] = {}
    for guess in guesses:
        card = find_card(guess.word, view.words)
        if card is not None and card not in ruled_out:
            picks.setdefault(card, Pick(card, guess.confidence, calibrated=False))
    return tuple(picks.values())


def _last_resort(view: GuessView) -> tuple[Pick, ...]:
    order = last_resort_order(view.clue or "", view.words)
    order = order[::-1] if view.none_of_ours else order
    return tuple(Pick(word, 0.0, calibrated=False) for word in order)
