"""A floor on keyless strength, set well under today's figures, so that a bad build cannot land.

The clues here are model-written, so the floor does not rest on self-play alone.
"""

import random
from collections import Counter
from statistics import fmean

from edamame.game.pool import default_pool
from edamame.game.views import CardGroup, GuessView
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.tuning import TUNED
from fallback import load_lexicon
from tests.fitting.objectives import solo_score, team

EVERYDAY = """
orchestra: bow pit | breakfast: toast roll | poker: chip flush | tennis: racket court
vampire: bat stake | wedding: ring veil | baseball: pitcher diamond | laundry: iron basket
chess: knight board | desert: camel mirage | dentist: drill crown | autumn: leaf pumpkin
pirate: parrot plank | computer: mouse virus | camping: tent marshmallow | circus: ring lion
prison: cell bar | guitar: pick bridge | egypt: mummy scarab | golf: club eagle
"""
POP_CULTURE = """
nintendo: zelda kirby | hogwarts: snape quidditch | tolkien: gollum mordor | jedi: yoda tatooine
marvel: thanos wakanda | pixar: nemo woody | pokemon: snorlax ash | gotham: joker alfred
anime: naruto goku | streaming: netflix twitch | sneakers: nike jordan | disney: elsa simba
westeros: khaleesi lannister | soccer: messi fifa | minecraft: creeper enderman
"""
COUNTS = Counter(own=9, opponent=8, neutral=7, assassin=1)


def cards_found(clues, lexicon):
    """The mean of each clue's two cards that the guesser takes, in a row, from 25."""
    player, found = LexicalPlayer(Settings(), lexicon), []
    for seed, line in enumerate(clues.upper().strip().replace("\n", "|").split("|")):
        clue, *targets = line.replace(":", "").split()
        others = sorted(set(default_pool()) - {clue, *targets})
        cards = (*targets, *random.Random(seed).sample(others, 23))
        view = GuessView("single-team", cards, clue, 2, (CardGroup(cards, COUNTS),))
        picks, take = player.picks(view)
        hits = [pick.word in targets for pick in picks[:take]]
        found.append([*hits, False].index(False))
    return fmean(found)


def test_the_guesser_finds_both_cards_of_most_clues():
    assert cards_found(EVERYDAY, load_lexicon()) >= 1.55
    assert cards_found(POP_CULTURE, load_lexicon()) >= 1.75


def test_a_poor_lexicon_falls_through_the_floor():
    assert cards_found(EVERYDAY, load_lexicon().only("wordnet")) < 1.55


def test_self_play_is_quick_and_safe():
    pair = team(TUNED, load_lexicon())
    assert fmean(solo_score(*pair, seed) for seed in range(8)) <= 6


def test_a_guesser_that_shares_no_source_can_follow_our_clues():
    codemaster = team(TUNED, load_lexicon().without("spacy"))[0]
    guesser = team(TUNED, load_lexicon().only("spacy"))[1]
    scores = sorted(solo_score(codemaster, guesser, seed) for seed in range(8))
    assert fmean(scores[:-1]) <= 8  # one game may be lost by bad luck
