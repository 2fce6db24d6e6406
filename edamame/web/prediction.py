"""What the teammate would do with a clue: its own agent plays the whole turn on a copy of the game.

In the classic game its view is public, so a teammate that always reasons alike is foreseen exactly.
In Duet it also reads its own side of the key, which the player must not learn. That side is dealt
anew many times, from what the player can see, and the real one is never looked at.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..game.base import Game
from ..game.duet import KEY_TABLE, DuetGame
from ..game.moves import Guess, Turn
from ..game.views import GuessView
from ..trace import Trace

SAMPLES = 120
_SHOWN_TURNS = 3

Plan = Callable[[GuessView], Trace]
Basis = Literal["exact", "sampled", "trial", "unanswered"]

_CAVEATS = {
    "exact": "Your teammate has played the turn through, earlier clues and any extra guess "
    "included. It always reasons the same way, so this is what will happen.",
    "sampled": "Your partner also reads its own side of the key, which you cannot see. It has "
    "played the whole turn on {samples} sides that fit what you know.",
    "trial": "These were real requests, and they are on the bill. A model may answer differently "
    "when the clue is given, so no risk can be stated.",
    "unanswered": "These guesses are not a model's. One may answer when the clue is given, and "
    "guess otherwise, so no risk can be stated.",
}
_MADE_UP_SIDE = " Its side of the key is hidden from you, so it was shown one that might be."


@dataclass(frozen=True)
class Prediction:
    clued: Turn
    basis: Basis
    turns: Counter[tuple[Guess, ...]]  # how often the turn went each way
    caveat: str

    def chance(self, happens: Callable[[tuple[Guess, ...]], float]) -> float:
        total = sum(self.turns.values())
        return sum(happens(turn) * count for turn, count in self.turns.items()) / total

    def unanswered(self) -> Prediction:
        """A trial in which the lexicon stood in for the models."""
        return replace(self, basis="unanswered", caveat=_CAVEATS["unanswered"])

    def to_json(self) -> dict[str, Any]:
        def hits(turn: tuple[Guess, ...]) -> int:
            return sum(self.clued.is_hit(guess.kind) for guess in turn)

        total, foreseen = sum(self.turns.values()), self.basis in ("exact", "sampled")
        taken = Counter(guess.word for turn in self.turns.elements() for guess in turn)
        firsts = Counter(turn[0].word for turn in self.turns.elements() if turn)
        return {
            "first": max(firsts, key=firsts.__getitem__, default=None),
            "basis": self.basis,
            "caveat": self.caveat,
            "guesses": [{"word": w, "chance": n / total} for w, n in taken.most_common()],
            "turns": [
                {
                    "words": [guess.word for guess in turn],
                    "hits": hits(turn),
                    "fatal": _is_fatal(turn),
                    "chance": count / total,
                }
                for turn, count in self.turns.most_common(_SHOWN_TURNS)
            ],
            "expected_hits": self.chance(hits),
            "assassin_chance": self.chance(_is_fatal) if foreseen else None,
        }


def predict(game: Game, plan: Plan, *, repeatable: bool) -> Prediction:
    """`game` has just had its clue. A teammate whose `plan` is not repeatable is asked once."""
    hidden_side = game.cooperative
    basis: Basis = "trial" if not repeatable else "sampled" if hidden_side else "exact"
    games = possible_games(game, SAMPLES if basis == "sampled" else 1)
    turns = Counter(play_turn(possible, plan) for possible in games)
    caveat, made_up = _CAVEATS[basis].format(samples=SAMPLES), hidden_side and not repeatable
    return Prediction(game.turns[-1], basis, turns, caveat + (_MADE_UP_SIDE if made_up else ""))


def play_turn(game: Game, plan: Plan) -> tuple[Guess, ...]:
    for word in plan(game.guess_view()).guesses:
        if game.phase != "guess":
            break
        game = game.guess(word)
    return game.turns[-1].guesses


def possible_games(game: Game, count: int) -> Iterator[Game]:
    """Games that look the same to this turn's codemaster. The same sight gives the same games."""
    if not isinstance(game, DuetGame):
        yield game
        return
    partner = game.teammate(game.side)
    revealed = {g.word: g.kind for turn in game.turns if turn.side == partner for g in turn.guesses}
    mine = dict(zip(game.words, game.keys[game.side]))
    partner_done = not game.agents_left(partner)  # the rules have a player say so
    found = game.found
    generator = random.Random(" ".join(game.words))
    while count:
        theirs = dict(revealed)
        for my_kind, their_kinds in KEY_TABLE.items():
            cards = [word for word in game.words if mine[word] == my_kind]
            left = Counter(their_kinds) - Counter(revealed[w] for w in cards if w in revealed)
            unknown = [word for word in cards if word not in revealed]
            generator.shuffle(unknown)
            if partner_done:  # its agents lie under the covered cards
                unknown.sort(key=lambda word: word not in found)
            agents = left.pop("Agent", 0)
            others = generator.sample(list(left.elements()), len(unknown) - agents)
            theirs.update(zip(unknown, ["Agent"] * agents + others))
        keys = {**game.keys, partner: tuple(theirs[word] for word in game.words)}
        possible = replace(game, keys=keys)
        if partner_done == (not possible.agents_left(partner)):
            count -= 1
            yield possible


def _is_fatal(turn: tuple[Guess, ...]) -> bool:
    return any(guess.kind == "Assassin" for guess in turn)
