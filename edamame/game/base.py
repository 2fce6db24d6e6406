"""The one interface of both games. The engine and every front end play through it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from .moves import IllegalMove, Phase, Turn, require_phase
from .views import ClueView, GuessView, Mode, PastTurn, Role

_Game = TypeVar("_Game", bound="Game")
_ROLES: dict[str, Role] = {"Agent": "own", "Civilian": "neutral", "Bystander": "neutral"}


def role_for(side: str, kind: str) -> Role:
    if kind in ("Red", "Blue"):
        return "own" if kind == side else "opponent"
    return _ROLES.get(kind, "assassin")


def past_turns(side: str, turns: Sequence[Turn]) -> tuple[PastTurn, ...]:
    return tuple(
        PastTurn(
            turn.side == side,
            turn.clue,
            turn.number,
            tuple((guess.word, role_for(turn.side, guess.kind)) for guess in turn.guesses),
            turn.none_of_ours,
        )
        for turn in turns
    )


class Game(ABC):
    """One moment of a game. Each move returns the next; a clue's legality is the judge's job.

    A side is a team, or a player of Duet. A seat is a side and a job, such as "Red guesser".
    """

    sides: ClassVar[tuple[str, str]]
    kinds: ClassVar[tuple[str, ...]]  # of card
    cooperative: ClassVar[bool]  # both sides win or lose together, and may pass

    words: tuple[str, ...]
    turns: tuple[Turn, ...]
    side: str  # who gives, or gave, this turn's clue
    phase: Phase
    ending: str | None

    @property
    @abstractmethod
    def mode(self) -> Mode: ...

    @property
    @abstractmethod
    def covered(self) -> Mapping[str, str]:
        """Each covered card, and the kind of tile on it."""

    @abstractmethod
    def key_of(self, side: str) -> tuple[str, ...]:
        """The key that this side's codemaster holds."""

    @abstractmethod
    def guess(self: _Game, word: str, player: str | None = None) -> _Game:
        """`player` is the side that guesses. It is needed only when either could."""

    @abstractmethod
    def guess_view(self, player: str | None = None) -> GuessView:
        """What the guesser saw when the present clue was given, or sees in sudden death."""

    @abstractmethod
    def layout(self) -> dict[str, Any]:
        """The key and the house rules, as a record stores them."""

    @abstractmethod
    def position(self) -> dict[str, Any]:
        """What lies on the table, for anyone to see."""

    @abstractmethod
    def standing(self) -> str:
        """What is left to find, in a few words."""

    @abstractmethod
    def _next_turn(self: _Game) -> _Game: ...

    @property
    def seats(self) -> tuple[str, ...]:
        return tuple(f"{side} {job}" for side in self.sides for job in ("codemaster", "guesser"))

    @property
    def to_move(self) -> tuple[str, ...]:
        """The seats that may move: one, or up to two in sudden death."""
        if self.phase == "clue":
            return (f"{self.side} codemaster",)
        return tuple(f"{side} guesser" for side in self.guessers())

    @property
    def visible(self) -> tuple[str, ...]:
        covered = self.covered
        return tuple(word for word in self.words if word not in covered)

    @property
    def capped(self) -> bool:
        return True

    @property
    def guesses_left(self) -> int | None:
        """A clue for n allows n + 1 guesses. None for no cap, as with a number below 1."""
        if self.phase != "guess" or not self.capped or self.turns[-1].number < 1:
            return None
        return self.turns[-1].number + 1 - len(self.turns[-1].guesses)

    @property
    def fatal_card(self) -> str | None:
        """The card that ended the game against the side that guessed it."""
        if self.phase != "over":
            return None
        last = self.turns[-1].guesses[-1]
        return None if self.turns[-1].is_hit(last.kind) else last.word

    def plays(self, side: str) -> bool:
        return True

    def teammate(self, side: str) -> str:
        """The side that guesses this side's clues, and whose clues this side guesses."""
        return side

    def guessers(self) -> tuple[str, ...]:
        """The sides that may guess now."""
        return (self.teammate(self.side),) if self.phase == "guess" else ()

    def bystanders(self, side: str) -> frozenset[str]:
        """The cards marked as bystanders on this side's key, though they may be uncovered."""
        return frozenset()

    def guessable(self, side: str) -> tuple[str, ...]:
        """The cards that may still be guessed against this side's key."""
        marked = self.bystanders(side)
        return tuple(word for word in self.visible if word not in marked)

    def agents_left(self, side: str) -> tuple[str, ...]:
        """The cards that this side's codemaster still has to give clues for."""
        found = {g.word for turn in self.turns for g in turn.guesses if g.kind in (side, "Agent")}
        cards = zip(self.words, self.key_of(side))
        return tuple(word for word, kind in cards if kind in (side, "Agent") and word not in found)

    def clue_view(self) -> ClueView:
        """What the codemaster to move sees."""
        kinds = dict(zip(self.words, self.key_of(self.side)))
        key = {word: role_for(self.side, kinds[word]) for word in self.guessable(self.side)}
        return ClueView(self.mode, key, past_turns(self.side, self.turns))

    def give_clue(self: _Game, clue: str, number: int, *, none_of_ours: bool = False) -> _Game:
        require_phase(self.phase, "clue")
        if none_of_ours and number != 0:
            raise IllegalMove(f'A clue for "none of ours" has the number 0, not {number}.')
        turn = Turn(self.side, clue, number, none_of_ours=none_of_ours)
        return self._with(turns=(*self.turns, turn), phase="guess")

    def stop(self: _Game) -> _Game:
        require_phase(self.phase, "guess")
        if not self.turns[-1].guesses:
            raise IllegalMove("Make at least one guess before you stop.")
        return self._next_turn()

    def pass_turn(self: _Game) -> _Game:
        """Give no clue. It costs a token like any other turn."""
        require_phase(self.phase, "clue")
        if not self.cooperative:
            raise IllegalMove("Only Duet lets a player pass.")
        return self._with(turns=(*self.turns, Turn(self.side, None, 0)))._next_turn()

    def _with(self: _Game, **changes: Any) -> _Game:
        return replace(self, **changes)  # type: ignore[type-var]  # each game is a dataclass
