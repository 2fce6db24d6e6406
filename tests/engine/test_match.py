import json
import random

import pytest

from edamame.agents import CodemasterAgent
from edamame.engine.match import Match
from edamame.engine.players import Edamame, Person, seat_people
from edamame.engine.record_file import load_record, parse_record, save_record
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame, DuetRules
from edamame.game.moves import IllegalMove
from edamame.settings import Settings
from edamame.testing import StandInServer
from fallback import InputError
from tests.engine import agents
from tests.engine.seating import in_process, seat_all

GAMES = {
    "single-team": ClassicGame.deal(5),
    "two-team": ClassicGame.deal(5, single_team=False),
    "duet": DuetGame.deal(5),
    "sudden death": DuetGame.deal(5, rules=DuetRules(tokens=3)),
}


def self_play(game, player=None):
    player = player or Edamame()
    return Match(game, seat_all(player, player, duet=game.mode == "duet"), seed=5)


def said(record):
    return [(move.seat, move.kind, move.word, move.number) for move in record.moves]


@pytest.mark.parametrize("name", GAMES)
def test_a_game_restored_after_every_move_is_the_same_game(name):
    whole = self_play(GAMES[name]).run()
    match = self_play(GAMES[name])
    while not match.over:
        match.step()
        stored = json.loads(json.dumps(match.record.to_json()))
        assert parse_record(stored) == match.record
        match = Match.restore(parse_record(stored), match.players)
    assert not whole.fouls and said(match.record) == said(whole)


def test_a_guesser_is_given_its_own_lists_and_never_the_key():
    given = []

    class Curious(agents.Guesser):
        def set_board(self, words):
            given.append(words)
            super().set_board(words)

    class Keeper(agents.Codemaster):
        def set_game_state(self, words, key):
            assert all(words is not other for other in given)

    players = seat_all(in_process(Keeper, ""), in_process(Curious, ""))
    record = Match(GAMES["single-team"], players, seed=5).run()
    assert not record.fouls and all(words is given[0] for words in given)
    assert sum(word[0] == "*" for word in given[0]) == len(record.game.covered) - 1


def test_a_persons_illegal_move_costs_nothing():
    game = GAMES["single-team"]
    match = Match(game, seat_all(Person(), Edamame()), seed=5)
    for clue, number in ((game.words[0], 1), ("two words", 1), ("zephyr", 10)):
        with pytest.raises(IllegalMove):
            match.give_clue(clue, number)
    assert match.record.moves == () and not match.record.fouls


@pytest.mark.parametrize("policy", ["simulate", "panel"])
def test_duet_goes_on_through_refusals_cut_off_replies_and_illegal_clues(policy):
    game, dice = DuetGame.deal("rhino"), random.Random(0)

    first_proposals = ["refusal", "length", "illegal"]

    def misbehave(request):
        proposing = request.task in ("plan", "clues")
        step = dice.choice(["refusal", "length", "illegal", None, None, None])
        if proposing and request.model == Settings.primary_model and first_proposals:
            step = first_proposals.pop(0)
        if step != "illegal":
            return step
        card = request.facts["your_cards" if proposing else "cards"][0]
        idea = {"clue": card, "number": 1, "targets": [card]}
        return {**idea, "clues": [idea]}

    with StandInServer() as server:
        server.always(misbehave)
        player = Edamame(Settings(policy=policy, base_url=server.url), warn=lambda _: None)
        record = self_play(game, player).run()

    attempts = [a for move in record.moves if move.trace for a in move.trace.attempts]
    assert record.over and not record.fouls
    assert {"the model refused", "the reply was cut off"} <= {a.fault for a in attempts}
    assert any(a.decision and "Not a legal clue" in a.decision.reason for a in attempts)
    guessing = [request for request in server.requests if request.task in ("guess", "ranking")]
    assert guessing and not any("targets" in request.facts for request in guessing)
    assert not any("Stand-in reply" in json.dumps(request.body) for request in guessing)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_record_opens_however_an_editor_saved_it(tmp_path, encoding, line_end):
    path, record = tmp_path / "game.json", self_play(GAMES["single-team"]).record
    save_record(record, path)
    path.write_bytes(path.read_text().replace("\n", line_end).encode(encoding))
    assert load_record(path) == record


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(version=99), "format version 99"),
        (lambda data: data["words"].pop(), "25 different words"),
        (lambda data: data["key"].__setitem__(0, "Green"), "no game deals this key"),
        (lambda data: data["moves"][1].update(word="NOWHERE"), "at move 2"),
        (lambda data: data.pop("moves"), "damaged at moves"),
    ],
)
def test_a_damaged_record_names_the_damage(tmp_path, damage, cause):
    path = tmp_path / "game.json"
    save_record(self_play(GAMES["single-team"]).run(), path)
    data = json.loads(path.read_text())
    damage(data)
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match=cause):
        load_record(path)


@pytest.mark.parametrize(
    ("people", "track", "first_turn"),
    [
        ((), "auto", "single-team"),
        ((), "two-team", "two-team"),
        (("Red guesser",), "auto", "two-team"),
    ],
)
def test_the_track_is_told_only_by_a_setting_or_at_a_table(monkeypatch, people, track, first_turn):
    seen, give_clue = [], CodemasterAgent.give_clue

    def watched(agent, view, *arguments, **options):
        seen.append(view.mode)
        return give_clue(agent, view, *arguments, **options)

    monkeypatch.setattr(CodemasterAgent, "give_clue", watched)
    game = GAMES["two-team"]
    Match(game, seat_people(game, people, Edamame(Settings(track=track))), seed=5).step()
    assert seen == [first_turn]


@pytest.mark.parametrize(
    ("game", "people", "strangers"),
    [
        (ClassicGame.deal(5, single_team=False), ["Blue guesser"], {"Blue codemaster"}),
        (ClassicGame.deal(5, single_team=False), ["Red codemaster"], {"Red guesser"}),
        (ClassicGame.deal(5, single_team=False), [], set()),
        (DuetGame.deal(5), ["A codemaster", "A guesser"], {"B codemaster", "B guesser"}),
    ],
)
def test_a_persons_teammate_expects_a_stranger_whatever_the_settings_say(game, people, strangers):
    match = Match(game, seat_people(game, people, Edamame(Settings(teammate="own"))), seed=5)
    ours = {seat: player for seat, player in match.players.items() if seat not in people}
    assert {seat for seat in ours if ours[seat].settings.teammate == "stranger"} == strangers
