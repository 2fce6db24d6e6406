from edamame.agents import CodemasterAgent
from edamame.game.views import ClueView, PastTurn, Timer
from edamame.settings import Settings

KEY = {"PIANO": "own", "TORNADO": "own", "TIGER": "assassin", "RIVER": "neutral", "SOCK": "neutral"}


def last_duet_clue(*history):
    view = ClueView("duet", KEY, history, timer=Timer(1, 2, True, True))
    return CodemasterAgent(Settings()).give_clue(view)


def test_the_last_duet_clue_covers_an_agent_that_an_old_debt_does_not_point_at():
    short = PastTurn(True, "fruit", 3, (("CHERRY", "own"),))
    paid_since = PastTurn(True, "sprout", 2, (("STEM", "own"), ("POTATO", "own")))
    assert set(last_duet_clue(short, paid_since).targets) == {"PIANO", "TORNADO"}


def test_the_last_duet_clue_leaves_an_agent_to_the_clue_that_still_points_at_it():
    trace = last_duet_clue(PastTurn(True, "instrument", 2, (("FLUTE", "own"),)))
    assert trace.targets == ("TORNADO",)
