import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.game.pool import default_pool
from fallback import LexiconError, listen, load_lexicon
from fallback.lexicon import BUNDLED, Lexicon
from fallback.lexicon.listener import link_discounts, real_chance, strangers
from fallback.tuning import SEARCH_TUNING

OTHERS = ["PIANO", "Apple", "GLOVE", "court", "TUNNEL", "NURSE"]


@pytest.mark.parametrize(
    ("clue", "card"),
    [
        ("ocean", "WHALE"),
        ("wolves", "HOWL"),
        ("wizard", "Hogwarts"),
        ("Pokémon", "PIKACHU"),
        ("camera", "selfie"),
        ("coffee", "CAFÉ"),
        ("dessert", "ICE CREAM"),
        ("monster", "LOCH NESS"),
        ("elephnat", "ZOO"),
        ("dragonslaying", "KNIGHT"),
    ],
)
def test_it_hears_the_card_that_a_player_would(clue, card):
    assert next(iter(listen(clue, [*OTHERS, card]))) == card


@given(st.text(max_size=40), st.lists(st.text(max_size=20), min_size=1, max_size=6, unique=True))
def test_any_text_gives_a_distribution_that_ignores_the_order_of_the_cards(clue, words):
    chances = listen(clue, words)
    assert set(chances) == set(words) and sum(chances.values()) == pytest.approx(1)
    assert list(chances.values()) == sorted(chances.values(), reverse=True)
    assert list(listen(clue, words[::-1]).items()) == list(chances.items())


def test_an_unknown_word_is_reported():
    lexicon = load_lexicon()
    assert all(map(lexicon.knows, default_pool()))
    assert not any(map(lexicon.knows, ["xqzt", "elephnat", "", "zorblax whale"]))


def test_a_link_in_the_notes_is_likelier_real_than_a_mere_closeness():
    lexicon = load_lexicon()
    evidence = lexicon.evidence(["WHALE", "SOCK"], ["ocean"])
    own, careful = (evidence.logits(one.listener)[:, 0] for one in strangers(lexicon)[:2])
    assert own[0] > careful[0] and own[1] == careful[1]
    assert real_chance(own, SEARCH_TUNING)[0] > 0.95 > 0.1 > real_chance(own, SEARCH_TUNING)[1]


def test_a_link_to_a_name_is_trusted_less():
    name, noun = link_discounts(["PIKACHU", "WHALE"], load_lexicon(), SEARCH_TUNING)
    assert name > noun == 0


def test_a_source_can_be_left_out():
    lexicon = load_lexicon()
    assert lexicon.without("spacy").sources == ("mpnet", "wordnet", "smollm", "notes")
    assert listen("sea", OTHERS, lexicon=lexicon.only("wordnet")) != listen("sea", OTHERS)
    with pytest.raises(LexiconError, match="no source 'glove'"):
        lexicon.only("glove")


def test_the_bundled_lexicon_keeps_to_its_size_and_its_clues_to_plain_words():
    lexicon = load_lexicon()
    lines = (BUNDLED.parents[1] / "build" / "not_clues.txt").read_text("utf-8").splitlines()
    blocked = {word for line in lines if line[0] != "#" for word in line.split()}
    assert BUNDLED.stat().st_size <= 60_000_000
    assert all(clue.isalpha() and len(clue) > 2 for clue in lexicon.clues)
    assert len(blocked) > 100 and blocked.isdisjoint(lexicon.clues)


def test_playing_needs_numpy_alone():
    code = (
        "import sys, fallback; fallback.suggest(['whale', 'ship']);"
        "print(*{name.split('.')[0] for name in sys.modules}, 'fallback.build' in sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded and loaded[-1] == "False"
    assert {"edamame", "openai", "pydantic", "rich", "scipy", "torch"}.isdisjoint(loaded)


ODD_CARDS = ["WHALE", "ICE CREAM", "", "XQZTV", "SHIP", "", "whale"]


def test_the_clue_lists_logits_are_those_of_a_fresh_reading_however_often_they_are_asked():
    whole = load_lexicon()
    for lexicon in (whole, whole.only("spacy"), whole.without("spacy"), whole):
        for cards in (ODD_CARDS[:3], ODD_CARDS, ODD_CARDS[::-1]):
            logits = lexicon.clue_list_logits(cards)
            assert np.array_equal(logits, lexicon.evidence(cards).logits(lexicon.weights))
            logits[:] = 0  # as the search does, and it must not reach the next caller
    many = whole.clues[:430]  # more than are remembered
    small = whole.only("wordnet")
    assert np.array_equal(small.clue_list_logits(many)[:2], small.clue_list_logits(many[:2]))


def test_a_card_is_read_against_the_clue_list_once(monkeypatch):
    lexicon, read = Lexicon(load_lexicon().header, load_lexicon().arrays).only("wordnet"), []
    evidence = lexicon.evidence
    monkeypatch.setattr(lexicon, "evidence", lambda words: read.append(words) or evidence(words))
    for cards in (["WHALE", "SHIP"], ["SHIP"], ["PIANO", "WHALE"]):
        lexicon.clue_list_logits(cards)
    assert read == [["WHALE", "SHIP"], ["PIANO"]]


def test_evidence_on_part_of_the_clue_list_is_part_of_the_whole():
    lexicon = load_lexicon()
    columns = np.array([lexicon.clues.index(clue) for clue in ("ocean", "dessert", "boat")])
    part = lexicon.evidence_on_clue_list(ODD_CARDS, columns)
    assert len(part.links.card) > 0
    assert np.array_equal(part.stacked(), lexicon.evidence(ODD_CARDS).stacked()[:, columns])
