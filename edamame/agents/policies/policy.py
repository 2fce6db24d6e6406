"""What a policy is. The rest of the program asks these questions, and never tests a name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...deadline import Deadline
from ...game.views import ClueView, GuessView
from ...strategy.guessing import plain_count
from ...trace import Pick

if TYPE_CHECKING:
    from ..base import Agent, Round
    from ..codemaster import CodemasterAgent
    from ..proposing import Proposer


class Policy:
    """Who proposes a clue, who listens to it, which gate decides, and how far the guesser goes."""

    name: str
    summary: str  # a few words, for a menu
    uses_models = True
    task = "plan"  # the prompt that asks for its clues
    has_listeners = False  # it sends questions to the listener model
    plays_duet = True
    competes = True  # it is offered to people, and may be packed
    prefers_primary = True  # playing the backup's clue means that the primary failed
    may_give_up = False  # a person at the table chooses what follows failed proposals
    weighs_guesses = False  # the lexicon's odds order the guesses, and say when to stop
    max_number: int | None = None  # unless the setting gives one
    gate_arguments: tuple[str, ...] = ()  # those of its gate, if an entrant may replace that

    def ask_for_clues(self, agent: CodemasterAgent, view: ClueView, deadline: Deadline) -> Round:
        """The judged proposals. If none of them passed, the agent plays the lexicon's clue."""
        return agent.take_proposals(self, view, deadline, self.propose)

    async def propose(self, proposer: Proposer) -> None:
        """Ask the models, and judge what they say. The deadline cancels this."""

    def count_guesses(self, agent: Agent, view: GuessView, picks: Sequence[Pick]) -> int:
        """How many of the picks to play, when they are not weighed."""
        return plain_count(view, picks, agent.settings.tuning)
