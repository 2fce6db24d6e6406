"""The record of one game: enough to replay it, to score it, and to go on with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import accumulate, islice, tee
from typing import Any, Literal

from ..game.base import Game
from ..game.classic import LOSS_SCORE, ClassicGame, other_team
from ..game.duet import DuetGame
from ..game.moves import IllegalMove
from ..trace import Attempt, Trace, stored_fields
from .players import job_of, side_of

FORMAT = "edamame-game"
# Version 2 added `none_of_ours` and `forfeit_rule`; 3, the source "entrant" and `linked` in traces.
VERSION = 3

ForfeitRule = Literal["first", "repeated"]
FoulKind = Literal[
    "crash",
    "exit",
    "timeout",
    "print flood",
    "changed the board",
    "malformed move",
    "illegal clue",
    "illegal guess",
    "too many guesses",
]


@dataclass(frozen=True)
class Move:
    """Two kinds leave the game as it was: "give up" (no clue passed) and sudden death's "plan"."""

    seat: str
    kind: Literal["clue", "guess", "stop", "pass", "give up", "plan"]
    word: str = ""
    number: int = 0
    card: str = ""  # what a guess uncovered: "Red", "Agent", "Assassin", ...
    seconds: float = 0.0
    trace: Trace | None = None  # a guesser's stands on the first guess of its turn
    doubt: str = ""  # why the judge was unsure of a clue that it allowed
    go_on: bool = False  # an AI guesser's wish to guess again
    none_of_ours: bool = False  # a table's 0; without this, 0 is unlimited

    @property
    def cached(self) -> bool:
        """A cache gave some of its replies, so its time says nothing of the models."""
        return bool(self.trace and self.trace.cached)


@dataclass(frozen=True)
class Foul:
    seat: str
    player: str
    seed: int | str
    kind: FoulKind
    reason: str
    forfeits: bool = True  # not for a first fault that is let pass, nor a Blue that never plays


@dataclass(frozen=True)
class Seated:
    """What a record keeps of a player. Settings stay out, and the API key with them."""

    name: str
    kind: Literal["person", "edamame", "other"]
    policy: str = ""


@dataclass(frozen=True)
class Result:
    ending: str | None  # "all found", "assassin", "sudden death miss", "foul"; None if unfinished
    won: bool  # by Red; in Duet by both
    winner: str | None  # "Red" or "Blue"; None in Duet
    score: int | None  # on the single-team track
    turns: int
    rejected_clues: int
    agents_found: int | None = None
    sudden_death: bool = False  # it was reached
    never_clued: tuple[str, ...] = ()  # Duet's agents, neither found nor the target of a clue


@dataclass(frozen=True)
class Record:
    seed: int | str
    start: Game
    game: Game  # after the last move
    seats: Mapping[str, Seated]
    moves: tuple[Move, ...] = ()
    fouls: tuple[Foul, ...] = ()
    rules: str = "strict"
    time_limit: float | None = None
    forfeit_rule: ForfeitRule = "first"

    @property
    def forfeit(self) -> Foul | None:
        return next((foul for foul in self.fouls if foul.forfeits), None)

    @property
    def over(self) -> bool:
        return self.game.phase == "over" or self.forfeit is not None

    @property
    def to_move(self) -> tuple[str, ...]:
        return () if self.over else self.game.to_move

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(seat for seat, seated in self.seats.items() if seated.kind == "person")

    @property
    def disqualifications(self) -> tuple[Foul, ...]:
        """The fouls that were not let pass, among them those of a Blue that was only set up."""
        return tuple(f for f in self.fouls if f.forfeits or not self.game.plays(side_of(f.seat)))

    @property
    def doubts(self) -> tuple[Move, ...]:
        return tuple(move for move in self.moves if move.doubt)

    @property
    def result(self) -> Result:
        game, forfeit = self.game, self.forfeit
        ending = "foul" if forfeit else game.ending
        traces = [m.trace for m in self.moves if m.trace and job_of(m.seat) == "codemaster"]
        rejected = sum(was_rejected(attempt) for trace in traces for attempt in trace.attempts)
        if isinstance(game, ClassicGame):
            winner = other_team(side_of(forfeit.seat)) if forfeit else game.winner
            score = LOSS_SCORE if forfeit and game.single_team else game.score
            return Result(ending, winner == "Red", winner, score, len(game.turns), rejected)
        assert isinstance(game, DuetGame)
        clued = {word for trace in traces if trace.clue for word in trace.targets}
        left = {*game.agents_left("A"), *game.agents_left("B")}
        return Result(
            ending,
            won=ending == "all found",
            winner=None,
            score=None,
            turns=min(len(game.turns), game.rules.tokens),
            rejected_clues=rejected,
            agents_found=len(game.found),
            sudden_death=game.reached_sudden_death,
            never_clued=tuple(word for word in game.words if word in left - clued),
        )

    def replay(self) -> Iterator[tuple[Game, Move, Game]]:
        """Each move, between the game before it and the game after it."""
        before, after = tee(accumulate(self.moves, apply_move, initial=self.start))
        return zip(before, self.moves, islice(after, 1, None))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "seed": self.seed,
            "mode": self.start.mode,
            "words": self.start.words,
            **self.start.layout(),
            "rules": self.rules,
            "time_limit": self.time_limit,
            "forfeit_rule": self.forfeit_rule,
            "seats": {seat: asdict(seated) for seat, seated in self.seats.items()},
            "moves": [
                _without_blanks(asdict(move, dict_factory=stored_fields)) for move in self.moves
            ],
            "fouls": [asdict(foul) for foul in self.fouls],
            "result": asdict(self.result),
        }


def apply_move(game: Game, move: Move) -> Game:
    if move.seat not in game.to_move:
        raise IllegalMove(f"It is not the {move.seat}'s move.")
    if move.kind == "clue":
        return game.give_clue(move.word, move.number, none_of_ours=move.none_of_ours)
    if move.kind == "guess":
        return game.guess(move.word, side_of(move.seat))
    if move.kind == "stop":
        return game.stop()
    return game.pass_turn() if move.kind == "pass" else game


def was_rejected(attempt: Attempt) -> bool:
    """Found wanting, unlike a panel's runner-up, which only met a better clue."""
    decision = attempt.decision
    return bool(decision and decision.verdict == "reject" and not decision.runner_up)


def _without_blanks(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
