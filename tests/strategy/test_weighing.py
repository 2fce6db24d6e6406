from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.game.views import PastTurn, Timer
from edamame.gates import ClueLimits, Proposal
from edamame.strategy.value import doubt_about_partner, stakes_for
from edamame.strategy.weighing import Candidate, blend, panel_gate, weigh
from fallback.search.odds import Reading
from tests.gates.boards import KEY, OWN

SOLO = stakes_for("single-team", 3, 5, (), None)


def candidate(clue="ocean", number=2, rankings=(), **pulls):
    chances = {card: pulls.get(card.split()[-1].lower(), 1.0) for card in KEY}
    total = sum(chances.values())
    reading = Reading(1.0, {card: pull / total for card, pull in chances.items()})
    return Candidate(Proposal(clue, number), [reading], rankings)


# fmt: off
TABLE = [
    # number  the lexicon's pulls                      models' rankings       verdict    plays
    (2,       {"whale": 9e3, "ship": 9e3},             [],                    "accept",  2),
    (3,       {"whale": 9e3, "ship": 9e3},             [],                    "shorten", 2),
    (2,       {"whale": 9e3, "ship": 99, "shark": 50}, [],                    "shorten", 1),
    (2,       {"whale": 9e3, "ship": 9e3, "diver": 9e3}, [],                  "accept",  2),
    (3,       {"whale": 9e3, "ship": 9e3, "diver": 9e3}, [],                  "accept",  3),
    (2,       {"whale": 9e3},                          [["WHALE", "SHIP"]],   "accept",  2),
    (2,       {"whale": 9e3, "ship": 300},             [["WHALE", "SHARK"]],  "shorten", 1),
]
# fmt: on


@pytest.mark.parametrize(("number", "pulls", "rankings", "verdict", "plays"), TABLE)
def test_table(number, pulls, rankings, verdict, plays):
    (decision,) = panel_gate([candidate("ocean", number, rankings, **pulls)], KEY, SOLO)
    assert (decision.verdict, decision.number) == (verdict, plays)


def test_the_best_legal_clue_is_played_and_the_rest_say_why_not():
    illegal, risky, safe = panel_gate(
        [
            candidate("piracy", whale=9e3, ship=9e3, diver=9e3),
            candidate("ocean", whale=900, ship=900, shark=300),
            candidate("harpoon", 1, whale=9e3),
        ],
        KEY,
        SOLO,
    )
    assert [illegal.verdict, risky.verdict, safe.verdict] == ["reject", "reject", "accept"]
    assert "legal" in illegal.reason
    assert risky.runner_up
    assert risky.value < safe.value
    assert risky.assassin_chance > 0.1 > safe.assassin_chance


def test_the_lexicon_overrules_the_listeners_only_on_words_that_it_knows():
    heard = candidate(rankings=[["WHALE", "SHIP", "PIANO"]], whale=30, shark=9e3)
    unknown = replace(heard, knowledge=dict.fromkeys(KEY, 0.0))
    assert weigh(heard, KEY, SOLO).assassin_chance > 0.1 > weigh(unknown, KEY, SOLO).assassin_chance


def test_a_last_duet_clue_keeps_the_number_that_covers_every_agent():
    decision = weigh(candidate(number=3, whale=9e3), KEY, SOLO, ClueLimits(least_number=3))
    assert decision.number == 3


def test_careful_when_ahead_and_bold_when_the_opponent_is_about_to_finish():
    shaky = candidate(number=3, whale=9e4, ship=9e3, diver=12, shark=3)
    ahead, behind = (stakes_for("two-team", 3, left, (), None) for left in (8, 1))
    assert weigh(shaky, KEY, ahead).number == 2
    assert weigh(shaky, KEY, behind).number == 3


def test_duets_timer_makes_it_bolder():
    shaky = candidate(number=3, whale=9e4, ship=9e3, diver=12, shark=1)
    early, late = (stakes_for("duet", 3, 0, (), Timer(n, 3, True, True)) for n in (6, 1))
    assert weigh(shaky, KEY, early).number < weigh(shaky, KEY, late).number == 3


@pytest.mark.parametrize("own", range(1, 10))
@pytest.mark.parametrize("opponent", range(1, 10))
def test_chances_to_win_are_ordered_as_the_game_is(own, opponent):
    stakes = stakes_for("two-team", own, opponent, (), None)
    assert list(stakes.stop) == sorted(stakes.stop)
    assert stakes.stop[-1] == 1
    for found in range(own):
        assert 0 == stakes.assassin[found] <= stakes.opponent[found] < stakes.neutral[found] < 1


def test_only_a_misread_clue_raises_the_doubt():
    hit, miss = ("WHALE", "own"), ("PIANO", "neutral")
    assert doubt_about_partner((PastTurn(True, "sea", 1, (hit, miss)),)) == 0
    assert doubt_about_partner((PastTurn(False, "sea", 1, (miss,)),)) == 0
    once = (PastTurn(True, "sea", 2, (hit, miss)),)
    assert 0 < doubt_about_partner(once) < doubt_about_partner(once * 2) <= 1


candidates = st.builds(
    candidate,
    st.sampled_from(["ocean", "harpoon", "piracy"]),
    st.integers(0, 4),
    st.lists(st.permutations(list(KEY)), max_size=2),
    **{name: st.floats(1e-3, 1e4) for name in ("whale", "ship", "diver", "pirate", "shark")},
)


@given(st.lists(candidates, max_size=4))
def test_at_most_one_clue_passes_and_none_is_worth_more(pool):
    decisions = panel_gate(pool, KEY, SOLO)
    passed = [decision for decision in decisions if decision.verdict != "reject"]
    assert len(passed) == any(c.proposal.clue != "piracy" and c.proposal.number for c in pool)
    assert all(d.number <= c.proposal.number for c, d in zip(pool, decisions))
    for best in passed:
        assert 1 <= best.number <= len(OWN)
        assert 0 <= best.assassin_chance <= 1
        assert best.value == max(d.value for d in decisions if d.value is not None)


@given(candidates)
def test_the_evidence_blends_into_one_distribution(one):
    readings = blend(one)
    assert sum(r.weight * sum(r.chances.values()) for r in readings) == pytest.approx(1)
