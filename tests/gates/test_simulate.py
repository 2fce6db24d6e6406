import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.gates import Proposal, simulate_gate
from tests.gates.boards import KEY, OWN

DIVER = "SCUBA DIVER"

# fmt: off
TABLE = [
    # number  literal listener            broad listener               verdict    plays
    (3,       ["WHALE", "SHIP", DIVER],   ["SHIP", DIVER, "WHALE"],    "accept",  3),
    (2,       ["WHALE", "SHIP", DIVER],   ["SHIP", DIVER, "WHALE"],    "accept",  2),
    (2,       ["WHALE", "PIANO"],         ["PIRATE", "SHIP"],          "accept",  2),
    (2,       ["WHALE", "SHIP", "SHARK"], ["WHALE", "SHIP", "SHARK"],  "accept",  2),
    (2,       ["kraken", "whale", "ship"], ["WHALE", "WHALE", "SHIP"], "accept",  2),
    (3,       ["WHALE", "SHIP", "PIANO"], ["SHIP", "WHALE", "PIRATE"], "shorten", 2),
    (3,       ["WHALE", "SHIP", DIVER],   ["WHALE", "SHARK", "SHIP"],  "shorten", 1),
    (3,       ["WHALE", "PIANO", "SHIP"], ["WHALE", "LEMON", "SHIP"],  "shorten", 1),
    (2,       ["WHALE"],                  ["SHIP"],                    "shorten", 1),
    (3,       ["WHALE", "SHIP", DIVER],   [],                          "shorten", 1),
    (1,       ["KRAKEN"],                 ["WHALE"],                   "accept",  1),
    (2,       ["WHALE", "SHIP"],          ["SHARK", "WHALE"],          "reject",  0),
    (2,       ["PIANO", "SHIP"],          ["PIRATE", "WHALE"],         "reject",  0),
    (2,       [],                         ["PIANO", "WHALE"],          "reject",  0),
    (2,       [],                         [],                          "reject",  0),
]
# fmt: on


def proposal(number):
    return Proposal("ocean", number, OWN[:number])


@pytest.mark.parametrize(("number", "literal", "broad", "verdict", "plays"), TABLE)
def test_table(number, literal, broad, verdict, plays):
    decision = simulate_gate(proposal(number), [literal, broad], KEY)
    assert (decision.verdict, decision.number) == (verdict, plays)


@pytest.mark.parametrize(
    ("number", "targets", "reason"),
    [
        (2, ["WHALE"], "targets count 1"),
        (4, OWN, "targets count 3"),
        (2, ["WHALE", "whale"], "twice"),
        (2, ["WHALE", "PIANO"], "PIANO is not one of our"),
        (1, ["KRAKEN"], "KRAKEN is not one of our"),
    ],
)
def test_targets_are_distinct_own_cards_as_many_as_the_number(number, targets, reason):
    decision = simulate_gate(Proposal("ocean", number, targets), [OWN, OWN], KEY)
    assert decision.verdict == "reject"
    assert reason in decision.reason


@pytest.mark.parametrize(
    ("order", "pace", "plays"),
    [
        (["WHALE", "PIANO", "SHIP"], 3, 3),
        (["WHALE", "PIANO", "LEMON"], 2, 2),
        (["WHALE", "SHARK", "SHIP"], 3, 1),
        (["PIANO", "WHALE", "SHIP"], 3, 0),
    ],
)
def test_the_timer_is_worth_a_bystander_but_never_an_assassin(order, pace, plays):
    assert simulate_gate(proposal(3), [order, order], KEY, pace=pace).number == plays


@given(st.integers(1, 3), st.permutations(list(KEY)), st.permutations(list(KEY)))
def test_the_number_is_the_run_of_safe_steps(number, literal, broad):
    decision = simulate_gate(proposal(number), [literal, broad], KEY)
    safe = ["SHARK" not in pair and bool({*pair} & {*OWN}) for pair in zip(literal, broad)]
    assert decision.number == min(number, safe.index(False))
    assert decision.number == simulate_gate(proposal(number), [broad, literal], KEY).number
    assert simulate_gate(proposal(number), [literal, []], KEY).number <= 1
