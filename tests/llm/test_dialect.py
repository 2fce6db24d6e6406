"""A refusal that lasts is learnt, and a fault that passes is forgotten."""

import pytest

from edamame.entry.round_trip import round_trip
from edamame.game.views import ClueView
from edamame.llm.model import Request
from edamame.llm.phrasing import Phrasing
from edamame.llm.session import Speaker
from edamame.settings import Server
from edamame.testing import FAULTS, StandInServer
from edamame.testing.script import error
from fallback.search.stakes import Board
from tests.agents.table import VIEW, codemaster, proposal, sent, settings

TOO_LONG = error(400, "Over the context length.", "bad_request")
NAMES_THE_SCHEMA = error(400, "Try response_format later.", "bad_request", "response_format")


@pytest.fixture
def server():
    """The primary, "big", says OCEAN; the backup never answers."""
    with StandInServer(lambda task, facts: proposal("ocean")) as running:
        running.always("hang", model="small")
        yield running


def move(server, board=0, **changes):
    """Gives the move's source, and what the primary was sent. Each board has its own prompt."""
    chosen = {"backup_timeout": 0.01, **changes}
    server.requests.clear()
    view = ClueView("single-team", {**VIEW.key, "Z" * (board + 3): "neutral"})
    source = codemaster(server, **chosen).give_clue(view).source
    return source, [request.body for request in sent(server, chosen.get("primary_model", "big"))]


PASSING = {
    **{fault: [fault] for fault in FAULTS},
    "a flagged prompt": ["flagged"] * 20,
    "a prompt that is flagged once": ["flagged"],
    "a filter, then a rate limit": ["filtered", "rate_limit"],
    "a filter, then a timeout": ["filtered", "hang"],
    "a bare 400": ["bad_request"],
    "a few bare 400s": ["bad_request"] * 4,
    "a 400 that names a parameter": [NAMES_THE_SCHEMA],
    "a long prompt": [TOO_LONG] * 2,
    "a prompt that is too long": [TOO_LONG] * 20,
    "a template that raises": ["template_raises"],
    "a reply that is all reasoning": ["always_reasons"],
}


@pytest.mark.parametrize("steps", PASSING.values(), ids=list(PASSING))
def test_a_move_after_any_passing_fault_asks_exactly_as_the_first_did(server, steps):
    chosen = {"primary_effort": "none", "primary_options": {"temperature": 0.5}}
    first = move(server, **chosen)
    script = iter(steps)
    server.always(lambda request: next(script, None), model="big")
    move(server, 1, **chosen, primary_timeout=0.3 if steps[-1] in ("hang", "drip") else 45)
    server.always(None, model="big")
    assert move(server, **chosen) == first and first[0] == "primary"


@pytest.mark.parametrize("between", [0, 1], ids=["in a row", "with a good move between"])
def test_a_passing_fault_that_comes_often_is_still_forgotten(server, between):
    first = move(server)
    for board in range(1, 4):
        server.script(*["bad_request"] * (1 + between), model="big")
        for _ in range(1 + between):
            assert move(server, board)[0] == "primary"
    assert move(server) == first


def test_a_refusal_of_one_prompt_is_forgotten_however_often_it_comes(server):
    first = move(server)
    server.always("no_thinking", model="big")
    assert [move(server, 1)[0] for _ in range(3)] == ["primary"] * 3
    server.always(None, model="big")
    assert move(server) == first


@pytest.mark.parametrize("refusal", ["thinking_budget", "no_response_format"])
def test_listening_in_the_backups_place_teaches_nothing_about_the_primary(refusal):
    options = {"thinking": {"type": "enabled", "budget_tokens": 2000}}
    with StandInServer() as server, StandInServer() as down:
        down.always("bad_key")
        server.always(lambda request: refusal if request.task == "ranking" else None)
        chosen = {"policy": "simulate", "backup_base_url": down.url, "primary_options": options}
        moves = [move(server, board, **chosen, backup_timeout=15) for board in (0, 1, 0)]
    assert moves[2][1][0] == moves[0][1][0] and moves[0][1][0]["thinking"] == options["thinking"]
    assert [source for source, _ in moves] == ["primary"] * 3


@pytest.mark.parametrize(
    ("quirk", "effort", "lost", "told"),
    [
        ("no_thinking", "high", {"reasoning_effort"}, "dropped reasoning_effort=high"),
        ("must_reason", "none", {"reasoning_effort"}, "dropped reasoning_effort=none"),
        ("always_reasons", "none", set(), "larger cap"),
        ("strict_effort", "hgih", {"reasoning_effort"}, "dropped reasoning_effort=hgih"),
        ("template_raises", "high", {"reasoning_effort"}, "dropped reasoning_effort=high"),
        ("small_context", "high", set(), "capped at 3,000 tokens"),
        ("tokens_per_minute", "high", set(), "capped at 3,000 tokens"),
        ("no_response_format", "high", {"response_format"}, "dropped response_format"),
        ("no_system_role", "high", set(), "instructions go in the user's message"),
    ],
)
def test_a_lasting_refusal_is_learnt_in_two_moves_told_once_and_shown_by_doctor(
    server, capsys, quirk, effort, lost, told
):
    server.always(quirk, model="big")
    sources, bodies = zip(*(move(server, board, primary_effort=effort) for board in range(3)))
    [learnt] = bodies[2]
    assert sources == ("primary",) * 3 and set(bodies[0][0]) - set(learnt) == lost
    assert capsys.readouterr().err.count(told) == 1

    server.always(quirk, model="fresh")
    fresh = settings(server, primary_model="fresh", primary_effort=effort)
    trip = round_trip(fresh, Speaker.of(fresh, "primary"), Board(("WHALE",), (), (), ("KNIFE",)))
    assert not trip.fix and str(trip.notes).count(told.partition("'")[0]) == 1


def test_a_server_that_takes_only_the_plainest_request_plays_while_that_is_learnt(server):
    server.always("plain_only", model="big")
    sources, bodies = zip(*(move(server, board) for board in range(7)))
    [learnt] = bodies[-1]
    assert set(sources) == {"primary"} and set(learnt) == {"model", "messages"}
    assert learnt["messages"][0]["role"] == "system"


def test_several_named_refusals_are_learnt_together(server):
    server.always("bad_parameter", model="big")
    *_, (source, [learnt]) = (move(server, n, primary_options={"temperature": 1}) for n in range(3))
    assert source == "primary" and {"response_format", "max_completion_tokens"} <= set(learnt)


def test_what_one_model_refuses_is_still_sent_to_another_model_server_or_effort(server):
    server.always("no_thinking", model="big")
    assert "reasoning_effort" not in [move(server, board) for board in range(3)][-1][1][0]
    assert move(server, primary_effort="none")[1][0]["reasoning_effort"] == "none"
    assert move(server, primary_model="other")[1][0]["reasoning_effort"] == "high"
    with StandInServer(lambda task, facts: proposal("ocean")) as second:
        assert move(second)[1][0]["reasoning_effort"] == "high"


@pytest.mark.parametrize("message", ["Your prompt was flagged.", "Over the context length."])
def test_a_refusal_that_no_change_helped_gets_only_one_more_try(server, capsys, message):
    server.always(error(400, message, "bad_request"), model="big")
    assert move(server)[0] == "lexicon"
    full, _ = move(server)[1]
    assert full["max_tokens"] == 12_000 and "response_format" in full
    warnings = capsys.readouterr().err
    assert warnings.count("no retry will fix") == 1 and "dropped" not in warnings
    assert message.rstrip(".") in warnings


def test_a_refusal_that_once_had_no_cure_can_still_be_learnt(server):
    refusal = error(400, "Bad input.", "bad_request")
    server.always(refusal, model="big")
    move(server)
    server.always(
        lambda request: refusal if "reasoning_effort" in request.body else None, model="big"
    )
    *_, (source, [learnt]) = (move(server, board) for board in range(4))
    assert source == "primary" and {"response_format", "max_tokens"} <= set(learnt)


def test_a_self_hosted_server_gets_the_cap_by_its_older_name_at_once(server):
    server.always("old_cap_only", model="big")
    assert codemaster(server).give_clue(VIEW).usage[0].completion_tokens < 1000


def test_a_hosted_server_gets_the_older_name_once_it_overruns_the_cap():
    request = Request("m", "none", "clue", "", {}, {}, 1500, Server("https://example.invalid/v1"))
    first = Phrasing(request)
    assert "max_tokens" not in first.parameters and first.after_reply(1500, False) is None
    learnt = Phrasing(request, frozenset([first.after_reply(1501, False)]))
    assert learnt.parameters["max_tokens"] == 1500


def test_a_hosted_server_that_refuses_the_newer_name_gets_the_older():
    request = Request("m", "none", "clue", "", {}, {}, 1500, Server("https://example.invalid/v1"))
    asked = Phrasing(request, frozenset(["max_completion_tokens"])).parameters
    assert asked["max_tokens"] == 1500 and "max_completion_tokens" not in asked


def test_of_two_parameters_named_the_one_that_is_recommended_stays(server):
    advice = error(400, "'max_tokens' is unsupported. Use 'max_completion_tokens'.", "bad")
    server.always(lambda request: advice if "max_tokens" in request.body else None, model="big")
    source, bodies = move(server)
    assert source == "primary" and bodies[-1]["max_completion_tokens"] == 12_000


def test_a_reply_that_rambles_to_its_cap_does_not_get_a_larger_one(server):
    server.script("length", model="big")
    assert [body["max_tokens"] for body in move(server, primary_effort="none")[1]] == [1500, 1500]
