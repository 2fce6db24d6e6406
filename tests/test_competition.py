import copy
import json
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edamame.competition import Codemaster, Guesser
from edamame.game import framework
from edamame.game.classic import ClassicGame
from edamame.testing import StandInServer
from fallback import check_clue

GAME = ClassicGame.deal(3)
WORDS, KEY = list(GAME.words), list(GAME.key)

raw_values = st.one_of(
    st.none(), st.text(), st.integers(), st.floats(), st.sampled_from(["2", " acorn ", [], *WORDS])
)
rows = st.tuples(
    st.sampled_from(["Red_Codemaster", "Red_Guesser", "Blue_Codemaster", "Blue_Guesser", None]),
    raw_values,
    st.one_of(raw_values, st.sampled_from(["*Red*", "*Blue*", "*Civilian*"])),
).map(list)


def clue_for(words, key, team="Red", history=()):
    codemaster = Codemaster(team)
    codemaster.set_move_history(history)
    codemaster.set_game_state(words, key)
    return codemaster.get_clue(), codemaster.last_trace


def answers(guesser, clue, number, words=WORDS):
    """A turn in which every guess hits, told with a board that is never updated."""
    guesser.set_clue(clue, number)
    guesser.set_board(list(words))
    taken = [guesser.get_answer()]
    while guesser.keep_guessing():
        taken.append(guesser.get_answer())
    return taken


@pytest.fixture
def server(monkeypatch):
    with StandInServer() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


@pytest.mark.parametrize("team", ["Red", "Blue"])
def test_a_clue_is_legal_and_disturbs_nothing(team):
    history = [["Blue_Codemaster", " acorn ", "2"], ["Blue_Guesser", "oak ", "*Civilian*", False]]
    lists = (list(WORDS), [f"*{kind}*" for kind in KEY], history)
    before, state = copy.deepcopy(lists), random.getstate()
    (clue, number), trace = clue_for(lists[0], lists[1], team, history)
    assert (type(clue), type(number), trace.source) == (str, int, "lexicon")
    assert check_clue(clue, WORDS).legal
    assert {KEY[WORDS.index(target)] for target in trace.targets} == {team}
    assert (lists, random.getstate()) == (before, state)


@given(raw_values, raw_values, st.lists(st.one_of(rows, raw_values), max_size=6))
def test_any_clue_number_and_history_get_distinct_visible_cards(clue, number, history):
    guesser = Guesser("Red")
    guesser.set_move_history(history)
    taken = answers(guesser, clue, number, ["*Red*", *WORDS[1:]])
    assert len(set(taken)) == len(taken) <= 8
    assert set(taken) <= set(WORDS[1:])
    assert guesser.last_trace.source == "lexicon"
    assert clue_for(WORDS, KEY, history=history)[1].source == "lexicon"


@pytest.mark.parametrize(
    ("words", "key"), [(WORDS, KEY[:3]), (WORDS, None), (None, None), (WORDS, ["Blue"] * 25)]
)
def test_a_broken_game_state_gets_a_warning_and_a_legal_clue(words, key, capsys):
    (clue, number), _ = clue_for(words, key)
    assert number == 1
    assert check_clue(clue, WORDS if words else []).legal
    assert len(capsys.readouterr().err.splitlines()) > 1


def test_the_guesser_asks_once_a_clue_and_needs_no_live_board(server):
    server.always({"reasoning": "", "guesses": [{"word": w, "confidence": 1} for w in WORDS]})
    assert answers(Guesser("Blue", version="mine", colour=3), "ocean", 3) == WORDS[:3]
    assert [request.model for request in server.requests].count("mine") == 1


@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel"])
def test_no_guesser_request_holds_the_key_the_targets_or_the_reasoning(server, monkeypatch, policy):
    """Two games that differ in all three, but not in the clue, make the very same request."""
    monkeypatch.setenv("EDAMAME_POLICY", policy)
    bodies = []
    for key in (KEY, KEY[::-1]):
        codemaster, guesser = Codemaster("Red"), Guesser("Red", version="mine")
        codemaster.set_game_state(WORDS, key)
        codemaster.get_clue()
        guesser.set_move_history([["Red_Codemaster", "ocean", 2]])
        answers(guesser, "ocean", 2)
        (body,) = [request.body for request in server.requests if request.model == "mine"]
        bodies.append((json.dumps(body), codemaster.last_trace.targets))
        server.clear()
    assert bodies[0][1] != bodies[1][1]
    assert bodies[0][0] == bodies[1][0]
    assert "Stand-in reply" not in bodies[0][0]


def test_a_bad_setting_gets_a_warning_and_the_default(monkeypatch, capsys):
    monkeypatch.setenv("EDAMAME_WALL", "soon")
    assert clue_for(WORDS, KEY)[1].source == "lexicon"
    warnings = capsys.readouterr().err
    assert "EDAMAME_WALL" in warnings
    assert "offline policy" in warnings


@pytest.mark.parametrize(
    ("team", "history", "track", "mode"),
    [
        ("Red", [], "auto", "single-team"),
        ("Red", [], "two-team", "two-team"),
        ("Blue", [], "auto", "two-team"),
        ("Red", [["Blue_Codemaster", "acorn", 2.9]], "auto", "two-team"),
        ("Red", [["Red_Codemaster", "acorn", 1]], "auto", "single-team"),
    ],
)
def test_the_track_is_inferred_or_set(team, history, track, mode):
    assert framework.clue_view(team, WORDS, KEY, history, track).mode == mode


def test_the_import_needs_only_the_standard_library():
    script = (
        "import sys, edamame.competition;"
        "print([m for m in ('numpy', 'openai', 'pydantic', 'anyio', 'rich') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_notes_cost_no_move_where_numpy_is_missing(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("ZORBLAX: wizard spell\n")
    monkeypatch.setenv("EDAMAME_NOTES", str(tmp_path / "notes.txt"))
    code = (
        "import sys; sys.modules['numpy'] = None; from edamame.competition import Codemaster;"
        "seat = Codemaster('Red'); seat.set_game_state(['WHALE', 'MOON'], ['Red', 'Blue']);"
        "seat.get_clue(); print(seat.last_trace.source)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "last resort\n"
