"""`panel`'s guesser with scripted models, strong and weak."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edamame.game.views import CardGroup, GuessView, PastTurn
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.trace import Pick
from fallback import load_lexicon
from tests.agents.table import guesser

CARDS = (
    *("WHALE", "SHIP", "LEMON", "PIANO", "TRUCK", "SOCK", "LAWYER", "CANDLE"),
    *("TIGER", "HAMMER", "PILLOW", "CASTLE", "ZORBLAX", "QUUXLE", "DENTIST", "PENCIL"),
)
COUNTS = Counter(own=5, opponent=5, neutral=5, assassin=1)
# Twice the guesser passed over the obvious card, which later proved ours, and missed.
BAD_RECORD = (
    PastTurn(True, "pony", 1, (("LADDER", "neutral"),)),
    PastTurn(True, "saddle", 1, (("HORSE", "own"),)),
    PastTurn(True, "bakery", 1, (("MAGNET", "opponent"),)),
    PastTurn(True, "toast", 1, (("BREAD", "own"),)),
)


def view(clue, number, history=()):
    return GuessView("single-team", CARDS, clue, number, (CardGroup(CARDS, COUNTS),), history)


def played(clue, number, history=(), **confidences):
    stated = [Pick(word, confidence, False) for word, confidence in confidences.items()]
    picks, take = LexicalPlayer(Settings(), load_lexicon()).picks(
        view(clue, number, history), stated
    )
    return [pick.word for pick in picks[:take]]


def test_the_agent_hands_the_models_confidences_on(server):
    def plan(first, second):
        guesses = [{"word": "SOCK", "confidence": first}, {"word": "TRUCK", "confidence": second}]
        server.always({"guesses": guesses})
        return guesser(server, policy="panel").plan(view("xqzt", 2)).guesses

    assert plan(0.99, 0.96) == ("SOCK", "TRUCK")
    assert plan(0.99, 0.1) == ("SOCK",)


def test_a_card_at_099_is_not_passed_over_for_one_at_03():
    assert played("citrus", 1, ZORBLAX=0.99, LEMON=0.3) == ["ZORBLAX"]
    assert played("citrus", 1, LEMON=0.3, SOCK=0.99) == ["SOCK"]


def test_a_trusted_model_gets_no_card_that_it_did_not_name():
    owed = (PastTurn(True, "keyboard", 1, (("LADDER", "neutral"),)),)
    assert "PIANO" in played("ocean", 2, owed)
    assert played("ocean", 2, owed, WHALE=0.97) == ["WHALE"]


def test_the_turn_does_not_stop_before_a_card_at_096():
    assert played("citrus", 2, LEMON=0.99, SOCK=0.96) == ["LEMON", "SOCK"]
    assert played("citrus", 1, LEMON=0.99, SOCK=0.96) == ["LEMON", "SOCK"]


@settings(max_examples=30)
@given(
    st.sampled_from(["ocean", "music", "xqzt", ""]),
    st.lists(st.sampled_from(CARDS), min_size=3, max_size=3, unique=True),
    st.floats(0, 0.3),
)
def test_a_sure_model_is_followed_whatever_the_lexicon_thinks(clue, cards, doubt):
    confidences = dict(zip(cards, (0.99, 0.96, doubt)))
    assert set(played(clue, 2, **confidences)) == set(cards[:2])


def test_the_lexicon_settles_what_a_model_is_torn_over():
    assert played("citrus", 1, SOCK=0.5, LEMON=0.4) == ["LEMON"]


def test_the_lexicon_speaks_up_for_a_card_that_the_model_doubts():
    assert played("ocean", 2, WHALE=0.9, SHIP=0.35) == ["WHALE", "SHIP"]
    assert played("ocean", 2, WHALE=0.9, SOCK=0.35) == ["WHALE"]


def test_a_model_that_overlooks_the_obvious_is_overruled_only_on_words_that_we_know():
    assert played("citrus", 1, SOCK=0.6) == ["LEMON"]
    assert played("citrus", 1, ZORBLAX=0.6) == ["ZORBLAX"]


def test_a_model_that_has_missed_against_the_lexicon_loses_its_say():
    assert played("citrus", 1, BAD_RECORD, SOCK=0.99)[0] == "LEMON"


def test_one_such_miss_does_not_cost_a_model_its_say():
    assert played("citrus", 1, BAD_RECORD[:2], SOCK=0.99) == ["SOCK"]


def test_a_model_that_is_sure_of_everything_gets_no_bonus_guess():
    assert played("citrus", 1, LEMON=1, SOCK=1, TRUCK=1, TIGER=1) == ["LEMON"]


@pytest.mark.parametrize("confidence", [0, 0.9])
def test_a_model_whose_figures_say_nothing_is_followed_in_its_order(confidence):
    stated = dict.fromkeys(("TRUCK", "SOCK", "CANDLE"), confidence)
    assert played("xqzt", 2, **stated) == ["TRUCK", "SOCK"]
