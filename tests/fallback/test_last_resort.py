from string import ascii_uppercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fallback.legality import check_clue, wordforms
from fallback.legality.last_resort import last_resort_clue, last_resort_order
from fallback.legality.topics import TOPICS

CARDS = sorted({word.upper() for topic, members in TOPICS.items() for word in (topic, *members)})


def test_the_clue_fits_an_own_card_and_no_other():
    assert last_resort_clue(["APPLE"], ["APPLE", "PIANO"]) == "fruit"
    assert last_resort_clue(["APPLE", "PIANO"], ["APPLE", "PIANO", "BANANA"]) == "music"


def test_a_failed_clue_gives_way_to_a_neighbour_of_the_card():
    assert last_resort_clue(["APPLE"], ["APPLE", "PIANO"], avoid=["FRUIT"]) == "banana"


@given(st.lists(st.sampled_from(CARDS), min_size=1, max_size=25, unique=True))
def test_it_is_surely_legal_whatever_the_order_of_the_cards(board):
    own = board[:9]
    clue = last_resort_clue(own, board)
    check = check_clue(clue, board)
    assert check.legal and check.certain
    assert clue == last_resort_clue(own[::-1], board[::-1])


@pytest.mark.parametrize("has_table", [True, False])
@pytest.mark.parametrize(
    "board",
    [CARDS, list("AEIOU"), list("AEOUY"), list(ascii_uppercase[1:]), ["", "*Red*", "猫"]],
    ids=["its-own-words", "vowels", "vowels-but-i", "all-but-a", "odd"],
)
def test_it_is_legal_on_awkward_boards(board, has_table, tmp_path, monkeypatch):
    if not has_table:
        monkeypatch.setattr(wordforms, "TABLE_PATH", tmp_path / "absent")
    assert check_clue(last_resort_clue(board[:3], board), board).legal


def test_every_topic_is_a_known_word():
    assert [topic for topic in TOPICS if not check_clue(topic, []).legal] == []


@pytest.mark.parametrize("clue", ["fruit", "FRUITS", "banana"])
def test_the_order_starts_with_the_card_that_fits(clue):
    assert last_resort_order(clue, ["PIANO", "Apple", "ICE CREAM"])[0] == "Apple"


@pytest.mark.parametrize("clue", [None, "", 3, "x" * 10_000], ids=["none", "empty", "int", "long"])
def test_the_order_keeps_every_card_whatever_the_clue(clue):
    assert sorted(last_resort_order(clue, ["PIANO", "APPLE"])) == ["APPLE", "PIANO"]
