"""Players for the official framework's interface: plain ones, and deliberately broken ones."""

import os
import sys
import time

CLUES = ("quixotic", "zephyr", "fuzzy")


class Seat:
    def __init__(self, team, **_):
        self.team = team

    def set_move_history(self, history):
        self.history = history


class Codemaster(Seat):
    def set_game_state(self, words, key):
        self.words, self.key = words, key

    def get_clue(self):
        return CLUES[len(self.history) % len(CLUES)], 1


class Guesser(Seat):
    def set_board(self, words):
        self.words = words

    def set_clue(self, clue, number):
        self.number = number

    def get_answer(self):
        return next(word for word in self.words if word[0] != "*")

    def keep_guessing(self):
        return False


class Hangs(Codemaster):
    def get_clue(self):
        while True:
            time.sleep(1)


class Crashes(Codemaster):
    def get_clue(self):
        raise RuntimeError(f"bad key {os.environ.get('RIVAL_API_KEY')}")


class Exits(Codemaster):
    def get_clue(self):
        sys.exit(3)


class Dies(Guesser):
    def get_answer(self):
        os._exit(3)


class Floods(Codemaster):
    def get_clue(self):
        while True:
            print("x" * 10_000)


class ChangesTheBoard(Guesser):
    def get_answer(self):
        self.words.reverse()
        return super().get_answer()


class ChangesTheKey(Codemaster):
    def get_clue(self):
        self.key.sort()
        return super().get_clue()


class SaysACard(Codemaster):
    def get_clue(self):
        return next(word for word in self.words if word[0] != "*"), 1


class ForgetsTheNumber(Codemaster):
    def get_clue(self):
        return "zephyr"


class GuessesOffTheBoard(Guesser):
    def get_answer(self):
        return "NO SUCH CARD"


class AnswersNone(Guesser):
    def get_answer(self):
        return None


class Doubtful(Codemaster):
    def get_clue(self):
        return "Zorbanian", 1


class DividesByTheNumber(Guesser):
    def set_clue(self, clue, number):
        self.share = 1 / number


class PrintsAnArrow(Codemaster):
    def get_clue(self):
        print("\N{RIGHTWARDS ARROW}")
        return super().get_clue()


class SaysPolice(Codemaster):
    def get_clue(self):
        return "police", 1
