from edamame.agents import CodemasterAgent
from edamame.game import framework
from edamame.game.classic import ClassicGame
from edamame.game.views import ClueView, PastTurn, Timer
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from fallback import load_lexicon
from fallback.tuning import TUNED, Tuning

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


def test_a_clue_is_not_given_again_when_the_partner_found_other_own_cards():
    agent = CodemasterAgent(Settings())
    first = agent.give_clue(ClueView("single-team", KEY))
    others = tuple((card, "own") for card in ("LADDER", "MAGNET")[: first.number])
    history = (PastTurn(True, first.clue, first.number, others),)
    assert agent.give_clue(ClueView("single-team", KEY, history)).clue != first.clue


def test_duets_last_but_one_clue_leaves_cards_that_one_clue_can_cover():
    pair, loner = {"VIOLIN", "CELLO"}, "DENTIST"
    key = {**dict.fromkeys([*sorted(pair), loner], "own"), "TIGER": "assassin"}
    key |= dict.fromkeys(("RIVER", "SOCK", "TRUCK", "LEMON", "CASTLE", "DOCTOR"), "neutral")
    view = ClueView("duet", key, timer=Timer(3, 6, False, True))
    left = {*pair, loner} - set(CodemasterAgent(Settings()).give_clue(view).targets)
    assert left in (pair, {loner}, set())


def test_duets_last_clue_is_honest_when_no_clue_covers_everything():
    own = ("VIOLIN", "CELLO", "DENTIST", "VOLCANO", "POTATO", "SUBMARINE")
    key = {**dict.fromkeys(own, "own"), **dict.fromkeys(("TIGER", "LAWYER", "MOON"), "assassin")}
    key |= dict.fromkeys(("RIVER", "SOCK", "TRUCK", "LEMON", "CASTLE", "DOCTOR"), "neutral")
    trace = CodemasterAgent(Settings()).give_clue(
        ClueView("duet", key, timer=Timer(1, 6, True, True))
    )
    assert 2 <= trace.number < len(own)


def test_reds_first_clue_is_chosen_for_both_tracks():
    words, key = list(KEY), ["Red", "Red", "Assassin", "Blue", "Blue"]
    player = LexicalPlayer(Settings(), load_lexicon())

    def cost_of_the_assassin(track, team="Red", history=()):
        stakes = player.stakes(framework.clue_view(team, words, key, history, track))
        return (stakes.stop[0] - stakes.assassin[0]) / (stakes.stop[-1] - stakes.stop[0])

    race, either, solo = map(cost_of_the_assassin, ("two-team", "auto", "single-team"))
    assert race < either < solo
    assert cost_of_the_assassin("auto", "Blue") == race
    history = [["Red_Codemaster", "pony", 1]]
    assert cost_of_the_assassin("auto", "Red", history) == cost_of_the_assassin(
        "single-team", "Red", history
    )


def test_a_weaker_link_counts_only_where_many_cards_would_go_one_by_one():
    strict = CodemasterAgent(Settings(tuning=Tuning(least_link=4.6, sparse_leeway=0)))
    lenient = CodemasterAgent(Settings(tuning=Tuning(least_link=4.6, sparse_leeway=1.5)))
    raised = 0
    for seed in range(24):
        key = dict(ClassicGame.deal(seed).clue_view().key)
        own = 3 + seed % 2
        for card in [card for card in key if key[card] == "own"][own:]:
            del key[card]
        before, after = (a.give_clue(ClueView("single-team", key)) for a in (strict, lenient))
        if before.number > 1 or own < TUNED.sparse_cards:
            assert (after.clue, after.number) == (before.clue, before.number)
        raised += after.number > before.number
    assert raised
