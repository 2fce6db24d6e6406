"""What "Test it" says, against what the teammate then does."""

from collections import Counter
from dataclasses import replace

import pytest

from edamame.game.duet import KEY_TABLE, DuetGame
from edamame.web import prediction
from tests.web.generated_turns import turns_of


def try_clue(site, game, clue, number):
    tried = {"clue": clue, "number": number}
    return site.http.post(f"/api/games/{game['id']}/test", json=tried).raise_for_status().json()


@pytest.mark.parametrize("table", ["solo", "teams"])
def test_a_classic_turn_is_foreseen_exactly(table):
    turns = [turn for seed in range(4) for turn in turns_of(table, seed)]
    for turn in turns:
        assert [course["words"] for course in turn.predicted["turns"]] == [turn.guessed]
        assert turn.predicted["assassin_chance"] == turn.fatal
    assert any(turn.number == 0 for turn in turns) and any(len(t.guessed) > 1 for t in turns)


def test_a_duet_turn_goes_as_stated_about_as_often_as_stated(monkeypatch):
    monkeypatch.setattr(prediction, "SAMPLES", 16)
    turns = [turn for seed in range(4) for turn in turns_of("duet", seed)]
    stated = [turn.predicted["turns"][0]["chance"] for turn in turns]
    right = sum(turn.predicted["turns"][0]["words"] == turn.guessed for turn in turns)
    spread = sum(chance * (1 - chance) for chance in stated) ** 0.5
    assert abs(right - sum(stated)) <= 3 * spread + 1
    assert sum(turn.fatal and not turn.predicted["assassin_chance"] for turn in turns) <= 1


def test_a_test_counts_earlier_clues(site):
    game = site.deal(seat="codemaster", table="teams", seed="a1")
    for clue, number in (("CHIP", 2), ("POSTAGE", 1)):
        said, place = try_clue(site, game, clue, number), len(game["turns"])
        game = site.move(game, "clue", clue=clue, number=number)
        while game["actions"] == ["advance"]:
            game = site.move(game, "advance")
        guesses = game["turns"][place]["guesses"]
        assert said["turns"][0]["words"] == [guess["word"] for guess in guesses]
        assert said["assassin_chance"] == (guesses[-1]["kind"] == "Assassin")
        if game["outcome"]:
            break


def test_the_partners_real_side_has_no_part_in_a_prediction():
    game = DuetGame.deal(1).give_clue("sea", 1)
    other = next(prediction.possible_games(game, 1))
    assert other.keys["A"] == game.keys["A"] and other.keys["B"] != game.keys["B"]
    assert list(prediction.possible_games(other, 5)) == list(prediction.possible_games(game, 5))


@pytest.mark.parametrize("agents_found", [2, 9])
def test_each_possible_side_fits_the_key_card_and_what_was_guessed(agents_found):
    game = replace(DuetGame.deal(2), side="B")
    game = replace(game, rules=replace(game.rules, capped=False)).give_clue("sea", 1)
    for word in game.agents_left("B")[:agents_found]:
        game = game.guess(word)
    game = (game.stop() if game.phase == "guess" else game).give_clue("sky", 1)
    table = {(a, b): n for a, row in KEY_TABLE.items() for b, n in row.items()}
    for possible in prediction.possible_games(game, 20):
        assert Counter(zip(possible.keys["A"], possible.keys["B"])) == table
        assert len(possible.agents_left("B")) == 9 - agents_found


def test_a_model_is_asked_once_and_billed_and_no_risk_is_stated(keyed_site, model):
    game = keyed_site.deal(seat="codemaster", table="solo")
    assassin = game["words"][game["keys"]["Red"].index("Assassin")]
    model.always({"reasoning": "", "guesses": [{"word": assassin, "confidence": 0.9}]})
    said = try_clue(keyed_site, game, "zymurgy", 1)
    assert said["turns"] == [{"words": [assassin], "hits": 0, "fatal": True, "chance": 1}]
    assert said["assassin_chance"] is None
    after = keyed_site.scene(game)
    assert after["usage"]["models"] and after["version"] == 0 and "clue" in after["actions"]


def test_a_number_that_cannot_be_given_cannot_be_tested(site):
    game = site.deal(seat="codemaster", table="solo")
    answer = site.http.post(f"/api/games/{game['id']}/test", json={"clue": "sea", "number": 10})
    assert "0 to 9" in answer.json()["error"]
