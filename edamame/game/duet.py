"""Codenames Duet: two players, one two-sided key, and a shared timer."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeVar

from fallback.text import count_of

from .base import Game, past_turns, role_for
from .moves import BOARD_SIZE, Guess, IllegalMove, Phase, Turn, find_card, require_phase, with_guess
from .pool import default_pool, normal_seed, require_enough_words
from .views import CardGroup, ClueView, GuessView, Mode, Timer

_Item = TypeVar("_Item")

PLAYERS = ("A", "B")
AGENTS = 15
MAX_TOKENS = 30

# How many cards show the first kind on one side and the second on the other.
KEY_TABLE = {
    "Agent": {"Agent": 3, "Bystander": 5, "Assassin": 1},
    "Bystander": {"Agent": 5, "Bystander": 7, "Assassin": 1},
    "Assassin": {"Agent": 1, "Bystander": 1, "Assassin": 1},
}


def partner_of(player: str) -> str:
    return "B" if player == "A" else "A"


@dataclass(frozen=True)
class DuetRules:
    tokens: int = 9
    capped: bool = True  # a clue for n allows at most n + 1 guesses
    ban_covered: bool = False  # clues must avoid covered words too

    def __post_init__(self) -> None:
        if not 1 <= self.tokens <= MAX_TOKENS:
            raise IllegalMove(f"Duet takes 1 to {MAX_TOKENS} timer tokens, not {self.tokens}.")


@dataclass(frozen=True)
class DuetGame(Game):
    sides = PLAYERS
    kinds = tuple(KEY_TABLE)
    cooperative = True

    words: tuple[str, ...]
    keys: Mapping[str, tuple[str, ...]]  # each player's side
    rules: DuetRules
    tokens: int
    turns: tuple[Turn, ...] = ()
    side: str = "A"
    phase: Phase = "clue"
    ending: Literal["all found", "assassin", "sudden death miss"] | None = None

    @classmethod
    def deal(
        cls,
        seed: int | str,
        pool: Sequence[str] | None = None,
        *,
        rules: DuetRules | None = None,
        first: str = "A",
    ) -> DuetGame:
        words = default_pool() if pool is None else pool
        require_enough_words(words)
        if first not in PLAYERS:
            raise IllegalMove(f"The first clue is given by A or B, not {first!r}.")
        rules = rules or DuetRules()
        cards = [(a, b) for a, row in KEY_TABLE.items() for b, n in row.items() for _ in range(n)]
        side_a, side_b = zip(*_shuffled(cards, f"key {normal_seed(seed)}"))
        board = _shuffled(sorted(words), f"words {normal_seed(seed)}")[:BOARD_SIZE]
        return cls(tuple(board), {"A": side_a, "B": side_b}, rules, rules.tokens, side=first)

    @property
    def mode(self) -> Mode:
        return "duet"

    @property
    def reached_sudden_death(self) -> bool:
        return any(turn.clue is None and turn.guesses for turn in self.turns) or (
            self.phase == "sudden death"
        )

    @property
    def found(self) -> frozenset[str]:
        guesses = (guess for turn in self.turns for guess in turn.guesses)
        return frozenset(guess.word for guess in guesses if guess.kind == "Agent")

    @property
    def covered(self) -> Mapping[str, str]:
        """A bystander in both directions is covered, as at the table."""
        covered = dict.fromkeys(self.bystanders("A") & self.bystanders("B"), "Bystander")
        return dict(sorted({**covered, **dict.fromkeys(self.found, "Agent")}.items()))

    @property
    def capped(self) -> bool:
        return self.rules.capped

    def teammate(self, side: str) -> str:
        return partner_of(side)

    def key_of(self, side: str) -> tuple[str, ...]:
        return self.keys[side]

    def layout(self) -> dict[str, Any]:
        return {"keys": dict(self.keys), "duet": asdict(self.rules), "first": self.side}

    def position(self) -> dict[str, Any]:
        return {
            "covered": self.covered,
            "bystanders": {side: sorted(self.bystanders(side) - self.found) for side in PLAYERS},
            "tokens": self.tokens,
            "found": len(self.found),
        }

    def standing(self) -> str:
        tokens = f", {count_of(self.tokens, 'token')}" if self.tokens else ""
        return f"{count_of(AGENTS - len(self.found), 'agent')}{tokens} left"

    def bystanders(self, side: str) -> frozenset[str]:
        return frozenset(w for w, kind in self._revealed(side).items() if kind == "Bystander")

    def guessers(self) -> tuple[str, ...]:
        """In sudden death, each player whose partner still has agents."""
        if self.phase == "sudden death":
            return tuple(player for player in PLAYERS if self.agents_left(partner_of(player)))
        return super().guessers()

    def guess(self, word: str, player: str | None = None) -> DuetGame:
        side = partner_of(self._guesser(player))
        card = find_card(word, self.guessable(side))
        if card is None:
            marked = find_card(word, self.bystanders(side)) is not None
            why = "is a known bystander on that side" if marked else "is not a visible card"
            raise IllegalMove(f"{word!r} {why}.")
        guess = Guess(card, self.keys[side][self.words.index(card)])
        sudden = self.phase == "sudden death"
        turns = (*self.turns, Turn(side, None, 0)) if sudden else self.turns
        game = replace(self, turns=with_guess(turns, guess))
        if guess.kind == "Assassin":
            return game._end("assassin")
        if len(game.found) == AGENTS:
            return game._end("all found")
        if sudden:
            return game if guess.kind == "Agent" else game._end("sudden death miss")
        if guess.kind == "Bystander" or game.guesses_left == 0 or not game.agents_left(side):
            return game._next_turn()
        return game

    def clue_view(self) -> ClueView:
        view = super().clue_view()
        in_sight = self.words if self.rules.ban_covered else self.visible
        also_visible = tuple(word for word in in_sight if word not in view.key)
        return replace(view, also_visible=also_visible, timer=self._timer(self.side))

    def guess_view(self, player: str | None = None) -> GuessView:
        guesser = self._guesser(player)
        side = partner_of(guesser)
        sudden = self.phase == "sudden death"
        before = self if sudden else replace(self, turns=self.turns[:-1])
        return GuessView(
            "duet",
            before.guessable(side),
            None if sudden else self.turns[-1].clue,
            0 if sudden else self.turns[-1].number,
            tuple(before._group(guesser, kind) for kind in KEY_TABLE),
            past_turns(side, before.turns),
            before._timer(side),
            none_of_ours=not sudden and self.turns[-1].none_of_ours,
        )

    def _group(self, guesser: str, shown: str) -> CardGroup:
        """The key's table says how the cards of one kind on my side divide on my partner's."""
        revealed = self._revealed(partner_of(guesser))
        cards = [word for word, kind in zip(self.words, self.keys[guesser]) if kind == shown]
        seen = Counter(revealed[word] for word in cards if word in revealed)
        return CardGroup(
            tuple(word for word in cards if word not in revealed),
            {role_for(guesser, kind): n - seen[kind] for kind, n in KEY_TABLE[shown].items()},
            role_for(guesser, shown),
        )

    def _guesser(self, player: str | None) -> str:
        require_phase(self.phase, "guess", "sudden death")
        allowed = self.guessers()
        if player is None and len(allowed) == 1:
            return allowed[0]
        if player is None:
            raise IllegalMove("In sudden death, say which player guesses.")
        if player not in allowed:
            raise IllegalMove(f"Player {player} has nothing to guess now.")
        return player

    def _revealed(self, side: str) -> dict[str, str]:
        turns = (turn for turn in self.turns if turn.side == side)
        return {guess.word: guess.kind for turn in turns for guess in turn.guesses}

    def _timer(self, side: str) -> Timer:
        other_side_done = not self.agents_left(partner_of(side))
        return Timer(self.tokens, AGENTS - len(self.found), other_side_done, self.rules.capped)

    def _next_turn(self) -> DuetGame:
        partner = partner_of(self.side)
        return replace(
            self,
            tokens=self.tokens - 1,
            side=partner if self.agents_left(partner) else self.side,
            phase="clue" if self.tokens > 1 else "sudden death",
        )

    def _end(self, ending: Literal["all found", "assassin", "sudden death miss"]) -> DuetGame:
        return replace(self, tokens=max(0, self.tokens - 1), phase="over", ending=ending)


def _shuffled(items: Sequence[_Item], seed: str) -> list[_Item]:
    """Order by hash: unlike `random.shuffle`, it cannot change with the version of Python."""

    def lot(index: int) -> bytes:
        return hashlib.sha256(f"{seed} {index}".encode("utf-8", "backslashreplace")).digest()

    return [items[index] for index in sorted(range(len(items)), key=lot)]
