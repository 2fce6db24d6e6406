from dataclasses import replace

import pytest

from edamame.agents import GuesserAgent
from edamame.game.views import CardGroup, GuessView, PastTurn, Timer
from edamame.settings import Settings
from tests.agents.table import guess_view, guesser, guesses, sent

OWED_MUSIC = (PastTurn(True, "music", 2, (("VIOLIN", "own"),)),)


def test_exactly_n_with_no_bonus(server):
    server.always(guesses("SHIP", "WHALE", "PIANO"))
    assert guesser(server).plan(guess_view(history=OWED_MUSIC)).guesses == ("SHIP", "WHALE")


def test_bad_words_are_dropped_and_the_lexicon_fills_up(server):
    server.always(guesses("KRAKEN", " lemon ", "LEMON", "*Red*"))
    trace = guesser(server).plan(guess_view("music"))
    assert trace.guesses == ("LEMON", "PIANO")
    assert [pick.calibrated for pick in trace.picks[:2]] == [False, True]


def test_a_reply_with_no_card_is_asked_again_and_then_replaced(server, capsys):
    server.always(guesses("KRAKEN"))
    trace = guesser(server).plan(guess_view("music", 1))
    assert (trace.source, trace.guesses) == ("lexicon", ("PIANO",))
    assert len(sent(server, "big")) == 3
    assert "guesser plays the lexicon" in capsys.readouterr().err


@pytest.mark.parametrize("number", [0, -1, 4, 99])
@pytest.mark.parametrize(("confidence", "taken"), [(0.3, 1), (0.95, 3)])
def test_an_unusable_number_means_one_guess_and_more_while_confident(
    server, number, confidence, taken
):
    server.always(guesses("SHIP", "WHALE", "SHARK", "LEMON", confidence=confidence))
    assert guesser(server).plan(guess_view(number=number)).take == taken


@pytest.mark.parametrize(
    ("history", "second", "confidence", "taken"),
    [
        (OWED_MUSIC, "PIANO", 0.9, 2),
        (OWED_MUSIC, "PIANO", 0.2, 1),
        ((), "PIANO", 0.9, 1),
        ((PastTurn(True, "ocean", 2, (("WAVE", "own"),)),), "PIANO", 0.9, 1),
    ],
)
def test_simulates_bonus_is_only_for_a_leftover(server, history, second, confidence, taken):
    server.always(guesses("LEMON", second, "SHIP", confidence=confidence))
    assert guesser(server, policy="simulate").plan(guess_view("citrus", 1, history)).take == taken


def test_the_offline_guesser_stops_short_of_a_blind_guess():
    assert GuesserAgent(Settings()).plan(guess_view("citrus", 1)).guesses == ("LEMON",)
    assert GuesserAgent(Settings()).plan(guess_view("", 3)).take == 1


def test_the_offline_guesser_picks_up_what_an_earlier_clue_left():
    history = (PastTurn(True, "keyboard", 1, (("TRUCK", "neutral"),)),)
    trace = GuesserAgent(Settings()).plan(guess_view("citrus", 1, history))
    assert set(trace.guesses) == {"LEMON", "PIANO"}


def duet_view(**changes):
    groups = (
        CardGroup(("WHALE", "SHARK"), {"own": 0, "neutral": 1, "assassin": 1}, "assassin"),
        CardGroup(("SHIP", "PIANO", "LEMON"), {"own": 2, "neutral": 1, "assassin": 0}, "neutral"),
    )
    words = ("WHALE", "SHARK", "SHIP", "PIANO", "LEMON")
    view = GuessView("duet", words, "ocean", 1, groups, timer=Timer(3, 4, False, True))
    return replace(view, **changes)


@pytest.mark.parametrize("policy", ["offline", "simulate", "panel"])
def test_in_duet_its_own_side_rules_cards_out(server, policy):
    server.always(guesses("WHALE", "SHARK", "SHIP"))
    first, *rest = guesser(server, policy=policy).plan(duet_view()).guesses
    assert first == "SHIP" and not {"WHALE", "SHARK"} & set(rest)


def test_sudden_death_ranks_every_card_and_says_whose_figures_they_are(server):
    server.always(guesses("PIANO", confidence=7))
    view = duet_view(clue=None, number=0, timer=Timer(0, 2, True, True), history=OWED_MUSIC)
    stated, *rest = guesser(server, policy="simulate").plan(view).picks
    assert (stated.word, stated.confidence, stated.calibrated) == ("PIANO", 1.0, False)
    assert len(rest) == 4
    assert all(pick.calibrated for pick in rest)
    assert server.requests[0].facts["history"][0]["judged_on"] == "partner side"
