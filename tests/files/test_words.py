import pytest

from edamame.files.text import read_text
from edamame.files.words import MAX_WORD_FILE_BYTES, read_words, split_words
from fallback.errors import InputError
from fallback.text import fold

CARDS = ["WHALE", "ICE CREAM", "CAFÉ"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends(encoding, line_end, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(line_end.join(CARDS).encode(encoding))
    assert read_words(path) == CARDS
    assert read_text(path) == "\n".join(CARDS)


@pytest.mark.parametrize(
    "text",
    [
        "whale, Ice  Cream, café,",
        "sep=;\nwhale;ice cream;café",
        "whale\tice_cream\tcafe\u0301",
        "\"whale\", 'ice cream', \u201ccafé\u201d",
        "# my cards\n\n whale \n\nWHALE\nice\u00a0cream\ncafé\ncafe\n",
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
        read_words(path)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_words(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="it is a folder"):
        read_words(tmp_path)


def test_fold():
    assert fold("  Crème\u00a0 BRÛLÉE ") == "creme brulee"
    assert fold("Straße Ærø O\u2019Hara") == "strasse aero o'hara"
