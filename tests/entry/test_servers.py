import json
import zipfile

import pytest

from edamame.settings import load_settings
from tests.entry.framework import pack

KEYS = {"api_key": "first-secret", "backup_api_key": "second-secret"}
TWO_SERVERS = {"base_url": "http://127.0.0.1:1/v1", "backup_base_url": "http://127.0.0.1:2/v1"}


def readme(entry):
    return (entry.folder / "README.md").read_text("utf-8")


@pytest.mark.parametrize("with_key", [False, True])
def test_each_roles_server_is_packed_and_its_key_only_when_asked(tmp_path, with_key):
    options = {"backup_options": {"temperature": 0, "reasoning_effort": None}}
    entry = pack(tmp_path, with_key=with_key, **TWO_SERVERS, **KEYS, **options)
    file = entry.folder / "edamame.json"
    packed = load_settings(file=file, packed=True, environ={})
    assert (
        packed.server("listener").url == entry.summary["Backup's server"] == "http://127.0.0.1:2/v1"
    )
    assert packed.server("backup").key == ("second-secret" if with_key else None)
    assert packed.backup_options == options["backup_options"]
    with zipfile.ZipFile(entry.archive) as archive:
        holders = [name for name in archive.namelist() if b"second-secret" in archive.read(name)]
    assert holders == (["players/Edamame/edamame.json"] if with_key else [])


def test_an_offline_entry_keeps_no_server(tmp_path):
    entry = pack(tmp_path, policy="offline", **TWO_SERVERS, **KEYS)
    stored = json.loads((entry.folder / "edamame.json").read_bytes())
    assert not {*TWO_SERVERS, *KEYS} & set(stored) and "Start the model" not in readme(entry)


@pytest.mark.parametrize(
    ("port", "model", "instruction"),
    [
        (11434, "gpt-oss:20b", "\nollama pull gpt-oss:20b\n"),
        (8080, "maker/model-GGUF:Q8_0", "\nllama-server -hf maker/model-GGUF:Q8_0 "),
        (8000, "maker/model", "\nvllm serve maker/model "),
        (11434, "two; words", "server at http://127.0.0.1:11434/v1 that offers `two; words`"),
    ],
)
def test_the_organisers_are_told_how_to_run_a_local_model(tmp_path, port, model, instruction):
    url = f"http://127.0.0.1:{port}/v1"
    entry = pack(tmp_path, base_url=url, primary_model=model, backup_model=model)
    assert readme(entry).count(instruction) == 1
    assert entry.summary["Outside services"].startswith("none")


def test_a_hosted_primary_beside_a_local_backup_is_warned_of_by_role(tmp_path):
    entry = pack(tmp_path, backup_base_url="http://127.0.0.1:11434/v1")
    warnings = " ".join(entry.warnings)
    assert "NO API KEY for the primary" in warnings and "asked for OpenAI's" in warnings
    assert "Outside services" not in entry.summary
