import json

import pytest

from edamame.files.board import read_board
from fallback import InputError

BOARD = {"own": ["OWL", "ICE CREAM"], "opponent": ["DRUM"], "neutral": [], "assassin": ["WOLF"]}
CARD_ROWS = [("owl", "own"), ("drum", "opponent"), ("ice cream", "own"), ("wolf", "assassin")]


def rows(row, top=""):
    return top + "\n".join(row.format(n=n, c=c, r=r) for n, (c, r) in enumerate(CARD_ROWS))


@pytest.fixture
def read(tmp_path):
    def read(text, **choices):
        (tmp_path / "board").write_text(text, encoding="utf-8")
        return read_board(tmp_path / "board", **choices)

    return read


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("own: owl, ice cream\nopponent: drum\nneutral:\nassassin: wolf", ""),
        ("# Friday\nOurs:\n owl\n ice cream\n\nOpponents: drum\nASSASSIN:\nwolf", ""),
        ("Friday\nOur team (2): owl, ice cream\nThem: drum\nThe assassin: wolf", "'Friday'"),
        ("own: owl, ice cream; their cards: drum; assassin: wolf", ""),
        ("own: owl, ice cream opponent: drum. Assassin: wolf.", ""),
        ('"own: owl, ice cream",,\nopponent: drum,,\nassassin: wolf,,', ""),
        ("own:,owl,ice cream\nopponent:,drum,\nassassin:,wolf,", ""),
        ('own: "owl", "ice cream"; owl\nopponent: drum\nassassin: wolf', "1 repeat (OWL)"),
        (json.dumps(BOARD, indent=2), ""),
        (
            '{"team": ["owl", "ice cream"], "other_team": "drum", "innocent": [], "avoid": "wolf"}',
            "",
        ),
        ("team,opponent,neutral,assassin\nowl,drum,-,wolf\nice cream,n/a,,", "'n/a'"),
        ("own:\n#1 owl\n#2 ice cream\nopponent:\n*\tdrum\nassassin:\n1.) wolf", ""),
        ("own:\n\nowl\n\nice cream\n\nopponent:\n\ndrum\n\nassassin:\n\nwolf", ""),
        ("own: owl, ice cream\n# note\n## Opponent\n- drum\n# Assassin\nwolf", ""),
        ("#,own,opponent,assassin\n#N/A,owl,drum,wolf\n#2,ice cream,,", "column 1"),
        (f"```json\n// saved\n{json.dumps(BOARD)}\n```", ""),
        (json.dumps(dict(CARD_ROWS)), ""),
        (json.dumps([{"word": card, "role": role} for card, role in CARD_ROWS]), ""),
        (rows("{c},{r}"), ""),
        (rows("{r},{c}"), ""),
        (rows("{n},{c},{r}"), "column 1"),
        (rows("{c}\t{r}", "word\trole\n"), ""),
        (rows("{n},{r},{c}", "No,Team,Card\n"), "column 1 (No)"),
        (rows('{c},"a, b",{r}', "Friday,,\nword,remark,colour\n"), "(remark)"),
        (rows("{c},thing,{r}", "word,type,team\n"), "(type)"),
        ("own;owl;ice cream\nopponent;drum;;\nassassin;wolf;;", ""),
        ("role,words\nown,owl,ice cream\nopponent,drum\nassassin,wolf", ""),
        ("owl,ice cream,own\ndrum,opponent\nwolf,assassin", ""),
        ('Friday\nOwn,Opponent,Neutral,Assassin\nowl,drum,,wolf\n"ice cream",,,', "'Friday'"),
        ("Own:;Opponent:;Assassin:\nowl;drum;wolf\nice cream;;", ""),
        ('own,assassin,neutral,opponent\n"owl, ice cream",wolf,,drum', ""),
        ('own,assassin,opponent\n"owl\nice cream",wolf,drum', ""),
        (",own,opponent,assassin\n0,owl,drum,wolf\n1,ice cream,,", "column 1"),
        ("own,opponent,assassin,Notes\nowl,drum,wolf,note: fun\nice cream,,,", "(Notes)"),
    ],
)
def test_layouts(read, text, left_out):
    reading = read(text)
    assert reading.cards == BOARD
    assert left_out in reading.summary and bool(left_out) == bool(reading.left_out)


@pytest.mark.parametrize(
    "text",
    [
        "Red team: drum\nBlue team: owl, ice cream\nBlack: wolf",
        "red,blue,assassin\ndrum,owl,wolf\n,ice cream,",
        "owl,blue\nice cream,blue\ndrum,red\nwolf,black",
    ],
)
def test_colours_need_a_team(read, text):
    assert read(text, team="blue").cards == BOARD
    assert read(text, team="red").cards["own"] == ["DRUM"]
    with pytest.raises(InputError, match="which team is yours"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "own: red, enemy\nassassin: blue",
        "own:\nred\nassassin: blue\nown: enemy",
        "red,own\nenemy,own\nblue,assassin",
        "own,red,enemy\nassassin,blue",
        "own,assassin\nred,blue\nenemy,",
        "word,role\nred,own\nenemy,own\nblue,assassin",
    ],
)
def test_cards_that_look_like_roles(read, text):
    cards = read(text).cards
    assert (cards["own"], cards["assassin"]) == (["RED", "ENEMY"], ["BLUE"])


def test_a_single_row_that_starts_with_mine(read):
    cards = read("own,opponent,assassin\nmine,drum,wolf").cards
    assert (cards["own"], cards["assassin"]) == (["MINE"], ["WOLF"])


@pytest.mark.parametrize("text", ["none", "None.", "(none)", "N/A", "-", "?", "not known yet"])
def test_a_word_for_no_card_is_no_assassin(read, text):
    assert read(f"own: owl\nassassin: {text}").cards["assassin"] == []
    assert read(json.dumps({"own": "owl", "assassin": [text]})).cards["assassin"] == []


@pytest.mark.parametrize("text", ["a, b, c", "a\nb\nc", "\n- a\n- b\n- c", "\n\na, b, c"])
def test_duets_three_assassins(read, text):
    assert read(f"own: owl\nassassin: {text}").cards["assassin"] == ["A", "B", "C"]


def test_the_column_can_be_chosen(read):
    text = rows("x{c},{c},{r}", "German,English,role\n")
    with pytest.raises(InputError, match="which column holds the cards"):
        read(text)
    assert read(text, column="english").cards == read(text, column="2").cards == BOARD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no cards"),
        ("owl\nship", "line 1: 'owl' is not a kind of card"),
        ("own: owl\npink: ship", "line 2: 'pink' is not a kind of card"),
        ("own: owl; doom: wolf", "'doom' is not a kind of card"),
        *(
            (f"own: owl\n{line}", "line 2 a heading")
            for line in ("assassin\nwolf", "assassin wolf", "assassin, wolf", "Assasin;wolf")
        ),
        *(
            (text, "on line . a card")
            for text in (
                "own: owl\nassassin: wolf\n\nGood luck everyone",
                "own: owl\nassassin: wolf\nThanks, Anna",
                "own: owl\nassassin:\nwolf\nenjoy",
                "assassin: wolf\nown: owl, ship\ngood luck",
                "own: owl\n\nnext\nassassin: wolf",
                "own,assassin\nowl,wolf\nship,\n\nEnjoy",
            )
        ),
        ("own: owl\nblack, wolf", "line 2 a heading"),
        ("own: owl\nthe assassin is wolf", "line 2 a heading"),
        ("own,opponent\nowl,drum\nneutral,assassin\nsock,wolf", "line 3 a heading"),
        ("own: owl, assassin, wolf", "line 1 a heading"),
        ("own: owl, wolf (assassin)", "line 1 a heading"),
        ("own: owl, wolf - assassin", "line 1 a heading"),
        ("own,opponent,neutral,asassin\nowl,drum,,wolf", "what does column 4"),
        ("own,opponent,doom\nowl,drum,wolf", "what does column 3"),
        ("own,assassin\nowl,ship,wolf", "line 2: 'wolf' stands under no header"),
        ("word,role\nowl,own,nice\nship,own", "line 2: 'nice' stands under no header"),
        ("own,owl,bird\nown,ship,boat", "which column"),
        ("word,A,B\nowl,own,neutral\nwolf,assassin,own", "both say whose"),
        ("owl,onw\nship,own", "line 1: 'onw' is not a kind"),
        ("word,role\nowl,own\nship,onw", "line 3: 'onw' is not a kind"),
        ('{"own": [1]}', "must be a list of words"),
        ('{"own": ["owl"], "own": ["ship"]}', "there twice"),
        ('{"own": ', "not valid JSON"),
        ("own: " + ",".join(f"w{n}" for n in range(101)), "at most 100 cards"),
        ("own: " + ",".join(f"w{n}" for n in range(20_000)), "at most 100 cards"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_unclear_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
