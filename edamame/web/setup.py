"""What a player chooses before a game, and the deal and the seats that follow from it."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

from ..game.base import Game
from ..game.classic import ClassicGame
from ..game.duet import DuetGame, DuetRules
from ..game.pool import default_pool

_Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60)]
_SEATS = {
    "player": ("A codemaster", "A guesser"),
    "codemaster": ("Red codemaster",),
    "guesser": ("Red guesser",),
    "spectator": (),
}


class Setup(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seat: Literal["player", "codemaster", "guesser", "spectator"] = "player"
    table: Literal["duet", "solo", "teams"] = "duet"
    seed: _Name = ""
    wordlist: _Name = ""
    wordlist_digest: _Name = ""
    policy: _Name = ""
    rules: Literal["table", "strict"] = "table"
    tokens: int = DuetRules.tokens
    first: Literal["A", "B"] = "A"
    capped: bool = False  # as in the rulebook; a stored game states its own
    ban_covered: bool = False

    @model_validator(mode="after")
    def _seat_fits(self) -> Setup:
        if self.seat != "spectator" and (self.seat == "player") != self.duet:
            raise ValueError("Duet seats a player, and classic a codemaster or a guesser")
        return self

    @property
    def duet(self) -> bool:
        return self.table == "duet"

    @property
    def own_seats(self) -> tuple[str, ...]:
        return _SEATS[self.seat]

    def deal(self, pool: Sequence[str] | None) -> Game:
        if not self.duet:
            return ClassicGame.deal(self.seed, pool, single_team=self.table == "solo")
        rules = DuetRules(self.tokens, self.capped, self.ban_covered)
        return DuetGame.deal(self.seed, pool, rules=rules, first=self.first)


def random_seed() -> str:
    """Easy to say across a room, like otter-42."""
    return f"{secrets.choice(default_pool()).split()[0].lower()}-{secrets.randbelow(990) + 10}"
