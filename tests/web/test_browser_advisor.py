"""The advisor, in a real Chromium."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, card, out_of_sight, resize

WORDS = "whale, ship, piano, shrak, knife, moon"
CARRY = """async ([old, words]) => {
  const { carryMarks } = await import("/static/js/marks.js");
  const read = (word) => ({ word: word.toUpperCase(), role: word < "a" ? "own" : "neutral" });
  const write = ({ word, role }) => (role === "own" ? word : word.toLowerCase());
  const { cards, lost } = carryMarks(old.map(read), words.map((word) => word.toUpperCase()));
  return [cards.map(write), lost.map(write)];
}"""


def lay_out(page, site, words):
    page.goto(f"{site.url}/#/advisor")
    page.get_by_label("The words on the board").fill(words)
    button(page, "Lay out the board").click()


def mark(page, marker, *words):
    page.get_by_role("radio", name=marker).check()
    for word in words:
        card(page, word).click()


def test_it_follows_a_real_table(page, site):
    lay_out(page, site, WORDS)
    mark(page, "Ours", "WHALE", "SHIP")
    expect(page.locator(".suggestion").first).to_contain_text("SHIP")
    mark(page, "Cover", "SHIP")
    page.get_by_label("Risk").fill("0")
    page.reload()
    expect(page.locator(".suggestion").first).to_contain_text("WHALE")
    expect(page.locator(".suggestion").first).not_to_contain_text("SHIP")
    expect(page.get_by_label("Risk")).to_have_value("0")


def test_a_risk_is_shown_only_for_a_known_assassin_which_a_correction_keeps(page, site):
    lay_out(page, site, WORDS)
    mark(page, "Ours", "WHALE")
    expect(page.locator(".log")).to_contain_text("No assassin is marked")
    expect(page.locator(".suggestions")).not_to_contain_text("%")
    mark(page, "Assassin", "SHRAK")
    expect(page.locator(".log")).to_contain_text("barely knows the assassin SHRAK")
    expect(page.locator(".suggestions")).not_to_contain_text("%")
    for words, choice in (
        ("a, b", "Cancel"),
        (WORDS.replace("shrak", "shark"), "Lay out the board"),
    ):
        button(page, "Edit words").click()
        page.get_by_label("The words on the board").fill(words)
        button(page, choice).click()
    expect(card(page, "SHARK")).to_have_attribute("data-kind", "Assassin")
    expect(page.locator(".suggestion").first).to_contain_text("assassin")


def test_marks_follow_their_cards_through_an_edit(page, site):
    page.goto(site.url)
    # A card in capitals is marked.
    for old, new, lost in [
        ("ant, SHRAK, cow, dog", "ant, SHARK, cow, dog", []),
        ("ant, BEE, cow, dog", "ant, WASP, cow, dog", []),
        ("ant, SHRAK, cow, dog", "elk, ant, cow, dog, SHARK", []),
        ("ant, CAT, bat, dog", "ant, CAP, bag, dog", []),
        ("ant, ice, CREAM, dog, elk", "ant, ICE CREAM, dog, elk", []),
        ("ant, BEE, cow, dog", "ant, cow, dog", ["BEE"]),
        ("ANT, BEE, cow, dog", "ant, moon, piano, ship", []),
    ]:
        carried = page.evaluate(CARRY, [old.split(", "), new.split(", ")])
        assert carried == [new.split(", "), lost], old


def test_a_wrong_count_a_repeat_and_a_split_card_are_flagged(page, site):
    lay_out(page, site, "whale ship piano ice cream whale")
    for flag in ("has 5 cards", "WHALE was typed more than once", "ICE and CREAM may be one"):
        expect(page.locator(".log")).to_contain_text(flag)
    button(page, "Make it ICE CREAM").click()
    expect(page.locator(".card .word")).to_have_text(["WHALE", "SHIP", "PIANO", "ICE CREAM"])


def test_two_tabs_lose_no_mark_and_a_new_board_has_none(page, site):
    resize(page, PHONE)
    lay_out(page, site, ", ".join(site.deal()["words"][:19]) + f", {WORDS}")
    other = page.context.new_page()
    card(page, "WHALE").wait_for()
    assert out_of_sight(page) == []
    other.goto(page.url)
    mark(page, "Ours", "WHALE")
    expect(card(other, "WHALE")).to_have_attribute("data-kind", "Agent")
    mark(other, "Assassin", "KNIFE")
    expect(card(page, "KNIFE")).to_have_attribute("data-kind", "Assassin")
    expect(card(page, "WHALE")).to_have_attribute("data-kind", "Agent")
    button(page, "New board").click()
    button(page, "Clear it").click()
    lay_out(page, site, WORDS)
    expect(other.locator(".card[data-kind='Civilian']")).to_have_count(6)


def test_the_marker_outlasts_an_edit_but_not_the_board(page, site):
    lay_out(page, site, WORDS)
    mark(page, "Ours", "WHALE")
    mark(page, "Assassin")
    for words, marker in (
        (WORDS.replace("shrak", "shark"), "Assassin"),
        ("ant, bee, cow", "Ours"),
    ):
        button(page, "Edit words").click()
        page.get_by_label("The words on the board").fill(words)
        button(page, "Lay out the board").click()
        expect(page.get_by_role("radio", name=marker)).to_be_checked()
