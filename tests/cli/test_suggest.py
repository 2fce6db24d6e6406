import json
import re

import pytest

from edamame.cli.board_file import read_board
from fallback import InputError, check_clue
from tests.cli.command import edamame

FLAGS = ("--own", "whale, ship", "--own", "ice cream", "--opponent", "piano", "--assassin", "tiger")
BOARD = {
    "own": ["WHALE", "SHIP", "ICE CREAM"],
    "opponent": ["PIANO"],
    "neutral": [],
    "assassin": ["TIGER"],
}


def advice(*arguments):
    return json.loads(edamame("suggest", *arguments, "--json").out)["suggestions"]


@pytest.mark.parametrize("scorer", ["expected", "classic"])
def test_ranked_legal_clues_with_reasons_and_dangers(scorer):
    rows = advice(*FLAGS, "--scorer", scorer, "--limit", 4)
    assert len(rows) == 4
    assert [row["quality"] for row in rows] == sorted((r["quality"] for r in rows), reverse=True)
    for row in rows:
        assert check_clue(row["clue"], [card for cards in BOARD.values() for card in cards]).legal
        assert list(row["reasons"]) == row["targets"] and len(row["targets"]) == row["number"]
        assert row["danger"] in BOARD[row["danger_role"]]


def test_the_table_shows_the_same_advice():
    (best,) = advice(*FLAGS, "--limit", 1)
    table = edamame("suggest", *FLAGS, "--limit", 1).out
    for shown in (f"{best['clue']} {best['number']}", f"{best['quality']:.2f}", best["danger"]):
        assert shown in table


def test_options_reach_the_search():
    best = advice(*FLAGS)[0]["clue"]
    assert best not in [row["clue"] for row in advice(*FLAGS, "--ban", best.lower())]
    assert {row["number"] for row in advice(*FLAGS, "--max-number", 1)} == {1}
    assert {tuple(r["targets"]) for r in advice(*FLAGS, "--targets", "ship")} == {("SHIP",)}
    cautious, bold = (advice(*FLAGS, "--risk", risk)[0]["quality"] for risk in ("cautious", 1))
    assert cautious < bold
    single, tenfold = (advice("--own", "whale", "--classic", f"own={n}")[0] for n in (1, 10))
    assert tenfold["quality"] == pytest.approx(10 * single["quality"])


def test_a_typo_is_named_with_its_fix():
    assert (
        "did you mean ELEPHANT?"
        in edamame("suggest", "--own", "whale, elephannt", "--limit", 1).err
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give a board file"),
        (("--opponent", "piano"), "own team has no words"),
        (("--own", "whale", "--assassin", "Whale"), "WHALE is in two lists"),
        (("--own", "whale", "ship"), "'ship' is neither"),
        (("--own", "[red]whale"), "--own: .* cannot be a card"),
        (("--own", "whale", "--targets", "ship"), "target SHIP"),
        (("--own", "whale", "--risk", "wild"), "--risk must be"),
        (("--own", "whale", "--classic", "treshold=1"), "no setting 'treshold=1'"),
        (("--own", "whale", "--classic", "own"), "NAME=NUMBER"),
        (("--own", "whale", "--classic", "own=2", "--scorer", "expected"), "cannot go with"),
        (("--own", "whale", "--scorer", "classic", "--risk", "bold"), "has no --risk"),
    ],
)
def test_bad_input_is_named(arguments, message):
    assert re.search(message, edamame("suggest", *arguments, code=2).err)


def test_a_file_and_flags_add_up(tmp_path):
    path = tmp_path / "board.txt"
    path.write_text("own: whale, ship, ice cream\nopponent: piano\n", encoding="utf-16")
    assert advice(path, "--assassin", "tiger") == advice(*FLAGS)


@pytest.mark.parametrize(
    "text",
    [
        "own: whale, ship, ice cream\nopponent: piano\nneutral:\nassassin: tiger",
        "# Friday\nOurs:\n whale\n ship\n ice cream\n\nOpponents: piano\nASSASSIN:\ntiger",
        json.dumps(BOARD, indent=2),
        "word,role\nwhale,own\nship,own\npiano,opponent\nice cream,own\ntiger,assassin",
        "own;whale;ship;ice cream\nopponent;piano;;\nassassin;tiger;;",
        'Friday\nOwn,Opponent,Neutral,Assassin\nwhale,piano,,tiger\nship,,,\n"ice cream",,,',
        "word\trole\nwhale\town\nship\town\npiano\topponent\nice cream\town\ntiger\tassassin",
        "No,Team,Card\n1,own,whale\n2,own,ship\n3,own,ice cream\n4,enemy,piano\n5,assassin,tiger",
    ],
    ids=["lines", "headings", "json", "card-rows", "role-rows", "columns", "tabs", "more-columns"],
)
def test_board_files(text, tmp_path):
    path = tmp_path / "board"
    path.write_text(text)
    assert read_board(path) == BOARD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no cards"),
        ("whale\nship", "line 1: 'whale' is not a kind of card"),
        ("own: whale\nred: ship", "line 2: 'red' is not a kind of card"),
        ("own: whale\nassassin\ntiger", "line 2 a heading"),
        ("own: whale\nassassin tiger", "line 2 a heading"),
        ("whale,onw\nship,own", "line 1: 'onw' is not a kind"),
        ("word,role\nwhale,own\nship,onw", "line 3: 'onw' is not a kind"),
        ('{"own": [1]}', "must be a list of words"),
        ('{"own": ', "not valid JSON"),
    ],
)
def test_bad_board_files(text, message, tmp_path):
    path = tmp_path / "board"
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        read_board(path)
