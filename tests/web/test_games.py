import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from edamame.engine.record_file import parse_record
from edamame.game.classic import ClassicGame
from edamame.testing.script import error
from edamame.web import files
from tests.web.leaks import secrets_in


def test_the_board_is_the_arenas(site):
    assert site.deal(seat="guesser", table="solo", seed="7")["words"] == list(
        ClassicGame.deal(7).words
    )


def test_the_same_move_sent_twice_at_once_is_played_once(site):
    game = site.deal(seat="spectator", table="solo")
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: site.send(game, "advance"), range(4)))
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]


@pytest.mark.parametrize("path", ["replay", "record", "hints"])
def test_a_guesser_cannot_ask_for_the_key(site, path):
    game = site.deal(seat="guesser", table="solo")
    assert site.http.get(f"/api/games/{game['id']}/{path}").status_code in (403, 409)


def test_a_guesser_cannot_test_clues_against_the_key(site):
    game = site.move(site.deal(seat="guesser", table="solo"), "advance")
    assert site.http.post(f"/api/games/{game['id']}/test", json={"clue": "sea"}).status_code == 409
    assert secrets_in(site.http.get(f"/api/games/{game['id']}/hints").json()) == []


def test_a_rejected_clue_is_not_quoted_to_a_guesser(keyed_site, model):
    game = ClassicGame.deal("rhino")
    assassin = game.words[game.key.index("Assassin")]
    model.always({"clue": "jeopardy", "number": 1, "forecast": [assassin]})
    scene = keyed_site.move(keyed_site.deal(seat="guesser", table="solo"), "advance")
    [notice] = scene["turns"][0]["notices"]
    assert "rejected" in notice and assassin not in notice
    assert "jeopardy" not in json.dumps(scene).lower()


def test_an_illegal_move_changes_nothing(site):
    game = site.deal(seat="codemaster", table="solo")
    answer = site.send(game, "clue", clue=game["words"][0], number=1)
    assert game["words"][0] in answer.json()["error"]
    assert site.send(game, "guess", word=game["words"][0]).status_code == 409
    assert site.scene(game) == game


def test_a_finished_game_downloads_as_a_record(site):
    end = site.finish(site.deal())
    record = parse_record(site.http.get(f"/api/games/{end['id']}/record").json())
    assert record.over and record.result.won == end["outcome"]["won"]


def test_a_move_that_cannot_be_saved_is_not_made(site, monkeypatch):
    game = site.deal(seat="codemaster", table="solo")

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(files, "write_atomically", full)
    assert "No space left" in site.send(game, "clue", clue="ocean", number=1).json()["error"]
    assert site.scene(game) == game


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "not valid JSON"), ('{"format": "edamame-table", "version": 9}', "format version 9")],
)
def test_a_damaged_game_is_named_and_left_alone(site, content, cause):
    site.deal()
    path = site.data / "games" / "damaged.json"
    path.write_text(content)
    listing = site.http.get("/api/games").json()
    assert len(listing["games"]) == 1 and cause in listing["problems"][0]
    assert path.read_text() == content


@pytest.mark.parametrize(
    "text",
    [
        "whale, ice cream\nmoon;piano",
        "whale\tice cream\r\nmoon\tpiano",
        "Whale\nIce Cream\nMoon\nPiano",
    ],
)
def test_the_advisor_reads_a_pasted_board(site, text):
    words = site.http.post("/api/advisor/cards", json={"text": text}).json()["words"]
    assert words == ["WHALE", "ICE CREAM", "MOON", "PIANO"]


def test_renaming_a_list_never_overwrites_another(site):
    words = "\n".join(ClassicGame.deal(1).words)
    first, _ = (site.http.post(f"/api/wordlists?name={n}", content=words).json() for n in "ab")
    renamed = site.http.post(f"/api/wordlists?name=b&edits={first['id']}", content=words)
    assert renamed.status_code == 409
    assert [found["name"] for found in site.http.get("/api/status").json()["wordlists"]] == [
        "a",
        "b",
    ]


def test_a_servers_explanation_names_no_card_and_goes_when_the_model_answers(keyed_site, model):
    game = keyed_site.deal(seat="guesser", table="solo")
    model.always(error(400, f"Blocked by policy 7: {game['words'][0]}", "blocked"))
    game = keyed_site.move(game, "advance")
    assert game["faults"] and all("Blocked by policy 7" in fault for fault in game["faults"])
    assert game["words"][0] not in str([game["faults"], game["turns"][0]["notices"]])
    model.clear()
    while len(game["turns"]) < 2:
        action, details = keyed_site.next_move(game)
        game = keyed_site.move(game, action, **details)
    assert game["faults"] == []
