"""What a seat may see. Agents get these and never a game, so they cannot leak what they lack.

A view speaks from the side of the key that the move is about: "own" cards are those that the
clue is meant to find. That holds for both seats and both games.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["own", "opponent", "neutral", "assassin"]
Mode = Literal["single-team", "two-team", "duet"]

ROLES: tuple[Role, ...] = ("own", "opponent", "neutral", "assassin")
TEAMMATES = ("own", "careful", "vectors", "erratic")


def _a_careful_teammate() -> dict[str, float]:
    return {kind: float(kind == "careful") for kind in TEAMMATES}


@dataclass(frozen=True)
class PastTurn:
    ours: bool  # judged on the same side of the key as the move to make now
    clue: str | None
    number: int
    guesses: tuple[tuple[str, Role], ...] = ()  # each role as that turn's clue giver saw it
    none_of_ours: bool = False

    @property
    def hits(self) -> int:
        return sum(role == "own" for _, role in self.guesses)

    @property
    def missed(self) -> bool:
        return self.hits < len(self.guesses)


@dataclass(frozen=True)
class Timer:
    """Duet's public clock."""

    tokens: int  # the turn being played included
    agents_left: int  # of the 15
    other_side_done: bool
    capped: bool  # whether a clue for n allows only n + 1 guesses

    @property
    def clues_left(self) -> int:
        """The clues that this side is sure to get, the present one included."""
        return self.tokens if self.other_side_done else (self.tokens + 1) // 2


@dataclass(frozen=True)
class ClueView:
    mode: Mode
    key: Mapping[str, Role]  # the cards that the teammate can still guess, in board order
    history: tuple[PastTurn, ...] = ()
    also_visible: tuple[str, ...] = ()  # cannot be guessed, but a clue must still avoid them
    timer: Timer | None = None
    track_unknown: bool = False  # `mode` is a guess: Red's first turn looks the same in both tracks
    # The clues that this seat proposed last turn and that were lowered or refused, each with why.
    rulings: tuple[tuple[str, str], ...] = ()
    # The chance of each kind in TEAMMATES. The agent fills it in, from the history.
    teammate: Mapping[str, float] = field(default_factory=_a_careful_teammate, compare=False)

    @classmethod
    def of(
        cls,
        own: Iterable[str],
        opponent: Iterable[str] = (),
        neutral: Iterable[str] = (),
        assassin: Iterable[str] = (),
        *,
        mode: Mode = "single-team",
        **fields: Any,
    ) -> ClueView:
        """A view for a test. Any other field can be given by name."""
        cards = zip(ROLES, (own, opponent, neutral, assassin))
        key = {word: role for role, words in cards for word in _words(words)}
        return cls(mode, key, **_whole(fields))

    def cards(self, role: Role) -> tuple[str, ...]:
        return tuple(word for word, its_role in self.key.items() if its_role == role)

    @property
    def visible(self) -> tuple[str, ...]:
        return (*self.key, *self.also_visible)

    @property
    def failed_clues(self) -> tuple[str, ...]:
        return tuple(
            turn.clue
            for turn in self.history
            if turn.ours and turn.clue and (turn.missed or turn.hits < turn.number)
        )

    @property
    def given_clues(self) -> tuple[str, ...]:
        return tuple(turn.clue for turn in self.history if turn.ours and turn.clue)

    @property
    def pace(self) -> int:
        """The number that Duet's timer demands of each clue that is left; else 1."""
        return -(-len(self.cards("own")) // self.timer.clues_left) if self.timer else 1

    @property
    def least_number(self) -> int:
        """1, except that a side's last clue in Duet must cover every agent not yet clued."""
        if self.timer is None or self.timer.clues_left > 1:
            return 1
        owed = sum(count for _, count in open_clues(self.history))
        return max(1, len(self.cards("own")) - owed)


@dataclass(frozen=True)
class CardGroup:
    """Cards of unknown role, and how many of each role counting puts among them."""

    words: tuple[str, ...]
    counts: Mapping[Role, int]
    shown_as: Role | None = None  # in Duet, what the guesser's own side shows for all of them


@dataclass(frozen=True)
class GuessView:
    """A fresh clue to answer; in sudden death, none."""

    mode: Mode
    words: tuple[str, ...]  # the cards that may be guessed
    clue: str | None
    number: int
    groups: tuple[CardGroup, ...]
    history: tuple[PastTurn, ...] = ()  # the turns before this one
    timer: Timer | None = None
    none_of_ours: bool = False  # a table's 0: a warning. Without this, 0 only lifts the cap.
    track_unknown: bool = False
    teammate: Mapping[str, float] = field(default_factory=_a_careful_teammate, compare=False)

    @classmethod
    def of(
        cls,
        clue: str,
        number: int,
        words: Iterable[str],
        *,
        mode: Mode = "single-team",
        own_left: int = 9,
        opponent_left: int = 8,
        **fields: Any,
    ) -> GuessView:
        """A view for a test. Any other field can be given by name."""
        cards = _words(words)
        counts: dict[Role, int] = {"own": own_left, "opponent": opponent_left, "assassin": 1}
        counts["neutral"] = max(0, len(cards) - sum(counts.values()))
        return cls(mode, cards, clue, number, (CardGroup(cards, counts),), **_whole(fields))

    def left(self, role: Role) -> int:
        """Exact in the classic game. In Duet an upper bound: covered cards may hide some."""
        return sum(group.counts.get(role, 0) for group in self.groups)

    @property
    def sudden_death(self) -> bool:
        return self.timer is not None and self.timer.tokens == 0


def _words(words: Iterable[str]) -> tuple[str, ...]:
    """One string is a list with commas, or else with spaces."""
    if isinstance(words, str):
        words = words.split("," if "," in words else None)
    return tuple(word.strip() for word in words)


def _whole(fields: dict[str, Any]) -> dict[str, Any]:
    """A test need name only the kinds of teammate that have a chance."""
    teammate = {**dict.fromkeys(TEAMMATES, 0.0), **fields.get("teammate", _a_careful_teammate())}
    return {**fields, "teammate": teammate, "history": tuple(fields.get("history", ()))}


def open_clues(history: tuple[PastTurn, ...]) -> list[tuple[str, int]]:
    """Our earlier clues that still owe cards, oldest first, each with how many."""
    owing: list[tuple[str, int]] = []
    for turn in history:
        if not (turn.ours and turn.clue and turn.number >= 1):
            continue
        if turn.hits < turn.number:
            owing.append((turn.clue, turn.number - turn.hits))
        for _ in range(min(turn.hits - turn.number, sum(count for _, count in owing))):
            clue, count = owing.pop(0)  # a bonus hit pays off the oldest debt
            owing[:0] = [(clue, count - 1)] if count > 1 else []
    return owing
