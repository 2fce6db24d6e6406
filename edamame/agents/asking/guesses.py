"""Race both models, key-blind, for a turn's guesses."""

from __future__ import annotations

from collections.abc import Iterable

from ...game.moves import find_card
from ...game.views import GuessView
from ...llm.conversation import Conversation, race
from ...llm.prompts import guess_question
from ...llm.replies import StatedGuess
from ...llm.session import Session
from ...trace import Attempt, Pick, Ranking, Source, Trace


async def ask_for_guesses(view: GuessView, answers: dict[Source, Trace], session: Session) -> None:
    """Each model's picks go into `answers` as they arrive, since the deadline may cancel this."""

    async def ask(role: Source) -> bool:
        speaker = session.speaker(role)
        conversation = Conversation(session, speaker, guess_question(view))
        while reply := await conversation.reply():
            if picks := _playable(reply.guesses, view):
                ranking = Ranking(role, tuple(pick.word for pick in picks))
                session.record(Attempt(role, speaker.model, rankings=(ranking,)))
                answers[role] = Trace("guesser", "", role, picks=picks, reasoning=reply.reasoning)
                return True
            session.record_fault(speaker, "no guess was a card that can be guessed")
            conversation.refuse('No guess was one of the "cards" that can be found.')
        return False

    await race(session, ask)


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
