"""The chance to win, from the score and from the opponent's pace so far."""

from dataclasses import replace

import pytest

from edamame.game.classic import ClassicGame
from edamame.game.views import GuessView, PastTurn
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.strategy.race import Race
from edamame.tuning import TUNED
from fallback import load_lexicon


def their_turns(*hits):
    return tuple(PastTurn(False, None, n, (("X", "own"),) * n) for n in hits)


@pytest.mark.parametrize("opponent", range(1, 10))
def test_chances_to_win_are_ordered_as_the_game_is(opponent):
    for own in range(1, 10):
        stakes = Race.so_far((), opponent, TUNED).stakes(own, 2.5)
        assert list(stakes.stop) == sorted(stakes.stop)
        assert stakes.stop[-1] == pytest.approx(1)
        for found in range(own):
            assert 0 == stakes.assassin[found] <= stakes.opponent[found] < stakes.neutral[found] < 1


def test_a_quick_opponent_leaves_less_chance_at_the_same_score():
    slow, quick = (Race.so_far(their_turns(*hits), 4, TUNED) for hits in ((1, 1, 0, 2), (4,)))
    assert quick.stakes(4, 3).stop[0] + 0.2 < slow.stakes(4, 3).stop[0]


def test_the_guesser_takes_a_long_shot_only_when_the_opponent_is_about_to_finish():
    cards = "LEMON SOCK PIANO TRUCK TIGER HAMMER PILLOW CASTLE DENTIST PENCIL MIRROR TUNNEL"

    def guesses(opponent_left):
        view = GuessView.of(
            "citrus",
            1,
            cards,
            mode="two-team",
            own_left=2,
            opponent_left=opponent_left,
            history=their_turns(3),
        )
        return LexicalPlayer(Settings(), load_lexicon()).picks(view)[1]

    assert (guesses(7), guesses(1)) == (1, 2)


def test_the_codemaster_reaches_further_when_the_opponent_is_about_to_finish():
    player = LexicalPlayer(Settings(teammate="stranger"), load_lexicon())

    def number(seed, opponent_left):
        view = ClassicGame.deal(seed, single_team=False).clue_view()
        spare = view.cards("opponent")[opponent_left:]
        key = {card: "neutral" if card in spare else role for card, role in view.key.items()}
        key = {card: role for card, role in key.items() if card not in view.cards("own")[2:]}
        return player.cluing(replace(view, key=key)).clues(1)[0].number

    assert sum(number(seed, 1) for seed in range(12)) > sum(number(seed, 8) for seed in range(12))
