"""An entrant's gate and prompts: they play, and nothing that they do costs the move."""

import json
import textwrap

import pytest

from edamame.agents import CodemasterAgent
from edamame.agents.custom import fingerprints, function, gate, require_usable
from edamame.competition import Codemaster
from edamame.settings import Settings, SettingsError, load_settings
from edamame.testing import Delayed
from fallback import check_clue
from tests.agents.table import VIEW, codemaster, guess_view, guesser, proposal, sent, settings

OWN = VIEW.cards("own")
HEADER = "import os, re, sys, time\nfrom edamame.gates import *\n"


@pytest.fixture
def write_gate(tmp_path):
    def write(body, arguments="proposal, key, limits", top=""):
        file = tmp_path / "mine.py"
        file.write_text(f"{HEADER}{top}\ndef gate({arguments}):\n{textwrap.indent(body, '    ')}\n")
        return f"{file}:gate"

    return write


def play(server, reply, **changes):
    server.always(reply, model="big")
    server.always("bad_key", model="small")
    return codemaster(server, **changes).give_clue(VIEW)


def test_a_gate_allows_three_and_the_prompt_asks_for_three(server, write_gate):
    mine = write_gate(
        "heard = listen(proposal.clue, key)\n"
        "return allow(proposal, len(proposal.forecast), f'{len(heard)} cards heard')",
        top="from fallback import listen",
    )
    trace = play(server, proposal("ocean", 3, OWN), gate=mine, max_number=3)
    assert (trace.source, trace.number) == ("primary", 3)
    assert f"{len(VIEW.key)} cards heard" in [
        a.decision.reason for a in trace.attempts if a.decision
    ]
    facts = sent(server, "big")[0].facts
    assert (facts["max_number"], facts["forecast_length"]) == (3, 3)


@pytest.mark.parametrize(
    ("proposed", "cap", "played"), [(3, None, 2), (1, 3, 1), (9, 9, len(OWN)), (2, 1, 1)]
)
def test_the_number_keeps_its_bounds(server, write_gate, proposed, cap, played):
    mine = write_gate("return Decision('accept', 10**50, '')")
    assert play(server, proposal("ocean", proposed), gate=mine, max_number=cap).number == played


@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel", "ungated", "offline"])
def test_max_number_binds_every_policy(server, policy):
    assert codemaster(server, policy=policy, max_number=1).give_clue(VIEW).number == 1
    assert {request.facts.get("max_number", 1) for request in server.requests} <= {1}


@pytest.mark.parametrize("clue", ["whales", "two words", "the"])
def test_no_gate_can_pass_an_illegal_clue(server, write_gate, clue):
    mine = write_gate("key.clear()\nreturn Decision('accept', 1, '')")
    assert play(server, proposal(clue), gate=mine).source == "lexicon"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 1 / 0", "raised ZeroDivisionError: division by zero (mine.py, line 5)"),
        ("sys.exit(3)", "called exit(3)"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
        ("input()", "raised EOFError"),
        ("os._exit(0)", "ended its process"),
        ("time.sleep(999)", "gave no answer"),
        ("re.match('(a+)+b', 'a' * 99)", "gave no answer"),  # no thread could interrupt this
        ("print('{}')", "returned None"),
        ("return Decision('maybe', 1, '')", "gave the verdict 'maybe'"),
        ("return Decision('accept', 0, '')", "gave the number 0"),
        ("return Decision('accept', 1.5, '')", "gave the number 1.5"),
        ("return Decision('accept', True, '')", "gave the number True"),
        ("return Decision('accept', 1, None)", "gave the reason None"),
    ],
)
def test_a_broken_gate_is_named_and_the_lexicon_plays(
    server, write_gate, monkeypatch, capfd, body, said
):
    if said == "gave no answer":
        monkeypatch.setattr(gate, "DECIDING_SECONDS", 0.2)
    trace = play(server, proposal("ocean"), gate=write_gate(body))
    assert trace.source == "lexicon" and check_clue(trace.clue, VIEW.visible).legal
    assert len(sent(server, "big")) == 1  # asking again would only cost more
    out, err = capfd.readouterr()
    assert f"the gate mine.py:gate {said}" in err and not out


def test_the_wall_holds_against_a_gate_that_never_returns(server, write_gate, monkeypatch, capsys):
    monkeypatch.setattr(gate, "DECIDING_SECONDS", 86_400)  # so that only the wall can end this
    trace = play(server, proposal("ocean"), gate=write_gate("while True: pass"), wall=3)
    assert trace.source == "lexicon"
    assert "mine.py:gate gave no answer" in capsys.readouterr().err


def test_after_a_gate_dies_on_one_proposal_the_next_source_plays(server, write_gate):
    mine = write_gate("return os._exit(1) if proposal.clue == 'sea' else allow(proposal, 1, '')")
    server.always(proposal("sea"), model="big")
    server.always(Delayed(0.3, proposal("ocean")), model="small")
    trace = codemaster(server, gate=mine).give_clue(VIEW)
    assert (trace.source, trace.clue) == ("backup", "ocean")


def test_a_simulate_gate_gets_a_ranking_for_each_listener(server, write_gate):
    mine = write_gate(
        "return allow(proposal, 2, repr(rankings))", "proposal, rankings, key, limits"
    )
    server.always(
        lambda request: {"ranking": ["SHIP"]} if request.facts["reading"] == "broad" else "bad_key",
        model="ear",
    )
    trace = play(server, proposal("ocean"), gate=mine, policy="simulate")
    assert (trace.number, trace.attempts[-1].decision.reason) == (2, "[(), ('SHIP',)]")


@pytest.mark.parametrize(
    ("arguments", "policy", "reason", "given"),
    [
        ("proposal, key, limits, view", "forecast", "view.mode", "single-team"),
        ("p, k, l, *, view, policy", "forecast", "policy + view.key['SHIP']", "forecastown"),
        ("proposal, key, limits, rankings=()", "simulate", "str(len(rankings))", "2"),
        ("p, r, k, l, pace", "simulate", "str((len(r), pace))", "(2, 1)"),
        ("proposal, key, limits", "simulate", "proposal.forecast[0]", "SHIP"),
    ],
)
def test_a_gate_gets_what_it_asks_for(server, write_gate, arguments, policy, reason, given):
    mine = write_gate(f"return Decision('accept', 1, {reason})", arguments)
    server.always({"ranking": ["SHIP"]}, model="ear")
    trace = play(server, proposal("ocean"), gate=mine, policy=policy)
    assert [a.decision.reason for a in trace.attempts if a.decision] == [given]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"body": "return ("}, "SyntaxError"),
        ({"top": "import nowhere"}, r"No module named 'nowhere' \(mine.py, line 3"),
        ({"top": "sys.exit()"}, "called exit"),
        ({"arguments": "proposal"}, r"takes \(proposal\), but the forecast policy"),
        ({"arguments": "proposal, rankings, key, limits=None"}, "but the forecast policy"),
    ],
)
def test_a_command_stops_on_a_gate_that_cannot_be_loaded(write_gate, written, cause):
    mine = write_gate(**{"body": "pass", **written})
    with pytest.raises(SettingsError, match=cause):
        require_usable(Settings(policy="forecast", gate=mine))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("absent.py:gate", "there is no file"),
        ("absent:gate", "No module named 'absent'"),
        ("edamame.gates:absent", "absent cannot be loaded: it is not a function in"),
    ],
)
def test_a_gate_that_is_not_there_is_named_even_with_no_model(setting, cause):
    with pytest.raises(SettingsError, match=cause):
        require_usable(Settings(gate=setting))


def test_a_gate_that_never_finishes_loading_is_refused(write_gate, monkeypatch):
    monkeypatch.setattr(function, "LOADING_SECONDS", 0.5)
    with pytest.raises(SettingsError, match="gave no answer"):
        require_usable(Settings(gate=write_gate("pass", top="while True: pass")))


def test_the_competition_classes_warn_and_play_on(server, write_gate, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("EDAMAME_GATE", write_gate("pass", top="sys.exit()"))
    monkeypatch.setenv("EDAMAME_PROMPTS", "absent")
    server.always(proposal("ocean"))
    seat = Codemaster("Red")
    seat.set_game_state(["WHALE", "SHIP", "PIANO"], ["Red", "Red", "Civilian"])
    assert seat.get_clue() == ("ocean", 2)
    warnings = capsys.readouterr().err
    assert "mine.py:gate cannot be loaded" in warnings and "absent cannot be read" in warnings


def test_an_edit_changes_the_fingerprint_but_not_a_run_in_progress(server, write_gate, tmp_path):
    (tmp_path / "helper.py").write_text("MOST = 1")
    chosen = settings(
        server, gate=write_gate("return allow(proposal, MOST, '')", top="from helper import MOST")
    )
    before = fingerprints(chosen)
    (tmp_path / "helper.py").write_text("MOST = 2")
    server.always(proposal("ocean"))
    assert CodemasterAgent(chosen).give_clue(VIEW).number == 1
    require_usable(chosen)
    assert fingerprints(chosen) != before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_prompt_replaces_its_own_task_alone(server, tmp_path, encoding):
    (tmp_path / "Guess.txt").write_bytes("Café $5 {x}\r\n\r\n$game".encode(encoding))
    guesser(server, prompts=tmp_path).plan(guess_view())
    codemaster(server, prompts=tmp_path).give_clue(VIEW)
    texts = {request.task: request.body["messages"][0]["content"] for request in server.requests}
    assert texts["guess"].startswith("Café $5 {x}\n\nThis is Codenames.")
    assert "You are the guesser" not in texts["guess"] and "You give the clue" in texts["clue"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("clue.txt", b" \n", "clue.txt is empty"),
        ("clue.txt", b"\x00\x01\x02", "not a text file"),
        ("clue.txt", b"x" * 200_000, "too large"),
        ("guesser.txt", b"Guess.", "holds none of clue.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_command_stops_on_prompts_that_cannot_be_used(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SettingsError, match=cause):
        require_usable(Settings(prompts=str(tmp_path)))


def test_paths_in_a_settings_file_start_from_its_folder(write_gate, tmp_path):
    write_gate("pass")
    (tmp_path / "clue.txt").write_text("Give a clue.")
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"policy": "forecast", "gate": "mine.py:gate", "prompts": "."}))
    assert set(fingerprints(load_settings(file=file))) == {"gate", "prompts"}
