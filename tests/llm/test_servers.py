"""Each way in which a real server differs from the protocol, met through a whole move."""

import json
from dataclasses import replace

import openai
import pytest

from edamame.entry.doctor import run_doctor
from edamame.llm.dialect import Dialect
from edamame.llm.model import Request
from edamame.llm.transport import LARGEST_REPLY
from edamame.settings import Server
from edamame.testing import Response, StandInServer
from edamame.testing.script import completion, error
from tests.agents.table import VIEW, codemaster, guess_view, guesser, proposal, sent

KEY = "my-secret-0123456789"


@pytest.fixture
def server():
    """The primary, "big", says OCEAN; the backup never answers."""
    with StandInServer(lambda task, facts: proposal("ocean")) as running:
        running.always("hang", model="small")
        yield running


def clue(server, **changes):
    return codemaster(server, **{"backup_timeout": 0.05, **changes}).give_clue(VIEW)


def faults(trace):
    return [attempt for attempt in trace.attempts if attempt.source == "primary" and attempt.fault]


@pytest.mark.parametrize(
    ("quirk", "effort", "paid", "told"),
    [
        ("no_thinking", "high", 1, "dropped reasoning_effort=high"),
        ("must_reason", "none", 1, "dropped reasoning_effort=none"),
        ("always_reasons", "none", 1, "larger cap"),
        ("strict_effort", "hgih", 1, "dropped reasoning_effort=hgih"),
        ("small_context", "high", 2, "capped at 3,000 tokens"),
        ("tokens_per_minute", "high", 2, "capped at 3,000 tokens"),
        ("no_response_format", "high", 1, "dropped response_format"),
        ("plain_only", "high", 1, "no clear cause"),
    ],
)
def test_a_refusal_is_learnt_once_told_once_and_shown_by_doctor(
    server, capsys, quirk, effort, paid, told
):
    server.always(quirk, model="big")
    assert [clue(server, primary_effort=effort).source for _ in range(3)] == ["primary"] * 3
    assert len(sent(server, "big")) == 3 + paid
    assert capsys.readouterr().err.count(told) == 1

    server.always(quirk, model="fresh")
    models = {"primary_model": "fresh", "primary_effort": effort, "backup_model": "plain"}
    assert run_doctor(arguments={"base_url": server.url, **models}) == 0
    assert capsys.readouterr().out.count(told) == 1


def test_what_one_model_refuses_is_still_sent_to_another_model_server_or_effort(server):
    server.always("no_thinking", model="big")
    clue(server)
    clue(server, primary_effort="none")
    assert sent(server, "big")[-1].body["reasoning_effort"] == "none"
    clue(server, primary_model="other")
    assert sent(server, "other")[0].body["reasoning_effort"] == "high"
    with StandInServer() as second:
        clue(second)
        assert sent(second, "big")[0].body["reasoning_effort"] == "high"


@pytest.mark.parametrize("message", ["Your prompt was flagged.", "Over the context length."])
def test_changes_that_did_not_help_are_unlearnt_and_not_tried_again(server, capsys, message):
    server.always(error(400, message, "bad_request"), model="big")
    assert clue(server).source == "lexicon"
    server.requests.clear()
    clue(server)
    [only] = sent(server, "big")
    assert only.body["max_tokens"] == 12_000 and "response_format" in only.body
    warnings = capsys.readouterr().err
    assert warnings.count(message) == 1 and "dropped" not in warnings


def test_a_self_hosted_server_gets_the_cap_by_its_older_name_at_once(server):
    server.always("old_cap_only", model="big")
    assert clue(server).usage[0].completion_tokens < 1000


def test_a_hosted_server_gets_the_older_name_once_it_overruns_the_cap():
    request = Request("m", "none", "clue", "", {}, {}, 1500, Server("https://example.invalid/v1"))
    first = Dialect().parameters(request)
    assert "max_tokens" not in first
    assert Dialect().after_reply(first, 1500, False) == Dialect()
    assert Dialect().after_reply(first, 1501, False).parameters(request)["max_tokens"] == 1500


def test_of_two_parameters_named_the_one_that_is_recommended_stays(server):
    advice = error(400, "'max_tokens' is unsupported. Use 'max_completion_tokens'.", "bad")
    server.always(lambda request: advice if "max_tokens" in request.body else None, model="big")
    assert clue(server).source == "primary"
    assert sent(server, "big")[-1].body["max_completion_tokens"] == 12_000


def test_a_reply_that_rambles_to_its_cap_does_not_get_a_larger_one(server):
    server.script("length", model="big")
    clue(server, primary_effort="none")
    assert [request.body["max_tokens"] for request in sent(server, "big")] == [1500, 1500]


@pytest.mark.parametrize("quirk", ["passing_quota", "passing_credit", "wait_in_ms"])
def test_a_passing_limit_is_waited_out(server, quirk):
    server.script(quirk, model="big")
    trace = clue(server)
    refused, passed = (attempt for attempt in trace.attempts if attempt.source == "primary")
    assert trace.source == "primary" and "rate limited" in refused.fault
    assert passed.seconds - refused.seconds >= 0.29


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("json_check_failed", "JSON check"),
        ("error_in_200", "(HTTP 502): The upstream provider failed"),
        ("error_in_choice", "(HTTP 502): The provider hung up"),
        (Response(200, {"error": {"code": 429, "message": "Busy."}}), "rate limited"),
        (Response(200, {"error": "Model is loading."}), "Model is loading"),
        ("huge_reply", f"over {LARGEST_REPLY:,} bytes"),
        ("endless_reply", f"over {LARGEST_REPLY:,} bytes"),
        ("endless_error", "HTTP 500"),
    ],
)
def test_a_spoilt_answer_is_named_and_asked_for_again(server, step, cause):
    server.script(step, model="big")
    trace = clue(server)
    [fault] = faults(trace)
    assert cause in fault.fault and trace.source == "primary"
    assert "response_format" in sent(server, "big")[-1].body


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Response(200, {"error": {"code": 402, "message": "Pay."}}), "no credit"),
        (replace(error(429, "No.", "insufficient_quota"), headers={"Retry-After": "0"}), "credit"),
        (Response(400, [{"error": {"message": "API key not valid."}}]), "key was refused"),
    ],
)
def test_a_final_refusal_is_not_retried(server, step, cause):
    server.always(step, model="big")
    assert cause in clue(server).fallback and len(sent(server, "big")) == 1


@pytest.mark.parametrize("quirk", ["think_block", "draft", "content_parts", "answer_in_reasoning"])
def test_the_answer_is_found_wherever_it_is(server, quirk):
    server.always(quirk, model="big")
    assert clue(server).clue == "ocean" and len(sent(server, "big")) == 1


def test_tokens_that_only_the_total_shows_are_counted(server):
    server.always("hidden_tokens", model="big")
    [usage] = (usage for usage in clue(server).usage if usage.model == "big")
    assert (usage.prompt_tokens, usage.completion_tokens, usage.estimated) == (100, 1020, False)


def test_an_unreadable_reply_is_kept_cut_short_and_without_the_key(server):
    text = f"{'Hm. ' * 60}{KEY} \ud800{'la ' * 5000}the end"
    server.script(lambda request: completion(request, text), model="big")
    server.script(Response(200, "<html>" + KEY), model="big")
    trace = clue(server, api_key=KEY)
    prose, page = (attempt.reply for attempt in faults(trace))
    assert "Hm. [key]" in prose and prose.endswith("the end") and len(prose) < 600
    assert page == "<html>[key]"
    assert KEY[:8].encode() not in json.dumps(trace.to_json(), ensure_ascii=False).encode()


def test_an_address_keeps_its_query(server):
    server.always("needs_api_version", model="big")
    assert clue(server, base_url=f"{server.url}?api-version=2026-01-01").source == "primary"
    assert sent(server, "big")[0].query == "api-version=2026-01-01"


@pytest.mark.parametrize("ending", ["", "/v1/chat/completions"])
def test_an_address_with_the_wrong_ending_gets_the_right_one_suggested(server, capsys, ending):
    trace = clue(server, base_url=server.url.removesuffix("/v1") + ending)
    assert "unknown address" in trace.fallback
    assert f"should probably be {server.url}." in capsys.readouterr().err


def test_a_redirect_is_followed_but_the_key_stays_behind(server):
    with StandInServer() as moved:
        moved.always(Response(307, "", {"Location": f"{server.url}/chat/completions"}))
        assert clue(moved, api_key=KEY).source == "primary"
    assert sent(server, "big")[0].key == ""


@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
def test_the_environments_headers_go_only_where_its_key_goes(server, monkeypatch, spelling):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "exported-key")
    monkeypatch.setenv("OPENAI_ORG_ID", "exported-org")
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", f"{spelling}: Bearer exported-token\nX-Team: exported"
    )
    server.always("bad_key", model="big")
    with StandInServer() as other:
        clue(server, backup_base_url=other.url, backup_api_key=KEY, backup_timeout=15)
    assert sent(server, "big")[0].headers["openai-organization"] == "exported-org"
    if "X-Team" in openai.OpenAI().default_headers:  # an old SDK reads no such variable
        assert sent(server, "big")[0].headers["x-team"] == "exported"
    assert other.requests[0].key == KEY and "exported" not in str(other.requests[0].headers)


def test_each_role_has_its_own_server_key_and_options():
    with StandInServer() as first, StandInServer() as second, StandInServer() as third:
        chosen = {
            "api_key": KEY,
            "primary_options": {"temperature": 0.3, "reasoning_effort": None},
            "backup_base_url": second.url,
            "backup_options": {"top_k": 5, "max_tokens": 99},
            "listener_base_url": third.url,
            "listener_api_key": "third-key",
        }
        codemaster(first, policy="panel", **chosen).give_clue(VIEW)
    heard = [{(r.model, r.key) for r in each.requests} for each in (first, second, third)]
    assert heard == [{("big", KEY)}, {("small", "none")}, {("ear", "third-key")}]
    primary, backup, listener = (each.requests[0].body for each in (first, second, third))
    assert primary["temperature"] == 0.3 and "reasoning_effort" not in primary
    assert (backup["top_k"], backup["max_tokens"]) == (5, 99)
    assert "max_completion_tokens" not in backup and "top_k" not in listener


@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel"])
@pytest.mark.parametrize(
    ("down", "survivor"), [("base_url", "backup"), ("backup_base_url", "primary")]
)
def test_one_server_going_down_leaves_the_other_to_play(policy, down, survivor):
    with StandInServer() as alive, StandInServer() as failing:
        failing.always("reset")
        chosen = {"backup_base_url": alive.url, down: failing.url, "policy": policy}
        given = codemaster(alive, **chosen).give_clue(VIEW)
        guessed = guesser(alive, **chosen).plan(guess_view())
    assert survivor in {attempt.source for attempt in given.attempts if attempt.proposal}
    assert given.source == survivor or policy == "panel"  # which may prefer the lexicon's clue
    assert guessed.source == survivor


def test_a_role_with_no_key_and_no_address_sends_nothing(server):
    trace = clue(
        server, base_url=None, backup_base_url=server.url, backup_model="big", backup_timeout=15
    )
    assert trace.source == "backup" and "no API key or base URL" in faults(trace)[0].fault


@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel"])
def test_the_stand_in_knows_each_task_with_no_schema(policy):
    with StandInServer() as server:
        server.always("no_response_format")
        given = codemaster(server, policy=policy).give_clue(VIEW)
        guessed = guesser(server, policy=policy).plan(guess_view())
    assert guessed.source == "primary" and not any(a.fault for a in given.attempts)
    assert any(attempt.model and attempt.proposal for attempt in given.attempts)
