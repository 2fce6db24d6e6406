"""Each kind of teammate is recognised from a few turns, in both seats."""

import random
from dataclasses import replace
from functools import cache

import pytest

from edamame.game.classic import ClassicGame
from edamame.game.views import ClueView, GuessView, PastTurn
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from fallback import listen, load_lexicon
from tests.fitting.partners import VectorPartner

SEEDS = range(6)
TURNS = 3


@cache
def player(teammate="auto"):
    return LexicalPlayer(Settings(teammate=teammate), load_lexicon())


def own(view, _):
    picks, take = player("own").picks(view)
    return [pick.word for pick in picks[:take]]


def careful(view, generator):
    """It follows the fused listener, with some noise of its own."""
    chances = listen(view.clue, view.words)
    pulls = {card: chances[card] ** 1.5 / generator.expovariate(1) for card in chances}
    return sorted(pulls, key=pulls.get, reverse=True)[: view.number]


def by_vectors(view, _):
    return VectorPartner("wordnet").plan(view).guesses


def erratic(view, generator):
    return generator.sample(view.words, view.number)


def after_turn(view, clue, number, guesser, generator=None):
    counts = {"own_left": len(view.cards("own")), "opponent_left": len(view.cards("opponent"))}
    words = guesser(GuessView.of(clue, number, view.key, **counts), generator)
    hits = [view.key[word] == "own" for word in words]
    guesses = {word: view.key[word] for word in words[: [*hits, False].index(False) + 1]}
    key = {card: role for card, role in view.key.items() if card not in guesses}
    turn = PastTurn(True, clue, number, tuple(guesses.items()))
    return replace(view, key=key, history=(*view.history, turn))


def after_turns(codemaster, guesser, seed):
    view, generator = ClassicGame.deal(seed).clue_view(), random.Random(seed)
    while len(view.history) < TURNS and view.cards("own"):
        view = after_turn(view, *codemaster(view), guesser, generator)
    return view


def clues_for(teammate):
    def give(view):
        [best] = player(teammate).cluing(replace(view, history=())).clues(1)
        return best.clue, best.number

    return give


def guessed_by(guesser, seed):
    """The codemaster's view after a few of the bold clues that it gives to its own guesser."""
    return after_turns(clues_for("own"), guesser, seed)


def mean_chances(views, teammate):
    chances = [player(teammate).teammate(view).by_kind() for view in views]
    return {kind: sum(one[kind] for one in chances) / len(chances) for kind in chances[0]}


# fmt: off
GUESSERS = [
    # who guesses  expected    recognised as
    (own,          "own",      "own"),
    (careful,      "stranger", "careful"),
    (by_vectors,   "stranger", "vectors"),
    (erratic,      "stranger", "erratic"),
    (by_vectors,   "own",      "vectors"),  # a wrong prior is given up
    (erratic,      "own",      "erratic"),
]
# fmt: on


@pytest.mark.parametrize(("guesser", "expected", "kind"), GUESSERS)
def test_the_codemaster_recognises_its_guesser(guesser, expected, kind):
    chances = mean_chances([guessed_by(guesser, seed) for seed in SEEDS], expected)
    assert max(chances, key=chances.get) == kind


def test_our_own_guesser_grows_likelier_when_a_stranger_was_expected():
    views = [guessed_by(own, seed) for seed in SEEDS]
    before = mean_chances([replace(view, history=()) for view in views], "stranger")
    assert mean_chances(views, "stranger")["own"] > 4 * before["own"]


def test_one_guess_that_our_guesser_would_not_make_ends_the_belief_in_it():
    def own_chance(*guesses):
        history = [PastTurn(True, "fruit", 2, guesses)]
        view = ClueView.of(
            "PEACH TRUCK", "PIANO SOCK", "TREE", "TIGER", mode="two-team", history=history
        )
        return player().teammate(view).by_kind()["own"]

    assert (
        own_chance(("APPLE", "own"))
        > 0.9
        > 0.5
        > own_chance(("JUICE", "neutral"), ("APPLE", "own"), ("BANANA", "own"))
    )


def clued_by(codemaster, seed):
    """The guesser's view after a few turns on which it took the whole number."""
    view = after_turns(codemaster, lambda v, _: list(listen(v.clue, v.words))[: v.number], seed)
    counts = {"own_left": len(view.cards("own")), "opponent_left": len(view.cards("opponent"))}
    return GuessView.of(None, 1, view.key, history=view.history, **counts)


def vector_clues(view):
    trace = VectorPartner("mpnet").give_clue(view)
    return trace.clue, trace.number


def erratic_clues(view):
    return ("music", "ocean", "kitchen")[len(view.history)], 2


@pytest.mark.parametrize(
    ("codemaster", "expected", "kind"),
    [
        (clues_for("own"), "own", "own"),
        (clues_for("stranger"), "stranger", "careful"),
        (vector_clues, "stranger", "vectors"),
        (erratic_clues, "stranger", "erratic"),
        (erratic_clues, "own", "erratic"),
    ],
)
def test_the_guesser_recognises_its_codemaster(codemaster, expected, kind):
    chances = mean_chances([clued_by(codemaster, seed) for seed in SEEDS], expected)
    assert max(chances, key=chances.get) == kind


# fmt: off
PRIORS = [
    # setting     mode           track unknown  our own seat
    ("auto",      "two-team",    False,         0.98),
    ("auto",      "single-team", True,          0.5),
    ("auto",      "single-team", False,         0.0),
    ("stranger",  "two-team",    False,         0.0),
    ("own",       "single-team", False,         0.98),
]
# fmt: on


@pytest.mark.parametrize(("setting", "mode", "unknown", "chance"), PRIORS)
def test_what_is_expected_before_any_move(setting, mode, unknown, chance):
    view = ClueView.of("WHALE", "SOCK", mode=mode, track_unknown=unknown)
    assert player(setting).teammate(view).by_kind()["own"] == pytest.approx(chance, abs=0.02)
