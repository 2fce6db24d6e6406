"""Use the page as a player does, and look at what is in sight."""

LAPTOP, PHONE, SMALL_PHONE = (1366, 625), (390, 720), (340, 640)

KEY_IN_SIGHT = ".card .edge[data-kind], .aside [data-kind], dialog [data-kind]"
YOUR_MOVE = (
    ".ending, .dock button:not([aria-disabled]):text-matches('^(Hint|Let it guess|Play the lex)')"
)
# Wider than any usual font, on any machine.
WIDE_FONTS = """
const sheet = new CSSStyleSheet();
sheet.replaceSync('* { font-family: Verdana, "DejaVu Sans", monospace !important; }');
document.adoptedStyleSheets = [sheet];
"""
_OUT_OF_SIGHT = """() => {
  const problems = document.documentElement.scrollWidth > innerWidth ? ["the page's right"] : [];
  document.querySelector(".dock").removeAttribute("data-settling");
  const parts = document.querySelectorAll(".card, .caption, .dock :is(button, a, input, select)");
  for (const part of parts) {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const points = [[x, y], [x, bottom - 2], [left + 2, y], [right - 2, y], [x, top + 2]];
    const covered = points.some((point) => !part.contains(document.elementFromPoint(...point)));
    if (covered || scrollY) problems.push(part.textContent || part.outerHTML);
  }
  return problems;
}"""


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def out_of_sight(page):
    """Each card or control that is covered, or can be seen only by scrolling."""
    return page.evaluate(_OUT_OF_SIGHT)


def scrolls_sideways(page):
    wider = "all => all.some(e => e.scrollWidth > e.clientWidth + 1)"
    return page.locator("html, dialog").evaluate_all(wider)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def box(page, label):
    return page.get_by_label(label, exact=True)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def card(page, word):
    return page.locator(f".card[data-word='{word}']")


def show(page, site, game, *, paused=False):
    if paused:
        stored = f"localStorage['edamame.1.game.{game['id']}']"
        page.add_init_script(f"""{stored} ??= '{{"paused": true}}'""")
    page.goto(f"{site.url}/#/game/{game['id']}")
    page.locator(".board").wait_for()
    return game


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
        page.locator(YOUR_MOVE).first.wait_for(timeout=400_000)  # a spectator's is the end
        scene = site.scene(game)
        if "advance" in scene["actions"] or not (scene["actions"] or scene["outcome"]):
            page.wait_for_timeout(20)
            continue
        page.locator(f".table[data-version='{scene['version']}']").wait_for()
        assert out_of_sight(page) == []
        if scene["outcome"]:
            return scene
        action, details = ("let", {}) if "let" in scene["actions"] else site.next_move(scene)
        if idle:
            action = next((a for a in ("pass", "stop") if a in scene["actions"]), action)
        if action == "clue":
            button(page, "Hint").click()
            page.locator(".suggestion:visible").first.click()
            assert out_of_sight(page) == []
            button(page, "Give clue").click()
        elif action == "pass":
            button(page, "Pass").click()
            button(page, "Pass the turn").click()
        elif action == "guess":
            card(page, details["word"]).click()
            button(page, f"Guess {details['word']}").click()
        else:
            names = {"stop": "Stop guessing", "let": "Let it guess"}
            button(page, names.get(action, "Play the lexicon's clue")).click()
        page.locator(f".table:not([data-version='{scene['version']}'])").wait_for()
