"""Controls stay put, and nothing that arrives by itself disturbs the player."""

import re
import threading

import pytest
from playwright.sync_api import expect

from edamame.chances import percent
from edamame.web import prediction
from tests.web.browsing import (
    KEY_IN_SIGHT,
    LAPTOP,
    PHONE,
    SMALL_PHONE,
    WIDE_FONTS,
    button,
    card,
    deal,
    out_of_sight,
    resize,
    scrolls_sideways,
    show,
)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_sudden_death_moves_no_control_and_keeps_the_selection(page, keyed_site, model, size):
    resize(page, size)
    game = keyed_site.move(keyed_site.deal(tokens=1, first="B"), "advance")
    show(page, keyed_site, game)
    places = [page.locator(".confirm").bounding_box(), button(page, "Stop guessing").bounding_box()]
    partner_may_answer = threading.Event()
    model.always(lambda request: partner_may_answer.wait(60) and None)
    # The player's own side says nothing of the partner's, so the record is asked.
    stored = keyed_site.stored_game(game)
    card(page, stored.words[stored.keys["B"].index("Bystander")]).click()
    page.locator(".confirm").click()
    expect(page.locator(".headline")).to_contain_text("Sudden death")
    expect(page.locator(".progress")).to_contain_text("reading the board", timeout=60_000)
    chosen = card(page, stored.agents_left("B")[0])
    chosen.click()
    partner_may_answer.set()

    expect(button(page, "Let it guess")).to_be_enabled(timeout=60_000)
    expect(chosen).to_have_attribute("aria-pressed", "true")
    expect(chosen).to_be_focused()
    assert page.locator(".confirm").bounding_box() == places[0]
    let = button(page, "Let it guess").bounding_box()
    assert all(let["x"] >= place["x"] + place["width"] for place in places)


@pytest.mark.parametrize("size", [LAPTOP, SMALL_PHONE])
def test_step_stays_put_and_a_keyless_spectator_sees_the_clues_that_lost(page, site, size):
    resize(page, size)
    show(page, site, site.deal(seat="spectator", table="teams"), paused=True)
    step = button(page, "Step")
    place = step.bounding_box()
    step.click()
    expect(page.locator(".caption .verdict")).to_be_visible()
    expect(page.locator(".card .mark[data-look='lexicon']").first).to_contain_text("lexicon's")
    expect(page.locator(".attempt", has_text="Runner-up").first).to_contain_text("should find")
    for version in (2, 3):
        assert step.bounding_box() == place and out_of_sight(page) == []
        step.press("Enter")
        page.locator(f".table[data-version='{version}']").wait_for()
    expect(step).to_be_focused()


def test_a_move_from_elsewhere_closes_no_explanation_and_takes_no_focus(page, site):
    game = site.deal(seat="codemaster", table="teams")
    while len(game["turns"]) < 2 or "clue" not in game["actions"]:
        action, details = site.next_move(game)
        game = site.move(game, action, **details)
    show(page, site, game)
    page.get_by_role("button", name="Show the gate's evidence").click()
    attempt = page.locator(".attempt").first
    attempt.focus()
    place = attempt.bounding_box()
    site.move(game, "clue", **site.next_move(game)[1])
    expect(page.locator(".turn").nth(2)).to_contain_text("Guessed", timeout=60_000)
    expect(attempt).to_be_focused()
    assert attempt.bounding_box() == place


def test_a_hidden_key_belongs_to_one_game_and_disables_nothing(page, site, monkeypatch):
    monkeypatch.setattr(prediction, "SAMPLES", 8)
    first = show(page, site, site.deal())
    button(page, "Hide key").click()
    page.reload()
    button(page, "Hint").click()
    page.locator(".suggestion").first.click()
    button(page, "Test it").click()
    expect(page.locator(".caption")).to_contain_text("most likely start with")
    expect(page.locator(KEY_IN_SIGHT)).to_have_count(0)
    button(page, "Show key").click()
    expect(page.locator(".caption")).to_contain_text("Assassin risk")
    button(page, "Hide key").click()
    button(page, "Pass").click()
    button(page, "Pass the turn").click()
    expect(page.locator(".log")).to_contain_text("Passed")
    show(page, site, site.deal())
    expect(page.locator(".card .edge[data-kind]")).to_have_count(25)
    button(page, "Hide key").click()
    show(page, site, first)
    expect(page.locator(".log")).to_contain_text("Passed")
    expect(page.locator(KEY_IN_SIGHT)).to_have_count(0)


def test_a_test_warns_of_the_assassin_first_and_never_while_the_key_is_hidden(
    page, keyed_site, model
):
    resize(page, PHONE)
    game = show(page, keyed_site, keyed_site.deal(seat="codemaster", table="solo"))
    key = dict(zip(game["words"], game["keys"]["Red"]))
    ours = [word for word in key if key[word] == "Red"][:3]
    assassin = next(word for word in key if key[word] == "Assassin")
    model.always({"guesses": [{"word": word, "confidence": 0.99} for word in (*ours, assassin)]})
    page.get_by_label("Your clue").fill("zoology")
    page.get_by_label("Number").select_option("4")
    button(page, "Test it").click()
    expect(page.locator(".caption p")).to_have_text(re.compile(f"^{assassin} is the assassin"))
    button(page, "Hide key").click()
    button(page, "More").click()
    expect(page.get_by_role("dialog")).to_contain_text(ours[0])
    told = " ".join(page.locator(".caption, .aside, dialog").all_text_contents())
    assert not re.search(f"assassin|your cards|{assassin}|{ours[1]}", told, re.IGNORECASE)
    expect(page.locator(".card .mark")).to_have_count(1)


def test_each_quick_click_on_step_is_a_move_and_each_game_stays_paused(page, site):
    first, second = (site.deal(seat="spectator", table="teams") for _ in range(2))
    show(page, site, first, paused=True)
    button(page, "Step").click(click_count=3)
    page.locator(".table[data-version='3']").wait_for()
    page.goto(f"{site.url}/#/game/{second['id']}")
    button(page, "Pause").click()
    show(page, site, first)
    page.locator(".table[data-version='3']").wait_for()
    expect(page.get_by_text("Paused.")).to_be_visible()
    assert site.scene(first)["version"] == 3


def test_the_keyboard_keeps_its_place_when_the_controls_change(page, site):
    game = show(page, site, site.deal())
    button(page, "Pass").press("Enter")
    button(page, "Pass the turn").press("Enter")
    page.get_by_text("Pick a card").wait_for()
    page.keyboard.press("ArrowRight")
    expect(card(page, game["words"][1])).to_be_focused()
    card(page, site.stored_game(game).agents_left("B")[0]).press("Enter")
    page.keyboard.press("Enter")
    expect(button(page, "Stop guessing")).to_be_enabled()
    button(page, "Stop guessing").press("Enter")
    expect(page.get_by_label("Your clue")).to_be_focused()


def test_the_page_and_the_terminal_state_a_chance_alike(page, site):
    page.goto(site.url)
    chances = [n / 2400 for n in range(2401)]
    stated = "async (all) => all.map((await import('/static/js/dom.js')).percent)"
    assert page.evaluate(stated, chances) == list(map(percent, chances))


def test_the_start_screen_shows_what_it_will_deal_with_deal_in_sight(page, site):
    deal(page, site, "Duet", tokens=2)
    button(page, "How to play").click()
    expect(page.get_by_role("dialog")).to_contain_text("in 2 turns")
    page.goto(f"{site.url}/#/")
    expect(page.locator("footer")).to_contain_text("2 beans")
    expect(page.locator(".help")).to_contain_text("in 2 turns")
    for size in (LAPTOP, PHONE):
        resize(page, size)
        expect(button(page, "Deal the cards")).to_be_in_viewport(ratio=1)


def test_zero_is_a_clue_of_its_own(page, site):
    game = show(page, site, site.deal(seat="codemaster", table="solo"))
    page.get_by_label("Your clue").fill("zoology")
    page.get_by_label("Number").select_option(label="0")
    expect(page.locator(".legality")).to_contain_text("none of ours")
    button(page, "Give clue").click()
    expect(page.locator(".turn .number")).to_have_text("0")
    assert site.stored_game(game).turns[0].none_of_ours


def test_an_unreadable_clue_is_questioned_before_the_turn_is_spent(page, site):
    game = show(page, site, site.deal(seat="codemaster", table="solo"))
    page.get_by_label("Your clue").fill("Zbrodkow")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("ZBRODKOW")
    button(page, "Think again").click()
    expect(page.locator(".legality")).to_have_attribute("data-state", "doubtful")
    button(page, "Hide key").click()
    expect(page.locator(".legality")).not_to_contain_text("ZBRODKOW")
    assert site.scene(game)["turns"] == []
    button(page, "Give clue").click()
    button(page, "Give it anyway").click()
    expect(page.locator(".turn .clue")).to_have_text("Zbrodkow", ignore_case=True)


def test_a_wrong_number_of_beans_is_shown_even_when_folded_away(page, site):
    page.goto(site.url)
    page.get_by_text("Policy and rules").click()
    page.get_by_label("Timer beans").fill("0")
    page.get_by_text("Policy and rules").click()
    button(page, "Deal the cards").click()
    expect(page.locator(".problem")).to_contain_text("Timer beans")
    expect(page.locator(".problem")).to_be_in_viewport()
    expect(page.get_by_label("Timer beans")).to_be_focused()


def test_a_new_duet_has_no_cap_whatever_an_older_page_remembered(page, site):
    page.add_init_script("""localStorage['edamame.1.setup'] = '{"capped": true}'""")
    assert site.scene(deal(page, site, "Duet"))["setup"]["capped"] is False


def test_back_closes_a_dialog_and_a_closed_one_costs_no_extra_back(page, site):
    deal(page, site, "Codemaster", "solo")
    button(page, "How to play").click()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".board")).to_be_visible()
    button(page, "Share board").click()
    expect(page.get_by_role("dialog")).to_contain_text("your own address")
    page.keyboard.press("Escape")
    page.evaluate("history.back()")
    expect(button(page, "Deal the cards")).to_be_visible()


def test_no_screen_scrolls_sideways_on_a_small_phone_with_wide_fonts(page, site):
    resize(page, SMALL_PHONE)
    page.add_init_script(WIDE_FONTS)
    game = site.finish(site.deal(seat="spectator", tokens=30, seed="w" * 60))["id"]
    for screen in ("", "advisor", "words", "games", f"game/{game}", f"replay/{game}"):
        page.goto(f"{site.url}/#/{screen}")
        page.locator("main h1:not([data-seen])").evaluate("title => title.dataset.seen = ''")
        assert not scrolls_sideways(page), screen
    page.locator("#model").click()
    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    assert not scrolls_sideways(page)


def test_no_token_or_mark_lies_over_the_text_of_a_duet_card(page, site):
    resize(page, LAPTOP)
    game = site.move(site.deal(first="B"), "advance")
    stored = site.stored_game(game)
    game = site.move(game, "guess", word=stored.words[stored.keys["B"].index("Bystander")])
    site.finish(game)
    page.goto(f"{site.url}/#/replay/{game['id']}")
    overlaid = """cards => cards.flatMap((card) => {
      const boxes = (parts) =>
        [...card.querySelectorAll(parts)].map((e) => e.getBoundingClientRect());
      const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
      const covered = boxes(".token, .mark")
        .some((a) => boxes(".name, .word").some((b) => meet(a, b)));
      return covered ? [card.dataset.word] : [];
    })"""
    for part in (".mark", ".token"):
        page.locator(f".card {part}").first.wait_for()
        assert page.locator(".card").evaluate_all(overlaid) == []
        button(page, "Next").click()
