import pytest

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
