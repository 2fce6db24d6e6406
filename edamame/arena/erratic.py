"""Partners as erratic as a real competition's field. The defaults are the field of 2025."""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from fallback.errors import InputError
from fallback.legality import check_clue
from fallback.legality.last_resort import last_resort_clue
from fallback.lexicon import load_lexicon
from fallback.lexicon.listener import listen
from fallback.search.advisor import suggest

from ..deadline import Deadline
from ..engine.players import Job, Player, ViewPlayer
from ..game.views import ROLES, ClueView, GuessView, open_clues
from ..trace import Pick, Trace

NAME = "erratic"

# How often a first guess for the offline policy's clue is an own card: when the guesser reads the
# clue well, and when it slips. The `erratic` benchmark measures both, and checks what they give.
RIGHT_WHEN_READING = 0.99
RIGHT_WHEN_SLIPPING = 0.2

_LEAST_ACCURACY = 0.3  # about what chance gives
_MOST = 3  # cards for one clue
_OBSCURE_SHARE = 0.05  # of the lexicon's clues, counted from the rarest
_OBSCURE_TRIED = 12


@dataclass(frozen=True)
class Habits:
    accuracy: float = 0.57  # the share of the guesser's first guesses that are own cards
    repeat: float = 0.27  # the share of the codemaster's clues that it has given before
    obscure: float = 0.05  # the share that are rare words, loosely tied to one card
    covered: float = 0.05  # the share that are cards which have been covered

    @classmethod
    def parse(cls, options: Mapping[str, str]) -> Habits:
        names = [field.name for field in fields(cls)]
        shares = {}
        for name, text in options.items():
            if name not in names:
                raise InputError(f"{NAME} takes {', '.join(names)} and name, not {name}.")
            try:
                shares[name] = float(text[:-1]) / 100 if text.endswith("%") else float(text)
            except ValueError:
                shares[name] = math.nan
            least = _LEAST_ACCURACY if name == "accuracy" else 0
            if not least <= shares[name] <= 1:
                raise InputError(
                    f"{NAME}: {name} must be a share from {least:g} to 1, such as 0.5 or 50%, "
                    f"not {text!r:.40}."
                )
        habits = cls(**shares)
        if habits.repeat + habits.obscure + habits.covered > 1 + 1e-9:
            raise InputError(
                f"{NAME}: repeat ({habits.repeat:g}), obscure ({habits.obscure:g}) and covered "
                f"({habits.covered:g}) add up to more than 1."
            )
        return habits

    @property
    def slip_chance(self) -> float:
        """A guesser has no key to aim by, so its accuracy is set by how often it slips."""
        shortfall = max(0, RIGHT_WHEN_READING - self.accuracy)
        return shortfall / (RIGHT_WHEN_READING - RIGHT_WHEN_SLIPPING)

    def details(self, job: Job) -> dict[str, object]:
        """What changes this seat's play, for the head of a results file."""
        if job == "guesser":
            return {"partner": NAME, "accuracy": self.accuracy, "slips": round(self.slip_chance, 6)}
        return {"partner": NAME, **{n: v for n, v in vars(self).items() if n != "accuracy"}}

    def player(self, name: str, job: Job, dice: random.Random) -> Player:
        build = ErraticCodemaster if job == "codemaster" else ErraticGuesser
        return ViewPlayer(build(self, dice), name)


@dataclass(frozen=True)
class ErraticGuesser:
    """Takes as many cards as the number. In a slip it passes over the cards that fit best."""

    habits: Habits
    dice: random.Random

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        owing = [clue for clue, _ in open_clues(view.history)]
        clues = (owing or [""]) if view.sudden_death else [view.clue or ""]
        readings = [listen(clue, view.words) for clue in clues]
        chances = {word: max(reading[word] for reading in readings) for word in readings[0]}
        left = sorted(chances, key=lambda word: -chances[word])
        take = min(max(1, view.number), len(left))
        order, slips = [], []
        for wanted in range(take, 0, -1):
            place = 0
            if left[wanted:] and self.dice.random() < self.habits.slip_chance:
                # A real misreading is more often a near card than a far one.
                places = range(wanted, len(left))
                [place] = self.dice.choices(places, [1 / (1 + p - wanted) for p in places])
                slips.append(f"It slipped, and took {left[place]} for {left[0]}.")
            order.append(left.pop(place))
        # It is as sure of a card that it slipped to as it should have been of the right one.
        picks = tuple(
            Pick(w, p, False) for w, p in zip((*order, *left), sorted(chances.values())[::-1])
        )
        take = len(picks) if view.sudden_death else take
        said = " ".join(slips)
        return Trace("guesser", NAME, "lexicon", view.clue, view.number, (), picks, take, said)


@dataclass(frozen=True)
class ErraticCodemaster:
    """Gives the lexicon's bold clue, unless a habit takes over. Every clue is legal."""

    habits: Habits
    dice: random.Random

    def give_clue(self, view: ClueView, deadline: Deadline | None = None) -> Trace:
        given = [(t.clue.upper(), t.number) for t in view.history if t.ours and t.clue]
        earlier = [clue for clue, _ in given]
        covered = [word.upper() for turn in view.history for word, _ in turn.guesses]
        # A first clue can be no repeat, so later ones make up what the share is short of.
        due = self.habits.repeat * (len(given) + 1) - (len(earlier) - len(set(earlier)))
        if given and self.dice.random() < due:
            clue, number = self.dice.choice(given)
            return _clue(view, clue, number, "It repeats an earlier clue.")
        roll = self.dice.random() * (1 - self.habits.repeat)
        if roll < self.habits.obscure + self.habits.covered:
            words, habit = covered, "It gives a covered card."
            if roll < self.habits.obscure:
                words = self.dice.sample(_obscure_words(), _OBSCURE_TRIED)
                habit = "It gives an obscure word."
            if clue := _nearest(view, _fresh(view, words, earlier)):
                return _clue(view, clue, 1, habit)
        own, theirs, neutral, deadly = map(view.cards, ROLES)
        found = suggest(own, theirs, neutral, deadly, risk=1, max_number=_MOST, banned=earlier)
        numbers = {best.clue.upper(): best.number for best in found}
        if legal := _fresh(view, list(numbers), earlier):
            return _clue(view, legal[0], numbers[legal[0]])
        clue = last_resort_clue(own, view.visible, earlier)
        return Trace("codemaster", NAME, "last resort", clue, 1)


def _clue(view: ClueView, clue: str, number: int, reasoning: str = "") -> Trace:
    targets = tuple(card for card in listen(clue, view.key) if view.key[card] == "own")[:number]
    return Trace("codemaster", NAME, "lexicon", clue, len(targets), targets, reasoning=reasoning)


def _fresh(view: ClueView, words: Sequence[str], earlier: Sequence[str]) -> list[str]:
    checks = {word: check_clue(word, view.visible) for word in words if word not in earlier}
    return [word for word, check in checks.items() if check.legal and check.certain]


def _nearest(view: ClueView, clues: Sequence[str]) -> str:
    """The one that points most to an own card; empty if there is none."""
    own = view.cards("own")
    return max(clues, key=lambda c: max(map(listen(c, view.key).__getitem__, own)), default="")


@cache
def _obscure_words() -> list[str]:
    lexicon = load_lexicon()
    rarest = np.argsort(lexicon.vocabulary.commonness[: len(lexicon.clues)], kind="stable")
    return [lexicon.clues[row].upper() for row in rarest[: int(_OBSCURE_SHARE * len(rarest))]]
