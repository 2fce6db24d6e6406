"""A panel's rule for one clue, as a table, and its choice among several."""

from dataclasses import replace
from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edamame.game.views import ClueView, GuessView, Timer
from edamame.gates import ClueLimits, Proposal
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.trace import Attempt, Pick, Ranking
from fallback import load_lexicon

OWN = ("WHALE", "SHIP", "ANCHOR")
VIEW = ClueView.of([*OWN, "LAWYER"], "PIANO TRUCK", "SOCK LEMON CASTLE", "TIGER")
UNKNOWN = "xqzt"  # the lexicon has no say on it


@cache
def player(teammate="stranger"):
    return LexicalPlayer(Settings(teammate=teammate), load_lexicon(), "weighing")


def ruling(clue, number, *orders, linked=None, view=VIEW, teammate="stranger", **limits):
    proposal = Proposal(clue, number, OWN[:number])
    rankings = [Ranking("broad", tuple(order.split()), linked) for order in orders]
    weighing = player(teammate).cluing(view).weigh(clue, rankings, proposal.targets)
    return weighing.ruling(proposal, ClueLimits(**limits))[1]


# fmt: off
TABLE = [
    # clue       number  a listener's order          it links    verdict    plays
    ("nautical", 3,      "SHIP ANCHOR WHALE SOCK",   None,       "accept",  3),
    ("nautical", 1,      "SHIP ANCHOR WHALE SOCK",   OWN,        "accept",  3),  # raised
    ("nautical", 1,      "SHIP ANCHOR WHALE LAWYER", OWN,        "accept",  3),  # LAWYER is luck
    ("nautical", 1,      "SHIP SOCK ANCHOR WHALE",   OWN,        "accept",  1),
    ("nautical", 4,      "SHIP ANCHOR WHALE LAWYER", OWN,        "shorten", 3),
    (UNKNOWN,    2,      "WHALE SHIP SOCK LEMON",    None,       "accept",  2),
    (UNKNOWN,    2,      "WHALE TIGER SHIP",         None,       "shorten", 1),
    (UNKNOWN,    1,      "WHALE SHIP ANCHOR",        ("WHALE",), "accept",  1),
]
# fmt: on


@pytest.mark.parametrize(("clue", "number", "order", "linked", "verdict", "plays"), TABLE)
def test_table(clue, number, order, linked, verdict, plays):
    decision = ruling(clue, number, order, linked=linked)
    assert (decision.verdict, decision.number) == (verdict, plays)


def test_a_number_rises_only_on_a_listeners_word_and_within_the_cap():
    assert ruling("nautical", 1).number == 1
    assert ruling("nautical", 1, "SHIP ANCHOR WHALE", linked=OWN, max_number=2).number == 2


def test_a_lowered_number_names_its_cause():
    assert "take TIGER before SHIP" in ruling(UNKNOWN, 2, "WHALE TIGER SHIP").reason
    assert "LAWYER is too weak" in ruling("nautical", 4, "SHIP ANCHOR WHALE LAWYER").reason


def test_the_lexicon_overrules_the_listeners_only_on_words_that_it_knows():
    known, unknown = (ruling(clue, 2, "WHALE SHIP TIGER") for clue in ("stripes", UNKNOWN))
    assert known.assassin_chance > 2 * unknown.assassin_chance


def test_a_last_duet_clue_keeps_the_number_that_covers_every_agent():
    assert ruling(UNKNOWN, 3, "WHALE SOCK LEMON", least_number=3).number == 3


def test_our_own_pair_is_bolder_on_the_same_evidence():
    stranger, own = (
        ruling(UNKNOWN, 3, "WHALE SHIP ANCHOR TIGER", teammate=kind) for kind in ("stranger", "own")
    )
    assert stranger.number < own.number


def test_our_own_guesser_reads_a_clear_clue_as_foreseen_whatever_its_model_says():
    stated = [Pick("WHALE", 0.95), Pick("SOCK", 0.9), Pick("SHIP", 0.8), Pick("ANCHOR", 0.1)]

    def guesses(clue, teammate):
        view = GuessView.of(clue, 3, VIEW.key, own_left=4, opponent_left=2)
        picks, take = player(teammate).picks(view, stated)
        return {pick.word for pick in picks[:take]}

    assert guesses("nautical", "own") == set(OWN) != guesses("nautical", "stranger")
    assert "SOCK" in guesses(UNKNOWN, "own")
    assert ruling("nautical", 3, "SHIP ANCHOR SOCK WHALE", teammate="own").number == 3


def shaky(opponent_left=0, **fields):
    others = ["PIANO", "TRUCK", "CANDLE", "HAMMER", "PILLOW", "DENTIST", "PENCIL", "MIRROR"]
    view = ClueView.of(OWN, others[:opponent_left], others[opponent_left:], "TIGER", **fields)
    return ruling(UNKNOWN, 3, "WHALE SHIP ANCHOR TIGER", view=view).number


def test_careful_when_ahead_and_bold_when_the_opponent_is_about_to_finish():
    assert shaky(8, mode="two-team") < shaky(1, mode="two-team") == 3


def test_duets_timer_makes_it_bolder():
    assert ruling(UNKNOWN, 3, "WHALE SHIP SOCK ANCHOR", view=duet(1)).number == 3
    assert shaky(mode="duet", timer=Timer(6, 3, True, True)) < 3


def duet(tokens):
    return ClueView.of(
        OWN, (), "SOCK LEMON", "TIGER", mode="duet", timer=Timer(tokens, 3, True, True)
    )


def verdicts(ideas):
    shortlist = player().shortlist(VIEW, ClueLimits())
    for source, clue, number in ideas:
        shortlist.enter(
            Attempt(source, proposal=Proposal(clue, number, OWN[:number])), ClueLimits()
        )
    return shortlist.with_one_winner(shortlist.verdicts())


def test_the_result_does_not_depend_on_which_reply_came_first():
    ideas = [("backup", "NAUTICAL", 1), ("primary", "nautical", 3), ("backup", "voyage", 2)]
    first, *others = map(verdicts, permutations(ideas))
    assert all(other == first for other in others)
    [nautical] = [one for one in first if one.proposal.clue.lower() == "nautical"]
    assert nautical.proposal.number > 1


def test_the_best_legal_clue_is_played_and_the_rest_say_why_not():
    ideas = [("primary", clue, 2) for clue in ("shipping", "predator")]
    best, *others = verdicts(ideas)
    decisions = {one.proposal.clue: one.decision for one in others}
    assert best.decision.verdict != "reject" and "legal" in decisions["shipping"].reason
    assert decisions["predator"].runner_up and decisions["predator"].value < best.decision.value
    assert decisions["predator"].assassin_chance > 0.1 > best.decision.assassin_chance


@settings(max_examples=25)
@given(
    st.sampled_from(["ocean", "harpoon", UNKNOWN]),
    st.integers(1, 6),
    st.lists(st.permutations(list(VIEW.key)).map(" ".join), max_size=2),
    st.sampled_from(["single-team", "two-team"]),
)
def test_a_number_is_never_above_the_proposal_and_what_every_listener_found(
    clue, number, orders, mode
):
    decision = ruling(clue, number, *orders, view=replace(VIEW, mode=mode))
    runs = [[VIEW.key[word] == "own" for word in order.split()].index(False) for order in orders]
    assert 1 <= decision.number <= min(max(number, min(runs, default=0)), 4)
    assert 0 <= decision.assassin_chance <= 1
