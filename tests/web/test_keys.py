"""Where an API key may and may not go."""

import pytest

from edamame.settings import Settings
from edamame.testing import StandInServer
from tests.web.serving import KEY, Site

TYPED = "sk-typed-9876543210"


def one_clue(site):
    return site.move(site.deal(seat="guesser", table="solo"), "advance")


def test_the_environments_key_never_goes_to_a_typed_address(keyed_site, model):
    with StandInServer() as typed:
        keyed_site.http.put("/api/model", json={"base_url": typed.url}).raise_for_status()
        one_clue(keyed_site)
    assert typed.requests and KEY not in {request.key for request in typed.requests}
    keyed_site.http.delete("/api/model")
    one_clue(keyed_site)
    assert {request.key for request in model.requests} == {KEY}


def test_a_typed_key_does_not_follow_a_new_address(site, model):
    with StandInServer() as first:
        site.http.put("/api/model", json={"base_url": first.url, "api_key": TYPED})
        one_clue(site)
    site.http.put("/api/model", json={"base_url": model.url})
    one_clue(site)
    assert {request.key for request in first.requests} == {TYPED}
    assert model.requests and TYPED not in {request.key for request in model.requests}


def test_a_key_reaches_no_answer_file_or_log_even_when_the_provider_quotes_it(site, model, capfd):
    model.always("bad_key")
    typed = {"base_url": model.url, "api_key": TYPED}
    answers = [
        site.http.put("/api/model", json=typed).text,
        site.http.put("/api/model", json={**typed, "prices": TYPED}).text,
        site.http.put("/api/model", json={**typed, "primary_model": TYPED}).text,
        site.http.get("/api/status").text,
        str(game := one_clue(site)),
    ]
    assert "API key was refused" in game["turns"][0]["notices"][0]
    assert "lexicon played instead" in game["turns"][0]["notices"][0]
    files = [path.read_text("utf-8") for path in site.data.rglob("*.json")]
    assert len(files) == 2 and TYPED not in str([answers, files, capfd.readouterr()])


def test_after_a_restart_no_other_key_is_spent_in_a_typed_ones_place(keyed_site, model):
    keyed_site.http.put("/api/model", json={"api_key": TYPED})
    game = keyed_site.deal(seat="guesser", table="solo")
    keyed_site.restart()
    game = keyed_site.scene(game)
    assert "key you typed is gone" in game["stalled"]
    game = keyed_site.move(keyed_site.move(game, "offline"), "advance")
    assert game["turns"] and model.requests == []


def test_the_cost_follows_the_players_prices(keyed_site):
    game = one_clue(keyed_site)
    assert game["usage"]["cost"] is None
    used = game["usage"]["models"]
    prices = {model["model"]: {"input": 2, "output": 10} for model in used}
    keyed_site.http.put("/api/model", json={"prices": prices})
    cost = sum(2 * model["prompt_tokens"] + 10 * model["completion_tokens"] for model in used) / 1e6
    assert cost > 0 and abs(keyed_site.scene(game)["usage"]["cost"] - cost) < 1e-9


def test_each_role_has_its_own_server_key_and_options(site, model):
    with StandInServer() as second:
        typed = {
            "base_url": model.url,
            "api_key": TYPED,
            "primary_options": '{"temperature": 0.25}',
            "backup_base_url": second.url,
            "backup_api_key": KEY,
        }
        site.http.put("/api/model", json=typed).raise_for_status()
        model.always("bad_key")
        one_clue(site)
        assert {(r.key, r.body.get("temperature")) for r in model.requests} == {(TYPED, 0.25)}
        assert {(r.key, r.body.get("temperature")) for r in second.requests} == {(KEY, None)}

        moved = {"base_url": model.url, "backup_base_url": model.url + "/other"}
        saved = site.http.put("/api/model", json=moved).json()
    assert [role["key"] for role in saved["roles"]] == ["typed", "none", "none"]
    assert saved["dropped"] == [
        f"The key for {second.url} was dropped, since a key never goes to another address."
    ]


@pytest.mark.parametrize("address", ["base_url", "backup_base_url"])
def test_the_environments_backup_key_does_not_follow_a_typed_address(tmp_path, model, address):
    started = Settings(base_url=model.url, api_key=TYPED, backup_api_key=KEY)
    with Site(tmp_path, started) as site, StandInServer() as typed:
        site.http.put("/api/model", json={address: typed.url}).raise_for_status()
        site.move(site.deal(seat="guesser", table="solo", policy="simulate"), "advance")
    assert typed.requests and not {KEY, TYPED} & {request.key for request in typed.requests}


def test_a_key_in_any_other_box_is_refused_and_not_saved(site):
    key = "sk-proj-Abc123Def456Ghi789Jkl012"
    game = site.deal(seat="codemaster", table="solo")
    models = [
        {"listener_model": key},
        {"backup_base_url": f"http://127.0.0.1/{key}"},
        {"primary_options": f'{{"user": "{key}"}}'},
        {"prices": {key: {"input": 1, "output": 1}}},
    ]
    answers = [
        *(site.http.put("/api/model", json=choices) for choices in models),
        site.http.post("/api/games", json={"seed": key}),
        site.http.post(f"/api/wordlists?name={key}", content="\n".join(game["words"])),
        site.http.post("/api/wordlists?name=mine", content="\n".join([*game["words"], key])),
        site.http.post("/api/advisor/cards", json={"text": f"whale, {key}"}),
        site.send(game, "clue", clue=key),
    ]
    for answer in answers:
        assert "holds an API key" in answer.json()["error"] and key not in answer.text
    assert len(list(site.data.rglob("*.json"))) == 1


def test_a_request_names_nothing_to_load(site):
    for setting in ("gate", "choose_clue", "choose_guesses", "prompts", "notes", "lexicon"):
        assert site.http.put("/api/model", json={setting: "mine.py:gate"}).status_code == 422
        assert site.http.post("/api/games", json={setting: "mine.py:gate"}).status_code == 422
