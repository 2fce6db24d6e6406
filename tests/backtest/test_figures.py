import math
from dataclasses import replace

import pytest

from edamame.backtest.listening import Heard, listener_report
from edamame.backtest.ranking import (
    Position,
    average_precision,
    find_positions,
    ndcg,
    ranks_of_given,
)
from edamame.backtest.resampling import Bootstrap
from edamame.backtest.screen import Screened, screen, screen_report
from edamame.backtest.turns import RecordedTurn
from fallback.lexicon import load_lexicon
from fallback.search.stakes import Board

WORDS = ("WHALE", "SHIP", "PIANO", "TIGER")
TURN = RecordedTurn(
    "test", "g", WORDS, "OCEAN", ("WHALE", "SHIP"), 2, ("own", "own", "assassin", "neutral")
)


@pytest.mark.parametrize(
    ("number", "guesses", "worked"),
    [
        (2, ("WHALE", "SHIP"), True),
        (2, ("WHALE",), False),
        (2, ("WHALE", "TIGER"), False),
        (1, ("WHALE", "TIGER"), True),
        (9, ("WHALE", "SHIP"), True),
        (None, (), False),
    ],
)
def test_a_clue_worked_when_its_number_was_met(number, guesses, worked):
    assert replace(TURN, number=number, guesses=guesses).worked is worked


def test_repeating_a_boards_turns_does_not_narrow_the_interval():
    games, values = list("abcdefgh"), [0, 1, 1, 0, 1, 1, 0, 1]
    once = Bootstrap(games).mean(values)
    assert once.low < once.estimate == 0.625 < once.high
    assert Bootstrap(games * 50).mean(values * 50) == once


@pytest.mark.parametrize(("games", "values"), [("aabb", [0, 0, 1, 1]), ("abcdef", [1] * 6)])
def test_too_little_evidence_gives_no_interval(games, values):
    assert "to" not in Bootstrap(list(games)).mean(values).text()


def test_listener_figures_by_hand():
    right = Heard(TURN, "WHALE", 0.9, 0.9, knows_clue=True)
    wrong = Heard(TURN, "TIGER", 0.5, 0.1, knows_clue=False)
    report = listener_report([right, wrong])
    assert (report.agreement.estimate, report.agreement_by_chance) == (0.5, 0.25)
    assert report.log_loss.estimate == pytest.approx(-math.log(0.9 * 0.1) / 2)
    assert report.calibration_error.estimate == pytest.approx((0.1 + 0.5) / 2)
    assert [(b.low, b.observed.estimate) for b in report.calibration] == [(0.4, 0), (0.8, 1)]
    assert (report.own_card.estimate, report.recorded_own_card.estimate) == (0.5, 1)
    assert report.unknown_clues == 1


def test_ranking_figures_by_hand():
    assert ndcg([1, 2]) == average_precision([1, 2]) == 1
    assert ndcg([3]) == 0.5
    assert average_precision([2, 8]) == (1 / 2 + 2 / 8) / 2


def test_illegal_rivals_are_not_counted_and_ties_are():
    position = Position("g", Board(("WHALE",)), ("OCEAN", "SEA"))
    scores = {"WHALES": 9, "SEA": 5, "FISH": 4, "OCEAN": 3, "SQUID": 3, "PIANO": 0}
    assert ranks_of_given(position, scores) == [1, 4]


def test_clues_given_in_one_position_are_ranked_together():
    failed = replace(TURN, clue="BIG", guesses=("TIGER",))
    unlabelled = replace(TURN, labels=())
    assert [p.clues for p in find_positions([TURN, failed, TURN, unlabelled])] == [("BIG", "OCEAN")]
    assert [p.clues for p in find_positions([TURN, failed], worked_only=True)] == [("OCEAN",)]


def test_targets_stand_in_for_missing_labels():
    board = replace(TURN, labels=(), targets=("SHIP",)).board
    assert board == Board(own=("SHIP",), neutral=("PIANO", "TIGER", "WHALE"))


def test_screen_figures_by_hand():
    rows = [Screened("g", rank / 20, rank in (19, 10), rank not in (19, 10)) for rank in range(20)]
    report = screen_report(rows)
    assert report.auc.estimate == pytest.approx((18 + 10) / 36)
    tenth = report.cuts[1]
    assert tenth.hits_caught.estimate == pytest.approx(0.5)
    assert tenth.good_clues_lost.estimate == pytest.approx(1 / 18)
    assert (report.curve[0], report.curve[-1]) == ((0, 0), (1, 1))


def test_a_screen_that_cannot_tell_clues_apart_scores_as_chance():
    rows = [Screened(f"g{n % 6}", 0.1, n == 0, n > 0) for n in range(30)]
    report = screen_report(rows)
    assert report.auc.estimate == 0.5
    assert report.cuts[1].hits_caught.estimate == pytest.approx(0.1)


def test_with_no_hits_there_is_no_auc():
    assert screen_report([Screened("g", 0.1, hit=False, good=True)]).auc is None


def test_the_screen_judges_the_clue_and_never_its_outcome():
    lexicon = load_lexicon()
    safe, unlucky = screen(TURN, lexicon), screen(replace(TURN, guesses=("PIANO",)), lexicon)
    assert (safe.hit, unlucky.hit) == (False, True)
    assert safe.assassin_chance == unlucky.assassin_chance
    assert screen(replace(TURN, clue="MUSIC"), lexicon).assassin_chance > 0.5 > safe.assassin_chance
