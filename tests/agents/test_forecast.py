import threading
from dataclasses import replace

import pytest

from edamame.agents import CodemasterAgent
from edamame.game.views import PastTurn
from edamame.settings import Settings
from edamame.testing import Delayed, Response
from fallback import check_clue
from tests.agents.table import VIEW, codemaster, proposal, sent

WRONG = proposal("music", cards=("PIANO", "SHIP"))


def played(trace):
    return trace.source, trace.clue, trace.number


def test_both_requests_are_out_together_and_a_late_primary_beats_the_backup(server):
    both_arrived = threading.Barrier(2, timeout=20)

    def together(step):
        return lambda request: (both_arrived.wait(), step)[1]

    server.script(together(Delayed(0.1, proposal("sea", cards=("WHALE", "PIANO")))), model="big")
    server.script(together(proposal("ocean")), model="small")
    trace = codemaster(server).give_clue(VIEW)
    assert played(trace) == ("primary", "sea", 1)
    assert {a.source: a.decision.verdict for a in trace.attempts} == {
        "backup": "accept",
        "primary": "shorten",
    }


def test_a_passing_primary_does_not_wait_for_the_backup(server):
    server.script(proposal("ocean"), model="big")
    server.always("hang", model="small")
    trace = codemaster(server).give_clue(VIEW)
    assert played(trace) == ("primary", "ocean", 2)
    assert [attempt.source for attempt in trace.attempts] == ["primary"]  # no timeout was seen


def test_the_backup_is_played_with_a_warning_when_the_primary_is_late(server, capsys):
    server.always("drip", model="big")
    server.script(proposal("ocean"), model="small")
    trace = codemaster(server, primary_timeout=0.2).give_clue(VIEW)
    assert played(trace) == ("backup", "ocean", 2)
    assert "plays the backup (primary: timed out" in capsys.readouterr().err


def test_the_wall_ends_requests_whose_own_timeouts_are_longer(server):
    server.always("hang")
    assert codemaster(server, wall=0.3).give_clue(VIEW).source == "lexicon"


def test_a_rejected_proposal_is_asked_again_with_the_reason(server):
    server.script(WRONG, proposal("piracy"), proposal("ocean"), model="big")
    server.always("hang", model="small")
    assert played(codemaster(server).give_clue(VIEW)) == ("primary", "ocean", 2)
    first, second = sent(server, "big")[2].facts["rejected"]
    assert first["clue"] == "music"
    assert "PIANO, is neutral" in first["reason"]
    assert "PIRATE" in second["reason"]


@pytest.mark.parametrize("fault", ["rate_limit", "server_error", "reset", "refusal", "length"])
def test_a_passing_fault_is_retried(server, fault):
    server.script(fault, proposal("ocean"), model="big")
    server.always("hang", model="small")
    assert played(codemaster(server).give_clue(VIEW)) == ("primary", "ocean", 2)


def test_a_retry_that_could_not_come_in_time_is_not_waited_for(server):
    server.always(Response(429, {"error": {"message": "slow down"}}, {"Retry-After": "300"}))
    assert "rate limited" in codemaster(server).give_clue(VIEW).fallback
    assert len(server.requests) == 2


def test_three_tries_each_then_a_legal_clue_for_two_at_most(server, capsys):
    server.always({**WRONG, "clue": "m\u00fasica\x1b[2J"})
    trace = codemaster(server).give_clue(VIEW)
    assert (len(sent(server, "big")), len(sent(server, "small"))) == (3, 3)
    assert trace.source == "lexicon"
    assert trace.number in (1, 2)
    assert check_clue(trace.clue, VIEW.key).legal
    (line,) = capsys.readouterr().err.splitlines()
    assert "was rejected" in line
    assert line.isascii()
    assert line.isprintable()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("bad_key", "key was refused"),
        ("no_credit", "no credit"),
        ("unknown_model", "unknown model"),
    ],
)
def test_a_lasting_fault_is_not_retried_and_is_explained_once(server, capsys, fault, cause):
    server.always(fault)
    agent = codemaster(server, api_key="sk-very-secret", backup_model="big")
    traces = [agent.give_clue(VIEW) for _ in range(2)]
    assert len(server.requests) == 4
    assert cause in traces[1].fallback
    warnings = capsys.readouterr().err
    assert warnings.count("no retry will fix") == 1
    assert "very-secret" not in warnings + repr(traces)


def test_a_key_that_a_server_echoes_is_scrubbed(server, capsys):
    echo = Response(400, {"error": {"message": "sk-very-secret is odd"}})
    server.always(echo, model="big")
    server.always({**proposal("ocean"), "reasoning": "sk-very-secret"}, model="small")
    trace = codemaster(server, api_key="sk-very-secret").give_clue(VIEW)
    assert trace.reasoning == "[key]"
    assert "[key] is odd" in capsys.readouterr().err


def test_a_failed_clue_is_shown_to_the_model_and_not_given_again(server):
    server.always(proposal("Ocean"))
    view = replace(VIEW, history=(PastTurn(True, "OCEAN", 2, (("SAND", "neutral"),)),))
    assert codemaster(server).give_clue(view).clue.upper() != "OCEAN"
    facts = server.requests[0].facts
    assert facts["do_not_repeat"] == ["OCEAN"]
    assert facts["history"][0]["guesses"] == [{"word": "SAND", "was": "neutral"}]
    assert facts["score"] == {"your_cards_left": 3, "opponent_cards_left": 1}


def test_the_schema_is_strict_and_has_the_agreed_fields(server):
    codemaster(server).give_clue(VIEW)
    body = sent(server, "big")[0].body
    schema = body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["reasoning", "clue", "number", "targets", "forecast"]
    assert schema["additionalProperties"] is False
    assert body["reasoning_effort"] == "high"


def test_an_accent_does_not_reach_the_console(server):
    server.always(proposal("caf\u00e9"))
    assert codemaster(server).give_clue(VIEW).clue == "cafe"


def test_a_model_policy_with_no_model_says_so(capsys):
    trace = CodemasterAgent(Settings(policy="forecast")).give_clue(VIEW)
    assert trace.source == "lexicon"
    assert "no API key" in capsys.readouterr().err


def test_models_still_play_when_the_lexicon_is_missing(server, tmp_path, capsys):
    agent = codemaster(server, lexicon=tmp_path / "missing")
    assert "lexicon is unavailable" in capsys.readouterr().err
    server.always(proposal("ocean"))
    assert agent.give_clue(VIEW).source == "primary"
    server.always(WRONG)
    assert agent.give_clue(VIEW).source == "last resort"


async def test_it_works_inside_a_running_event_loop(server):
    server.always(proposal("ocean"))
    assert codemaster(server).give_clue(VIEW).source == "primary"
