import pytest

from edamame.chances import percent


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (0, "under 1%"),
        (0.0099, "under 1%"),
        (0.01, "1%"),
        (0.025, "3%"),
        (0.5, "50%"),
        (0.99, "99%"),
        (0.991, "over 99%"),
        (1, "over 99%"),
    ],
)
def test_a_chance_is_a_whole_percent_and_never_a_certainty(chance, text):
    assert percent(chance) == text
