"""Turns in which a careless person gives the clues: each as predicted, and as the engine played."""

import random
from typing import NamedTuple

from edamame.agents.custom import lexicon_of
from edamame.engine.judge import Judge
from edamame.engine.match import Match
from edamame.engine.players import Edamame, seat_people
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.web.prediction import predict
from edamame.web.setup import Setup
from fallback import load_lexicon

SETTINGS = Settings(policy="offline", rules="table")


class TriedTurn(NamedTuple):
    predicted: dict
    guessed: list
    fatal: bool
    number: int

    @property
    def bonus(self):
        return 0 < self.number < len(self.guessed)


def turns_of(table, seed):
    dice, ai = random.Random(seed), Edamame(SETTINGS)
    game = Setup(seat="spectator", table=table, seed=str(seed)).deal(None)
    person = (f"{game.side} codemaster",)
    match = Match(game, seat_people(game, person, ai), seed=seed, judge=Judge(None, "table"))
    teammate = match.players[f"{game.teammate(game.side)} guesser"].agent("guesser")
    while not match.run().over:
        clue, number = _some_clue(match, dice)
        clued = match.game.give_clue(clue, number)
        predicted = predict(clued, teammate.plan, repeatable=True).to_json()
        match.give_clue(clue, number)
        while match.game.phase == "guess":
            match.step()
        guesses = match.game.turns[-1].guesses
        fatal = guesses[-1].kind == "Assassin"
        yield TriedTurn(predicted, [guess.word for guess in guesses], fatal, number)


def _some_clue(match, dice):
    """Mostly a good word, at times any word; and a number that is often too high or unlimited."""
    view, lexical = match.game.clue_view(), LexicalPlayer(SETTINGS, lexicon_of(SETTINGS))
    good = dice.choice(lexical.cluing(view).clues(4))
    clue = good.clue if dice.random() < 0.7 else dice.choice(load_lexicon().clues)
    number = dice.choice([good.number, good.number + 1, 1, 0])
    return (clue if match.check_clue(clue).legal else good.clue), min(
        number, len(view.cards("own"))
    )
