import json
import re

import pytest

from fallback import check_clue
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
        (("--own", ",".join(f"w{n}" for n in range(101))), "at most 100 cards"),
        (("--own", "whale", "--team", "red"), "for a board file"),
        (("--own", "whale", "--test", "ocean"), "a clue and a number"),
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


def test_a_file_is_summed_up_and_a_team_is_chosen(tmp_path):
    path = tmp_path / "board.csv"
    path.write_text("Blue,Red,Assassin,Notes\nwhale,piano,tiger,Friday\nship,,,\nice cream,,,")
    assert "--team red or --team blue" in edamame("suggest", path, code=2).err
    run = edamame("suggest", path, "--team", "Blue", "--json")
    assert "3 own, 1 opponent, 0 neutral and 1 assassin (TIGER). Left out: column 4" in run.err
    assert json.loads(run.out)["suggestions"] == advice(*FLAGS)


def test_with_no_assassin_there_is_no_assassin_figure():
    run = edamame("suggest", "--own", "whale", "--limit", 1)
    assert "No assassin is marked" in run.err and "Assassin" not in run.out
    assert "Assassin" in edamame("suggest", *FLAGS, "--limit", 1).out


def test_barely_known_cards_are_named_once():
    run = edamame("suggest", *FLAGS, "--neutral", "qzorblax, дом", "--limit", 1)
    assert run.err.count("QZORBLAX") == run.err.count("ДОМ") == 1
    assert "odds may be wrong" in run.err
    assert "odds may be wrong" not in edamame("suggest", *FLAGS, "--limit", 1).err


def test_a_clue_of_ones_own():
    (safe,), (fatal,) = (advice(*FLAGS, "--test", clue) for clue in ("ocean 2", "leopard 1"))
    assert set(safe["targets"]) == {"WHALE", "SHIP"} and safe["assassin_chance"] < 0.2
    assert fatal["danger"] == "TIGER" and fatal["assassin_chance"] > 0.5
    assert "breaks the rules" in edamame("suggest", *FLAGS, "--test", "whales 1").err
    unread = edamame("suggest", *FLAGS, "--test", "qzorblax 1")
    assert "cannot read QZORBLAX" in unread.err and "%" not in unread.out


def test_a_ban_file_with_columns(tmp_path):
    best, path = advice(*FLAGS)[0]["clue"], tmp_path / "ban.csv"
    path.write_text(f"English,German\n{best},Wort\nbasket,Korb\n")
    assert "--ban-column" in edamame("suggest", *FLAGS, "--ban-file", path, code=2).err
    rows = advice(*FLAGS, "--ban-file", path, "--ban-column", "english")
    assert best not in [row["clue"] for row in rows]
