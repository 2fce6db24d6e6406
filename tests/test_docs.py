"""The manual's examples run, its flags and links exist, and its public names are the code's."""

import importlib
import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from edamame.settings import Settings
from tests.cli.command import edamame

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())
PUBLIC = {
    "fallback": "ClassicScorer ClueCheck InputError LexiconError Suggestion barely_known"
    " check_clue familiarity listen load_lexicon suggest",
    "edamame.competition": "Codemaster Guesser",
    "edamame.gates": "Candidate ClueLimits ClueView Decision GuessView PastTurn Pick Proposal allow"
    " forecast_gate reject simulate_gate",
    "edamame.regate": "Case recorded_cases",
    "edamame.testing": "Delayed FAULTS Received Response StandInPlayer StandInServer",
}


@pytest.mark.parametrize(
    "code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), ids=lambda code: code[:30]
)
def test_an_example_runs(code):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("line", re.findall(r"^(?:uv run )?edamame (.*)", MANUAL, re.MULTILINE))
def test_a_command_has_the_flags_shown(line):
    assert "Usage" in edamame(*shlex.split(line, comments=True), "--help").out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[path].replace("`", ""), re.MULTILINE)
            plain = (re.sub(r"[^\w -]", "", heading.lower()) for heading in headings)  # as GitHub
            assert anchor in [heading.replace(" ", "-") for heading in plain]


@pytest.mark.parametrize("module", PUBLIC)
def test_the_public_names_stay_and_are_documented(module):
    names, loaded = PUBLIC[module].split(), importlib.import_module(module)
    assert sorted(loaded.__all__) == names
    for name in names:
        assert hasattr(loaded, name) and f"`{name}" in PAGES[ROOT / "docs" / "api.md"]


def test_every_setting_is_documented():
    page = PAGES[ROOT / "docs" / "settings.md"]
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in page] == []
