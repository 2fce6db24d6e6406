import json

import pytest

from edamame.agents.custom import usable
from edamame.agents.policies import policy_for
from edamame.settings import Settings, SettingsError, load_settings

HOME = "http://127.0.0.1:1/v1"
ELSEWHERE = "http://127.0.0.1:2/v1"


@pytest.fixture
def stored(tmp_path):
    def write(encoding="utf-8", **values):
        file = tmp_path / "edamame.json"
        file.write_text(json.dumps(values), encoding)
        return file

    return write


def test_arguments_beat_the_environment_which_beats_the_file(stored):
    file = stored(wall=1, primary_timeout=1, backup_timeout=1)
    environ = {"EDAMAME_WALL": "2", "EDAMAME_PRIMARY_TIMEOUT": "2.5"}
    settings = load_settings({"wall": 3, "policy": None}, environ=environ, file=file)
    assert (settings.wall, settings.primary_timeout, settings.backup_timeout) == (3, 2.5, 1)
    packed = load_settings({"wall": 3}, environ=environ, file=file, packed=True)
    assert (packed.wall, packed.primary_timeout) == (3, 1)


@pytest.mark.parametrize(
    ("environ", "classic", "duet"),
    [
        ({}, "offline", "offline"),
        ({"OPENAI_API_KEY": " "}, "offline", "offline"),
        ({"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": HOME}, "forecast", "simulate"),
        ({"OPENAI_BASE_URL": HOME}, "forecast", "simulate"),
        ({"OPENAI_BASE_URL": HOME, "EDAMAME_POLICY": " Panel"}, "panel", "panel"),
    ],
)
def test_the_default_policy(environ, classic, duet):
    settings = load_settings(environ=environ)
    assert (policy_for(settings).name, policy_for(settings, duet=True).name) == (classic, duet)


def test_forecast_does_not_play_duet():
    with pytest.raises(SettingsError, match="classic only"):
        policy_for(Settings(policy="forecast"), duet=True)


def test_an_unknown_policy_is_an_error_or_a_warning_and_the_default():
    settings = load_settings(environ={"EDAMAME_POLICY": "psychic"})
    with pytest.raises(SettingsError, match=r"psychic.*EDAMAME_POLICY"):
        policy_for(settings)
    warnings = []
    assert usable(settings, warnings.append) == Settings()
    assert len(warnings) == 1


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("home", [HOME, None])
def test_a_stored_key_goes_only_to_its_own_server(stored, packed, home):
    file = stored(api_key="stored-key", base_url=home)
    redirected = load_settings(
        environ={"OPENAI_BASE_URL": ELSEWHERE}, file=file, packed=packed, warn=lambda _: None
    )
    expected = ("stored-key", home) if packed else (None, ELSEWHERE)
    assert (redirected.api_key, redirected.base_url) == expected
    given = load_settings({"base_url": ELSEWHERE}, environ={}, file=file, packed=packed)
    assert given.api_key is None


@pytest.mark.parametrize("packed", [True, False])
def test_no_key_goes_to_the_default_server_when_its_address_is_unusable(stored, packed):
    warnings = []
    file = stored(base_url="localhost:8080")
    environ = {"OPENAI_API_KEY": "exported-key"}
    assert not load_settings(
        environ=environ, file=file, packed=packed, warn=warnings.append
    ).api_key
    assert "base_url" in warnings[0]


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        *(("EDAMAME_WALL", value) for value in ("soon", "0", "-1", "nan", "inf", "1,5")),
        *(("EDAMAME_TUNING", v) for v in ("3", '{"luck": 1}', '{"like_us": 2}', '{"like_us": []}')),
        ("EDAMAME_MOVE_REQUESTS", "2.5"),
        ("EDAMAME_NAMES", "maybe"),
        ("EDAMAME_PRIMARY_MODEL", "two\nlines"),
        ("OPENAI_BASE_URL", "localhost:8080"),
        ("OPENAI_BASE_URL", "http://[broken"),
    ],
)
def test_a_bad_value_is_an_error_or_a_warning_and_the_default(variable, value):
    with pytest.raises(SettingsError, match=variable):
        load_settings(environ={variable: value})
    warnings = []
    assert load_settings(environ={variable: value}, warn=warnings.append) == Settings()
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "environ",
    [{"OPENAI_API_KEY": "sk-secret\u00e9"}, {"OPENAI_BASE_URL": "http://me:secret@127.0.0.1/v1"}],
)
def test_an_error_never_quotes_a_secret(environ):
    with pytest.raises(SettingsError) as caught:
        load_settings(environ=environ)
    assert "secret" not in str(caught.value)


def test_the_key_is_neither_shown_nor_stored_unasked():
    settings = Settings(api_key="sk-secret", base_url=HOME)
    assert "sk-secret" not in repr(settings) + json.dumps(settings.to_json())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_written_file_reads_back(stored, encoding):
    settings = Settings("panel", "k", HOME, wall=2.5, banned=("caf\u00e9",), names=False)
    file = stored(encoding, **settings.to_json(with_key=True))
    assert load_settings(environ={"EDAMAME_SETTINGS": str(file)}) == settings
    assert load_settings(environ={}, file=file, packed=True) == settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"wall": }', "not valid JSON"),
        ("[]", "one JSON object"),
        ('{"version": 2}', "format version 2"),
        ('{"wal": 3}', "wal in .* is not a setting"),
        ('{"wall": true}', "number of seconds"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    file = tmp_path / "edamame.json"
    file.write_text(text)
    with pytest.raises(SettingsError, match=message):
        load_settings(environ={}, file=file)


THIRD = "http://127.0.0.1:3/v1"


@pytest.mark.parametrize(
    ("given", "backup", "listener"),
    [
        ({}, (HOME, "p"), (HOME, "p")),
        ({"backup_base_url": ELSEWHERE}, (ELSEWHERE, None), (ELSEWHERE, None)),
        ({"backup_base_url": HOME + "/"}, (HOME, "p"), (HOME, "p")),
        ({"backup_api_key": "b"}, (HOME, "b"), (HOME, "b")),
        (
            {"backup_base_url": ELSEWHERE, "backup_api_key": "b", "listener_base_url": THIRD},
            (ELSEWHERE, "b"),
            (THIRD, None),
        ),
        (
            {"backup_base_url": ELSEWHERE, "backup_api_key": "b", "listener_base_url": HOME},
            (ELSEWHERE, "b"),
            (HOME, "p"),
        ),
    ],
)
def test_a_role_inherits_a_key_only_with_its_address(given, backup, listener):
    settings = load_settings({"base_url": HOME, "api_key": "p", **given}, environ={})
    servers = [settings.server(role) for role in ("primary", "backup", "listener")]
    assert [(server.url, server.key) for server in servers] == [(HOME, "p"), backup, listener]


@pytest.mark.parametrize(
    ("values", "environ"),
    [
        ({"backup_base_url": HOME}, {"EDAMAME_BACKUP_BASE_URL": ELSEWHERE}),
        ({"base_url": HOME}, {"OPENAI_BASE_URL": ELSEWHERE}),
        ({"base_url": HOME}, {"EDAMAME_LISTENER_BASE_URL": ELSEWHERE}),
        ({"base_url": ELSEWHERE, "backup_base_url": "no address"}, {}),
    ],
)
def test_a_roles_stored_key_does_not_follow_it_to_another_address(stored, values, environ):
    file = stored(backup_api_key="for-home", **values)
    settings = load_settings(environ=environ, file=file, warn=lambda _: None)
    assert (settings.server("listener").url, settings.server("listener").key) == (ELSEWHERE, None)


def test_a_key_exported_with_its_address_goes_to_no_other():
    environ = {"OPENAI_API_KEY": "for-home", "OPENAI_BASE_URL": HOME}
    assert load_settings({"base_url": ELSEWHERE}, environ=environ).api_key is None


@pytest.mark.parametrize("key", ["my-own-servers-key", "sk-proj-" + "a1" * 20, "gsk_" + "A1" * 20])
@pytest.mark.parametrize(
    "setting", ["primary_model", "backup_base_url", "wall", "banned", "backup_options", "gate"]
)
def test_a_key_in_another_setting_is_refused_and_never_echoed(key, setting):
    environ = {"OPENAI_BASE_URL": HOME, "EDAMAME_LISTENER_API_KEY": "my-own-servers-key"}
    with pytest.raises(SettingsError, match=f"{setting} holds an API key") as caught:
        load_settings({setting: key}, environ=environ)
    warnings = []
    settings = load_settings({setting: key, key: 1}, environ=environ, warn=warnings.append)
    assert key not in f"{caught.value} {warnings} {settings} {settings.to_json()}"


@pytest.mark.parametrize(
    "model", ["lm-studio/qwen3", "task-specific-fine-tune-2026-v2", "hf.co/bartowski/Llama-3-GGUF"]
)
def test_a_models_name_is_not_taken_for_a_key(model):
    given = {"base_url": HOME, "api_key": "lm-studio", "primary_model": model}
    assert load_settings(given, environ={}).primary_model == model


def test_an_address_may_have_a_query_but_no_key_in_it():
    settings = load_settings({"base_url": f"{HOME}/?api-version=preview"}, environ={})
    assert settings.base_url == f"{HOME}?api-version=preview"
    with pytest.raises(SettingsError, match="no key in its query"):
        load_settings({"base_url": f"{HOME}?api-key=abc"}, environ={})


def test_options_are_a_json_object():
    environ = {"EDAMAME_BACKUP_OPTIONS": '{"temperature": 0, "reasoning_effort": null}'}
    options = load_settings(environ=environ).backup_options
    assert options == {"temperature": 0, "reasoning_effort": None}
    for bad in ("temperature=0", "[]", '{"stream": true}', '{"top_p": NaN}'):
        with pytest.raises(SettingsError, match="primary_options must be a JSON object"):
            load_settings({"primary_options": bad}, environ={})


def test_paths_in_a_file_start_from_that_file(stored, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "lexicon").touch()
    monkeypatch.chdir(tmp_path / "work")
    paths = {name: name for name in ("prompts", "notes", "lexicon")}
    paths |= {name: f"my/{name}.py:judge" for name in ("gate", "choose_clue", "choose_guesses")}
    settings = load_settings(environ={}, file=stored(**paths))
    for name, path in paths.items():
        assert getattr(settings, name) == str(tmp_path / path)
    assert load_settings(environ={}, file=stored(gate="my.gate:judge")).gate == "my.gate:judge"


def test_a_model_gets_efforts_that_it_has_unless_one_is_set():
    models = {"primary_model": "gpt-oss:20b", "backup_model": "gpt-oss:20b"}
    settings = load_settings({**models, "primary_effort": "high"}, environ={})
    assert (settings.primary_effort, settings.backup_effort) == ("high", "low")


def test_a_withheld_key_is_told_once_however_often_a_command_loads_the_settings(stored, capsys):
    file = stored(api_key="sk-for-home-only", base_url=HOME)
    for _ in range(3):
        assert load_settings({"base_url": ELSEWHERE}, file=file).api_key is None
    told = capsys.readouterr().err
    assert told.count("is not sent to the primary's server") == 1 and "sk-for" not in told
