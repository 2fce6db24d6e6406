import json

import pytest

from edamame.files.cards import split_words
from edamame.files.text import read_text
from edamame.files.words import MAX_WORD_FILE_BYTES, parse_word_list, read_word_list
from fallback.errors import InputError
from fallback.text import fold

CARDS = ["WHALE", "ICE CREAM", "CAFÉ"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends(encoding, line_end, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(line_end.join(CARDS).encode(encoding))
    assert list(read_word_list(path).words) == CARDS
    assert read_text(path) == "\n".join(CARDS)


@pytest.mark.parametrize(
    "text",
    [
        "whale, Ice  Cream, café,",
        "sep=;\nwhale;ice cream;café",
        "whale\tice_cream\tcafe\u0301",
        "\"whale\", 'ice cream', \u201ccafé\u201d",
        "# my cards\n\n whale \n\nWHALE\nice\u00a0cream\ncafé\nCafé\n",
        "1. whale\n- ice cream\n\u2022 café\u200b",
    ],
)
def test_lists_as_people_type_them(text):
    assert split_words(text) == CARDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no words"),
        (b"PK\x03\x04\x14\x00", "not a text file"),
        (b"\x00" * 64, "not a text file"),
        (b"a\n" * MAX_WORD_FILE_BYTES, "too large"),
        (b"whale\n*Red*", r"line 2: '\*Red\*' cannot be a card"),
        (b"whale\n---", "line 2: '---' cannot be a card: it has no letters"),
        (b"one two three four five six", "separate cards with commas"),
    ],
    ids=["empty", "zip", "zeros", "huge", "covered", "no-letters", "spaces"],
)
def test_a_bad_file_is_named_with_its_fault(content, message, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"words.txt: .*{message}"):
        read_word_list(path)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_word_list(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="it is a folder"):
        read_word_list(tmp_path)


LISTED = (
    "acorn badger cactus dagger easel falcon garlic hammock igloo jigsaw kettle lantern magnet"
    " napkin oyster pebble quilt raft saddle teapot umbrella velvet walnut yacht zipper anvil"
)
WORDS = LISTED.split()
POOL = tuple(map(str.upper, WORDS))


def lines(row, top=""):
    kinds = ("plant", "tool")
    return top + "".join(
        row.format(w=word, n=n, kind=kinds[n % 2]) + "\n" for n, word in enumerate(WORDS, 1)
    )


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (lines("{w}"), ""),
        (lines("{w},"), ""),
        (lines("{w}", "Words\n"), "'Words'"),
        (lines("{w}", "card\n"), "'card'"),
        (lines("{w}", "Things\n"), "'Things'"),
        (lines("{w}", "0\n"), "'0'"),
        (lines("{w}", "camp list\n\n"), "'camp list'"),
        (lines("{w},,", "Camp list,,\n,,\nword,,\n"), "'Camp list', 'word'"),
        (lines("{w}", "Camp\n====\n"), "'Camp'"),
        (lines("{w}", "[camp]\nOutdoors:\n"), "'camp', 'Outdoors'"),
        ("Camp: " + ", ".join(WORDS), "'Camp'"),
        (lines("{w}") + "Total: 26\n", "the total"),
        (lines("{w}") + "acorn\n", "1 repeat (ACORN)"),
        (lines("{n},{w}"), "column 1"),
        (lines("{n},{w}", "#,Thing\n"), "the header"),
        (lines("{n},{w}", ",0\n"), "the header"),
        (lines('"{n}","{w}"', '"","x"\n'), "the header"),
        (lines("{w},{kind}"), "column 2"),
        (lines("{w},{kind}", "ding,art\n"), "the header (ding, art)"),
        (lines("{kind};{w};{n},5", "Camp;;\n;;\nType;Word;Score\n"), "the title 'Camp'"),
        (lines('{w},"a {w}, or\ntwo; see {n}"', "word,notes\n"), "column 2 (notes)"),
        (lines("| {w} | {kind} |", "| Word | Kind |\n|---|---|\n"), "(Kind)"),
        (lines("{w} - a sort of {kind}, number {n}"), "column 2"),
        (lines("{w}: {kind}"), "column 2"),
        (lines("{w} {n}"), "numbers after"),
        *((lines(f"{{n}}{mark}{{w}}"), "") for mark in (".", ". ", ".\t", ")", " ", " - ", ": ")),
        ("\n".join(", ".join(WORDS[n : n + 2]) for n in range(0, 26, 2)), ""),
        ("\n".join(", ".join(WORDS[n : n + 5]) for n in range(0, 26, 5)), ""),
        (json.dumps(WORDS), ""),
        (f"// saved\n# today\n{json.dumps(WORDS)}", ""),
        (lines("#{n},{w}"), "column 1"),
        (json.dumps({"name": "Camp", "words": WORDS}), "'name'"),
        (json.dumps([{"id": n, "word": word} for n, word in enumerate(WORDS)]), "(id)"),
    ],
    ids=lambda value: value[:24],
)
def test_only_the_cards_are_read(text, left_out):
    reading = parse_word_list(text)
    assert reading.words == POOL
    assert left_out in reading.summary


MARKERS = [
    *(
        "{n}. ",
        "{n}.) ",
        "#{n} ",
        "({n}) ",
        "{n} ",
        "{n}\t",
        "1.{n} ",
        "No. {n} ",
        "{a}) ",
        "{a}. ",
    ),
    *("- ", "-", "*\t", "o\t", "\u2022 ", "-> ", "[ ] ", "- [x] ", ""),
]


@pytest.mark.parametrize(
    "form",
    [
        "{0}\n{1}",
        "Plants\n{0}\n\nTools\n{1}\n\nHave fun!",
        "Camp\n\nPlants (13)\n\n{0}\n\nTools (13)\n\n{1}\n\nGood luck, all!\nAnna",
        "**Plants**\n{0}\n\n**Tools**\n{1}",
        "I. Plants\n{0}\n\nII. Tools\n{1}",
        "{0}\n{1}\n\nsee you there",
    ],
)
def test_markers_headings_and_closing_lines_are_no_cards(form):
    words = [*WORDS[:20], "7 up", "ice cream", *WORDS[22:]]
    for marker in MARKERS:
        items = [marker.format(n=n, a=chr(96 + n)) + word for n, word in enumerate(words, 1)]
        text = form.format("\n".join(items[:13]), "\n".join(items[13:]))
        assert parse_word_list(text).words == tuple(map(str.upper, words)), marker


@pytest.mark.parametrize(
    "text",
    [
        "- plants\n" + lines("  - {w}").replace("  - napkin", "- tools\n  - napkin"),
        lines("{w},{kind}", "word,kind\nPlants,\n").replace("napkin,", ",\nTools,\nnapkin,"),
        lines("{n}. {w}").replace("5. easel", "#5. tent\n5. easel"),
        " ".join(f"{n} {word}," for n, word in enumerate(WORDS, 1)),
        "\n\n".join(WORDS),
    ],
    ids=["outline", "table in parts", "comment", "one line", "double-spaced"],
)
def test_other_shapes_of_list(text):
    assert parse_word_list(text).words == POOL


@pytest.mark.parametrize("card", ["CARD", "Paris", "7 UP", "1984", "PARAL·LEL", "BAT (ANIMAL)"])
def test_odd_cards_stay(card):
    assert parse_word_list("\n".join([card, *WORDS[:24]])).words[0] == card.upper()


def test_accents_tell_cards_apart():
    assert parse_word_list("rose\nrosé\nROSE\u0301").words == ("ROSE", "ROSÉ")


@pytest.mark.parametrize("top", ["", "English,German\n"])
def test_two_columns_of_words_are_a_question(top):
    text = lines("{w},{w}chen", top)
    reading = parse_word_list(text)
    assert not reading.words and "which column" in reading.question
    assert [column.sample[0] for column in reading.columns] == ["acorn", "acornchen"]
    assert parse_word_list(text, "english" if top else "1").words == POOL
    assert len(parse_word_list(text, "all").words) == 52
    with pytest.raises(InputError, match="a number from 1 to 2"):
        parse_word_list(text, "3")


def test_a_shifted_row_is_a_question():
    text = lines("{kind},{w}", "kind,word\nbig, small,kite\n")
    assert "line 2 has more cells" in parse_word_list(text).question


def test_row_numbers_alone_are_no_list():
    with pytest.raises(InputError, match="row numbers, and no words"):
        parse_word_list(lines("{n}", "id\n"))


def test_two_long_lines_are_a_list():
    text = "\n".join(",".join(f"{word}{n}x" for n in range(120)) for word in WORDS[:2])
    assert len(parse_word_list(text).words) == 240


def test_an_open_quote_swallows_no_rows():
    with pytest.raises(InputError, match="line 2: its quotes do not match"):
        parse_word_list(lines("{w},fine", 'word,notes\nkite,"high\n'))


def test_fold():
    assert fold("  Crème\u00a0 BRÛLÉE ") == "creme brulee"
    assert fold("Straße Ærø O\u2019Hara") == "strasse aero o'hara"
