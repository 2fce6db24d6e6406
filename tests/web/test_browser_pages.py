"""The advisor, replays, word lists and the model dialog, in a real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from edamame.arena.tournament.run import RunOptions, run_tournament
from edamame.game.pool import default_pool
from tests.arena.tournament.lineups import keyless
from tests.web.serving import KEY
from tests.web.test_browser_games import button

MARKUP = "<img src=x onerror=alert(1)>"
LONG_WORDS = [f"{word} INTERCONTINENTAL" for word in default_pool() if len(word) < 6][:25]


def test_the_advisor_follows_a_real_table(page, site):
    page.goto(f"{site.url}/#/advisor")
    page.get_by_label("The words on the board").fill("whale, ship, piano, ice cream, knife, moon")
    button(page, "Lay out the board").click()
    for word in ("WHALE", "SHIP"):
        page.locator(f".card[data-word='{word}']").click()
    expect(page.locator(".suggestion").first).to_contain_text("SHIP")
    expect(page.locator(".suggestion").first).to_contain_text("WHALE")
    page.get_by_role("radio", name="Cover").check()
    page.locator(".card[data-word='SHIP']").click()
    page.get_by_label("Risk").fill("0")
    page.reload()
    expect(page.locator(".suggestion").first).to_contain_text("WHALE")
    expect(page.locator(".suggestion").first).not_to_contain_text("SHIP")
    expect(page.get_by_label("Risk")).to_have_value("0")


def test_an_arena_game_replays_turn_by_turn(page, site, tmp_path):
    run_tournament(keyless(), range(2), RunOptions(tmp_path / "run.jsonl"))
    page.goto(f"{site.url}/#/games")
    page.get_by_label("Game file").set_input_files(tmp_path / "run.jsonl")
    button(page, "Open the file").click()
    page.get_by_role("link", name="Replay").nth(1).click()
    expect(page.locator(".headline")).to_contain_text("Turn 1 of")
    expect(page.locator(".verdict .stamp")).to_be_visible()
    button(page, "Next").click()
    expect(page.locator(".card .mark").first).to_contain_text("Guess")
    page.get_by_label("Moment").press("End")
    expect(page.locator(".headline")).to_contain_text("The score is")


def test_a_shared_link_deals_the_same_board(page, site):
    game = site.deal(seat="codemaster", table="teams", seed="Two words & more")
    page.goto(f"{site.url}/#/game/{game['id']}")
    button(page, "Share board").click()
    other = page.context.new_page()
    other.goto(page.get_by_label("Link").input_value())
    button(other, "Deal the cards").click()
    expect(other.locator(".card .word")).to_have_text(game["words"])
    assert game["id"] not in other.url


@pytest.mark.parametrize("width", [340, 1280])
def test_a_saved_word_list_is_played_and_long_words_fit(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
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
    page.add_init_script(f"sessionStorage['edamame.1.paused'] = '\"{game['id']}\"'")
    page.goto(f"{keyed_site.url}/#/game/{game['id']}")
    page.locator(".attempt").first.click()
    expect(page.locator("blockquote")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.parametrize("keep", [False, True])
def test_a_typed_key_is_kept_in_the_tab_only_on_request(page, site, model, keep):
    page.goto(site.url)
    page.get_by_role("button", name="Add a model").click()
    page.get_by_label("API key").fill(KEY)
    page.get_by_label("Server address").fill(model.url)
    page.get_by_label("Keep it in this tab").set_checked(keep)
    button(page, "List its models").click()
    expect(page.locator("datalist option")).to_have_count(2, timeout=60_000)
    page.get_by_label("Primary model", exact=True).fill("any-name")
    button(page, "Save").click()
    expect(page.locator("#model")).to_contain_text("any-name")

    assert KEY not in json.dumps(page.context.storage_state())
    assert (KEY in page.evaluate("JSON.stringify(sessionStorage)")) == keep
    site.restart()
    page.reload()
    expect(page.locator("#model")).to_contain_text("any-name" if keep else "Key needed")
