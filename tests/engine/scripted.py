"""Players for any engine, who note each call that they get."""

import copy
import random

from tests.engine.agents import CLUES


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
