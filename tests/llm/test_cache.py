"""A move that is asked for again is made from the replies that it got the first time."""

import json
import shutil
import threading
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import anyio
import pytest

from edamame.agents import CodemasterAgent
from edamame.game.views import ClueView
from edamame.llm.cache.folder import Cache
from edamame.llm.cache.replaying import GameCache
from edamame.llm.model import Reply, Request
from edamame.llm.session import Speaker
from edamame.settings import Settings
from edamame.testing import Delayed, Response, StandInServer
from fallback import InputError

KEY = "sk-proj-cached-0123456789"
VIEW = ClueView(
    "single-team", {"WHALE": "own", "SHIP": "own", "PIANO": "neutral", "DESERT": "assassin"}
)
OCEAN = {"clue": "ocean", "number": 2, "targets": ["WHALE", "SHIP"], "forecast": ["WHALE", "SHIP"]}
SAIL = {**OCEAN, "clue": "sail"}
MUSIC = {**OCEAN, "clue": "music", "forecast": ["PIANO"]}


@pytest.fixture
def server():
    with StandInServer() as running:
        yield running


@pytest.fixture
def move(server, tmp_path):
    """Makes a move, and gives its trace with the number of requests that it sent."""

    def make(only=False, warn=print, **changes):
        settings = Settings("forecast", KEY, server.url, "big", "small", assassin_veto=0)
        replies = GameCache(Cache.open(tmp_path, only=only), warn)
        agent = CodemasterAgent(replace(settings, **changes), open_session=replies, warn=print)
        trace = agent.give_clue(VIEW)
        make.missing = replies.missing
        return trace, sum(used.requests for used in trace.usage)

    return make


def story(trace):
    return trace.clue, trace.number, [replace(a, seconds=0) for a in trace.attempts if not a.fault]


RACES = {
    "the backup is cancelled": ([OCEAN], ["hang"], "ocean"),
    "the backup is first": ([Delayed(0.3, OCEAN)], [SAIL], "ocean"),
    "the backup is cancelled as it tries again": ([Delayed(0.3, OCEAN)], [MUSIC, "hang"], "ocean"),
    "the backup pauses": ([Delayed(0.3, OCEAN)], ["rate_limit", MUSIC, "hang"], "ocean"),
    "the primary is rejected three times": ([MUSIC] * 3, [Delayed(0.3, SAIL)], "sail"),
    "the primary is answered at last": (["rate_limit", "html_page", OCEAN], [SAIL], "ocean"),
}


@pytest.mark.parametrize(("primary", "backup", "clue"), RACES.values(), ids=list(RACES))
def test_a_race_is_repeated_without_a_request(server, move, primary, backup, clue):
    server.script(*primary, model="big")
    server.script(*backup, model="small")
    first, _ = move()
    assert first.clue == clue and not first.cached
    for only in (False, True):
        again, sent = move(only)
        assert (again.clue, sent, move.missing) == (clue, 0, []) and again.cached
        assert not any(attempt.fault for attempt in again.attempts)
        assert sorted(map(str, story(again)[2])) == sorted(map(str, story(first)[2]))


def test_a_reply_that_slips_in_after_the_race_is_in_neither_run(tmp_path):
    """A real client finishes a reply that is nearly read, although it has been cancelled."""

    @asynccontextmanager
    async def connect():
        won = anyio.Event()

        async def model(request):
            if request.model == "big":
                await anyio.sleep(0.05)
                won.set()
                return Reply(json.dumps(OCEAN))
            with anyio.CancelScope(shield=True):
                await won.wait()
            return Reply(json.dumps(MUSIC))

        yield model

    def trace():
        settings = Settings("forecast", primary_model="big", assassin_veto=0)
        replies = GameCache(Cache.open(tmp_path), print)
        return CodemasterAgent(settings, connect=connect, open_session=replies).give_clue(VIEW)

    first, again = trace(), trace()
    assert story(first) == story(again) and again.cached


@pytest.mark.parametrize(
    "failure", [Response(503, "Down."), "hang", "reset", "rate_limit", "refusal", "invalid_json"]
)
def test_a_failure_is_never_kept_although_the_backup_answered(server, move, failure):
    server.always(failure, model="big")
    server.always(SAIL, model="small")
    patience = {"primary_timeout": 1 if failure == "hang" else 45}
    assert move(**patience)[0].clue == "sail"
    move(only=True, **patience)
    assert move.missing == ['big\'s reply to a "clue" request']
    server.always(OCEAN, model="big")
    trace, sent = move(**patience)
    assert (trace.clue, sent) == ("ocean", 1) and not any(a.fault for a in trace.attempts)


def test_the_time_that_a_failure_took_is_not_repeated(server, move, tmp_path):
    server.always(OCEAN)
    move()
    for path in tmp_path.glob("*/*.json"):  # as if each had followed a long timeout
        path.write_text(json.dumps({**json.loads(path.read_text()), "arrived": 49}))
    trace, sent = move(wall=40)
    assert (trace.source, sent) == ("primary", 0)


def test_an_old_cache_gives_its_replies_and_not_its_failures(tmp_path):
    """It holds a 429, and the reply to the retry."""
    old = shutil.copytree(Path(__file__).parents[1] / "formats/v1/cache", tmp_path / "cache")
    warnings, settings = [], Settings(move_tokens=60_000)
    replies = GameCache(Cache.open(old, only=True), warnings.append)
    request = Request("big", "high", "clue", "Give a clue.", {"your_cards": ["WHALE"]}, {}, 100)
    speaker = Speaker.of(settings, "primary")
    first, second = (replies.take(replies.names(speaker, request, settings)) for _ in range(2))
    assert (first.reply, second, warnings) == (Reply('{"clue": "ocean"}', 12, 5), None, [])


def test_a_reply_that_took_too_long_for_this_run_is_late(server, move):
    server.always(Delayed(0.5, OCEAN), model="big")
    server.always(SAIL, model="small")
    assert move()[0].clue == "ocean"
    hurried, sent = move(primary_timeout=0.4)
    assert hurried.source == "backup" and sent <= 1


@pytest.mark.parametrize("policy", ["simulate", "panel"])
def test_listeners_are_repeated(move, policy):
    (first, paid), (again, sent) = move(policy=policy), move(policy=policy)
    assert paid >= 3 and sent == 0 and story(again) == story(first)


def test_the_loser_of_a_race_is_asked_once_it_is_needed(server, move, tmp_path_factory):
    gate = tmp_path_factory.mktemp("entry") / "gate.py"
    gate.write_text(
        "from edamame.gates import allow, reject\n"
        "def gate(proposal, key, limits):\n"
        "    return allow(proposal, 1, '') if proposal.clue == 'sail' else reject('No.')"
    )
    server.always(OCEAN, model="big")
    server.always("hang", model="small")
    move()
    server.always(SAIL, model="small")
    trace, sent = move(gate=f"{gate}:gate")
    assert (trace.clue, trace.cached, sent) == ("sail", 1, 3)


@pytest.mark.parametrize("outage", ["bad_key", "html_page", "refusal"])
def test_an_outage_leaves_nothing_behind(server, move, outage):
    server.always(outage)
    assert move()[0].fallback
    server.always(OCEAN)
    assert move()[0].source == "primary"


@pytest.mark.parametrize(
    "change", [{"primary_model": "other"}, {"primary_options": {"seed": 1}}, {"max_number": 3}]
)
def test_any_change_to_the_request_is_missing_but_not_another_key(server, move, change):
    server.always(OCEAN)
    move()
    assert move(only=True, api_key="sk-proj-another-0123456789")[0].source == "primary"
    _, sent = move(only=True, **change)
    assert sent == 0 and 'reply to a "clue" request' in move.missing[0]


def test_a_key_that_a_server_repeats_is_not_kept(server, move, tmp_path):
    server.always({**OCEAN, "reasoning": f"Your key is {KEY}."})
    move()
    kept = "".join(path.read_text() for path in tmp_path.rglob("*.json"))
    assert "Your key is" in kept and KEY not in kept


def test_two_players_that_ask_at_once_pay_once_and_get_one_reply(server, move):
    server.script(Delayed(0.5, OCEAN), SAIL, model="big")
    server.always("hang", model="small")
    clues = []
    players = [threading.Thread(target=lambda: clues.append(move()[0].clue)) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for player in players:
            step(player)
    assert clues == ["ocean"] * 2 and [r.model for r in server.requests].count("big") == 1


@pytest.mark.parametrize("damage", ["", '{"model": "big", "ta', "[]", '{"reply": 3}'])
def test_a_damaged_reply_is_named_and_asked_for_again(server, move, tmp_path, damage):
    server.always(OCEAN)
    move()
    for path in tmp_path.glob("*/*.json"):
        path.write_text(damage)
    warnings = []
    assert move(warn=warnings.append)[0].clue == "ocean" and "cannot be read" in warnings[0]
    assert move()[1] == 0


def test_a_folder_that_is_of_no_use_is_refused(tmp_path):
    with pytest.raises(InputError, match="is no cache"):
        Cache.open(tmp_path, only=True)
    label = tmp_path / "edamame-cache.json"
    label.write_text(json.dumps({"format": "edamame-cache", "version": 2}))
    with pytest.raises(InputError, match="format version 2"):
        Cache.open(tmp_path)
    with pytest.raises(InputError, match="is a file"):
        Cache.open(label)
