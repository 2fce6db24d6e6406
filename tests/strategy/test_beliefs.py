from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.game.views import CardGroup
from edamame.strategy.beliefs import Beliefs
from edamame.strategy.hints import Hint
from edamame.strategy.listening import Heard, Listeners
from edamame.strategy.teammate import Teammate
from edamame.tuning import TUNED
from fallback import load_lexicon

CARDS = tuple("ABCDEFGHIJ")
GROUP = CardGroup(CARDS, {"own": 3, "opponent": 3, "neutral": 3, "assassin": 1})


def hint(number, role="own", cards=CARDS, **strong):
    """Every reader's listener gives the cards these pulls."""
    logits = np.log([strong.get(card, 1.0) for card in cards])
    return Hint(role, number, Heard(cards, np.tile(logits, (len(stranger().readers), 1))))


def stranger():
    return Teammate.expected(Listeners(load_lexicon(), TUNED))


def believed(*evidence):
    return Beliefs(*evidence, stranger())


def own(hints, group=GROUP, known=None):
    odds = believed([group], hints, known or {}).odds()
    return {card: roles["own"] for card, roles in odds.items()}


def test_with_no_clue_the_odds_are_the_counts():
    assert own([]) == pytest.approx(dict.fromkeys(CARDS, 0.3))


def test_a_clue_for_two_vouches_for_its_second_card_more_than_a_clue_for_one():
    assert own([hint(2, A=300, B=100)])["B"] > 0.8 > 0.5 > own([hint(1, A=300, B=100)])["B"]


def test_an_earlier_clue_points_only_while_it_owes_a_card():
    rest = CardGroup(CARDS[1:], {**GROUP.counts, "own": 2})
    owing, paid = (own([hint(n, A=300, B=100)], rest, {"A": "own"})["B"] for n in (2, 1))
    assert owing > 0.8 > 0.35 > paid


def test_the_opponents_clue_warns_us_off():
    torn = hint(1, A=100, B=100)
    odds = own([torn, hint(1, "opponent", A=300)])
    assert odds["B"] > 0.8 > 0.3 > odds["A"]


def test_counting_overrules_a_clue():
    spent = CardGroup(("A", "B"), {"own": 0, "neutral": 1, "assassin": 1})
    others = CardGroup(CARDS[2:], {"own": 3, "neutral": 5})
    odds = believed([spent, others], [hint(1, A=900)], {}).odds()
    assert odds["A"] == pytest.approx({"own": 0, "opponent": 0, "neutral": 0.5, "assassin": 0.5})


def test_a_strong_first_card_does_not_hide_the_second():
    beside_strong, beside_equal = (own([hint(2, A=first, B=100)])["B"] for first in (1e6, 100))
    assert beside_strong > 0.85 and beside_strong == pytest.approx(beside_equal, abs=0.05)


def after_a_clue_for_two(*roles):
    """Beliefs on a doubtful second card, once an earlier clue's two cards have been revealed."""
    known = dict(zip("XY", roles))
    earlier = hint(2, cards=(*CARDS, *known), X=500, Y=200)
    return believed([GROUP], [hint(2, A=500, B=8), earlier], known)


def test_trust_in_the_codemaster_follows_the_revealed_cards():
    kept, broken = after_a_clue_for_two("own", "own"), after_a_clue_for_two("neutral", "opponent")
    assert (
        kept.teammate().by_kind()["erratic"] < 0.1 and broken.teammate().by_kind()["erratic"] > 0.5
    )
    assert kept.odds()["B"]["own"] > broken.odds()["B"]["own"] + 0.15


def test_a_clue_that_is_barely_known_says_less():
    clue = hint(1, A=100)
    assert own([clue])["A"] > own([replace(clue, knowledge=0.1)])["A"] + 0.2


def test_a_card_that_is_barely_known_is_neither_trusted_nor_ruled_out():
    odds = own([replace(hint(2, A=300, B=300), card_knowledge={"B": 0.1, "C": 0.1})])
    assert odds["A"] > 0.9 > odds["B"] > odds["C"] > odds["D"] + 0.1


@given(
    st.lists(st.tuples(st.integers(1, 12), st.sampled_from(["own", "opponent"])), max_size=4),
    st.lists(st.floats(1e-9, 1e9), min_size=10, max_size=10),
    st.lists(st.integers(0, 9), min_size=4, max_size=4),
    st.integers(0, 10),
)
def test_odds_are_chances_whatever_the_counts_and_numbers(clues, pulls, counts, assumed):
    hints = [hint(number, role, **dict(zip(CARDS, pulls))) for number, role in clues]
    beliefs = believed([CardGroup(CARDS, dict(zip(GROUP.counts, counts)))], hints, {})
    for card in CARDS[:assumed]:
        beliefs.assume(card, "own")
    for roles in beliefs.odds().values():
        assert min(roles.values()) >= 0
        assert sum(roles.values()) == pytest.approx(1)
