import random
from collections import Counter
from dataclasses import replace

import pytest

from edamame.game.classic import CARD_COUNTS, ClassicGame
from edamame.game.moves import IllegalMove
from edamame.game.views import PastTurn, open_clues
from fallback.errors import InputError

POOL = [f"WORD{n}" for n in range(60)]


def cards(game, kind):
    return [word for word in game.visible if game.key[game.words.index(word)] == kind]


def playout(seed, single_team):
    chance = random.Random(seed)
    game = ClassicGame.deal(seed, POOL, single_team=single_team)
    while game.phase != "over":
        before = game
        if game.phase == "clue":
            game = game.give_clue("clue", chance.randint(0, 3))
        elif game.turns[-1].guesses and chance.random() < 0.2:
            game = game.stop()
        else:
            choices = cards(game, game.side) if chance.random() < 0.7 else game.visible
            game = game.guess(chance.choice(choices))
        yield before, game


@pytest.mark.parametrize("single_team", [True, False])
def test_random_playouts_hold_the_rules(single_team):
    endings = set()
    for seed in range(100):
        for before, game in playout(seed, single_team):
            turn = game.turns[-1]
            assert Counter(game.key) == CARD_COUNTS
            assert len(game.visible) + sum(len(t.guesses) for t in game.turns) == 25
            assert turn.number == 0 or len(turn.guesses) <= turn.number + 1
            assert all(guess.kind == turn.side for guess in turn.guesses[:-1])
            finished = 0 in (game.left("Red"), game.left("Blue"), game.left("Assassin"))
            assert (game.phase == "over") == finished
            if game.phase == "clue":
                assert turn.guesses
                assert (game.side == before.side) == single_team
        if game.ending == "assassin":
            assert game.winner != game.turns[-1].side
        else:
            assert game.left(game.winner) == 0
        if single_team:
            assert game.score == (len(game.turns) if game.winner == "Red" else 25)
        endings.add((game.ending, game.winner))
    assert {("assassin", "Blue"), ("all found", "Red")} <= endings


def test_a_guessers_view_does_not_depend_on_the_hidden_key():
    for seed in range(20):
        for _, game in playout(seed, single_team=False):
            if game.phase == "guess":
                hidden = [kind for w, kind in zip(game.words, game.key) if w in game.visible]
                random.Random(seed).shuffle(hidden)
                key = tuple(game.covered.get(word) or hidden.pop() for word in game.words)
                assert replace(game, key=key).guess_view() == game.guess_view()


def test_uncovering_the_last_opposing_card_loses():
    game = ClassicGame.deal(1, POOL)
    for word in cards(game, "Blue"):
        game = game.give_clue("clue", 1).guess(word)
    assert (game.winner, game.score) == ("Blue", 25)


def test_moves_out_of_turn_are_refused_with_the_reason():
    game = ClassicGame.deal(1, POOL)
    with pytest.raises(IllegalMove, match="clue must come first"):
        game.guess(game.words[0])
    game = game.give_clue("clue", 1)
    with pytest.raises(IllegalMove, match="at least one guess"):
        game.stop()
    with pytest.raises(IllegalMove, match="not a visible card"):
        game.guess("ELSEWHERE")


def test_a_seed_has_one_spelling():
    assert ClassicGame.deal(7) == ClassicGame.deal(" 7") != ClassicGame.deal(8)
    assert ClassicGame.deal("Rhino") == ClassicGame.deal("rhino")


def test_a_small_pool_is_refused():
    with pytest.raises(InputError, match="24 different words"):
        ClassicGame.deal(1, POOL[:24])


def turn(clue, number, hits, ours=True):
    return PastTurn(ours, clue, number, (("CARD", "own"),) * hits)


@pytest.mark.parametrize(
    ("history", "owing"),
    [
        ([turn("a", 2, 2)], []),
        ([turn("a", 3, 1)], [("a", 2)]),
        ([turn("a", 3, 1, ours=False)], []),
        ([turn("a", 3, 1), turn("b", 1, 2)], [("a", 1)]),
        ([turn("a", 2, 1), turn("b", 2, 1), turn("c", 1, 2)], [("b", 1)]),
        ([turn("a", 0, 3), turn("b", 1, 2)], []),
    ],
)
def test_open_clues(history, owing):
    assert open_clues(tuple(history)) == owing
