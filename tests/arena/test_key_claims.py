"""A key that names no address goes to one address in a run, or to none."""

import json

import pytest

from edamame.testing import StandInServer
from tests.cli.command import edamame

KEY, OTHER = "sk-proj-mine-0123456789", "sk-proj-rival-0123456789"


@pytest.fixture
def servers(tmp_path, monkeypatch):
    """Those of mine.json and rival.json, and one in the place of OpenAI's."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("RIVAL_KEY", OTHER)
    with StandInServer() as mine, StandInServer() as rival, StandInServer() as default:
        monkeypatch.setattr("edamame.settings.model.OPENAI_URL", default.url)
        for name, server in (("mine", mine), ("rival", rival)):
            (tmp_path / f"{name}.json").write_text(json.dumps({"base_url": server.url}))
        yield mine, rival, default


def keys_sent(servers):
    return [{request.key for request in server.requests} & {KEY, OTHER} for server in servers]


@pytest.mark.parametrize(
    "command",
    [
        "arena -c mine.json -c rival.json -g offline",
        "arena -c mine.json",  # its guesser is the default one, at the default address
        "arena --policy mine.json --versus rival.json",
        "arena --policy mine.json --versus forecast:settings=rival.json",
        "arena --policy mine.json --game duet --partner rival.json",
        "arena --policy mine.json:api_key_env=OPENAI_API_KEY --versus rival.json",
        "rehearse mine.json rival.json",
        "rehearse mine.json+rival.json",
    ],
)
def test_a_run_that_would_have_to_guess_stops_before_sending(servers, command):
    error = edamame(*command.split(), "--games", 1, code=2).err
    assert servers[0].url in error and "api_key_env=" in error and KEY not in error
    assert not any(server.requests for server in servers)


def test_a_backups_key_is_not_guessed_either(servers, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", servers[2].url)
    monkeypatch.setenv("EDAMAME_BACKUP_API_KEY", OTHER)
    players = [f"-cforecast:backup_base_url={server.url}" for server in servers[:2]]
    assert "backup_api_key_env=" in edamame("arena", *players, "-g", "offline", code=2).err


def test_a_packed_entry_claims_the_key_as_its_settings_file_would(servers, tmp_path):
    edamame("pack", tmp_path, "--team", "Rival", "--base-url", servers[1].url)
    (tmp_path / "players" / "guesser.py").write_text("class Guesser: ...\n")
    guesser = "players.Rival.guesser.AIGuesser"
    assert "(Rival)" in edamame("arena", "-c", "mine.json", "-g", guesser, code=2).err


@pytest.mark.parametrize(
    ("players", "sent"),
    [
        ("-c mine.json -g offline", [{KEY}, set(), set()]),
        ("-c mine.json -g rival.json:api_key_env=RIVAL_KEY", [{KEY}, {OTHER}, set()]),
    ],
)
def test_one_address_gets_the_key_and_a_named_key_goes_to_its_own(servers, players, sent):
    edamame("arena", *players.split(), "--games", 1)
    assert keys_sent(servers) == sent


def test_an_address_beside_the_key_says_whose_it_is(servers, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", servers[0].url)
    edamame("arena", "-c", "mine.json", "-g", "rival.json", "--games", 1)
    assert keys_sent(servers) == [{KEY}, set(), set()] and servers[1].requests
