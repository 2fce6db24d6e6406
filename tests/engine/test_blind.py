"""A person hears, before the turn is spent, that their partner could only guess."""

from dataclasses import replace

import pytest

from edamame.engine.blind import blind_guess_warning
from edamame.engine.match import Match
from edamame.engine.players import Edamame, seat_people
from edamame.game.duet import DuetGame
from edamame.game.views import ClueView
from edamame.settings import Settings
from fallback import load_lexicon

PERSON = ("A codemaster", "A guesser")


def match_on(game, **settings):
    return Match(game, seat_people(game, PERSON, Edamame(Settings(**settings))), seed=1)


@pytest.mark.parametrize(
    ("seed", "clue", "warned"),
    [
        ("s79", "Vermeer", True),
        ("s79", "Macron", True),
        ("s40", "Zidane", True),
        ("s79", "necklace", False),
        ("s40", "cello", False),
    ],
)
def test_a_familiar_name_that_points_at_nothing_is_questioned(seed, clue, warned):
    game = DuetGame.deal(seed)
    warning = match_on(game).clue_warning(clue)
    assert (clue.upper() in warning) == warned
    assert not any(card in warning for card in game.words)
    other_key = replace(game, keys={**game.keys, "B": game.keys["B"][::-1]})
    assert match_on(other_key).clue_warning(clue) == warning


def test_a_hit_by_luck_alone_is_still_a_blind_guess():
    view = ClueView.of("TABLE FORK WALL CHAIR SOCK BELT NAIL PIPE", assassin="LEMON")
    assert blind_guess_warning("perhaps", view, load_lexicon())
    assert not blind_guess_warning("furniture", view, load_lexicon())


def test_a_clue_for_none_of_ours_need_only_be_known():
    match = match_on(DuetGame.deal("s79"))
    assert match.clue_warning("howl") and not match.clue_warning("howl", none_of_ours=True)


def test_the_lexicon_does_not_speak_for_a_model():
    match = match_on(DuetGame.deal("s79"), base_url="http://127.0.0.1:9/v1")
    assert not match.clue_warning("Vermeer")
