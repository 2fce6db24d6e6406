"""Each idea in the entrant's manual passes its own asserts, and plays real moves in a project."""

import re
from pathlib import Path

import pytest

from edamame.entry.own_moves import try_functions
from edamame.settings import Settings

PAGE = (Path(__file__).parents[2] / "docs" / "own-entry.md").read_text("utf-8")
EXAMPLES = re.findall(r"### ([^\n]*).*?```py(?:thon)?\n(.*?)```", PAGE, re.DOTALL)


def test_there_are_four():
    assert len(EXAMPLES) == 4


@pytest.mark.parametrize("code", dict(EXAMPLES).values(), ids=list(dict(EXAMPLES)))
def test_an_idea_plays(tmp_path, code):
    (tmp_path / "data").mkdir()
    [weights] = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
    (tmp_path / "data" / "weights.json").write_text(weights)
    (tmp_path / "choose.py").write_text(code)
    [job] = re.findall(r"def (choose_\w+)", code)
    settings = Settings(policy="panel", **{job: f"{tmp_path / 'choose.py'}:{job}"})
    [tried] = try_functions(settings)  # loading it runs its asserts
    assert "assert " in code and not tried.failed and not tried.notes, tried
