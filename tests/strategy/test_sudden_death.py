import pytest

from edamame.strategy.beliefs import Hint
from edamame.strategy.sudden_death import corrected, corrections

HINTS = [Hint("own", 2, {"WHALE": 0.7, "SHIP": 0.11, "PIANO": 0.1, "SOCK": 0.09})]


def confidence(card, known):
    return corrected(0.3, corrections(HINTS, known).get(card, 0))


@pytest.mark.parametrize("spoiled", [{"WHALE": "neutral"}, {"WHALE": "own", "SOCK": "own"}, {}])
def test_a_leading_card_is_surest_after_a_clean_record(spoiled):
    clean = {"WHALE": "own", "SOCK": "neutral"}
    assert confidence("PIANO", clean) < 0.3 < confidence("SHIP", spoiled) < 0.5
    assert confidence("SHIP", clean) > 0.85


def test_what_counting_has_settled_stays_settled():
    assert (corrected(0, 5), corrected(1, 0)) == (0, 1)
