from pathlib import Path

import pytest

from fallback import load_lexicon
from fallback.build.__main__ import main as build
from tests.cli.command import edamame


@pytest.mark.parametrize(
    "content", ["QUINDLE: tractor farm\n", '{"format": "edamame-results"}\n', "edamame-lexicon 2\n"]
)
def test_only_a_lexicon_is_replaced_by_one(tmp_path, capsys, content):
    notes, other = tmp_path / "a.txt", tmp_path / "b.txt"
    notes.write_text("ZORBLAX: wizard wand\n")
    other.write_text(content)
    assert "b.txt is not a lexicon" in edamame("teach", "--notes", notes, other, code=2).err
    with pytest.raises(SystemExit):
        build(["--vectors", str(notes), "--out", str(other)])
    assert "b.txt is not a lexicon" in capsys.readouterr().err
    assert other.read_text() == content


def test_a_note_that_teaches_nothing_is_refused_by_its_line(tmp_path):
    small = Path(__file__).parents[1] / "formats" / "v1" / "own.lexicon"
    notes, out = tmp_path / "notes.txt", tmp_path / "mine.lexicon"
    command = "teach", out, "--notes", notes, "--lexicon", small
    notes.write_text(f"1. ZORBLAX: {load_lexicon(small).clues[0]}\n")
    assert "Learnt 1 note (ZORBLAX)" in edamame(*command).out
    assert load_lexicon(out).knows("ZORBLAX")
    edamame(*command)  # a lexicon may be replaced
    notes.write_text(notes.read_text() + "2. QUINDLE: frobnitz\n")
    assert "line 2: QUINDLE cannot be learnt" in edamame(*command, code=2).err
