"""What each seat sees and may do, and the words that every front end tells it in."""

from dataclasses import replace

import pytest

from edamame.engine import wording
from edamame.engine.explain import explain, player_name, why_lost
from edamame.engine.match import Match
from edamame.engine.players import Edamame, Person, ViewPlayer, seat_people
from edamame.engine.sight import Sight
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame, DuetRules
from edamame.trace import Attempt, Decision, Pick, Proposal, Ranking, Trace
from tests.engine.test_none_of_ours import GAMES

CLASSIC, DUET = ClassicGame.deal(5, single_team=False), DuetGame.deal(5)
PLAYER_A = ("A codemaster", "A guesser")


def among_people(game):
    return Match(game, dict.fromkeys(game.seats, Person()), seed=5)


def cards(game, side, kind):
    return [word for word, its in zip(game.words, game.key_of(side)) if its == kind]


def remarks(match, own):
    sight = Sight(match.record, own)
    return [said for played in sight.turns for said in wording.turn_remarks(played, sight)]


@pytest.mark.parametrize(
    ("game", "own", "keys", "actions"),
    [
        (CLASSIC, (), {"Red", "Blue"}, ()),
        (CLASSIC, ("Red codemaster",), {"Red", "Blue"}, ("clue",)),
        (CLASSIC, ("Blue codemaster",), {"Red", "Blue"}, ()),
        (CLASSIC, ("Red guesser",), set(), ()),
        (DUET, PLAYER_A, {"A"}, ("clue", "pass")),
        (DUET, ("B codemaster", "B guesser"), {"B"}, ()),
    ],
)
def test_what_a_seat_sees_and_may_do(game, own, keys, actions):
    sight = Sight(among_people(game).record, own)
    assert (set(sight.keys), sight.actions, sight.guessable) == (keys, actions, ())


def test_the_log_says_who_stopped_and_whose_agents_are_all_found():
    match = among_people(DuetGame.deal(5, rules=DuetRules(capped=False)))
    first, *others = cards(DUET, "A", "Agent")
    match.give_clue("zephyr", 3)
    match.guess(first)
    match.stop()
    assert remarks(match, PLAYER_A) == ["Your partner stopped after 1 card, 2 short of the number."]
    match.pass_turn()
    match.give_clue("zephyr", 1)
    for card in others:
        match.guess(card)
    assert len(remarks(match, ())) == 2 and "You will give no more" in remarks(match, PLAYER_A)[1]


def test_the_outcome_is_told_from_the_readers_side():
    match, [assassin] = among_people(CLASSIC), cards(CLASSIC, "Red", "Assassin")
    match.give_clue("zephyr", 1)
    assert match.game.fatal_card is None
    match.guess(assassin)
    readers = [(), ("Red guesser",), ("Blue guesser",)]
    titles = [wording.outcome(Sight(match.record, own)).title for own in readers]
    assert titles == ["Blue wins", "You lost", "You won"] and match.game.fatal_card == assassin


def test_a_loss_is_explained_from_both_seats_under_each_players_own_name():
    [assassin], ours = cards(CLASSIC, "Red", "Assassin"), cards(CLASSIC, "Red", "Red")[0]
    attempt = Attempt(
        "primary",
        proposal=Proposal("zephyr", 1, (ours,), reasoning="both are light"),
        decision=Decision("accept", 1, "It passed."),
        rankings=(Ranking("literal", (ours, assassin)),),
    )
    clue = Trace("codemaster", "simulate", "primary", "zephyr", 1, (ours,), attempts=(attempt,))
    picks = (Pick(assassin, 0.41, False), Pick(ours, 0.39, False), Pick("FAR", 0.1, False))
    guesses = Trace("guesser", "wordllama", "lexicon", "zephyr", 1, picks=picks, take=1)

    class Scripted:
        give_clue, plan = staticmethod(lambda view: clue), staticmethod(lambda view: guesses)

    record = Match(CLASSIC, seat_people(CLASSIC, (), ViewPlayer(Scripted, "Bo")), seed=5).run()
    assert why_lost(record) == [
        f"{assassin} was guess 1 for ZEPHYR 1.",
        f"The codemaster (Bo) meant {ours}.",
        f"Its literal listener had {assassin} in place 2.",
        f"The guesser (Bo) put {assassin} at 41%, and nearly chose {ours}.",
    ]
    assert "reasoning: both are light" in [line.text for line in explain(clue)]
    assert player_name(replace(guesses, policy="offline")) == "lexicon"


def test_the_lexicon_names_a_near_tie_only_when_there_is_one():
    def ties(words):
        view = replace(GAMES["classic"], words=words).give_clue("keyboard", 1).guess_view()
        plan = Edamame().agent("guesser").plan(view)
        return [line.text for line in explain(plan) if line.label == "near tie"]

    words = GAMES["classic"].words
    assert ties(words) == []
    assert ties((*words[:-1], "P\N{LATIN CAPITAL LETTER I WITH ACUTE}ANO"))


def test_a_proposal_whose_check_failed_is_no_runner_up():
    failed = Attempt("primary", "big", proposal=Proposal("ocean", 2), fault="the gate raised")
    trace = Trace("codemaster", "forecast", "lexicon", "zephyr", 1, attempts=(failed,))
    lines = explain(trace)
    assert "not played: the gate raised" in [line.text for line in lines]
    assert not any("runner" in line.label for line in lines)


def test_a_models_choice_is_not_set_beside_figures_on_the_lexicons_scale():
    picks = (Pick("WHALE", 0.4, False), Pick("SHIP", 0.3, False), Pick("BEACH", 0.7, True))
    trace = Trace("guesser", "forecast", "primary", "ocean", 1, picks=picks, take=1)
    told = " ".join(line.text for line in explain(trace))
    assert "SHIP 30%" in told and "BEACH" not in told
