from edamame.agents import CodemasterAgent
from edamame.game import framework
from edamame.game.classic import ClassicGame
from edamame.game.views import ClueView, PastTurn, Timer
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from edamame.tuning import Tuning
from fallback import load_lexicon
from tests.fitting.objectives import team

KEY = {"PIANO": "own", "TORNADO": "own", "TIGER": "assassin", "RIVER": "neutral", "SOCK": "neutral"}


def last_duet_clue(*history):
    view = ClueView("duet", KEY, history, timer=Timer(1, 2, True, True))
    return CodemasterAgent(Settings()).give_clue(view)


def test_the_last_duet_clue_counts_no_card_without_a_link():
    assert last_duet_clue().number == 1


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
        stakes = player.cluing(framework.clue_view(team, words, key, history, track)).stakes
        return (stakes.stop[0] - stakes.assassin[0]) / (stakes.stop[-1] - stakes.stop[0])

    race, either, solo = map(cost_of_the_assassin, ("two-team", "auto", "single-team"))
    assert race < either < solo
    assert cost_of_the_assassin("auto", "Blue") == cost_of_the_assassin("two-team", "Blue")
    history = [["Red_Codemaster", "pony", 1]]
    assert cost_of_the_assassin("auto", "Red", history) == cost_of_the_assassin(
        "single-team", "Red", history
    )


def own_pair(**tuning):
    return team(Tuning(**tuning), load_lexicon(), "own")


def test_our_own_guesser_takes_just_the_cards_that_the_clue_counts():
    codemaster, guesser = own_pair()
    for seed in range(12):
        game = ClassicGame.deal(seed)
        trace = codemaster.give_clue(game.clue_view())
        guesses = guesser.plan(game.give_clue(trace.clue, trace.number).guess_view()).guesses
        assert set(guesses) == set(trace.targets)
        shown = trace.attempts[0].rankings[0].words
        assert set(shown[: trace.number]) == set(trace.targets[: len(shown)])


def test_a_dearer_false_link_gives_lower_numbers():
    views = [ClassicGame.deal(seed).clue_view() for seed in range(8)]
    cheap, dear = (own_pair(false_link_cost=cost)[0] for cost in (0, 20))
    assert sum(dear.give_clue(v).number for v in views) < sum(
        cheap.give_clue(v).number for v in views
    )
