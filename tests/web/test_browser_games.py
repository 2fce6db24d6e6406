"""Whole games in a real Chromium, played with the page's own controls."""

import json

import pytest
from playwright.sync_api import expect

from edamame.game.duet import DuetGame
from tests.web.leaks import secrets_in
from tests.web.serving import KEY

YOUR_MOVE = (
    ".ending, .clue-form, .confirm, .dock button:text-matches('Let it guess|lexicon.s clue')"
)


@pytest.fixture(params=["keyless", "model"])
def either_site(request):
    return request.getfixturevalue("site" if request.param == "keyless" else "keyed_site")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def record_traffic(page):
    bodies = []

    def keep(route):
        response = route.fetch()
        bodies.append((route.request.url, response.text()))
        route.fulfill(response=response)

    page.route("**/api/**", keep)
    return bodies


def deal(page, site, seat, table=None, tokens=None):
    page.goto(site.url)
    page.get_by_role("radio", name=seat).first.check()
    page.get_by_label("Board seed").fill("rhino")
    if table:
        page.get_by_label("Game", exact=True).select_option(table)
    if tokens:
        page.get_by_text("Policy and rules").click()
        page.get_by_label("Timer beans").fill(str(tokens))
    button(page, "Deal the cards").click()
    page.locator(".board").wait_for()
    return {"id": page.url.rpartition("/")[2]}


def play_to_the_end(page, site, game, *, idle):
    """An `idle` player passes and stops at once, which leads to sudden death."""
    while True:
        page.locator(YOUR_MOVE).first.wait_for(timeout=120_000)
        scene = site.scene(game)
        if scene["outcome"]:
            return scene
        if "advance" in scene["actions"] or not scene["actions"]:
            page.wait_for_timeout(20)
            continue
        action, details = ("let", {}) if "let" in scene["actions"] else site.next_move(scene)
        if idle:
            action = next((a for a in ("pass", "stop") if a in scene["actions"]), action)
        page.locator(f".table[data-version='{scene['version']}']").wait_for()
        if action == "clue":
            button(page, "Hint").click()
            page.locator(".suggestion").first.click()
            button(page, "Give clue").click()
        elif action == "pass":
            button(page, "Pass").click()
            button(page, "Pass the turn").click()
        elif action == "guess":
            page.locator(f".card[data-word='{details['word']}']").click()
            button(page, f"Guess {details['word']}").click()
        else:
            names = {"stop": "Stop guessing", "let": "Let it guess"}
            button(page, names.get(action, "Play the lexicon's clue")).click()
        page.locator(f".table:not([data-version='{scene['version']}'])").wait_for()


@pytest.mark.parametrize(
    ("seat", "table", "tokens"),
    [
        ("Duet", None, None),
        ("Duet", None, 2),
        ("Codemaster", "solo", None),
        ("Codemaster", "teams", None),
        ("Guesser", "solo", None),
        ("Guesser", "teams", None),
        ("Spectate", "teams", None),
        ("Spectate", "duet", None),
    ],
)
def test_a_whole_game(page, either_site, seat, table, tokens):
    bodies = record_traffic(page)
    game = deal(page, either_site, seat, table, tokens)
    end = play_to_the_end(page, either_site, game, idle=bool(tokens))

    expect(page.locator(".ending h2")).to_have_text(end["outcome"]["title"])
    expect(page.locator(".card .edge[data-kind='Assassin']")).to_have_count(6 if end["duet"] else 1)
    ai_clues = sum(bool(turn["clue"]) and turn["giver"] != "You" for turn in end["turns"])
    expect(page.locator(".log").get_by_text("Meant", exact=True)).to_have_count(ai_clues)
    assert bool(end["usage"]["models"]) == either_site.settings.has_model
    assert not tokens or len(end["turns"]) > tokens
    assert not any(KEY in body for _, body in bodies) and KEY not in page.content()

    if seat in ("Duet", "Guesser"):
        own_key = DuetGame.deal("rhino").keys["A"] if seat == "Duet" else None
        # A codemaster's hints are about their own side of the key.
        answers = [json.loads(body) for url, body in bodies if not url.endswith("/hints")]
        during = [answer for answer in answers if not answer.get("outcome")]
        assert len(during) > 5 and secrets_in(during, own_key) == []
        assert secrets_in(end, own_key), "the check must be able to see a key"


def test_a_spectator_pauses_steps_and_sees_the_evidence(page, keyed_site):
    game = keyed_site.deal(seat="spectator", table="solo", policy="simulate")
    page.add_init_script(f"sessionStorage['edamame.1.paused'] = '\"{game['id']}\"'")
    page.goto(f"{keyed_site.url}/#/game/{game['id']}")
    expect(page.get_by_text("Paused.")).to_be_visible()
    button(page, "Step").click()
    expect(page.locator(".verdict .stamp")).to_be_visible(timeout=60_000)
    for look in ("target", "literal", "broad"):
        expect(page.locator(f".card .mark[data-look='{look}']").first).to_be_visible()
    assert keyed_site.scene(game)["version"] == 1
    button(page, "Play").click()
    expect(page.locator(".ending")).to_be_visible(timeout=120_000)


def test_a_clue_is_explained_as_it_is_typed_and_tested_before_it_is_given(page, site):
    game = site.scene(deal(page, site, "Codemaster", "solo"))
    page.get_by_label("Your clue").fill(game["words"][0] + "s")
    expect(page.locator(".legality")).to_contain_text("Not allowed")
    expect(page.locator(".legality")).to_contain_text(game["words"][0])
    page.get_by_label("Your clue").fill("ocean")
    expect(page.locator(".legality")).to_contain_text("legal clue")
    button(page, "Test it").click()
    expect(page.get_by_text("assassin risk")).to_be_visible()
    assert site.scene(game)["version"] == 0


def test_the_key_can_be_hidden(page, site):
    deal(page, site, "Codemaster", "solo")
    expect(page.locator(".card .edge[data-kind]")).to_have_count(25)
    button(page, "Hide key").click()
    expect(page.locator(".card .edge[data-kind]")).to_have_count(0)
    assert "Assassin" not in page.locator(".board").inner_html()


def first_guess(page, site):
    game = deal(page, site, "Guesser", "solo")
    page.locator(".confirm").wait_for()
    return site.scene(game)


def test_a_guess_needs_confirming_and_a_double_click_makes_one(page, site):
    game = first_guess(page, site)
    page.locator(".card").first.dblclick()
    assert site.scene(game)["turns"][0]["guesses"] == []
    page.locator(".confirm").dblclick()
    expect(page.locator(".card:not([data-covered=''])")).to_have_count(1)
    assert sum(len(turn["guesses"]) for turn in site.scene(game)["turns"]) == 1


def test_a_guess_by_keyboard_is_announced(page, site):
    game = first_guess(page, site)
    page.locator(".card").first.focus()
    for key in ("ArrowRight", "ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    word = game["words"][6]
    expect(page.get_by_role("button", name=f"{word}, covered")).to_be_visible()
    assert site.scene(game)["turns"][0]["guesses"][0]["word"] == word


def test_a_reload_a_second_tab_and_a_restart_lose_nothing(page, site):
    first_guess(page, site)
    other = page.context.new_page()
    other.goto(page.url)
    page.locator(".card").first.click()
    page.locator(".confirm").click()
    covered = ".card:not([data-covered=''])"
    expect(other.locator(covered)).to_have_count(1)
    site.restart()
    page.reload()
    expect(page.locator(covered)).to_have_count(1)


def test_when_simulate_gives_up_the_player_chooses(page, keyed_site, model):
    model.always("refusal")
    game = keyed_site.deal(seat="guesser", table="solo", policy="simulate")
    page.goto(f"{keyed_site.url}/#/game/{game['id']}")
    expect(page.locator(".dock")).to_contain_text("the model refused", timeout=60_000)
    expect(button(page, "Try again")).to_be_visible()
    button(page, "Play the lexicon's clue").click()
    expect(page.locator(".log")).to_contain_text("The lexicon played instead")
