import random
from collections import Counter

import pytest

from edamame.stats import (
    clustered_share,
    is_settled,
    mean,
    paired_difference,
    percentile,
    proportion,
)


@pytest.mark.parametrize(
    ("successes", "trials", "low", "high"),
    [(0, 10, 0, 0.2775), (10, 10, 0.7225, 1), (81, 263, 0.2553, 0.3662)],
)
def test_wilson_matches_the_tables(successes, trials, low, high):
    assert proportion(successes, trials)[1:] == pytest.approx((low, high), abs=1e-4)


@pytest.mark.parametrize(("size", "t"), [(2, 12.706), (8, 2.365), (30, 2.045), (1000, 1.962)])
def test_student_matches_the_tables(size, t):
    assert mean([-1, 1] * (size // 2)).high * (size - 1) ** 0.5 == pytest.approx(t, abs=1e-3)


def test_counts_and_values_are_the_same_sample():
    assert mean({6: 3, 25: 1, 9: 0}) == mean([25, 6, 6, 6])
    assert [percentile({1: 9, 50: 1}, share) for share in (0.5, 0.9, 0.99)] == [1, 1, 50]


def test_a_share_in_groups_is_no_surer_than_its_groups_or_its_trials():
    assert clustered_share([4] * 10, 4) == proportion(40, 40)
    all_or_nothing = clustered_share([0, 4] * 10, 4)
    assert all_or_nothing == mean([0, 1] * 10)
    assert all_or_nothing.low < proportion(40, 80).low


def test_one_value_has_no_interval_to_show():
    assert mean([7]).text() == "7.00"


def test_impossible_samples_are_refused():
    for impossible in (lambda: mean([]), lambda: proportion(0, 0)):
        with pytest.raises(ValueError, match=r"empty|proportion"):
            impossible()
    with pytest.raises(ValueError, match="bound"):
        paired_difference([3], 2)


def score(dice, clues=7):
    return 25 if dice.random() < 0.08 else clues + dice.randint(-2, 2)


def stops(draw, boards):
    differences = Counter()
    for board in range(1, boards + 1):
        differences[draw()] += 1
        if board % 5 == 0 and is_settled(differences, 24):
            assert paired_difference(differences, 24, sequential=True).excludes(0)
            return True
    return False


@pytest.mark.parametrize("boards", [3, 30, 100])
def test_equal_entries_are_seldom_called_different(boards):
    dice = random.Random(boards)
    samples = ([score(dice) - score(dice) for _ in range(boards)] for _ in range(400))
    assert sum(paired_difference(sample, 24).excludes(0) for sample in samples) <= 28


def test_looking_again_and_again_does_not_raise_the_error_rate():
    dice = random.Random(1)
    assert sum(stops(lambda: score(dice) - score(dice), 300) for _ in range(100)) <= 5


def test_small_gains_that_rare_losses_cancel_do_not_fool_the_sequential_test():
    dice = random.Random(2)
    assert sum(stops(lambda: 19 if dice.random() < 0.05 else -1, 300) for _ in range(200)) <= 10


def test_a_real_difference_stops_the_run():
    dice = random.Random(3)
    assert sum(stops(lambda: score(dice, 9) - score(dice), 300) for _ in range(20)) >= 17


@pytest.mark.parametrize("size", [2, 30, 5000])
def test_values_that_all_agree_still_have_an_interval(size):
    for interval in (mean({25: size}, (0, 25)), paired_difference({0: size}, 24)):
        assert interval.low < interval.high
        low, high = interval.text("+.2f").partition("(")[2].rstrip(")").split(" to ")
        assert float(low) < float(high)
    assert mean({6: size}).high - 6 >= mean({6: size - 1, 7: 1}).high - (6 + 1 / size) - 1e-9
