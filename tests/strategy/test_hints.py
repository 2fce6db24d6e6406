"""The keyless guesser, with the habits of other teams' codemasters."""

from collections import Counter
from dataclasses import replace

import pytest

from edamame.game.views import CardGroup, GuessView, PastTurn
from edamame.settings import Settings
from edamame.strategy.beliefs import Beliefs
from edamame.strategy.hints import read_clues
from edamame.strategy.lexical import LexicalPlayer
from edamame.strategy.listening import Listeners
from edamame.strategy.teammate import Teammate
from edamame.tuning import TUNED
from fallback import load_lexicon

FRUIT = {"APPLE", "BANANA", "PEACH", "CHERRY"}
CARDS = (
    *sorted(FRUIT),
    *("WHALE", "SHIP", "PIANO", "TRUCK", "SOCK", "LAWYER", "CANDLE", "TIGER", "HAMMER"),
    *("PILLOW", "CASTLE", "DENTIST", "PENCIL", "ROCKET", "MIRROR", "TUNNEL"),
)
COUNTS = Counter(own=6, opponent=7, neutral=6, assassin=1)
FOUND_HORSE = PastTurn(True, "pony", 1, (("HORSE", "own"),))


def view(clue, number, *history):
    return GuessView("single-team", CARDS, clue, number, (CardGroup(CARDS, COUNTS),), history)


def played(seen):
    picks, take = LexicalPlayer(Settings(), load_lexicon()).picks(seen)
    return [pick.word for pick in picks[:take]]


def beliefs(seen):
    listeners = Listeners(load_lexicon(), TUNED)
    return Beliefs(seen.groups, *read_clues(seen, listeners), Teammate.expected(listeners))


@pytest.mark.parametrize("number", [0, -1, 6, 8, 99])
def test_an_unlimited_or_excessive_number_gets_the_cards_that_the_clue_points_at(number):
    assert set(played(view("fruit", number))) == FRUIT


def test_an_unlimited_clue_also_collects_what_earlier_clues_owe():
    owing = PastTurn(True, "keyboard", 1, (("LADDER", "neutral"),))
    assert set(played(view("fruit", 0, owing))) == {*FRUIT, "PIANO"}


def test_a_tables_zero_keeps_the_guesser_off_every_card_that_it_warns_of():
    owing = PastTurn(True, "music", 1, (("LADDER", "neutral"),))
    warning = replace(view("fruit", 0, owing), none_of_ours=True)
    assert played(warning) == ["PIANO"]
    assert all(beliefs(warning).odds()[card]["own"] < 0.05 for card in FRUIT)


def test_the_same_clue_again_is_not_twice_the_evidence():
    missed = PastTurn(True, "ocean", 1, (("LADDER", "neutral"),))
    once, again = (beliefs(view("Ocean", 1, *turns)).odds() for turns in ([], [missed] * 3))
    assert (
        again["WHALE"]["own"] + again["SHIP"]["own"] <= once["WHALE"]["own"] + once["SHIP"]["own"]
    )


@pytest.mark.parametrize(("clue", "number"), [("PONY", 1), ("horse", 1), ("music", 8)])
def test_an_odd_habit_lowers_trust(clue, number):
    plain, odd = (
        beliefs(view(*given, FOUND_HORSE)).teammate().by_kind()["erratic"]
        for given in (("music", 1), (clue, number))
    )
    assert odd > 2 * plain


def test_a_covered_card_is_read_as_any_other_clue():
    assert played(view("guitar", 1, PastTurn(True, "strum", 1, (("GUITAR", "own"),)))) == ["PIANO"]


def test_a_clue_that_cannot_be_read_gets_one_guess_and_that_for_an_earlier_debt():
    owing = PastTurn(True, "keyboard", 1, (("LADDER", "neutral"),))
    assert played(view("xqztv", 3, owing)) == ["PIANO"]
