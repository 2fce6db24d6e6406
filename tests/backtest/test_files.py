import json

import pytest

from edamame.backtest.files import recorded_turns
from edamame.backtest.turns import RecordedTurn
from fallback.errors import InputError

ROW = {
    "game": "g1",
    "words": ["WHALE", "ICE CREAM", "CAFÉ"],
    "labels": ["own", "neutral", "assassin"],
    "clue": "OCEAN",
    "number": 1,
    "targets": None,
    "guesses": ["WHALE"],
}
TURN = RecordedTurn(
    "turns", "g1", tuple(ROW["words"]), "OCEAN", ("WHALE",), 1, tuple(ROW["labels"])
)
HEADER = "game,words,labels,clue,number,guesses\n"
CSV_ROW = "g1,WHALE|ICE CREAM|CAFÉ,own|neutral|assassin,OCEAN,1,WHALE\n"


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(tmp_path, warnings):
    def read(text, encoding="utf-8", **options):
        path = tmp_path / "turns.txt"
        path.write_bytes(text.encode(encoding))
        return list(recorded_turns([path], warnings.append, **options))

    return read


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROW),
        f"# notes\n\n{json.dumps(ROW)}\r\n\r\n",
        json.dumps([ROW], indent=2),
        json.dumps({**ROW, "clue": " ocean", "number": "1", "guesses": "whale", "extra": 3}),
        HEADER + CSV_ROW,
        "My games\n\n" + (HEADER.title() + ",,,,,\n" + CSV_ROW).replace(",", ";"),
        (HEADER + CSV_ROW).replace(",", "\t").replace("|", ", "),
        HEADER + 'g1,"whale, ice cream, café","Own, Civilian, Assassin",ocean,1.0,whale',
        HEADER + "g1,\"['WHALE', 'ICE CREAM', 'CAFÉ']\",own;neutral;assassin,OCEAN,1,['WHALE']",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_same_turn_however_it_is_saved(text, encoding, read):
    assert read(text, encoding) == [TURN]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"words": [', "not valid JSON"),
        ("42", "must be a JSON object"),
        (json.dumps({"words": ["A"], "clue": "b"}), "'guesses' is missing"),
        (json.dumps({**ROW, "guesses": ["SHIP"]}), "'SHIP' is not among"),
        (json.dumps({**ROW, "words": ["A", "a", "B"]}), "holds A twice"),
        (json.dumps({**ROW, "words": [1, 2, 3]}), "must be a list of words"),
        (json.dumps({**ROW, "labels": ["own"]}), "1 labels for 3 words"),
        (json.dumps({**ROW, "labels": ["red", "own", "own"]}), "label 'red'"),
        (json.dumps({**ROW, "number": -1}), "whole number"),
        (json.dumps({**ROW, "number": 1.5}), "whole number"),
        (json.dumps({**ROW, "clue": None}), "'clue' must be a word"),
    ],
)
def test_a_bad_row_is_named_by_its_line(line, problem, read, warnings):
    text = "\n".join([json.dumps(ROW), "", line, json.dumps(ROW)])
    with pytest.raises(InputError, match=f"turns.txt, line 3: .*{problem}"):
        read(text)
    assert read(text, skip_bad_rows=True) == [TURN, TURN]
    assert len(warnings) == 1 and "line 3" in warnings[0]


@pytest.mark.parametrize(
    ("row", "problem"), [(CSV_ROW.replace("|", ","), "quote lists"), ("g1,WHALE", "only 2 of")]
)
def test_csv_lines_count_the_title_and_cells_that_span_lines(row, problem, read):
    spanning = CSV_ROW.replace("WHALE|ICE CREAM|CAFÉ", '"WHALE\nICE CREAM\nCAFÉ"')
    with pytest.raises(InputError, match=f"line 6: .*{problem}"):
        read("Title\n" + HEADER + spanning + row)


@pytest.mark.parametrize(
    ("text", "problem"),
    [("", "no turns"), ("[]", "no turns"), (HEADER, "no turns"), ("a,b\n1,2", "header that names")],
)
def test_a_file_with_no_turns(text, problem, read):
    with pytest.raises(InputError, match=problem):
        read(text)


def test_a_target_that_is_off_the_board_costs_only_the_targets(read, warnings):
    assert read(json.dumps({**ROW, "targets": ["WHALE", "QUEEN"]})) == [TURN]
    assert "line 1: the target 'QUEEN'" in warnings[0]
