import random
from collections import Counter
from dataclasses import replace

import pytest

from edamame.game.duet import DuetGame, DuetRules, partner_of
from edamame.game.moves import IllegalMove

POOL = [f"WORD{n}" for n in range(60)]
TABLE = {
    ("Agent", "Agent"): 3,
    ("Agent", "Bystander"): 5,
    ("Agent", "Assassin"): 1,
    ("Bystander", "Agent"): 5,
    ("Bystander", "Bystander"): 7,
    ("Bystander", "Assassin"): 1,
    ("Assassin", "Agent"): 1,
    ("Assassin", "Bystander"): 1,
    ("Assassin", "Assassin"): 1,
}


def cards(game, a, b):
    return [w for w, *kinds in zip(game.words, *game.keys.values()) if kinds == [a, b]]


def playout(seed):
    chance = random.Random(seed)
    rules = DuetRules(chance.randint(4, 11), capped=seed % 2 == 0, ban_covered=seed % 3 == 0)
    game = DuetGame.deal(seed, POOL, rules=rules, first=chance.choice("AB"))
    while game.phase != "over":
        if game.phase == "clue" and chance.random() < 0.05:
            game = game.pass_turn()
        elif game.phase == "clue":
            game = game.give_clue("clue", chance.randint(0, 3))
        elif game.phase == "guess" and game.turns[-1].guesses and chance.random() < 0.3:
            game = game.stop()
        else:
            player = chance.choice(game.guessers())
            pick = game.agents_left if chance.random() < 0.8 else game.guessable
            game = game.guess(chance.choice(pick(partner_of(player))), player)
        yield game


def test_random_playouts_hold_the_rules():
    endings = set()
    for seed in range(200):
        for game in playout(seed):
            assert Counter(zip(game.keys["A"], game.keys["B"])) == TABLE
            timed = [turn for turn in game.turns if turn.clue or not turn.guesses]
            assert game.tokens == game.rules.tokens - len(timed) + (game.phase == "guess")
            last = game.turns[-1]
            kinds = [guess.kind for guess in last.guesses]
            missed_in_sudden_death = last.clue is None and kinds == ["Bystander"]
            ended = "Assassin" in kinds or len(game.found) == 15 or missed_in_sudden_death
            assert (game.phase == "over") == ended
            assert (game.ending == "all found") == (len(game.found) == 15)
            assert (game.phase == "sudden death") == (game.tokens == 0 and not ended)
            assert set(kinds[:-1]) <= {"Agent"}
            if game.rules.capped and last.number:
                assert len(kinds) <= last.number + 1
            if game.phase == "clue":
                assert game.agents_left(game.side)
                assert game.side != last.side or not game.agents_left(partner_of(game.side))
        endings.add((game.ending, game.reached_sudden_death))
    assert len(endings) == 5


def redealt(game, player, chance):
    """Another key for the partner that fits all that this player has seen."""
    side = partner_of(player)
    seen = {g.word for turn in game.turns if turn.side == side for g in turn.guesses}
    key = list(game.keys[side])
    for kind in ("Agent", "Bystander", "Assassin"):
        places = [
            place
            for place, word in enumerate(game.words)
            if word not in seen and game.keys[player][place] == kind
        ]
        for place, source in zip(places, chance.sample(places, len(places))):
            key[place] = game.keys[side][source]
    return replace(game, keys={**game.keys, side: tuple(key)})


def test_no_view_depends_on_what_its_seat_cannot_see():
    compared = 0
    for seed in range(40):
        for game in playout(seed):
            for player in game.guessers() or ([game.side] if game.phase == "clue" else []):
                twin, side = redealt(game, player, random.Random(seed)), partner_of(player)
                if bool(twin.agents_left(side)) != bool(game.agents_left(side)):
                    continue  # a finished side is announced, so that much is public
                compared += twin != game
                if game.phase == "clue":
                    assert twin.clue_view() == game.clue_view()
                else:
                    assert twin.guess_view(player) == game.guess_view(player)
    assert compared > 500


def test_a_bystander_counts_in_one_direction():
    game = DuetGame.deal(1, POOL)
    word = cards(game, "Bystander", "Agent")[0]
    game = game.give_clue("one", 1).guess(word)
    assert word in game.give_clue("two", 1).guess(word).found
    game = game.pass_turn()
    assert word in game.clue_view().also_visible
    with pytest.raises(IllegalMove, match="known bystander"):
        game.give_clue("three", 1).guess(word)


@pytest.mark.parametrize("ban", [True, False])
def test_covered_words_are_banned_only_by_the_option(ban):
    game = DuetGame.deal(1, POOL, rules=DuetRules(ban_covered=ban))
    word = game.agents_left("A")[0]
    assert (word in game.give_clue("one", 1).guess(word).stop().clue_view().visible) == ban


def test_the_last_clue_of_a_side_must_cover_its_unclued_agents():
    game = DuetGame.deal(1, POOL, rules=DuetRules(tokens=4))
    assert game.clue_view().least_number == 1
    game = game.give_clue("one", 3).guess(game.agents_left("A")[0]).stop().pass_turn()
    assert game.clue_view().least_number == 8 - 2


def test_a_text_seed_deals_the_same_game_everywhere():
    game = DuetGame.deal("rhino", POOL)
    assert game == DuetGame.deal(" Rhino ", POOL[::-1])
    assert game.words[:3] == ("WORD7", "WORD39", "WORD40")
    assert game.keys["A"][:4] == ("Bystander", "Bystander", "Agent", "Bystander")


def test_the_number_of_tokens_is_checked():
    with pytest.raises(IllegalMove, match="1 to 30"):
        DuetRules(tokens=0)
