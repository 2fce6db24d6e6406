"""Each way in which a real server differs from the protocol, met through a whole move."""

import json
from dataclasses import replace

import openai
import pytest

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
        ("huge_reply", "over 1,000,000 bytes"),
        ("endless_reply", "over 1,000,000 bytes"),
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


@pytest.mark.parametrize(
    "quirk",
    [
        "think_block",
        "draft",
        "content_parts",
        "answer_in_reasoning",
        "streams",
        "streams_by_default",
        "done_after_json",
        "raw_line_break",
    ],
)
def test_the_answer_is_found_wherever_it_is(server, quirk):
    server.always(quirk, model="big")
    assert clue(server).clue == "ocean" and len(sent(server, "big")) == 1
    assert sent(server, "big")[0].body["stream"] is False


def stream(*events):
    text = "".join(f"data:{json.dumps(event, ensure_ascii=False)}\r\n\r\n" for event in events)
    return Response(200, text, {"Content-Type": "text/event-stream"})


def test_a_stream_may_be_long_and_its_tokens_are_counted(server):
    thought = {"choices": [{"delta": {"reasoning": "\u2028"}}], "padding": "." * 200}
    answer = {"choices": [{"delta": {"content": json.dumps(proposal("ocean"))}}]}
    counts = {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 5000}}
    server.always(stream(*[thought] * 5000, answer, counts), model="big")
    trace = clue(server)
    [usage] = (usage for usage in trace.usage if usage.model == "big")
    assert (trace.clue, usage.tokens, usage.estimated) == ("ocean", 5007, False)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"error": {"code": 429, "message": "Busy."}}, "rate limited (HTTP 429): Busy"),
        ({"choices": [{"delta": {}, "finish_reason": "length"}]}, "cut off"),
        ({"choices": [7]}, "not the JSON"),
    ],
)
def test_a_stream_that_breaks_off_is_named(server, event, cause):
    server.script(stream({"choices": [{"delta": {"content": '{"clue'}}]}, event), model="big")
    assert cause in faults(clue(server))[0].fault


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("wrong_region", "Your country is not served"),
        ("key_limit", "its spending limit"),
        ("data_policy", "your data policy"),
        (error(403, f"The key {KEY[:10]}***{KEY[-4:]} is paused.", "403"), "key [key] is paused"),
    ],
)
def test_a_refusal_with_many_causes_gives_the_servers_own(server, capsys, step, reason):
    server.always(step, model="big")
    trace = clue(server, api_key=KEY)
    told = trace.fallback + capsys.readouterr().err
    assert reason in trace.fallback and len(sent(server, "big")) == 1
    assert "key was refused" not in told and "unknown model" not in told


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
