"""What each group of constants is fitted to. An objective scores one board; higher is better."""

import math
from dataclasses import dataclass
from typing import Callable

from edamame.agents import CodemasterAgent, GuesserAgent
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from fallback import load_lexicon
from fallback.lexicon.listener import readings
from tests.fitting.turns import guess_views

# In clues. A miss costs its average, since assassins are too rare to count one by one.
CARD, MISS = 0.9, 1.3
HELD_OUT_SOURCE = "mpnet"


@dataclass(frozen=True)
class Objective:
    score: Callable
    unit: str
    recorded: bool  # its boards are recorded games, and not seeds
    constants: tuple  # a name, or a name and a place in its tuple


def guessing(tuning, turns):
    player, saved = LexicalPlayer(Settings(tuning=tuning), load_lexicon()), 0.0
    for _, key, view in guess_views(turns):
        picks, take = player.picks(view)
        for pick in picks[:take]:
            if key[pick.word] != "own":
                saved -= MISS
                break
            saved += CARD
    return saved


def partner(tuning, turns):
    """The mixture's chance of each recorded order of guesses. Our own guesses are no evidence."""
    total = 0.0
    for row in (row for row in turns if row["player"] != "edamame"):
        chance = 0.0
        for weight, chances in readings(row["clue"], row["words"], tuning=tuning):
            left = dict(chances)
            for card in row["guesses"][: row["number"] or 1]:
                weight *= left[card] / sum(left.values())
                del left[card]
            chance += weight
        total += math.log(max(chance, 1e-12))
    return total


def team(tuning, lexicon):
    settings = Settings(policy="offline", tuning=tuning)
    return CodemasterAgent(settings, lexicon=lexicon), GuesserAgent(settings, lexicon=lexicon)


def strangers(tuning):
    """Two teams with no source in common."""
    whole = load_lexicon()
    return team(tuning, whole.without(HELD_OUT_SOURCE)), team(tuning, whole.only(HELD_OUT_SOURCE))


def play_out(game, codemaster_of, guesser_of):
    while game.phase != "over":
        if game.phase == "clue":
            trace = codemaster_of(game.side).give_clue(game.clue_view())
            game = game.give_clue(trace.clue, trace.number)
            continue
        player, phase = game.guessers()[0], game.phase
        for card in guesser_of(player).plan(game.guess_view(player)).guesses:
            if game.phase == phase and player in game.guessers():
                game = game.guess(card, player)
        if game.phase == "guess":
            game = game.stop()
    return game


def solo_score(codemaster, guesser, seed):
    game = ClassicGame.deal(seed, single_team=True)
    return play_out(game, lambda _: codemaster, lambda _: guesser).score


def solo(tuning, seed):
    (codemaster, _), (_, guesser) = strangers(tuning)
    return -solo_score(codemaster, guesser, seed)


def duet(tuning, seed):
    teams = dict(zip("AB", strangers(tuning)))
    game = play_out(DuetGame.deal(seed), lambda side: teams[side][0], lambda side: teams[side][1])
    return float(game.ending == "all found")


OBJECTIVES = {
    "guesser": Objective(
        guessing,
        "clues saved a game",
        True,
        (
            *(("codemaster_sharpness", place) for place in (1, 2)),
            *("unseen_link", "unknown_link", "big_number_odds", "clues_per_card_left"),
        ),
    ),
    "partner": Objective(
        partner, "log likelihood a game", True, ("like_us", "decisiveness", "ties_alone")
    ),
    "codemaster": Objective(
        solo,
        "clues saved a game",
        False,
        ("least_link", "sparse_leeway", "doubt_link", "clues_per_card", "hard_card_share"),
    ),
    "duet": Objective(
        duet,
        "games won",
        False,
        ("plan_sharpness", "spare_clue_worth", "plan_assassin_penalty", "duet_assassin_penalty"),
    ),
}
