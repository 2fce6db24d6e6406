"""What the page shows or sends goes when its game, its settings or its cause does."""

import json

from playwright.sync_api import expect

from tests.web.browsing import KEY_IN_SIGHT, box, button, card, second_tab, show
from tests.web.serving import KEY


def test_two_tabs_on_one_game(page, site):
    game = show(page, site, site.deal())
    other = second_tab(page)
    expect(other.locator(KEY_IN_SIGHT)).to_have_count(25)
    button(page, "Hide key").click()
    expect(other.locator(KEY_IN_SIGHT)).to_have_count(0)

    button(other, "Pass").click()
    button(page, "Pass").click()
    button(page, "Pass the turn").click()
    expect(other.get_by_role("dialog")).to_have_count(0)
    expect(other.locator("#toast")).to_contain_text("no longer stands")

    agent = site.stored_game(game).agents_left("B")[0]
    for tab in (page, other):
        tab.get_by_text("Pick a card").wait_for()
        card(tab, agent).click()
    button(other, f"Guess {agent}").click()
    expect(card(page, agent)).to_have_attribute("data-covered", "Agent")
    expect(page.locator(".confirm")).to_have_text("Guess")
    assert [len(turn["guesses"]) for turn in site.scene(game)["turns"]] == [0, 1]

    other.get_by_role("link", name="Saved games").click()
    button(other, "Delete").click()
    button(other, "Delete it").click()
    expect(page.locator(".dock")).to_contain_text("deleted")
    expect(button(page, "Stop guessing")).to_be_disabled()


def test_a_test_goes_with_its_teammate_and_the_desk_is_off_while_it_runs(page, keyed_site, model):
    show(page, keyed_site, keyed_site.deal(seat="codemaster", table="solo", policy="offline"))
    box(page, "Your clue").fill("ocean")
    box(page, "Number").select_option("3")
    page.reload()
    expect(box(page, "Your clue")).to_have_value("ocean")
    expect(box(page, "Number")).to_have_value("3")
    button(page, "Test it").click()
    expect(page.locator(".aside")).to_contain_text("this is what will happen")

    def change_ai(policy):
        button(page, "Change AI").click()
        box(page, "AI policy").select_option(policy)
        button(page, "Use in this game").click()
        expect(page.get_by_role("dialog")).to_have_count(0)

    change_ai("forecast")
    expect(page.locator(".aside, .card .mark")).to_have_text([""])
    model.always("hang")
    button(page, "Test it").click()
    expect(button(page, "Give clue")).to_be_disabled()
    expect(page.locator(".dock")).to_contain_text("reading the board")
    change_ai("offline")
    expect(button(page, "Give clue")).to_be_enabled()
    expect(page.locator(".aside, .card .mark")).to_have_text([""])
    expect(box(page, "Your clue")).to_have_value("ocean")


def test_an_older_dialog_wipes_nothing_and_a_key_is_kept_only_if_it_can_be(page, site, model):
    page.goto(site.url)
    page.locator("#model").click()
    box(page, "Backup model").fill("mine")
    prices = {"big": {"input": 2, "output": 8}}
    typed = {"base_url": model.url, "api_key": KEY, "primary_model": "big", "prices": prices}
    site.http.put("/api/model", json=typed).raise_for_status()
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("changed elsewhere")
    expect(box(page, "Server address")).to_have_value(model.url)

    page.get_by_label("Keep it in this tab").check()
    button(page, "Save").click()
    expect(page.locator("dialog .problem")).to_contain_text("type it again")
    box(page, "API key").fill(KEY)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    saved = site.http.get("/api/status").json()["model"]
    assert saved["has_typed_key"] and saved["address"] == model.url
    assert (saved["typed"]["prices"], saved["typed"]["backup_model"]) == (prices, "mine")
    assert KEY in page.evaluate("JSON.stringify(sessionStorage)")

    other = second_tab(page)
    other.locator("#model").click()
    box(other, "API key").fill(f"{KEY}-newer")
    button(other, "Save").click()
    expect(other.get_by_role("dialog")).to_have_count(0)
    site.restart()
    expect(page.locator("#model")).to_contain_text("Key needed")
    assert KEY not in page.evaluate("JSON.stringify(sessionStorage)")


def test_every_screen_recovers_from_an_outage_by_itself(page, site):
    board = {"cards": [{"word": word, "role": "neutral"} for word in ("WHALE", "PIANO")]}
    clue = site.good_clue(show(page, site, site.deal(seat="codemaster", table="solo")))
    page.evaluate("text => localStorage['edamame.1.advisor'] = text", json.dumps(board))
    advisor, home = page.context.new_page(), page.context.new_page()
    for tab, screen, part in ((advisor, "advisor", ".brushes"), (home, "", ".modes")):
        tab.goto(f"{site.url}/#/{screen}")
        tab.locator(part).wait_for()

    with site.stopped():
        box(page, "Your clue").fill(clue)
        expect(page.locator(".dock")).to_contain_text("Waiting for the server")
        expect(button(page, "Give clue")).to_be_disabled()
        card(advisor, "WHALE").click()
        expect(advisor.locator(".log")).to_contain_text("does not answer")
        button(home, "Deal the cards").click()
        expect(home.locator(".problem")).to_contain_text("does not answer")
    expect(page.locator(".legality")).to_contain_text("legal clue")
    expect(advisor.locator(".suggestion").first).to_contain_text("WHALE")
    for tab in (page, advisor, home):
        expect(tab.locator("body")).not_to_contain_text("does not answer")

    with site.stopped():
        home.get_by_role("link", name="Saved games").click()
        expect(home.locator("h1")).to_have_text("Nothing to show")
    expect(home.locator("h1")).to_have_text("Saved games")
