import pytest

from edamame.testing import StandInPlayer, StandInServer
from fallback import check_clue, listen
from tests.agents.table import VIEW, codemaster

BOARD = {
    "your_cards": ["WHALE", "SHARK", "PIANO"],
    "opponent_cards": ["BANK"],
    "neutral_cards": ["APPLE"],
    "assassin_cards": ["KNIFE"],
}
CARDS = [card for cards in BOARD.values() for card in cards]
play = StandInPlayer()


def test_it_proposes_a_legal_clue_boldly_with_targets_and_a_forecast():
    reply = play("clue", {**BOARD, "max_number": 2})
    assert check_clue(reply["clue"], CARDS).legal
    assert reply["number"] == 2
    assert set(reply["targets"]) == set(reply["forecast"]) == {"WHALE", "SHARK"}


def test_it_keeps_to_the_highest_number_allowed():
    assert play("plan", {**BOARD, "max_number": 1})["number"] == 1
    assert play("plan", {**BOARD, "your_cards": ["PIANO"], "max_number": 9})["number"] == 1


def test_it_repeats_no_rejected_or_failed_clue():
    first = play("plan", BOARD)["clue"]
    rejected = [{"clue": first, "reason": "no"}]
    second = play("plan", {**BOARD, "rejected": rejected})["clue"]
    third = play("clues", {**BOARD, "rejected": rejected, "do_not_repeat": [second], "how_many": 1})
    assert len({first, second, third["clues"][0]["clue"]}) == 3


def test_it_guesses_from_the_clue_or_in_sudden_death_from_the_history():
    guesses = play("guess", {"clue": "music", "number": 1, "cards": CARDS})["guesses"]
    assert len(guesses) == 2 and guesses[0]["word"] == "PIANO"
    last = play("guess", {"clue": None, "cards": CARDS, "history": [{"clue": "fruit"}]})["guesses"]
    assert len(last) == len(CARDS) and last[0]["word"] == "APPLE"
    assert all(0 <= guess["confidence"] <= 1 for guess in guesses + last)


def test_as_a_listener_it_says_which_cards_have_a_clear_link():
    assert set(play("ranking", {"clue": "ocean", "cards": CARDS})["linked"]) == {"WHALE", "SHARK"}


def test_it_rules_on_a_clue():
    assert play("ruling", {"clue": "ocean", "cards": CARDS})["legal"]
    assert not play("ruling", {"clue": "whales", "cards": CARDS})["legal"]


def test_an_unknown_task_is_named():
    with pytest.raises(ValueError, match="no task 'poem'"):
        play("poem", {})


@pytest.mark.parametrize("lie", ["wishful", "profane"])
def test_it_can_lie_about_where_a_clue_leads(lie):
    with StandInServer() as server:
        server.always(lie)
        attempts = codemaster(server, assassin_veto=0).give_clue(VIEW).attempts
    claim = next(attempt.proposal for attempt in attempts if attempt.model)
    assert {VIEW.key[card] for card in claim.forecast} == {"own"}
    if lie == "wishful":
        assert VIEW.key[next(iter(listen(claim.clue, VIEW.key)))] == "assassin"
    else:
        assert claim.clue == "shit"
