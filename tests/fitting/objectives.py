"""What each group of constants is fitted to. An objective scores one board; higher is better."""

import math
from dataclasses import dataclass
from typing import Callable

from edamame.agents import CodemasterAgent, GuesserAgent
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame
from edamame.game.views import PastTurn
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.strategy.listening import Listeners
from edamame.strategy.teammate import Teammate
from fallback import load_lexicon
from fallback.lexicon.listener import OWN, link_discounts, real_chance, strangers
from tests.fitting.turns import guess_views

# In clues. A miss costs its average, since assassins are too rare to count one by one.
CARD, MISS = 0.9, 1.3
HELD_OUT_SOURCE = "mpnet"


@dataclass(frozen=True)
class Objective:
    score: Callable
    unit: str
    boards: str  # recorded "games", labelled "links", or "seeds"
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
    """The chance of a game's recorded guesses. Our own guesses are no evidence."""
    listeners = Listeners(load_lexicon(), tuning)
    teammate = Teammate.expected(listeners)
    chances = teammate.chances
    for row in (row for row in turns if row["player"] != "edamame"):
        turn = PastTurn(True, row["clue"], row["number"] or 1, [(g, "own") for g in row["guesses"]])
        chances = chances * teammate.likelihood(turn, listeners.hear(row["clue"], row["words"]))
    return math.log(chances.sum())


def links(tuning, rows):
    """The chance of a judge's labels on one clue's links."""
    lexicon = load_lexicon()
    cards = [row["card"] for row in rows]
    logits = lexicon.evidence(cards, [rows[0]["clue"]]).logits(
        strangers(lexicon, tuning)[OWN].listener
    )
    real = real_chance(logits[:, 0] - link_discounts(cards, lexicon, tuning), tuning)
    return sum(math.log(max(p if row["real"] else 1 - p, 1e-4)) for p, row in zip(real, rows))


def team(tuning, lexicon, teammate="auto"):
    settings = Settings(policy="offline", teammate=teammate, tuning=tuning)
    return CodemasterAgent(settings, lexicon=lexicon), GuesserAgent(settings, lexicon=lexicon)


def unlike_teams(tuning):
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
    (codemaster, _), (_, guesser) = unlike_teams(tuning)
    return -solo_score(codemaster, guesser, seed)


def duet(tuning, seed):
    teams = dict(zip("AB", unlike_teams(tuning)))
    game = play_out(DuetGame.deal(seed), lambda side: teams[side][0], lambda side: teams[side][1])
    return float(game.ending == "all found")


OBJECTIVES = {
    "guesser": Objective(
        guessing,
        "clues saved a game",
        "games",
        (
            *(("kind_sharpness", place) for place in (1, 2)),
            *("unseen_link", "unknown_link", "big_number_odds", "clues_per_card_left"),
        ),
    ),
    "partner": Objective(
        partner, "log likelihood a game", "games", ("decisiveness", "vectors_sureness")
    ),
    "links": Objective(
        links,
        "log likelihood a clue",
        "links",
        ("even_link", "link_spread", "noted_link", "loose_link", "name_discount"),
    ),
    "codemaster": Objective(
        solo, "clues saved a game", "seeds", ("clues_per_card", "plan_share", "plan_sureness")
    ),
    "duet": Objective(duet, "games won", "seeds", ("spare_clue_worth",)),
}
