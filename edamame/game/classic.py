"""Classic Codenames, on the single-team and the two-team track."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from .base import Game, past_turns, role_for
from .moves import BOARD_SIZE, Guess, IllegalMove, Phase, Turn, find_card, require_phase, with_guess
from .pool import default_pool, normal_seed, require_enough_words
from .views import CardGroup, GuessView, Mode

CARD_COUNTS = {"Red": 9, "Blue": 8, "Civilian": 7, "Assassin": 1}
LOSS_SCORE = 25


def other_team(team: str) -> str:
    return "Blue" if team == "Red" else "Red"


def count_cards(team: str, visible: Sequence[str], covered_kinds: Sequence[str]) -> CardGroup:
    """What anyone at the table can count: how many cards of each role are still out."""
    return CardGroup(
        tuple(visible),
        {
            role_for(team, kind): max(0, count - covered_kinds.count(kind))
            for kind, count in CARD_COUNTS.items()
        },
    )


@dataclass(frozen=True)
class ClassicGame(Game):
    sides = ("Red", "Blue")
    kinds = tuple(CARD_COUNTS)
    cooperative = False

    words: tuple[str, ...]
    key: tuple[str, ...]
    single_team: bool = True
    turns: tuple[Turn, ...] = ()
    side: str = "Red"
    phase: Phase = "clue"
    winner: str | None = None
    ending: Literal["all found", "assassin"] | None = None

    @classmethod
    def deal(
        cls, seed: int | str, pool: Sequence[str] | None = None, *, single_team: bool = True
    ) -> ClassicGame:
        """Deal as the official framework does: same pool and whole-number seed, same board."""
        words = list(default_pool() if pool is None else pool)
        require_enough_words(words)
        key = [kind for kind, count in CARD_COUNTS.items() for _ in range(count)]
        generator = random.Random(normal_seed(seed))
        generator.shuffle(words)
        generator.shuffle(key)
        return cls(tuple(words[:BOARD_SIZE]), tuple(key), single_team)

    @property
    def mode(self) -> Mode:
        return "single-team" if self.single_team else "two-team"

    @property
    def covered(self) -> Mapping[str, str]:
        return {guess.word: guess.kind for turn in self.turns for guess in turn.guesses}

    @property
    def score(self) -> int | None:
        """The single-team score of a finished game: clues given, or 25 for a loss."""
        if not self.single_team or self.winner is None:
            return None
        return len(self.turns) if self.winner == "Red" else LOSS_SCORE

    def plays(self, side: str) -> bool:
        return side == "Red" or not self.single_team

    def key_of(self, side: str) -> tuple[str, ...]:
        return self.key

    def layout(self) -> dict[str, Any]:
        return {"key": self.key}

    def position(self) -> dict[str, Any]:
        left = {team: self.left(team) for team in self.sides}
        return {"covered": self.covered, "left": left, "clues": len(self.turns)}

    def standing(self) -> str:
        return f"{self.left('Red')} red, {self.left('Blue')} blue left"

    def left(self, kind: str) -> int:
        return self.key.count(kind) - list(self.covered.values()).count(kind)

    def guess(self, word: str, player: str | None = None) -> ClassicGame:
        require_phase(self.phase, "guess")
        card = find_card(word, self.visible)
        if card is None:
            raise IllegalMove(f"{word!r} is not a visible card.")
        kind = self.key[self.words.index(card)]
        game = replace(self, turns=with_guess(self.turns, Guess(card, kind)))
        if kind == "Assassin":
            return replace(game, phase="over", winner=other_team(self.side), ending="assassin")
        if kind != "Civilian" and game.left(kind) == 0:
            return replace(game, phase="over", winner=kind, ending="all found")
        if kind != self.side or game.guesses_left == 0:
            return game._next_turn()
        return game

    def guess_view(self, player: str | None = None) -> GuessView:
        require_phase(self.phase, "guess")
        before = replace(self, turns=self.turns[:-1])
        return GuessView(
            self.mode,
            before.visible,
            self.turns[-1].clue,
            self.turns[-1].number,
            (count_cards(self.side, before.visible, list(before.covered.values())),),
            past_turns(self.side, before.turns),
            none_of_ours=self.turns[-1].none_of_ours,
        )

    def _next_turn(self) -> ClassicGame:
        side = self.side if self.single_team else other_team(self.side)
        return replace(self, side=side, phase="clue")
