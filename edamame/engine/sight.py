"""What some seats of a game see, and what they may do. Every front end draws this."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..game.base import Game
from ..game.moves import Turn
from .players import side_of
from .record import Move, Record

Action = Literal["clue", "guess", "stop", "pass", "retry", "lexicon"]


class PlayedTurn(NamedTuple):
    turn: Turn
    before: Game
    moves: list[Move]  # those that led up to the turn, and those made in it


@dataclass(frozen=True)
class Sight:
    """`own` are the reader's seats. With none the reader is a spectator."""

    record: Record
    own: tuple[str, ...] = ()

    @property
    def keys(self) -> dict[str, tuple[str, ...]]:
        """The keys in sight, by side: those that the reader holds, and all once it is over."""
        game = self.record.game
        keys = {side: game.key_of(side) for side in game.sides}
        held = [key for side, key in keys.items() if f"{side} codemaster" in self.own]
        open_to_all = self.record.over or not self.own
        return {side: key for side, key in keys.items() if open_to_all or key in held}

    @property
    def sees_all(self) -> bool:
        """A trace gives a key away, so only a reader who sees every key may read one."""
        return len(self.keys) == len(self.record.game.sides)

    @property
    def seat_to_move(self) -> str | None:
        return next((seat for seat in self.record.to_move if seat in self.own), None)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The reader's moves. When an AI finds no clue, the reader decides for it."""
        game, moves = self.record.game, self.record.moves
        passing: tuple[Action, ...] = ("pass",) if game.cooperative else ()
        if not self.seat_to_move:
            gave_up = moves and moves[-1].kind == "give up" and not self.record.over
            return ("retry", "lexicon", *passing) if gave_up else ()
        if game.phase == "clue":
            return ("clue", *passing)
        return ("guess", "stop") if game.phase == "guess" and game.turns[-1].guesses else ("guess",)

    @property
    def guessable(self) -> tuple[str, ...]:
        game = self.record.game
        if "guess" not in self.actions:
            return ()
        return game.guessable(game.teammate(side_of(self.own[0])))

    @property
    def turns(self) -> list[PlayedTurn]:
        played: list[PlayedTurn] = []
        waiting: list[Move] = []
        for before, move, game in self.record.replay():
            waiting.append(move)
            if len(game.turns) > len(played):
                played.append(PlayedTurn(self.record.game.turns[len(played)], before, []))
            if game is not before:
                played[-1].moves.extend(waiting)
                waiting = []
        return played
