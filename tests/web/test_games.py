import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from edamame.engine.record_file import parse_record
from edamame.game.classic import ClassicGame
from edamame.settings import Settings
from edamame.testing.script import error
from edamame.web import files
from tests.web.leaks import secrets_in
from tests.web.serving import Site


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


@pytest.mark.parametrize(
    ("seed", "name"), [("s79", "VERMEER"), ("s40", "ZIDANE"), ("s1", "ERDOGAN")]
)
def test_a_name_may_be_given_after_a_warning_that_the_partner_could_only_guess(site, seed, name):
    game = site.deal(seed=seed)
    check = site.http.post(f"/api/games/{game['id']}/check", json={"clue": name}).json()
    assert check["legal"] and name in check["warning"]
    assert site.move(game, "clue", clue=name)["turns"]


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


@pytest.mark.parametrize("status", [400, 404, 429, 500])
@pytest.mark.parametrize("setup", [{"seat": "guesser", "table": "solo"}, {"first": "B"}])
def test_a_guesser_is_shown_none_of_a_servers_words(tmp_path, model, status, setup):
    def quote(request):
        return error(status, f"Blocked by policy 7: {json.dumps(request.facts).lower()}", "blocked")

    model.always(quote)
    with Site(tmp_path, Settings(base_url=model.url, move_requests=2)) as site:
        game = site.move(site.deal(**setup), "advance")
    assert game["faults"] and f"HTTP {status}" in game["faults"][0] and game["words_withheld"]
    assert "policy 7" not in json.dumps(game)


def test_a_servers_explanation_goes_when_the_model_answers(keyed_site, model):
    game = keyed_site.deal(seat="spectator", table="solo")
    model.always(error(400, "Blocked by policy 7", "blocked"))
    game = keyed_site.move(game, "advance")
    assert game["faults"] and game["server_said"] == ["Blocked by policy 7"]
    model.clear()
    while len(game["turns"]) < 2:
        game = keyed_site.move(game, "advance")
    assert game["faults"] == game["server_said"] == []


def use_policy(site, game, policy):
    changed = site.http.put(f"/api/games/{game['id']}/policy", json={"policy": policy})
    return changed.raise_for_status().json()


def test_each_ai_is_credited_with_its_own_moves(keyed_site):
    game = keyed_site.deal(seat="spectator", table="solo", policy="forecast")
    game = use_policy(keyed_site, keyed_site.move(game, "advance"), "offline")
    end = keyed_site.finish(game)
    seats = keyed_site.http.get(f"/api/games/{end['id']}/record").json()["seats"]
    assert seats["Red codemaster"]["policy"] == "forecast, then offline"
    assert seats["Red guesser"]["policy"] == "offline"
    assert end["played_by"] == "forecast, then offline"
    assert end["turns"][-1]["policy"] == "offline"


@pytest.mark.parametrize("remedy", ["retry", "policy", "settings"])
def test_no_clue_passed_goes_with_its_cause(keyed_site, model, remedy):
    model.always("refusal")
    game = keyed_site.deal(seat="guesser", table="solo", policy="simulate")
    game = keyed_site.move(game, "advance")
    assert "No clue passed" in game["stalled"]
    model.clear()
    if remedy == "policy":
        use_policy(keyed_site, game, "offline")
    elif remedy == "settings":
        keyed_site.http.put("/api/model", json={"primary_model": "another"})
    game = keyed_site.move(keyed_site.scene(game), "retry" if remedy == "retry" else "advance")
    assert game["turns"] and "No clue" not in json.dumps(game)


@pytest.mark.parametrize("remedy", ["policy", "settings", "delete"])
def test_a_hung_model_blocks_no_remedy(keyed_site, model, remedy):
    asked = threading.Event()
    model.always(lambda request: asked.set() or "hang")
    game = keyed_site.deal(seat="guesser", table="solo")
    table = keyed_site.send(game, "advance")
    assert asked.wait(60) and table.json()["thinking"]
    worker = next(thread for thread in threading.enumerate() if thread.name.endswith(game["id"]))
    if remedy == "delete":
        keyed_site.http.delete(f"/api/games/{game['id']}").raise_for_status()
        worker.join()
        assert list((keyed_site.data / "games").iterdir()) == []
        return
    if remedy == "policy":
        use_policy(keyed_site, game, "offline")
    else:
        keyed_site.http.put("/api/model", json={"primary_model": "another"})
    assert keyed_site.scene(game)["actions"] == ["advance"]
    worker.join()
    game = keyed_site.scene(game)
    assert game["turns"] == [] and game["usage"]["models"], "the move is dropped, but billed"
