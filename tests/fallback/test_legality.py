import gzip
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.engine.judge import Judge
from fallback.legality import RULES, check_clue, wordforms

FOULS = {
    "the card itself": [("MOON", "moon"), ("ICE CREAM", "icecream"), ("CAFÉ", "cafe")],
    "inflection": [("SPY", "spies"), ("WOLF", "wolves"), ("ALPS", "alp"), ("DIE", "dying")],
    "irregular form": [("RUN", "ran"), ("BREAK", "broken"), ("MOUSE", "mice"), ("GO", "went")],
    "derivation": [("PIRATE", "piracy"), ("ICE", "icy"), ("THIEF", "theft"), ("SUN", "sunny")],
    "shared base": [("SCIENTIST", "scientific"), ("TEACHER", "taught")],
    "demonym": [("FRANCE", "French"), ("SPAIN", "Spanish"), ("GREECE", "Greek")],
    "spelling": [("THEATER", "theatre"), ("ARMOUR", "armor"), ("GRAY", "grey"), ("TIRE", "tyre")],
    "compound part": [("SUPERHERO", "hero"), ("HORSESHOE", "horse"), ("BREAK", "breakdown")],
    "shared part": [("HORSESHOE", "snowshoe"), ("SNOWMAN", "snowball")],
    "two-word card": [("SCUBA DIVER", "diving"), ("ICE CREAM", "icy"), ("Spider-Man", "spiders")],
}
SPELLED_ALIKE = [("GERMANY", "man"), ("ROW", "sparrow"), ("PET", "carpet"), ("MOTH", "mother")]
UNRELATED = [("ENGLAND", "island"), ("MAGIC", "Potter"), ("MOON", "lunar"), ("THE HULK", "theme")]
NOT_WORDS = ["xqzt", "perro", "fromage", "B2", "two words", "big-drink", "", " ", "猫", "a" * 99]


def verdict(clue, board, rules):
    check = check_clue(clue, board, rules)
    return check.legal, check.certain


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("card", "clue"), [pair for kind in FOULS.values() for pair in kind])
def test_a_form_or_part_is_a_sure_foul_that_names_the_card(card, clue, rules):
    check = check_clue(clue, ["PIANO", card], rules)
    assert (check.legal, check.certain) == (False, True)
    assert card.upper() in check.reason


@pytest.mark.parametrize(("card", "clue"), SPELLED_ALIKE)
def test_only_strict_rules_ban_a_coincidence_of_spelling(card, clue):
    assert verdict(clue, [card], "strict") == (False, True)
    assert verdict(clue, [card], "table") == (True, True)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("card", "clue"), UNRELATED)
def test_an_unrelated_word_is_surely_legal(card, clue, rules):
    assert verdict(clue, [card], rules) == (True, True)


@pytest.mark.parametrize("clue", ["Hogwarts", "PIKACHU", "selfie", "Minecraft", " piñata ", "NASA"])
def test_names_brands_and_slang_are_words(clue):
    assert verdict(clue, ["WHALE"], "strict") == (True, True)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("clue", [*NOT_WORDS, None, 7, b"sea", ["sea"]])
def test_what_is_not_one_english_word_is_a_sure_foul(clue, rules):
    assert verdict(clue, ["WHALE"], rules) == (False, True)


@pytest.mark.parametrize("clue", ["Zorbania", "x-ray", "FBI", "grind"])
def test_a_doubt_is_refused_by_strict_rules_and_allowed_at_the_table(clue):
    assert verdict(clue, ["GROUND"], "strict") == (False, False)
    assert verdict(clue, ["GROUND"], "table") == (True, False)


@pytest.mark.parametrize(
    "name", ["Sarkozy", "Erdoğan", "BERLUSCONI", "Hollande", "Feyenoord", "Coca-Cola", "Qbert"]
)
def test_a_word_that_may_be_a_name_is_a_doubt(name):
    assert verdict(name, ["WHALE"], "table") == (True, False)
    assert verdict(name, ["WHALE"], "strict") == (False, False)


@pytest.mark.parametrize("rules", RULES)
def test_words_run_together_are_refused_but_might_be_a_new_name(rules):
    assert verdict("lastdrink", ["WHALE"], rules) == (False, False)


@pytest.mark.parametrize("rules", RULES)
def test_the_judge_doubts_a_foreign_name_and_refuses_a_foreign_word(rules):
    foul, doubt = Judge(rules=rules).review_clue("Sarkozy", ["PARIS"])
    assert foul is None and "may be a name" in doubt
    assert Judge(rules=rules).review_clue("fromage", ["PARIS"])[0].kind == "illegal clue"


def test_a_sure_foul_outranks_a_doubt_on_an_earlier_card():
    assert verdict("grind", ["GROUND", "GRINDER"], "table") == (False, True)


def test_the_ban_ends_when_the_card_is_covered():
    assert check_clue("red", ["*Red*", "*Civilian*", ""]).legal
    assert not check_clue("red", ["RED"]).legal


def test_unknown_rules_are_the_callers_mistake():
    with pytest.raises(ValueError, match="'loose'"):
        check_clue("sea", [], "loose")


@given(st.sampled_from(["ICE CREAM", "LOCH NESS", "Straße", "NEW YORK", "X-RAY"]), st.data())
def test_strict_rules_ban_every_substring_with_or_without_spaces(card, data):
    spelling = data.draw(st.sampled_from([card.upper(), card.upper().replace(" ", "")]))
    start = data.draw(st.integers(0, len(spelling) - 1))
    inside = spelling[start : data.draw(st.integers(start + 1, len(spelling)))]
    assert verdict(inside, [card], "strict") == (False, True)
    assert verdict(f"un{spelling}ed", [card], "strict") == (False, True)


# Made from code points, since `st.text` first spends seconds on a table of all Unicode.
ANY_TEXT = st.lists(st.integers(32, 126) | st.integers(0, 0x2FFFF)).map(
    lambda points: "".join(map(chr, points))
)


@given(ANY_TEXT, st.lists(ANY_TEXT, max_size=4))
def test_any_text_gets_a_verdict_and_strict_is_never_the_looser(clue, board):
    strict, table = (check_clue(clue, board, rules) for rules in RULES)
    assert strict.reason and table.reason
    assert table.legal or not strict.legal


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "not a table"),
        (b"plain text", "Not a gzipped file"),
        (gzip.compress(b"edamame-wordforms 2\nsea\te\t\t\n")[:-9], "damaged"),
        (gzip.compress(b"edamame-wordforms 3\nsea\te\t\t\n"), "version 3"),
    ],
    ids=["missing", "empty", "not-gzip", "cut-short", "newer"],
)
def test_without_its_table_it_warns_once_and_uses_rules(
    content, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(wordforms, "TABLE_PATH", tmp_path / "forms.gz")
    if content is not None:
        wordforms.TABLE_PATH.write_bytes(content)
    board = ["PIRATE", "RUN", "WOLF", "ICE", "FRANCE", "THEATER", "HORSESHOE", "BREAK", "MOUSE"]
    for clue in [
        "piracy",
        "ran",
        "wolves",
        "icy",
        "French",
        "theatre",
        "snowshoe",
        "broken",
        "mice",
    ]:
        assert not check_clue(clue, board).legal, clue
    assert verdict("ocean", board, "strict") == (True, False)
    assert verdict("xqzt", board, "table") == (False, True)
    (warning,) = capsys.readouterr().err.splitlines()
    assert cause in warning


def test_it_needs_only_the_standard_library():
    code = "import sys, fallback; fallback.check_clue('sea', []); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("name", ["SHURIKEN", "ASLAN", "MBAPPE", "HOKAGE"])
def test_a_well_known_name_is_a_legal_clue(name):
    verdict = check_clue(name, ["PIANO"])
    assert verdict.legal and verdict.certain


@pytest.mark.parametrize("card", ["DAY", "TAXI", "EYE", "TON", "GUT"])
def test_a_plural_with_a_meaning_of_its_own_is_still_a_form_of_its_card(card):
    assert not check_clue(f"{card}S", [card], "table").legal
    assert not check_clue(card, [f"{card}S"], "table").legal
