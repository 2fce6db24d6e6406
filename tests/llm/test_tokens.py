import threading

from edamame.testing import Response, StandInServer
from tests.agents.table import VIEW, codemaster, proposal


def usage_of(trace):
    return {usage.model: usage for usage in trace.usage}


def test_a_cancelled_request_is_estimated_and_marked():
    backup_asked = threading.Event()
    with StandInServer() as server:
        server.always(lambda request: backup_asked.set() or "hang", model="small")
        server.always(lambda request: backup_asked.wait(30) and proposal("ocean"), model="big")
        trace = codemaster(server).give_clue(VIEW)
    counted, cancelled = usage_of(trace)["big"], usage_of(trace)["small"]
    assert cancelled.estimated and not counted.estimated
    assert cancelled.estimated_prompt_tokens == cancelled.prompt_tokens
    assert 0.7 < cancelled.prompt_tokens / counted.prompt_tokens < 1.4
    stored = {usage["model"]: usage for usage in trace.to_json()["usage"]}
    assert stored["small"]["estimated_prompt_tokens"] == cancelled.prompt_tokens


def test_a_refused_request_is_free_and_an_uncounted_reply_is_estimated():
    with StandInServer() as server:
        server.always("bad_key", model="small")
        server.always(Response(200, {"choices": [{"message": {"content": "No. " * 10}}]}))
        usage = usage_of(codemaster(server).give_clue(VIEW))
    assert (usage["small"].requests, usage["small"].tokens) == (1, 0)
    assert usage["big"].estimated_completion_tokens == 3 * 10
