"""Our engine beside the official one: the same callbacks, arguments and result."""

import copy
import random

from edamame.engine.match import Match
from edamame.game.classic import ClassicGame
from tests.engine.agents import CLUES
from tests.engine.official import official_engine
from tests.engine.seating import in_process, seat_all
from tests.entry.framework import needs_framework


def scripted_players(seed, calls):
    """They use raw values, and the guesser decides by the live board that it kept."""
    dice = random.Random(seed)
    skill = dice.choice([0.3, 5])
    peeked = {}

    class Seat:
        def __init__(self, team):
            self.team = team
            self.note("__init__", team)

        def note(self, *call):
            calls.append((self.team, type(self).__name__, *copy.deepcopy(call)))

        def set_move_history(self, history):
            self.history = history
            self.note("set_move_history", history)

    class Codemaster(Seat):
        def set_game_state(self, words, key):
            peeked["key"] = list(key)
            self.note("set_game_state", words, key)

        def get_clue(self):
            self.note("get_clue")
            return dice.choice(CLUES), dice.choice([0, 1, 2, "2", 2.9, 3])

    class Guesser(Seat):
        def set_board(self, words):
            self.board = words
            self.note("set_board", words)

        def set_clue(self, clue, number):
            self.left = number + 1 if number else 9
            self.note("set_clue", clue, number)

        def get_answer(self):
            self.note("get_answer")
            cards = [
                (word, kind) for word, kind in zip(self.board, peeked["key"]) if word[0] != "*"
            ]
            weights = [{self.team: skill, "Assassin": 0.3}.get(kind, 1) for _, kind in cards]
            [(word, _)] = dice.choices(cards, weights)
            self.left -= 1
            return dice.choice([word, f" {word.lower()} "])

        def keep_guessing(self):
            self.note("keep_guessing", self.board, self.history)
            return self.left > 0 and self.board.count(f"*{self.team}*") % 3 != 0

    return Codemaster, Guesser


@needs_framework
def test_200_seeds():
    endings = set()
    with official_engine() as (pool, play):
        for seed in range(200):
            single_team, theirs, ours = seed % 2 == 0, [], []
            official = play(*scripted_players(seed, theirs), seed, single_team)
            players = seat_all(*(in_process(make, "") for make in scripted_players(seed, ours)))
            game = ClassicGame.deal(seed, pool, single_team=single_team)
            record = Match(game, players, seed=seed).run()

            assert ours == theirs, seed
            assert record.result.winner[0] == official.game_winner and not record.fouls
            clues = sum(row[0].endswith("Codemaster") for row in official.move_history)
            assert record.result.turns == clues
            endings.add((single_team, record.result.winner, record.result.ending))
    assert len(endings) == 7  # every way for a game to end
