"""What a policy is. The rest of the program asks these questions, and never tests a name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...game.views import GuessView
from ...strategy.guessing import plain_count
from ...trace import Pick
from ...tuning import Tuning

if TYPE_CHECKING:  # these need packages that an entry may lack
    from ...strategy.lexical import LexicalPlayer
    from ...strategy.shortlist import Shortlist
    from ..asking.move import ClueMove
    from ..asking.proposer import Proposer


class Policy:
    """Who proposes a clue, who listens to it, which gate decides, and how far the guesser goes."""

    name: str
    summary: str  # a few words, for a menu
    tasks: tuple[str, ...] = ("plan",)  # the prompts behind a clue, the proposer's first
    weighs = False  # expected value chooses its moves, from whichever source
    max_number: int | None = None  # unless the setting gives one
    competes = True  # it is offered to people, and may be packed

    async def propose(self, proposer: Proposer) -> None:
        """Rule on one model's legal proposals. The deadline cancels this."""

    async def deliberate(self, move: ClueMove, shortlist: Shortlist) -> None:
        """In place of `propose`, if the policy weighs: gather clues, and evidence on them."""

    def count_guesses(
        self, view: GuessView, picks: Sequence[Pick], tuning: Tuning, lexical: LexicalPlayer | None
    ) -> int:
        """How many of the picks to play, when they are not weighed."""
        return plain_count(view, picks, tuning)

    @property
    def uses_models(self) -> bool:
        return bool(self.tasks)

    @property
    def task(self) -> str:
        return next(iter(self.tasks), "")

    @property
    def has_listeners(self) -> bool:
        return "ranking" in self.tasks

    @property
    def plays_duet(self) -> bool:
        """Duet's last clue may have to cover any number of agents."""
        return self.max_number is None

    @property
    def prefers_primary(self) -> bool:
        """Playing the backup's clue means that the primary failed."""
        return not self.weighs

    @property
    def may_give_up(self) -> bool:
        """When listeners have refused every proposal, a person at the table chooses what next."""
        return self.has_listeners and not self.weighs

    @property
    def gate_arguments(self) -> tuple[str, ...]:
        """Those that an entrant's gate is called with. Empty if the policy takes no gate."""
        if self.task == "clue":
            return ("proposal", "key", "limits")
        return ("proposal", "rankings", "key", "limits") if self.has_listeners else ()
