import random
from dataclasses import replace

import pytest

from edamame.arena.contestants import PlayerParser
from edamame.arena.erratic import ErraticCodemaster, ErraticGuesser, Habits
from edamame.engine.match import Match
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame
from fallback import InputError, listen


def game_between(game, seed, **habits):
    dice, habits = random.Random(seed), Habits(**habits)
    players = {seat: habits.player("erratic", seat.split()[1], dice) for seat in game.seats}
    return Match(game, players, seed=seed).run()


def clues_of(record):
    return [move for move in record.moves if move.kind == "clue"]


@pytest.mark.parametrize("accuracy", [0.47, 0.7, 1])
def test_the_guesser_is_about_as_accurate_as_it_is_set_to_be(accuracy):
    guesser, right = ErraticGuesser(Habits(accuracy), random.Random(1)), []
    codemaster = ErraticCodemaster(Habits(1, 0, 0, 0), random.Random(1))
    for game in map(ClassicGame.deal, range(8)):
        view = game.clue_view()
        clue = codemaster.give_clue(view)
        asked = game.give_clue(clue.clue, clue.number).guess_view()
        right += [view.key[guesser.plan(asked).guesses[0]] == "own" for _ in range(25)]
    assert sum(right) / len(right) == pytest.approx(accuracy, abs=0.13)


@pytest.mark.parametrize("number", [-1, 0, 1, 3, 99])
def test_the_guesser_takes_the_number_of_distinct_cards(number):
    view = replace(ClassicGame.deal(0).give_clue("WATER", 1).guess_view(), number=number)
    guesses = ErraticGuesser(Habits(0.3), random.Random(0)).plan(view).guesses
    assert len(set(guesses)) == len(guesses) == min(max(number, 1), 25)


def test_a_guesser_that_never_slips_follows_the_listener():
    view = ClassicGame.deal(0).give_clue("WATER", 3).guess_view()
    plan = ErraticGuesser(Habits(1), random.Random(0)).plan(view)
    assert plan.guesses == tuple(listen("WATER", view.words))[:3] and not plan.reasoning


@pytest.mark.parametrize("repeat", [0, 0.27, 0.5])
def test_the_codemaster_repeats_its_share_of_clues(repeat):
    games = [clues_of(game_between(ClassicGame.deal(s), s, repeat=repeat)) for s in range(3)]
    repeats = sum(len(clues) - len({move.word for move in clues}) for clues in games)
    assert repeats / sum(map(len, games)) == pytest.approx(repeat, abs=0.12 if repeat else 0)


def test_it_gives_covered_cards_and_obscure_words_and_all_are_legal():
    record = game_between(ClassicGame.deal(2), 2, accuracy=1, repeat=0, obscure=0, covered=1)
    assert any(move.word in record.game.covered for move in clues_of(record))
    assert not record.fouls and not record.doubts
    record = game_between(ClassicGame.deal(2), 2, repeat=0, obscure=1, covered=0)
    assert {move.trace.reasoning for move in clues_of(record)} == {"It gives an obscure word."}
    assert not record.fouls and not record.doubts


@pytest.mark.parametrize("game", [DuetGame.deal(1), ClassicGame.deal(1, single_team=False)])
def test_they_finish_other_games_with_no_foul_and_the_same_way_each_time(game):
    first, second = (game_between(game, 1, accuracy=0.9) for _ in range(2))
    assert first.over and not first.fouls and first.game == second.game


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("accuracy=57", "from 0.3 to 1"),
        ("accuracy=0.1", "from 0.3 to 1"),
        ("repeat=nan", "repeat must be a share"),
        ("repeat=95%", "add up to more than 1"),
        ("acuracy=0.5", "not acuracy"),
    ],
)
def test_a_bad_habit_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        PlayerParser().parse(f"erratic:{options}", "guesser")


def test_results_name_the_habits():
    plain, same, other = (
        PlayerParser().parse(text, "guesser").details
        for text in ("erratic", "erratic:accuracy=57%", "erratic:accuracy=0.7")
    )
    assert plain == same != other
