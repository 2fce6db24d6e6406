import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edamame.game.pool import default_pool
from fallback import ClassicScorer, InputError, check_clue, listen, load_lexicon, suggest
from fallback.search.advisor import explain, word_notes
from fallback.search.clues import SearchOptions, Suggestion, search
from fallback.search.odds import appraise
from fallback.search.stakes import Board, solo_stakes

BOARD = {
    "own": ["WHALE", "SHIP", "DOLPHIN", "PIANO", "GUITAR", "LAWYER"],
    "opponent": ["APPLE", "TUNNEL", "NURSE"],
    "neutral": ["GLOVE", "CASTLE", "ROCKET"],
    "assassin": ["TIGER"],
}


@settings(max_examples=25)
@given(st.lists(st.sampled_from(default_pool()), min_size=1, max_size=25, unique=True), st.data())
def test_there_is_always_a_legal_clue_that_points_at_its_targets_first(words, data):
    cut = data.draw(st.integers(1, min(9, len(words))))
    board = Board(tuple(words[:cut]), (), tuple(words[cut + 1 :]), tuple(words[cut : cut + 1]))
    [best] = search(board, solo_stakes(cut, 0))
    verdict = check_clue(best.clue, words)
    assert verdict.legal and verdict.certain
    assert best.targets == tuple(listen(best.clue, words))[: best.number]
    assert set(best.targets) <= set(board.own)


def test_a_number_counts_no_card_that_only_luck_would_find():
    own = ["PIANO", "GUITAR", "TORNADO", "LAWYER", "CACTUS"]
    for found in suggest(own, neutral=["SOCK"], risk=1, limit=3):
        assert found.number < len(own)


def test_every_process_gives_the_same_clues():
    code = f"from fallback import suggest; print(suggest(**{BOARD}))"
    for seed, threads in (("1", "1"), ("2", "2")):
        environ = {**os.environ, "PYTHONHASHSEED": seed, "OPENBLAS_NUM_THREADS": threads}
        printed = subprocess.check_output([sys.executable, "-c", code], env=environ, text=True)
        assert printed.strip() == str(suggest(**{role: w[::-1] for role, w in BOARD.items()}))


def test_a_failed_clue_and_its_forms_are_avoided():
    board, stakes = Board(("WHALE", "SHIP"), assassin=("TIGER",)), solo_stakes(2, 0)
    [first] = search(board, stakes)
    others = search(board, stakes, SearchOptions(limit=10, avoid=[first.clue.lower()]))
    assert all(check_clue(other.clue, [first.clue], "table").legal for other in others)


def test_an_unknown_assassin_calls_for_more_caution():
    known, unknown = (suggest(**{**BOARD, "assassin": [word]})[0] for word in ("SOCK", "XQZTV"))
    assert unknown.assassin_chance > known.assassin_chance and unknown.quality < known.quality


def test_the_options_hold():
    names = {
        clue.upper() for clue, name in zip(load_lexicon().clues, load_lexicon().is_name) if name
    }
    heroes = {"own": ["LIGHTSABER", "YODA"], "neutral": ["APPLE"]}
    assert names & {found.clue for found in suggest(**heroes)}
    assert not names & {found.clue for found in suggest(**heroes, names=False)}
    assert {found.number for found in suggest(**BOARD, max_number=1)} == {1}
    for found in suggest(**BOARD, targets=["piano", "guitar"]):
        assert set(found.targets) == {"PIANO", "GUITAR"}


def test_bold_clues_reach_for_more_cards():
    cautious, bold = (suggest(**BOARD, risk=risk) for risk in (0, 1))
    assert sum(found.number for found in cautious) < sum(found.number for found in bold)


def test_near_duplicates_do_not_fill_the_list():
    found = suggest(**BOARD)
    assert len(found) == 10 and len({frozenset(one.targets) for one in found}) >= 5


def test_the_classic_scorer_follows_its_coefficients():
    single, double = (
        suggest(["WHALE"], scorer=ClassicScorer(own=own), limit=1)[0] for own in (1, 2)
    )
    assert double.quality == pytest.approx(2 * single.quality) and single.quality > 0


def test_an_explanation_names_the_nearest_danger_and_a_phrase():
    board = Board(("GLOVE",), neutral=("PIANO",), assassin=("FIGHTER",))
    why = explain(Suggestion("BOXING", 1, ("GLOVE",), 0, 0), board)
    assert (why.danger, why.danger_role) == ("FIGHTER", "assassin")
    assert "phrase" in why.reasons["GLOVE"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"own": []}, "own team has no words"),
        ({"own": "whale"}, "not one string"),
        ({"own": ["Whale"], "assassin": [" whale"]}, "WHALE is in two lists"),
        ({"own": ["whale"], "targets": ["ship"]}, "SHIP"),
        ({"own": ["whale"], "risk": 2}, "risk"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        suggest(**arguments)


def test_a_likely_typo_is_named():
    assert word_notes(["whale", "elephnat"]) == [
        "ELEPHNAT is not in the lexicon: did you mean ELEPHANT?"
    ]


@given(st.lists(st.floats(0.01, 100), min_size=5, max_size=5))
def test_the_odds_equal_a_sum_over_every_order_of_guesses(pulls):
    board = Board(("a", "b", "c"), neutral=("d",), assassin=("e",))
    pull = dict(zip("abcde", pulls))
    found = appraise(np.log(pulls)[:, None], np.ones(1), board, solo_stakes(3, 0))
    for number, appraisal in enumerate(found, 1):
        hits = deaths = 0.0
        for order in itertools.permutations("abcde"):
            chance = 1.0
            for place, card in enumerate(order):
                chance *= pull[card] / sum(pull[other] for other in order[place:])
            run = len(list(itertools.takewhile(board.own.__contains__, order[:number])))
            hits += chance * run
            deaths += chance * (run < number and order[run] == "e")
        assert (appraisal.expected_hits, appraisal.assassin_chance) == pytest.approx(
            (hits, deaths), abs=1e-5
        )


def test_an_own_card_that_is_barely_known_waits_for_the_last():
    board = {"neutral": ["SOCK", "PIANO", "TRUCK"], "limit": 5}
    for found in suggest(["WHALEZORB", "DOLPHIN", "SHARK"], **board):
        assert "WHALEZORB" not in found.targets
    last = suggest(["WHALEZORB"], **board)[0]
    assert last.targets == ("WHALEZORB",) and last.expected_hits < 0.9


@pytest.mark.parametrize("own", [["WHALEZORB"], ["XQZTV"], ["PURPLE XQZTV", "WHALEZORB"]])
@pytest.mark.parametrize("asked_for", [False, True])
def test_a_clue_for_a_barely_known_card_points_at_no_wrong_one(own, asked_for):
    neutral = ["SOCK", "PIANO", "TRUCK", "COOKIE", "MOON", "HORSE"]
    more = {"own": [*own, "APPLE"], "targets": own[:1]} if asked_for else {"own": own}
    for found in suggest(**more, neutral=neutral, assassin=["TIGER"], limit=5):
        assert found.number == 1
        assert next(iter(listen(found.clue, [*own, *neutral, "TIGER"]))) in own


@pytest.mark.parametrize(
    ("clue", "card", "reason"),
    [
        ("OCEAN", "WHALEZORB", "barely knows WHALEZORB"),
        ("WHALEZORB", "SHARK", "barely knows WHALEZORB"),
        ("OCEAN", "SOCK", "a weak link"),
        ("QUUXLE", "ZORBLAX", "the word notes"),
    ],
)
def test_a_reason_claims_no_more_than_the_lexicon_has(clue, card, reason):
    lexicon = load_lexicon()
    if "notes" in reason:
        lexicon = lexicon.taught("zorblax: quuxle, monster\nquuxle: zorblax, planet")
    why = explain(Suggestion(clue, 1, (card,), 0, 0), Board((card,)), lexicon)
    assert reason in why.reasons[card]


def test_each_kind_of_barely_known_word_is_told_as_it_is():
    lexicon = load_lexicon()
    vocabulary = lexicon.vocabulary

    def first(words):
        plain = (word for word in words if word.isalpha() and not lexicon.knows(word))
        return next(word for word in plain if not vocabulary.correction(word))

    places = vocabulary.rare_words().items()
    rare = (word for word, place in places if len(set(vocabulary.lenders(place))) > 1)
    notes = {
        first(vocabulary.words): "has met the word",
        first(word for word in rare if vocabulary.row(word) is None): "is borrowed from",
        "whalezorb": "by its spelling",
        "purple whalezorb": "word by word, as PURPLE + WHALE",
        "xqztv": "cannot take its meaning",
    }
    for word, note in notes.items():
        assert note in word_notes([word])[0]


def test_on_a_small_board_the_stated_chances_cover_only_its_real_cards():
    [found] = suggest(["WHALE"], assassin=["SHARK"], limit=1)
    assert found.expected_hits + found.assassin_chance == pytest.approx(1, abs=1e-4)
