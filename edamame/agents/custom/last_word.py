"""An entrant's last word on a move. Whatever their function does, the move is legal and in time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeVar

from fallback.text import fold

from ...deadline import LAST_MOMENT, Deadline
from ...game.moves import find_card, find_cards
from ...game.views import ClueView, GuessView
from ...gates.legal import ClueLimits, objection
from ...settings import Settings
from ...trace import Pick, Proposal
from ...warn import Warn
from .function import FunctionFailure, FunctionJob, OwnFunction
from .loaded import own_function

if TYPE_CHECKING:
    from ...gates import Candidate

_Move = TypeVar("_Move")

STOCK_PLAYS = ", so stock's move is played"  # the end of every warning of a fault


class LastWord:
    def __init__(
        self, settings: Settings, warn: Warn, seat: Literal["codemaster", "guesser"]
    ) -> None:
        """Loads the seat's function now, off the move clock. It warns, and never raises."""
        self._redact = settings.redact
        self._warn = warn
        self._function: OwnFunction | None = None
        job: FunctionJob = "choose_clue" if seat == "codemaster" else "choose_guesses"
        try:
            self._function = own_function(settings, job)
        except Exception as error:
            self._say(f"{error} Stock's moves are played.")

    @property
    def is_set(self) -> bool:
        return self._function is not None

    def clue(
        self,
        view: ClueView,
        candidates: Sequence[Candidate],
        limits: ClueLimits,
        deadline: Deadline,
    ) -> Proposal | None:
        """A legal clue within the number's bounds, or None to play stock's."""
        end = deadline.sparing(LAST_MOMENT)
        chosen = self._attempt(lambda f: ask_for_clue(f, view, candidates, limits, end, self._say))
        if chosen is None or any(chosen == candidate.proposal for candidate in candidates):
            return chosen
        return replace(chosen, reasoning=self._redact(chosen.reasoning))

    def guesses(
        self, view: GuessView, picks: Sequence[Pick], deadline: Deadline
    ) -> tuple[str, ...] | None:
        """Distinct cards, no more than the rules allow, or None to play stock's."""
        end = deadline.sparing(LAST_MOMENT)
        return self._attempt(lambda f: ask_for_guesses(f, view, picks, end, self._say))

    def _attempt(self, ask: Callable[[OwnFunction], _Move]) -> _Move | None:
        try:
            return ask(self._function) if self._function else None
        except Exception as error:  # nothing that comes of their code may cost the move
            cause = error if isinstance(error, FunctionFailure) else f"a function failed: {error!r}"
            self._say(f"{cause}{STOCK_PLAYS}")
            return None

    def _say(self, message: str) -> None:
        self._warn(self._redact(message))


def ask_for_clue(
    function: OwnFunction,
    view: ClueView,
    candidates: Sequence[Candidate],
    limits: ClueLimits,
    deadline: Deadline,
    warn: Warn,
) -> Proposal:
    """Raises FunctionFailure unless the clue can be played. A number too high is lowered."""
    reply = function.call((view, tuple(candidates)), {}, deadline)
    own = view.cards("own")
    most = max(1, min(len(own), limits.max_number or len(own)))
    chosen = Proposal(
        reply["clue"].strip(),
        min(reply["number"], most),
        tuple(find_cards(reply["targets"], own)),
        tuple(find_cards(reply["forecast"], view.key)),
        reply["reasoning"],
    )
    # A candidate has passed already, perhaps by a referee's ruling that `limits` does not hold.
    offered = {fold(c.proposal.clue): c.proposal for c in candidates}.get(fold(chosen.clue))
    if offered and chosen.number >= min(offered.number, limits.least_number):
        unchanged = tuple(reply["targets"]) == offered.targets
        targets = offered.targets if unchanged else chosen.targets
        chosen = replace(offered, number=chosen.number, targets=targets)
    elif problem := objection(chosen, view.key, limits):
        said = f"{chosen.clue!r:.60} for {chosen.number}"
        raise FunctionFailure(f"{function.title} chose {said} ({problem.rstrip('.')})")
    if reply["number"] > most:
        warn(f"{function.title} gave the number {reply['number']}, which is lowered to {most}")
    return chosen


def ask_for_guesses(
    function: OwnFunction, view: GuessView, picks: Sequence[Pick], deadline: Deadline, warn: Warn
) -> tuple[str, ...]:
    """Raises FunctionFailure unless the guesses can be played. Those past the limit are dropped."""
    cards: list[str] = []
    for word in function.call((view, tuple(picks)), {}, deadline)["words"]:
        card = find_card(word, view.words)
        if card is None or card in cards:
            why = " twice" if card else ", which is not a card that can be guessed"
            raise FunctionFailure(f"{function.title} chose {word!r:.60}{why}")
        cards.append(card)
    if not cards:
        raise FunctionFailure(f"{function.title} chose no card, where the rules demand one")
    uncapped = view.number < 1 or view.sudden_death or (view.timer and not view.timer.capped)
    most = len(cards) if uncapped else view.number + 1
    if len(cards) > most:
        warn(f"{function.title} chose {len(cards)} cards, and the rules allow the first {most}")
    return tuple(cards[:most])
