"""Saved games, replays and word lists, in a real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from edamame.arena.run import RunOptions, run_tournament
from edamame.game.pool import default_pool
from tests.arena.lineups import keyless
from tests.web.browsing import LAPTOP, PHONE, WIDE_FONTS, button, resize, show

MARKUP = "<img src=x onerror=alert(1)>"
LONG_WORDS = [f"{word} INTERCONTINENTAL" for word in default_pool() if len(word) < 6][:25]


def test_an_arena_game_replays_turn_by_turn(page, site, tmp_path):
    run_tournament(keyless(), range(2), RunOptions(tmp_path / "run.jsonl"))
    with (tmp_path / "run.jsonl").open("a") as results:
        results.write('{"record": {"form')
    page.goto(f"{site.url}/#/games")
    page.get_by_label("Game file").set_input_files(tmp_path / "run.jsonl")
    button(page, "Open the file").click()
    expect(page.locator(".rows li").first).to_contain_text("offline as codemaster")
    expect(page.locator(".warning")).to_contain_text("cut short")
    page.get_by_label("Seed").fill("1")
    expect(page.locator(".rows small")).to_contain_text(["seed 1"])
    page.get_by_role("link", name="Replay").first.click()
    expect(page.locator(".headline")).to_contain_text("Turn 1 of")
    expect(page.locator(".verdict .stamp")).to_be_visible()
    button(page, "Next").click()
    expect(page.locator(".card .mark").first).to_contain_text("Guess")
    site.restart()
    page.reload()
    expect(page.locator(".card .mark").first).to_contain_text("Guess")
    page.get_by_label("Moment").press("End")
    expect(page.locator(".caption")).to_contain_text("lower is better")
    page.get_by_role("link", name="Saved games").click()
    expect(page.locator(".rows")).to_contain_text("run.jsonl")


def test_a_shared_link_deals_the_same_board(page, site):
    game = site.deal(seat="codemaster", table="teams", seed="Two words & more")
    page.goto(f"{site.url}/#/game/{game['id']}")
    button(page, "Share board").click()
    other = page.context.new_page()
    other.goto(page.get_by_label("Link").input_value())
    other.get_by_role("radio", name="Duet").first.check()
    expect(other.locator(".notice")).to_contain_text("another key")
    other.get_by_role("radio", name="Guesser").check()
    button(other, "Deal the cards").click()
    expect(other.locator(".card .word")).to_have_text(game["words"])
    expect(other.locator(".bar h1")).to_contain_text("Guesser, against Blue")
    assert game["id"] not in other.url


@pytest.mark.parametrize("width", [340, 1280])
def test_a_saved_word_list_is_played_and_long_words_fit(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.add_init_script(WIDE_FONTS)
    page.goto(f"{site.url}/#/words")
    page.get_by_label("Name").fill(MARKUP)
    page.get_by_label("Words", exact=True).fill("\n".join(LONG_WORDS))
    button(page, "Save the list").click()
    expect(page.locator(".rows")).to_contain_text(MARKUP)
    site.restart()
    page.goto(site.url)
    page.get_by_label("Words", exact=True).select_option(MARKUP)
    button(page, "Deal the cards").click()
    expect(page.locator(".card .word")).to_contain_text(["INTERCONTINENTAL"] * 25)
    fits = "all => all.every(e => e.scrollWidth <= e.clientWidth + 1)"
    assert page.locator("html, .card .word").evaluate_all(fits)


def test_a_models_words_stay_text(page, keyed_site, model):
    model.always({"reasoning": MARKUP, "clue": MARKUP, "number": 1, "forecast": [MARKUP]})
    game = keyed_site.move(keyed_site.deal(seat="spectator", table="solo"), "advance")
    show(page, keyed_site, game, paused=True)
    page.locator(".attempt").first.click()
    expect(page.locator("blockquote")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_a_forecast_made_with_the_key_is_not_called_a_listeners(page, keyed_site):
    game = keyed_site.move(keyed_site.deal(seat="spectator", table="solo"), "advance")
    show(page, keyed_site, game, paused=True)
    expect(page.locator(".caption")).to_contain_text("The codemaster's forecast")
    expect(page.locator(".dock")).to_contain_text("1st, 2nd")
    expect(page.locator(".dock")).not_to_contain_text("listener")


def test_a_damaged_game_can_be_deleted(page, site):
    site.deal()
    (site.data / "games" / "my copy.json").write_text("{")
    page.goto(f"{site.url}/#/games")
    page.get_by_role("listitem").filter(has_text="my copy").get_by_text("Delete").click()
    button(page, "Delete it").click()
    expect(page.locator(".rows li")).to_have_count(1)
    assert len(list((site.data / "games").iterdir())) == 1


def test_a_table_of_words_is_previewed_and_its_column_chosen(page, site, tmp_path):
    words = default_pool()
    rows = [f"{n},{words[n]},{words[n + 100]}" for n in range(1, 31)]
    (tmp_path / "animals.csv").write_text("\n".join(["id,word,category", *rows]))
    page.goto(f"{site.url}/#/words")
    page.get_by_label("file").set_input_files(tmp_path / "animals.csv")
    expect(page.locator(".preview .chip")).to_have_text(list(words[1:31]))
    expect(page.locator(".preview")).to_contain_text("Left out")
    page.get_by_label("The column that holds the cards").select_option("3")
    expect(page.locator(".preview .chip")).to_have_text(list(words[101:131]))
    button(page, "Save the list").click()
    button(page, "Edit").click()
    expect(page.get_by_label("Words", exact=True)).to_have_value("\n".join(words[101:131]))
    page.get_by_label("Name").fill("beasts")
    button(page, "Save the list").click()
    expect(page.locator(".rows strong")).to_have_text(["beasts"])


def test_a_list_shows_its_end_survives_a_rename_and_plays_again(page, site, tmp_path):
    words = ["NAME", *default_pool()[:99]]
    (tmp_path / "long.json").write_text(json.dumps(words))
    page.goto(f"{site.url}/#/words")
    for removed in (True, False):
        page.get_by_label("file").set_input_files(tmp_path / "long.json")
        expect(page.locator(".preview .chip").last).to_have_text(words[-1])
        if removed:
            button(page, "Remove the file").click()
            expect(page.locator(".preview")).to_be_hidden()
            expect(page.get_by_label("Name")).to_have_value("")
    button(page, "Save the list").click()
    button(page, "Edit").click()
    game = site.move(site.deal(wordlist="long", first="B"), "advance")
    stored = site.stored_game(game)
    site.move(game, "guess", word=stored.words[stored.keys["B"].index("Assassin")])
    page.get_by_label("Name").fill("renamed")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("renamed")
    button(page, "Save the list").click()
    expect(page.locator(".rows .about")).to_have_text(["renamed100 words"])
    show(page, site, game)
    button(page, "Play again").click()
    expect(page.locator(".ending")).to_have_count(0)
    assert site.scene({"id": page.url.rpartition("/")[2]})["setup"]["wordlist"] == "renamed"


def test_a_game_names_the_cards_that_the_lexicon_barely_knows(page, site):
    resize(page, PHONE)
    words = "\n".join(["Zbrodkow", *default_pool()[:24]])
    site.http.post("/api/wordlists?name=odd", content=words).raise_for_status()
    show(page, site, site.deal(seat="codemaster", table="solo", wordlist="odd"))
    expect(page.locator(".caption")).to_contain_text("ZBRODKOW")


@pytest.mark.parametrize("content", [b"word\notter\nmaple", b"\x89PNG\x00\x00"])
def test_what_a_file_gave_is_brought_into_sight(page, site, tmp_path, content):
    resize(page, LAPTOP)
    (tmp_path / "words.csv").write_bytes(content)
    page.goto(f"{site.url}/#/words")
    page.get_by_label("file").set_input_files(tmp_path / "words.csv")
    expect(page.locator(".preview p")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(("source", "whose"), [("lexicon", "its own"), ("backup", "the model's")])
def test_only_a_models_figures_are_called_a_models(page, site, source, whose):
    page.goto(site.url)
    notes = """async (trace) =>
      (await import("/static/js/evidence.js")).guesserNotes(trace, () => null).textContent"""
    picks = [{"word": "WHALE", "confidence": 0.4, "calibrated": False}]
    assert f"by {whose}" in page.evaluate(notes, {"source": source, "picks": picks, "take": 1})
