"""Word lists, copies of replay files, and other people's files in the data folder."""

import json
import shutil
from pathlib import Path

import pytest

from edamame.game.pool import default_pool
from edamame.web import limits
from tests.web.serving import Site

WORDS = list(default_pool()[:30])
FORMATS = Path(__file__).parents[1] / "formats"


def save(site, name, text, **query):
    return site.http.post("/api/wordlists", params={"name": name, **query}, content=text)


def words_of(site, saved):
    return site.http.get(f"/api/wordlists/{saved['id']}").json()["words"]


def test_renaming_a_list_never_overwrites_another(site):
    first, _ = (save(site, name, "\n".join(WORDS)).json() for name in "ab")
    assert save(site, "b", "\n".join(WORDS), edits=first["id"]).status_code == 409
    lists = site.http.get("/api/status").json()["wordlists"]
    assert [found["name"] for found in lists] == ["a", "b"]


def test_a_saved_list_is_never_guessed_at_again(site):
    for words in (["CARD", *WORDS], ["NAME", *WORDS], ["WORD", *WORDS, "AREA 51", "7 UP"]):
        saved = save(site, words[0], json.dumps(words)).json()
        assert words_of(site, saved) == words
        edited = save(site, f"new {words[0]}", "\n".join([*words, "elk, yak"]), edits=saved["id"])
        assert words_of(site, edited.json()) == [*words, "ELK", "YAK"]


def test_a_game_finds_its_list_after_a_rename_and_an_edit(site):
    saved = save(site, "old", "\n".join(WORDS)).json()
    setup = site.deal(wordlist="old")["setup"]
    save(site, "new", "\n".join([*WORDS, "yak"]), edits=saved["id"]).raise_for_status()
    assert site.deal(**{**setup, "seed": ""})["setup"]["wordlist"] == "new"
    assert "other words" in site.http.post("/api/games", json=setup).json()["error"]


def test_an_edit_of_a_list_that_has_changed_since_loses_neither(site):
    saved = save(site, "mine", "\n".join(WORDS)).json()
    opened = {"edits": saved["id"], "digest": saved["digest"]}
    save(site, "mine", "\n".join([*WORDS, "elk"]), **opened).raise_for_status()
    late = "\n".join([*WORDS, "yak"])
    assert "has changed since" in save(site, "mine", late, **opened).json()["error"]
    copy = save(site, "copy", late, **opened).json()
    assert [words_of(site, found)[-1] for found in (saved, copy)] == ["ELK", "YAK"]


def test_a_renamed_list_as_it_was_written_opens_whole(tmp_path):
    with Site(shutil.copytree(FORMATS / "v2" / "renamed_list", tmp_path / "data")) as site:
        game = site.deal(wordlist="animals")
    assert game["setup"]["wordlist"] == "beasts" and "OTTER" in game["words"]


def test_only_the_latest_replay_files_are_kept_and_each_once(site, monkeypatch):
    monkeypatch.setattr(limits, "REPLAY_FILES", 2)
    for name, file in (("a", "classic"), ("b", "duet"), ("../c", "duet"), ("d", "zero_clue")):
        content = (FORMATS / "v1" / f"{file}.json").read_bytes()
        site.http.post("/api/replays", params={"name": name}, content=content).raise_for_status()
    assert site.http.post("/api/replays", content="{").status_code == 400
    files = site.http.get("/api/replays").json()["files"]
    assert sorted(file["name"] for file in files) == [".._c", "d"]
    site.http.delete(f"/api/replays/{files[0]['id']}").raise_for_status()
    assert len(list((site.data / "replays").iterdir())) == 1


@pytest.mark.parametrize("content", ['{"weights": [1, 2]}', "my notes"])
def test_a_file_of_another_kind_is_never_replaced(site, content):
    saved = save(site, "mine", "\n".join(WORDS)).json()
    files = [site.data / "model.json", site.data / "wordlists" / f"{saved['id']}.json"]
    for file in files:
        file.write_text(content)
    assert "model.json" in site.http.put("/api/model", json={"primary_model": "x"}).json()["error"]
    assert site.http.delete("/api/model").is_error
    assert save(site, "mine", "\n".join(WORDS), replace=True).is_error
    save(site, "other", "\n".join(WORDS), edits=saved["id"]).raise_for_status()
    assert [file.read_text() for file in files] == [content, content]
