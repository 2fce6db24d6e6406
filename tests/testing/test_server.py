import json
import subprocess
import sys
import threading
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import openai
import pydantic
import pytest

from edamame.testing import FAULTS, Delayed, Response, StandInServer
from edamame.testing.server import is_stand_in

FACTS = {"clue": "ocean", "cards": ["PIANO", "WHALE"], "reading": "literal"}


class ranking(pydantic.BaseModel):  # the SDK names the task after the class
    ranking: list[str]


@pytest.fixture
def server():
    with StandInServer() as server:
        yield server


def client_of(server, timeout=10):
    return openai.OpenAI(base_url=server.url, api_key="sk-test", max_retries=0, timeout=timeout)


def ask(server, model="a", timeout=10, **parameters):
    with client_of(server, timeout) as client:
        messages = [{"role": "user", "content": json.dumps(FACTS)}]
        return client.chat.completions.parse(
            model=model, messages=messages, response_format=ranking, **parameters
        )


def ranked(server, model="a", **parameters):
    parsed = ask(server, model, **parameters).choices[0].message.parsed
    return parsed and parsed.ranking


def test_unscripted_it_plays_counts_tokens_and_records_the_request(server):
    reply = ask(server)
    assert reply.choices[0].message.parsed.ranking == ["WHALE", "PIANO"]
    assert reply.usage.prompt_tokens > 0 and reply.usage.completion_tokens > 0
    [request] = server.requests
    assert (request.model, request.task, request.facts) == ("a", "ranking", FACTS)
    assert request.key == "sk-test" and "sk-test" not in repr(request)


def test_queues_come_before_standing_steps_and_a_named_model_before_any(server):
    server.always({"ranking": ["always"]})
    server.always(lambda request: {"ranking": [request.model]}, model="b")
    server.script({"ranking": ["any"]})
    server.script({"ranking": ["first"]}, Delayed(0.01, {"ranking": ["second"]}), model="a")
    heard = [ranked(server, model)[0] for model in "aaaab"]
    assert heard == ["first", "second", "any", "always", "b"]
    server.clear()
    assert ranked(server, "b") == ["WHALE", "PIANO"] and len(server.requests) == 1


SDK_ERRORS = {
    "hang": openai.APITimeoutError,
    "reset": openai.APIConnectionError,
    "length": openai.LengthFinishReasonError,
    "content_filter": openai.ContentFilterFinishReasonError,
    "invalid_json": pydantic.ValidationError,
    "code_fence": pydantic.ValidationError,
    "endless_newlines": openai.LengthFinishReasonError,
    "off_schema": pydantic.ValidationError,
    "html_page": AttributeError,
    "error_in_200": TypeError,
    "bad_key": openai.AuthenticationError,
    "unknown_model": openai.NotFoundError,
    "rate_limit": openai.RateLimitError,
    "no_credit": openai.RateLimitError,
    "server_error": openai.InternalServerError,
    "bad_gateway": openai.InternalServerError,
    "bad_parameter": openai.BadRequestError,
}


@pytest.mark.parametrize("fault", [fault for fault in FAULTS if fault != "drip"])
def test_each_fault_reaches_the_sdk_as_the_real_one_does(server, fault):
    server.script(fault)
    if fault in ("refusal", "empty"):
        assert ranked(server) is None
    else:
        with pytest.raises(SDK_ERRORS[fault]):
            ask(server, timeout=0.05 if fault == "hang" else 10, reasoning_effort="high")


def test_a_drip_keeps_sending_bytes(server):
    server.script("drip")
    with urllib.request.urlopen(f"{server.url}/chat/completions", b"{}", 10) as response:
        assert response.read(3) == b"   " and not response.isclosed()


def test_a_refused_parameter_is_named_and_a_request_without_it_is_answered(server):
    server.always("bad_parameter")
    with pytest.raises(openai.BadRequestError) as caught:
        ask(server, temperature=0.5)
    assert caught.value.param == "temperature"
    assert ranked(server) == ["WHALE", "PIANO"]


def test_a_bad_key_is_echoed_so_that_a_leak_can_be_tested(server):
    server.script("bad_key", Response(418, {"error": {"message": "teapot"}}))
    with pytest.raises(openai.AuthenticationError, match="sk-test"):
        ask(server)
    with pytest.raises(openai.APIStatusError, match="teapot"):
        ask(server)


def test_it_lists_its_models():
    with StandInServer(models=["x", "y"]) as server, client_of(server) as client:
        assert [model.id for model in client.models.list()] == ["x", "y"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [("/responses", b"{}", 404), ("/nothing", None, 404), ("/chat/completions", b"[", 400)],
)
def test_other_requests_get_an_error(server, path, body, status):
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.urlopen(server.url + path, body, 10)
    caught.value.close()
    assert caught.value.code == status


def test_a_mistake_in_a_script_is_not_swallowed():
    with pytest.raises(ValueError, match="no fault 'hnag'"):
        StandInServer().script(Delayed(1, "hnag"))
    with pytest.raises(TypeError, match="a step is"):
        StandInServer().always(["hang"])
    with pytest.raises(RuntimeError, match="with"):
        _ = StandInServer().url
    with pytest.raises(ZeroDivisionError), StandInServer() as server:
        server.script(lambda request: 1 / 0)
        with pytest.raises(openai.InternalServerError):
            ask(server)


def test_stopping_ends_a_hung_request_and_every_thread():
    arrived, failures = threading.Event(), []

    def wait_for_a_reply():
        try:
            ask(server, timeout=60)
        except openai.APIConnectionError as error:
            failures.append(error)

    with StandInServer() as server:
        server.script(lambda request: arrived.set() or "hang")
        caller = threading.Thread(target=wait_for_a_reply)
        caller.start()
        assert arrived.wait(30)
    caller.join()
    assert [type(failure) for failure in failures] == [openai.APIConnectionError]
    assert "stand-in" not in [thread.name for thread in threading.enumerate()]


def test_it_is_known_by_its_address_and_answers_at_no_other(server):
    assert is_stand_in(server.url) and is_stand_in(f"{server.url}/?api-version=1")
    unmarked = server.url.replace("/stand-in", "")
    assert not is_stand_in(unmarked)
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.urlopen(f"{unmarked}/chat/completions", b"{}", 10)
    with caught.value as refusal:
        assert f"The base URL is {server.url}" in refusal.read().decode()


def test_it_runs_as_a_module_and_refuses_a_port_that_is_taken():
    command = [sys.executable, "-m", "edamame.testing"]
    with subprocess.Popen([*command, "0"], stdout=subprocess.PIPE, text=True) as running:
        try:
            url = next(line for line in running.stdout if "export" in line).split("=")[1].strip()
            with urllib.request.urlopen(f"{url}/models", timeout=30) as response:
                assert is_stand_in(url) and json.load(response)["data"]
            second = subprocess.run([*command, str(urlsplit(url).port)], capture_output=True)
        finally:
            running.terminate()
    assert second.returncode == 2 and b"cannot be used; give another" in second.stderr
