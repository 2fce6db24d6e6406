"""A policy is one object in one list, its constants can be varied, and its prompts are whole."""

import re
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from edamame import agents, gates
from edamame.agents.policies import POLICIES, Policy
from edamame.game.views import PastTurn
from edamame.llm.instructions import STOCK, TASKS
from edamame.llm.prompts import guess_question
from edamame.settings import SettingsError, load_settings
from edamame.tuning import CONSTANTS, RETIRED
from tests.agents.table import VIEW, codemaster, guess_view, proposal

ROOT = Path(__file__).parents[2]
SOURCES = {
    path: path.read_text("utf-8")
    for package in ("edamame", "fallback")
    for path in (ROOT / package).rglob("*.py")
}


def test_the_manuals_new_policy_plays_once_it_is_listed(server, monkeypatch):
    page = (ROOT / "docs" / "development.md").read_text("utf-8")
    names = {**vars(gates), "Policy": Policy}
    exec("from __future__ import annotations\n" + re.search(r"(?s)```py\n(.*?)```", page)[1], names)
    monkeypatch.setitem(POLICIES, "careful", names["Careful"]())
    server.always(proposal("ocean"))
    trace = codemaster(server, policy="careful").give_clue(VIEW)
    assert (trace.policy, trace.source, trace.number) == ("careful", "primary", 1)


def test_nothing_tests_a_policys_name():
    comparison = re.compile(rf'policy[\w.]* (==|!=|in|not in) \(?"({"|".join(POLICIES)})"')
    assert [path for path, source in SOURCES.items() if comparison.search(source)] == []


def test_every_tuned_constant_is_used():
    code = "\n".join(SOURCES.values())
    assert [name for name in CONSTANTS if not re.search(rf"\.{name}\b", code)] == []


@pytest.mark.parametrize(("retired", "successor"), RETIRED.items())
def test_a_retired_constant_is_refused_with_what_replaces_it(retired, successor):
    with pytest.raises(SettingsError, match=successor):
        load_settings({"tuning": {retired: 1}})
    assert retired not in CONSTANTS and re.match(r"\w+", successor)[0] in CONSTANTS


def test_the_agents_have_no_circle_of_imports():
    """Deferred and type-only imports count, and so does the package that an import runs."""
    graph = grimp.build_graph("edamame", cache_dir=None)
    rooms = graph.find_children("edamame.agents")
    needs = {
        room: {
            other
            for other in rooms - {room}
            if graph.direct_import_exists(importer=room, imported=other, as_packages=True)
        }
        for room in rooms
    }
    modules = graph.find_descendants("edamame.agents")
    for imports in (
        needs,
        {name: graph.find_modules_directly_imported_by(name) for name in modules},
    ):
        assert set(TopologicalSorter(imports).static_order()) >= set(imports)


def test_a_changed_constant_reaches_the_play_and_the_settings_file():
    def number(least_link):
        settings = load_settings({"tuning": {"least_link": least_link}})
        assert settings.to_json()["tuning"] == {"least_link": least_link}
        view = replace(VIEW, key={"PIANO": "own", "GUITAR": "own", "LEMON": "neutral"})
        return agents.CodemasterAgent(settings).give_clue(view).number

    assert (number(0.5), number(99)) == (2, 1)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("mode", ["single-team", "two-team", "duet"])
def test_every_stock_prompt_is_filled_in(task, mode):
    text = STOCK.for_task(task, mode)
    assert "$" not in text and "Reply as" in text
    assert ("never moves" in text) == (mode == "single-team" and task not in ("ranking", "ruling"))


def test_a_guesser_is_told_what_was_found_since_a_clue_fell_short():
    history = (
        PastTurn(True, "fruit", 4, (("APPLE", "own"), ("CHAIR", "neutral"))),
        PastTurn(False, "car", 1, (("WHEEL", "own"),)),
        PastTurn(True, "citrus", 2, (("LIME", "own"), ("ORANGE", "own"))),
    )
    assert guess_question(guess_view(history=history)).facts["open_clues"] == [
        {"clue": "fruit", "owes_at_most": 3, "found_since": ["LIME", "ORANGE"]}
    ]
