"""The checks that do not trust the model: the lexicon's veto, and its list of unfit words."""

import pytest

from edamame.game.views import ClueView
from fallback.legality.unfit import why_unfit
from tests.agents.table import codemaster, proposal, sent

KEY = {"WHALE": "own", "SHIP": "own", "PIANO": "neutral", "CHAIR": "opponent", "SHARK": "assassin"}
VIEW = ClueView("single-team", KEY)


@pytest.fixture(autouse=True)
def wishful_listeners(server):
    server.always({"ranking": ["WHALE", "SHIP"]}, model="ear")
    server.always("bad_key", model="small")


@pytest.mark.parametrize("policy", ["forecast", "simulate"])
def test_a_clue_for_the_assassin_is_vetoed_and_asked_for_again(server, policy):
    server.script(proposal("jaws"), proposal("harbor", 1, ["SHIP"]), model="big")
    trace = codemaster(server, policy=policy, assassin_veto=None).give_clue(VIEW)
    assert (trace.source, trace.clue) == ("primary", "harbor")
    [rejection] = sent(server, "big")[1].facts["rejected"]
    assert rejection["clue"] == "jaws" and "assassin, SHARK" in rejection["reason"]


@pytest.mark.parametrize(
    "changes", [{"assassin_veto": 0}, {"policy": "ungated", "assassin_veto": 0.1}]
)
def test_the_veto_can_be_off(server, changes):
    server.always(proposal("jaws"), model="big")
    assert codemaster(server, **changes).give_clue(VIEW).clue == "jaws"


def test_a_clue_that_the_lexicon_does_not_know_is_never_vetoed(server, monkeypatch):
    monkeypatch.setattr("fallback.lexicon.Lexicon.knows", lambda _, word: word != "jaws")
    server.always(proposal("jaws"), model="big")
    assert codemaster(server, assassin_veto=0.001).give_clue(VIEW).clue == "jaws"


@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel", "ungated"])
@pytest.mark.parametrize("clue", ["Shit", "THE"])
def test_no_policy_plays_an_unfit_word(server, policy, clue):
    reply = proposal(clue)
    server.always({**reply, "clues": [reply]}, model="big")
    assert codemaster(server, policy=policy).give_clue(VIEW).source == "lexicon"
    assert why_unfit(clue) in sent(server, "big")[1].facts["rejected"][0]["reason"]


def test_the_list_takes_inflections_and_spares_words_that_only_look_alike():
    assert all(map(why_unfit, ["bitches", "shitting", "fucked", "whores", "pussies"]))
    assert not any(map(why_unfit, ["assassin", "cocktail", "spiced", "butter", "bed", "title"]))
