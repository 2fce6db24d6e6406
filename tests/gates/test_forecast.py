import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.gates import ClueLimits, Proposal, forecast_gate
from tests.gates.boards import KEY, OWN, said_words

# fmt: off
TABLE = [
    # clue      number  forecast                  verdict    plays  the reason names
    ("ocean",   2,      ["WHALE", "SHIP"],        "accept",  2,     "both ours"),
    ("ocean",   2,      [" whale ", "Ship"],      "accept",  2,     "both ours"),
    ("ocean",   1,      ["WHALE", "SHIP"],        "accept",  1,     "WHALE, is ours"),
    ("ocean",   1,      ["WHALE", "SHARK"],       "accept",  1,     "WHALE, is ours"),
    ("ocean",   3,      [*OWN],                   "shorten", 2,     "no more than two"),
    ("ocean",   2,      ["WHALE", "PIANO"],       "shorten", 1,     "neutral"),
    ("ocean",   2,      ["WHALE", "SHARK"],       "shorten", 1,     "assassin"),
    ("ocean",   2,      ["WHALE", "whale"],       "shorten", 1,     "twice"),
    ("ocean",   2,      ["WHALE", "KRAKEN"],      "shorten", 1,     "not a visible card"),
    ("ocean",   2,      ["WHALE"],                "shorten", 1,     "no second"),
    ("ocean",   2,      ["PIRATE", "WHALE"],      "reject",  0,     "opponent"),
    ("ocean",   2,      ["*Red*", "WHALE"],       "reject",  0,     "not a visible card"),
    ("ocean",   2,      [],                       "reject",  0,     "no first"),
    ("ocean",   0,      ["WHALE", "SHIP"],        "reject",  0,     "at least 1"),
    ("ocean",   -1,     ["WHALE", "SHIP"],        "reject",  0,     "at least 1"),
    ("piracy",  2,      ["WHALE", "SHIP"],        "reject",  0,     "PIRATE"),
    ("the sea", 2,      ["WHALE", "SHIP"],        "reject",  0,     "one word"),
]
# fmt: on


@pytest.mark.parametrize(("clue", "number", "forecast", "verdict", "plays", "reason"), TABLE)
def test_table(clue, number, forecast, verdict, plays, reason):
    decision = forecast_gate(Proposal(clue, number, forecast=forecast), KEY)
    assert (decision.verdict, decision.number) == (verdict, plays)
    assert reason in decision.reason


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        (ClueLimits(failed=("OCEAN",)), "already failed"),
        (ClueLimits(banned=("Ocean",)), "banned"),
        (ClueLimits(also_visible=("OCEANS",)), "OCEANS"),
        (ClueLimits(least_number=3), "last clue"),
    ],
)
def test_limits_reject_a_clue_that_would_pass(limits, reason):
    decision = forecast_gate(Proposal("ocean", 2, forecast=OWN[:2]), KEY, limits)
    assert decision.verdict == "reject"
    assert reason in decision.reason


def test_a_doubtful_clue_needs_a_referees_word():
    proposal = Proposal("Zorblat", 1, forecast=OWN[:2])
    assert forecast_gate(proposal, KEY, ClueLimits("table")).verdict == "reject"
    assert forecast_gate(proposal, KEY, ClueLimits("table", cleared=("zorblat",))).number == 1
    assert forecast_gate(proposal, KEY, ClueLimits("strict", cleared=("zorblat",))).number == 0


@given(st.integers(-2, 9), st.lists(said_words, max_size=4), st.lists(said_words, max_size=3))
def test_the_number_is_the_run_of_own_words_whatever_the_targets(number, forecast, targets):
    first, second = (word.strip().upper() for word in [*forecast, "", ""][:2])
    run = 0 if first not in OWN else 2 if second in OWN and second != first else 1
    decision = forecast_gate(Proposal("ocean", number, targets, forecast), KEY)
    assert decision.number == max(0, min(number, run))
    assert (decision.verdict == "reject") == (decision.number == 0)
    assert (decision.verdict == "accept") == (0 < number == decision.number)
