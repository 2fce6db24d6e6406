"""The model dialog, and models in a game, in a real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from edamame.settings import Settings
from tests.web.browsing import LAPTOP, PHONE, box, button, resize, show
from tests.web.serving import KEY


@pytest.mark.parametrize("keep", [False, True])
def test_a_typed_key_is_kept_in_the_tab_only_on_request(page, site, model, keep):
    page.goto(site.url)
    page.get_by_role("button", name="Add a model").click()
    box(page, "API key").fill(KEY)
    box(page, "Server address").fill(model.url)
    page.get_by_label("Keep it in this tab").set_checked(keep)
    button(page, "List its models").click()
    expect(page.locator("datalist option")).to_have_count(2, timeout=60_000)
    box(page, "Primary model").fill("any-name")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator("#model")).to_contain_text("Stand-in for any-name")

    assert KEY not in json.dumps(page.context.storage_state())
    assert (KEY in page.evaluate("JSON.stringify(sessionStorage)")) == keep
    site.restart()
    page.reload()
    expect(page.locator("#model")).to_contain_text("any-name" if keep else "Key needed")


def test_prices_stay_with_their_model_and_a_dropped_key_is_told(page, site, model):
    resize(page, LAPTOP)
    prices = {"big": {"input": 2, "output": 8}}
    typed = {"base_url": model.url, "api_key": KEY, "primary_model": "big", "prices": prices}
    site.http.put("/api/model", json=typed).raise_for_status()
    page.goto(site.url)
    page.get_by_role("button", name="big").click()
    box(page, "Primary model").fill("small")
    expect(box(page, "small, input price")).to_have_value("")
    box(page, "small, input price").fill("1")
    button(page, "Save").click()
    expect(page.locator("dialog .problem")).to_contain_text("both prices of small")
    page.locator("dialog .problem").click()  # which fails if anything lies over it
    box(page, "small, output price").fill("0")
    box(page, "Server address").fill(f"{model.url}/other")
    expect(page.get_by_role("dialog")).to_contain_text(f"The key for {model.url} is dropped")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_contain_text("was dropped")
    saved = site.http.get("/api/status").json()["model"]["typed"]["prices"]
    assert saved == {**prices, "small": {"input": 1, "output": 0}}


@pytest.mark.parametrize("at_once", [True, False])
def test_a_game_switches_to_a_model_added_in_mid_game(page, site, model, at_once):
    show(page, site, site.deal(seat="spectator", table="solo"), paused=True)
    page.locator("#model").click()
    box(page, "Server address").fill(model.url)
    page.get_by_label("take over from the lexicon").set_checked(at_once)
    button(page, "Save").click()
    if not at_once:
        expect(page.locator("#model")).to_contain_text("Not in use")
        button(page, "Change AI").click()
        box(page, "AI policy").select_option("forecast")
        button(page, "Use in this game").click()
    expect(page.locator(".bar")).to_contain_text("forecast")
    expect(page.locator("#model")).not_to_contain_text("Not in use")
    button(page, "Step").click()
    expect(page.locator(".bill")).to_contain_text(Settings.primary_model, timeout=60_000)


def test_a_hung_request_can_be_skipped_and_its_cost_is_marked_as_estimated(page, keyed_site, model):
    model.always("hang")
    prices = {
        name: {"input": 1, "output": 1} for name in (Settings.primary_model, Settings.backup_model)
    }
    keyed_site.http.put("/api/model", json={"prices": prices})
    show(page, keyed_site, keyed_site.deal(seat="guesser", table="solo"))
    button(page, "Skip the wait").click()
    expect(page.locator(".log")).to_contain_text("you skipped the wait", timeout=30_000)
    expect(page.locator(".bill p", has_text="Cost")).to_contain_text("estimated")
    expect(button(page, "Hint")).to_be_enabled()


def test_a_fault_gives_the_next_step_and_goes_when_the_settings_change(page, keyed_site, model):
    model.always("unknown_model")
    show(page, keyed_site, keyed_site.deal(seat="codemaster", table="solo"))
    box(page, "Your clue").fill("ocean")
    button(page, "Give clue").click()
    expect(page.locator(".caption")).to_contain_text("Check the model's name", timeout=60_000)
    expect(page.locator(".caption")).to_contain_text("does not exist")
    button(page, "Hide key").click()
    expect(page.locator("main")).not_to_contain_text("does not exist")
    page.locator("#model").click()
    box(page, "Primary model").fill("another")
    button(page, "Save").click()
    expect(page.locator(".caption")).not_to_contain_text("Check the model's name")


def try_a_clue(page, site):
    resize(page, PHONE)
    show(page, site, site.deal(seat="codemaster", table="solo"))
    box(page, "Your clue").fill("ocean")
    button(page, "Test it").click()


def test_the_lexicons_guesses_are_not_passed_off_as_a_models(page, keyed_site, model):
    model.always("no_credit")
    try_a_clue(page, keyed_site)
    expect(page.locator(".caption")).to_contain_text("No model answered. The lexicon took")
    expect(page.locator(".figures")).to_contain_text("Not known")


def test_a_verdict_does_not_hide_a_fault(page, keyed_site, model):
    resize(page, PHONE)
    model.always("no_credit")
    game = keyed_site.move(keyed_site.deal(seat="spectator", table="solo"), "advance")
    show(page, keyed_site, game, paused=True)
    expect(page.locator(".caption .verdict")).to_be_visible()
    button(page, "Fault").click()
    expect(page.get_by_role("dialog")).to_contain_text("Add credit")


def test_models_that_fail_alike_share_a_line(page, keyed_site, model):
    model.always("no_credit")
    show(page, keyed_site, keyed_site.deal(seat="guesser", table="solo"))
    both = f"{Settings.primary_model} and {Settings.backup_model}: the account has no credit"
    expect(page.locator(".fault")).to_contain_text(both)
    expect(page.locator(".fault p")).to_have_count(1)


def test_the_time_waited_is_in_sight_on_a_phone(page, keyed_site, model):
    model.always("hang")
    try_a_clue(page, keyed_site)
    button(page, "Skip the wait").wait_for()
    assert page.locator(".say > .text").evaluate("e => e.scrollHeight <= e.clientHeight + 1")
    expect(page.locator(".progress .seconds")).to_be_in_viewport(ratio=0.9)
    button(page, "Skip the wait").click()
    expect(page.locator(".caption")).to_contain_text("No model answered")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_an_error_in_the_dialog_scrolls_nothing_away_and_covers_no_focus(page, site, size):
    resize(page, size)
    page.goto(site.url)
    page.get_by_role("button", name="Add a model").click()
    address = box(page, "Server address")
    address.fill("no address")
    place = address.bounding_box()
    address.press("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("must be an address")
    assert address.bounding_box() == place
    while not button(page, "Save").evaluate("save => save === document.activeElement"):
        focused = page.locator(":focus").bounding_box()
        assert focused["y"] + focused["height"] <= page.locator("dialog footer").bounding_box()["y"]
        page.keyboard.press("Tab")
