"""Whole games in a real Chromium, played with the page's own controls."""

import json

import pytest
from playwright.sync_api import expect

from edamame.game.duet import DuetGame
from tests.web.browsing import (
    LAPTOP,
    PHONE,
    SMALL_PHONE,
    WIDE_FONTS,
    button,
    card,
    deal,
    out_of_sight,
    play_to_the_end,
    resize,
    show,
)
from tests.web.leaks import secrets_in
from tests.web.serving import KEY


def record_traffic(page):
    """Returns a function that gives the address and the text of each answer so far."""
    page.add_init_script("""
      const ask = window.fetch;
      window.answers = [];
      window.fetch = async (url, options) => {
        const response = await ask(url, options);
        answers.push([url, await response.clone().text()]);
        return response;
      };""")
    return lambda: page.evaluate("answers")


@pytest.mark.parametrize(
    ("seat", "table", "tokens", "server", "size"),
    [
        ("Duet", None, 5, "site", PHONE),
        ("Duet", None, 2, "keyed_site", LAPTOP),
        ("Duet", None, 2, "site", SMALL_PHONE),
        ("Codemaster", "solo", None, "site", LAPTOP),
        ("Codemaster", "teams", None, "keyed_site", SMALL_PHONE),
        ("Guesser", "solo", None, "keyed_site", PHONE),
        ("Guesser", "teams", None, "site", LAPTOP),
        ("Spectate", "teams", None, "site", SMALL_PHONE),
        ("Spectate", "duet", 3, "keyed_site", PHONE),
    ],
)
def test_a_whole_game_with_no_card_or_control_covered(
    page, request, seat, table, tokens, server, size
):
    site = request.getfixturevalue(server)
    resize(page, size)
    if size == SMALL_PHONE:
        page.add_init_script(WIDE_FONTS)
    blind = seat in ("Duet", "Guesser")
    traffic = record_traffic(page)
    game = deal(page, site, seat, table, tokens)
    end = play_to_the_end(page, site, game, idle=tokens == 2)
    bodies = traffic()

    expect(page.locator(".ending h2")).to_have_text(end["outcome"]["title"])
    expect(page.locator(".card .edge[data-kind='Assassin']")).to_have_count(6 if end["duet"] else 1)
    ai_clues = sum(bool(turn["clue"]) and turn["giver"] != "You" for turn in end["turns"])
    expect(page.locator(".log").get_by_text("Meant", exact=True)).to_have_count(ai_clues)
    expect(page.locator(".card.fatal .word")).to_have_text([end["fatal"]] if end["fatal"] else [])
    assert bool(end["usage"]["models"]) == site.settings.has_model
    assert tokens != 2 or len(end["turns"]) > tokens
    assert not any(KEY in body for _, body in bodies) and KEY not in page.content()

    if blind:
        own_key = DuetGame.deal("rhino").keys["A"] if seat == "Duet" else None
        # A codemaster's hints are about their own side of the key.
        answers = [json.loads(body) for url, body in bodies if not url.endswith("/hints")]
        during = [answer for answer in answers if not answer.get("outcome")]
        assert len(during) > 5 and secrets_in(during, own_key) == []
        assert secrets_in(end, own_key), "the check must be able to see a key"


def test_a_whole_duet_with_a_model_through_test_it_and_sudden_death(page, keyed_site, model):
    resize(page, PHONE)
    site, game = keyed_site, deal(page, keyed_site, "Duet", tokens=2)
    stored = site.stored_game(game)

    def sure_guesser(request):
        """Takes one agent for a clue, and all in turn in sudden death, so the game is won."""
        if request.task != "guess":
            return None
        now = site.stored_game(game)
        agents = now.agents_left("A")[: None if now.phase == "sudden death" else 1]
        return {"guesses": [{"word": word, "confidence": 0.95} for word in agents]}

    model.always(sure_guesser)
    page.get_by_label("Your clue").fill("zoology")
    page.get_by_label("Number").select_option("1")
    button(page, "Test it").click()
    taken = stored.agents_left("A")[0]
    expect(page.locator(".caption")).to_contain_text("Asked once, the model took")
    button(page, "Give clue").click()
    page.get_by_text("Pick a card").wait_for()
    scene = site.scene(game)
    assert scene["turns"][0]["guesses"][0]["word"] == taken

    def guess_an_agent():
        word = site.stored_game(game).agents_left("B")[0]
        card(page, word).click()
        button(page, f"Guess {word}").click()
        expect(card(page, word)).to_have_attribute("data-covered", "Agent")

    guess_an_agent()
    button(page, "Stop guessing").click()
    expect(page.locator(".headline")).to_contain_text("Sudden death")
    earlier = page.locator(".earlier li", has_text=scene["turns"][1]["clue"])
    expect(earlier).to_be_in_viewport(ratio=1)
    expect(page.locator(".dock")).to_contain_text("% sure")
    assert out_of_sight(page) == []
    while site.stored_game(game).agents_left("B"):
        guess_an_agent()
    expect(page.locator(".dock")).to_contain_text("only your partner guesses")
    end = play_to_the_end(page, site, game, idle=False)
    expect(page.locator(".ending")).to_contain_text("All 15 agents were found, in sudden death")
    assert [turn["notices"] for turn in end["turns"] if turn["notices"]] == []
    assert end["turns"][1]["evidence"]["source"] == "primary"


def test_a_spectator_pauses_steps_and_sees_the_evidence(page, keyed_site):
    game = keyed_site.deal(seat="spectator", table="solo", policy="simulate")
    show(page, keyed_site, game, paused=True)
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
    page.get_by_label("Your clue").fill(site.good_clue(game))
    expect(page.locator(".legality")).to_contain_text("legal clue")
    button(page, "Test it").click()
    expect(page.get_by_text("assassin risk this turn")).to_be_visible()
    expect(page.locator(".caption")).to_contain_text("Your teammate will take")
    assert site.scene(game)["version"] == 0


def first_guess(page, site):
    game = deal(page, site, "Guesser", "solo")
    page.get_by_text("Pick a card").wait_for()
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
